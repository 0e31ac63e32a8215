/** Where the cells of an older version belong in the notebook as it is now. */
import type { Notebook } from "../model/notebook.ts";
import { matchCells, newPositionsOf } from "./match_cells.ts";

export interface FormerCells {
  /** The positions, in the older version, of the cells that have been deleted since. */
  readonly deleted: readonly number[];
  /** For each old cell, the present position of itself or of the nearest survivor above it; -1 if there is none. */
  readonly anchors: readonly number[];
}

/** `mayAnchor` rules out the present cells that an edit has already deleted. */
export function formerCells(older: Notebook, present: Notebook, mayAnchor: (index: number) => boolean): FormerCells {
  const presentOf = newPositionsOf(older.cells, matchCells(older.cells, present.cells));
  const [deleted, anchors]: [number[], number[]] = [[], []];
  for (const [old, index] of presentOf.entries()) {
    if (index < 0) deleted.push(old);
    anchors.push(index >= 0 && mayAnchor(index) ? index : anchors.at(-1) ?? -1);
  }
  return { deleted, anchors };
}
