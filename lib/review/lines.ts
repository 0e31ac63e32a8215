/** Text as numbered lines, and two texts as a diff in which the changed words are marked. */
import { counted } from "../text/excerpts.ts";
import { type DiffStretch, stretchesOf } from "../text/line_diff.ts";
import type { Piece } from "./highlight.ts";
import { escaped, folded, note } from "./html.ts";

const CONTEXT_LINES = 3;
/** Fewer unchanged lines than this are not worth a fold. */
const FEWEST_FOLDED = 4;
/** Of a longer run of lines, both ends are shown. */
const MOST_LINES = 2000;
/** In a larger change, whole lines are marked and no words. */
const MOST_MARKED_CHARACTERS = 10_000;
/** Where more of a line's text has changed, marks on its words would only distract. */
const MOST_MARKED_SHARE = 0.75;
const WORD = /\d+\.\d+|[\p{L}\p{N}_]+|[ \t]+|[^]/gu;

export interface ShownLine {
  readonly number: number;
  readonly text: string;
  readonly pieces: readonly Piece[];
}

/** For each UTF-16 unit of a line, whether it has changed. */
type WordMarks = boolean[];
type LineKind = "old" | "new" | "same";

export function linesOf(pieces: readonly Piece[]): ShownLine[] {
  const lines: Piece[][] = [[]];
  for (const { text, className } of pieces) {
    for (const [at, part] of text.split("\n").entries()) {
      if (at > 0) lines.push([]);
      if (part) lines.at(-1)!.push({ text: part, className });
    }
  }
  if (lines.length === 1 && lines[0]!.length === 0) return [];
  return lines.map((line, at) => ({ number: at + 1, text: line.map(({ text }) => text).join(""), pieces: line }));
}

export function listing(lines: readonly ShownLine[], kind: LineKind): string {
  return `<section class="lines">${rowsHtml(lines, kind)}</section>`;
}

/** Lines are the same if `keyOf` their texts is. */
export function lineDiff(
  older: readonly ShownLine[],
  newer: readonly ShownLine[],
  keyOf: (text: string) => string = (text) => text,
): string {
  const stretches = stretchesOf(older, newer, ({ text }) => keyOf(text));
  const blocks = stretches.map((stretch, at) => {
    if (!stretch.isSame) return changedBlock(stretch);
    return sameBlocks(stretch, at === 0 ? 0 : CONTEXT_LINES, at === stretches.length - 1 ? 0 : CONTEXT_LINES);
  });
  return `<section class="lines split">${blocks.join("")}</section>`;
}

function changedBlock({ older, newer }: DiffStretch<ShownLine>): string {
  const [oldMarks, newMarks] = wordMarks(older, newer);
  return `<section class="block">${rowsHtml(older, "old", oldMarks)}${rowsHtml(newer, "new", newMarks)}</section>`;
}

function sameBlocks({ older, newer }: DiffStretch<ShownLine>, head: number, tail: number): string {
  const block = (start: number, end: number): string =>
    `<section class="block same">${rowsHtml(older.slice(start, end), "old")}${
      rowsHtml(newer.slice(start, end), "new")
    }</section>`;
  const end = newer.length - tail;
  if (end - head < FEWEST_FOLDED) return block(0, newer.length);
  const middle = folded("gap", counted(end - head, "unchanged line"), block(head, end));
  return block(0, head) + middle + block(end, newer.length);
}

function rowsHtml(lines: readonly ShownLine[], kind: LineKind, marks: readonly WordMarks[] = []): string {
  const rows = (start: number, end: number): string =>
    lines.slice(start, end).map((line, at) => row(line, kind, marks[start + at])).join("");
  if (lines.length <= MOST_LINES) return rows(0, lines.length);
  const gap = note(`${counted(lines.length - MOST_LINES, "line")} left out`);
  return rows(0, MOST_LINES / 2) + gap + rows(lines.length - MOST_LINES / 2, lines.length);
}

function row({ number, pieces }: ShownLine, kind: LineKind, marks: WordMarks = []): string {
  let html = "";
  let offset = 0;
  for (const { text, className } of pieces) {
    const inner = withMarks(text, marks.slice(offset, offset + text.length));
    html += className ? `<span class="${className}">${inner}</span>` : inner;
    offset += text.length;
  }
  return `<pre class="${kind}" data-line="${number}">${html}</pre>`;
}

function withMarks(text: string, marks: WordMarks): string {
  if (!marks.includes(true)) return escaped(text);
  let html = "";
  for (let start = 0, end = 1; start < text.length; end++) {
    if (end < text.length && marks[end] === marks[start]) continue;
    const part = escaped(text.slice(start, end));
    html += marks[start] ? `<mark>${part}</mark>` : part;
    start = end;
  }
  return html;
}

/** Sides with the same number of lines are compared line by line, and any others as two whole texts. */
function wordMarks(older: readonly ShownLine[], newer: readonly ShownLine[]): [WordMarks[], WordMarks[]] {
  const [before, after] = [older.map(({ text }) => text), newer.map(({ text }) => text)];
  const size = before.join("\n").length + after.join("\n").length;
  if (older.length === 0 || newer.length === 0 || size > MOST_MARKED_CHARACTERS) return [[], []];
  const pairs = older.length === newer.length
    ? before.map((text, at) => [text, after[at]!] as const)
    : [[before.join("\n"), after.join("\n")] as const];
  const [oldMarks, newMarks]: [WordMarks[], WordMarks[]] = [[], []];
  for (const [oldText, newText] of pairs) {
    const stretches = stretchesOf(oldText.match(WORD) ?? [], newText.match(WORD) ?? [], (word) => word);
    oldMarks.push(...marksByLine(stretches, "older"));
    newMarks.push(...marksByLine(stretches, "newer"));
  }
  return [oldMarks, newMarks];
}

function marksByLine(stretches: readonly DiffStretch<string>[], side: "older" | "newer"): WordMarks[] {
  const lines: WordMarks[] = [[]];
  for (const [at, stretch] of stretches.entries()) {
    // A lone space between two changed words reads better as part of the change.
    const isBetween = at > 0 && at < stretches.length - 1 && stretch[side].join("") === " ";
    for (const word of stretch[side]) {
      if (word === "\n") lines.push([]);
      else lines.at(-1)!.push(...new Array<boolean>(word.length).fill(!stretch.isSame || isBetween));
    }
  }
  const isMostlyChanged = (marks: WordMarks): boolean =>
    marks.filter(Boolean).length > marks.length * MOST_MARKED_SHARE;
  return lines.map((marks) => isMostlyChanged(marks) ? [] : marks);
}
