/** Searching by a user's pattern. Plain text takes as long as it needs; a regex has a time limit. */
import { NbEditError } from "../base/error.ts";
import { offsetsWithCr, toLf, withLineEndsOf } from "./line_ends.ts";
import type { MatchClock } from "./match_clock.ts";
import { readRegex } from "./regex_syntax.ts";
import type { Replacement } from "./replacement.ts";

const WORD_CHARACTER = "[\\p{L}\\p{M}\\p{N}_]";
/** A regex that does not compile in Unicode mode gets this rougher class. */
const ROUGH_WORD_CHARACTER = "[\\w\\u00c0-\\uffff]";
/** In one call. Each replacement is an object, and they are all held at once. */
const MOST_REPLACEMENTS = 2_000_000;

export interface PatternOptions {
  readonly regex?: boolean;
  readonly ignore_case?: boolean;
  readonly whole_word?: boolean;
}

interface PatternMatch {
  readonly start: number;
  readonly end: number;
  readonly groups: RegExpExecArray | undefined;
}

export class Pattern {
  readonly isRegex: boolean;
  /** The caller spells out a carriage return, and so means the line ends exactly as they are stored. */
  readonly #namesCr: boolean;
  /** `undefined` for text that is sought just as it is, which may be longer than any regex. */
  readonly #regex: RegExp | undefined;

  constructor(readonly query: string, options: PatternOptions) {
    this.isRegex = options.regex ?? false;
    this.#namesCr = query.includes("\r") || (this.isRegex && /(?<!\\)(\\\\)*\\r/.test(query));
    const isLiteral = !this.isRegex && !options.ignore_case && !options.whole_word && !this.#namesCr &&
      query !== "" && query.isWellFormed();
    this.#regex = isLiteral ? undefined : compile(query, options);
  }

  /** `text` as the pattern sees it: a CRLF is one line end, unless the pattern names the CR. */
  view(text: string): string {
    return this.#namesCr ? text : toLf(text);
  }

  /** Where the first match from `from` on starts in a view, or -1. */
  indexIn(view: string, from: number): number {
    if (!this.#regex) return view.indexOf(this.query, from);
    this.#regex.lastIndex = from;
    return this.#regex.exec(view)?.index ?? -1;
  }

  countIn(view: string): number {
    return this.#matchesIn(view).reduce((count) => count + 1, 0);
  }

  /** For each source, the replacements of its matches. A CRLF that the pattern does not name stays a CRLF. */
  replacementsIn(sources: readonly string[], text: string, clock: MatchClock): Replacement[][] {
    const views = sources.map((source) => this.view(source));
    const matches = clock.run(this, () => this.#allMatchesIn(views));
    const isTemplate = this.isRegex && /[$\\]/.test(text);
    return sources.map((source, at) => {
      const replacements = matches[at]!.map(({ start, end, groups }) => ({
        start,
        end,
        text: isTemplate && groups ? expandTemplate(text, groups) : text,
      }));
      return views[at] === source ? replacements : withStoredLineEnds(source, replacements);
    });
  }

  #allMatchesIn(views: readonly string[]): PatternMatch[][] {
    let room = MOST_REPLACEMENTS;
    return views.map((view) => {
      if (this.indexIn(view, 0) < 0) return [];
      const matches = this.#matchesIn(view).take(room + 1).toArray();
      room -= matches.length;
      if (room >= 0) return matches;
      throw new NbEditError("too_many_edits", "old has over 2 million matches, which is the limit for one notebook.", {
        remedy: "Pick fewer cells, or match longer text.",
      });
    });
  }

  *#matchesIn(view: string): Generator<PatternMatch> {
    if (this.#regex) {
      this.#regex.lastIndex = 0;
      for (const groups of view.matchAll(this.#regex)) {
        yield { start: groups.index, end: groups.index + groups[0].length, groups: this.isRegex ? groups : undefined };
      }
      return;
    }
    const { length } = this.query;
    for (let start = this.indexIn(view, 0); start >= 0; start = this.indexIn(view, start + length)) {
      yield { start, end: start + length, groups: undefined };
    }
  }
}

function compile(query: string, { regex, ignore_case, whole_word }: PatternOptions): RegExp {
  const { body, isUnicode } = regex
    ? readRegex(query)
    : { body: query.split(/\r?\n/).map(RegExp.escape).join("(?:\\r\\n|\\n)"), isUnicode: true };
  const word = isUnicode ? WORD_CHARACTER : ROUGH_WORD_CHARACTER;
  // A literal such as `df.` needs a boundary only at the end that is part of a word.
  const isWordEdge = (edge: string): boolean => Boolean(whole_word && (regex || new RegExp(edge, "u").test(query)));
  const before = isWordEdge(`^${WORD_CHARACTER}`) ? `(?<!${word})` : "";
  const after = isWordEdge(`${WORD_CHARACTER}$`) ? `(?!${word})` : "";
  return new RegExp(`${before}(?:${body})${after}`, `gm${ignore_case ? "i" : ""}${isUnicode ? "u" : ""}`);
}

/** Replacements in `toLf(source)` as those in `source`. */
function withStoredLineEnds(source: string, replacements: readonly Replacement[]): Replacement[] {
  const stored = offsetsWithCr(source);
  return replacements.map((replacement) => {
    const [start, end] = [stored(replacement.start), stored(replacement.end)];
    return { start, end, text: withLineEndsOf(source, start, end, replacement.text) };
  });
}

/** A regex replacement's text: `$1`, `$<name>`, `$&` and `$$` mean what they do in JavaScript. */
function expandTemplate(template: string, match: RegExpExecArray): string {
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
