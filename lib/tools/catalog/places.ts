/** The arguments that say where cells go. */
import { NbEditError } from "../../base/error.ts";
import { argument } from "../../base/words.ts";
import type { Draft, Slot } from "../../notebook/edit/draft.ts";
import { Picker } from "../../notebook/pick/picker.ts";
import { quote } from "../../text/excerpts.ts";
import type { EditContext } from "../edit_tool.ts";
import { cliOnly, flag, type Optional, optionalText, position, type ShapeOf } from "../schema.ts";
import { SELECT_MARKS } from "./shared.ts";

/** Beside which cell others go. */
export interface Beside {
  /** After the cell with this id, or the cells that this `select` picks. */
  readonly after?: string;
  /** Before the cell with this id, or the cells that this `select` picks. */
  readonly before?: string;
  /** At the end. For the command line. */
  readonly append?: boolean;
}

export const BESIDE: ShapeOf<Beside> = {
  after: idOrSelect("Go after the cell with this id, or those of a select with a colon, such as section:Setup"),
  before: idOrSelect("Go before the cell with this id, or those of a select with a colon"),
  append: cliOnly(flag("Go to the end")),
};

/** Where new cells go; at the end if nothing is given. */
export interface NewPlace extends Beside {
  /** Before this position. */
  readonly index?: number;
}

export const NEW_PLACE: ShapeOf<NewPlace> = {
  index: placeByIndex("Insert before this position; the number of cells appends"),
  ...BESIDE,
};

/** Only 0 suits a folder, since it is the one position that means the same in every notebook. */
export function placeByIndex(description: string): Optional<number> {
  return { ...position(description), namesCell: (index: number) => index !== 0, standIns: Object.keys(BESIDE) };
}

function idOrSelect(description: string): Optional<string> {
  return {
    ...optionalText(description),
    namesCell: (place: string, vocabulary) =>
      !place.includes(":") || SELECT_MARKS.namesCell(place as never, vocabulary),
    readsCode: SELECT_MARKS.readsCode,
  };
}

/**
 * The cell that `after` or `before` means: of a run, the last or the first that is not `leaving`. It is `undefined` for
 * a folder's notebook that has no such place.
 */
export function cellBeside(
  draft: Draft,
  { after, before }: Beside,
  { workspace: { vocabulary }, isInFolder }: EditContext,
  leaving: readonly Slot[] = [],
): Slot | undefined {
  const place = after ?? before ?? "";
  // An id that breaks the format's rules may have a colon too.
  if (!place.includes(":") || draft.base.ids.isTaken(place, "storedId")) return cellWithId(draft, place);
  const picker = new Picker(draft.base, { vocabulary, mayLackSection: isInFolder });
  const run = picker.findRun(place, argument(after === undefined ? "before" : "after"), { mayBeNone: isInFolder });
  if (run.length === 0) return undefined;
  const present = new Set(draft.order).difference(new Set(leaving));
  const staying = run.filter((slot) => present.has(slot));
  // Where none stays, the draft's own refusal says why.
  return draft.findOne({ index: staying.at(after === undefined ? 0 : -1) ?? run[0] });
}

/** What has spaces or no digit is seldom an id, and more likely a heading or a select that lacks its colon. */
function cellWithId(draft: Draft, place: string): Slot {
  const isId = draft.base.ids.isTaken(place, "storedId") || draft.base.ids.find(place) !== undefined;
  if (isId || !/\s|^\D+$/.test(place)) return draft.findOne({ cell_id: place });
  if (place === "last") return draft.findOne({ select: place });
  throw new NbEditError("cell_not_found", `Cell id ${quote(place)} not found.`, {
    remedy: `A place that is no id needs a colon, as in section:${quote(place)} or has:${quote(place)}.`,
  });
}
