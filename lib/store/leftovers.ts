/**
 * The hidden files that stand beside a file while it is replaced. Their names are fixed, so that whoever takes the
 * file's lock next can finish what a killed writer left.
 * @module
 */
import { dirname } from "node:path";
import { renameWhenFree, sync, syncFolder } from "./disk.ts";
import { attempt, helperPath, ifPossible, isSameFile, lstatIfPresent, removeIfPresent, writeAll } from "./files.ts";
import { Snapshot } from "./snapshot.ts";
import { changedOnDisk, explain } from "./system_errors.ts";

export interface HelperPaths {
  /** The new content, until it is swapped in. */
  readonly staged: string;
  /** A second name for the file as it was, or a copy on a disk without links. */
  readonly original: string;
  /** The backup to be, where the original cannot become it. */
  readonly copy: string;
  /** Is there while the original has to return to its path, and holds its inode's number. */
  readonly marker: string;
}

export function helperPathsOf(path: string): HelperPaths {
  return {
    staged: helperPath(path, "nb-edit-new"),
    original: helperPath(path, "nb-edit-old"),
    copy: helperPath(path, "nb-edit-bak"),
    marker: helperPath(path, "nb-edit-inode"),
  };
}

/** Whether a write that keeps the inode is under way, or was killed. */
export function hasStandIn(path: string): boolean {
  return attempt(() => Deno.lstatSync(helperPathsOf(path).marker));
}

/** The caller holds the lock. */
export async function clearLeftovers(path: string): Promise<void> {
  const helpers = helperPathsOf(path);
  try {
    if (isOriginalAway(path, helpers)) await bringOriginalBack(path, helpers);
    for (const name of [helpers.marker, helpers.staged, helpers.original, helpers.copy]) removeIfPresent(name);
  } catch (error) {
    throw explain(error, `finish an earlier write of ${path}`);
  }
}

/** The original gets the file's content, so only the file's owner or root may have named it. */
function isOriginalAway(path: string, helpers: HelperPaths): boolean {
  const marker = lstatIfPresent(helpers.marker);
  if (!marker?.isFile) return false;
  const [now, original] = [lstatIfPresent(path), lstatIfPresent(helpers.original)];
  if (!now?.isFile || !original?.isFile || isSameFile(now, original)) return false;
  return (marker.uid === now.uid || marker.uid === 0) &&
    ifPossible(() => Deno.readTextFileSync(helpers.marker)) === String(original.ino);
}

/** The original takes what the path holds now, so a save that has come in between wins, and has the old access too. */
export async function bringOriginalBack(path: string, { original, marker }: HelperPaths): Promise<void> {
  // After a power failure, the path must not name the original while that is half rewritten.
  await syncFolder(dirname(path));
  const standIn = Snapshot.read(path);
  await overwrite(original, standIn.bytes);
  await renameWhenFree(original, path, () => {
    if (!standIn.isCurrent()) throw changedOnDisk(path, "again");
  });
  attempt(() => removeIfPresent(marker));
}

/** The end goes first, so that on a full disk the file's other names keep a whole version. */
async function overwrite(path: string, bytes: Uint8Array): Promise<void> {
  using file = Deno.openSync(path, { write: true });
  const size = file.seekSync(0, Deno.SeekMode.End);
  try {
    writeAll(file, [bytes.subarray(size)]);
  } catch (error) {
    attempt(() => file.truncateSync(size));
    throw error;
  }
  file.seekSync(0, Deno.SeekMode.Start);
  writeAll(file, [bytes.subarray(0, size)]);
  file.truncateSync(bytes.length);
  await sync(file);
}
