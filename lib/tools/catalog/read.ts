import { toolCall } from "../../base/words.ts";
import { viewMetadata } from "../../notebook/edit/metadata.ts";
import { type Picking, picksCells } from "../../notebook/pick/picker.ts";
import { flag, unlisted } from "../schema.ts";
import { defineRead, type ReadTool } from "../tool.ts";
import { addCells } from "../view/cell_text.ts";
import { type CellView, viewsOf } from "../view/cell_views.ts";
import { headerOf } from "../view/outline_text.ts";
import { cutToBytes } from "../view/page.ts";
import { itemsOf, type Paged } from "../view/paging.ts";
import { AS_LISTS, OFFSET, picking, START } from "./shared.ts";

const READ_OUTPUT = toolCall("read_output");
const MOST_VIEWS = 500;
/** Each page of a long notebook repeats the stubs of the cells to come, so there are fewer of them. */
const MOST_NOTEBOOK_VIEWS = 300;
/** The rest of the reply is for the metadata, and for a second name of each view's type. */
const NOTEBOOK_VIEWS_ROOM = 32_000;
const NOTEBOOK_METADATA_BYTES = 2500;

export const notebookRev: ReadTool<object, { path: string; rev: string }> = defineRead({
  name: "notebook_rev",
  description: "The file's rev, for expected_rev.",
  details: "The rev is the first 12 hex digits of the SHA-256 of the file's bytes.",
  returns: "{path, rev}",
  example: "analysis.ipynb",
  args: {},
  run(workspace, { path }) {
    const { rev } = workspace.read(path).open();
    return { json: () => ({ path, rev }), text: (page) => page.add(rev) };
  },
});

interface Window {
  readonly start?: number;
  readonly offset?: number;
}

export const readCells: ReadTool<Picking & Window & { readonly outputs?: boolean }, Paged<CellView>> = defineRead({
  name: "read_cells",
  description: 'Read cells (default: all). select: e.g. "code 10-20", "error". outputs: false for source only.',
  details: "A JSON view holds 8,000 characters of source from offset, and 2,000 of outputs. Once a reply would pass " +
    "20,000, the remaining cells of a list or a section come without their content. With start, offset applies to the " +
    "first cell only. Without outputs, the metadata is left out too, but for the tags.",
  returns: "a list of {index, id, type, source, hash, metadata?}, for code with {execution_count, outputs_text, " +
    "has_error, output_types}",
  positionals: ["indices"],
  cliAliases: AS_LISTS,
  meansAllCells: () => true,
  example: "analysis.ipynb --select code --outputs=false",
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
    const outputReader = workspace.spell(READ_OUTPUT);
    const selection = { notebook, indices, start, offsetOf, outputReader, isSourceOnly: args.outputs === false };
    // A caller who did not name the cells would pay for their stubs on every page.
    const hasStubs = picksCells(args) && args.select === undefined;
    return {
      json: () => viewsOf(selection, { most: workspace.most(MOST_VIEWS), hasStubs }),
      text(page) {
        page.add(`rev ${notebook.rev}`, "dim");
        addCells(page, selection);
      },
    };
  },
});

interface WholeNotebook {
  file_path: string;
  nbformat: number;
  nbformat_minor: number;
  /** Set if the file has another version than the cells are shown in. */
  stored_nbformat?: number;
  metadata: unknown;
  cell_count: number;
  cells: (CellView & { cell_type: string })[];
  rev: string;
  next_start?: number;
}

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
    const selection = { notebook, indices, start, offsetOf, outputReader: workspace.spell(READ_OUTPUT) };
    return {
      json() {
        const limits = { most: workspace.most(MOST_NOTEBOOK_VIEWS), hasStubs: true, room: NOTEBOOK_VIEWS_ROOM };
        const views = itemsOf(viewsOf(selection, limits));
        const whole = views.filter((view) => !view.content_omitted).length;
        return {
          file_path: path,
          nbformat: 4,
          nbformat_minor: notebook.minor,
          ...(notebook.storage.isVersion3 && { stored_nbformat: 3 }),
          metadata: viewMetadata(notebook.metadata),
          cell_count: indices.length,
          cells: views.map((view) => ({ ...view, cell_type: view.type })),
          rev: notebook.rev,
          ...(start + whole < indices.length && { next_start: start + whole }),
        };
      },
      text(page) {
        page.add(headerOf(notebook), "heading");
        if (start + offset === 0) {
          const metadata = JSON.stringify(viewMetadata(notebook.metadata));
          page.add(`metadata ${cutToBytes(metadata, workspace.most(NOTEBOOK_METADATA_BYTES))}`, "dim");
        }
        addCells(page, selection);
      },
    };
  },
});
