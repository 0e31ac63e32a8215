/**
 * Tells a save that took our edits away from one that built on them. An editor saves the version that it had loaded,
 * plus its user's changes. So one edit that is still there shows that it had ours, and only where none is do the
 * missing ones count. Outputs and records of a run are no evidence, since a rerun brings back what we cleared.
 * @module
 */
import { distance } from "fastest-levenshtein";
import type { Json } from "../../json/value.ts";
import type { Cell } from "../model/cell.ts";
import type { CellList } from "../model/cell_list.ts";
import type { Notebook } from "../model/notebook.ts";
import { RUN_RECORDS, VIEW_RECORDS } from "../model/run_records.ts";
import { areAlike, matchCells, type Matching } from "./match_cells.ts";
import { areEqual } from "./merge_metadata.ts";

/** Keys of metadata that a front end writes by itself. */
const UNCHOSEN = new Set([
  ...[...RUN_RECORDS, ...VIEW_RECORDS].map((path) => path.split(".")[0]),
  ...["id", "trusted", "language_info", "signature", "widgets"],
]);
/** With fewer, the user may well have rewritten every cell. */
const FEWEST_CELLS_TO_TELL_APART = 2;
const MOST_LINES_COMPARED = 50;
const COMPARED_LINE_LENGTH = 200;

/** What has become of one edit. It is unclear if the user has since changed the same thing. */
type Fate = "kept" | "lost" | "unclear";

export interface Three<T> {
  /** Before our edits. */
  readonly before: T;
  /** After them. */
  readonly ours: T;
  /** As someone else then saved it. */
  readonly saved: T;
}

/** How many of the edits from `before` to `ours` are missing from `saved`, or "kept" if any is still there. */
export function countLostEdits(versions: Three<Notebook>): number | "kept" {
  let lost = 0;
  for (const fate of fatesOf(versions)) {
    if (fate === "kept") return fate;
    if (fate === "lost") lost++;
  }
  return lost;
}

/** Whether `saved` is another notebook than `before`, and no version of it. Ids prove nothing: many only count cells. */
export function isUnrelated({ cells: before }: Notebook, { cells: saved }: Notebook): boolean {
  const heirs = heirsBy(matchCells(before, saved), saved);
  let filled = 0;
  for (const position of before.indices()) {
    const [cell, heir] = [before.at(position), heirs.get(position)];
    if (isBlank(cell)) continue;
    if (heir && (areAlike(cell, heir) || resemble(cell.source, heir.source))) return false;
    filled++;
  }
  return filled >= FEWEST_CELLS_TO_TELL_APART && saved.indices().some((position) => !isBlank(saved.at(position)));
}

function* fatesOf(versions: Three<Notebook>): Generator<Fate> {
  const lists = each(versions, ({ cells }) => cells);
  const { before, ours, saved } = lists;
  const tallies = each(lists, countByContent);
  const copiesOf = (cell: Cell): Three<number> => each(tallies, (tally) => tally.get(cell.handle) ?? 0);
  const edits = matchCells(before, ours);
  const [sinceBefore, sinceOurs] = [matchCells(before, saved), matchCells(ours, saved)];
  const [heirOfOld, heirOfOurs] = [heirsBy(sinceBefore, saved), heirsBy(sinceOurs, saved)];

  for (const [position, old] of edits.oldOf.entries()) {
    const cell = ours.at(position);
    if (old < 0) {
      const heir = heirOfOurs.get(position);
      yield fateOfAdded(cell, copiesOf(cell), heir && copiesOf(heir).before === 0 ? heir : undefined);
      continue;
    }
    const heir = heirOfOld.get(old) ?? heirOfOurs.get(position);
    if (heir && !before.at(old).json.equals(cell.json)) {
      yield* fatesInCell({ before: before.at(old), ours: cell, saved: heir });
    }
  }
  const survivors = new Set(edits.oldOf);
  for (const old of before.indices()) {
    if (!survivors.has(old)) yield fateOfRemoved(before.at(old), copiesOf(before.at(old)), heirOfOld.get(old));
  }
  if (edits.moved.size > 0 && sinceBefore.moved.size !== sinceOurs.moved.size) {
    yield sinceBefore.moved.size < sinceOurs.moved.size ? "lost" : "kept";
  }
  yield* fatesOfMembers(each(versions, ({ metadata }) => metadata));
}

