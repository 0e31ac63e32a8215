/**
 * Puts new content in place so that, whenever the process dies, the file and its backup are each a whole version.
 * The caller holds the lock, which is why the temporary names can be fixed: the next write clears what a crash left.
 * @module
 */
import { dirname } from "node:path";
import type { Content } from "../base/content.ts";
import { NbEditError } from "../base/error.ts";
import { type Digest, digestOf } from "./digest.ts";
import { attempt, helperPath, IS_WINDOWS, lstatIfPresent, retryWhileBusy, writeAll } from "./files.ts";
import { checkNewPath } from "./misspelt_paths.ts";
import { inChunks, type Pieces } from "./pieces.ts";
import { checkSize, type Snapshot } from "./snapshot.ts";
import { changedOnDisk, explain } from "./system_errors.ts";

const SLOW_TO_FREE_BYTES = 2 ** 20;

export interface Committed {
  readonly digest: Digest;
  /** Set if the file was replaced but its backup could not be. */
  readonly warning?: string;
}

export function backupPath(path: string): string {
  return path + ".bak";
}

/** Replaces the file that `old` was read from, unless someone has written it since. */
export async function replaceFile(
  old: Snapshot,
  content: Content,
  { backup }: { readonly backup: boolean },
): Promise<Committed> {
  const { path } = old;
  checkSize(path, content.size);
  return await withTemporaries(path, async (newPath, oldPath) => {
    if (backup) checkBackupName(path);
    const digest = await writeSynced(newPath, content.pieces(), old.info, () => old.digestOfEdited(content));
    // A link costs nothing. But a file with other names could still be written through them, and so is copied.
    if (backup && ((old.info.nlink ?? 1) > 1 || !attempt(() => Deno.linkSync(path, oldPath)))) {
      await writeSynced(oldPath, [old.bytes], old.info, () => {});
    }
    await retryWhileBusy(() => {
      // Comparing a large file takes a while, so the quick check is made again just before the rename.
      if (!old.isContentCurrent() || !old.isInfoCurrent()) throw changedOnDisk(path, "during this edit");
      Deno.renameSync(newPath, path);
    });
    try {
      if (backup) await renameOver(oldPath, backupPath(path));
      return { digest };
    } catch (error) {
      const warning = `The edit is saved. ${explain(error, `replace ${backupPath(path)}`).message}`;
      return { digest, warning };
    } finally {
      syncFolder(path);
    }
  });
}

/** Makes a file that appears whole or not at all, and never over another. Returns its digest. */
export async function createFile(path: string, content: Content): Promise<Digest> {
  checkSize(path, content.size);
  return await withTemporaries(path, async (newPath) => {
    const digest = await writeSynced(newPath, content.pieces(), undefined, () => digestOf(content));
    // Unlike a rename, a link fails if the name is taken. The rename serves disks that have no links.
    if (!attempt(() => Deno.linkSync(newPath, path))) {
      checkNameFree(path);
      await retryWhileBusy(() => Deno.renameSync(newPath, path));
    }
    syncFolder(path);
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
  const clear = (): void => names.forEach((name) => attempt(() => Deno.removeSync(name)));
  clear();
  try {
    return await work(...names);
  } catch (error) {
    throw explain(error, `write ${path}, which is unchanged`);
  } finally {
    clear();
  }
}

/** The system frees a replaced file when its last handle closes, which takes long. So that waits until after the reply. */
async function renameOver(from: string, to: string): Promise<void> {
  const replaced = IS_WINDOWS ? undefined : lstatIfPresent(to);
  if (replaced?.isFile && replaced.size >= SLOW_TO_FREE_BYTES) {
    attempt(() => {
      const handle = Deno.openSync(to);
      setTimeout(() => handle.close(), 1);
    });
  }
  await retryWhileBusy(() => Deno.renameSync(from, to));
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

/** Writes a new file, with the owner and mode of `like`, through to the disk. Returns what `meanwhile` does. */
async function writeSynced<T>(
  path: string,
  pieces: Pieces,
  like: Deno.FileInfo | undefined,
  meanwhile: () => T,
): Promise<T> {
  const file = Deno.openSync(path, { write: true, createNew: true, mode: like ? 0o600 : 0o666 });
  try {
    for (const chunk of inChunks(pieces)) writeAll(file, chunk);
    if (like && !IS_WINDOWS) copyAccess(path, file.statSync(), like);
    // Another thread waits for the disk while this one hashes.
    const syncing = file.sync();
    const result = meanwhile();
    await syncing;
    return result;
  } finally {
    file.close();
  }
}

function copyAccess(path: string, now: Deno.FileInfo, like: Deno.FileInfo): void {
  if (now.uid !== like.uid || now.gid !== like.gid) {
    // Only root may give a file away; anyone may hand it to a group of their own.
    if (!attempt(() => Deno.chownSync(path, like.uid, like.gid))) attempt(() => Deno.chownSync(path, null, like.gid));
  }
  // A disk without modes reports the same one for every file, and may refuse to set it.
  if (now.mode !== like.mode) Deno.chmodSync(path, like.mode! & 0o7777);
}

/** Makes the rename last. Windows and some network drives cannot sync a folder. */
function syncFolder(path: string): void {
  if (IS_WINDOWS) return;
  attempt(() => {
    using folder = Deno.openSync(dirname(path));
    folder.syncSync();
  });
}
