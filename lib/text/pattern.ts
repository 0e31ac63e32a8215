/** Searching by a user's pattern, within a time limit. */
import type { Script } from "node:vm";
import { NbEditError } from "../base/error.ts";
import { quote } from "./excerpts.ts";
import { offsetsWithCr, toLf, withLineEndsOf } from "./line_ends.ts";
import type { Replacement } from "./replacement.ts";

const TIME_LIMIT_MS = 2000;
const WORD_CHARACTER = "[\\p{L}\\p{M}\\p{N}_]";

export interface PatternOptions {
  readonly regex?: boolean;
  readonly ignore_case?: boolean;
  readonly whole_word?: boolean;
}

export function compilePattern(query: string, { regex, ignore_case, whole_word }: PatternOptions): RegExp {
  const flags = ignore_case ? "gmi" : "gm";
  const body = regex ? query : query.split(/\r?\n/).map(RegExp.escape).join("(?:\\r\\n|\\n)");
  // A literal such as `df.` needs a boundary only at the end that is part of a word.
  const isWordEdge = (edge: string): boolean => Boolean(whole_word && (regex || new RegExp(edge, "u").test(query)));
  const bounded = (word: string): string =>
    `${isWordEdge(`^${WORD_CHARACTER}`) ? `(?<!${word})` : ""}(?:${body})` +
    (isWordEdge(`${WORD_CHARACTER}$`) ? `(?!${word})` : "");
  try {
    // Compiling it alone keeps a stray parenthesis from pairing with ours.
    new RegExp(body, "u");
    return new RegExp(bounded(WORD_CHARACTER), flags + "u");
  } catch {
    // Unicode mode refuses spellings that other languages take, such as \_ or a lone {.
  }
  try {
    new RegExp(body);
    return new RegExp(bounded("[\\w\\u00c0-\\uffff]"), flags);
  } catch (error) {
    throw badPattern(query, error);
  }
}

/** Whether the caller spells out a carriage return, and so means the line ends exactly as they are stored. */
export function namesCr(query: string, { regex }: PatternOptions): boolean {
  return query.includes("\r") || Boolean(regex && /(?<!\\)(\\\\)*\\r/.test(query));
}

/** A replacement for each match. Unless `isExact`, a CRLF is one line end to the pattern, and stays a CRLF. */
export function replacementsIn(
  source: string,
  pattern: RegExp,
  isExact: boolean,
  textFor: (match: RegExpExecArray) => string,
): Replacement[] {
  const isAsStored = isExact || !source.includes("\r\n");
  const stored = offsetsWithCr(isAsStored ? "" : source);
  return Array.from((isAsStored ? source : toLf(source)).matchAll(pattern), (match) => {
    const [start, end, text] = [stored(match.index), stored(match.index + match[0].length), textFor(match)];
    return { start, end, text: isAsStored ? text : withLineEndsOf(source, start, end, text) };
  });
}

/** A regex replacement's text: `$1`, `$<name>`, `$&` and `$$` mean what they do in JavaScript. */
export function expandTemplate(template: string, match: RegExpExecArray): string {
  refusePythonGroup(template, match);
  return template.replace(
    /\$(?:(\d\d?)|<([^<>]+)>|([$&]))/g,
    (whole, digits?: string, name?: string, sign?: string) => {
      if (sign) return sign === "$" ? "$" : match[0];
      if (name) return match.groups && name in match.groups ? match.groups[name] ?? "" : whole;
      const [group, rest] = Number(digits) < match.length
        ? [Number(digits), ""]
        : [Number(digits![0]), digits!.slice(1)];
      return group > 0 && group < match.length ? (match[group] ?? "") + rest : whole;
    },
  );
}

/** Written out as text, Python's `\1` would destroy what it was meant to keep. */
function refusePythonGroup(template: string, match: RegExpExecArray): void {
  const [spelling, digit, name] = /\\(?:([1-9])|g<(\w+)>)/.exec(template) ?? [];
  const group = digit ?? name;
  if (!group || /\$[\d<&]/.test(template)) return;
  if (match.length === 1 || !(Number(group) < match.length || group in (match.groups ?? {}))) return;
  const ours = group === "0" ? "$&" : /^\d+$/.test(group) ? `$${group}` : `$<${group}>`;
  throw new NbEditError(
    "bad_pattern",
    `new has ${spelling}, which is how Python names a group. Write ${ours}. ` +
      "If you mean that very text, make the groups of old non-capturing: (?:...).",
  );
}

let sandbox: { script: Script; context: { work?: () => unknown } } | undefined;

/** The time that all matching in one notebook may take. */
export class MatchClock {
  #leftMs = TIME_LIMIT_MS;

  /** `work` may be stopped at any point, so it must change nothing that outlives it. */
  run<T>(query: string, work: () => T): T {
    // The context is no sandbox here: it is the one way to interrupt a regex that is running.
    const vm = globalThis.process.getBuiltinModule("node:vm");
    sandbox ??= { script: new vm.Script("work()"), context: vm.createContext({}) };
    sandbox.context.work = () => {
      const started = performance.now();
      const result = work();
      this.#leftMs -= performance.now() - started;
      return result;
    };
    try {
      if (this.#leftMs > 0) return sandbox.script.runInContext(sandbox.context, { timeout: Math.ceil(this.#leftMs) });
    } catch (error) {
      // A pattern that is too large for the engine shows that only when it first runs.
      if (error instanceof SyntaxError) throw badPattern(query, error);
      if (!/timed out/.test(String(error))) throw error;
    } finally {
      sandbox.context.work = undefined;
    }
    throw new NbEditError(
      "pattern_timeout",
      `Matching ${quote(query)} passed the time limit of ${TIME_LIMIT_MS / 1000} s for one notebook. ` +
        "Simplify the pattern (nested repeats such as (a+)+ are slow), or match plain text.",
    );
  }
}

function badPattern(query: string, error: unknown): NbEditError {
  const reason = (error as Error).message.split(": ").at(-1);
  return new NbEditError(
    "bad_pattern",
    `${quote(query)} is not a valid regular expression: ${reason}. Use JavaScript's syntax, or leave regex out.`,
  );
}
