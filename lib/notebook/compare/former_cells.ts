/** Where the cells of an older version belong in the notebook as it is now. */
import type { Notebook } from "../model/notebook.ts";
import { matchCells } from "./match_cells.ts";

export interface FormerCells {
  /** The positions, in the older version, of the cells that have been deleted since. */
  readonly deleted: readonly number[];
  /** For each old cell, the present position of itself or of the nearest survivor above it; -1 if there is none. */
  readonly anchors: readonly number[];
}

/** `mayAnchor` rules out the present cells that an edit has already deleted. */
export function formerCells(older: Notebook, present: Notebook, mayAnchor: (index: number) => boolean): FormerCells {
  const presentOf = new Map<number, number>();
  for (const [index, old] of matchCells(older.cells, present.cells).oldOf.entries()) presentOf.set(old, index);
  const [deleted, anchors]: [number[], number[]] = [[], []];
  for (let old = 0; old < older.cells.length; old++) {
    const index = presentOf.get(old);
    if (index === undefined) deleted.push(old);
    anchors.push(index !== undefined && mayAnchor(index) ? index : anchors.at(-1) ?? -1);
  }
  return { deleted, anchors };
}
