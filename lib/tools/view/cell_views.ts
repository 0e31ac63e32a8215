/** Cells as a reader gets them, in JSON, within a budget. */
import { toolCall, type Words } from "../../base/words.ts";
import { viewMetadata } from "../../notebook/edit/metadata.ts";
import type { Cell } from "../../notebook/model/cell.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import { errorName, outputPreview, outputType } from "../../notebook/outputs/outputs.ts";
import { clip, lengthOf, windowOf } from "../../text/excerpts.ts";
import type { Audience } from "./page.ts";
import { type Paged, paginate } from "./paging.ts";

/** The tool that has all of an output that was cut. */
export const READ_OUTPUT: Words = toolCall("read_output");

const SOURCE_WINDOW = 8000;
const CONTENT_BUDGET = 20_000;
const MOST_OUTPUT_TYPES = 50;

/** A cell as `read_cells` gives it. */
export interface CellView {
  /** The position, from 0. */
  index: number;
  /** The stored id, or a handle where the notebook stores none. */
  id: string;
  /** `code`, `markdown` or `raw`, in a valid notebook. */
  type: string;
  /** Up to 8,000 characters from `offset`. Absent if `content_omitted` is set. */
  source?: string;
  /** Set if `source` is not the whole. Do not write such a source back. */
  source_truncated?: true;
  /** Where in the whole source a truncated one starts. */
  source_offset?: number;
  /** The length of the whole source, if only a part is here. */
  source_length?: number;
  /** Set if the reply's budget ran out before this cell. */
  content_omitted?: true;
  /** The hash of the source, for `expected_hash`. */
  hash?: string;
  /** With large values elided. Absent if it is empty. */
  metadata?: unknown;
  /** In place of `metadata`, where outputs are left out. */
  tags?: string[];
  /** The names of its attachments. */
  attachments?: string[];
  /** A code cell's. */
  execution_count?: number | null;
  /** A code cell's outputs, cut to 2,000 characters. */
  outputs_text?: string;
  /** Whether one of a code cell's outputs is an error. */
  has_error?: boolean;
  /** Those of a code cell's outputs. */
  output_types?: string[];
}

/** Which cells to show, and how much of each. */
export interface Selection {
  readonly notebook: Notebook;
  readonly indices: readonly number[];
  /** The first of `indices` to show. */
  readonly start: number;
  /** The character of the source to start at. */
  readonly offsetOf: (position: number) => number;
  /** Whether, in JSON, cells past the budget come without their content, in place of ending the page. */
  readonly hasStubs: boolean;
  /** Leave out the outputs, and with them the metadata, which is mostly records of runs. Tags stay. */
  readonly isSourceOnly?: boolean;
}

export interface ViewLimits {
  readonly most: number;
  readonly room?: number;
}

/** Whole views while the budget lasts. */
export function viewsOf(selection: Selection, audience: Audience, limits: ViewLimits): Paged<CellView> {
  const { notebook, indices, start, offsetOf, hasStubs } = selection;
  let content = 0;
  const show = (position: number): CellView | undefined => {
    const index = indices[position]!;
    const cell = notebook.cells.at(index);
    const head = { index, id: notebook.ids.idOf(index), type: clip(cell.type, 40) };
    if (content <= CONTENT_BUDGET) {
      const view = { ...head, ...sourceOf(cell, offsetOf(position)), ...extrasOf(cell, selection, audience) };
      content += lengthOf(view.source ?? "") + lengthOf(view.outputs_text ?? "");
      if (position === start || content <= CONTENT_BUDGET) return view;
    }
    return hasStubs ? { ...head, source_length: lengthOf(cell.source), content_omitted: true } : undefined;
  };
  return paginate({ total: indices.length, start, show, ...limits });
}

function sourceOf(cell: Cell, offset: number): Partial<CellView> {
  let source = windowOf(cell.source, offset, SOURCE_WINDOW);
  // In JSON a control character takes six, and a source that is cut later would not say so.
  if (JSON.stringify(source).length > CONTENT_BUDGET) source = windowOf(source, 0, CONTENT_BUDGET / 8);
  if (offset === 0 && source.length === cell.source.length) return { source };
  return { source, source_offset: offset, source_length: lengthOf(cell.source), source_truncated: true };
}

function extrasOf(cell: Cell, { isSourceOnly }: Selection, audience: Audience): Partial<CellView> {
  const attachments = cell.attachments.size > 0 && { attachments: attachmentNames(cell).slice(0, 20) };
  if (isSourceOnly) return { hash: cell.hash, ...(cell.tags.length > 0 && { tags: cell.tags }), ...attachments };
  const types = cell.outputs.map(outputType);
  return {
    hash: cell.hash,
    ...(cell.metadata?.isEmpty === false && { metadata: viewMetadata(cell.metadata) }),
    ...attachments,
    ...(cell.type === "code" && {
      execution_count: cell.executionCount,
      outputs_text: outputPreview(cell, audience.spell(READ_OUTPUT)),
      has_error: errorName(cell) !== undefined,
      output_types: types.length > MOST_OUTPUT_TYPES ? [...new Set(types)].slice(0, MOST_OUTPUT_TYPES) : types,
    }),
  };
}

export function attachmentNames(cell: Cell): string[] {
  return [...cell.attachments.keys()].map((name) => clip(name, 80));
}
