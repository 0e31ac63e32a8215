/** Arguments and phrases that several tools have. */
import { CELL_TYPES } from "../../notebook/model/cell.ts";
import type { Slot } from "../../notebook/edit/draft.ts";
import { listSome } from "../../text/excerpts.ts";
import { someOf } from "../view/bounds.ts";
import {
  anyObject,
  choice,
  countFrom,
  flag,
  integer,
  list,
  optional,
  optionalText,
  position,
  record,
  texts,
} from "../schema.ts";
import type { Fields, Outcome } from "../tool.ts";

const MOST_CELLS_NAMED = 1000;

export const CELL = {
  index: position("The cell's position, from 0"),
  cell_id: optionalText("The cell's id"),
};
export const CELLS = {
  indices: optional(list(integer(), "The cells' positions, from 0")),
  ids: texts("The cells' ids"),
};
export const SECTION = optionalText("A heading's text or its cell's id: that cell and all under the heading");
export const BESIDE = {
  after: optionalText("Go after the cell with this id"),
  before: optionalText("Go before the cell with this id"),
};
export const START = countFrom(0, "Where to go on in a reply that was cut");
export const OFFSET = countFrom(0, "The character to start at");
export const CELL_TYPE = choice(CELL_TYPES, "The type of cell");
export const SUMMARY = optionalText("What the outline shows for the cell; blank removes it");
export const KEEP_OUTPUTS = flag("Keep the outputs although the code changes");
export const EXPECTED_HASH = optionalText("Refuse the write unless the cell's source has this hash");
export const MATCHING = {
  regex: flag("Take the text as a JavaScript regular expression"),
  whole_word: flag("Match whole words only"),
  cell_type: optional(choice(CELL_TYPES, "Only cells of this type")),
};

export const NEW_CELLS = list(
  record({ cell_type: CELL_TYPE, source: optionalText(), summary: SUMMARY, metadata: optional(anyObject()) }),
  "A list of {cell_type, source?, summary?, metadata?}",
);

/** One cell's `index` and `id`, and the same in words. */
export function cellReport({ placeOf }: Outcome, slot: Slot): { place: Fields; name: string } {
  const place = placeOf(slot);
  return { place, name: place.index === null ? "a cell that was then deleted" : `cell ${place.index} (${place.id})` };
}

/** Several cells' `indices` and `ids`, and the same in words. */
export function cellsReport(
  { placeOf, most }: Outcome,
  slots: readonly Slot[],
): { indices: unknown[]; ids: unknown[]; names: string } {
  const places = slots.map(placeOf);
  return {
    indices: someOf(places.map(({ index }) => index), most(MOST_CELLS_NAMED)),
    ids: someOf(places.map(({ id }) => id), most(MOST_CELLS_NAMED)),
    names: `cell${slots.length === 1 ? "" : "s"} ` +
      listSome(places.map(({ index, id }) => id === null ? "(then deleted)" : `${index} (${id})`), most(200)),
  };
}
