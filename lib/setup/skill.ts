/** The `SKILL.md` by which an agent that works in a shell finds the command line. */
import { shellCommand } from "../base/shell.ts";
import { sha256 } from "../store/digest.ts";
import { COMMANDS } from "../tools/table.ts";
import { commandName } from "../tools/tool.ts";
import { type Choices, flagWords } from "./entry.ts";
import type { Launch } from "./launch.ts";
import { unusable } from "./project_file.ts";

export const SKILL_FILE = ".agents/skills/nb-edit/SKILL.md";

/** By tool, in the order shown. Each finds its cells by itself, and prints little. */
const EXAMPLES: readonly (readonly [tool: string, purpose: string, words: string])[] = [
  [
    "patch_cell",
    "Change text that stands in one place. No need to find the cell first",
    'a.ipynb "epochs=5" "epochs=20"',
  ],
  ["insert_cell", "Add a cell beside a cell or a section", `a.ipynb code "df.head()" --after 'has:read_csv('`],
  ["edit_cell", "Rewrite a cell", "a.ipynb - --select defines:load < cell.py"],
  ["move_cell", "Move a section", `a.ipynb --section Results --before 'section:"Next steps"'`],
  ["delete_cell", "Delete cells", "a.ipynb --select empty"],
  ["replace_text", "Change every match, also in a folder or a glob", `'nbs/*.ipynb' "import utils" "import helpers"`],
  ["rename_symbol", "Rename a Python name, and keep the outputs", "a.ipynb df sales"],
  [
    "apply_edits",
    "Make several edits in one write. An op is a command, with its flags as keys",
    `a.ipynb '[{"op": "tag_cells", "select": "has:SEED", "add": ["parameters"]}, {"op": "delete_outputs"}]'`,
  ],
  ["create_notebook", "Copy cells into a new notebook", "b.ipynb --from-path a.ipynb --section Results"],
  [
    "search_cells",
    "Find text in a notebook or folder. Few hits come with context and output",
    '. "accuracy" --outputs',
  ],
  ["read_cells", "Read only the cells that matter", "a.ipynb --select error"],
  ["read_output", "Read the end of an output", "a.ipynb --select 'has:.fit(' --tail 5"],
  ["diff_notebook", "See what changed, results too. Every read takes --rev", ". --rev main"],
  ["list_cells", "See the structure", "a.ipynb --headings-only"],
];

const DESCRIPTION = "Read, search, edit, check and repair Jupyter notebooks (.ipynb) with the nb-edit command. " +
  "Use it for any task that touches a notebook, in place of reading or editing the JSON.";

/** The last line holds a checksum of the others, which tells our own text from one that the user has edited. */
const SEAL = /^<!-- Written by nb-edit setup skill \((\w+)\).*\n?$/m;

export function skillText(launch: Launch, flags: Choices["flags"]): string {
  const allowed = COMMANDS.filter((tool) => tool.effect === "reads" || !flags.has("--read-only")).map(({ name }) =>
    name
  );
  const shown = EXAMPLES.filter(([tool]) => allowed.includes(tool));
  const others = allowed.filter((name) => !shown.some(([tool]) => tool === name));
  const always = flagWords(new Map([["--format", "text"], ...[...flags].filter(([name]) => name !== "--tools")]));
  const text = `---
name: nb-edit
description: ${DESCRIPTION}
---

# Notebooks with nb-edit

nb-edit changes only the bytes asked for, and never runs a cell. Add \`${always.join(" ")}\` to every command.

\`\`\`sh
${shown.map(([tool, purpose, words]) => `# ${purpose}\nnb-edit ${commandName(tool)} ${words}`).join("\n")}
\`\`\`

- \`--select\` is words that must all hold, with commas for "or": \`has:"TEXT"\`, \`section:"HEADING"\`, \`code\`,
  \`markdown\`, \`10-20\`, \`last\`, \`error\`, \`output\`, \`empty\`, \`tag:NAME\`, \`meta:KEY=VALUE\`, \`defines:NAME\`,
  \`stale\`, \`not WORD\`. \`--index\` and \`--id\` name one cell.
${flags.has("--read-only") ? "" : WRITING}- Give a read that may be long \`--page-size 8000\`, or \`--outputs=false\`.
- An error says how to go on. \`nb-edit COMMAND --help\` has all arguments.

Other commands: ${others.map((tool) => `\`${commandName(tool)}\``).join(", ")}.

If \`nb-edit\` is not on the PATH, write this in its place:

\`\`\`sh
${shellCommand([launch.command, ...launch.args])}
\`\`\`

`;
  return `${text}<!-- Written by nb-edit setup skill (${checksumOf(text)}), which leaves an edited file alone. -->\n`;
}

const WRITING =
  `- A write that could mean several cells is refused, and lists them. Its reply shows the result, so do not read it back.
- Give \`-\` for a source or a JSON value to send it on stdin, with no quoting.
- Changing code clears its outputs, unless \`--keep-outputs\`. Any write takes \`--dry-run\`, and \`undo-edit\` takes it back.
`;

/** The flags that a stored skill has the agent add to every command. */
export function flagsInSkill(stored: string): string[] {
  return /Add `(--[^`]*)` to every command/.exec(stored)?.[1]?.split(" ") ?? [];
}

/** What the file should hold in place of `stored`, in its line ends. Refuses to replace what the user wrote. */
export function renewedSkill(stored: string, text: string, file: string): string {
  const plain = stored.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
  if (plain === text) return stored;
  if (plain.trim() !== "" && SEAL.exec(plain)?.[1] !== checksumOf(plain.replace(SEAL, ""))) {
    const remedy = "Delete it and run setup again, or add --print and take what you need.";
    throw unusable(file, "it has text that setup did not write", remedy);
  }
  return stored.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
}

function checksumOf(text: string): string {
  return sha256(new TextEncoder().encode(text)).slice(0, 12);
}
