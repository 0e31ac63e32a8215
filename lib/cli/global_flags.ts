import { badArgument } from "../base/error.ts";
import type { Options } from "../tools/options.ts";
import { selectTools } from "../tools/table.ts";
import type { CommandLine, FlagKind } from "./argv.ts";
import { flagName } from "./names.ts";

/** A page must hold its warnings, some content and the call that continues it. */
const SMALLEST_PAGE = 4000;

interface GlobalFlag {
  readonly kind: FlagKind;
  /** What stands for its value in the help. */
  readonly value?: string;
  readonly help: string;
}

export const GLOBAL_FLAGS: ReadonlyMap<string, GlobalFlag> = new Map<string, GlobalFlag>([
  ["root", {
    kind: "repeatable",
    value: "DIR",
    help: "Refuse paths outside DIR (repeatable); relative paths start at the first",
  }],
  ["read_only", { kind: "switch", help: "Neither list nor run the tools that write" }],
  ["backup", { kind: "switch", help: "Keep a .bak even in a git work tree, in a folder's write or after a removal" }],
  ["no_backup", { kind: "switch", help: "Keep no .bak" }],
  ["no_history", { kind: "switch", help: "Keep no undo history" }],
  ["no_analysis", { kind: "switch", help: "Leave the Python unread in writes and outlines" }],
  ["format", {
    kind: "value",
    value: "json|text",
    help: "Default: text for a command on a terminal, otherwise json. A diff also takes html",
  }],
  ["page_size", {
    kind: "value",
    value: "BYTES",
    help: "The size of a text reply; default: 8000 for the server, no limit for a command",
  }],
  ["tools", { kind: "value", value: "SET", help: "What the server lists: core, standard (default), all, or NAME,..." }],
  ["help", { kind: "switch", help: "Show this help, or a command's" }],
  ["version", { kind: "switch", help: "Show the version" }],
]);

export const GLOBAL_KINDS: ReadonlyMap<string, FlagKind> = new Map(
  [...GLOBAL_FLAGS].map(([name, { kind }]) => [name, kind]),
);

export function isOn({ flags }: CommandLine, name: string): boolean {
  const value = flags.get(name)?.at(-1) ?? "false";
  if (value === "true" || value === "false") return value === "true";
  throw badArgument(`${flagName(name)} takes no value.`);
}

export function optionsOf(words: CommandLine): Options {
  const format = words.flags.get("format")?.[0];
  if (format !== undefined && format !== "json" && format !== "text") {
    throw badArgument("--format is json or text. diff-notebook also takes html.");
  }
  const roots = words.flags.get("root") ?? [];
  if (roots.includes("")) throw badArgument("--root needs a folder.");
  return {
    roots,
    readOnly: isOn(words, "read_only"),
    backup: isOn(words, "no_backup") ? false : isOn(words, "backup") || undefined,
    history: !isOn(words, "no_history"),
    analysis: !isOn(words, "no_analysis"),
    format,
    pageSize: pageSizeOf(words),
    tools: selectTools(words.flags.get("tools")?.[0] ?? "standard"),
  };
}

function pageSizeOf({ flags }: CommandLine): number | undefined {
  const given = flags.get("page_size")?.[0];
  if (given === undefined) return undefined;
  if (/^\d{1,9}$/.test(given) && Number(given) >= SMALLEST_PAGE) return Number(given);
  throw badArgument(`--page-size is a number of bytes, from ${SMALLEST_PAGE}.`);
}
