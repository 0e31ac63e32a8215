/** Notices that someone else's save has taken our edits away. */
import { unlessRefused } from "../../base/error.ts";
import { say, toolCall, type Words } from "../../base/words.ts";
import { isInIndex } from "../../git/index_file.ts";
import { workTreeOf } from "../../git/work_tree.ts";
import { isUnrelated, weighEdits } from "../../notebook/compare/lost_edits.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import type { HistoryEvent } from "../../store/history/history.ts";
import { hasNote, leaveNote } from "../../store/history/notes.ts";
import { isUntouched } from "../../store/snapshot.ts";
import type { Settings } from "../call.ts";
import { revOf } from "../notebook_file.ts";
import type { Timeline } from "./timeline.ts";

/** How much of the history a call looks through merely to warn. */
const MOST_BYTES_TO_WARN = 256 * 2 ** 20;

/** A save by another program. Versions are named by their digests. */
export interface ForeignSave {
  /** The version of ours that it replaced. */
  readonly left: string;
  readonly saved: string;
  /** Each leads back from `left` through our edits. The editor may have had any of these versions. */
  readonly trails: readonly (readonly string[])[];
}

/** `events` are those before the save, newest first. */
export function saveAfter(events: readonly HistoryEvent[], saved: string): ForeignSave | undefined {
  const left = events[0]?.after;
  if (left === undefined || left === saved) return undefined;
  const run = unbrokenRun(events);
  // An undo is an edit too, and an editor that missed it saves what was undone.
  const firstWrite = run.findIndex(({ state }) => state !== "travel");
  const undos = firstWrite < 0 ? run : run.slice(0, firstWrite);
  const trailOf = (edits: readonly HistoryEvent[]): string[] =>
    withoutLoops([left, ...edits.map(({ before }) => before)]);
  const trails = [trailOf(run), undos.map(({ before }) => before)];
  // An editor whose save crashed still has its old version, and tries again after we have recovered the file.
  if (run.some(mendsWreck)) {
    const bridged = events.map((event) => mendsWreck(event) ? { ...event, before: event.lastGood! } : event);
    trails.push(trailOf(unbrokenRun(bridged)));
  }
  return { left, saved, trails };
}

/** Those that changed the notebook, back to the last time that another program wrote it. */
function unbrokenRun(events: readonly HistoryEvent[]): HistoryEvent[] {
  const gap = events.findIndex((event, at) => at > 0 && event.after !== events[at - 1]!.before);
  return (gap < 0 ? events : events.slice(0, gap)).filter(({ before, after }) => before !== after);
}

function mendsWreck({ lastGood, recovered = [] }: HistoryEvent): boolean {
  return lastGood !== undefined && recovered.includes(lastGood);
}

/** The versions after the first, without the writes that were undone again. */
function withoutLoops(versions: readonly string[]): string[] {
  const trail: string[] = [];
  for (let at = 0; at < versions.length; at = versions.lastIndexOf(versions[at]!) + 1) trail.push(versions[at]!);
  return trail.slice(1);
}

/** The save that the file is as it stands, unless it is as we left it. */
export function latestSave(timeline: Timeline): ForeignSave | undefined {
  return timeline.lastLeft === timeline.digest ? undefined : saveAfter([...timeline.events()], timeline.digest);
}

export interface StaleBaseOptions {
  readonly mostVersions?: number;
  /** In place of the version that was saved. */
  readonly saved?: Notebook;
}

/** The digest of the version that the editor had, if its save took edits away. */
export function findStaleBase(
  timeline: Timeline,
  save: ForeignSave,
  options: StaleBaseOptions = {},
): string | undefined {
  if (save.trails.flat().includes(save.saved)) return timeline.open(save.saved) && save.saved;
  const saved = options.saved ?? timeline.open(save.saved);
  const ours = saved && timeline.open(save.left);
  if (!saved || !ours) return undefined;
  let best: { digest?: string; lostLines: number } = { lostLines: 1 };
  for (const trail of save.trails) {
    let lostLater = 0;
    for (const digest of trail.slice(0, options.mostVersions)) {
      const before = timeline.open(digest);
      if (!before) break;
      const { lost, kept, lostLines } = weighEdits({ before, ours, saved });
      // The user can make one of our changes by themselves. Where most of a write is there, the editor had it.
      if (kept > Math.max(0, lost - lostLater)) break;
      // Of equals the older, so that an edit which the user has changed too becomes a conflict and is not dropped.
      if (lostLines >= best.lostLines) best = { digest, lostLines };
      if (kept > 0) break;
      lostLater = lost;
    }
  }
  return best.digest;
}

/** Another notebook that was put at the path comes from no editor that missed our edits. */
function isOverwrite(timeline: Timeline, save: ForeignSave, size: number): boolean {
  const digest = findStaleBase(timeline, save, { mostVersions: Math.max(1, Math.floor(MOST_BYTES_TO_WARN / size)) });
  if (digest === undefined) return false;
  if (digest === save.saved) return true;
  const [base, saved] = [timeline.open(digest), timeline.open(save.saved)];
  return !(base && saved && isUnrelated(base, saved));
}

/** For every call on the notebook up to our next write. After a checkout it comes once, unless it is `isAskedFor`. */
export function overwriteWarning(
  timeline: Timeline,
  { history, readOnly }: Settings,
  { isAskedFor = false } = {},
): Words | undefined {
  const left = history ? timeline.lastLeft : undefined;
  if (!timeline.now || left === undefined || left === timeline.digest) return undefined;
  // Most saves are ordinary ones, and many reads may follow before we write again.
  const note = `ordinary ${left} ${timeline.digest}`;
  if (hasNote(timeline.history.folder, note) || timeline.isWrecked) return undefined;
  const { info } = timeline.now.snapshot;
  const told = `told ${left} ${timeline.digest} ${Number(info.mtime)}`;
  if (!isAskedFor && hasNote(timeline.history.folder, told)) return undefined;
  if (!isOverwrite(timeline, latestSave(timeline)!, info.size)) {
    if (!readOnly) leaveNote(timeline.history.folder, note);
    return undefined;
  }
  // A read takes no lock, so the history may tell of a write of ours that came after it.
  if (!isUntouched(timeline.path, info)) return undefined;
  const recover = toolCall("undo_edit", { recover: true });
  if (isAtGitsVersion(timeline.path, timeline.now.file.bytes)) {
    if (!readOnly) leaveNote(timeline.history.folder, told);
    return [
      `${timeline.path} is back at git's version, without the last edits made with nb-edit (rev ${revOf(left)}). `,
      say`If they are still wanted, ${recover} brings them back.`,
    ];
  }
  return [
    `Edits made with nb-edit (rev ${revOf(left)}) were overwritten: someone saved an older version of `,
    `${timeline.path}, as an editor does that has not reloaded it. `,
    say`${recover} merges them back in. `,
    "A checkout or a deliberate revert looks the same, so ask the user first.",
  ];
}

/** Where git cannot be asked, the file counts as an editor's save. */
function isAtGitsVersion(path: string, bytes: Uint8Array): boolean {
  return workTreeOf(path) !== undefined && unlessRefused(() => isInIndex(path, bytes)) === true;
}
