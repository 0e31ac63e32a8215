/** What becomes of the cells that the two sides inserted between the same two surviving cells. */
import { type Cell, haveSameText } from "../model/cell.ts";
import type { CellList } from "../model/cell_list.ts";
import { type BySide, bySide, type Side, SIDES } from "../model/conflicts.ts";
import { areAlike, matchCells } from "./match_cells.ts";
import type { Insertion } from "./merge_order.ts";

/** One object for each conflict, which its cells share. */
export interface Dispute {
  readonly reason: "source" | "type" | "deleted" | "inserted" | "moved" | "moved_lines" | "settled";
}

export type Arrival =
  | { readonly kind: "both"; readonly positions: BySide<number> }
  | { readonly kind: "one"; readonly side: Side; readonly position: number; readonly dispute: Dispute | undefined };

interface Newcomer {
  readonly insertion: Insertion;
  readonly position: number;
  readonly cell: Cell;
  /** Among all the newcomers of both sides. */
  readonly rank: number;
  /** The most similar one of the other side. */
  partner?: Newcomer;
  dispute?: Dispute;
}

/** A cell that both inserted arrives once. Different cells at one place are a conflict. */
export function mergeInsertions(insertions: readonly Insertion[], lists: BySide<CellList>): Arrival[] {
  const all = insertions.flatMap((insertion) => insertion.positions.map((position) => ({ insertion, position })))
    .map((each, rank): Newcomer => ({ ...each, rank, cell: lists[each.insertion.side].at(each.position) }));
  const sides = bySide((side) => all.filter(({ insertion }) => insertion.side === side));
  if (SIDES.some((side) => sides[side].length === 0)) return all.map(alone);

  const cells = bySide((side) => lists[side].rearranged(sides[side].map(({ cell }) => cell)));
  const { oldOf, moved } = matchCells(cells.ours, cells.theirs);
  const shared: BySide<number>[] = [];
  for (const [at, theirs] of sides.theirs.entries()) {
    const ours = sides.ours[oldOf[at]!];
    if (!ours) continue;
    [ours.partner, theirs.partner] = [theirs, ours];
    if (!haveSameText(ours.cell, theirs.cell)) continue;
    if (moved.has(at)) ours.dispute = theirs.dispute = { reason: "moved" };
    else shared.push({ ours: oldOf[at]!, theirs: at });
  }

  const arrivals: Arrival[][] = [];
  let from = bySide(() => 0);
  for (const pair of shared) {
    arrivals.push(mergeStretch(bySide((side) => sides[side].slice(from[side], pair[side]))));
    arrivals.push([{ kind: "both", positions: bySide((side) => sides[side][pair[side]]!.position) }]);
    from = bySide((side) => pair[side] + 1);
  }
  arrivals.push(mergeStretch(bySide((side) => sides[side].slice(from[side]))));
  return arrivals.flat();
}

/** Newcomers between two that both sides have. */
function mergeStretch(stretch: BySide<readonly Newcomer[]>): Arrival[] {
  const all = [...stretch.ours, ...stretch.theirs];
  // An editor adds a blank cell after each run of the last one, and that is no rival to anything.
  const rivals = bySide((side) => stretch[side].filter(({ cell, dispute }) => !dispute && !cell.isBlank));
  const places = bySide((side) =>
    new Set(rivals[side].map(({ insertion }) => `${insertion.after} ${insertion.before}`))
  );
  const sharesPlace = !places.ours.isDisjointFrom(places.theirs);
  const dispute: Dispute = { reason: "inserted" };
  for (const newcomer of all) {
    const { partner, cell } = newcomer;
    if (sharesPlace) newcomer.dispute ??= dispute;
    else if (partner && !newcomer.dispute && !cell.isBlank && areAlike(cell, partner.cell)) {
      newcomer.dispute = partner.dispute ??= { reason: "inserted" };
    }
  }
  return (sharesPlace ? all : all.sort((a, b) => a.rank - b.rank)).map(alone);
}

function alone({ insertion, position, dispute }: Newcomer): Arrival {
  return { kind: "one", side: insertion.side, position, dispute };
}
