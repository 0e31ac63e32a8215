/**
 * Tells a save that took our edits away from one that built on them. An editor saves the version that it had loaded,
 * plus its user's changes, so each of our changes is looked for in the save.
 * @module
 */
import { distance } from "fastest-levenshtein";
import { areEqual, valueAt } from "../../json/members.ts";
import type { Json } from "../../json/value.ts";
import { type Cell, haveSameStoredId } from "../model/cell.ts";
import type { CellList } from "../model/cell_list.ts";
import { isInConflict } from "../model/conflicts.ts";
import type { Notebook } from "../model/notebook.ts";
import { PAPERMILL_TAGS, RUN_RECORDS, UNCHOSEN_KEYS } from "../model/run_records.ts";
import { areAlike, type CellMatching, matchCells, newPositionsOf } from "./match_cells.ts";
import { haveSameRun } from "./same_outputs.ts";

/** A notebook with fewer cells is never taken for another one, since the user may well have rewritten them all. */
const FEWEST_CELLS_TO_TELL_APART = 2;
const MOST_LINES_COMPARED = 50;
const COMPARED_LINE_LENGTH = 200;

/**
 * What has become of one change. It is unclear if the user has since changed the same thing. What is `proven` is there
 * in a way that the user could not have typed, and `lost_line` is a further line of a change that is lost. What is
 * `settled` is missing from a conflict, as it is once the user has chosen a side.
 */
type Fate = "kept" | "proven" | "lost" | "lost_line" | "settled" | "unclear";

export interface EditWeights {
  /** How many changes are missing, and how many are there. The latter is infinite if the editor surely had them. */
  readonly lost: number;
  readonly kept: number;
  /** Counts each line of a lost change, so that of two versions the one that explains more of the loss wins. */
  readonly lostLines: number;
}

export interface ThreeVersions<T> {
  /** The version before our edits. */
  readonly before: T;
  /** The version after our edits. */
  readonly ours: T;
  /** The version that someone else saved afterwards. */
  readonly saved: T;
}

/** What `saved` has of the changes from `before` to `ours`. */
export function weighEdits(versions: ThreeVersions<Notebook>): EditWeights {
  const counts = { kept: 0, proven: 0, lost: 0, lost_line: 0, settled: 0, unclear: 0 };
  for (const fate of fatesOf(versions)) counts[fate]++;
  // With nothing else of ours there, it is likelier that the editor never had the conflict.
  if (counts.kept + counts.proven === 0) counts.lost += counts.settled;
  return {
    lost: counts.lost,
    kept: counts.proven > 0 ? Infinity : counts.kept,
    lostLines: counts.lost + counts.lost_line,
  };
}

/** Whether `saved` is another notebook than `before`, and no version of it. Ids prove nothing: many only count cells. */
export function isUnrelated(before: Notebook, saved: Notebook): boolean {
  if (!survivorsOf(before, saved).next().done) return false;
  return countFilled(before) >= FEWEST_CELLS_TO_TELL_APART && countFilled(saved) > 0;
}

/** Each old cell that is not blank and has a saved one that reads like it, with that one. */
export function* survivorsOf(before: Notebook, saved: Notebook): Generator<[old: Cell, cell: Cell]> {
  for (const [at, position] of matchCells(before.cells, saved.cells).oldOf.entries()) {
    if (position < 0) continue;
    const [old, cell] = [before.cells.at(position), saved.cells.at(at)];
    if (!old.isBlank && readAlike(old, cell)) yield [old, cell];
  }
}

/** Blank cells do not count, since an editor adds them by itself. */
export function countFilled({ cells }: Notebook): number {
  return cells.map(({ isBlank }) => !isBlank).filter(Boolean).length;
}

/** Whether the texts show that one cell is a version of the other, which their places alone do not. */
export function readAlike(a: Cell, b: Cell): boolean {
  return areAlike(a, b) || resemble(a.source, b.source);
}

