/**
 * A side that moves a line takes it out of one place and puts it into another. If only one of those is in a conflict,
 * the move is torn: settling for the other side would lose the line, or have it twice.
 * @module
 */
import type { Cell } from "../model/cell.ts";
import { type BySide, otherSide, type Side, SIDES } from "../model/conflicts.ts";
import type { Dispute } from "./merge_insertions.ts";
import { tellingLines, timesOfEachLine } from "./merge_moved_lines.ts";

export interface CellInMerge {
  readonly cell: Cell;
  readonly conflict?: { readonly dispute: Dispute; readonly side: Side } | undefined;
}

/** The lines that each side has once, and that the merge would not have once if it were settled for either. */
export function findTornLines(merged: readonly CellInMerge[], sides: BySide<readonly Cell[]>): string[] {
  if (!merged.some(({ conflict }) => conflict)) return [];
  const [ours, theirs] = [timesOfEachLine(sides.ours), timesOfEachLine(sides.theirs)];
  const settled = SIDES.map((side) =>
    timesOfEachLine(merged.filter(({ conflict }) => conflict?.side !== otherSide(side)).map(({ cell }) => cell))
  );
  const shared = [...ours.keys()].filter((line) => ours.get(line) === 1 && theirs.get(line) === 1);
  return shared.filter((line) => settled.some((counts) => counts.get(line) !== 1));
}

/** The two ends of a move become one conflict, so that they are settled together. */
export function withMovesJoined<Each extends CellInMerge>(merged: readonly Each[], torn: ReadonlySet<string>): Each[] {
  const joinedTo = new Map<Dispute, Dispute>();
  const wholeOf = (part: Dispute): Dispute => {
    let whole = part;
    while (joinedTo.has(whole)) whole = joinedTo.get(whole)!;
    return whole;
  };
  const firstWith = new Map<string, Dispute>();
  for (const { cell, conflict } of merged) {
    if (!conflict) continue;
    for (const line of tellingLines(cell).filter((each) => torn.has(each))) {
      const [first, own] = [wholeOf(firstWith.get(line) ?? conflict.dispute), wholeOf(conflict.dispute)];
      firstWith.set(line, first);
      if (first === own) continue;
      const whole: Dispute = first.reason === "moved_lines" ? first : { reason: "moved_lines" };
      joinedTo.set(own, whole);
      if (whole !== first) joinedTo.set(first, whole);
    }
  }
  return merged.map((each) =>
    each.conflict ? { ...each, conflict: { ...each.conflict, dispute: wholeOf(each.conflict.dispute) } } : each
  );
}
