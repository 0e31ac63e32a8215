import type { Cell } from "../model/cell.ts";
import { conflictNumberTag, conflictTag, SIDES } from "../model/conflicts.ts";
import { checkCell, IdRegister } from "../schema/cells.ts";
import type { Site } from "../schema/site.ts";
import { withTags } from "./cell_edits.ts";

/** The cell as part of a conflict. One that has no valid place for tags is mended first, which `site` hears of. */
export function withConflictTags(cell: Cell, tags: readonly string[], site: Site): Cell {
  const holders = [cell.json.kind, cell.metadata?.kind ?? "object"];
  const canHoldTags = holders.every((kind) => kind === "object") &&
    (cell.metadata?.get("tags")?.kind ?? "list") === "list";
  const sound = canHoldTags ? cell.json : checkCell(cell.json, site, new IdRegister());
  return sound ? withTags(withoutConflictTags(cell.become(sound)), tags, []) : cell;
}

export function withoutConflictTags(cell: Cell): Cell {
  const number = conflictNumberTag(cell);
  return withTags(cell, [], [...SIDES.map(conflictTag), ...number ? [number] : []]);
}