/** `heir` is the saved cell that stands for this one, if it is none from before. */
function fateOfAdded(cell: Cell, copies: Three<number>, heir: Cell | undefined): Fate {
  if (copies.ours <= copies.before) return "unclear";
  if (heir && haveOneId(cell, heir)) return "kept";
  if (copies.saved > copies.before) return isBlank(cell) ? "unclear" : "kept";
  return heir && resemble(cell.source, heir.source) ? "unclear" : "lost";
}

function fateOfRemoved(cell: Cell, copies: Three<number>, heir: Cell | undefined): Fate {
  if (copies.ours >= copies.before) return "unclear";
  if (heir && haveOneId(cell, heir)) return "lost";
  if (copies.saved >= copies.before) return isBlank(cell) ? "unclear" : "lost";
  return heir && areAlike(cell, heir) ? "unclear" : "kept";
}

function* fatesInCell(cells: Three<Cell>): Generator<Fate> {
  yield fateOfValue(each(cells, ({ type }) => type), Object.is);
  yield* fatesInSource(each(cells, ({ source }) => source));
  yield* fatesOfMembers(each(cells, ({ metadata }) => metadata));
  yield* fatesOfMembers(each(cells, ({ json }) => json.get("attachments")));
}

/** A loss counts once for each line, so that of two versions the one that explains more of it wins. */
function fatesInSource(sources: Three<string>): Fate[] {
  if (sources.before === sources.ours) return [];
  if (sources.saved === sources.ours) return ["kept"];
  const { before, ours, saved } = each(sources, (text) => new Set(text.split(/\r?\n/).filter((line) => line.trim())));
  const [added, removed] = [ours.difference(before), before.difference(ours)];
  const lost = Array<Fate>(Math.max(1, added.size + removed.size)).fill("lost");
  if (sources.saved === sources.before) return lost;
  if (!added.isDisjointFrom(saved)) return ["kept"];
  if (removed.size > 0) return removed.isSubsetOf(saved) ? lost : [];
  const theirs = [...saved.difference(before)].slice(0, MOST_LINES_COMPARED);
  const isReworded = added.values().take(MOST_LINES_COMPARED).some((line) =>
    theirs.some((other) => resemble(line, other))
  );
  return added.size === 0 || isReworded ? [] : lost;
}

function* fatesOfMembers(holders: Three<Json | undefined>): Generator<Fate> {
  for (const key of new Set([holders.before, holders.ours].flatMap((holder) => [...holder?.members.keys() ?? []]))) {
    if (!UNCHOSEN.has(key)) yield fateOfValue(each(holders, (holder) => holder?.get(key)), areEqual);
  }
}

function fateOfValue<T>({ before, ours, saved }: Three<T>, isSame: (a: T, b: T) => boolean): Fate {
  if (isSame(before, ours)) return "unclear";
  return isSame(saved, ours) ? "kept" : isSame(saved, before) ? "lost" : "unclear";
}

/** Whether most of the two texts' beginnings is the same. */
function resemble(a: string, b: string): boolean {
  const [first, second] = [a.trim().slice(0, COMPARED_LINE_LENGTH), b.trim().slice(0, COMPARED_LINE_LENGTH)];
  if (first === "" || second === "") return first === "";
  return second.includes(first) || distance(first, second) * 3 <= Math.max(first.length, second.length);
}

function haveOneId(a: Cell, b: Cell): boolean {
  return a.storedId !== "" && a.storedId === b.storedId;
}

/** An editor adds such cells by itself. */
function isBlank(cell: Cell): boolean {
  return cell.source.trim() === "";
}

/** For each older position, the cell that it has become. */
function heirsBy({ oldOf }: Matching, newer: CellList): { get: (old: number) => Cell | undefined } {
  const positions = new Map(oldOf.entries().map(([now, old]) => [old, now]));
  return { get: (old) => positions.has(old) ? newer.at(positions.get(old)!) : undefined };
}

function countByContent(cells: CellList): Map<string, number> {
  const counts = new Map<string, number>();
  cells.forEach(({ handle }) => void counts.set(handle, (counts.get(handle) ?? 0) + 1));
  return counts;
}

function each<From, To>({ before, ours, saved }: Three<From>, map: (version: From) => To): Three<To> {
  return { before: map(before), ours: map(ours), saved: map(saved) };
}
