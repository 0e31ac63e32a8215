/** From the words of a command line to flags and positionals. */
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
  /** For a switch that a number follows, where that number is among the positionals. */
  readonly numberAfter?: ReadonlyMap<string, number>;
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

/** `parseArgs` does not serve here, since it would take cell text that starts with a hyphen for a flag. */
export function parseWords(
  argv: readonly string[],
  kinds: FlagKinds,
  aliases: ReadonlyMap<string, string>,
): CommandLine {
  const flags = new Map<string, string[]>();
  const positionals: string[] = [];
  const numberAfter = new Map<string, number>();
  const known = new Map([...kinds, ...aliases]);
  const isValue = (word: string | undefined): word is string =>
    word !== undefined && word !== "--" && !flagIn(word, known);
  for (let at = 0; at < argv.length; at++) {
    if (argv[at] === "--") return { flags, positionals: [...positionals, ...argv.slice(at + 1)], numberAfter };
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
    if (kind === "switch" && flag.value === undefined && /^\d+$/.test(argv[at + 1] ?? "")) {
      numberAfter.set(name, positionals.length);
    }
    const values = flags.get(name) ?? [];
    flags.set(name, values);
    if (flag.value !== undefined || kind === "switch") values.push(flag.value ?? "true");
    else if (!isValue(argv[at + 1])) throw badArgument(`${flagName(flag.name)} needs a value.`);
    else {
      do values.push(argv[++at]!); while (kind === "list" && isValue(argv[at + 1]));
    }
    if (values.length > 1 && kind === "value") throw badArgument(`${flagName(name)} is given twice.`);
  }
  return { flags, positionals, numberAfter };
}

export function isKnownFlag(word: string, kinds: FlagKinds): boolean {
  return kinds.has(flagIn(word, kinds)?.name ?? "");
}

function flagIn(word: string, known: ReadonlyMap<string, unknown>): { name: string; value?: string } | undefined {
  if (word === "-h") return { name: "help" };
  const [, spelt, value] = FLAG.exec(word) ?? [];
  const name = spelt?.replaceAll("-", "_");
  // `--x=1 + y` is a line of code, unless x is one of our flags.
  return name === undefined || (/\s/.test(word) && !known.has(name)) ? undefined : { name, value };
}
