/** Works out what a notebook becomes when the work that others' saves took away is brought back. */
import type { Content } from "../base/content.ts";
import { NbEditError } from "../base/error.ts";
import { argument, say, toolCall } from "../base/words.ts";
import { mergeNotebooks } from "../notebook/compare/merge.ts";
import { Draft } from "../notebook/edit/draft.ts";
import type { Notebook } from "../notebook/model/notebook.ts";
import { completeConversion } from "../notebook/repair/repair.ts";
import { findStaleBase, latestSave, type Save, trailTo } from "./overwrite.ts";
import type { Past } from "./past.ts";

export interface Recovery {
  readonly content: Content;
  /** The digests of the versions whose work comes back, the newest first. */
  readonly recovered: readonly string[];
  /** The cells in the conflicts that it leaves. */
  readonly conflicts: readonly number[];
  /** What the merge decided without a conflict. */
  readonly notes: readonly string[];
}

/** What an empty or cut-off file had been, when we wrote over it. */
interface Wreck {
  readonly lastGood: string;
}

export function planRecovery(past: Past): Recovery {
  if (past.isWrecked) {
    const good = past.lastGood();
    if (good) return { content: good.content, recovered: [good.digest], conflicts: [], notes: [] };
    throw new NbEditError(
      "nothing_to_recover",
      `Nothing to recover: ${past.snapshot.path} is empty or cut off, and no backup holds a good version of it.`,
      { remedy: "Restore it from git or from .ipynb_checkpoints." },
    );
  }
  const now = past.file.open();
  let notebook = now;
  const [recovered, notes, conflictTags]: [string[], string[], string[]] = [[], [], []];
  /** The version that the editor had at the last save that was merged. */
  let staleBase: string | undefined;
  for (const loss of unrecoveredLosses(past)) {
    // An editor that never reloads overwrites again and again. Anything before that is another story.
    if (recovered.length > 0 && ("lastGood" in loss || loss.saved !== staleBase)) break;
    if ("lastGood" in loss) {
      const content = withLaterCells(past, loss.lastGood, now);
      if (content) return { content, recovered: [loss.lastGood], conflicts: [], notes: [] };
      continue;
    }
    staleBase = findStaleBase(past, loss);
    const [base, theirs] = [staleBase && past.open(staleBase), past.open(loss.ours)];
    if (!base || !theirs) continue;
    const merged = mergeNotebooks({ base, ours: notebook, theirs });
    if (merged.notebook === notebook) continue;
    notebook = merged.notebook;
    recovered.push(loss.ours);
    notes.push(...merged.notes);
    conflictTags.push(...merged.conflicts.map(({ tag }) => tag));
  }
  if (notebook === now) throw nothingToRecover(past);
  const conflicts = notebook.cells.indices().filter((at) =>
    notebook.cells.at(at).tags.some((tag) => conflictTags.includes(tag))
  );
  return { content: printed(notebook), recovered, conflicts, notes };
}

/** Each time that someone else wrote the file after us, the newest first. */
function* unrecoveredLosses(past: Past): Generator<Save | Wreck> {
  const latest = latestSave(past);
  if (latest) yield latest;
  const steps = [...past.headers("done")];
  const recovered = new Set<string>();
  for (const [at, step] of steps.entries()) {
    for (const digest of step.recovered ?? []) recovered.add(digest);
    const ours = step.lastGood ?? steps[at + 1]?.after;
    if (ours === undefined || ours === step.before || recovered.has(ours)) continue;
    yield step.lastGood
      ? { lastGood: ours }
      : { ours, saved: step.before, trails: [trailTo(ours, steps.slice(at + 1))] };
  }
}

/** The last good version, followed by the cells that were written into the emptied file. */
function withLaterCells(past: Past, lastGood: string, now: Notebook): Content | undefined {
  const good = past.open(lastGood);
  if (!good) return undefined;
  const [held, present] = [good, now].map(({ cells }) => new Set(cells.map(({ handle }) => handle))) as [
    Set<string>,
    Set<string>,
  ];
  if (held.isSubsetOf(present)) return undefined;
  const draft = new Draft(good);
  const later = now.cells.map((cell) => cell).filter(({ handle }) => !held.has(handle));
  if (later.length === 0) return past.find(lastGood);
  draft.insert(later.map((cell) => draft.adopt(cell, now)), {});
  return printed(draft.finish());
}

function printed(notebook: Notebook): Content {
  return (notebook.storage.isVersion3 ? completeConversion(notebook) : notebook).print();
}

function nothingToRecover({ snapshot }: Past): NbEditError {
  return new NbEditError(
    "nothing_to_recover",
    `Nothing to recover: as far as the history and the backup show, no save took edits away from ${snapshot.path}.`,
    { remedy: say`${toolCall("list_history")} has its versions, and ${argument("to_rev")} goes to any of them.` },
  );
}
