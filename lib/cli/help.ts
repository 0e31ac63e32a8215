import { type AnyTool, commandName } from "../tools/tool.ts";
import { GLOBAL_FLAGS } from "./global_flags.ts";
import { aliasesOf, flagName, isJsonValue } from "./names.ts";

const WIDTH = 100;

export function generalHelp(commands: readonly { readonly name: string; readonly summary?: string }[]): string {
  return [
    "nb-edit edits Jupyter notebooks and changes no other byte. It never runs a cell.",
    "Usage: nb-edit [COMMAND] [PATH ...] [FLAGS]\nMore: nb-edit COMMAND --help",
    "Commands:\n" + columns(commands.flatMap(({ name, summary }) => summary ? [[name, summary] as const] : [])),
    "Flags:\n" + columns([...GLOBAL_FLAGS].map(([name, flag]) => [`${flagName(name)} ${flag.value ?? ""}`, flag.help])),
    "Example:\n  nb-edit list-cells analysis.ipynb",
  ].join("\n\n");
}

export function commandHelp(tool: AnyTool): string {
  const aliases = [...aliasesOf(tool)].filter(([alias]) => alias !== "file_path");
  const flags = Object.entries(tool.args).map(([name, schema]): [string, string] => {
    const names = [...aliases.filter(([, own]) => own === name).map(([alias]) => alias), name].map(flagName);
    const word = schema.enum?.join("|") ?? ((schema.items ?? schema).type === "integer" ? "N" : "TEXT");
    const value = schema.type === "boolean" ? "" : isJsonValue(schema) ? "JSON" : schema.items ? `${word} ...` : word;
    const takesStdin = schema.isSource || isJsonValue(schema);
    return [`${names.join(", ")} ${value}`, `${schema.description}${takesStdin ? "; - reads stdin" : ""}`];
  });
  return [
    `Usage: ${usageOf(tool)}`,
    wrap(`${tool.description} ${tool.details ?? ""}`, 0),
    "Arguments (each positional can be given as its flag):\n" + columns(flags),
    wrap(`Returns: ${tool.returns}`, 0),
    `Example:\n  ${exampleOf(tool)}`,
  ].join("\n\n");
}

export function usageOf(tool: AnyTool): string {
  const positionals = ["path", ...tool.positionals ?? []].map((name) => {
    const schema = tool.args[name]!;
    const word = name.toUpperCase() + (schema.items && !isJsonValue(schema) ? " ..." : "");
    return schema.isOptional ? `[${word}]` : word;
  });
  return `nb-edit ${commandName(tool.name)} ${positionals.join(" ")} [FLAGS]`;
}

export function exampleOf(tool: AnyTool): string {
  return `nb-edit ${commandName(tool.name)} ${tool.example}`;
}

function columns(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([left]) => left.length)) + 4;
  return rows.map(([left, right]) => `  ${left}`.padEnd(width) + wrap(right, width)).join("\n");
}

function wrap(text: string, indent: number): string {
  const lines = text.match(new RegExp(`\\S.{0,${WIDTH - indent - 1}}(?=\\s|$)|\\S+`, "g")) ?? [];
  return lines.map((line) => line.trimEnd()).join("\n" + " ".repeat(indent));
}
