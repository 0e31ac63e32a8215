/**
 * Finds which cell of an older notebook each cell of a newer one is, with or without stored ids, in about linear
 * time. What is certain is paired first, and then narrows down where the rest can be.
 * @module
 */
import { diffArrays } from "diff";
import { partitionPoint } from "../../base/sorted.ts";
import { Json } from "../../json/value.ts";
import { Cell, CELL_TYPES } from "../model/cell.ts";
import type { CellList } from "../model/cell_list.ts";

/** Past these limits, the cells that are still unpaired count as removed and added. */
const MOST_COMPARISONS = 200_000;
const LONGEST_EDIT_SCRIPT = 1000;
const LEAST_LIKENESS = 0.4;
/** Far from its old place, a changed cell must be more alike to count as the same one. */
const LEAST_LIKENESS_IF_MOVED = 0.7;
/** A cell under another id, as after a cut and a paste, must be nearly the same to count as the same one. */
const LEAST_LIKENESS_IF_RENAMED = 0.9;

/** Known by their handles, which are kept between calls, so that no cell has to be opened to tell. */
const EMPTY_CONTENTS = new Set(CELL_TYPES.map((type) => new Cell(Json.of({ cell_type: type })).handle));

export interface CellMatching {
  /** For each new cell, the position of the old one, or -1 if it was added. */
  readonly oldOf: Int32Array;
  /** The fewest new cells whose moving explains the new order. */
  readonly moved: ReadonlySet<number>;
  /** False if the two share no id, or if a tool has dealt the ids out anew. A changed id then means nothing. */
  readonly idsFollowCells: boolean;
}

/** Unpaired positions in the old and in the new notebook. */
type Gap = readonly [number[], number[]];
/** What each old and each new cell is known by, or "". */
type Keys = readonly [readonly string[], readonly string[]];

/**
 * Content decides, and an id is a hint: nbstripout numbers the cells anew each time. Where no cell has run between the
 * two, execution counts tell twins apart.
 */
export function matchCells(older: CellList, newer: CellList, { hasNoneRun = false } = {}): CellMatching {
  const matcher = new Matcher(older, newer);
  const contents: Keys = [contentsOf(older), contentsOf(newer)];
  const telltales: Keys = [contents[0].map(telltaleOf), contents[1].map(telltaleOf)];
  const ids: Keys = [idsOf(older), idsOf(newer)];
  matcher.pairUnique(telltales);
  if (hasNoneRun) {
    const [olds, news] = matcher.unpaired();
    matcher.pairUnique([runsOf(older, olds), runsOf(newer, news)]);
  }
  const idsMayHelp = matcher.agreeWithPairs(ids);
  const idsFollowCells = idsMayHelp && !hasCountedIds(newer);
  if (idsFollowCells) matcher.pairUnique(ids, (a, b) => likeness(wordsOf(a), wordsOf(b)) >= LEAST_LIKENESS);
  for (const gap of matcher.gaps()) matcher.pairInOrder(gap, contents);
  matcher.pairTwins(telltales);

  const idsDiffer = (a: Cell, b: Cell): boolean => idsFollowCells && !!idOf(a) && !!idOf(b) && idOf(a) !== idOf(b);
  const atLeast = (least: number) => (a: Cell, b: Cell): number => idsDiffer(a, b) ? LEAST_LIKENESS_IF_RENAMED : least;
  for (const gap of matcher.gaps()) matcher.pairAlike(gap, atLeast(LEAST_LIKENESS));
  matcher.pairAlike(matcher.unpaired(), atLeast(LEAST_LIKENESS_IF_MOVED));
  if (idsFollowCells) matcher.pairUnique(ids);
  for (const [olds, news] of matcher.gaps()) {
    // If a gap has as many old cells as new ones, and of the same types, they count as rewritten.
    const fits = (old: number, at: number): boolean => {
      const [a, b] = [older.at(old), newer.at(news[at]!)];
      return a.type === b.type && !idsDiffer(a, b);
    };
    if (olds.length === news.length && olds.every(fits)) olds.forEach((old, at) => matcher.pair(old, news[at]!));
  }
  if (idsMayHelp) matcher.pairUnique(ids);
  matcher.pairTwins(contents);
  return { oldOf: matcher.oldOf, moved: matcher.moved(), idsFollowCells };
}

