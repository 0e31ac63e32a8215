/** How an edit's reply names the cells that it touched. */
import type { Slot } from "../../notebook/edit/draft.ts";
import { listSome } from "../../text/excerpts.ts";
import type { CellPlace, Outcome } from "../edit_tool.ts";
import { type Paged, someOf } from "./paging.ts";

const MOST_CELLS_NAMED = 1000;

/** Where several cells are after a write. */
export interface CellPlaces {
  /** Their positions; null for one that a later edit deleted. */
  indices: Paged<number | null>;
  /** Their ids, in the same order. */
  ids: Paged<string | null>;
}

/** One cell's `index` and `id`, and the same in words. */
export function cellReport({ placeOf }: Outcome, slot: Slot): { place: CellPlace; name: string } {
  const place = placeOf(slot);
  return { place, name: place.index === null ? "a cell that was then deleted" : `cell ${place.index} (${place.id})` };
}

/** Several cells' `indices` and `ids`, and the same in words. */
export function cellsReport({ placeOf, most }: Outcome, slots: readonly Slot[]): CellPlaces & { names: string } {
  const places = slots.map(placeOf);
  const named = places.map(({ index, id }) => id === null ? "(then deleted)" : `${index} (${id})`);
  return {
    indices: someOf(places.map(({ index }) => index), most(MOST_CELLS_NAMED)),
    ids: someOf(places.map(({ id }) => id), most(MOST_CELLS_NAMED)),
    names: slots.length === 0 ? "no cell" : `cell${slots.length === 1 ? "" : "s"} ${listSome(named, most(200))}`,
  };
}
