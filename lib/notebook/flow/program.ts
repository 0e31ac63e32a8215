/** A notebook as the analysis sees it: its code cells, down the page. */
import type { Source } from "../../python/source.ts";

/** The most characters of code in a notebook that is analysed. */
export const MOST_CODE = 2_000_000;
export const MOST_CODE_CELLS = 15_000;

/** The notebook is past a limit. The message is a clause about it: "its code is past the limit of ...". */
export class TooMuchCode extends Error {}

export interface Code {
  readonly source: Source;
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

export interface Unread {
  readonly index: number;
  /** A clause about the cell: "nests too deeply". */
  readonly reason: string;
}

/** The cells of Python that are past a limit, or beyond the parser. */
export function skippedIn(cells: readonly CodeCell[]): Unread[] {
  return cells.flatMap(({ index, source }) =>
    !source.isForeign && source.reading.kind === "skipped" ? { index, reason: source.reading.reason } : []
  );
}
