/** From the text of `select` to its words and their alternatives, with the quotes taken off. */
import { badArgument, type NbEditError } from "../../base/error.ts";
import { argument, say } from "../../base/words.ts";
import { quote } from "../../text/excerpts.ts";

const LONGEST_SELECT = 10_000;

/** A quote counts where a value starts, so the quotes in `has:df["a"]` are text. */
const BEFORE_QUOTE = /(?:meta:[^\s,"'=]+=|[a-z]+:)?(?=["'])/y;
/** Inside quotes, a backslash keeps that kind of quote, and is text before all else. */
const QUOTED = /(?:"(?:\\"|[^"])*"|'(?:\\'|[^'])*')(?=[\s,]|$)/y;
const BARE = /[^\s,]*/y;
const COMMA = /\s*,\s*/y;
const SPACE = /\s*/y;

/** One alternative of a word. */
export interface Term {
  readonly text: string;
  /** The comma before it, with its spaces; "" for a word's first. */
  readonly comma: string;
}

export function splitSelect(select: string): Term[][] {
  if (select.length > LONGEST_SELECT) {
    throw badSelect("is over the limit of 10,000 characters. Use ranges, or indices.");
  }
  let at = 0;
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    const text = pattern.exec(select)?.[0];
    at += text?.length ?? 0;
    return text;
  };
  const takeTerm = (): string => {
    const start = at;
    const lead = take(BEFORE_QUOTE);
    if (lead === undefined) return take(BARE)!;
    const quoted = take(QUOTED);
    if (quoted) return lead + quoted.slice(1, -1).replaceAll("\\" + quoted[0], quoted[0]!);
    throw badSelect(
      `has a quote that does not end its word, in ${quote(select.slice(start))}. ` +
        `Put a text with double quotes in single ones, as in has:'f("a", 1)'.`,
    );
  };

  const words: Term[][] = [];
  for (take(SPACE); at < select.length; take(SPACE)) {
    const terms: Term[] = [];
    for (let comma: string | undefined = ""; comma !== undefined; comma = take(COMMA)) {
      const text = takeTerm();
      if (text === "") throw badSelect(`has a comma with nothing beside it, in ${quote(select)}. Remove it.`);
      terms.push({ text, comma });
    }
    words.push(terms);
  }
  if (words.length === 0) throw badSelect("is blank. Name the cells, or say all.");
  return words;
}

export function badSelect(complaint: string): NbEditError {
  return badArgument(say`${argument("select")} ${complaint}`);
}
