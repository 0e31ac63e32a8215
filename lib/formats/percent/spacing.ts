/** The blank lines between two cells: one, or in Python two around a function or a class. */
import { isBlank } from "../lines.ts";
import { QuoteTracker } from "./quotes.ts";
import type { Style } from "./style.ts";

const DEFINITION = /^(def|async|class) /;

/** `below` gives the rest of the script, anew each time. Only as much is read as the answer needs. */
export function usualGap(cell: readonly string[], below: () => Iterable<string>, style: Style): number {
  if (style.extension !== ".py") return 1;
  if (DEFINITION.test(firstLine([...outsideStrings(cell)].reverse(), /^[# )]/))) {
    return firstLine(below(), /^\s*#/) === "" ? 1 : 2;
  }
  const endsInCode = /^(?!#)\s*\S/.test(cell.at(-1) ?? "");
  return endsInCode && DEFINITION.test(firstLine(outsideStrings(below()), /^[#@ )]/)) ? 2 : 1;
}

export function* linesFrom(lines: readonly string[], start: number): Generator<string> {
  for (let at = start; at < lines.length; at++) yield lines[at]!;
}

/** The first line that is neither blank nor `skipped`; "" if two blank lines come sooner, which are gap enough. */
function firstLine(lines: Iterable<string>, skipped: RegExp): string {
  let blanks = 0;
  for (const line of lines) {
    blanks = isBlank(line) ? blanks + 1 : 0;
    if (blanks === 2) break;
    if (blanks === 0 && !skipped.test(line)) return line;
  }
  return "";
}

function* outsideStrings(lines: Iterable<string>): Generator<string> {
  const quotes = new QuoteTracker("python");
  for (const line of lines) if (quotes.startsInCode(line)) yield line;
}
