/** A notebook as the analysis sees it: its code cells, down the page. */
import type { Source } from "../../python/source.ts";
import type { Notebook } from "../model/notebook.ts";
import type { SavedOutputs } from "./saved_outputs.ts";
import type { WordIndex } from "./word_index.ts";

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
  /** The cell's index among all cells, those of text too. */
  readonly index: number;
}

export interface Program {
  readonly cells: readonly CodeCell[];
  readonly isPython2: boolean;
  readonly isForColab: boolean;
  readonly words: WordIndex;
  /** What the cell with this index has saved. */
  readonly savedOutputs: (index: number) => SavedOutputs;
  /** Whether we have written the notebook. Unlike `baselines`, it tells without parsing. */
  readonly hasHistory?: () => boolean;
  readonly baselines?: () => readonly Baseline[];
}

/** A notebook's code before and after some edits. */
export interface Revision {
  readonly before: Program;
  readonly after: Program;
  /** For each cell of `after` that was a code cell before, the cell that it was. */
  readonly origins: ReadonlyMap<CodeCell, CodeCell>;
  /** The indices in `before` of the cells that print a name which was renamed, as `f"{x=}"` does. */
  readonly relabelled: ReadonlySet<number>;
}

/** The edits that a notebook has had since some of its outputs were made. */
export interface Baseline {
  readonly revision: Revision;
  /** The indices of the cells that have those outputs. */
  readonly indices: ReadonlySet<number>;
}

export function isForColab({ metadata }: Notebook): boolean {
  return metadata?.get("colab") !== undefined;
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
