/** Notices that someone else's save has taken our edits away, or has left the file empty or cut off. */
import { NbEditError } from "../base/error.ts";
import { say, toolCall, type Words } from "../base/words.ts";
import { countLostEdits, isUnrelated } from "../notebook/compare/lost_edits.ts";
import { backupPath } from "../store/commit.ts";
import { attempt } from "../store/files.ts";
import type { StepHeader } from "../store/step_file.ts";
import type { Settings } from "./call.ts";
import { revOf } from "./notebook_file.ts";
import type { Past } from "./past.ts";

/** How much of the history a call looks through merely to warn. */
const MOST_BYTES_TO_WARN = 256 * 2 ** 20;
const RECOVER: Words = toolCall("undo_edit", { recover: true });

/** A save by someone else, by the digests of what it replaced and of what it wrote. */
export interface Save {
  readonly ours: string;
  readonly saved: string;
  /** What our edits led through to `ours`, the nearest first. The editor may have had any of these. */
  readonly trails: readonly (readonly string[])[];
}

/** The save that the file is as it stands, unless it is as we left it. */
export function latestSave(past: Past): Save | undefined {
  const [ours, saved] = [past.lastLeft, past.snapshot.digest.hex];
  if (ours === undefined || ours === saved) return undefined;
  // An undo is an edit too, and an editor that missed it saves what was undone.
  const undone = past.headers("undone").map(({ before, after }) => ({ before: after, after: before }));
  return { ours, saved, trails: [trailTo(ours, past.headers("done")), trailTo(ours, undone)] };
}

/** The versions before `digest`, as far back as the steps follow each other without someone else's save. */
export function trailTo(digest: string, steps: Iterable<Pick<StepHeader, "before" | "after">>): string[] {
  const trail: string[] = [];
  for (const { before, after } of steps) {
    if (after !== (trail.at(-1) ?? digest)) break;
    trail.push(before);
  }
  return trail;
}

/** The digest of the version that the editor had, if its save took edits away. */
export function findStaleBase(past: Past, save: Save, { mostBytes = Infinity } = {}): string | undefined {
  if (save.trails.flat().includes(save.saved)) return past.open(save.saved) && save.saved;
  const saved = past.open(save.saved);
  const ours = saved && past.open(save.ours);
  if (!saved || !ours) return undefined;
  const mostVersions = Math.max(1, Math.floor(mostBytes / past.snapshot.bytes.length));
  let best: { digest?: string; lost: number } = { lost: 1 };
  for (const trail of save.trails) {
    for (const digest of trail.slice(0, mostVersions)) {
      const before = past.open(digest);
      const lost = before ? countLostEdits({ before, ours, saved }) : "kept";
      if (lost === "kept") break;
      // Of equals the older, so that an edit which the user has changed too becomes a conflict and is not dropped.
      if (lost >= best.lost) best = { digest, lost };
    }
  }
  return best.digest;
}

/** Another notebook that was put at the path comes from no editor that missed our edits. */
function isOverwrite(past: Past, save: Save): boolean {
  const digest = findStaleBase(past, save, { mostBytes: MOST_BYTES_TO_WARN });
  if (digest === undefined) return false;
  if (digest === save.saved) return true;
  const [base, saved] = [past.open(digest), past.open(save.saved)];
  return !(base && saved && isUnrelated(base, saved));
}

/** For every call on the notebook up to our next write. */
export function overwriteWarning(past: Past, { history, readOnly }: Settings): Words | undefined {
  const save = history && latestSave(past);
  if (!save) return undefined;
  // Most saves are ordinary ones, and many reads may follow before we write again.
  const note = `ordinary ${save.ours} ${save.saved}`;
  if (past.history.hasNote(note) || past.isWrecked) return undefined;
  if (!isOverwrite(past, save)) {
    if (!readOnly) attempt(() => past.history.leaveNote(note));
    return undefined;
  }
  // A read takes no lock, so the history may tell of a write of ours that came after it.
  if (!past.snapshot.isInfoCurrent()) return undefined;
  return [
    `Edits made with nb-edit (rev ${revOf(save.ours)}) were overwritten: someone saved an older version of `,
    say`${past.snapshot.path}, as an editor does that has not reloaded it. ${RECOVER} merges them back in. `,
    "A checkout or a deliberate revert looks the same, so ask the user first.",
  ];
}

export function emptyFileWarning(past: Past, settings: Settings): Words | undefined {
  const remedy = wreckRemedy(past, settings);
  return remedy && [`${past.snapshot.path} was empty, perhaps from a save that crashed. `, remedy];
}

/** The error of a file that does not open, with the way back if the file is cut off and there is one. */
export function withWayBack(error: NbEditError, past: Past, settings: Settings): NbEditError {
  const remedy = past.isWrecked && wreckRemedy(past, settings);
  return remedy ? new NbEditError(error.code, error.finding, { remedy, place: error.place }) : error;
}

function wreckRemedy(past: Past, { history }: Settings): Words | undefined {
  const good = past.lastGood();
  if (!good) return undefined;
  const backup = backupPath(past.snapshot.path);
  if (!history) return `Its backup is ${backup}: copy that back if you need it.`;
  return say`${RECOVER} restores its last good version, rev ${revOf(good.digest)}, from the history and ${backup}.`;
}
