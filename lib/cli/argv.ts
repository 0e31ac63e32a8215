/** From the words of a command line to flags and positionals. */
import { parseArgs } from "node:util";
import { badArgument } from "../base/error.ts";
import { didYouMean } from "../tools/suggest.ts";
import { flagName } from "./names.ts";

/** A switch has no value; a list takes the words that follow; a repeatable flag takes one word each time. */
export type FlagKind = "switch" | "value" | "repeatable" | "list";
export type FlagKinds = ReadonlyMap<string, FlagKind>;

export interface CommandLine {
  /** By name, with underscores. A switch has the value "true". */
  readonly flags: ReadonlyMap<string, readonly string[]>;
  readonly positionals: readonly string[];
}

const FLAG = /^--([a-z][\w-]*)(?:=(.*))?$/is;

/** The position of the first word that is neither one of the flags nor a value of theirs; -1 if there is none. */
export function firstPositional(argv: readonly string[], kinds: FlagKinds): number {
  for (let at = 0; at < argv.length; at++) {
    const flag = flagIn(argv[at]!, kinds);
    if (!flag) return at;
    if (flag.value === undefined && (kinds.get(flag.name) ?? "switch") !== "switch") at++;
  }
  return -1;
}

export function parseWords(
  argv: readonly string[],
  kinds: FlagKinds,
  aliases: ReadonlyMap<string, string>,
): CommandLine {
  const options = Object.fromEntries(
    [...kinds.keys()].map((name) => [name, { type: "string", multiple: true } as const]),
  );
  const { values, positionals } = parseArgs({
    args: disambiguate(argv, kinds, aliases),
    options,
    allowPositionals: true,
  });
  const flags = new Map(Object.entries(values as Record<string, string[]>));
  for (const [name, given] of flags) {
    if (given.length > 1 && kinds.get(name) === "value") throw badArgument(`${flagName(name)} is given twice.`);
  }
  return { flags, positionals };
}

/** Cell text may start with a hyphen, which `parseArgs` would take for a flag. So each word's role is spelt out. */
function disambiguate(argv: readonly string[], kinds: FlagKinds, aliases: ReadonlyMap<string, string>): string[] {
  const [flags, positionals]: [string[], string[]] = [[], []];
  const known = new Map([...kinds, ...aliases]);
  const isValue = (word: string | undefined): word is string =>
    word !== undefined && word !== "--" && !flagIn(word, known);
  for (let at = 0; at < argv.length; at++) {
    if (argv[at] === "--") return [...flags, "--", ...positionals, ...argv.slice(at + 1)];
    const flag = flagIn(argv[at]!, known);
    if (!flag) {
      positionals.push(argv[at]!);
      continue;
    }
    const name = aliases.get(flag.name) ?? flag.name;
    const kind = kinds.get(name);
    if (!kind) {
      const likely = didYouMean(name, [...kinds.keys()], flagName);
      throw badArgument(`Unknown flag ${flagName(name)}.${likely} If it is text, put -- before it.`);
    }
    // An unset shell variable must not turn --dry-run=$X into a real write.
    if (kind === "switch" && flag.value === "") {
      throw badArgument(`${flagName(name)}= has an empty value. Leave = out.`);
    }
    if (flag.value !== undefined || kind === "switch") flags.push(`--${name}=${flag.value ?? "true"}`);
    else if (!isValue(argv[at + 1])) throw badArgument(`${flagName(flag.name)} needs a value.`);
    else {
      do flags.push(`--${name}=${argv[++at]}`); while (kind === "list" && isValue(argv[at + 1]));
    }
  }
  return [...flags, "--", ...positionals];
}

function flagIn(word: string, known: ReadonlyMap<string, unknown>): { name: string; value?: string } | undefined {
  if (word === "-h") return { name: "help" };
  const [, spelt, value] = FLAG.exec(word) ?? [];
  const name = spelt?.replaceAll("-", "_");
  // `--x=1 + y` is a line of code, unless x is one of our flags.
  return name === undefined || (/\s/.test(word) && !known.has(name)) ? undefined : { name, value };
}
