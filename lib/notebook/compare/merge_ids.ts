import { fingerprint } from "../../text/fingerprint.ts";
import type { CellMaker } from "../edit/new_cell.ts";
import type { Cell } from "../model/cell.ts";
import { conflictSide, THEIR_ID_SUFFIX } from "../model/conflicts.ts";
import { isValidId } from "../model/ids.ts";
import { IDS_MINOR } from "../model/version.ts";

/** A cell of theirs in our style, but still with its id: which ids are free is known only when all have their places. */
export function restyledWithOwnId(cell: Cell, maker: CellMaker): Cell {
  const restyled = maker.restyle(cell);
  return restyled.json.get("id") ? restyled.become(restyled.json.with("id", cell.storedId)) : restyled;
}

/**
 * The cells of a merge, with no id twice that was not twice before. `homes` has, for each, the cell of ours that it
 * is a version of. Nothing is random, so a merge that is repeated gives the same file.
 */
export function withDistinctIds(cells: readonly Cell[], homes: readonly (Cell | undefined)[], minor: number): Cell[] {
  const isSettled = (cell: Cell, at: number): boolean =>
    minor < IDS_MINOR ? homes[at] !== undefined : cell.storedId === homes[at]?.storedId;
  const taken = new Set(cells.filter(isSettled).map((cell) => cell.storedId));
  const colabIds = new Set(cells.filter((_, at) => homes[at]).map((cell) => cell.colabId));

  return cells.map((cell, at) => {
    if (isSettled(cell, at) || cell.json.kind !== "object") return cell;
    const isRival = conflictSide(cell) === "theirs";
    let { json } = cell;
    if (isRival && cell.metadata && cell.colabId !== "" && colabIds.has(cell.colabId)) {
      json = json.with("metadata", cell.metadata.with("id", cell.colabId + THEIR_ID_SUFFIX));
    }
    if (minor < IDS_MINOR) return cell.become(json.without("id"));

    const wanted = [cell.storedId, homes[at]?.storedId ?? ""];
    if (isRival && cell.storedId !== "") wanted.push(cell.storedId + THEIR_ID_SUFFIX);
    let id = wanted.find((each) => isValidId(each) && !taken.has(each));
    for (let salt = at; id === undefined || taken.has(id); salt++) id = fingerprint(`${salt} ${cell.source}`);
    taken.add(id);
    return cell.become(id === cell.storedId ? json : json.with("id", id));
  });
}
