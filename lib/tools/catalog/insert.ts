/** The edits that add cells: new ones, or copies of another notebook's. */
import { atMostOneOf } from "../../base/choice.ts";
import { asRefusal, badArgument, NbEditError } from "../../base/error.ts";
import { argument, say, toolCall } from "../../base/words.ts";
import { formerCells } from "../../notebook/compare/former_cells.ts";
import type { Draft, Slot } from "../../notebook/edit/draft.ts";
import type { Cell, CellType } from "../../notebook/model/cell.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import { type Picking, picksCells } from "../../notebook/pick/picker.ts";
import { completeConversion } from "../../notebook/repair/repair.ts";
import { type CellPlace, defineEdit, type EditContext, type EditTool, type Report } from "../edit_tool.ts";
import { anyObject, type Arguments, optional, optionalText, pathTo, unlisted } from "../schema.ts";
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

// In a copy, `index` says where the cells go, so it cannot also pick one.
const { index: _index, ...CELLS_TO_COPY } = pickingElsewhere("ids", "indices", "section", "select");

/** Which cells of which notebook. */
interface CopySource extends Omit<Picking, "index"> {
  /** The default, with `from_rev`, is the notebook that is edited. */
  readonly from_path?: string;
  /** A rev of the history, or one of git's. */
  readonly from_rev?: string;
}

export const copyCells: EditTool<CopySource & NewPlace, CellPlaces> = defineEdit({
  name: "copy_cells",
  description: "Copy cells (default: all) of the notebook from_path, with outputs and attachments, placed like " +
    "insert_cell. from_rev alone brings back the cells deleted since.",
  signature: "from_path|from_rev (alone: restores cells deleted since),its select|section|none,PLACE",
  details: "The copies get this file's style, and keep their ids where those are free. index is the place. Without " +
    "from_path, the cells come from this notebook at from_rev, and by default each goes where it stood.",
  returns: "{indices, ids, rev}",
  positionals: ["from_path"],
  cliAliases: { id: "ids" },
  example: "report.ipynb analysis.ipynb --section Results",
  effect: "adds",
  suitsFolders: true,
  meansAllCells: () => true,
  args: {
    from_path: optional(pathTo("read", "The notebook to copy from")),
    from_rev: optionalText("Its version: a rev of the history, or git's HEAD~2, main or main..."),
    ...CELLS_TO_COPY,
    ...NEW_PLACE,
  },
  async prepare({ from_path, from_rev }, { workspace, path, isInFolder }) {
    if (from_path === undefined && (from_rev === undefined || isInFolder)) {
      throw badArgument(
        say`${argument("from_path")} is missing.`,
        say`Give it or, to copy from one notebook's own past, ${argument("from_rev")}.`,
      );
    }
    if (from_rev !== undefined) await workspace.versions.load(from_path ?? path, from_rev);
  },
  apply(draft, { index, ...args }, context) {
    const { from_path } = args;
    const place = { ...args, index };
    if (from_path === undefined) return reportOf("Brought back", bringBack(draft, args, place, context));
    const { cells } = copiesOf(context.workspace, from_path, args, draft);
    return reportOf("Copied to", insert(draft, cells, place, context));
  },
});

/** The picked cells of the notebook at `path`, fit for `draft`. An error says that it concerns that other file. */
export function copiesOf(
  workspace: ReadingWorkspace,
  path: string,
  picked: Picking & Pick<CopySource, "from_rev">,
  draft: Draft,
): { from: Notebook; indices: number[]; cells: Cell[] } {
  const { from_rev } = picked;
  try {
    const stored = (from_rev === undefined ? workspace.read(path) : workspace.versions.loaded(path, from_rev)).open();
    const indices = [...new Set(workspace.picker(stored).findOrAll(picked))];
    const from = stored.storage.isVersion3 ? completeConversion(stored) : stored;
    return { from, indices, cells: indices.map((index) => adopt(draft, from, index)) };
  } catch (error) {
    throw asRefusal(error).within(`In ${path}${from_rev === undefined ? "" : ` at ${from_rev}`}: `);
  }
}

/** Copies from the notebook's own past: by default the cells that were deleted since, each to where it stood. */
function bringBack(draft: Draft, source: CopySource, place: NewPlace, context: EditContext): Slot[] {
  const { workspace, path } = context;
  const from_rev = source.from_rev!;
  const older = workspace.versions.loaded(path, from_rev).open();
  const standing = new Set(draft.order.filter((slot) => slot < draft.base.cells.length));
  const { deleted, anchors } = formerCells(older, draft.base, (index) => standing.has(index));
  if (!picksCells(source) && deleted.length === 0) {
    throw new NbEditError("cell_not_found", `No cell has been deleted since ${from_rev}.`, {
      remedy: say`Name an older version or, for a cell that has changed, pick it with ${argument("select")}.`,
    });
  }
  const { indices, cells } = copiesOf(
    workspace,
    path,
    picksCells(source) ? source : { from_rev, indices: deleted },
    draft,
  );
  if ((place.index ?? place.after ?? place.before) !== undefined || place.append) {
    return insert(draft, cells, place, context);
  }
  const [first] = standing;
  return cells.flatMap((cell, at) => {
    const anchor = anchors[indices[at]!]!;
    return draft.insert([cell], anchor < 0 ? { index: first } : { after: draft.base.ids.idOf(anchor) });
  });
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
