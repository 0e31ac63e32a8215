/**
 * A conflict inside a valid notebook. Each version of a disputed cell is a cell of its own, tagged with its side. A
 * second tag, such as `conflict-2`, tells which cells belong to one conflict.
 * @module
 */
import type { Cell } from "./cell.ts";
import type { CellList } from "./cell_list.ts";

export const SIDES = ["ours", "theirs"] as const;
export type Side = (typeof SIDES)[number];
export type BySide<T> = Readonly<Record<Side, T>>;

/** Two cells cannot share an id, so their version of a cell has this after it until the conflict is settled. */
export const THEIR_ID_SUFFIX = "-theirs";

/** The key of the notebook's metadata that holds their differing values, if no base could decide between the two. */
export const THEIR_METADATA = "conflict_theirs";

const NUMBER_TAG = /^conflict-\d{1,9}$/;

export function bySide<T>(make: (side: Side) => T): BySide<T> {
  return { ours: make("ours"), theirs: make("theirs") };
}

export function otherSide(side: Side): Side {
  return side === "ours" ? "theirs" : "ours";
}

export function conflictTag(sideOrNumber: Side | number): string {
  return `conflict-${sideOrNumber}`;
}

/** `undefined` for a cell that is in no conflict. */
export function conflictSide(cell: Cell): Side | undefined {
  const { tags } = cell;
  return SIDES.find((side) => tags.includes(conflictTag(side)));
}

export function isInConflict(cell: Cell): boolean {
  return conflictSide(cell) !== undefined;
}

export function conflictNumberTag(cell: Cell): string | undefined {
  return cell.tags.find((tag) => NUMBER_TAG.test(tag));
}

/** The positions of each conflict's cells. Without a number, a cell of theirs goes with one of ours right above it. */
export function findConflicts(cells: CellList): number[][] {
  const conflicts = new Map<string | number, number[]>();
  let lastOfOurs: number | undefined;
  cells.forEach((cell, index) => {
    const side = conflictSide(cell);
    if (!side) return;
    const key = conflictNumberTag(cell) ?? (side === "theirs" && lastOfOurs === index - 1 ? lastOfOurs : index);
    if (side === "ours" && key === index) lastOfOurs = index;
    if (!conflicts.has(key)) conflicts.set(key, []);
    conflicts.get(key)?.push(index);
  });
  return [...conflicts.values()];
}
