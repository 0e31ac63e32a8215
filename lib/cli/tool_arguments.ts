/** From a command's flags and positionals to its tool's arguments. The runner converts and checks the values. */
import { badArgument } from "../base/error.ts";
import type { Schema } from "../tools/schema.ts";
import type { Tool } from "../tools/tool.ts";
import type { CommandLine, FlagKind, FlagKinds } from "./argv.ts";
import { isJsonValue } from "./names.ts";
import { readStdinText } from "./terminal.ts";

/** A positional that says where is left out when one of these flags says it instead. */
const STAND_INS: Readonly<Record<string, readonly string[]>> = {
  index: ["after", "before", "append", "cell_id", "section"],
  to_index: ["after", "before", "append"],
};

export function flagKindsOf(tool: Tool): FlagKinds {
  return new Map(Object.entries(tool.args).map(([name, schema]) => [name, kindOf(schema)]));
}

export function toolArguments(tool: Tool, { flags, positionals }: CommandLine): Record<string, unknown> {
  const schemas = tool.args;
  const given = new Map([...flags].filter(([name]) => schemas[name]));
  const open = ["path", ...tool.positionals ?? []].filter((name) =>
    !given.has(name) && !STAND_INS[name]?.some((other) => given.has(other))
  );
  const words = [...positionals];
  for (const [at, name] of open.entries()) {
    // `insert-cell PATH code TEXT` has no position, and appends.
    const isLeftOut = name in STAND_INS && words.length === open.length - at - 1 && !/^-?\d+$/.test(words[0] ?? "");
    if (words.length === 0 || isLeftOut) continue;
    given.set(name, words.splice(0, kindOf(schemas[name]!) === "list" ? Infinity : 1));
  }
  if (words.length > 0) {
    throw badArgument(`Unexpected argument ${JSON.stringify(words[0]!.slice(0, 60))}. Quote text that has spaces.`);
  }
  return Object.fromEntries([...given].map(([name, values]) => [name, valueOf(name, schemas[name]!, values)]));
}

function kindOf(schema: Schema): FlagKind {
  if (schema.type === "boolean") return "switch";
  return schema.type === "array" && !isJsonValue(schema) ? "list" : "value";
}

function valueOf(name: string, schema: Schema, values: readonly string[]): unknown {
  if (kindOf(schema) === "list" && values.length > 1) return values;
  const value = values.at(-1);
  return value === "-" && (name === "source" || isJsonValue(schema)) ? readStdinText() : value;
}
