/** Tells a notebook that someone began in an emptied file from a later version of the old one. */
import type { Cell } from "../model/cell.ts";
import type { Notebook } from "../model/notebook.ts";
import { readAlike } from "./lost_edits.ts";
import { matchCells } from "./match_cells.ts";

/** A few new cells may read like old ones, such as the imports, unless their ids show that they are the old ones. */
export function isBegunAnew(before: Notebook, saved: Notebook): boolean {
  if (countFilled(saved) === 0) return true;
  const survivors = survivorsOf(before, saved);
  if (survivors.some(([old, cell]) => old.storedId !== "" && old.storedId === cell.storedId)) return false;
  // One cell may well have been rewritten.
  return countFilled(before) - survivors.length > Math.max(1, survivors.length);
}

export function isVersionOf(before: Notebook, saved: Notebook): boolean {
  return survivorsOf(before, saved).length > 0 && !isBegunAnew(before, saved);
}

/** Each old cell that is not blank and has a saved one that reads like it, with that one. */
function survivorsOf(before: Notebook, saved: Notebook): [old: Cell, cell: Cell][] {
  const survivors: [Cell, Cell][] = [];
  for (const [at, position] of matchCells(before.cells, saved.cells).oldOf.entries()) {
    if (position < 0) continue;
    const [old, cell] = [before.cells.at(position), saved.cells.at(at)];
    if (isFilled(old) && readAlike(old, cell)) survivors.push([old, cell]);
  }
  return survivors;
}

function countFilled({ cells }: Notebook): number {
  return cells.map(isFilled).filter(Boolean).length;
}

function isFilled({ source }: Cell): boolean {
  return source.trim() !== "";
}
