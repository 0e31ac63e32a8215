/** Arguments and phrases that several tools have. */
import * as z from "zod";
import { CELL_TYPES } from "../../notebook/cell.ts";
import type { Slot } from "../../notebook/draft.ts";
import { listSome } from "../../notebook/text.ts";
import { isPlainObject } from "../arguments.ts";
import { someOf } from "../bounds.ts";
import type { Fields, Outcome } from "../tool.ts";

const MOST_CELLS_NAMED = 1000;

export function flag(description: string): z.ZodOptional<z.ZodBoolean> {
  return z.boolean().optional().describe(description);
}

export function optionalText(description: string): z.ZodOptional<z.ZodString> {
  return z.string().optional().describe(description);
}

/** A negative one passes here, to be refused where the message can give the number of cells. */
export function position(description: string): z.ZodOptional<z.ZodInt> {
  return z.int().optional().describe(description);
}

export const CELL = {
  index: position("The cell's position, from 0"),
  cell_id: optionalText("The cell's id"),
};
export const CELLS = {
  indices: z.array(z.int()).optional().describe("The cells' positions, from 0"),
  ids: z.array(z.string()).optional().describe("The cells' ids"),
};
export const SECTION = optionalText("A heading's text or its cell's id: that cell and all under the heading");
export const BESIDE = {
  after: optionalText("Go after the cell with this id"),
  before: optionalText("Go before the cell with this id"),
};
export const START = z.int().min(0).optional().describe("Where to go on in a reply that was cut");
export const OFFSET = z.int().min(0).optional().describe("The character to start at");
export const CELL_TYPE = z.enum(CELL_TYPES).describe("The type of cell");
export const SUMMARY = optionalText("What the outline shows for the cell; blank removes it");
export const KEEP_OUTPUTS = flag("Keep the outputs although the code changes");
export const EXPECTED_HASH = optionalText("Refuse the write unless the cell's source has this hash");
export const MATCHING = {
  regex: flag("Take the text as a JavaScript regular expression"),
  whole_word: flag("Match whole words only"),
  cell_type: CELL_TYPE.optional().describe("Only cells of this type"),
};

/** Passed on as it came: a copy by zod would lose a key named `__proto__`. */
export const ANY_OBJECT = z.custom<Fields>(isPlainObject).meta({ type: "object" });

export const NEW_CELLS = z.array(z.object({
  cell_type: CELL_TYPE,
  source: z.string().optional(),
  summary: SUMMARY,
  metadata: ANY_OBJECT.optional(),
})).describe("A list of {cell_type, source?, summary?, metadata?}");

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
