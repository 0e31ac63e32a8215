import { type Picking, picksCells } from "../../notebook/pick/picker.ts";
import { flag, unlisted } from "../schema.ts";
import { defineRead, type ReadTool } from "../tool.ts";
import type { CellView } from "../view/cell_views.ts";
import { CELLS_VIEW, NOTEBOOK_VIEW, type WholeNotebook } from "../view/cells_view.ts";
import type { Paged } from "../view/paging.ts";
import { plainView, replyWith } from "../view/reply.ts";
import { AS_LISTS, OFFSET, picking, START } from "./shared.ts";

const REV_VIEW = plainView<{ path: string; rev: string }>(({ rev }, page) => page.add(rev));

export const notebookRev: ReadTool<object, { path: string; rev: string }> = defineRead({
  name: "notebook_rev",
  description: "The file's rev, for expected_rev.",
  details: "The rev is the first 12 hex digits of the SHA-256 of the file's bytes.",
  returns: "{path, rev}",
  example: "analysis.ipynb",
  args: {},
  run(workspace, { path }) {
    const { rev } = workspace.read(path).open();
    return replyWith(REV_VIEW, { path, rev });
  },
});

interface Window {
  readonly start?: number;
  readonly offset?: number;
}

export const readCells: ReadTool<Picking & Window & { readonly outputs?: boolean }, Paged<CellView>> = defineRead({
  name: "read_cells",
  description: "Read cells (default: all). select: e.g. has:fit code. outputs: false for source only.",
  details: "A JSON view holds 8,000 characters of source from offset, and 2,000 of outputs. Once a reply would pass " +
    "20,000, the remaining cells of a list or a section come without their content. With start, offset applies to the " +
    "first cell only. Without outputs, the metadata is left out too, but for the tags.",
  returns: "a list of {index, id, type, source, hash, metadata?}, for code with {execution_count, outputs_text, " +
    "has_error, output_types}",
  positionals: ["indices"],
  cliAliases: AS_LISTS,
  meansAllCells: () => true,
  example: "analysis.ipynb --select 'code has:fit(' --outputs=false",
  args: {
    ...picking("indices", "ids", "section", "select"),
    outputs: flag("false leaves the outputs out"),
    offset: OFFSET,
    start: START,
  },
  run(workspace, args) {
    const notebook = workspace.read(args.path).open();
    const indices = workspace.picker(notebook).findOrAll(args);
    const { offset = 0, start = 0 } = args;
    const offsetOf = (position: number): number => args.start === undefined || position === start ? offset : 0;
    // A caller who did not name the cells would pay for their stubs on every page.
    const hasStubs = picksCells(args) && args.select === undefined;
    return replyWith(CELLS_VIEW, {
      notebook,
      indices,
      start,
      offsetOf,
      hasStubs,
      isSourceOnly: args.outputs === false,
    });
  },
});

export const readNotebook: ReadTool<Window, WholeNotebook> = defineRead({
  name: "read_notebook",
  description: "Read the metadata and all cells, in pages.",
  details: "It has the budget of read_cells. next_start is the first cell whose content is not in the reply.",
  returns: "{file_path, nbformat, nbformat_minor, metadata, cell_count, cells, rev, next_start?}",
  example: "analysis.ipynb --start 40",
  args: { start: START, offset: unlisted(OFFSET) },
  run(workspace, { path, start = 0, offset = 0 }) {
    const notebook = workspace.read(path).open();
    const indices = notebook.cells.indices();
    const offsetOf = (position: number): number => position === start ? offset : 0;
    return replyWith(NOTEBOOK_VIEW, { path, notebook, indices, start, offsetOf, hasStubs: true });
  },
});
