/** The last steps of every write of a notebook: the file, its backup and its history. */
import type { Content } from "../../base/content.ts";
import { isBlankFile, type Memo } from "../../notebook/model/notebook.ts";
import { replaceFile } from "../../store/commit.ts";
import { History, type Replacement } from "../../store/history.ts";
import { checkNotCancelled } from "../../store/lock.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { stateFolder } from "../../store/state_folder.ts";
import { explain } from "../../store/system_errors.ts";
import { revOf } from "./notebook_file.ts";
import type { Reader } from "./reading.ts";

export interface Commit {
  readonly content: Content;
  /** What opening the new content would find. */
  readonly memo?: Memo;
  /** What the history says of the write. */
  readonly summary: string;
  /** The folder write that this one is part of. */
  readonly batch?: string;
  /** The paired script's change, for the history. The caller writes it. */
  readonly companion?: Replacement;
}

/** Writes the notebook as a new step of its history, and returns its rev. The caller holds the lock. */
export async function commit(
  reader: Reader,
  snapshot: Snapshot,
  { content, memo, ...extras }: Commit,
): Promise<string> {
  const digest = await replace(reader, snapshot, content, memo);
  if (reader.call.settings.history) {
    keepHistory(reader, snapshot, (history) => history.record(snapshot, content, digest, extras));
  }
  return revOf(digest);
}

/** Replaces the file alone, and returns its digest. */
export async function replace(reader: Reader, snapshot: Snapshot, content: Content, memo?: Memo): Promise<string> {
  const { settings, cache } = reader.call;
  checkNotCancelled(reader.call.caller.signal);
  // Empty content is usually a save that crashed, and then the backup is all that is left.
  const backup = settings.backup && !isBlankFile(snapshot.bytes);
  const { digest, warning } = await replaceFile(snapshot, content, { backup });
  cache.set(snapshot.path, { content, digest, memo });
  if (warning) reader.warn(warning);
  return digest.hex;
}

/** The edit is on disk by now, so nothing here may fail it. */
export function keepHistory(reader: Reader, snapshot: Snapshot, update: (history: History) => void): void {
  try {
    update(new History(stateFolder(), snapshot.path));
  } catch (error) {
    reader.warn(`The edit is saved, but undo is unavailable. ${explain(error, "write the undo history").message}`);
  }
}
