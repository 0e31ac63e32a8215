/**
 * A side that moves a line takes it out of one place and puts it into another. If only one of those is in a conflict,
 * the move is torn: settling for the other side would lose the line, or have it twice. So is a move of lines that both
 * sides got after the base, as by a cherry-pick.
 * @module
 */
import type { Cell } from "../model/cell.ts";
import { bySide, otherSide, type Side, SIDES } from "../model/conflicts.ts";
import type { Dispute } from "./merge_insertions.ts";
import { tellingLines, timesOfEachLine } from "./merge_moved_lines.ts";

/** Below this share of a cell's new lines, those that both sides wrote may be idioms, such as `plt.show()`. */
const LEAST_SHARE_OF_COPY = 0.75;

export interface CellInMerge {
  readonly cell: Cell;
  readonly conflict?: { readonly dispute: Dispute; readonly side: Side } | undefined;
}

export type CellsByVersion = Readonly<Record<Side | "base", readonly Cell[]>>;

/** The lines that each side has once, and that the merge would not have once if it were settled for either. */
export function findTornLines(merged: readonly CellInMerge[], versions: CellsByVersion): string[] {
  if (!merged.some(({ conflict }) => conflict)) return findDoubledLines(merged.map(({ cell }) => cell), versions);
  const [ours, theirs] = [timesOfEachLine(versions.ours), timesOfEachLine(versions.theirs)];
  const settled = SIDES.map((side) =>
    timesOfEachLine(merged.filter(({ conflict }) => conflict?.side !== otherSide(side)).map(({ cell }) => cell))
  );
  const shared = [...ours.keys()].filter((line) => ours.get(line) === 1 && theirs.get(line) === 1);
  return shared.filter((line) => settled.some((counts) => counts.get(line) !== 1));
}

/** What both sides added in different places. One line alone counts only if its copy is in the same or the next cell. */
function findDoubledLines(merged: readonly Cell[], versions: CellsByVersion): string[] {
  const old = timesOfEachLine(versions.base);
  const added = merged.map((cell) => tellingLines(cell).filter((line) => !old.has(line)));
  const copies = Map.groupBy(added.flatMap((lines, at) => lines.map((line) => ({ line, at }))), ({ line }) => line);
  if (!copies.values().some(({ length }) => length === 2)) return [];
  const times = bySide((side) => timesOfEachLine(versions[side]));
  const isDoubled = (line: string): boolean =>
    copies.get(line)?.length === 2 && SIDES.every((side) => times[side].get(line) === 1);
  return added.flatMap((lines) => {
    const doubled = new Set(lines.filter(isDoubled));
    if (doubled.size === 0 || doubled.size < new Set(lines).size * LEAST_SHARE_OF_COPY) return [];
    const [first, second] = copies.get([...doubled][0]!)!;
    return doubled.size > 1 || second!.at - first!.at <= 1 ? [...doubled] : [];
  });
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
