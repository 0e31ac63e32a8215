/** Where the cells of a three-way merge stand. It works on positions alone. */
import { type BySide, bySide, otherSide, type Side, SIDES } from "../model/conflicts.ts";
import type { CellMatching } from "./match_cells.ts";

/** The start of the notebook, where the position of a cell of the base is wanted. */
const START = -1;

/** New cells that follow each other on one side, between two cells of the base. */
export interface Insertion {
  readonly side: Side;
  readonly positions: number[];
  readonly after: number;
  /** The base's length at the end of the notebook. */
  readonly before: number;
}

/** A cell of the base. One that the sides moved to two places stands at both, each with its `mover`. */
export interface OldCell {
  readonly kind: "old";
  readonly position: number;
  readonly mover: Side | undefined;
}

/** All that the sides inserted between two surviving cells. */
export interface NewCells {
  readonly kind: "new";
  readonly insertions: readonly Insertion[];
}

/** A link in the chain of the base's cells. A cell that moves or goes leaves its link behind, as a landmark. */
interface ChainLink {
  cell: OldCell | undefined;
  next: ChainLink | undefined;
  readonly above: Insertion[];
  readonly below: Insertion[];
}

export function mergeOrder(
  baseLength: number,
  matchings: BySide<CellMatching>,
  survives: (position: number) => boolean,
): (OldCell | NewCells)[] {
  const orders = bySide((side) => [...matchings[side].oldOf].filter((old) => old >= 0));
  const moved = movedCells(matchings, orders);
  const disputed = disputedMoves(orders, moved);

  const start = newLink(undefined);
  const home = new Map([[START, start]]);
  for (let position = 0, last = start; position <= baseLength; position++) {
    const stays = position < baseLength && SIDES.every((side) => !moved[side].has(position));
    home.set(position, last = linkAfter(last, stays ? { kind: "old", position, mover: undefined } : undefined));
  }
  const arrived = bySide(() => new Map<number, ChainLink>());
  for (const side of SIDES) {
    let last = start;
    for (const position of orders[side]) {
      if (!moved[side].has(position)) {
        last = home.get(position)!;
        continue;
      }
      const mover = disputed.has(position) ? side : undefined;
      const agreed = mover ? undefined : arrived.ours.get(position);
      arrived[side].set(position, last = agreed ?? linkAfter(last, { kind: "old", position, mover }));
    }
  }

  for (const side of SIDES) {
    const carried = (position: number): ChainLink | undefined =>
      moved[side].has(position) ? undefined : arrived[otherSide(side)].get(position);
    const linkOf = (position: number): ChainLink =>
      arrived[side].get(position) ?? carried(position) ?? home.get(position)!;
    for (const insertion of insertionsOf(side, matchings[side], baseLength)) {
      // New cells stay with the neighbour that the other side left in place, and go along if it moved both.
      if (carried(insertion.after) && !carried(insertion.before)) linkOf(insertion.before).above.push(insertion);
      else linkOf(insertion.after).below.push(insertion);
    }
  }
  return readChain(start, survives);
}

function readChain(start: ChainLink, survives: (position: number) => boolean): (OldCell | NewCells)[] {
  const order: (OldCell | NewCells)[] = [];
  let insertions: Insertion[] = [];
  for (let link: ChainLink | undefined = start; link; link = link.next) {
    insertions.push(...link.above);
    if (link.cell && survives(link.cell.position)) {
      if (insertions.length > 0) order.push({ kind: "new", insertions });
      order.push(link.cell);
      insertions = [];
    }
    insertions.push(...link.below.sort((a, b) => a.before - b.before));
  }
  if (insertions.length > 0) order.push({ kind: "new", insertions });
  return order;
}

function newLink(cell: OldCell | undefined, next?: ChainLink): ChainLink {
  return { cell, next, above: [], below: [] };
}

function linkAfter(link: ChainLink, cell: OldCell | undefined): ChainLink {
  return link.next = newLink(cell, link.next);
}

function insertionsOf(side: Side, { oldOf }: CellMatching, baseLength: number): Insertion[] {
  const insertions: Insertion[] = [];
  let [after, positions] = [START, [] as number[]];
  for (const [position, old] of [...oldOf, baseLength].entries()) {
    if (old < 0) positions.push(position);
    else {
      if (positions.length > 0) insertions.push({ side, positions, after, before: old });
      [after, positions] = [old, []];
    }
  }
  return insertions;
}

/**
 * The cells of the base that each side moved. Of two neighbours that changed places, either may be the one: it is
 * taken to be the one that the other side may have moved too, so that two different moves of a cell are noticed.
 */
function movedCells(matchings: BySide<CellMatching>, orders: BySide<readonly number[]>): BySide<Set<number>> {
  const moved = bySide((side) => new Set([...matchings[side].moved].map((now) => matchings[side].oldOf[now]!)));
  const swaps = bySide((side) => {
    const order = orders[side];
    const sorted = order.toSorted((a, b) => a - b);
    const ranks = new Map(sorted.map((position, rank) => [position, rank]));
    return order.slice(1).map((second, at) => [second, order[at]!] as const).filter(([second, first]) =>
      sorted[ranks.get(second)! + 1] === first && moved[side].has(first) !== moved[side].has(second)
    );
  });
  const suspects = bySide((side) => new Set([...moved[side], ...swaps[side].flat()]));
  for (const side of SIDES) {
    for (const pair of swaps[side]) {
      const shared = pair.find((position) => suspects[otherSide(side)].has(position));
      if (shared === undefined) continue;
      for (const position of pair) moved[side].delete(position);
      moved[side].add(shared);
    }
  }
  return moved;
}

/** The cells that both sides moved, and that do not follow the same cell on both. */
function disputedMoves(orders: BySide<readonly number[]>, moved: BySide<ReadonlySet<number>>): Set<number> {
  const kept = new Set(orders.ours).intersection(new Set(orders.theirs));
  const twice = moved.ours.intersection(moved.theirs);
  const stayed = (position: number): boolean => kept.has(position) && SIDES.every((side) => !moved[side].has(position));
  const landmarks = bySide((side) => {
    const above = new Map<number, number>();
    let last = START;
    for (const position of orders[side]) {
      if (twice.has(position)) above.set(position, last);
      else if (stayed(position)) last = position;
    }
    return above;
  });
  const disputed = new Set([...twice].filter((cell) => landmarks.ours.get(cell) !== landmarks.theirs.get(cell)));
  // The others went to the same places, where their order must agree too.
  const rest = bySide((side) => [...landmarks[side].keys()].filter((position) => !disputed.has(position)));
  for (const [at, position] of rest.ours.entries()) if (position !== rest.theirs[at]) disputed.add(position);
  return disputed;
}
