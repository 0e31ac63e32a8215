/**
 * Puts new content in place so that, whenever the process dies, the file and its backup are each a whole version.
 * The caller holds the lock, which is why the temporary names can be fixed: the next write clears what a crash left.
 * @module
 */
import { dirname } from "node:path";
import type { Content } from "../base/content.ts";
import { NbEditError } from "../base/error.ts";
import { mayBeHeld, retryWhileBusy, whileBusy } from "./busy.ts";
import { type Digest, digestOf } from "./digest.ts";
import { attempt, helperPath, IS_WINDOWS, lstatIfPresent, writeAll } from "./files.ts";
import { checkNewPath } from "./misspelt_paths.ts";
import { inChunks, type Pieces } from "./pieces.ts";
import { checkSize, type Snapshot } from "./snapshot.ts";
import { changedOnDisk, explain, heldByAnother, isUnsupported } from "./system_errors.ts";

const SLOW_TO_FREE_BYTES = 2 ** 20;

export interface Committed {
  readonly digest: Digest;
  /** Set if the file was replaced, but could not be synced or its backup could not be. */
  readonly warning?: string;
}

export interface ReplaceOptions {
  readonly backup: boolean;
  /** Runs before anything is replaced, while the disk is busy with the new content. If it throws, nothing is. */
  readonly beforehand?: (digest: Digest) => void;
}

export function backupPath(path: string): string {
  return path + ".bak";
}

/** Replaces the file that `old` was read from, unless someone has written it since. */
export async function replaceFile(
  old: Snapshot,
  content: Content,
  { backup, beforehand }: ReplaceOptions,
): Promise<Committed> {
  const { path } = old;
  checkSize(path, content.size);
  return await withTemporaries(path, async (newPath, oldPath) => {
    if (backup) checkBackupName(path);
    const { result: digest, isSynced } = await writeSynced(newPath, content.pieces(), old.info, () => {
      const digest = old.digestOfEdited(content);
      beforehand?.(digest);
      return digest;
    });
    // A link to a file that Windows holds could not be removed again. A rename to its own name waits until it is free.
    if (backup && IS_WINDOWS) await renameWhenFree(path, path);
    // A link costs nothing. But a file with other names could still be written through them, and so is copied.
    if (backup && ((old.info.nlink ?? 1) > 1 || !link(path, oldPath))) {
      await writeSynced(oldPath, [old.bytes], old.info, () => {});
    }
    await renameWhenFree(newPath, path, () => {
      // Comparing a large file takes a while, so the quick check is made again just before the rename.
      if (!old.isContentCurrent() || !old.isInfoCurrent()) throw changedOnDisk(path, "during this edit");
    });
    const warnings = isSynced ? [] : [notSynced(path)];
    try {
      if (backup) await renameOver(oldPath, backupPath(path));
    } catch (error) {
      warnings.push(`The edit is saved. ${explain(error, `replace ${backupPath(path)}`).message}`);
    }
    syncFolder(path);
    return { digest, warning: warnings.join(" ") || undefined };
  });
}

export interface CreateOptions {
  /** The file whose owner and mode the new one gets. */
  readonly like?: Deno.FileInfo;
  readonly warn?: (warning: string) => void;
}

/** Makes a file that appears whole or not at all, and never over another. Returns its digest. */
export async function createFile(path: string, content: Content, { like, warn }: CreateOptions = {}): Promise<Digest> {
  checkSize(path, content.size);
  return await withTemporaries(path, async (newPath) => {
    const { result: digest, isSynced } = await writeSynced(newPath, content.pieces(), like, () => digestOf(content));
    // Unlike a rename, a link fails if the name is taken. The rename serves disks that have no links.
    if (!link(newPath, path)) await renameWhenFree(newPath, path, () => checkNameFree(path));
    syncFolder(path);
    if (!isSynced) warn?.(notSynced(path));
    return digest;
  });
}

/** Refuses a name that is taken, or that is a Windows path on another system. */
export function checkNameFree(path: string): void {
  if (!attempt(() => Deno.lstatSync(path))) return checkNewPath(path);
  throw new NbEditError(
    "already_exists",
    `${path} already exists and is never overwritten. Edit it, or use a new name.`,
  );
}

