/** The `SKILL.md` by which an agent that works in a shell finds the command line. */
import { shellCommand } from "../base/shell.ts";
import { sha256 } from "../store/digest.ts";
import { COMMANDS, selectTools } from "../tools/table.ts";
import type { AnyTool } from "../tools/tool.ts";
import { type Choices, flagWords } from "./entry.ts";
import type { Launch } from "./launch.ts";
import { unusable } from "./project_file.ts";

export const SKILL_FILE = ".agents/skills/nb-edit/SKILL.md";

/** The commands that get an example. In a shell, a single edit is simpler than the JSON of a batch. */
const SHOWN = "list_cells,read_cells,patch_cell,edit_cell,insert_cell,core";

const DESCRIPTION = "Read, search, edit, check and repair Jupyter notebooks (.ipynb) with the nb-edit command. " +
  "Use it for any task that touches a notebook, in place of reading or editing the JSON.";

/** The last line holds a checksum of the others, which tells our own text from one that the user has edited. */
const SEAL = /^<!-- Written by nb-edit setup skill \((\w+)\).*\n?$/m;

export function skillText(launch: Launch, flags: Choices["flags"]): string {
  const isAllowed = (tool: AnyTool): boolean => tool.effect === "reads" || !flags.has("--read-only");
  const shown = selectTools(SHOWN).filter(isAllowed);
  const others = COMMANDS.filter((tool) => isAllowed(tool) && !shown.includes(tool));
  const always = flagWords(new Map([["--format", "text"], ...[...flags].filter(([name]) => name !== "--tools")]));
  const text = `---
name: nb-edit
description: ${DESCRIPTION}
---

# Notebooks with nb-edit

nb-edit changes only the bytes asked for, and never runs a cell. Add \`${always.join(" ")}\` to every command.

- Start with \`list-cells\` or \`search-cells\`. Name a cell by \`--id\`, since an index shifts.
- \`--select\` picks many cells: \`"10-20 code"\`, \`error\`, \`tag:NAME\`, \`defines:NAME\`, \`upstream:7\`, \`stale\`.
${flags.has("--read-only") ? "" : WRITING}- An error says how to go on. \`nb-edit COMMAND --help\` has all arguments.

\`\`\`sh
${shown.map((tool) => `# ${firstSentence(tool.description)}\nnb-edit ${commandOf(tool)} ${tool.example}`).join("\n")}
\`\`\`

Other commands: ${others.map((tool) => `\`${commandOf(tool)}\``).join(", ")}.

If \`nb-edit\` is not on the PATH, write this in its place:

\`\`\`sh
${shellCommand([launch.command, ...launch.args])}
\`\`\`

`;
  return `${text}<!-- Written by nb-edit setup skill (${checksumOf(text)}), which leaves an edited file alone. -->\n`;
}

const WRITING = `- Give \`-\` for a source or a JSON value to send it on stdin, with no quoting.
- Put several edits into one \`apply-edits\`. Any write takes \`--dry-run\`, and \`undo-edit\` takes it back.
- A write names the cells whose outputs it made stale. \`rename-symbol\` renames a Python name and keeps the outputs.
- \`apply-edits\`, \`replace-text\` and \`delete-outputs\` also take a folder.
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

function commandOf(tool: AnyTool): string {
  return tool.name.replaceAll("_", "-");
}

function firstSentence(text: string): string {
  return text.replace(/(?<=\.) .*/s, "");
}
