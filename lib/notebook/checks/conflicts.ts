import { conflictSide, findConflicts } from "../model/conflicts.ts";
import type { Notebook } from "../model/notebook.ts";
import type { Site } from "../schema/site.ts";

/** The code of the warning for a cell that a merge has left in conflict. */
export const CONFLICT = "conflict";

export function checkConflicts({ cells }: Notebook, site: Site): void {
  for (const index of findConflicts(cells).flat()) {
    const whose = conflictSide(cells.at(index)) === "ours" ? "our" : "their";
    const complaint =
      `is ${whose} version in a merge conflict. Repair settles it, once you choose ours, theirs or both.`;
    site.inCell(index).report("warning", CONFLICT, complaint);
  }
}
