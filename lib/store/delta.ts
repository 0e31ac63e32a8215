/** One version of a file, told in terms of another. */
import { Buffer } from "node:buffer";
import { type Pieces, sizeOf } from "./pieces.ts";

/** Parts in order: `[offset, length]` copies from the other version, and a number takes so many literal bytes. */
export type Recipe = (readonly [number, number] | number)[];

export interface Delta {
  readonly recipe: Recipe;
  readonly literals: Pieces;
}

interface SharedRun {
  readonly inOld: number;
  readonly inNew: number;
  readonly length: number;
}

/** A shorter run takes more room as a copy than as literal bytes. */
const SHORTEST_RUN = 24;
const COMPARED_BLOCK = 512;

/** The deltas from `old` to `pieces` and back. A piece that is a view of `old` is known to be shared. */
export function deltasBetween(old: Uint8Array, pieces: Pieces): { forward: Delta; backward: Delta } {
  const runs: SharedRun[] = [];
  let inNew = 0;
  for (const { buffer, byteOffset, length } of pieces) {
    if (buffer === old.buffer && length >= SHORTEST_RUN) {
      runs.push({ inOld: byteOffset - old.byteOffset, inNew, length });
    }
    inNew += length;
  }
  if (runs.length === 0) runs.push(...sharedEnds(old, Buffer.concat(pieces)));
  return {
    forward: deltaTo(pieces, runs.map((run) => [run.inNew, run.inOld, run.length])),
    backward: deltaTo([old], runs.map((run) => [run.inOld, run.inNew, run.length])),
  };
}

export function applyDelta(base: Pieces, { recipe, literals }: Delta): Uint8Array[] {
  const [fromBase, fromLiterals] = [slicer(base), slicer(literals)];
  let used = 0;
  return recipe.flatMap((part) =>
    typeof part === "number" ? fromLiterals(used, used += part) : fromBase(part[0], part[0] + part[1])
  );
}

/** Each run is its offset in the target, its offset in the other version, and its length. */
function deltaTo(target: Pieces, runs: (readonly [number, number, number])[]): Delta {
  const slice = slicer(target);
  const recipe: Recipe = [];
  const literals: Uint8Array[][] = [];
  let done = 0;
  const spellOutUpTo = (end: number): void => {
    if (end <= done) return;
    recipe.push(end - done);
    literals.push(slice(done, end));
    done = end;
  };
  for (const [start, from, length] of runs.sort((a, b) => a[0] - b[0])) {
    spellOutUpTo(start);
    // Runs overlap where an edit used the same bytes twice.
    const covered = done - start;
    if (covered >= length) continue;
    recipe.push([from + covered, length - covered]);
    done = start + length;
  }
  spellOutUpTo(sizeOf(target));
  return { recipe, literals: literals.flat() };
}

/** For content that was built afresh, as mended JSON is: the blocks that are the same at its start and its end. */
function sharedEnds(old: Uint8Array, next: Uint8Array): SharedRun[] {
  const most = Math.min(old.length, next.length) - COMPARED_BLOCK;
  const same = (a: number, b: number): boolean =>
    Buffer.compare(old.subarray(a, a + COMPARED_BLOCK), next.subarray(b, b + COMPARED_BLOCK)) === 0;
  let head = 0;
  while (head <= most && same(head, head)) head += COMPARED_BLOCK;
  let tail = 0;
  while (head + tail <= most && same(old.length - tail - COMPARED_BLOCK, next.length - tail - COMPARED_BLOCK)) {
    tail += COMPARED_BLOCK;
  }
  return [{ inOld: 0, inNew: 0, length: head }, { inOld: old.length - tail, inNew: next.length - tail, length: tail }];
}

/** A function that gives the bytes from `start` to `end` of the joined pieces, as views. */
function slicer(pieces: Pieces): (start: number, end: number) => Uint8Array[] {
  let size = 0;
  const ends = pieces.map((piece) => size += piece.length);
  return (start, end) => {
    let [low, high] = [0, pieces.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (ends[middle]! <= start) low = middle + 1;
      else high = middle;
    }
    const views: Uint8Array[] = [];
    for (let at = low; at < pieces.length && start < end; start = ends[at++]!) {
      const offset = ends[at]! - pieces[at]!.length;
      views.push(pieces[at]!.subarray(start - offset, end - offset));
    }
    return views;
  };
}
