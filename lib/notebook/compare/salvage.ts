/** What can be kept of a file that a crashed save has left empty or cut off, given its last good version. */
import { Buffer } from "node:buffer";
import { unlessRefused } from "../../base/error.ts";
import { CLOSE_LIST, CLOSE_OBJECT, OPEN_LIST, OPEN_OBJECT, QUOTE, skipString } from "../../json/bytes.ts";
import { JsonSyntaxError, scan } from "../../json/scan.ts";
import { Draft } from "../edit/draft.ts";
import { Cell, haveSameStoredId } from "../model/cell.ts";
import { isBlankFile, Notebook } from "../model/notebook.ts";
import { readAlike } from "./lost_edits.ts";
import { matchCells } from "./match_cells.ts";
import { withDistinctIds } from "./merge_ids.ts";

/** After a power failure, the part of a file that was never written reads as NULs. */
export function isWreck(bytes: Uint8Array): boolean {
  const written = bytes.subarray(0, bytes.findLastIndex((byte) => byte !== 0) + 1);
  if (isBlankFile(written)) return true;
  try {
    scan(written);
    return false;
  } catch (error) {
    if (!(error instanceof JsonSyntaxError)) throw error;
    // One or two bytes can be the start of a byte order mark, and nothing else.
    return error.fault === "cut_off" || written.length < 3;
  }
}

/** `good`, followed by the cells that were written into the emptied file. `undefined` if `now` has all of it again. */
export function withLaterCells(good: Notebook, now: Notebook): Notebook | undefined {
  const handlesOf = ({ cells }: Notebook): Set<string> => new Set(cells.map(({ handle }) => handle));
  if (handlesOf(good).isSubsetOf(handlesOf(now))) return undefined;
  // A new cell stays even if it reads like an old one. Only its id can show that it is the old one.
  const identityOf = ({ storedId, handle }: Cell): string => `${storedId} ${handle}`;
  const held = new Set(good.cells.map(identityOf));
  const later = now.cells.toArray().filter((cell) => cell.storedId === "" || !held.has(identityOf(cell)));
  if (later.length === 0) return good;
  const draft = new Draft(good);
  draft.insert(later.map((cell) => draft.adopt(cell, now)), {});
  return draft.finish();
}

/**
 * The whole cells before the cut, among the other cells of `good`. One that they lack may have stood after the cut, and
 * so stays. It is `good` itself if they bring nothing new.
 */
export function withCellsBeforeCut(good: Notebook, wreck: Uint8Array): Notebook {
  const ending = Buffer.from(`], "nbformat": 4, "nbformat_minor": ${good.minor}}`);
  const end = endOfLastWholeCell(wreck);
  const saved = end > 0 && unlessRefused(() => Notebook.open(Buffer.concat([wreck.subarray(0, end), ending]), ""));
  if (!saved) return good;

  const olds = good.cells.toArray();
  const { oldOf, moved } = matchCells(good.cells, saved.cells);
  // Past the last sure match, a cell that was paired by its place may be a new one, and the old one cut off.
  const isSure = (old: number, at: number): boolean => {
    const [home, cell] = [olds[old], saved.cells.at(at)];
    return home !== undefined && (readAlike(home, cell) || haveSameStoredId(home, cell));
  };
  const lastSure = oldOf.findLast((old, at) => !moved.has(at) && isSure(old, at)) ?? -1;
  for (const [at, old] of oldOf.entries()) if (old > lastSure && !isSure(old, at)) oldOf[at] = -1;
  const matched = new Set(oldOf);
  const cells: Cell[] = [];
  const homes: (Cell | undefined)[] = [];
  let next = 0;
  const addOldsUpTo = (limit: number): void => {
    for (; next < limit; next++) {
      if (matched.has(next)) continue;
      cells.push(olds[next]!);
      homes.push(olds[next]);
    }
  };
  saved.cells.forEach(({ json }, at) => {
    const home = olds[oldOf[at]!];
    if (home && !moved.has(at)) addOldsUpTo(oldOf[at]!);
    cells.push(home?.json.equals(json) ? home : home?.become(json) ?? new Cell(json));
    homes.push(home);
  });
  addOldsUpTo(olds.length);
  const isSame = cells.length === olds.length && cells.every((cell, at) => cell === olds[at]);
  return isSame ? good : good.with(withDistinctIds(cells, homes, good.minor), good.shell);
}

/** The offset after the last object that closes in a list of the root, which only cells do; 0 if there is none. */
function endOfLastWholeCell(bytes: Uint8Array): number {
  const open: number[] = [];
  let end = 0;

  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at]!;
    if (byte === QUOTE) at = skipString(bytes, at) - 1;
    else if (byte === OPEN_LIST || byte === OPEN_OBJECT) open.push(byte);
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
      open.pop();
      if (byte === CLOSE_OBJECT && open.length === 2 && open[1] === OPEN_LIST) end = at + 1;
    }
  }
  return end;
}
