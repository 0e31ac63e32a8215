/** How an edit's reply names the cells that it touched. */
import type { Draft, Slot } from "../../notebook/edit/draft.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import { counted, listRanges } from "../../text/excerpts.ts";
import type { Audience } from "./page.ts";
import { type Paged, someOf } from "./paging.ts";

const MOST_CELLS_NAMED = 1000;
/** In words, more cells than this are told as ranges, without their ids. */
export const MOST_IDS_IN_WORDS = 3;

/** The notebook after a batch, for the edits to tell where their cells ended up. */
export interface Outcome {
  readonly draft: Draft;
  readonly notebook: Notebook;
  readonly placeOf: (slot: Slot) => CellPlace;
  /** -1 for a cell that was deleted. */
  readonly indexOf: (slot: Slot) => number;
  readonly most: Audience["most"];
}

/** Where a cell is after a write. Both are null if a later edit of the batch deleted it. */
export interface CellPlace {
  /** The position, from 0. */
  index: number | null;
  /** The id that it has now. */
  id: string | null;
}

/** Where several cells are after a write. */
export interface CellPlaces {
  /** Their positions; null for one that a later edit deleted. */
  indices: Paged<number | null>;
  /** Their ids, in the same order. */
  ids: Paged<string | null>;
}

export function outcomeOf(draft: Draft, notebook: Notebook, audience: Audience): Outcome {
  const positions = draft.positions();
  const indexOf = (slot: Slot): number => positions[slot] ?? -1;
  return {
    draft,
    notebook,
    indexOf,
    most: (count) => audience.most(count),
    placeOf(slot) {
      const index = indexOf(slot);
      return index < 0 ? { index: null, id: null } : { index, id: notebook.ids.idOf(index) };
    },
  };
}

/** One cell's `index` and `id`, and the same in words. */
export function cellReport({ placeOf }: Outcome, slot: Slot): { place: CellPlace; name: string } {
  const place = placeOf(slot);
  return { place, name: place.index === null ? "a cell that was then deleted" : `cell ${place.index} (${place.id})` };
}

/** Several cells' `indices` and `ids`, and the same in words. */
export function cellsReport({ placeOf, most }: Outcome, slots: readonly Slot[]): CellPlaces & { names: string } {
  const places = slots.map(placeOf);
  return {
    indices: someOf(places.map(({ index }) => index), most(MOST_CELLS_NAMED)),
    ids: someOf(places.map(({ id }) => id), most(MOST_CELLS_NAMED)),
    names: namesOf(places),
  };
}

function namesOf(places: readonly CellPlace[]): string {
  if (places.length === 0) return "no cell";
  if (places.length > MOST_IDS_IN_WORDS) {
    return `${counted(places.length, "cell")} (${
      listRanges(places.flatMap(({ index }) => index ?? [])) || "then deleted"
    })`;
  }
  const named = places.map(({ index, id }) => id === null ? "(then deleted)" : `${index} (${id})`);
  return `cell${places.length === 1 ? "" : "s"} ${named.join(", ")}`;
}
