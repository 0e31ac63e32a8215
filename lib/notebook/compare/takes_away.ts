import type { Json } from "../../json/value.ts";
import type { Notebook } from "../model/notebook.ts";
import { matchCells, newPositionsOf } from "./match_cells.ts";

/** Whether anything that `before` holds is missing from `after`. Adding and moving take nothing away. */
export function takesAway(before: Notebook, after: Notebook): boolean {
  const newOf = newPositionsOf(before.cells, matchCells(before.cells, after.cells));
  return !isWithin(before.metadata, after.metadata) || before.cells.indices().some((old) => {
    if (newOf[old]! < 0) return true;
    const [cell, heir] = [before.cells.at(old), after.cells.at(newOf[old]!)];
    const lines = new Set(heir.source.split("\n"));
    return !cell.source.split("\n").every((line) => lines.has(line)) ||
      !isWithin(cell.json.without("source", "id", "execution_count"), heir.json);
  });
}

function isWithin(part: Json | undefined, whole: Json | undefined): boolean {
  if (!part || part.equals(whole)) return true;
  if (part.kind === "object") return [...part.members].every(([key, value]) => isWithin(value, whole?.get(key)));
  return part.kind === "list" && part.items.every((item) => whole?.items.some((other) => item.equals(other)));
}
