/** Our entry in a client's list of servers. */
import { SERVER_NAME } from "../tools/version.ts";
import type { Client } from "./clients.ts";
import type { Launch } from "./launch.ts";

/** What the user chose, with the global flags. */
export interface Choices {
  /** The first is the project's folder. */
  readonly roots: readonly string[];
  /** The other flags, with their values. */
  readonly flags: ReadonlyMap<string, string | undefined>;
}

export interface Entry extends Launch {
  readonly type?: string;
}

export function entryFor(client: Client, { command, args }: Launch, { roots, flags }: Choices): Entry {
  const all = new Map([["--format", "text"], ...client.tools ? [["--tools", client.tools] as const] : [], ...flags]);
  return {
    ...(client.needsType && { type: "stdio" }),
    command,
    args: [
      ...args,
      ...roots.flatMap((root, at) => ["--root", at === 0 && client.knowsWorkspace ? "${workspaceFolder}" : root]),
      ...flagWords(all),
    ],
  };
}

export function flagWords(flags: Choices["flags"]): string[] {
  return [...flags].flat().filter((word) => word !== undefined);
}

/** Adds what the user chose for an earlier entry. Running setup again must not lift --read-only. */
export function withEarlierChoices({ roots, flags }: Choices, earlierArgs: readonly string[]): Choices {
  const words = earlierArgs.flatMap((word) => /^(--[\w-]+)=(.*)$/s.exec(word)?.slice(1) ?? word);
  const earlierFlags = new Map<string, string | undefined>();
  for (const [at, word] of words.entries()) {
    const next = words[at + 1];
    if (/^--(read-only|no-backup|no-history|no-analysis)$/.test(word) && next !== "false") {
      earlierFlags.set(word, undefined);
    } else if (/^--(format|tools)$/.test(word) && next) earlierFlags.set(word, next);
  }
  const earlierRoots = words.filter((_, at) => words[at - 1] === "--root");
  return {
    roots: roots.length > 1 ? roots : [...roots, ...earlierRoots.slice(1)],
    flags: new Map([...earlierFlags, ...flags]),
  };
}

/** A JSON string is a TOML string too, except that TOML wants DEL escaped. */
export function printed({ key, isToml }: Client, entry: Entry): string {
  if (!isToml) return JSON.stringify({ [key]: { [SERVER_NAME]: entry } }, null, 2);
  const spell = (text: string): string => JSON.stringify(text).replaceAll("\x7f", "\\u007f");
  return `[${key}.${SERVER_NAME}]\ncommand = ${spell(entry.command)}\nargs = [${entry.args.map(spell).join(", ")}]`;
}
