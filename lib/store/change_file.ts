import { dirname } from "node:path";
import type { Content } from "../base/content.ts";
import { syncFolder } from "./disk.ts";
import { FileChange } from "./file_change.ts";
import { lstatIfPresent } from "./files.ts";
import { withLock } from "./lock.ts";
import { Snapshot } from "./snapshot.ts";
import { StagedFile } from "./staged_file.ts";

/**
 * Changes one file that has no backup, history or pair, such as a config, under its lock. `change` gets `undefined` if
 * there is no file, and gives no `content` to leave it as it is. Returns what `change` gave.
 */
export function changeFile<Made extends { readonly content: Content | undefined }>(
  path: string,
  change: (bytes: Uint8Array | undefined) => Made,
): Promise<Made> {
  return withLock(path, async () => {
    const old = lstatIfPresent(path) && Snapshot.read(path, { toWrite: true });
    const made = change(old?.bytes);
    if (!made.content || (old && made.content.equals(old.bytes))) return made;
    await writeAlone(old ? FileChange.replacing(old, made.content) : FileChange.creating(path, made.content));
    return made;
  });
}

/** The same for a caller that holds a lock of its own. */
export async function writeAlone(change: FileChange): Promise<void> {
  const file = new StagedFile(change);
  try {
    await file.stage(false);
    await file.synced();
    await file.swap();
  } catch (error) {
    await file.discard();
    throw error;
  }
  await syncFolder(dirname(change.path));
  const [failure] = await file.conclude();
  if (failure) throw failure;
}
