/** A review as HTML for people. It has no script, and loads nothing. */
import { type CellPair, type Comparison, meantChanges } from "../notebook/compare/diff.ts";
import type { Review } from "../notebook/compare/review.ts";
import { cellsSummary, noiseSummary, repeatsIn } from "../notebook/compare/summary.ts";
import { clip, counted, listRanges, listSome } from "../text/excerpts.ts";
import { cellHtml, keysHtml } from "./cells.ts";
import { escaped, folded, note } from "./html.ts";
import { Painter } from "./painter.ts";
import { STYLES } from "./styles.ts";

/** Whatever might get past the sanitiser, a browser runs nothing, and loads nothing but the images in the page. */
const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

/** The characters of HTML that are left for changed cells, and for the unchanged ones inside folds. */
export interface PageRoom {
  changed: number;
  unchanged: number;
}

/** A whole document around a body. `script` stands before the policy, and so is the only one that can run. */
export function documentOf(title: string, body: string, script = ""): string {
  return [
    "<!doctype html>",
    '<html lang="en"><head><meta charset="utf-8">',
    ...script ? [`<script>${script}</script>`] : [],
    `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<title>${escaped(title)}</title>`,
    `<style>${STYLES}</style>`,
    `</head><body>${body}</body></html>`,
    "",
  ].join("\n");
}

export async function reviewBody(review: Review, limits: Readonly<PageRoom>): Promise<string> {
  const painter = await Painter.load();
  const room = { ...limits };
  const notebooks: string[] = [];
  for await (const notebook of review.notebooks) {
    if ("error" in notebook) {
      notebooks.push(folded("notebook", titleOf(notebook.path, "not compared"), note(notebook.error.message)));
      continue;
    }
    const { path, status, older, comparison } = notebook;
    const what = status === "renamed" ? `renamed from ${older?.path}` : status === "changed" ? "" : status;
    const title = titleOf(path, what) + `<span class="tally">${escaped(cellsSummary(comparison))}</span>`;
    const isOpen = status !== "deleted" || !review.isFolder;
    notebooks.push(folded("notebook", title, notebookHtml(painter, comparison, room), isOpen));
  }
  const subject = review.isFolder ? `${counted(notebooks.length, "notebook")} changed in ${review.path}` : "Changes";
  const header = `<header><h1>${escaped(subject)}</h1>` +
    `<span><code>${escaped(review.from)}</code> → <code>${escaped(review.to)}</code></span>` +
    '<label><input type="checkbox" id="outputs" checked>Outputs</label></header>';
  return `<main>${header}${notebooks.join("\n")}</main>`;
}

function titleOf(path: string, status: string): string {
  return `<h2>${escaped(path)}</h2>${status && `<span class="badge">${escaped(status)}</span>`}`;
}

function notebookHtml(painter: Painter, comparison: Comparison, room: PageRoom): string {
  const { older, newer, ownChanges, pairs } = comparison;
  const parts = meantChanges(ownChanges).map((change) => keysHtml(painter, change, older.metadata, newer.metadata));
  const { lines, covered } = repeatsIn(comparison);
  parts.push(...lines.map((line) => `<p class="keys">${escaped(line)}</p>`));
  const leftOut: number[] = [];
  let unchanged: CellPair[] = [];
  let section = "";
  for (const pair of pairs) {
    if (pair.newIndex !== undefined) section = newer.cells.at(pair.newIndex).headings.at(-1)?.text ?? section;
    if (meantChanges(pair.changes).every((change) => covered.has(change))) {
      unchanged.push(pair);
      continue;
    }
    const html = room.changed > 0 ? cellHtml(painter, comparison, pair, section) : "";
    const fits = html !== "" && html.length <= room.changed;
    // A cell that is too large halves the room at most, so smaller ones still show, and the wasted work soon ends.
    room.changed -= fits ? html.length : Math.min(html.length, room.changed / 2 + 1);
    if (!fits) leftOut.push(pair.newIndex ?? pair.oldIndex!);
    parts.push(unchangedHtml(painter, comparison, unchanged, room), fits ? html : "");
    unchanged = [];
  }
  parts.push(unchangedHtml(painter, comparison, unchanged, room));
  if (leftOut.length > 0) {
    parts.unshift(`<p class="warning">Too large to show here: the changes of cells ${listRanges(leftOut)}.</p>`);
  }
  const noise = noiseSummary(comparison);
  return parts.join("\n") + (noise && note(`Not shown: ${noise}.`));
}

function unchangedHtml(painter: Painter, comparison: Comparison, pairs: readonly CellPair[], room: PageRoom): string {
  if (pairs.length === 0) return "";
  const cells: string[] = [];
  for (const pair of pairs) {
    const html = room.unchanged > 0 ? cellHtml(painter, comparison, pair) : "";
    room.unchanged -= html.length;
    if (room.unchanged <= 0) break;
    cells.push(html);
  }
  if (cells.length < pairs.length) {
    cells.push(note(`${counted(pairs.length - cells.length, "cell")} left out for size`));
  }
  const headings = pairs.flatMap(({ newIndex }) => comparison.newer.cells.at(newIndex!).headings);
  const hint = listSome(headings.map(({ text }) => clip(text, 40)), 3);
  const hasRepeats = pairs.some(({ changes }) => meantChanges(changes).length > 0);
  const label = hasRepeats
    ? `${counted(pairs.length, "cell")} with no other change`
    : counted(pairs.length, "unchanged cell");
  const summary = `${label}<span class="section">${escaped(hint)}</span>`;
  return folded("fold", summary, cells.join("\n"));
}