async function withTemporaries<T>(path: string, work: (newPath: string, oldPath: string) => Promise<T>): Promise<T> {
  const names = [helperPath(path, "nb-edit-new"), helperPath(path, "nb-edit-old")] as const;
  const clear = (): void => names.forEach((name) => attempt(() => whileBusy(() => Deno.removeSync(name))));
  clear();
  try {
    return await work(...names);
  } catch (error) {
    throw explain(error, `write ${path}, which is unchanged`);
  } finally {
    clear();
  }
}

/** The system frees a replaced file when its last handle closes, which takes a tenth of an edit. So that waits. */
async function renameOver(from: string, to: string): Promise<void> {
  const replaced = IS_WINDOWS ? undefined : lstatIfPresent(to);
  if (replaced?.isFile && replaced.size >= SLOW_TO_FREE_BYTES) {
    attempt(() => {
      const handle = Deno.openSync(to);
      setTimeout(() => handle.close(), 1);
    });
  }
  await renameWhenFree(from, to);
}

/** Whether the disk made the link. */
function link(existing: string, name: string): boolean {
  return attempt(() => whileBusy(() => Deno.linkSync(existing, name)));
}

/** `check` runs before each try, since much can happen during the wait. */
async function renameWhenFree(from: string, to: string, check?: () => void): Promise<void> {
  try {
    await retryWhileBusy(() => {
      check?.();
      Deno.renameSync(from, to);
    });
  } catch (error) {
    // We have just made a file in this folder, so access that Windows denies is no matter of permissions.
    throw IS_WINDOWS && mayBeHeld(error) ? heldByAnother(`replace ${to}, which is unchanged`) : error;
  }
}

function notSynced(path: string): string {
  return `The disk that holds ${path} cannot sync. The file is written whole, but a power failure may still lose it.`;
}

function checkBackupName(path: string): void {
  let usable = false;
  attempt(() => usable = !lstatIfPresent(backupPath(path))?.isDirectory);
  if (usable) return;
  throw new NbEditError(
    "backup_blocked",
    `No backup can be kept at ${backupPath(path)}: a folder has that name, or the name is too long. ` +
      "Nothing was written. Rename one of them, or start with --no-backup.",
  );
}

/** Writes a new file, with the owner and mode of `like`, through to the disk. `result` is that of `meanwhile`. */
async function writeSynced<T>(
  path: string,
  pieces: Pieces,
  like: Deno.FileInfo | undefined,
  meanwhile: () => T,
): Promise<{ result: T; isSynced: boolean }> {
  using file = whileBusy(() => Deno.openSync(path, { write: true, createNew: true, mode: like ? 0o600 : 0o666 }));
  for (const chunk of inChunks(pieces)) writeAll(file, chunk);
  if (like && !IS_WINDOWS) copyAccess(path, file.statSync(), like);
  // Another thread waits for the disk while this one hashes.
  const syncing = sync(file);
  try {
    const result = meanwhile();
    return { result, isSynced: await syncing };
  } finally {
    await syncing.catch(() => {});
  }
}

/** By the strongest means that the disk supports. Returns whether it supports any. */
async function sync(file: Deno.FsFile): Promise<boolean> {
  for (const means of [() => file.sync(), () => file.syncData()]) {
    try {
      await means();
      return true;
    } catch (error) {
      if (!isUnsupported(error)) throw error;
    }
  }
  return false;
}

function copyAccess(path: string, now: Deno.FileInfo, like: Deno.FileInfo): void {
  if (now.uid !== like.uid || now.gid !== like.gid) {
    // Only root may give a file away; anyone may hand it to a group of their own.
    if (!attempt(() => Deno.chownSync(path, like.uid, like.gid))) attempt(() => Deno.chownSync(path, null, like.gid));
  }
  try {
    // A disk without modes reports the same one for every file, and may refuse to set it.
    if (now.mode !== like.mode) Deno.chmodSync(path, like.mode! & 0o7777);
  } catch (error) {
    if (!isUnsupported(error)) throw error;
  }
}

/** Makes the rename last. Windows and some network drives cannot sync a folder. */
function syncFolder(path: string): void {
  if (IS_WINDOWS) return;
  attempt(() => {
    using folder = Deno.openSync(dirname(path));
    folder.syncSync();
  });
}
