/** A cell's outputs on the page: as they are, or two versions of them compared. */
import { type CellResult, resultsOf, resultsOfBoth } from "../notebook/compare/results.ts";
import { steadyText } from "../notebook/compare/run_noise.ts";
import type { Cell } from "../notebook/model/cell.ts";
import { readMultiline } from "../notebook/model/multiline.ts";
import { type Image, imageIn } from "../notebook/outputs/images.ts";
import { clip, counted } from "../text/excerpts.ts";
import { htmlToText } from "../text/html_text.ts";
import { stretchesOf } from "../text/line_diff.ts";
import { dataUri, type HtmlToken, tokensOf } from "./fragment.ts";
import { escaped, folded, sideBySide } from "./html.ts";
import { lineDiff, listing } from "./lines.ts";
import type { Painter } from "./painter.ts";
import { markChangedCells } from "./table_marks.ts";

/** Of a longer HTML output the plain text is shown. It is nearly always a script with its data. */
const LONGEST_HTML = 2_000_000;
const LONGEST_STORED_FORM = 100_000;

/** A result in the richest form that can be shown without running anything. */
type Display =
  & { readonly result: CellResult }
  & (
    | { readonly kind: "image"; readonly image: Image }
    | { readonly kind: "rich"; readonly tokens: readonly HtmlToken[] }
    | { readonly kind: "text" | "error" }
  );

export function outputsHtml(painter: Painter, cell: Cell): string {
  return resultsOf(cell, true).map((result) => displayHtml(painter, displayOf(painter, result))).join("");
}

export function outputsDiff(painter: Painter, older: Cell, newer: Cell): string {
  const keyOf = (line: string): string => steadyText(line, older.source !== newer.source);
  const displays = (results: readonly CellResult[]): Display[] => results.map((result) => displayOf(painter, result));
  const all = (some: readonly Display[]): string => some.map((each) => displayHtml(painter, each)).join("");
  const blocks: string[] = [];
  for (const results of stretchesOf(...resultsOfBoth(older, newer), ({ key }) => key)) {
    if (results.isSame) {
      blocks.push(folded("gap", counted(results.newer.length, "unchanged output"), all(displays(results.newer))));
      continue;
    }
    for (const alike of stretchesOf(displays(results.older), displays(results.newer), ({ kind }) => kind)) {
      if (!alike.isSame) blocks.push(sideBySide(all(alike.older), all(alike.newer)));
      else blocks.push(...alike.older.map((before, at) => displayDiff(painter, before, alike.newer[at]!, keyOf)));
    }
  }
  return blocks.join("");
}

function displayOf(painter: Painter, result: CellResult): Display {
  const { bundle, isError } = result.part;
  const image = imageIn(bundle);
  if (image) return { result, kind: "image", image };
  const html = readMultiline(bundle?.get("text/html"));
  if (html.length <= LONGEST_HTML && (/<svg\b/.test(html) || htmlToText(html) !== "")) {
    return { result, kind: "rich", tokens: tokensOf(html) };
  }
  const markup = readMultiline(bundle?.get("text/markdown") ?? bundle?.get("text/latex"));
  if (markup.trim()) return { result, kind: "rich", tokens: painter.markdownTokens(markup) };
  return { result, kind: isError ? "error" : "text" };
}

function displayHtml(painter: Painter, display: Display): string {
  if (display.kind === "image") return `<img class="plot" alt="An output's image" src="${dataUri(display.image)}">`;
  if (display.kind === "rich") return painter.rich(display.tokens);
  return `<section class="${display.kind}">${listing(painter.lines(display.result.part.text), "same")}</section>`;
}

/** The two are of one kind. */
function displayDiff(painter: Painter, older: Display, newer: Display, keyOf: (line: string) => string): string {
  const [before, after] = [older.result.part.text, newer.result.part.text];
  if ((newer.kind === "text" || newer.kind === "error") && before !== after) {
    return `<section class="text">${lineDiff(painter.lines(before), painter.lines(after), keyOf)}</section>`;
  }
  if (older.kind === "rich" && newer.kind === "rich") markChangedCells(older.tokens, newer.tokens);
  const [oldHtml, newHtml] = [displayHtml(painter, older), displayHtml(painter, newer)];
  if (oldHtml === newHtml) return newHtml + storedFormsDiff(painter, older.result, newer.result);
  if (newer.kind !== "image") return sideBySide(oldHtml, newHtml);
  return `<form class="plots">${PLOT_MODES}${sideBySide(oldHtml, newHtml)}</form>`;
}

/** The styles lay the two plots over each other, as these buttons say. */
const PLOT_MODES = `<nav>${
  [["beside", "Side by side"], ["blink", "Blink"], ["difference", "Difference"]].map(([mode, label], at) =>
    `<label><input type="radio" name="mode" value="${mode}"${at === 0 ? " checked" : ""}>${label}</label>`
  ).join("")
}</nav>`;

/** For results that look the same here, since they differ in a script, a style or a chart's data. */
function storedFormsDiff(painter: Painter, older: CellResult, newer: CellResult): string {
  const mimes = new Set([...older.forms.keys(), ...newer.forms.keys()]);
  return [...mimes].filter((mime) => older.forms.get(mime) !== newer.forms.get(mime)).map((mime) => {
    const [before, after] = [older.forms.get(mime) ?? "", newer.forms.get(mime) ?? ""];
    const isReadable = !mime.startsWith("image/") && Math.max(before.length, after.length) <= LONGEST_STORED_FORM;
    const lines = (text: string) => painter.lines(mime.endsWith("json") ? text.replaceAll(',"', ',\n"') : text);
    const summary = `Looks the same here, but differs in ${escaped(clip(mime, 80))}`;
    return isReadable
      ? folded("gap", summary, lineDiff(lines(before), lines(after)))
      : `<p class="note">${summary}</p>`;
  }).join("");
}