/** A matching read the other way: for each of the `older` cells, the position of the new one, or -1 if it was removed. */
export function newPositionsOf(older: CellList, { oldOf }: CellMatching): Int32Array {
  const positions = new Int32Array(older.length).fill(-1);
  for (let now = 0; now < oldOf.length; now++) if (oldOf[now]! >= 0) positions[oldOf[now]!] = now;
  return positions;
}

/** Whether two cells are as alike as two versions of one. */
export function areAlike(a: Cell, b: Cell): boolean {
  return likeness(wordsOf(a), wordsOf(b)) >= LEAST_LIKENESS_IF_MOVED;
}

function idOf(cell: Cell): string {
  return cell.storedId || cell.colabId;
}

function idsOf(cells: CellList): string[] {
  return cells.indices().map((index) => cells.idAt(index, "storedId") || cells.idAt(index, "colabId"));
}

/** Whether the ids only count the cells, as `0`, `1`, `2` or `cell-1`, `cell-2` do. */
function hasCountedIds(cells: CellList): boolean {
  const numberAt = (index: number): number => Number(/\d+$/.exec(cells.idAt(index, "storedId"))?.[0]);
  return cells.length > 1 && cells.indices().every((index) => numberAt(index) === numberAt(0) + index);
}

function contentsOf(cells: CellList): string[] {
  return cells.indices().map((index) => cells.idAt(index, "handle"));
}

/** The content and count of each cell at `positions` that has run. No other cell is opened. */
function runsOf(cells: CellList, positions: readonly number[]): string[] {
  const runs = new Array<string>(cells.length).fill("");
  for (const at of positions) {
    const count = cells.at(at).executionCount;
    if (count !== null) runs[at] = `${cells.idAt(at, "handle")} ${count}`;
  }
  return runs;
}

/** What a cell can be known by wherever it stands. Empty cells are all alike, so they have nothing of the kind. */
function telltaleOf(content: string): string {
  return EMPTY_CONTENTS.has(content) ? "" : content;
}

/** Each key's position, or -1 if several of `positions` have it. */
function uniqueByKey(keys: readonly string[], positions: readonly number[]): Map<string, number> {
  const byKey = new Map<string, number>();
  for (const position of positions) byKey.set(keys[position]!, byKey.has(keys[position]!) ? -1 : position);
  return byKey;
}

class Matcher {
  readonly oldOf: Int32Array;
  readonly #isTaken: Uint8Array;
  #comparisonsLeft = MOST_COMPARISONS;

  constructor(readonly older: CellList, readonly newer: CellList) {
    this.oldOf = new Int32Array(newer.length).fill(-1);
    this.#isTaken = new Uint8Array(older.length);
  }

  pair(old: number, now: number): void {
    this.oldOf[now] = old;
    this.#isTaken[old] = 1;
  }

