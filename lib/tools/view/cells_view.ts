/** The replies of the reads of cells. */
import { viewMetadata } from "../../notebook/edit/metadata.ts";
import { addCells } from "./cell_text.ts";
import { type CellView, type Selection, viewsOf } from "./cell_views.ts";
import { headerOf } from "./outline_text.ts";
import { cutToBytes } from "./page.ts";
import { itemsOf, type Paged } from "./paging.ts";
import type { View } from "./reply.ts";

const MOST_VIEWS = 500;
/** Each page of a long notebook repeats the stubs of the cells to come, so there are fewer of them. */
const MOST_NOTEBOOK_VIEWS = 300;
/** The rest of the reply is for the metadata, and for the `cell_type` that each view gets beside `type`. */
const NOTEBOOK_VIEWS_ROOM = 32_000;
const NOTEBOOK_METADATA_BYTES = 2500;

export const CELLS_VIEW: View<Selection, Paged<CellView>> = {
  json: (selection, audience) => viewsOf(selection, audience, { most: audience.most(MOST_VIEWS) }),
  text(selection, page) {
    page.add(`rev ${selection.notebook.rev}`, "dim");
    addCells(page, selection);
  },
};

export interface WholeNotebook {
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

export const NOTEBOOK_VIEW: View<Selection & { readonly path: string }, WholeNotebook> = {
  json(selection, audience) {
    const { path, notebook, indices, start } = selection;
    const limits = { most: audience.most(MOST_NOTEBOOK_VIEWS), room: NOTEBOOK_VIEWS_ROOM };
    const views = itemsOf(viewsOf(selection, audience, limits));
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
  text(selection, page) {
    const { notebook, start, offsetOf } = selection;
    page.add(headerOf(notebook), "heading");
    if (start + offsetOf(start) === 0) {
      const metadata = JSON.stringify(viewMetadata(notebook.metadata));
      page.add(`metadata ${cutToBytes(metadata, page.most(NOTEBOOK_METADATA_BYTES))}`, "dim");
    }
    addCells(page, selection);
  },
};
