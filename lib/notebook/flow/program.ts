/** A notebook as the analysis sees it: its code cells, down the page. */
import type { Effect } from "../../python/effects.ts";
import type { Reading } from "../../python/reading.ts";
import type { Source } from "../../python/source.ts";
import { assignedWordsOf } from "../../python/words.ts";

/** The most characters of code in a notebook that is analysed. */
export const MOST_CODE = 2_000_000;

/** The notebook is past a limit. The message is a clause about it: "its code is past the limit of ...". */
export class TooMuchCode extends Error {}

export interface Code {
  readonly source: Source;
  /** Its metadata names another language. */
  readonly isForeign: boolean;
  readonly count: number | undefined;
  readonly hasOutputs: boolean;
}

export interface CodeCell extends Code {
  /** Among all cells. */
  readonly index: number;
}

export interface Program {
  readonly cells: readonly CodeCell[];
  readonly isPython2: boolean;
}

const FOREIGN: Reading = { kind: "skipped", reason: "is not Python" };

export function readingOf(cell: Code): Reading {
  return cell.isForeign ? FOREIGN : cell.source.reading;
}

/** Of a cell that cannot be read, a guess: it may read any of its words, and change those that it seems to assign. */
export function effectsOf(cell: Code): readonly Effect[] {
  const reading = readingOf(cell);
  if (reading.kind === "understood") return reading.effects;
  return [
    ...[...cell.source.words].map((name): Effect => ({ kind: "guess", name })),
    ...[...assignedWordsOf(cell.source.text)].map((name): Effect => ({ kind: "method", name, isSure: false })),
  ];
}

/** Equal for cells that differ only in comments and layout. */
export function shapeOf(cell: Code): string {
  const reading = readingOf(cell);
  return reading.kind === "understood" ? reading.shape : `(${cell.source.text})`;
}

export interface Unread {
  readonly index: number;
  /** A clause about the cell: "nests too deeply". */
  readonly reason: string;
}

/** The cells of Python that are past a limit, or beyond the parser. */
export function skippedIn(cells: readonly CodeCell[]): Unread[] {
  return cells.flatMap(({ index, isForeign, source }) =>
    !isForeign && source.reading.kind === "skipped" ? { index, reason: source.reading.reason } : []
  );
}
