/**
 * The lock between writers: the operating system's, so that it dies with its process, on a file beside the notebook.
 * On a disk that has no locks, the lock belongs to whoever made that file.
 * @module
 */
import { asRefusal, NbEditError } from "../base/error.ts";
import { BUSY_WAIT_MS, mayBeHeld, pause } from "./busy.ts";
import { attempt, helperPath, ifPossible, isSameFile, lstatIfPresent, removeIfPresent } from "./files.ts";
import { clearLeftovers, hasStandIn } from "./leftovers.ts";
import { explain, isUnsupported } from "./system_errors.ts";

const LOCK_WAIT_MS = 30_000;
/** On Windows, a lock file that is being deleted refuses to open for a moment, just as a protected folder does. */
const DELETE_PENDING_MS = BUSY_WAIT_MS;
/** Without the system's lock, a holder shows that it lives by adding to the file. No two clocks need to agree. */
const HEARTBEAT_MS = 1000;
const NO_LOCKS =
  "This disk cannot lock files, so only a marker file keeps other nb-edit writers out. Avoid simultaneous edits.";

export interface LockOptions {
  /** Ends the wait. */
  readonly signal?: AbortSignal;
  /** For each lock. A marker file that shows no life for half as long counts as abandoned. */
  readonly waitMs?: number;
  /** Is told if a disk has no locks. */
  readonly warn?: (warning: string) => void;
}

interface HeldLock {
  readonly isBySystem: boolean;
  readonly release: () => void;
}

/** The locks of one write. Whoever takes several takes them in sorted order, so that no two wait for each other. */
export class Locks {
  /** By the real path of the file that each is for, in the order in which they were taken. */
  readonly #held = new Map<string, HeldLock>();
  /** The lock file that we opened last. */
  #opened: string | undefined;

  constructor(readonly options: LockOptions = {}) {}

  /** Waits until no other nb-edit writes to the real path `path`, and then clears up after one that was killed. */
  async take(path: string): Promise<void> {
    if (this.#held.has(path)) return;
    const lockPath = helperPath(path, "lock");
    const opened = this.#opened;
    // A further name for a file that we have locked is locked too. So a folder's write does not run out of handles.
    if (opened && attempt(() => Deno.linkSync(opened, lockPath))) {
      this.#held.set(path, { isBySystem: true, release: () => removeLockFile(lockPath) });
    } else {
      const held = await acquire(path, this.options);
      this.#held.set(path, held);
      if (held.isBySystem) this.#opened = lockPath;
      else this.options.warn?.(NO_LOCKS);
    }
    await clearLeftovers(path);
  }

  release(): void {
    for (const { release } of [...this.#held.values()].reverse()) release();
    this.#held.clear();
    this.#opened = undefined;
  }
}

/** Runs `work` under one file's lock. */
export async function withLock<T>(path: string, work: () => Promise<T>, options: LockOptions = {}): Promise<T> {
  const locks = new Locks(options);
  try {
    await locks.take(path);
    return await work();
  } finally {
    locks.release();
  }
}

/** Puts a file's own inode back, if a killed write has left a stand-in. It waits for no living writer, and fails no read. */
export async function finishKilledWrite(path: string): Promise<void> {
  if (hasStandIn(path)) await withLock(path, () => Promise.resolve(), { waitMs: 50 }).catch(asRefusal);
}

export function checkNotCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new NbEditError("cancelled", "The call was cancelled, so nothing was written.");
}

async function acquire(path: string, { signal, waitMs = LOCK_WAIT_MS }: LockOptions): Promise<HeldLock> {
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

  tryAcquire(): HeldLock | undefined {
    const opened = openLockFile(this.path);
    if (!opened) return undefined;
    const { file, isNew } = opened;
    let held: HeldLock | undefined;
    try {
      if (file.tryLockSync(true) && this.#names(file)) {
        // A killed writer's lock file may have other names, and would keep everyone from those notebooks too.
        if (!isNew && (file.statSync().nlink ?? 1) > 1) Deno.removeSync(this.path);
        else held = { isBySystem: true, release: () => this.#release(file) };
      }
    } catch (error) {
      if (!isUnsupported(error)) {
        if (isNew) removeLockFile(this.path);
        throw error;
      }
      if (isNew) held = this.#holdByHeartbeat(file);
      else this.#removeIfAbandoned(file.statSync());
    } finally {
      if (!held) file.close();
    }
    return held;
  }

  #holdByHeartbeat(file: Deno.FsFile): HeldLock {
    const timer = setInterval(() => attempt(() => file.writeSync(new Uint8Array(1))), HEARTBEAT_MS);
    const release = (): void => {
      clearInterval(timer);
      const isOurs = ifPossible(() => this.#names(file)) ?? true;
      // Network and FUSE volumes keep an open file that is removed under another name, or refuse to remove it.
      attempt(() => file.close());
      if (isOurs) removeLockFile(this.path);
    };
    return { isBySystem: false, release };
  }

  #removeIfAbandoned({ ino, size, mtime }: Deno.FileInfo): void {
    const look = `${ino} ${size} ${Number(mtime)}`;
    if (look !== this.#sighting.look) this.#sighting = { look, since: performance.now() };
    else if (performance.now() - this.#sighting.since >= this.abandonedAfterMs) removeLockFile(this.path);
  }

  #release(file: Deno.FsFile): void {
    // Removing before unlocking makes whoever gets this file's lock next see that it is no longer the lock.
    removeLockFile(this.path);
    file.close();
  }

  #names(file: Deno.FsFile): boolean {
    return isSameFile(file.statSync(), lstatIfPresent(this.path));
  }
}

function removeLockFile(lockPath: string): void {
  attempt(() => removeIfPresent(lockPath));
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
  return ifPossible(() => Deno.openSync(lockPath, { write: true })) ?? Deno.openSync(lockPath, { read: true });
}
