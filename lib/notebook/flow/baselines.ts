/** Finds, for each saved output, the oldest known version of the notebook in which it already stood. */
import { matchCells } from "../compare/match_cells.ts";
import { haveSameRun } from "../compare/same_outputs.ts";
import type { Notebook } from "../model/notebook.ts";
import type { Analyzer } from "./analyzer.ts";
import type { Baseline, Program } from "./program.ts";
import { revisionBetween } from "./revision.ts";

/** An older version of a notebook. */
export interface EarlierVersion {
  readonly notebook: Notebook;
  /** Whether only our own writes lead from it to the next newer version. Otherwise cells may have run in between. */
  readonly wasOnlyEdited: boolean;
}

/** `versions` are newest first. An output that is newer than all of our edits has no baseline. */
export function baselinesOf(
  notebook: Notebook,
  program: Program,
  versions: Iterable<EarlierVersion>,
  analyzer: Analyzer,
): Baseline[] {
  /** The versions from which our edits began, each with where the present cells stood in it. */
  const starts: { notebook: Notebook; places: readonly number[]; indices: Set<number> }[] = [];
  let newer = notebook;
  let places: readonly number[] = notebook.cells.indices();
  let indices = program.cells.filter(({ hasOutputs }) => hasOutputs).map(({ index }) => index);
  for (const { notebook: older, wasOnlyEdited } of indices.length > 0 ? versions : []) {
    const { oldOf } = matchCells(older.cells, newer.cells, { hasNoneRun: wasOnlyEdited });
    const firstRun = wasOnlyEdited ? Infinity : firstCountSince(older, newer, oldOf);
    const hasNotRun = (place: number): boolean =>
      oldOf[place]! >= 0 && (firstRun === Infinity || (newer.cells.at(place).executionCount ?? 0) < firstRun);
    indices = indices.filter((index) => hasNotRun(places[index]!));
    if (indices.length === 0) break;
    [newer, places] = [older, places.map((place) => oldOf[place] ?? -1)];
    if (!wasOnlyEdited) continue;
    for (const index of indices) starts.at(-1)?.indices.delete(index);
    starts.push({ notebook: older, places, indices: new Set(indices) });
  }
  return starts.filter((start) => start.indices.size > 0).map((start) => ({
    revision: revisionBetween(analyzer.programOf(start.notebook), program, start.places, undefined, analyzer),
    indices: start.indices,
  }));
}

/**
 * The lowest count among the cells that were seen to run between two versions. A cell with a higher one has run too,
 * though after a restart of the kernel it may have the very count and outputs that it had.
 */
function firstCountSince(older: Notebook, newer: Notebook, oldOf: Int32Array): number {
  let first = Infinity;
  for (const [place, oldPlace] of oldOf.entries()) {
    const cell = newer.cells.at(place);
    const count = cell.executionCount;
    if (count === null || count >= first) continue;
    if (oldPlace < 0 || !haveSameRun(older.cells.at(oldPlace), cell)) first = count;
  }
  return first;
}
