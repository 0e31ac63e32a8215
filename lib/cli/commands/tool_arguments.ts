/** From a command's flags and positionals to its tool's arguments. The runner converts and checks the values. */
import { badArgument } from "../../base/error.ts";
import type { Schema } from "../../tools/schema.ts";
import type { AnyTool } from "../../tools/tool.ts";
import type { CommandLine, FlagKind, FlagKinds } from "../argv.ts";
import { flagName, isJsonValue } from "../names.ts";
import { readStdinText } from "../terminal.ts";

export function flagKindsOf(tool: AnyTool): FlagKinds {
  return new Map(Object.entries(tool.args).map(([name, schema]) => [name, kindOf(schema)]));
}

export function toolArguments(
  tool: AnyTool,
  { flags, positionals, numberAfter }: CommandLine,
): Record<string, unknown> {
  const schemas = tool.args;
  const given = new Map([...flags].filter(([name]) => schemas[name]));
  const isOff = (name: string): boolean => schemas[name]!.type === "boolean" && given.get(name)!.at(-1) === "false";
  const open = ["path", ...tool.positionals ?? []].filter((name) =>
    !given.has(name) && !schemas[name]?.standIns?.some((other) => given.has(other) && !isOff(other))
  );
  const words = [...positionals];
  for (const [name, at] of numberAfter ?? []) {
    // In `--tail 5` the number is the count, unless it is needed as the cell's index.
    if (schemas[name]?.takesCount && words.length > open.length) given.set(name, words.splice(at, 1));
  }
  for (const [at, name] of open.entries()) {
    // `insert-cell PATH code TEXT` has no position, and appends.
    const isLeftOut = schemas[name]?.standIns && words.length === open.length - at - 1 &&
      !/^-?\d+$/.test(words[0] ?? "");
    if (words.length === 0 || isLeftOut) continue;
    given.set(name, words.splice(0, kindOf(schemas[name]!) === "list" ? Infinity : 1));
  }
  if (words.length > 0) {
    throw badArgument(`Unexpected argument ${JSON.stringify(words[0]!.slice(0, 60))}. Quote text that has spaces.`);
  }
  for (const [name, values] of given) {
    if (tool.isCommandOnly && schemas[name]?.path) given.set(name, values.map(asGitMeansIt));
  }
  return Object.fromEntries([...given].map(([name, values]) => [name, valueOf(name, schemas[name]!, values)]));
}

/** In a path from git, `~` and `file:` are folders of those names. */
function asGitMeansIt(path: string): string {
  return /^(~|file:)/i.test(path) ? `./${path}` : path;
}

function kindOf(schema: Schema): FlagKind {
  if (schema.type === "boolean") return "switch";
  return schema.type === "array" && !isJsonValue(schema) ? "list" : "value";
}

function valueOf(name: string, schema: Schema, values: readonly string[]): unknown {
  if (kindOf(schema) === "list" && values.length > 1) return values;
  const value = values.at(-1);
  if (schema.isGuard && value?.trim() === "") {
    throw badArgument(
      `${flagName(name)} is empty, so it would guard nothing.`,
      "Give its value, or leave the flag out.",
    );
  }
  return value === "-" && (schema.isSource || isJsonValue(schema)) ? readStdinText() : value;
}
