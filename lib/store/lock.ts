/**
 * The lock between writers: the operating system's, so that it dies with its process, on a file beside the notebook.
 * @module
 */
import { NbEditError } from "../base/error.ts";
import { attempt, helperPath, IS_WINDOWS, isBusy, isSameFile, lstatIfPresent, pause } from "./files.ts";
import { explain } from "./system_errors.ts";

const LOCK_WAIT_MS = 30_000;
/** On Windows, a lock file that is being deleted refuses to open for a moment, just as a protected folder does. */
const DELETE_PENDING_MS = IS_WINDOWS ? 2000 : 0;

export interface LockOptions {
  /** Ends the wait. Once `work` has begun, it runs to its end. */
  readonly signal?: AbortSignal;
  /** For each lock. */
  readonly waitMs?: number;
}

/** Runs `work` while no other nb-edit writes to the real path `path`. */
export function withLock<T>(path: string, work: () => Promise<T>, options: LockOptions = {}): Promise<T> {
  return withLocks([path], work, options);
}

/** The same for several paths. Everyone takes them in sorted order, so that no two writers wait for each other. */
export async function withLocks<T>(
  paths: Iterable<string>,
  work: () => Promise<T>,
  options: LockOptions = {},
): Promise<T> {
  const held: { lockPath: string; file: Deno.FsFile }[] = [];
  try {
    for (const path of [...new Set(paths)].sort()) {
      const lockPath = helperPath(path, "lock");
      held.push({ lockPath, file: await acquire(path, lockPath, options) });
    }
    checkNotCancelled(options.signal);
    return await work();
  } finally {
    for (const { lockPath, file } of held) {
      // Removing before unlocking makes whoever gets this file's lock next see that it is no longer the lock.
      attempt(() => Deno.removeSync(lockPath));
      file.close();
    }
  }
}

export function checkNotCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new NbEditError("cancelled", "The call was cancelled, so nothing was written.");
}

async function acquire(
  path: string,
  lockPath: string,
  { signal, waitMs = LOCK_WAIT_MS }: LockOptions,
): Promise<Deno.FsFile> {
  const started = performance.now();
  let lastOpened = started;
  for (let round = 0;; round++) {
    checkNotCancelled(signal);
    try {
      const file = await tryAcquire(lockPath);
      if (file) return file;
      lastOpened = performance.now();
    } catch (error) {
      const mayPass = isBusy(error) && performance.now() - lastOpened < DELETE_PENDING_MS;
      if (!mayPass) throw explain(error, `write in the folder of ${path}`);
    }
    if (performance.now() - started >= waitMs) {
      throw new NbEditError(
        "lock_timeout",
        `Another process has held the lock on ${path} for the limit of ${waitMs / 1000} s, so nothing was written. ` +
          "Try again, or end the nb-edit process that is stuck.",
      );
    }
    await pause(1 + Math.random() * Math.min(round, 10));
  }
}

async function tryAcquire(lockPath: string): Promise<Deno.FsFile | undefined> {
  const file = openLockFile(lockPath);
  if (!file) return undefined;
  let held = false;
  try {
    held = await file.tryLock(true) && isSameFile(file.statSync(), lstatIfPresent(lockPath));
    return held ? file : undefined;
  } finally {
    if (!held) file.close();
  }
}

/** Never opens through a link. `undefined` means that the name is changing hands. */
function openLockFile(lockPath: string): Deno.FsFile | undefined {
  try {
    return Deno.openSync(lockPath, { write: true, createNew: true });
  } catch (error) {
    if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
  }
  try {
    if (Deno.lstatSync(lockPath).isFile) return openExisting(lockPath);
    Deno.removeSync(lockPath);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
  return undefined;
}

/** NFS locks only a file that is open for writing; another user's lock file may open only for reading. */
function openExisting(lockPath: string): Deno.FsFile {
  try {
    return Deno.openSync(lockPath, { write: true });
  } catch {
    return Deno.openSync(lockPath, { read: true });
  }
}
