/** Our entry in a client's list of servers. */
import { SERVER_NAME } from "../tools/version.ts";
import type { Client } from "./clients.ts";
import type { Launch } from "./launch.ts";

/** What the user chose, with the global flags. */
export interface Choices {
  readonly roots: readonly string[];
  /** The other flags, with their values. */
  readonly flags: ReadonlyMap<string, string | undefined>;
}

export interface ServerEntry extends Launch {
  readonly type?: string;
}

export function entryFor(client: Client, { command, args }: Launch, { roots, flags }: Choices): ServerEntry {
  const defaults = new Map([["--format", "text"]]);
  if (client.tools) defaults.set("--tools", client.tools);
  if (client.pageSize) defaults.set("--page-size", String(client.pageSize));
  const all = new Map([...defaults, ...flags]);
  return {
    ...(client.needsType && { type: "stdio" }),
    command,
    args: [...args, ...roots.flatMap((root) => ["--root", root]), ...flagWords(all)],
  };
}

export function flagWords(flags: Choices["flags"]): string[] {
  return [...flags].flat().filter((word) => word !== undefined);
}

/** A JSON string is a TOML string too, except that TOML wants DEL escaped. */
export function printed({ key, isToml }: Client, entry: ServerEntry): string {
  if (!isToml) return JSON.stringify({ [key]: { [SERVER_NAME]: entry } }, null, 2);
  const spell = (text: string): string => JSON.stringify(text).replaceAll("\x7f", "\\u007f");
  return `[${key}.${SERVER_NAME}]\ncommand = ${spell(entry.command)}\nargs = [${entry.args.map(spell).join(", ")}]`;
}
