/** A history is not always where the next step goes: its notebook was renamed, or its state folder cannot be written. */
import { dirname } from "node:path";
import { attempt, ifPossible, removeIfPresent, writePrivate } from "../files.ts";
import { stateFolders } from "../state_folder.ts";
import { settle } from "./fates.ts";
import { History, NO_FOLDER } from "./history.ts";
import { hasNote, leaveNote } from "./notes.ts";
import { followedNote, orphansAt, pathOf } from "./renames.ts";
import { copyFile, historyRoot, stepFile, stepFolderOf } from "./step_folder.ts";

export interface HistorySearch {
  /** That of the file as it is; `undefined` if it is missing or blank, and so tells nothing. */
  readonly digest: string | undefined;
  /** Whether a history may follow its notebook from this path. */
  readonly mayFollow: (oldPath: string) => boolean;
  readonly mayWrite: boolean;
}

/** The history of the notebook at the real path `path`. */
export function findHistory(path: string, { digest, mayFollow, mayWrite }: HistorySearch): History {
  const histories: History[] = [];
  for (const state of stateFolders({ toWrite: false })) {
    const history = new History(stepFolderOf(historyRoot(state), path), path);
    if (digest !== undefined && history.lastEvent?.after === digest) return history;
    histories.push(history);
  }
  const own = histories.toSorted((a, b) => lastUse(b) - lastUse(a))[0] ?? new History(NO_FOLDER);
  if (digest === undefined) return own;
  // A notebook that has returned to an earlier name brings the later part of its history with it.
  const hasMovedOn = own.lastEvent !== undefined && hasNote(own.folder, followedNote(own.lastEvent.after));
  if (!hasMovedOn && own.headers.some(({ before }) => before === digest)) return own;
  // The temporary folder is shared by every state folder that fell back on it, so only the first is searched.
  const orphans = histories[0] ? orphansAt(dirname(histories[0].folder), digest, { mayWrite }) : [];
  return orphans.length === 1 && mayFollow(pathOf(orphans[0]!)!) ? orphans[0]! : own;
}

function lastUse({ steps }: History): number {
  const newest = steps.at(-1);
  return Number(newest && ifPossible(() => Deno.statSync(newest.path).mtime)) || 0;
}

/** Copies the steps into `folder`, after any that are there. They also stay where they were. */
export function bringHistory(from: History, folder: string): History {
  const there = new History(folder);
  settle(folder, there.listing, there.fates);
  const undone = there.undone;
  const offset = (there.steps.at(-1)?.number ?? -1) + 1;
  const made: string[] = [];
  const bring = (source: string, target: string): void => {
    made.push(target);
    Deno.copyFileSync(source, target);
  };
  try {
    if (offset > 0) {
      made.push(stepFile(folder, offset, "created").path);
      writePrivate(made[0]!, []);
    }
    for (const copy of from.listing.copies) {
      bring(copy.path, copyFile(folder, { ...copy, number: copy.number + offset }).path);
    }
    for (const { number, state, path } of from.steps) bring(path, stepFile(folder, number + offset, state).path);
  } catch (error) {
    for (const path of made) attempt(() => removeIfPresent(path));
    throw error;
  }
  for (const { number, path } of undone) Deno.renameSync(path, stepFile(folder, number, "abandoned").path);
  const left = from.lastEvent?.after;
  if (left !== undefined) leaveNote(from.folder, followedNote(left));
  return new History(folder);
}
