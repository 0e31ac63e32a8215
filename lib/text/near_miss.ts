/** Why a text that looks as if it were in a source is not. It explains a refusal, and never stands in for a match. */
import { unicodeEscape } from "../base/unicode_escape.ts";
import { toLf } from "./line_ends.ts";
import { lineAt } from "./lines.ts";

const LONGEST_SHOWN = 2000;
/** Up to this length the text is given a second time, with what cannot be seen spelt out. */
const LONGEST_SPELT_OUT = 300;

const SINGLE_QUOTES = /[\u2018-\u201b\u2032]/g;
const DOUBLE_QUOTES = /[\u201c-\u201f\u2033]/g;
const DASHES = /[\u2010-\u2015\u2212]/g;
const SPECIAL_SPACES = /[\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]/g;
const INVISIBLE = /[\p{Cf}\ufe0e\ufe0f]/gu;
/** As `cat -n`, `grep -n`, editors and our own errors put them before a line. */
const LINE_NUMBER = /^[ \t]*(?:L|line )?\d+(?: *[:|│→] ?|[.)] |\t| |$)/gm;

/** Each kind of difference, with the part of a text in which it shows. */
const DIFFERENCES: readonly (readonly [string, (text: string) => unknown])[] = [
  ["tabs against spaces", (text) => text.match(/\t/g)],
  ["curly against straight quotes", (text) => [text.match(SINGLE_QUOTES), text.match(DOUBLE_QUOTES)]],
  ["dashes against hyphens", (text) => text.match(DASHES)],
  ["no-break or other special spaces", (text) => text.match(SPECIAL_SPACES)],
  ["invisible characters", (text) => text.match(INVISIBLE)],
  ["trailing spaces", (text) => text.split("\n").map((line) => line.length - line.trimEnd().length).filter(Boolean)],
  ["Unicode form (NFC against NFD)", (text) => text.toUpperCase().match(/(?![\0-\x7f\ufe0e\ufe0f])[\p{L}\p{M}]/gu)],
  ["upper and lower case", (text) => text.normalize("NFD").match(/\p{L}/gu)],
];

export interface NearMiss {
  /** The position of its source among those searched. */
  readonly source: number;
  /** From 1. */
  readonly line: number;
  /** The text as the source has it. */
  readonly exact: string;
  readonly differences: readonly string[];
}

/** The first place that has `wanted` but for what is easily copied wrongly. */
export function findNearMiss(sources: readonly string[], wanted: string): NearMiss | undefined {
  const readings = readingsOf(toLf(wanted)).map((reading) => ({ ...reading, folded: fold(reading.text) }))
    .filter(({ folded }) => folded !== "");
  for (const [position, stored] of sources.entries()) {
    const folded = fold(stored);
    for (const reading of readings) {
      const at = folded.indexOf(reading.folded);
      if (at < 0) continue;
      const source = toLf(stored);
      const { start, end } = withSpaceAround(source, unfoldedSpan(source, at, reading.folded.length), reading.text);
      const exact = source.slice(start, end);
      const differences = [...reading.differences, ...differencesBetween(reading.text, exact)];
      if (differences.length === 0 || fold(exact) !== reading.folded) continue;
      return { source: position, line: lineAt(source, start), exact, differences };
    }
  }
  return undefined;
}

/** Names the difference, and gives the text on lines of its own, so that it can be copied. */
export function describeNearMiss({ line, exact, differences }: NearMiss, label: string): string {
  const finding = `It differs from the text at line ${line} of ${label} only by ${differences.join(", and ")}.`;
  if (exact.length > LONGEST_SHOWN) return `${finding} Read the cell, and copy a shorter part exactly.`;
  const spelt = JSON.stringify(exact).replace(/[^ -~]/g, (unit) => {
    const isVisible = /[\p{L}\p{N}\p{Cs}]/u.test(unit);
    return isVisible ? unit : unicodeEscape(unit);
  });
  const hidesSomething = / $|[^ -~\n]/m.test(exact) && exact.length <= LONGEST_SPELT_OUT;
  return `${finding} The exact text:\n${exact}\n${hidesSomething ? `As JSON: ${spelt}\n` : ""}Copy it as it is.`;
}

/** The text as it was sent, and without what copying may have added. */
function readingsOf(wanted: string): { text: string; differences: string[] }[] {
  const readings = [{ text: wanted, differences: [] as string[] }];
  const unnumbered = wanted.replace(LINE_NUMBER, "");
  if (unnumbered !== wanted) readings.push({ text: unnumbered, differences: ["pasted line numbers"] });
  const escapes: Readonly<Record<string, string>> = { n: "\n", t: "\t" };
  const unescaped = wanted.replace(/\\([nt"'\\])/g, (_, letter: string) => escapes[letter] ?? letter);
  if (unescaped !== wanted) readings.push({ text: unescaped, differences: ["backslash escapes that are spelt out"] });
  return readings;
}

/** What is left of a text without all the differences. Each character folds alone, so a span can be traced back. */
function fold(text: string): string {
  return text.replace(/\s+/g, "").replace(INVISIBLE, "").replace(SINGLE_QUOTES, "'").replace(DOUBLE_QUOTES, '"')
    .replace(DASHES, "-").toUpperCase().normalize("NFD");
}

function unfoldedSpan(source: string, foldedStart: number, foldedLength: number): { start: number; end: number } {
  const lengths = new Map<string, number>();
  let [start, end, folded] = [0, 0, 0];
  for (const character of source) {
    if (folded >= foldedStart + foldedLength) break;
    if (folded <= foldedStart) start = end;
    if (!lengths.has(character)) lengths.set(character, fold(character).length);
    folded += lengths.get(character) ?? 0;
    end += character.length;
  }
  return { start, end };
}

/** Folding drops the space at the ends. Where `wanted` has some, the span takes in the source's. */
function withSpaceAround(
  source: string,
  { start, end }: { start: number; end: number },
  wanted: string,
): { start: number; end: number } {
  // Past either end of the source there is no character, which stops the span as a line end does.
  const isBlank = (character = "\n"): boolean => character !== "\n" && fold(character) === "";
  const [lead, trail] = [wanted.slice(0, -wanted.trimStart().length), wanted.slice(wanted.trimEnd().length)];
  if (lead !== "") { while (isBlank(source[start - 1])) start--; }
  if (lead.includes("\n") && source[start - 1] === "\n") start--;
  if (trail !== "") { while (isBlank(source[end])) end++; }
  if (trail.includes("\n") && source[end] === "\n") end++;
  return { start, end };
}

function differencesBetween(wanted: string, exact: string): string[] {
  if (wanted === exact) return [];
  const named = DIFFERENCES.filter(([, partOf]) => String(partOf(wanted)) !== String(partOf(exact)));
  return named.length > 0 ? named.map(([name]) => name) : ["indentation, spaces or line breaks"];
}
