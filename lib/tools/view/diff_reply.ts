/** The reply of `diff_notebook`. */
import { toolCall } from "../../base/words.ts";
import { type Change, changeText, isOfContent, meantChanges } from "../../notebook/compare/diff.ts";
import { resultChanges } from "../../notebook/compare/result_changes.ts";
import type { NotebookReview, Review, ReviewStatus, VersionName } from "../../notebook/compare/review.ts";
import { cellsSummary, noiseSummary, repeatsIn } from "../../notebook/compare/summary.ts";
import { counted, listSome } from "../../text/excerpts.ts";
import { cutToBytes, type Page } from "./page.ts";
import { type Paged, pageOf, someOf } from "./paging.ts";
import { diffTone } from "./preview.ts";
import { type Reply, replyWith, type View } from "./reply.ts";

const PAGE_SIZE = 200;
const LONGEST_DIFF_BYTES = 8000;
const MOST_NOTEBOOKS_NAMED = 100;

/** The arguments with which `read_output` shows a version's images, from the first that differs. */
export interface ImageCall extends VersionName {
  readonly index: number;
  readonly first_image?: number;
}

/** A change, with what a reviewer needs of the results. */
export interface ShownChange extends Change {
  /** Set in a folder. */
  readonly path?: string;
  /** The text of an added cell's outputs, in brief. */
  readonly output?: string;
  /** The images that differ, by their positions in the cell from 0. */
  readonly images?: { readonly old: readonly number[]; readonly new: readonly number[] };
  readonly show_old?: ImageCall;
  readonly show_new?: ImageCall;
}

/** One notebook of a folder that differs. */
export interface ChangedNotebook {
  readonly path: string;
  readonly status: ReviewStatus;
  readonly old_path?: string;
  readonly summary: string;
}

/** What `diff_notebook` replies. */
export interface DiffResult {
  from: string;
  to: string;
  /** Set for a folder. */
  notebooks?: Paged<ChangedNotebook>;
  /** A folder's notebooks of which a version does not open, each with its error code. */
  skipped?: Paged<{ path: string; code: string }>;
  changes: Paged<ShownChange>;
}

interface DiffData extends Pick<Review, "from" | "to" | "isFolder"> {
  readonly start: number;
  readonly notebooks: readonly ChangedNotebook[];
  readonly skipped: readonly { path: string; code: string }[];
  readonly changes: readonly ShownChange[];
  /** For the text: lines that each stand for many changes, and the changes that are told one by one. */
  readonly repeats: readonly string[];
  readonly singles: readonly ShownChange[];
}

export async function diffReply(review: Review, start: number): Promise<Reply<DiffResult>> {
  const notebooks: ChangedNotebook[] = [];
  const skipped: { path: string; code: string }[] = [];
  const [changes, singles]: [ShownChange[], ShownChange[]] = [[], []];
  const repeats: string[] = [];
  for await (const notebook of review.notebooks) {
    const { path } = notebook;
    if ("error" in notebook) {
      skipped.push({ path, code: notebook.error.code });
      continue;
    }
    const { status, older } = notebook;
    const isWhole = review.isFolder && (status === "added" || status === "deleted");
    const summary = isWhole ? counted(notebook.comparison.pairs.length, "cell") : summaryOf(notebook, review.isFolder);
    notebooks.push({ path, status, ...(status === "renamed" && { old_path: older?.path }), summary });
    if (isWhole) continue;
    const { lines, covered } = repeatsIn(notebook.comparison);
    repeats.push(...lines.map((line) => review.isFolder ? `${path} ${line}` : line));
    for (const change of shownChanges(notebook)) {
      changes.push(review.isFolder ? { path, ...change } : change);
      if (!change.incidental && !covered.has(change)) singles.push(changes.at(-1)!);
    }
  }
  for (const list of review.isFolder ? [changes, singles] : []) list.sort((a, b) => rankOf(a) - rankOf(b));
  const data = { ...review, start, notebooks, skipped, changes, repeats, singles };
  return replyWith(DIFF_VIEW, data, { revForView: review.lastingRev });
}

