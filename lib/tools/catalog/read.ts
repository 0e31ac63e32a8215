import { findCells, oneOf } from "../../notebook/model/address.ts";
import { viewMetadata } from "../../notebook/edit/metadata.ts";
import { continued } from "../view/bounds.ts";
import { cutToBytes } from "../view/page.ts";
import { defineTool } from "../tool.ts";
import { addCells, viewsOf } from "../view/cell_views.ts";
import { headerOf } from "./outline.ts";
import { CELLS, OFFSET, SECTION, START } from "./shared.ts";

const MOST_VIEWS = 500;
/** Each page of a long notebook repeats the stubs of the cells to come, so there are fewer of them. */
const MOST_NOTEBOOK_VIEWS = 300;
const NOTEBOOK_METADATA_BYTES = 2500;

export const notebookRev = defineTool({
  name: "notebook_rev",
  description: "The file's rev, for expected_rev.",
  details: "The rev is the first 12 hex digits of the SHA-256 of the file's bytes.",
  returns: "{path, rev}",
  example: "analysis.ipynb",
  effect: "reads",
  args: {},
  run(workspace, { path }) {
    const { rev } = workspace.read(path).open();
    return { json: () => ({ path, rev }), text: (page) => page.add(rev) };
  },
});

export const readCells = defineTool({
  name: "read_cells",
  description: "Read the source, outputs and errors of cells, by indices, ids or section (a heading's text).",
  details: "A JSON view holds 8,000 characters of source from offset, and 2,000 of outputs. Once a reply would pass " +
    "20,000, the remaining cells come without their content. With start, offset applies to the first cell only.",
  returns: "a list of {index, id, type, source, hash, metadata?}, for code with {execution_count, outputs_text, " +
    "has_error, output_types}",
  positionals: ["indices"],
  example: "analysis.ipynb 3 4",
  effect: "reads",
  args: { ...CELLS, section: SECTION, offset: OFFSET, start: START },
  run(workspace, args) {
    oneOf(args, ["indices", "ids", "section"]);
    const notebook = workspace.read(args.path).open();
    const indices = findCells(notebook, args);
    const { offset = 0, start = 0 } = args;
    const offsetOf = (position: number): number => args.start === undefined || position === start ? offset : 0;
    const selection = { notebook, indices, start, offsetOf };
    return {
      json: () => continued(viewsOf(selection, workspace.most(MOST_VIEWS)).views, start, indices.length),
      text(page) {
        page.add(`rev ${notebook.rev}`, "dim");
        addCells(page, selection);
      },
    };
  },
});

export const readNotebook = defineTool({
  name: "read_notebook",
  description: "Read the metadata and all cells, in pages.",
  details: "It has the budget of read_cells. next_start is the first cell whose content is not in the reply.",
  returns: "{file_path, nbformat, nbformat_minor, metadata, cell_count, cells, rev, next_start?}",
  example: "analysis.ipynb --start 40",
  effect: "reads",
  unlisted: ["offset"],
  args: { start: START, offset: OFFSET },
  run(workspace, { path, start = 0, offset = 0 }) {
    const notebook = workspace.read(path).open();
    const indices = notebook.cells.indices();
    const selection = { notebook, indices, start, offsetOf: (position: number) => position === start ? offset : 0 };
    return {
      json() {
        const { views, whole } = viewsOf(selection, workspace.most(MOST_NOTEBOOK_VIEWS));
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
