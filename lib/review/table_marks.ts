/** Marks the cells in which two versions of a table differ. A paragraph, item or heading is a row of one cell. */
import { stretchesOf } from "../text/line_diff.ts";
import type { HtmlToken, OpenTag } from "./fragment.ts";

const PARAGRAPH = /^(p|li|h[1-6])$/;

interface TableCell {
  readonly tag: OpenTag;
  text: string;
}

type TableRow = readonly TableCell[];

/** Adds `data-changed` to the tags of both. */
export function markChangedCells(older: readonly HtmlToken[], newer: readonly HtmlToken[]): void {
  const whole = (row: TableRow): string => row.map(textOf).join("\0");
  const label = (row: TableRow): string => row[0] ? textOf(row[0]) : "";
  for (const changed of stretchesOf(rowsOf(older), rowsOf(newer), whole).filter(({ isSame }) => !isSame)) {
    // Rows go together by their labels, and those that are left over by their places.
    for (const rows of stretchesOf(changed.older, changed.newer, label)) {
      const count = Math.max(rows.older.length, rows.newer.length);
      for (let at = 0; at < count; at++) markRow(rows.older[at] ?? [], rows.newer[at] ?? []);
    }
  }
}

function markRow(older: TableRow, newer: TableRow): void {
  const differing = older.length === newer.length
    ? older.flatMap((cell, at) => textOf(cell) === textOf(newer[at]!) ? [] : [cell, newer[at]!])
    : stretchesOf(older, newer, textOf).flatMap((cells) => cells.isSame ? [] : [...cells.older, ...cells.newer]);
  for (const { tag } of differing) tag.attributes["data-changed"] = "true";
}

function textOf({ text }: TableCell): string {
  return text.trim();
}

function rowsOf(tokens: readonly HtmlToken[]): TableRow[] {
  const rows: TableCell[][] = [];
  let cell: TableCell | undefined;
  for (const token of tokens) {
    if (token.kind === "text") {
      if (cell) cell.text += token.text;
    } else if (token.name === "tr" && token.kind === "open") rows.push([]);
    else if (token.name === "td" || token.name === "th") {
      cell = token.kind === "open" ? { tag: token, text: "" } : undefined;
      if (cell) rows.at(-1)?.push(cell);
    } else if (PARAGRAPH.test(token.name) && (!cell || PARAGRAPH.test(cell.tag.name))) {
      cell = token.kind === "open" ? { tag: token, text: "" } : undefined;
      if (cell) rows.push([cell]);
    }
  }
  return rows;
}
