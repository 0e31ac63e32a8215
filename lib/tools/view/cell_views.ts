/** Cells as a reader gets them, within a budget: as JSON views, or as text. */
import type { Cell } from "../../notebook/model/cell.ts";
import { viewMetadata } from "../../notebook/edit/metadata.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import { errorName, outputPreview, outputType } from "../../notebook/outputs/outputs.ts";
import { clip, lengthOf, listSome, windowOf } from "../../text/excerpts.ts";
import { MOST_LIST_CHARACTERS } from "./bounds.ts";
import { byteLength, cutToBytes, type Page, takeBytes } from "./page.ts";
import type { Fields } from "../tool.ts";

const SOURCE_WINDOW = 8000;
const CONTENT_BUDGET = 20_000;
const MOST_OUTPUT_TYPES = 50;
/** In a text reply, so much of one cell may go to these; the source gets the rest. */
const METADATA_BYTES = 1200;
const OUTPUT_BYTES = 3200;

/** Which cells to show, and from which character of the source. */
export interface Selection {
  readonly notebook: Notebook;
  readonly indices: readonly number[];
  /** The first of `indices` to show. */
  readonly start: number;
  readonly offsetOf: (position: number) => number;
}

/** Whole views while the budget lasts, then stubs, `most` in all. `whole` counts the former. */
export function viewsOf(selection: Selection, most: number): { views: Fields[]; whole: number } {
  const { notebook, indices, start, offsetOf } = selection;
  const views: Fields[] = [];
  let [content, size, whole] = [0, 0, 0];
  for (const [step, index] of indices.slice(start, start + most).entries()) {
    const cell = notebook.cells.at(index);
    const head = { index, id: notebook.ids.idOf(index), type: clip(cell.type, 40) };
    if (whole === step) {
      const view = { ...head, ...contentOf(cell, offsetOf(start + step)) };
      content += lengthOf(view.source) + lengthOf(view.outputs_text ?? "");
      size += JSON.stringify({ ...view, source: "", outputs_text: "" }).length;
      if (step === 0 || (content <= CONTENT_BUDGET && size <= MOST_LIST_CHARACTERS)) {
        whole = views.push(view);
        continue;
      }
    }
    views.push({ ...head, source_length: lengthOf(cell.source), content_omitted: true });
  }
  return { views, whole };
}

function contentOf(cell: Cell, offset: number): Fields & { source: string; outputs_text?: string } {
  const source = windowOf(cell.source, offset, SOURCE_WINDOW);
  const isPart = offset > 0 || source.length < cell.source.length;
  const types = cell.outputs.map(outputType);
  return {
    source,
    ...(isPart && { source_offset: offset, source_length: lengthOf(cell.source), source_truncated: true }),
    hash: cell.hash,
    ...(cell.metadata?.isEmpty === false && { metadata: viewMetadata(cell.metadata) }),
    ...(cell.attachments.size > 0 && { attachments: attachmentNames(cell).slice(0, 20) }),
    ...(cell.type === "code" && {
      execution_count: cell.executionCount,
      outputs_text: outputPreview(cell),
      has_error: errorName(cell) !== undefined,
      output_types: types.length > MOST_OUTPUT_TYPES ? [...new Set(types)].slice(0, MOST_OUTPUT_TYPES) : types,
    }),
  };
}

/** Sources stand verbatim, so that any span of them works as `old`. */
export function addCells(page: Page, { notebook, indices, start, offsetOf }: Selection): void {
  for (let position = start; position < indices.length; position++) {
    const index = indices[position]!;
    const cell = notebook.cells.at(index);
    const offset = offsetOf(position);
    const rest = offset > 0 ? windowOf(cell.source, offset, Infinity) : cell.source;
    const title = `--- cell ${index}, id ${notebook.ids.idOf(index)}, ${clip(cell.type, 40)}, hash ${cell.hash}` +
      (cell.executionCount === null ? "" : `, run ${cell.executionCount}`) +
      (offset > 0 ? `, from character ${offset}` : "");
    const extras = extrasOf(cell, page.medium.budget < Infinity);
    const cost = byteLength([title, rest, ...extras.flat()].join("\n"));
    const left = `${indices.length - position} more`;
    if (cost > page.room && position > start) return page.continueWith({ start: position, offset: undefined }, left);

    page.add(title, "heading");
    if (cost > page.room + byteLength(title) + 1 && rest !== "") {
      const part = fittingPart(rest, page.room);
      page.add(part);
      const next = offset + lengthOf(part);
      const remainder = `${lengthOf(cell.source) - next} more characters${extras.length > 0 ? ", then the rest" : ""}`;
      return page.continueWith({ start: position, offset: next }, remainder);
    }
    if (rest !== "") page.add(rest);
    for (const [label, text] of extras) {
      page.add(label, "dim");
      page.add(text);
    }
  }
}

/** As much as fits, in whole lines unless that would waste most of the room. */
function fittingPart(source: string, room: number): string {
  const part = takeBytes(source, room);
  const lineEnd = part.lastIndexOf("\n") + 1;
  return part.length < source.length && lineEnd > part.length / 2 ? part.slice(0, lineEnd) : part;
}

function extrasOf(cell: Cell, isBounded: boolean): [string, string][] {
  let preview = outputPreview(cell);
  if (isBounded && byteLength(preview) > OUTPUT_BYTES) preview = outputPreview(cell, Math.floor(OUTPUT_BYTES / 3));
  const metadata = cell.metadata?.isEmpty === false ? JSON.stringify(viewMetadata(cell.metadata)) : "";
  const extras: [string, string][] = [
    ["--- metadata", isBounded ? cutToBytes(metadata, METADATA_BYTES) : metadata],
    ["--- attachments", listSome(attachmentNames(cell), 5)],
    ["--- output", preview],
  ];
  return extras.filter(([, text]) => text !== "");
}

function attachmentNames(cell: Cell): string[] {
  return [...cell.attachments.keys()].map((name) => clip(name, 80));
}
