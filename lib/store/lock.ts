/**
 * The lock between writers: the operating system's, so that it dies with its process, on a file beside the notebook.
 * On a disk that has no locks, the lock belongs to whoever made that file.
 * @module
 */
import { NbEditError } from "../base/error.ts";
import { BUSY_WAIT_MS, mayBeHeld, whileBusy } from "./busy.ts";
import { attempt, helperPath, isSameFile, lstatIfPresent, pause } from "./files.ts";
import { explain, isUnsupported } from "./system_errors.ts";

const LOCK_WAIT_MS = 30_000;
/** On Windows, a lock file that is being deleted refuses to open for a moment, just as a protected folder does. */
const DELETE_PENDING_MS = BUSY_WAIT_MS;
/** Without the system's lock, a holder shows that it lives by adding to the file. No two clocks need to agree. */
const HEARTBEAT_MS = 1000;

export interface LockOptions {
  /** Ends the wait. Once `work` has begun, it runs to its end. */
  readonly signal?: AbortSignal;
  /** For each lock. A marker file that shows no life for half as long counts as abandoned. */
  readonly waitMs?: number;
  /** Is told, once, if a disk has no locks. */
  readonly warn?: (warning: string) => void;
}

interface Held {
  readonly isBySystem: boolean;
  readonly release: () => void;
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
  const held: Held[] = [];
  try {
    for (const path of [...new Set(paths)].sort()) held.push(await acquire(path, options));
    checkNotCancelled(options.signal);
    if (held.some(({ isBySystem }) => !isBySystem)) {
      options.warn?.(
        "This disk cannot lock files, so only a marker file keeps other nb-edit writers out. Avoid simultaneous edits.",
      );
    }
    return await work();
  } finally {
    for (const { release } of held) release();
  }
}

export function checkNotCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new NbEditError("cancelled", "The call was cancelled, so nothing was written.");
}

async function acquire(path: string, { signal, waitMs = LOCK_WAIT_MS }: LockOptions): Promise<Held> {
  const lock = new LockFile(helperPath(path, "lock"), waitMs / 2);
  const started = performance.now();
  let lastOpened = started;
  for (let round = 0;; round++) {
    checkNotCancelled(signal);
    try {
      const held = lock.tryAcquire();
      if (held) return held;
      lastOpened = performance.now();
    } catch (error) {
      const mayPass = mayBeHeld(error) && performance.now() - lastOpened < DELETE_PENDING_MS;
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

/** One writer's tries at one lock. */
class LockFile {
  /** How someone else's file looked, and since when, on a disk without locks. */
  #sighting = { look: "", since: 0 };

  constructor(readonly path: string, readonly abandonedAfterMs: number) {}

  tryAcquire(): Held | undefined {
    const opened = openLockFile(this.path);
    if (!opened) return undefined;
    const { file, isNew } = opened;
    let held: Held | undefined;
    try {
      if (file.tryLockSync(true) && this.#names(file)) held = { isBySystem: true, release: () => this.#release(file) };
    } catch (error) {
      if (!isUnsupported(error)) {
        if (isNew) this.#remove();
        throw error;
      }
      if (isNew) held = this.#holdByHeartbeat(file);
      else this.#removeIfAbandoned(file.statSync());
    } finally {
      if (!held) file.close();
    }
    return held;
  }

  #holdByHeartbeat(file: Deno.FsFile): Held {
    const timer = setInterval(() => attempt(() => file.writeSync(new Uint8Array(1))), HEARTBEAT_MS);
    const release = (): void => {
      clearInterval(timer);
      let isOurs = true;
      attempt(() => isOurs = this.#names(file));
      // Network and FUSE volumes keep an open file that is removed under another name, or refuse to remove it.
      attempt(() => file.close());
      if (isOurs) this.#remove();
    };
    return { isBySystem: false, release };
  }

  #removeIfAbandoned({ ino, size, mtime }: Deno.FileInfo): void {
    const look = `${ino} ${size} ${Number(mtime)}`;
    if (look !== this.#sighting.look) this.#sighting = { look, since: performance.now() };
    else if (performance.now() - this.#sighting.since >= this.abandonedAfterMs) this.#remove();
  }

  #release(file: Deno.FsFile): void {
    // Removing before unlocking makes whoever gets this file's lock next see that it is no longer the lock.
    this.#remove();
    file.close();
  }

  #names(file: Deno.FsFile): boolean {
    return isSameFile(file.statSync(), lstatIfPresent(this.path));
  }

  #remove(): void {
    attempt(() => whileBusy(() => Deno.removeSync(this.path)));
  }
}

/** Never opens through a link. `undefined` means that the name is changing hands. */
function openLockFile(lockPath: string): { file: Deno.FsFile; isNew: boolean } | undefined {
  try {
    return { file: Deno.openSync(lockPath, { write: true, createNew: true }), isNew: true };
  } catch (error) {
    if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
  }
  try {
    if (Deno.lstatSync(lockPath).isFile) return { file: openExisting(lockPath), isNew: false };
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
