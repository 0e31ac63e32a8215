/** One cell on the page. */
import type { Json } from "../json/value.ts";
import { type CellPair, type Change, type Comparison, meantChanges } from "../notebook/compare/diff.ts";
import { haveSameResults } from "../notebook/compare/results.ts";
import { spellingsOf } from "../notebook/model/attachments.ts";
import type { Cell } from "../notebook/model/cell.ts";
import { languageOf, markedLanguage } from "../notebook/model/language.ts";
import type { Notebook } from "../notebook/model/notebook.ts";
import { imageIn } from "../notebook/outputs/images.ts";
import { errorName } from "../notebook/outputs/outputs.ts";
import { clip } from "../text/excerpts.ts";
import type { HtmlToken } from "./fragment.ts";
import { escaped, folded, sideBySide } from "./html.ts";
import { lineDiff, listing, type ShownLine } from "./lines.ts";
import { outputsDiff, outputsHtml } from "./outputs.ts";
import type { Painter } from "./painter.ts";
import { markChangedCells } from "./table_marks.ts";

const LONGEST_METADATA = 50_000;

const BADGES: Readonly<Partial<Record<Change["kind"], string>>> = {
  added: "added",
  removed: "removed",
  source: "edited",
  attachments: "attachments changed",
  metadata: "metadata changed",
};

/** A cell with the notebook that it stands in. */
interface PlacedCell {
  readonly cell: Cell;
  readonly notebook: Notebook;
}

/** `section` is the heading that the cell stands under. */
export function cellHtml(painter: Painter, comparison: Comparison, pair: CellPair, section = ""): string {
  const placed = (notebook: Notebook, index: number | undefined): PlacedCell | undefined =>
    index === undefined ? undefined : { notebook, cell: notebook.cells.at(index) };
  const [older, newer] = [placed(comparison.older, pair.oldIndex), placed(comparison.newer, pair.newIndex)];
  const changes = meantChanges(pair.changes);
  const status = !older ? "added" : !newer ? "removed" : changes.length > 0 ? "changed" : "unchanged";
  const body = older && newer && changes.length > 0
    ? changedBody(painter, older, newer, changes)
    : wholeBody(painter, (newer ?? older)!, status);
  const header = [
    `<b>${newer ? `Cell ${pair.newIndex}` : `Old cell ${pair.oldIndex}`}</b>`,
    `<span>${escaped(clip((newer ?? older)!.cell.type, 40))}</span>`,
    ...badges(changes, older?.cell, newer?.cell),
    ...section ? [`<span class="section">${escaped(clip(section, 80))}</span>`] : [],
  ];
  return `<section class="cell ${status}"><header>${header.join(" ")}</header>${body}</section>`;
}

/** A change of keys in one line, which opens to a diff of the whole metadata. */
export function keysHtml(painter: Painter, change: Change, older: Json | undefined, newer: Json | undefined): string {
  const label = change.kind === "other" ? "other keys" : change.kind.replace("_", " ");
  const summary = `<b>${label}</b> ${escaped(change.summary ?? "")}`;
  const textOf = (json: Json | undefined): string => JSON.stringify(json?.toData() ?? {}, null, 1);
  const [before, after] = [textOf(older), textOf(newer)];
  if (!change.kind.endsWith("metadata") || before.length + after.length > LONGEST_METADATA) {
    return `<p class="keys">${summary}</p>`;
  }
  return folded("keys", summary, lineDiff(painter.lines(before), painter.lines(after)));
}

function badges(changes: readonly Change[], older: Cell | undefined, newer: Cell | undefined): string[] {
  const badge = (className: string, text: string): string => `<span class="badge ${className}">${escaped(text)}</span>`;
  const shown = changes.flatMap(({ kind, old_index, summary = "" }) => {
    if (kind === "moved") return badge(kind, `moved from ${old_index}`);
    if (kind === "type") return badge(kind, summary);
    if (kind === "outputs" && newer?.outputs.length === 0) return badge("cleared", "outputs cleared");
    if (kind === "outputs") return badge("results", "results changed");
    return BADGES[kind] ? badge(kind, BADGES[kind]) : [];
  });
  const error = newer && errorName(newer);
  const isNewError = error && changes.length > 0 && error !== (older && errorName(older));
  return isNewError ? [...shown, badge("removed", `raises ${clip(error, 60)}`)] : shown;
}

function wholeBody(painter: Painter, placed: PlacedCell, status: string): string {
  const { cell } = placed;
  const source = listing(
    sourceLines(painter, placed),
    status === "added" ? "new" : status === "removed" ? "old" : "same",
  );
  if (cell.type === "markdown") {
    return painter.rich(markdownOf(painter, cell)) + (status === "unchanged" ? "" : folded("gap", "Source", source));
  }
  return source + outputsPart("Outputs", outputsHtml(painter, cell), status !== "removed");
}

function changedBody(painter: Painter, older: PlacedCell, newer: PlacedCell, changes: readonly Change[]): string {
  const has = (kind: Change["kind"]): boolean => changes.some((change) => change.kind === kind);
  const lines = sourceLines(painter, newer);
  const parts = [has("source") ? lineDiff(sourceLines(painter, older), lines) : unchangedSource(lines)];
  if (older.cell.type === "markdown" && newer.cell.type === "markdown" && (has("source") || has("attachments"))) {
    const [before, after] = [markdownOf(painter, older.cell), markdownOf(painter, newer.cell)];
    markChangedCells(before, after);
    parts.push(folded("gap", "Rendered", sideBySide(painter.rich(before), painter.rich(after)), has("attachments")));
  }
  for (const change of changes.filter(({ kind }) => ["metadata", "attachments", "other"].includes(kind))) {
    parts.push(keysHtml(painter, change, older.cell.metadata, newer.cell.metadata));
  }
  if (!has("outputs")) {
    const label = haveSameResults(older.cell, newer.cell) ? "Outputs, unchanged" : "Outputs, not compared";
    parts.push(outputsPart(label, outputsHtml(painter, newer.cell), false));
  } else if (newer.cell.outputs.length === 0) {
    parts.push(outputsPart("Outputs that were cleared", outputsHtml(painter, older.cell), false));
  } else parts.push(outputsPart("Outputs", outputsDiff(painter, older.cell, newer.cell), true));
  return parts.join("");
}

/** Shows enough of the source to tell which cell this is, and folds the rest. */
function unchangedSource(lines: readonly ShownLine[]): string {
  const [most, head] = [8, 5];
  if (lines.length <= most) return listing(lines, "same");
  const rest = folded("gap", `${lines.length - head} more unchanged lines`, listing(lines.slice(head), "same"));
  return listing(lines.slice(0, head), "same") + rest;
}

function outputsPart(label: string, html: string, isOpen: boolean): string {
  return html && folded("outputs", label, html, isOpen);
}

function sourceLines(painter: Painter, { cell, notebook }: PlacedCell): ShownLine[] {
  const language = cell.isCode ? markedLanguage(cell.metadata) ?? languageOf(notebook.metadata) ?? "python" : cell.type;
  return painter.lines(cell.source, language);
}

function markdownOf(painter: Painter, cell: Cell): HtmlToken[] {
  const attachments = [...cell.attachments];
  return painter.markdownTokens(cell.source, (address) => {
    const isMeant = (name: string): boolean =>
      spellingsOf(name).some((spelling) => address === `attachment:${spelling}`);
    return imageIn(attachments.find(([name]) => isMeant(name))?.[1]);
  });
}