function* fatesOf(versions: ThreeVersions<Notebook>): Generator<Fate> {
  const lists = mapVersions(versions, ({ cells }) => cells);
  const { before, ours, saved } = lists;
  const tallies = mapVersions(lists, countByContent);
  const copiesOf = (cell: Cell): ThreeVersions<number> => mapVersions(tallies, (tally) => tally.get(cell.handle) ?? 0);
  const edits = matchCells(before, ours);
  const [sinceBefore, sinceOurs] = [matchCells(before, saved), matchCells(ours, saved)];
  const heirOfOld = heirFinder(before, saved, sinceBefore);
  const heirOfOurs = heirFinder(ours, saved, sinceOurs);

  const cleared: ThreeVersions<Cell>[] = [];
  for (const [position, old] of edits.oldOf.entries()) {
    const cell = ours.at(position);
    const inConflict = (fate: Fate): Fate => fate.startsWith("lost") && isInConflict(cell) ? "settled" : fate;
    if (old < 0) {
      const heir = heirOfOurs(position);
      yield inConflict(fateOfAdded(cell, copiesOf(cell), heir && copiesOf(heir).before === 0 ? heir : undefined));
      continue;
    }
    // After a split, the old cell can pass for either half. The one that was matched with ours is then the heir.
    const heir = [heirOfOurs(position), heirOfOld(old)].find((each) => each && copiesOf(each).ours === 0) ??
      heirOfOurs(position) ?? heirOfOld(old);
    if (heir && !before.at(old).json.equals(cell.json)) {
      const cells = { before: before.at(old), ours: cell, saved: heir };
      yield* fatesInCell(cells).map(inConflict);
      if (cells.before.source === cell.source && !haveSameRun(cells.before, cell)) cleared.push(cells);
    }
  }
  if (cleared.length > 0) yield fateOfRuns(cleared, versions);
  const survivors = new Set(edits.oldOf);
  for (const old of before.indices()) {
    if (survivors.has(old)) continue;
    const [cell, heir] = [before.at(old), heirOfOld(old)];
    // Each run of papermill adds its cells again, though under new ids.
    const isVeryCell = sinceBefore.idsFollowCells && heir !== undefined && haveSameStoredId(cell, heir);
    if (!isVeryCell && cell.tags.some((tag) => PAPERMILL_TAGS.includes(tag))) continue;
    yield fateOfRemoved(cell, copiesOf(cell), heir);
  }
  if (edits.moved.size > 0 && sinceBefore.moved.size !== sinceOurs.moved.size) {
    yield sinceBefore.moved.size < sinceOurs.moved.size ? "lost" : "kept";
  }
  yield* fatesOfMembers(mapVersions(versions, ({ metadata }) => metadata));
}

/** `heir` is the saved cell that stands for this one, if it is none from before. */
function fateOfAdded(cell: Cell, copies: ThreeVersions<number>, heir: Cell | undefined): Fate {
  if (copies.ours <= copies.before) return "unclear";
  if (heir && haveSameStoredId(cell, heir)) return "proven";
  if (copies.saved > copies.before) return cell.isBlank ? "unclear" : "kept";
  return heir && resemble(cell.source, heir.source) ? "unclear" : "lost";
}

function fateOfRemoved(cell: Cell, copies: ThreeVersions<number>, heir: Cell | undefined): Fate {
  if (copies.ours >= copies.before) return "unclear";
  if (heir && haveSameStoredId(cell, heir)) return "lost";
  if (copies.saved >= copies.before) return cell.isBlank ? "unclear" : "lost";
  return heir && areAlike(cell, heir) ? "unclear" : "kept";
}

/**
 * The outputs that we cleared count as one change, which is lost if the very same ones are back. A rerun can bring
 * those too, but shows itself where some cell got a count that only a new kernel gives, or new records of its run.
 */
function fateOfRuns(cells: readonly ThreeVersions<Cell>[], notebooks: ThreeVersions<Notebook>): Fate {
  let highestCount = 0;
  notebooks.before.cells.forEach((cell) => highestCount = Math.max(highestCount, cell.executionCount ?? 0));
  let [back, stillCleared] = [0, 0];
  for (const { before, ours, saved } of cells) {
    if (haveSameRun(saved, before) && !hasNewRecords(before.metadata, saved.metadata)) back++;
    else if (haveSameRun(saved, ours)) stillCleared++;
    else if (saved.executionCount !== null && saved.executionCount <= highestCount) return "unclear";
  }
  return back > stillCleared && !hasNewRecords(notebooks.before.metadata, notebooks.saved.metadata)
    ? "lost"
    : "unclear";
}

