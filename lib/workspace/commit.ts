/** The last steps of every write of a notebook: the file, its backup and its history. The caller holds the lock. */
import type { Content } from "../base/content.ts";
import { NbEditError } from "../base/error.ts";
import { isBlankFile, type Memo } from "../notebook/model/notebook.ts";
import { backupPath, createFile, replaceFile } from "../store/commit.ts";
import { lastGoodPath, readCopy } from "../store/copies.ts";
import { attempt } from "../store/files.ts";
import { History, type StepExtras } from "../store/history.ts";
import { MAX_WRITE_BYTES } from "../store/history_budget.ts";
import type { Replacement } from "../store/journey.ts";
import { checkNotCancelled, withLock } from "../store/lock.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { stateFolder } from "../store/state_folder.ts";
import type { Conclude } from "../store/step_folder.ts";
import { explain } from "../store/system_errors.ts";
import { revOf } from "./notebook_file.ts";
import type { Past } from "./past.ts";
import type { Reader } from "./reading.ts";

export interface Commit extends Pick<StepExtras, "batch" | "recovered"> {
  readonly content: Content;
  /** What opening the new content would find. */
  readonly memo?: Memo;
  /** What the history says of the write. */
  readonly summary: string;
  /** The paired script's change, for the history. The caller writes it. */
  readonly companion?: Replacement;
  /** Refuse the write unless the backup or the history keeps what it replaces. */
  readonly mustKeep?: boolean;
}

/** Writes the notebook as a new step of its history, and returns its rev. */
export function commit(reader: Reader, snapshot: Snapshot, request: Commit): Promise<string> {
  const { content, memo, mustKeep = false, ...extras } = request;
  const { history, backup } = reader.call.settings;
  const past = reader.pastOf(snapshot);
  const isKeptAnyway = past.isWrecked ? isBlankFile(snapshot.bytes) && !extras.companion : backup;
  const isPrecious = mustKeep && !isKeptAnyway;
  if (isPrecious && !history) throw cannotKeep(snapshot, "--no-history is set.");

  const begin = (digest: string): Conclude | undefined => {
    if (!history) return undefined;
    const lastGood = past.isWrecked ? past.lastGood()?.digest : undefined;
    const { isTooLarge, conclude } = past.history.begin(snapshot, content, digest, { ...extras, lastGood });
    if (!isTooLarge) return conclude;
    const excess = `too large for the undo history, which keeps ${MAX_WRITE_BYTES / 2 ** 20} MiB of one write.`;
    if (isPrecious) {
      conclude("failed");
      throw cannotKeep(snapshot, `the change is ${excess}`);
    }
    const hope = `It can be undone only until the next write replaces ${backupPath(snapshot.path)}.`;
    reader.warn(`This edit is ${excess} ${backup && !past.isWrecked ? hope : "It cannot be undone."}`);
    return conclude;
  };
  return replace(reader, past, { content, memo, begin, isPrecious });
}

export interface Replacing extends Pick<Commit, "content" | "memo"> {
  /** Tells the history of the write before it is made. */
  readonly begin: (digest: string) => Conclude | undefined;
  /** If that fails, so does the write. Otherwise it only draws a warning. */
  readonly isPrecious?: boolean;
}

/** Replaces the notebook, unless it has that content already, and returns its rev. */
export async function replace(
  reader: Reader,
  past: Past,
  { content, memo, begin, isPrecious }: Replacing,
): Promise<string> {
  const { snapshot } = past;
  const { settings, cache, caller } = reader.call;
  const warnOfHistory = (error: unknown): void =>
    reader.warn(`The edit is saved, but undo is unavailable. ${explain(error, "write the undo history").message}`);
  let conclude: Conclude | undefined;
  const beforehand = ({ hex }: { readonly hex: string }): void => {
    try {
      conclude = begin(hex);
    } catch (error) {
      if (!isPrecious) return warnOfHistory(error);
      const { code, message } = explain(error, "write the undo history");
      throw code === "cannot_keep" ? error : cannotKeep(snapshot, message);
    }
  };

  checkNotCancelled(caller.signal);
  let { digest } = snapshot;
  try {
    if (content.equals(snapshot.bytes)) beforehand(digest);
    else {
      if (past.isWrecked) await keepLastGood(reader, past, content);
      const written = await replaceFile(snapshot, content, { backup: settings.backup && !past.isWrecked, beforehand });
      digest = written.digest;
      cache.set(snapshot.path, { content, digest, memo });
      if (written.warning) reader.warn(written.warning);
    }
  } catch (error) {
    attempt(() => conclude?.("failed"));
    throw error;
  }
  try {
    conclude?.("written");
  } catch (error) {
    warnOfHistory(error);
  }
  return revOf(digest.hex);
}

/** Makes a notebook where there is no file, and returns its rev. It takes the lock itself. */
export function commitNew(reader: Reader, path: string, content: Content): Promise<string> {
  const warn = (warning: string): void => reader.warn(warning);
  return withLock(path, async () => {
    const { hex } = await createFile(path, content, { warn });
    attempt(() => new History(stateFolder(), path).markCreated());
    return revOf(hex);
  }, { signal: reader.call.caller.signal, warn });
}

/**
 * Later writes replace the backup and push steps out of the history, and those are all that is left of a file that was
 * emptied or cut off. So its last good version gets a file of its own, whatever the flags, which no write touches.
 */
async function keepLastGood(reader: Reader, past: Past, next: Content): Promise<void> {
  const good = past.lastGood();
  if (!good || (next.size === good.content.size && next.equals(good.content.joined()))) return;
  const path = lastGoodPath(past.snapshot.path, good.digest);
  if (readCopy(path)?.digest.hex !== good.digest) {
    try {
      await createFile(path, good.content, { like: past.snapshot.info });
    } catch (error) {
      throw explain(error, `write ${path}`).within(
        "Nothing was written, as the last good version must be kept first. ",
        "cannot_keep",
      );
    }
  }
  reader.warn(`The last good version of the file is kept as ${path}. Delete that when you no longer need it.`);
}

function cannotKeep({ path }: Snapshot, cause: string): NbEditError {
  return new NbEditError(
    "cannot_keep",
    `Nothing was written, since what ${path} holds now could not be kept: ${cause}`,
    {
      remedy: "Copy the file first, and make the change by editing.",
    },
  );
}
