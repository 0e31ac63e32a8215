/** `deno task docs`: writes docs/tools.md from the table of tools. */
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { GLOBAL_FLAGS } from "../cli/global_flags.ts";
import { exampleOf, usageOf } from "../cli/help.ts";
import { flagName } from "../cli/names.ts";
import type { Schema } from "../tools/schema.ts";
import { COMMANDS, selectTools } from "../tools/table.ts";
import type { AnyTool } from "../tools/tool.ts";
import { ROOT } from "./project.ts";

export const REFERENCE_PATH: string = join(ROOT, "docs", "tools.md");
const COMMON = ["path", "expected_rev", "dry_run"];

export function reference(): string {
  const listings = ["core", "standard", "all"].map((name) => [name, selectTools(name)] as const);
  const page = [
    "<!-- Written by `deno task docs` from lib/tools. -->",
    "# Tool reference",
    "Every tool takes `path`, and every tool that writes takes `expected_rev` and `dry_run`. " +
    "[Using the tools](usage.md) has the rules that all share, and the error codes.",
    table(
      ["Tool", "Effect", "Smallest listing"],
      COMMANDS.map((tool) => [
        `[\`${tool.name}\`](#${tool.name})`,
        tool.effect,
        listings.find(([, tools]) => tools.includes(tool))?.[0] ?? "command line only",
      ]),
    ),
    "## Global flags",
    table(
      ["Flag", "Meaning"],
      [...GLOBAL_FLAGS].map(([name, { value, help }]) => [`\`${flagName(name)}${value ? " " + value : ""}\``, help]),
    ),
    ...COMMANDS.flatMap(section),
  ].join("\n\n");
  return spawnSync(Deno.execPath(), ["fmt", "--ext", "md", "-"], { cwd: ROOT, input: page, encoding: "utf8" }).stdout;
}

function section(tool: AnyTool): string[] {
  const rows = Object.entries(tool.args).filter(([name]) => !COMMON.includes(name)).map(([name, schema]) => {
    const aliases = Object.entries(tool.aliases ?? {}).filter(([, own]) => own === name).map(([alias]) => alias);
    return [
      [name, ...aliases].map((each) => `\`${each}\``).join(" or "),
      typeOf(schema) + (schema.isOptional ? "" : ", required"),
      plain(schema.description ?? "") + (schema.offer === "cli" ? " (command line only)" : ""),
    ];
  });
  return [
    `## ${tool.name}`,
    plain(`${tool.description} ${tool.details ?? ""}`),
    ...rows.length > 0 ? [table(["Argument", "Type", "Meaning"], rows)] : [],
    `Returns ${tool.returns.replace(/\{.*?\}(\].*?\})?/g, (keys) => `\`${keys}\``)}.`,
    ["```sh", `# ${usageOf(tool)}`, exampleOf(tool), "```"].join("\n"),
  ];
}

function typeOf({ type, items, enum: choices }: Schema): string {
  return choices?.join(", ") ?? (items ? `list of ${items.type}s` : type);
}

/** Keeps Markdown from taking a description's signs for a tag or a formula. */
function plain(text: string): string {
  return text.replace(/[<$]/g, "\\$&");
}

function table(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  return [headings, headings.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`).join("\n");
}

if (import.meta.main) Deno.writeTextFileSync(REFERENCE_PATH, reference());
