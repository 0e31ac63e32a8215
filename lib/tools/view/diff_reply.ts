/** The reply of `diff_notebook`. */
import { say, toolCall, type Words } from "../../base/words.ts";
import { type Change, changeText, noiseSummary } from "../../notebook/compare/diff.ts";
import { resultChanges } from "../../notebook/compare/result_changes.ts";
import type { NotebookReview, Review, ReviewStatus, VersionName } from "../../notebook/compare/review.ts";
import { counted, listSome } from "../../text/excerpts.ts";
import { type Audience, cutToBytes, type Page } from "./page.ts";
import { type Paged, pageOf, someOf } from "./paging.ts";
import { diffTone } from "./preview.ts";
import { type Reply, replyWith, type View } from "./reply.ts";

const PAGE_SIZE = 200;
const LONGEST_DIFF_BYTES = 8000;
const MOST_NOTEBOOKS_NAMED = 100;
const SOURCE_KINDS: readonly Change["kind"][] = ["source", "added", "removed", "type", "moved"];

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
}

export async function diffReply(review: Review, start: number): Promise<Reply<DiffResult>> {
  const notebooks: ChangedNotebook[] = [];
  const skipped: { path: string; code: string }[] = [];
  let changes: ShownChange[] = [];
  for await (const notebook of review.notebooks) {
    const { path } = notebook;
    if ("error" in notebook) {
      skipped.push({ path, code: notebook.error.code });
      continue;
    }
    const { status, older } = notebook;
    const isWhole = review.isFolder && (status === "added" || status === "deleted");
    const own = isWhole ? [] : shownChanges(notebook);
    const summary = isWhole ? counted(notebook.comparison.pairs.length, "cell") : summaryOf(notebook, own);
    notebooks.push({ path, status, ...(status === "renamed" && { old_path: older?.path }), summary });
    for (const change of own) changes.push(review.isFolder ? { path, ...change } : change);
  }
  if (review.isFolder) changes = changes.toSorted((a, b) => rankOf(a) - rankOf(b));
  return replyWith(DIFF_VIEW, { ...review, start, notebooks, skipped, changes });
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
  text: (data, page) => data.isFolder ? addFolder(data, page) : addNotebook(data, page),
};

function addNotebook({ from, to, start, notebooks: [notebook], changes }: DiffData, page: Page): void {
  const shown = changes.filter(({ incidental }) => !incidental);
  const status = notebook?.status === "changed" ? "" : ` The notebook was ${notebook?.status}.`;
  page.add(`${counted(shown.length, "change")} from ${from} to ${to}: ${notebook?.summary}.${status}`, "dim");
  page.addList(shown, start, (change) => shownText(change, page), diffTone);
}

/** The notebooks and their changes are one list, so that `start` reads on in either. */
function addFolder({ from, to, start, notebooks, skipped, changes }: DiffData, page: Page): void {
  page.add(`${counted(notebooks.length, "notebook")} changed from ${from} to ${to}`, "dim");
  const lines = [
    ...notebooks.map(({ path, status, old_path, summary }) =>
      `${path}: ${status}${old_path ? ` from ${old_path}` : ""}: ${summary}`
    ),
    ...skipped.map(({ path, code }) => `${path}: not compared (${code})`),
  ];
  const items = [...lines, ...changes.filter(({ incidental }) => !incidental)];
  const textOf = (item: string | ShownChange): string =>
    typeof item === "string" ? item : `${item.path} ${shownText(item, page)}`;
  page.addList(items, start, textOf, diffTone);
}

function rankOf({ kind, incidental }: Change): number {
  if (incidental) return 2;
  return SOURCE_KINDS.includes(kind) ? 0 : 1;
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

/** Counts cells by what happened to them, and folds the noise of a rerun. */
function summaryOf({ comparison: { pairs } }: NotebookReview, changes: readonly Change[]): string {
  const kindsOfCells = pairs.map((pair) =>
    pair.changes.filter(({ incidental }) => !incidental).map(({ kind }) => kind)
  );
  const count = (test: (kinds: Change["kind"][]) => boolean): number => kindsOfCells.filter(test).length;
  const having = (kind: Change["kind"]): number => count((kinds) => kinds.includes(kind));
  const tallies: [number, string][] = [
    [having("source"), "edited"],
    [having("added"), "added"],
    [having("removed"), "removed"],
    [having("moved"), "moved"],
    [having("outputs"), "with other results"],
    [count((kinds) => kinds.length === 0), "unchanged"],
  ];
  const cells = tallies.filter(([amount]) => amount > 0).map(([amount, what]) => `${amount} ${what}`);
  const noise = noiseSummary(changes);
  return `cells ${cells.join(", ") || "0"}${noise && `; not shown: ${noise}`}`;
}

function shownText(change: ShownChange, audience: Audience): string {
  const { output, images, show_old, show_new } = change;
  const imageLine = (which: string, positions: readonly number[] = [], call?: ImageCall): Words[] => {
    if (positions.length === 0) return [];
    const named = `${which} ${positions.length === 1 ? "image" : "images"} ${listSome(positions)}`;
    return [call ? say`${named}: ${toolCall("read_output", { ...call })}` : named];
  };
  const imageLines = [...imageLine("old", images?.old, show_old), ...imageLine("new", images?.new, show_new)];
  return [
    changeText(change),
    ...output ? ["its output:", output] : [],
    ...imageLines.map((words) => ` ${audience.spell(words)}`),
  ].join("\n");
}
