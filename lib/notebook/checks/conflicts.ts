import { conflictSide, findConflicts } from "../model/conflicts.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import { Site } from "../schema/site.ts";
import type { CheckedNotebook } from "./rule.ts";

/** The code of the warning for a cell that a merge has left in conflict. */
export const CONFLICT = "conflict";

export function conflictedCells({ notebook: { cells, minor } }: CheckedNotebook): Diagnostic[] {
  const site = new Site(minor);
  for (const index of findConflicts(cells).flat()) {
    const whose = conflictSide(cells.at(index)) === "ours" ? "our" : "their";
    const complaint =
      `is ${whose} version in a merge conflict. Repair settles it, once you choose ours, theirs or both.`;
    site.inCell(index).report("warning", CONFLICT, complaint);
  }
  return site.problems;
}
