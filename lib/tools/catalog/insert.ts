import { NbEditError } from "../../base/error.ts";
import { withMetadataMember } from "../../notebook/edit/cell_edits.ts";
import { Draft } from "../../notebook/edit/draft.ts";
import type { CellContent } from "../../notebook/edit/new_cell.ts";
import { refuseNewCellFaults } from "../../notebook/edit/validate.ts";
import { oneOf } from "../../notebook/model/address.ts";
import type { Cell } from "../../notebook/model/cell.ts";
import { Notebook } from "../../notebook/model/notebook.ts";
import { counted, listSome } from "../../text/excerpts.ts";
import { defineEdit } from "../edit_tool.ts";
import { flag, optional, optionalText, position, text } from "../schema.ts";
import { defineTool, type Fields, type Tool } from "../tool.ts";
import { someOf } from "../view/bounds.ts";
import { writeReply } from "../view/write_reply.ts";
import { BESIDE, CELL_TYPE, cellReport, cellsReport, NEW_CELLS, SUMMARY } from "./shared.ts";

const PLACE = {
  index: position("Insert before this position; the number of cells appends"),
  ...BESIDE,
  append: flag("Insert at the end, as when no place is given"),
};

/** Kernels whose name tells their language. Editors choose their highlighting by it before any kernel runs. */
const KERNELS = new Map<string, Fields>([
  ["python3", { display_name: "Python 3", language: "python" }],
  ["ir", { display_name: "R", language: "R" }],
  ["deno", { display_name: "Deno", language: "typescript" }],
]);

export const insertCell = defineEdit({
  name: "insert_cell",
  description: "Insert a cell at index, or after/before a cell id; default: at the end.",
  returns: "{index, id, rev}",
  positionals: ["index", "cell_type", "source"],
  example: 'analysis.ipynb 0 markdown "# Results"',
  effect: "adds",
  cliArguments: ["append"],
  args: { cell_type: CELL_TYPE, source: text("The cell's text"), ...PLACE, summary: SUMMARY },
  apply(draft, args) {
    oneOf(args, ["index", "after", "before", "append"], true);
    const [slot] = draft.insert([draft.maker.make(args)], args);
    return (outcome) => {
      const { place, name } = cellReport(outcome, slot!);
      return { fields: place, text: `Inserted ${name}.` };
    };
  },
});

export const addCell: Tool = { ...insertCell, name: "add_cell", description: "Another name for insert_cell." };

export const insertCells = defineEdit({
  name: "insert_cells",
  description: "Insert several cells, placed like insert_cell.",
  returns: "{indices, ids, rev}",
  positionals: ["index"],
  example: `analysis.ipynb --append --json '[{"cell_type": "code", "source": "df.head()"}]'`,
  effect: "adds",
  cliArguments: ["append"],
  emptyIsMeant: ["cells"],
  args: { cells: NEW_CELLS, ...PLACE },
  apply(draft, args) {
    oneOf(args, ["index", "after", "before", "append"], true);
    const slots = draft.insert(makeCells(draft, args.cells), args);
    return (outcome) => {
      const { names, ...fields } = cellsReport(outcome, slots);
      return { fields, text: `Inserted ${names}.` };
    };
  },
});

export const createNotebook = defineTool({
  name: "create_notebook",
  description: "Create a new .ipynb file; never overwrites.",
  details: "It writes format 4.5, spelt as Jupyter would. The folder must exist.",
  returns: "{path, num_cells, ids, rev}",
  example: `new.ipynb --json '[{"cell_type": "markdown", "source": "# Title"}]'`,
  effect: "adds",
  unlisted: ["expected_rev"],
  args: { cells: optional(NEW_CELLS), kernel: optionalText("The kernel's name; default: python3") },
  async run(workspace, args) {
    const { cells = [], kernel = "python3" } = args;
    const draft = new Draft(Notebook.empty());
    const kernelspec = { name: kernel, display_name: kernel, ...KERNELS.get(kernel) };
    draft.replaceRoot(withMetadataMember(draft.root, { kernelspec }, { merge: false }));
    draft.insert(makeCells(draft, cells), {});
    const notebook = draft.finish();
    const written = await workspace.create(args, notebook);
    const ids = notebook.cells.map((cell) => cell.storedId);
    const fields = { path: args.path, num_cells: ids.length, ids: someOf(ids, workspace.most(1000)) };
    const names = ids.length > 0 ? `: ${listSome(ids, workspace.most(200))}` : "";
    return writeReply(workspace, written, fields, [
      `Created ${written.path} with ${counted(ids.length, "cell")}${names}.`,
    ]);
  },
});

/** Checks all before any goes in, so that one error names every bad one. */
function makeCells(draft: Draft, contents: readonly CellContent[]): Cell[] {
  const faults: NbEditError[] = [];
  const cells = contents.flatMap((content, at) => {
    try {
      const cell = draft.maker.make(content);
      if (content.metadata) refuseNewCellFaults(cell, [], draft.base.minor);
      return cell;
    } catch (error) {
      if (!(error instanceof NbEditError)) throw error;
      faults.push(new NbEditError(error.code, `cells[${at}]: ${error.message}`));
      return [];
    }
  });
  if (faults.length === 0) return cells;
  throw new NbEditError(faults[0]!.code, faults.slice(0, 25).map(({ message }) => message).join("\n"));
}
