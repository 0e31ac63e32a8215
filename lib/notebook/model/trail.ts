/**
 * Which cell became which in a write of ours. With it a handle, which dies with its cell's text, can be followed to
 * that cell. Nothing here compares contents: where the record has a gap, a handle leads nowhere.
 * @module
 */
import { type CellIds, isHandle, twinPosition } from "./ids.ts";

/** Plain data, which the history stores with the write. */
export interface Trail {
  /** Runs of cells that stayed side by side. A cell in none was deleted, or is new. */
  readonly runs: readonly (readonly [before: number, after: number, length: number])[];
  /** On each side, the positions of the cells whose handles the write has ended or begun. */
  readonly before: Readonly<Record<string, number>>;
  readonly after: Readonly<Record<string, number>>;
}

/** One write, by the revs, or the whole digests, on its two sides. */
export interface TrailedWrite {
  readonly before: string;
  readonly after: string;
  readonly trail: Trail | undefined;
}

type TrailSide = "before" | "after";

/** `origins` has each cell's position before; for a new cell, one past the end. `changed` are such positions too. */
export function trailOf(before: CellIds, after: CellIds, origins: readonly number[], changed: Iterable<number>): Trail {
  const runs: [number, number, number][] = [];
  const touched = new Set(changed);
  const handles = new Set<string>();
  const note = (ids: CellIds, index: number): void => {
    if (isHandle(ids.idOf(index))) handles.add(ids.cells.idAt(index, "handle"));
  };
  for (const origin of touched) if (origin < before.cells.length) note(before, origin);
  origins.forEach((origin, index) => {
    if (touched.has(origin)) note(after, index);
    if (origin >= before.cells.length) return;
    const open = runs.at(-1);
    if (open && open[0] + open[2] === origin && open[1] + open[2] === index) open[2]++;
    else runs.push([origin, index, 1]);
  });
  return { runs, before: before.positionsOf(handles), after: after.positionsOf(handles) };
}

/**
 * The cell that had `handle` in an earlier version, or in a later one that was undone. Each list of writes leads away
 * from `rev`. It is `undefined` if that cell is gone, and if the handle has meant two cells.
 */
export function followHandle(
  handle: string,
  rev: string,
  writes: { readonly done: Iterable<TrailedWrite>; readonly undone: Iterable<TrailedWrite> },
): number | undefined {
  const cells = new Set([
    ...follow(handle, rev, writes.done, "before"),
    ...follow(handle, rev, writes.undone, "after"),
  ]);
  return cells.size === 1 ? [...cells][0] : undefined;
}

/** For each version that had the handle, where its cell is now. `far` is the side of a write that is further from now. */
function* follow(
  handle: string,
  rev: string,
  writes: Iterable<TrailedWrite>,
  far: TrailSide,
): Generator<number | undefined> {
  const near = far === "before" ? "after" : "before";
  const wayBack: Trail[] = [];
  for (const { trail, ...revs } of writes) {
    // Someone else has saved here, or the write kept no record.
    if (revs[near] !== rev || !trail) return;
    rev = revs[far];
    wayBack.unshift(trail);
    let index = twinPosition(handle, rev) ?? trail[far][handle];
    if (index === undefined) continue;
    for (const each of wayBack) index = index === undefined ? undefined : cross(each, index, far);
    yield index;
  }
}

/** The position on the other side. */
function cross({ runs }: Trail, index: number, from: TrailSide): number | undefined {
  for (const [before, after, length] of runs) {
    const [start, end] = from === "before" ? [before, after] : [after, before];
    if (index >= start && index < start + length) return end + index - start;
  }
  return undefined;
}
