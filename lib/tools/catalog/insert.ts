/** The edits that add cells: new ones, or copies of another notebook's. */
import { atMostOneOf } from "../../base/choice.ts";
import { asRefusal, NbEditError } from "../../base/error.ts";
import { say, toolCall } from "../../base/words.ts";
import type { Draft, Slot } from "../../notebook/edit/draft.ts";
import type { Cell, CellType } from "../../notebook/model/cell.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import type { Picking } from "../../notebook/pick/picker.ts";
import { completeConversion } from "../../notebook/repair/repair.ts";
import { type CellPlace, defineEdit, type EditContext, type EditTool, type Report } from "../edit_tool.ts";
import { anyObject, type Arguments, optional, pathTo, unlisted } from "../schema.ts";
import { type CellPlaces, cellReport, cellsReport } from "../view/cell_reports.ts";
import type { ReadingWorkspace } from "../../workspace/workspace.ts";
import { makeCells, NEW_CELLS, type NewCell } from "./new_cells.ts";
import { cellBeside, NEW_PLACE, type NewPlace } from "./places.ts";
import { CELL_TYPE, pickingElsewhere, sourceText, SUMMARY } from "./shared.ts";

interface InsertCellArguments extends NewPlace {
  readonly cell_type: CellType;
  readonly source: string;
  readonly summary?: string;
  readonly metadata?: Arguments;
}

export const insertCell: EditTool<InsertCellArguments, CellPlace> = defineEdit({
  name: "insert_cell",
  description: "Insert a cell at index, or after/before a cell id or select; default: at the end.",
  signature: "cell_type,source,PLACE",
  returns: "{index, id, rev}",
  positionals: ["index", "cell_type", "source"],
  example: `analysis.ipynb code "df.head()" --after 'has:read_csv('`,
  effect: "adds",
  suitsFolders: true,
  args: {
    cell_type: CELL_TYPE,
    source: sourceText("The cell's text"),
    ...NEW_PLACE,
    summary: SUMMARY,
    metadata: unlisted(optional(anyObject("The cell's metadata, a JSON object"))),
  },
  apply(draft, args, context) {
    const placed = insert(draft, [draft.maker.make(args)], args, context);
    return (outcome) => {
      const { place, name } = cellReport(outcome, placed[0]!);
      return { fields: place, text: `Inserted ${name}.`, placed };
    };
  },
});

export const addCell: typeof insertCell = {
  ...insertCell,
  name: "add_cell",
  description: "Another name for insert_cell.",
  op: { ...insertCell.op, signature: undefined },
};

/** The listing does not name it as an op: a run of `insert_cell` does the same. */
export const insertCells: EditTool<NewPlace & { readonly cells: readonly NewCell[] }, CellPlaces> = defineEdit({
  name: "insert_cells",
  description: "Insert several cells, placed like insert_cell.",
  returns: "{indices, ids, rev}",
  positionals: ["index"],
  example: `analysis.ipynb --append --json '[{"cell_type": "code", "source": "df.head()"}]'`,
  effect: "adds",
  suitsFolders: true,
  args: { cells: { ...NEW_CELLS, emptyIsMeant: true }, ...NEW_PLACE },
  apply: (draft, args, context) => reportOf("Inserted", insert(draft, makeCells(draft, args.cells), args, context)),
});

// Here `index` is the place.
const { index: _index, ...CELLS_TO_COPY } = pickingElsewhere("ids", "indices", "section", "select");

export const copyCells: EditTool<Omit<Picking, "index"> & NewPlace & { readonly from_path: string }, CellPlaces> =
  defineEdit({
    name: "copy_cells",
    description:
      "Copy cells (default: all) of the notebook from_path, with outputs and attachments, placed like insert_cell.",
    signature: "from_path,its select|section|none,PLACE",
    details: "The copies get this file's style, and keep their ids where those are free. index is the place.",
    returns: "{indices, ids, rev}",
    positionals: ["from_path"],
    cliAliases: { id: "ids" },
    example: "report.ipynb analysis.ipynb --section Results",
    effect: "adds",
    suitsFolders: true,
    meansAllCells: () => true,
    args: { from_path: pathTo("read", "The notebook to copy from"), ...CELLS_TO_COPY, ...NEW_PLACE },
    apply(draft, { index, ...args }, context) {
      const { cells } = copiesOf(context.workspace, args.from_path, args, draft);
      return reportOf("Copied to", insert(draft, cells, { ...args, index }, context));
    },
  });

/** The picked cells of the notebook at `path`, fit for `draft`. An error says that it concerns that other file. */
export function copiesOf(
  workspace: ReadingWorkspace,
  path: string,
  picked: Picking,
  draft: Draft,
): { from: Notebook; cells: Cell[] } {
  try {
    const stored = workspace.read(path).open();
    const indices = new Set(workspace.picker(stored).findOrAll(picked));
    const from = stored.storage.isVersion3 ? completeConversion(stored) : stored;
    return { from, cells: Array.from(indices, (index) => adopt(draft, from, index)) };
  } catch (error) {
    throw asRefusal(error).within(`In ${path}: `);
  }
}

function adopt(draft: Draft, from: Notebook, index: number): Cell {
  try {
    return draft.adopt(from.cells.at(index), from);
  } catch (error) {
    const { code, finding } = asRefusal(error);
    throw new NbEditError(code, [`cell ${index} cannot be copied. `, finding], {
      remedy: say`Run ${toolCall("repair_notebook")} on that notebook, or leave the cell out.`,
    });
  }
}

function insert(draft: Draft, cells: readonly Cell[], place: NewPlace, context: EditContext): Slot[] {
  atMostOneOf(place, ["index", "after", "before", "append"]);
  if ((place.after ?? place.before) === undefined) return draft.insert(cells, place);
  const beside = cellBeside(draft, place, context);
  if (beside === undefined) return [];
  return draft.insert(cells, place.after === undefined ? { index: beside } : { after: draft.base.ids.idOf(beside) });
}

function reportOf(done: string, slots: readonly Slot[]): Report<CellPlaces> {
  return (outcome) => {
    const { names, ...fields } = cellsReport(outcome, slots);
    return { fields, text: `${done} ${names}.`, placed: slots };
  };
}
