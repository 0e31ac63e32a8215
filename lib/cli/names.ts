/** How the names of the table are spelt on the command line. */
import type { Schema } from "../tools/schema.ts";
import type { Tool } from "../tools/tool.ts";

export function commandName(tool: string): string {
  return tool.replaceAll("_", "-");
}

export function flagName(argument: string): string {
  return "--" + commandName(argument);
}

/** Whether the argument's value is written as JSON, rather than as a word or several. */
export function isJsonValue(schema: Schema): boolean {
  return schema.type === "object" || schema.items?.type === "object";
}

/** Other names for arguments: the tool's own, `--id` for whichever takes ids, and `--json` for the JSON value. */
export function aliasesOf(tool: Tool): Map<string, string> {
  const own = tool.args;
  const aliases = new Map(Object.entries(tool.aliases ?? {}));
  const add = (alias: string, name: string | undefined): void => void (name && !own[alias] && aliases.set(alias, name));
  add("id", ["cell_id", "ids", "from_id"].find((name) => own[name]));
  add("index", ["indices", "from_index"].find((name) => own[name]));
  add("json", Object.keys(own).find((name) => isJsonValue(own[name]!)));
  return aliases;
}
