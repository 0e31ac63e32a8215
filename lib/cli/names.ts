/** How the names of the table are spelt on the command line. */
import { shellCommand } from "../base/shell.ts";
import { argument, type Mention } from "../base/words.ts";
import type { Schema } from "../tools/schema.ts";
import { type AnyTool, commandName } from "../tools/tool.ts";

export function flagName(argument: string): string {
  return "--" + commandName(argument);
}

/** Whether the argument's value is written as JSON, rather than as a word or several. */
export function isJsonValue(schema: Schema): boolean {
  return schema.type === "object" || schema.items?.type === "object";
}

/** Other names for arguments: the tool's own, `--id` for a cell's id, and `--json` for the JSON value. */
export function aliasesOf({ args, aliases, cliAliases }: AnyTool): Map<string, string> {
  const json = Object.entries(args).find(([, schema]) => isJsonValue(schema))?.[0];
  return new Map(
    Object.entries({ ...aliases, ...(args.cell_id && { id: "cell_id" }), ...(json && { json }), ...cliAliases }),
  );
}

/** Tools and arguments as one types them in a shell. */
export function cliDialect(mention: Mention): string {
  if (mention.kind === "tool") {
    const given = Object.entries(mention.args).filter(([, value]) => value !== undefined);
    const flags = given.map(([name, value]) => cliDialect(argument(name, value)));
    return ["nb-edit", commandName(mention.name), ...flags].join(" ");
  }
  const { name, value } = mention;
  if (value === undefined || value === true) return flagName(name);
  if (value === false) return `${flagName(name)}=false`;
  const word = typeof value === "string" ? value : JSON.stringify(value);
  return `${flagName(name)} ${shellCommand([word])}`;
}
