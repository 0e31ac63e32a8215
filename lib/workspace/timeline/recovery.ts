/** Works out what a notebook becomes when the work that other programs' saves took away is brought back. */
import type { Content } from "../../base/content.ts";
import { NbEditError, unlessRefused } from "../../base/error.ts";
import { argument, say } from "../../base/words.ts";
import { headFileOf } from "../../git/head.ts";
import { workTreeOf } from "../../git/work_tree.ts";
import { isBegunAnew, isVersionOf } from "../../notebook/compare/begun_anew.ts";
import { mergeNotebooks } from "../../notebook/compare/merge.ts";
import { withCellsBeforeCut, withLaterCells } from "../../notebook/compare/salvage.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import { timeOf } from "../../store/files.ts";
import { withStrippedOutputs } from "./stripped_outputs.ts";
import { printed } from "../notebook_file.ts";
import { findStaleBase, type ForeignSave, latestSave, saveAfter } from "./overwrite.ts";
import { recentRevs } from "./revisions.ts";
import { openIfNotebook, type Timeline } from "./timeline.ts";
import { lastGoodOf } from "./wreck.ts";

export interface Recovery {
  readonly content: Content;
  /** The digests of the versions whose work comes back, the newest first. */
  readonly recovered: readonly string[];
  /** The tags of the conflicts that it leaves. */
  readonly conflictTags?: readonly string[];
  /** What the merge decided without a conflict. */
  readonly notes?: readonly string[];
  /** The cells that get back the outputs which git's filter stripped. */
  readonly withOutputs?: readonly number[];
  /** It makes a removal of ours again, so what it replaces must not live on in a backup. */
  readonly isRemoval?: boolean | undefined;
}

/** What an empty or cut-off file had been, when we wrote over it. */
interface WrittenWreck {
  readonly lastGood: string;
}

export function recoveryOf(timeline: Timeline): Recovery {
  if (timeline.isWrecked) return recoveryOfWreck(timeline);
  const now = timeline.now!.file.open();
  const outputsAlone = hasChangedBranch(timeline) && withStrippedOutputs(timeline.path, now);
  if (outputsAlone) {
    const { notebook, digest, indices } = outputsAlone;
    return { content: printed(notebook), recovered: [digest], withOutputs: indices };
  }
  let notebook = now;
  const [recovered, notes, conflictTags]: [string[], string[], string[]] = [[], [], []];
  /** The version that the editor had at the last save that was merged. */
  let staleBase: string | undefined;
  let isRemoval = false;
  for (const loss of unrecoveredLosses(timeline)) {
    // An editor that never reloads overwrites again and again. Anything before that is another story.
    if (recovered.length > 0 && ("lastGood" in loss || loss.saved !== staleBase)) break;
    const digest = "lastGood" in loss ? loss.lastGood : loss.left;
    const lost = timeline.open(digest);
    if (!lost) continue;
    if ("lastGood" in loss || isEmptied(timeline, loss, lost)) {
      const whole = withLaterCells(lost, now);
      if (whole) return { content: whole === lost ? timeline.find(digest)! : printed(whole), recovered: [digest] };
      continue;
    }
    staleBase = findStaleBase(timeline, loss);
    const base = staleBase && timeline.open(staleBase);
    const merged = base && mergeNotebooks({ base, ours: notebook, theirs: lost });
    if (!merged || merged.notebook === notebook) continue;
    notebook = merged.notebook;
    recovered.push(digest);
    isRemoval ||= timeline.removesBetween(staleBase, digest);
    notes.push(...merged.notes);
    conflictTags.push(...merged.conflicts.map(({ tag }) => tag));
  }
  const stripped = withStrippedOutputs(timeline.path, notebook);
  if (stripped) {
    if (!recovered.includes(stripped.digest)) recovered.push(stripped.digest);
    return { content: printed(stripped.notebook), recovered, conflictTags, notes, withOutputs: stripped.indices };
  }
  if (notebook !== now) return { content: printed(notebook), recovered, conflictTags, notes, isRemoval };
  throw new NbEditError(
    "nothing_to_recover",
    `Nothing to recover: as far as the history shows, no save took edits away from ${timeline.path}.`,
    { remedy: [say`${argument("to_rev")} goes to any of its versions. `, recentRevs(timeline)] },
  );
}

/** Whether git has left the branch of our last write. That write belongs there, and only its outputs are missed here. */
function hasChangedBranch({ path, history }: Timeline): boolean {
  const written = history.lastEvent?.time;
  const head = written && workTreeOf(path) && unlessRefused(() => headFileOf(path));
  return head ? (timeOf(head) ?? 0) > Date.parse(written) : false;
}

function recoveryOfWreck(timeline: Timeline): Recovery {
  const good = lastGoodOf(timeline);
  if (!good) {
    throw new NbEditError(
      "nothing_to_recover",
      `Nothing to recover: ${timeline.path} is empty or cut off, and neither the history nor a backup has a good version.`,
      { remedy: "Restore it from git or from .ipynb_checkpoints." },
    );
  }
  const recovered = [good.digest];
  const theirs = timeline.now && openIfNotebook(good.content, "");
  const saved = theirs && withCellsBeforeCut(theirs, timeline.now!.file.bytes);
  if (!theirs || !saved || saved === theirs) return { content: good.content, recovered };
  // The save that was cut off may have been an overwrite too.
  const save = latestSave(timeline);
  const staleBase = save?.left === good.digest && findStaleBase(timeline, save, { saved });
  const base = staleBase && timeline.open(staleBase);
  if (!base) return { content: printed(saved), recovered };
  const { notebook, conflicts, notes } = mergeNotebooks({ base, ours: saved, theirs });
  return { content: printed(notebook), recovered, conflictTags: conflicts.map(({ tag }) => tag), notes };
}

/** An editor that opens an empty file makes a new notebook of it, and we may never see the file empty. */
function isEmptied(timeline: Timeline, save: ForeignSave, left: Notebook): boolean {
  const saved = timeline.open(save.saved);
  if (!saved || !isBegunAnew(left, saved)) return false;
  // If our edits replaced most cells, the save of an editor that missed them has little of ours either.
  const digest = findStaleBase(timeline, save);
  const base = digest && timeline.open(digest);
  return !base || !isVersionOf(base, saved);
}

/** Each time that another program wrote the file after us, the newest first. */
function* unrecoveredLosses(timeline: Timeline): Generator<ForeignSave | WrittenWreck> {
  const latest = latestSave(timeline);
  if (latest) yield latest;
  const events = [...timeline.events()];
  const recovered = new Set<string>();
  for (const [at, event] of events.entries()) {
    if (event.state === "done") {
      for (const digest of event.recovered ?? []) recovered.add(digest);
    }
    const loss = event.lastGood ? { lastGood: event.lastGood } : saveAfter(events.slice(at + 1), event.before);
    if (loss && !recovered.has("lastGood" in loss ? loss.lastGood : loss.left)) yield loss;
  }
}
