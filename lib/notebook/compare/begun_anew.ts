/** Tells a notebook that someone began in an emptied file from a later version of the old one. */
import { haveSameStoredId } from "../model/cell.ts";
import type { Notebook } from "../model/notebook.ts";
import { countFilled, survivorsOf } from "./lost_edits.ts";

/** A few new cells may read like old ones, such as the imports, unless their ids show that they are the old ones. */
export function isBegunAnew(before: Notebook, saved: Notebook): boolean {
  if (countFilled(saved) === 0) return true;
  const survivors = [...survivorsOf(before, saved)];
  if (survivors.some(([old, cell]) => haveSameStoredId(old, cell))) return false;
  // One cell may well have been rewritten.
  return countFilled(before) - survivors.length > Math.max(1, survivors.length);
}

export function isVersionOf(before: Notebook, saved: Notebook): boolean {
  return !survivorsOf(before, saved).next().done && !isBegunAnew(before, saved);
}
