/** A notebook's outline. */
import type { Cell } from "../../notebook/model/cell.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import { summaryOf } from "../../notebook/model/summary.ts";
import { errorName } from "../../notebook/outputs/outputs.ts";
import { clip, oneLine } from "../../text/excerpts.ts";
import { countLines } from "../../text/lines.ts";
import type { CodeOutline, NameFields } from "./code_outline.ts";
import { REPLY_LIMIT } from "./limits.ts";
import { headerOf, headingsText, outlineLine } from "./outline_text.ts";
import { LIST_ROOM, mapSequence, type Paged, paginate, type Sequence, sequenceOf } from "./paging.ts";
import type { View } from "./reply.ts";

const MOST_CELLS = 500;
/** 500 entries with the longest id and summary that one can have. */
export const OUTLINE_LIMIT = 350_000;

/** One cell in an outline. */
export interface OutlineEntry extends Partial<NameFields> {
  /** The position, from 0. */
  index: number;
  /** The stored id, or a handle where the notebook stores none. */
  id: string;
  /** `code`, `markdown` or `raw`, in a valid notebook. */
  type: string;
  /** At most three short lines. */
  summary: string;
  /** The number of lines in the source. */
  num_lines: number;
  /** Whether it has any output. */
  has_outputs: boolean;
  /** Whether an output is an error. */
  has_error: boolean;
  /** With `upstream:`, the name, file or setting that the cell supplies. */
  needed_for?: string;
}

interface OutlineData {
  readonly notebook: Notebook;
  readonly indices: readonly number[];
  readonly code: CodeOutline | undefined;
  readonly isHeadingsOnly: boolean;
}

export const OUTLINE_VIEW: View<OutlineData, Paged<OutlineEntry>> = {
  json: (data, audience) =>
    paginate({
      ...mapSequence(indicesOf(data), (index) => entryOf(data, index)),
      most: audience.most(MOST_CELLS),
      room: OUTLINE_LIMIT - (REPLY_LIMIT - LIST_ROOM),
    }),
  text(data, page) {
    page.add(headerOf(data.notebook), "heading");
    const lines = mapSequence(indicesOf(data), (index) => lineOf(data, index));
    page.addSequence(lines, (line) => /^\S+ \S+ \S+ \S+ \[error/.test(line) ? "bad" : undefined);
  },
};

/** An outline goes on at a cell's index, and not at a position among those that are shown. */
function indicesOf({ indices }: OutlineData): Sequence<number> {
  return { ...sequenceOf(indices), startOf: (position) => indices[position] };
}

function entryOf(data: OutlineData, index: number): OutlineEntry {
  const cell = data.notebook.cells.at(index);
  return {
    index,
    id: data.notebook.ids.idOf(index),
    type: clip(cell.type, 40),
    summary: gistOf(data, cell),
    num_lines: countLines(cell.source),
    has_outputs: cell.outputs.length > 0,
    has_error: errorName(cell) !== undefined,
    ...(data.code?.reasons.has(index) && { needed_for: data.code.reasons.get(index) }),
    ...data.code?.names.get(index),
  };
}

function lineOf(data: OutlineData, index: number): string {
  const cell = data.notebook.cells.at(index);
  // No id is shown, since `section` picks cells by the heading itself.
  if (data.isHeadingsOnly) return `${index} ${oneLine(headingsText(cell).replaceAll("\n", " / "))}`;
  return `${index} ${data.notebook.ids.shortIdOf(index)} ${
    outlineLine(cell, gistOf(data, cell), data.code?.marks.get(index))
  }`;
}

function gistOf({ isHeadingsOnly }: OutlineData, cell: Cell): string {
  return isHeadingsOnly ? headingsText(cell) : summaryOf(cell);
}
