/** The way back from a file that is deleted, empty or cut off. */
import { Content } from "../../base/content.ts";
import { NbEditError } from "../../base/error.ts";
import { say, toolCall, type Words } from "../../base/words.ts";
import { isUnrelated } from "../../notebook/compare/lost_edits.ts";
import { isWreck } from "../../notebook/compare/salvage.ts";
import { backupPath, readCopy } from "../../store/copies.ts";
import { lstatIfPresent } from "../../store/files.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Settings } from "../call.ts";
import { revOf } from "../notebook_file.ts";
import { findStaleBase, saveAfter } from "./overwrite.ts";
import { openIfNotebook, type PastVersion, type Timeline } from "./timeline.ts";

/** The newest version that is neither empty nor cut off: our last one if the steps lead there, else the backup. */
export function lastGoodOf(timeline: Timeline): PastVersion | undefined {
  const newer = newerBackupOf(timeline);
  if (newer && buildsOnOurs(newer, timeline)) return newer;
  for (const digest of candidatesIn(timeline)) {
    const content = timeline.find(digest);
    if (content && !isWreck(content.joined())) return { digest, content };
  }
  const copy = readCopy(backupPath(timeline.path));
  return copy && !isWreck(copy.bytes) ? versionIn(copy) : undefined;
}

function* candidatesIn(timeline: Timeline): Generator<string> {
  const { history } = timeline;
  // An undo can lead back to a wreck, and what was written into that is not the last good version.
  const undone = history.undone[0] && history.headerOf(history.undone[0]);
  if (undone?.lastGood && undone.before === timeline.lastLeft) yield undone.lastGood;
  for (const { after, before } of timeline.events()) yield* [after, before];
}

/** The backup, if it is a notebook that came after the last step, as from a write that kept no history. */
export function newerBackupOf(timeline: Timeline): PastVersion | undefined {
  const copy = readCopy(backupPath(timeline.path));
  if (!copy || isWreck(copy.bytes) || timeline.digests().includes(copy.digest.hex)) return undefined;
  const newest = timeline.history.steps.at(-1);
  const step = newest && lstatIfPresent(newest.path);
  // `ctime` tells when a file became the backup, but only to the second.
  const isOlder = Number(step?.mtime) > Number(copy.info.mtime) && Number(step?.ctime) >= Number(copy.info.ctime);
  const version = versionIn(copy);
  return !isOlder && openIfNotebook(version.content, "") ? version : undefined;
}

function buildsOnOurs({ digest, content }: PastVersion, timeline: Timeline): boolean {
  const save = saveAfter([...timeline.events()], digest);
  const [ours, saved] = [save && timeline.open(save.left), openIfNotebook(content, "")];
  if (!save || !ours || !saved) return true;
  if (isUnrelated(ours, saved)) return false;
  const staleBase = findStaleBase(timeline, save, { saved });
  // No editor is stale for lacking what was written into an empty file.
  return staleBase === undefined || timeline.open(staleBase)?.storage.isBlank === true;
}

function versionIn({ digest, bytes }: Snapshot): PastVersion {
  return { digest: digest.hex, content: Content.of(bytes) };
}

export function emptyFileWarning(timeline: Timeline, settings: Settings): Words | undefined {
  const remedy = wayBack(timeline, settings);
  return remedy && [`${timeline.path} was empty, perhaps from a save that crashed. `, remedy];
}

/** The error of a file that does not open, with the way back if the file is a wreck and there is one. */
export function withWayBack(error: NbEditError, timeline: Timeline, settings: Settings): NbEditError {
  const remedy = timeline.isWrecked && wayBack(timeline, settings);
  return remedy ? new NbEditError(error.code, error.finding, { remedy, place: error.place }) : error;
}

export function wayBack(timeline: Timeline, { history }: Settings): Words | undefined {
  const good = lastGoodOf(timeline);
  if (!good) return undefined;
  const recover = toolCall("undo_edit", { recover: true });
  if (!history) return say`Without --no-history, ${recover} restores its last good version.`;
  const source = timeline.digests().includes(good.digest) ? "the history" : backupPath(timeline.path);
  return say`${recover} restores its last good version, rev ${revOf(good.digest)}, from ${source}.`;
}