  unpaired(oldStart = 0, oldEnd = this.older.length, newStart = 0, newEnd = this.newer.length): Gap {
    const gap: Gap = [[], []];
    for (let at = oldStart; at < oldEnd; at++) if (!this.#isTaken[at]) gap[0].push(at);
    for (let at = newStart; at < newEnd; at++) if (this.oldOf[at]! < 0) gap[1].push(at);
    return gap;
  }

  /** Pairs the cells whose key occurs once on each side. */
  pairUnique([oldKeys, newKeys]: Keys, mayPair?: (a: Cell, b: Cell) => boolean): void {
    const [olds, news] = this.unpaired();
    const oldOfKey = uniqueByKey(oldKeys, olds);
    for (const [key, now] of uniqueByKey(newKeys, news)) {
      const old = oldOfKey.get(key) ?? -1;
      if (key === "" || old < 0 || now < 0) continue;
      if (mayPair?.(this.older.at(old), this.newer.at(now)) ?? true) this.pair(old, now);
    }
  }

  /** Whether the two share an id, and no id has passed from a paired cell to another cell. */
  agreeWithPairs([olds, news]: Keys): boolean {
    const [oldIds, newIds] = [new Set(olds), new Set(news)];
    const isShared = (id: string): boolean => id !== "" && oldIds.has(id) && newIds.has(id);
    return news.some(isShared) && news.every((id, now) => {
      const oldId = olds[this.oldOf[now]!] ?? id;
      return oldId === id || !(isShared(oldId) || isShared(id));
    });
  }

  /** Pairs identical cells within a gap, keeping their order. */
  pairInOrder([olds, news]: Gap, [oldKeys, newKeys]: Keys): void {
    const [a, b] = [olds.map((at) => oldKeys[at]!), news.map((at) => newKeys[at]!)];
    let [old, now] = [0, 0];
    for (const { added, removed, count } of diffArrays(a, b, { maxEditLength: LONGEST_EDIT_SCRIPT }) ?? []) {
      if (!added && !removed) {
        for (let at = 0; at < count; at++) this.pair(olds[old + at]!, news[now + at]!);
      }
      if (!added) old += count;
      if (!removed) now += count;
    }
  }

  /** Pairs the identical cells that are left, wherever they are. */
  pairTwins([oldKeys, newKeys]: Keys): void {
    const [olds, news] = this.unpaired();
    const byContent = Map.groupBy(olds.reverse(), (at) => oldKeys[at]!);
    byContent.delete("");
    for (const now of news) {
      const old = byContent.get(newKeys[now]!)?.pop();
      if (old !== undefined) this.pair(old, now);
    }
  }

  /** Pairs cells that share enough words, the most alike first. */
  pairAlike([olds, news]: Gap, leastFor: (a: Cell, b: Cell) => number): void {
    if (olds.length * news.length > this.#comparisonsLeft || olds.length * news.length === 0) return;
    this.#comparisonsLeft -= olds.length * news.length;
    const oldCells = olds.map((at) => this.older.at(at));
    const oldWords = oldCells.map(wordsOf);
    const candidates = news.flatMap((now) => {
      const cell = this.newer.at(now);
      const words = wordsOf(cell);
      return olds.map((old, at) => ({ old, now, score: words.size > 0 ? likeness(oldWords[at]!, words) : 0 }))
        .filter(({ score }, at) => score >= leastFor(oldCells[at]!, cell));
    });
    for (const { old, now } of candidates.sort((a, b) => b.score - a.score)) {
      if (!this.#isTaken[old] && this.oldOf[now]! < 0) this.pair(old, now);
    }
  }

  /** The stretches between pairs that kept their order, where both sides have unpaired cells. */
  gaps(): Gap[] {
    const gaps: Gap[] = [];
    let [oldStart, newStart] = [0, 0];
    for (const now of [...this.anchors(), this.newer.length]) {
      const old = this.oldOf[now] ?? this.older.length;
      if (old > oldStart && now > newStart) gaps.push(this.unpaired(oldStart, old, newStart, now));
      [oldStart, newStart] = [old + 1, now + 1];
    }
    return gaps;
  }

  /** The paired new cells that are no anchors. */
  moved(): Set<number> {
    const anchors = this.anchors();
    const moved = new Set<number>();
    for (let now = 0, next = 0; now < this.oldOf.length; now++) {
      if (now === anchors[next]) next++;
      else if (this.oldOf[now]! >= 0) moved.add(now);
    }
    return moved;
  }

  /** The most paired new cells that are in their old order: a longest increasing subsequence. */
  anchors(): number[] {
    const tails: number[] = [];
    const before = new Int32Array(this.oldOf.length);
    this.oldOf.forEach((old, now) => {
      if (old < 0) return;
      const low = partitionPoint(0, tails.length, (at) => this.oldOf[tails[at]!]! < old);
      before[now] = tails[low - 1] ?? -1;
      tails[low] = now;
    });
    const anchors: number[] = [];
    for (let now = tails.at(-1) ?? -1; now >= 0; now = before[now]!) anchors.push(now);
    return anchors.reverse();
  }
}

function wordsOf(cell: Cell): Set<string> {
  return new Set(cell.source.slice(0, 4000).match(/[\p{L}\p{N}_]+|\S/gu));
}

function likeness(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return a.size + b.size === 0 ? 1 : 2 * a.intersection(b).size / (a.size + b.size);
}