const DIFF_VIEW: View<DiffData, DiffResult> = {
  json: ({ from, to, isFolder, start, notebooks, skipped, changes }, audience) => ({
    from,
    to,
    ...(isFolder && {
      notebooks: someOf(notebooks, audience.most(MOST_NOTEBOOKS_NAMED)),
      skipped: someOf(skipped, audience.most(MOST_NOTEBOOKS_NAMED)),
    }),
    changes: pageOf(changes, start, audience.most(PAGE_SIZE), (change) => (
      { ...change, diff: change.diff && cutToBytes(change.diff, audience.most(LONGEST_DIFF_BYTES)) }
    )),
  }),
  text(data, page) {
    page.add(headline(data), "dim");
    // These are one list, so that `start` reads on in any part of it.
    const items = [...data.isFolder ? notebookLines(data) : [], ...data.singles, ...data.repeats];
    page.addList(items, data.start, (item) => typeof item === "string" ? item : shownText(item, page), diffTone);
  },
};

function headline({ from, to, isFolder, notebooks, changes }: DiffData): string {
  if (isFolder) return `${counted(notebooks.length, "notebook")} changed from ${from} to ${to}`;
  const { status, summary } = notebooks[0]!;
  const whole = status === "changed" ? "" : ` The notebook was ${status}.`;
  return `${counted(meantChanges(changes).length, "change")} from ${from} to ${to}: ${summary}.${whole}`;
}

function notebookLines({ notebooks, skipped }: DiffData): string[] {
  const statusOf = ({ status, old_path }: ChangedNotebook): string =>
    status === "changed" ? "" : `${status}${old_path ? ` from ${old_path}` : ""}, `;
  return [
    ...notebooks.map((notebook) => `${notebook.path}: ${statusOf(notebook)}${notebook.summary}`),
    ...skipped.map(({ path, code }) => `${path}: not compared (${code})`),
  ];
}

function rankOf(change: Change): number {
  if (change.incidental) return 2;
  return isOfContent(change) ? 0 : 1;
}

function shownChanges({ comparison, older, newer }: NotebookReview): ShownChange[] {
  const shown: ShownChange[] = [...comparison.ownChanges];
  for (const { oldIndex, newIndex, changes } of comparison.pairs) {
    for (const change of changes) {
      const before = oldIndex === undefined ? undefined : comparison.older.cells.at(oldIndex);
      const after = newIndex === undefined ? undefined : comparison.newer.cells.at(newIndex);
      // Outputs that were cleared or removed with their cell are no new result, so their summary is enough.
      const hasResults = change.kind === "added" ? change.summary : change.kind === "outputs" && !change.incidental;
      if (!hasResults || !after?.outputs.length) {
        shown.push(change);
        continue;
      }
      const { diff, oldImages, newImages } = resultChanges(before, after);
      shown.push({
        ...change,
        ...(diff && (before ? { diff } : { output: diff.replace(/^@@.*\n/, "") })),
        ...(oldImages.length + newImages.length > 0 && { images: { old: oldImages, new: newImages } }),
        ...(older && oldImages.length > 0 && { show_old: imageCall(older, oldIndex!, oldImages) }),
        ...(newer && newImages.length > 0 && { show_new: imageCall(newer, newIndex!, newImages) }),
      });
    }
  }
  return shown;
}

function imageCall(version: VersionName, index: number, [first]: readonly number[]): ImageCall {
  return { ...version, index, ...(first !== 0 && { first_image: first }) };
}

/** In a folder, the noise is named only where it is all that has changed. */
function summaryOf({ comparison }: NotebookReview, isInFolder: boolean): string {
  const hasNews = comparison.pairs.some(({ changes }) => meantChanges(changes).length > 0);
  const noise = isInFolder && hasNews ? "" : noiseSummary(comparison);
  return cellsSummary(comparison) + (noise && `; not shown: ${noise}`);
}

function shownText(change: ShownChange, page: Page): string {
  const { path, output, images, show_old, show_new } = change;
  const imageLine = (which: string, positions: readonly number[] = [], call?: ImageCall): string[] => {
    if (positions.length === 0) return [];
    // Where `read_output` is not listed, the call is spelt as nothing.
    const spelt = call && page.spell(toolCall("read_output", { ...call }));
    return [
      ` ${which} ${positions.length === 1 ? "image" : "images"} ${listSome(positions)}${spelt ? `: ${spelt}` : ""}`,
    ];
  };
  return [
    (path === undefined ? "" : `${path} `) + changeText(change),
    ...output ? ["its output:", output] : [],
    ...imageLine("old", images?.old, show_old),
    ...imageLine("new", images?.new, show_new),
  ].join("\n");
}
