/** Cells as a reader gets them in text, a page at a time. */
import { viewMetadata } from "../../notebook/edit/metadata.ts";
import type { Cell } from "../../notebook/model/cell.ts";
import { errorName, outputPreview } from "../../notebook/outputs/outputs.ts";
import { clip, lengthOf, listSome, oneLine, windowOf } from "../../text/excerpts.ts";
import { attachmentNames, READ_OUTPUT, type Selection } from "./cell_views.ts";
import { byteLength, cutToBytes, type Page, takeBytes } from "./page.ts";
import { tellingMetadata } from "./telling_metadata.ts";

/** In a text reply, so much of one cell may go to these; the source gets the rest. */
const METADATA_BYTES = 1200;
const OUTPUT_BYTES = 3200;
/** Whoever reads more cells than this is surveying them, and gets less of each output, and no hashes. */
const MOST_READ_CLOSELY = 4;
const OUTPUT_IN_SURVEY = 500;

/** Sources stand verbatim, so that any span of them works as `old`. */
export function addCells(page: Page, selection: Selection): void {
  const { notebook, indices, start, offsetOf, isSourceOnly } = selection;
  const isSurvey = indices.length > page.most(MOST_READ_CLOSELY);
  for (let position = start; position < indices.length; position++) {
    const index = indices[position]!;
    const cell = notebook.cells.at(index);
    const offset = offsetOf(position);
    const rest = offset > 0 ? windowOf(cell.source, offset, Infinity) : cell.source;
    const title = `--- cell ${index}, id ${notebook.ids.shortIdOf(index)}, ${clip(cell.type, 40)}` +
      (isSourceOnly ? tagsNote(cell) : runNote(cell, isSurvey)) +
      (offset > 0 ? `, from character ${offset}` : "");
    const extras = isSourceOnly ? [] : extrasOf(cell, page, isSurvey);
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

function runNote({ hash, executionCount }: Cell, isSurvey: boolean): string {
  return (isSurvey ? "" : `, hash ${hash}`) + (executionCount === null ? "" : `, run ${executionCount}`);
}

function tagsNote({ tags }: Cell): string {
  return tags.length > 0 ? `, tags ${oneLine(listSome(tags.map((tag) => clip(tag, 40)), 6))}` : "";
}

/** As much as fits, in whole lines unless that would waste most of the room. */
function fittingPart(source: string, room: number): string {
  const part = takeBytes(source, room);
  const lineEnd = part.lastIndexOf("\n") + 1;
  return part.length < source.length && lineEnd > part.length / 2 ? part.slice(0, lineEnd) : part;
}

function extrasOf(cell: Cell, page: Page, isSurvey: boolean): [string, string][] {
  const outputReader = page.spell(READ_OUTPUT);
  const isBounded = page.medium.budget < Infinity;
  let preview = outputPreview(
    cell,
    outputReader,
    isSurvey && errorName(cell) === undefined ? OUTPUT_IN_SURVEY : undefined,
  );
  if (isBounded && byteLength(preview) > OUTPUT_BYTES) {
    preview = outputPreview(cell, outputReader, Math.floor(OUTPUT_BYTES / 3));
  }
  const telling = cell.metadata && tellingMetadata(cell.metadata);
  const metadata = telling?.isEmpty === false ? JSON.stringify(viewMetadata(telling)) : "";
  const extras: [string, string][] = [
    ["--- metadata", isBounded ? cutToBytes(metadata, METADATA_BYTES) : metadata],
    ["--- attachments", listSome(attachmentNames(cell), 5)],
    ["--- output", preview],
  ];
  return extras.filter(([, text]) => text !== "");
}
