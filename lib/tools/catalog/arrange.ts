/** The edits that change which cells there are, and in what order. */
import { atMostOneOf, oneOf } from "../../base/choice.ts";
import { NbEditError } from "../../base/error.ts";
import type { Draft, Slot } from "../../notebook/edit/draft.ts";
import { mergeCells as merge, splitCell as split } from "../../notebook/edit/restructure.ts";
import { type Picking, picksByOneName } from "../../notebook/pick/picker.ts";
import { clip, counted, listRanges, listSome } from "../../text/excerpts.ts";
import { type CellPlace, defineEdit, type EditTool } from "../edit_tool.ts";
import { integer, optionalText, position } from "../schema.ts";
import { type CellPlaces, cellReport, cellsReport } from "../view/cell_reports.ts";
import { firstLineOf } from "../view/edit_text.ts";
import { isCut, type Paged, someOf } from "../view/paging.ts";
import { BESIDE, type Beside, cellBeside, placeByIndex } from "./places.ts";
import { AS_LISTS, checkHash, EXPECTED_HASH, KEEP_OUTPUTS, picking } from "./shared.ts";

const MOST_GAPS_SHOWN = 2;

/** The first of the deleted cells, as it was; null if none matched. */
interface Deleted {
  deleted_index: number | null;
  id: string | null;
  type: string | null;
  /** This and the next two fields are absent if one cell was named. */
  count?: number;
  indices?: Paged<number>;
  ids?: Paged<string>;
}

export const deleteCell: EditTool<Picking & { readonly expected_hash?: string }, Deleted> = defineEdit({
  name: "delete_cell",
  description: "Delete a cell, a section or selected cells.",
  signature: "CELLS",
  returns: "{deleted_index, id, type, rev}; for many cells those of the first, and count, indices and ids",
  positionals: ["index"],
  example: "analysis.ipynb --select empty",
  effect: "changes",
  suitsFolders: true,
  args: { ...picking("index", "cell_id", "section", "select"), expected_hash: EXPECTED_HASH },
  apply(draft, args) {
    atMostOneOf(args, ["section", "expected_hash"]);
    if (args.expected_hash !== undefined) checkHash(draft, draft.findOne(args), args.expected_hash);
    const slots = draft.find(args);
    const { cells, ids } = draft.base;
    // What was split off in this batch had no place before it.
    const indices = slots.filter((slot) => slot < cells.length).sort((a, b) => a - b);
    const [first] = indices;
    const was = first === undefined
      ? { deleted_index: null, id: null, type: null }
      : { deleted_index: first, id: ids.idOf(first), type: clip(draft.cell(first).type, 40) };
    const gaps = gapsLeftBy(slots, draft);
    draft.remove(slots);
    draft.count("cells_deleted", slots.length);
    return ({ most }) => {
      const text = slots.length === 1 && first !== undefined
        ? `Deleted ${was.type} cell ${first}: ${firstLineOf(cells.at(first))}`
        : `Deleted ${counted(slots.length, "cell")}${first === undefined ? "" : `: ${listRanges(indices)}`}.`;
      if (picksByOneName(args)) return { fields: was, text, gaps };
      const shown = someOf(indices, most(1000));
      const named = shown.map((index) => isCut(index) ? index : ids.idOf(index));
      return {
        fields: { ...was, count: slots.length, indices: shown, ids: named },
        text,
        gaps,
      };
    };
  },
});

/** The cells on either side of each run of `slots`; none if those are scattered, when they would tell little. */
function gapsLeftBy(slots: readonly Slot[], draft: Draft): Slot[][] {
  const positions = draft.positionsOf(slots);
  const leaving = new Set(positions);
  const above = positions.filter((position) => !leaving.has(position - 1));
  const below = positions.filter((position) => !leaving.has(position + 1));
  if (above.length > MOST_GAPS_SHOWN) return [];
  return above.map((first, at) => [first - 1, below[at]! + 1].flatMap((position) => draft.order[position] ?? []));
}

interface MoveArguments extends Omit<Picking, "index" | "cell_id">, Beside {
  readonly from_index?: number;
  readonly from_id?: string;
  readonly to_index?: number;
}

/** Where the first moved cell was and is; null if none matched. */
interface Moved {
  from: number | null;
  to: number | null;
  id: string | null;
  /** Set unless one cell was named. */
  count?: number;
}

// Here `index` could be taken for the place, so the listing gives one cell other names.
const { index: _index, cell_id: _cellId, ...MANY_CELLS } = picking("section", "select");

