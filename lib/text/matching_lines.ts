import { endOfLine } from "./lines.ts";
import type { Pattern } from "./pattern.ts";

/** Of a longer line, the part around the match is shown. */
const LONGEST_EXCERPT = 160;
const SHOWN_BEFORE_MATCH = LONGEST_EXCERPT / 4;

export interface MatchingLine {
  /** From 1. */
  readonly line: number;
  readonly excerpt: () => string;
}

/** The lines in which a match starts, each once. */
export function* matchingLines(text: string, pattern: Pattern): Generator<MatchingLine> {
  if (text === "") return;
  const view = pattern.view(text);
  let line = 1;
  let start = 0;
  let end = endOfLine(view, start);
  let match = pattern.indexIn(view, 0);
  while (match >= 0) {
    while (end < match) {
      line++;
      start = end + 1;
      end = endOfLine(view, start);
    }
    const lineText = view.slice(start, end);
    const column = match - start;
    yield { line, excerpt: () => excerptOf(lineText, column) };
    match = pattern.indexIn(view, end + 1);
  }
}

/** A line, or of a long one the part around `column`. */
export function excerptOf(line: string, column: number): string {
  const from = Math.max(0, Math.min(column - SHOWN_BEFORE_MATCH, line.length - LONGEST_EXCERPT));
  const to = from + LONGEST_EXCERPT;
  // Half a character may be left at either cut.
  const part = line.slice(from, to).replace(/^[\udc00-\udfff]|[\ud800-\udbff\r]$/g, "");
  return (from > 0 ? "…" : "") + part + (to < line.length ? "…" : "");
}
