/** `deno task docs`: writes docs/tools.md from the table of tools. */
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { GLOBAL_FLAGS } from "../cli/global_flags.ts";
import { exampleOf, usageOf } from "../cli/help.ts";
import { flagName } from "../cli/names.ts";
import { picking } from "../tools/catalog/shared.ts";
import type { Schema } from "../tools/schema.ts";
import { COMMANDS, selectTools } from "../tools/table.ts";
import type { AnyTool } from "../tools/tool.ts";
import { ROOT } from "./project.ts";

type NamedArgument = readonly [name: string, schema: Schema];

export const REFERENCE_PATH: string = join(ROOT, "docs", "tools.md");
/** The page's first paragraph covers these. */
const COMMON = ["path", "expected_rev", "dry_run", "start"];
const WAYS_TO_PICK = Object.keys(picking());
const EFFECTS = ["reads", "adds", "changes"];
/** An optional argument that so many tools have alike is described once. */
const SHARED_FROM = 4;

export function reference(): string {
  const page = [
    "<!-- Written by `deno task docs` from lib/tools. -->",
    "# Tool reference",
    "Every tool takes `path`, and every tool that writes takes `expected_rev` and `dry_run`. `start` reads on where a " +
    "reply or a dry run's diff was cut. The comment above an example names the positionals after the path.  " +
    "An argument is a string unless its type is given. " +
    "[Using the tools](usage.md) has the rules that all share, and the error codes.",
    overview(),
    "## Global flags",
    [...GLOBAL_FLAGS].map(([name, { value, help }]) => `- \`${flagName(name)}${value ? " " + value : ""}\`: ${help}`)
      .join("\n"),
    "## Shared arguments",
    `CELLS is one of ${codeList(WAYS_TO_PICK)}; see [picking cells](usage.md#picking-cells).`,
    [...new Set(COMMANDS.flatMap(argumentsOf).filter(isShared).filter(isNoPick).map((each) => item(each)))].join("\n"),
    ...COMMANDS.flatMap(section),
  ].join("\n\n");
  return spawnSync(Deno.execPath(), ["fmt", "--ext", "md", "-"], { cwd: ROOT, input: page, encoding: "utf8" }).stdout;
}

/** Each tool, by the smallest listing that has it and by its effect. */
function overview(): string {
  const listings = ["core", "standard", "all"];
  const listingOf = (tool: AnyTool) => listings.find((name) => selectTools(name).includes(tool)) ?? "command line";
  const rows = [...listings, "command line"].map((listing) => [
    listing,
    ...EFFECTS.map((effect) =>
      COMMANDS.filter((tool) => listingOf(tool) === listing && tool.effect === effect)
        .map(({ name }) => `[${name}](#${name})`).join(", ")
    ),
  ]);
  const headings = ["Smallest listing", "Reads", "Adds", "Changes"];
  return [headings, headings.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function section(tool: AnyTool): string[] {
  const all = argumentsOf(tool);
  const shared = all.filter(isShared);
  const names = shared.filter(isNoPick).map(([name]) => name);
  const others = [shared.every(isNoPick) ? "" : "CELLS", codeList(names)].filter(Boolean).join(", ");
  // A reply's keys are nested at most once.
  const returns = tool.returns.replace(/\{(?:[^{}]|\{[^{}]*\})*\}/g, "`$&`");
  // For models, the batch's description goes on to sum up `select` and each op, which the manual has in full.
  const [description] = tool.description.split(" select = ");
  const positionals = /PATH (.+) \[FLAGS\]/.exec(usageOf(tool))?.[1];
  return [
    `## ${tool.name}`,
    plain(`${description} ${tool.details ?? ""}`),
    all.filter((each) => !isShared(each)).map((each) => item(each, tool.aliases)).join("\n"),
    `${others && `Takes ${others}. `}Returns ${returns}.`,
    ["```sh", ...positionals ? [`# ${positionals}`] : [], exampleOf(tool), "```"].join("\n"),
  ];
}

function argumentsOf(tool: AnyTool): NamedArgument[] {
  return Object.entries(tool.args).filter(([name]) => !COMMON.includes(name));
}

function isShared([name, { description, isOptional }]: NamedArgument): boolean {
  const alike = COMMANDS.filter(({ args }) => name in args && args[name]!.description === description);
  return isOptional === true && alike.length >= SHARED_FROM;
}

function isNoPick([, schema]: NamedArgument): boolean {
  return !schema.picksCells;
}

function item([name, schema]: NamedArgument, aliases: AnyTool["aliases"] = {}): string {
  const names = [name, ...Object.keys(aliases).filter((alias) => aliases[alias] === name)];
  const marks = [typeOf(schema), !schema.isOptional && "required", schema.offer === "cli" && "command line only"]
    .filter((mark) => mark && mark !== "string").join(", ");
  return `- ${codeList(names)}${marks && ` (${marks})`}: ${plain(schema.description ?? "")}`;
}

function typeOf({ type, items, enum: choices }: Schema): string {
  return choices?.join("/") ?? (items ? `${items.type}s` : type);
}

function codeList(names: readonly string[]): string {
  return names.map((name) => `\`${name}\``).join(", ");
}

/** Keeps Markdown from taking a description's signs for a tag or a formula. */
function plain(text: string): string {
  return text.replace(/[<$]/g, "\\$&");
}

if (import.meta.main) Deno.writeTextFileSync(REFERENCE_PATH, reference());