export const moveCell: EditTool<MoveArguments, Moved> = defineEdit({
  name: "move_cell",
  description: "Move a cell or a section to to_index (its final position), or after/before a cell id or select.",
  signature: "CELLS,to_index|after|before",
  details: "Many cells end up side by side: a list in the order given, others in the notebook's.",
  returns: "{from, to, id, rev}; for many cells those of the first, and count",
  positionals: ["to_index"],
  example: "analysis.ipynb --section Results --before section:Appendix",
  effect: "changes",
  suitsFolders: true,
  aliases: { from: "from_index", index: "from_index", cell_id: "from_id", to: "to_index" },
  cliAliases: { id: "from_id" },
  args: {
    from_index: { ...position("The position of the cell to move"), namesCell: () => true },
    from_id: { ...optionalText("The id of the cell to move"), namesCell: () => true },
    ...MANY_CELLS,
    to_index: placeByIndex("The position that the first cell has afterwards"),
    ...BESIDE,
  },
  apply(draft, args, context) {
    const { to_index, after, before } = args;
    oneOf(args, ["from_index", "from_id", "indices", "ids", args.section === undefined ? "select" : "section"]);
    oneOf(args, args.append ? ["to_index", "after", "before", "append"] : ["to_index", "after", "before"]);
    const picked = { ...args, index: args.from_index, cell_id: args.from_id };
    const slots = draft.find(picked);
    if ((after ?? before) === undefined) draft.move(slots, to_index ?? draft.order.length - slots.length);
    else {
      const beside = cellBeside(draft, args, context, slots);
      if (beside !== undefined) draft.move(slots, { beside, isAfter: after !== undefined });
    }
    const from = slots.find((slot) => slot < draft.base.cells.length);
    return ({ placeOf }) => {
      if (from === undefined) return { fields: { from: null, to: null, id: null, count: 0 }, text: "Moved no cell." };
      const { index: to, id } = placeOf(from);
      const isOne = picksByOneName(picked);
      return {
        fields: { from, to, id, ...(!isOne && { count: slots.length }) },
        text: `Moved ${isOne ? "" : `${counted(slots.length, "cell")} from `}cell ${from} to ${to} (${id}).`,
        placed: slots,
      };
    };
  },
});

export const splitCell: EditTool<Picking & { readonly line: number; readonly keep_outputs?: boolean }, CellPlaces> =
  defineEdit({
    name: "split_cell",
    description: "Split a cell in two; line (from 1) is the second cell's first line.",
    signature: "CELL,line: 2nd cell's first, from 1",
    details:
      "Attachments follow the text that refers to them. The second cell gets the first one's metadata, without " +
      "the keys that name one cell or record one run.",
    returns: "{indices, ids, rev, outputs_cleared?}",
    positionals: ["line"],
    example: "analysis.ipynb 12 --index 3",
    effect: "changes",
    args: {
      ...picking("index", "cell_id"),
      line: integer("The second cell's first line, from 1"),
      keep_outputs: KEEP_OUTPUTS,
    },
    apply(draft, args) {
      const slot = draft.findOne(args);
      const [first, second] = split(draft.cell(slot), args.line, draft.sourceChange(args.keep_outputs), draft.maker);
      const added = draft.insertSplitOff(slot, second);
      if (second.outputs.length > 0) draft.replace(slot, first);
      else draft.rewrite(slot, first);
      return (outcome) => {
        const { names, ...fields } = cellsReport(outcome, [slot, added]);
        return { fields, text: `Split into ${names}.` };
      };
    },
  });

export const mergeCells: EditTool<Picking & { readonly keep_outputs?: boolean }, CellPlace> = defineEdit({
  name: "merge_cells",
  description: "Merge neighbouring cells of one type into the first.",
  signature: "CELLS",
  details: "Sources are joined by a newline, in Markdown by a blank line. All tags and attachments are kept, and " +
    "attachments whose names clash are renamed. Of other metadata, the first cell's value wins.",
  returns: "{index, id, rev, outputs_cleared?}",
  positionals: ["indices"],
  cliAliases: AS_LISTS,
  example: "analysis.ipynb 3 4",
  effect: "changes",
  args: { ...picking("indices", "ids", "select"), keep_outputs: KEEP_OUTPUTS },
  apply(draft, args) {
    const positions = draft.positionsOf(draft.find(args));
    if (positions.length === 0) return () => ({ fields: { index: null, id: null }, text: "Merged no cell." });
    if (positions.length < 2 || positions.at(-1)! - positions[0]! >= positions.length) {
      throw new NbEditError(
        "not_neighbours",
        `A merge needs two or more cells that stand side by side; these are at ${listSome(positions)}. ` +
          "Name the cells between them too, or move them together first.",
      );
    }
    const slots = positions.map((position) => draft.order[position]!);
    const cells = slots.map((slot) => draft.cell(slot));
    const merged = merge(cells, draft.sourceChange(args.keep_outputs));
    for (const slot of args.keep_outputs ? [] : slots) {
      const [output] = draft.cell(slot).outputs;
      if (output && !merged.outputs[0]?.isSameAs(output)) draft.outputsCleared.add(slot);
    }
    draft.replace(slots[0]!, merged, cells);
    draft.remove(slots.slice(1));
    return (outcome) => {
      const { place, name } = cellReport(outcome, slots[0]!);
      return { fields: place, text: `Merged ${counted(slots.length, "cell")} into ${name}.` };
    };
  },
});
