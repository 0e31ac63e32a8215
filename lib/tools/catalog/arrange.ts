/** The edits that change which cells there are, and in what order. */
import { NbEditError } from "../../base/error.ts";
import type { Slot } from "../../notebook/edit/draft.ts";
import { mergeCells as merge, splitCell as split } from "../../notebook/edit/restructure.ts";
import { oneOf } from "../../notebook/model/address.ts";
import { clip, counted, listSome } from "../../text/excerpts.ts";
import { defineEdit } from "../edit_tool.ts";
import { flag, integer, optionalText, position } from "../schema.ts";
import { checkHash } from "./edit_source.ts";
import { BESIDE, CELL, cellReport, CELLS, cellsReport, EXPECTED_HASH, KEEP_OUTPUTS, SECTION } from "./shared.ts";

export const deleteCell = defineEdit({
  name: "delete_cell",
  description: "Delete a cell or a section.",
  returns: "{deleted_index, id, type, rev}; for a section those of its first cell, and count",
  positionals: ["index"],
  example: "analysis.ipynb --index 5",
  effect: "changes",
  args: { ...CELL, section: SECTION, expected_hash: EXPECTED_HASH },
  apply(draft, args) {
    const isSection = oneOf(args, ["index", "cell_id", "section"]) === "section";
    oneOf(args, ["section", "expected_hash"], true);
    const slots = draft.find(args);
    const first = firstAtStart(slots);
    checkHash(draft, first, args.expected_hash);
    const [id, type] = [draft.base.ids.idOf(first), clip(draft.cell(first).type, 40)];
    draft.remove(slots);
    return () => ({
      fields: { deleted_index: first, id, type, ...(isSection && { count: slots.length }) },
      text: `Deleted ${isSection ? `${counted(slots.length, "cell")} from` : type} cell ${first} (${id}).`,
    });
  },
});

export const moveCell = defineEdit({
  name: "move_cell",
  description: "Move a cell or a section to to_index (its final position), or after/before a cell id.",
  returns: "{from, to, id, rev}; for a section those of its first cell, and count",
  positionals: ["to_index"],
  example: "analysis.ipynb 0 --from-index 6",
  effect: "changes",
  aliases: { from: "from_index", to: "to_index" },
  cliArguments: ["append"],
  args: {
    from_index: position("The position of the cell to move"),
    from_id: optionalText("The id of the cell to move"),
    section: SECTION,
    to_index: position("The position that the cell has afterwards"),
    ...BESIDE,
    append: flag("Move to the end"),
  },
  apply(draft, args) {
    const { from_index, from_id, section, to_index, after, before } = args;
    oneOf(args, ["from_index", "from_id", "section"]);
    if (args.append) oneOf(args, ["to_index", "after", "before", "append"]);
    else oneOf(args, ["to_index", "after", "before"]);
    const slots = draft.find({ index: from_index, cell_id: from_id, section });
    const beside = after ?? before;
    draft.move(
      slots,
      beside === undefined
        ? to_index ?? draft.order.length - slots.length
        : { beside: draft.findOne({ cell_id: beside }), isAfter: after !== undefined },
    );
    const from = firstAtStart(slots);
    return ({ placeOf }) => {
      const { index: to, id } = placeOf(from);
      return {
        fields: { from, to, id, ...(section !== undefined && { count: slots.length }) },
        text: `Moved ${
          section === undefined ? "" : `${counted(slots.length, "cell")} from `
        }cell ${from} to ${to} (${id}).`,
      };
    };
  },
});

export const splitCell = defineEdit({
  name: "split_cell",
  description: "Split a cell in two; line (from 1) is the second cell's first line.",
  details: "Attachments follow the text that refers to them. The second cell gets the first one's metadata, without " +
    "the keys that name one cell or record one run.",
  returns: "{indices, ids, rev, outputs_cleared?}",
  positionals: ["line"],
  example: "analysis.ipynb 12 --index 3",
  effect: "changes",
  args: { ...CELL, line: integer("The second cell's first line, from 1"), keep_outputs: KEEP_OUTPUTS },
  apply(draft, args) {
    const slot = draft.findOne(args);
    const [first, second] = split(
      draft.cell(slot),
      args.line,
      { keepOutputs: args.keep_outputs ?? false },
      draft.maker,
    );
    const added = draft.insertSplitOff(slot, second);
    draft.rewrite(slot, first);
    return (outcome) => {
      const { names, ...fields } = cellsReport(outcome, [slot, added]);
      return { fields, text: `Split into ${names}.` };
    };
  },
});

export const mergeCells = defineEdit({
  name: "merge_cells",
  description: "Merge neighbouring cells of one type into the first.",
  details: "Sources are joined by a newline, in Markdown by a blank line. All tags and attachments are kept, and " +
    "attachments whose names clash are renamed. Of other metadata, the first cell's value wins.",
  returns: "{index, id, rev, outputs_cleared?}",
  positionals: ["indices"],
  example: "analysis.ipynb 3 4",
  effect: "changes",
  args: { ...CELLS, keep_outputs: KEEP_OUTPUTS },
  apply(draft, args) {
    oneOf(args, ["indices", "ids"]);
    const positions = draft.find(args).map((slot) => draft.order.indexOf(slot)).sort((a, b) => a - b);
    if (positions.length < 2 || positions.at(-1)! - positions[0]! >= positions.length) {
      throw new NbEditError(
        "not_neighbours",
        `A merge needs two or more cells that stand side by side; these are at ${listSome(positions)}. ` +
          "Name the cells between them too, or move them together first.",
      );
    }
    const slots = positions.map((position) => draft.order[position]!);
    const cells = slots.map((slot) => draft.cell(slot));
    const merged = merge(cells, { keepOutputs: args.keep_outputs ?? false });
    slots.forEach((slot, at) => !args.keep_outputs && cells[at]!.outputs.length > 0 && draft.outputsCleared.add(slot));
    draft.replace(slots[0]!, merged, cells);
    draft.remove(slots.slice(1));
    return (outcome) => {
      const { place, name } = cellReport(outcome, slots[0]!);
      return { fields: place, text: `Merged ${counted(slots.length, "cell")} into ${name}.` };
    };
  },
});

/** The cell that stood first before the batch: a section's heading. */
function firstAtStart(slots: readonly Slot[]): Slot {
  return slots.reduce((a, b) => Math.min(a, b));
}