function hasNewRecords(before: Json | undefined, saved: Json | undefined): boolean {
  return RUN_RECORDS.some((path) => {
    const [old, now] = [before, saved].map((metadata) => valueAt(metadata, path.split(".")));
    return now !== undefined && !now.isEmpty && !areEqual(old, now);
  });
}

function* fatesInCell(cells: ThreeVersions<Cell>): Generator<Fate> {
  yield fateOfValue(mapVersions(cells, ({ type }) => type), Object.is);
  yield* fatesInSource(mapVersions(cells, ({ source }) => source));
  yield* fatesOfMembers(mapVersions(cells, ({ metadata }) => metadata));
  yield* fatesOfMembers(mapVersions(cells, ({ json }) => json.get("attachments")));
}

function fatesInSource(sources: ThreeVersions<string>): Fate[] {
  if (sources.before === sources.ours) return [];
  if (sources.saved === sources.ours) return ["kept"];
  const { before, ours, saved } = mapVersions(
    sources,
    (text) => new Set(text.split(/\r?\n/).filter((line) => line.trim())),
  );
  const [added, removed] = [ours.difference(before), before.difference(ours)];
  const lost: Fate[] = ["lost", ...Array<Fate>(Math.max(0, added.size + removed.size - 1)).fill("lost_line")];
  if (sources.saved === sources.before) return lost;
  // Lines that we replaced are still there, beside some of ours: the save shares one change and lacks another.
  const lacksSome = !removed.isDisjointFrom(saved) && !added.isSubsetOf(saved);
  if (!added.isDisjointFrom(saved)) return lacksSome ? ["kept", "lost"] : ["kept"];
  if (removed.size > 0) return removed.isSubsetOf(saved) ? lost : [];
  const theirs = [...saved.difference(before)].slice(0, MOST_LINES_COMPARED);
  const isReworded = added.values().take(MOST_LINES_COMPARED).some((line) =>
    theirs.some((other) => resemble(line, other))
  );
  return added.size === 0 || isReworded ? [] : lost;
}

function* fatesOfMembers(holders: ThreeVersions<Json | undefined>, prefix = ""): Generator<Fate> {
  for (const key of new Set([holders.before, holders.ours].flatMap((holder) => [...holder?.members.keys() ?? []]))) {
    const values = mapVersions(holders, (holder) => holder?.get(key));
    if (UNCHOSEN_KEYS.includes(prefix + key) || areEqual(values.before, values.ours)) continue;
    const isNested = [values.before, values.ours].every((value) => !value || value.kind === "object");
    if (isNested) yield* fatesOfMembers(values, `${prefix}${key}.`);
    else yield fateOfValue(values, areEqual);
  }
}

function fateOfValue<T>({ before, ours, saved }: ThreeVersions<T>, isSame: (a: T, b: T) => boolean): Fate {
  if (isSame(before, ours)) return "unclear";
  return isSame(saved, ours) ? "kept" : isSame(saved, before) ? "lost" : "unclear";
}

/** Whether `b` may have grown from `a`: its start holds that of `a`, or is mostly the same. Any text may from a blank. */
function resemble(a: string, b: string): boolean {
  const [first, second] = [a.trim().slice(0, COMPARED_LINE_LENGTH), b.trim().slice(0, COMPARED_LINE_LENGTH)];
  if (first === "" || second === "") return first === "";
  return second.includes(first) || distance(first, second) * 3 <= Math.max(first.length, second.length);
}

/** Gives, for a position among the `older` cells, the cell that it has become. */
function heirFinder(older: CellList, newer: CellList, matching: CellMatching): (old: number) => Cell | undefined {
  const positions = newPositionsOf(older, matching);
  return (old) => positions[old]! < 0 ? undefined : newer.at(positions[old]!);
}

function countByContent(cells: CellList): Map<string, number> {
  const counts = new Map<string, number>();
  cells.forEach(({ handle }) => void counts.set(handle, (counts.get(handle) ?? 0) + 1));
  return counts;
}

function mapVersions<From, To>(
  { before, ours, saved }: ThreeVersions<From>,
  map: (version: From) => To,
): ThreeVersions<To> {
  return { before: map(before), ours: map(ours), saved: map(saved) };
}
