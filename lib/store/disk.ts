/** The steps of a write that disks and systems do differently. */
import { mayBeHeld, retryWhileBusy, whileBusy } from "./busy.ts";
import { ifPossible, IS_WINDOWS, isSystemError } from "./files.ts";
import { heldByAnother, isUnsupported } from "./system_errors.ts";

const SLOW_TO_FREE_BYTES = 2 ** 20;

/** Returns false if the disk has no links, or allows us none to this file. */
export function link(existing: string, name: string): boolean {
  try {
    whileBusy(() => Deno.linkSync(existing, name));
    return true;
  } catch (error) {
    if (error instanceof Deno.errors.PermissionDenied || isUnsupported(error)) return false;
    throw error;
  }
}

/** `check` runs before each try, since much can happen during the wait. */
export async function renameWhenFree(from: string, to: string, check?: () => void): Promise<void> {
  try {
    await retryWhileBusy(() => {
      check?.();
      Deno.renameSync(from, to);
    });
  } catch (error) {
    // We have just made a file in this folder, so access that Windows denies is no matter of permissions.
    throw IS_WINDOWS && mayBeHeld(error) ? heldByAnother(`replace ${to}`) : error;
  }
}

/** The system frees a file only when its last handle closes. This opens one, if the file is large enough to matter. */
export function holdIfSlowToFree(path: string): Deno.FsFile | undefined {
  const info = IS_WINDOWS ? undefined : ifPossible(() => Deno.lstatSync(path));
  return info?.isFile && info.size >= SLOW_TO_FREE_BYTES ? ifPossible(() => Deno.openSync(path)) : undefined;
}

/** By the strongest means that the disk supports. Returns whether it supports any. */
export async function sync(file: Deno.FsFile): Promise<boolean> {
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

/** Makes the renames in a folder last. Windows and some network drives cannot sync a folder. */
export async function syncFolder(path: string): Promise<void> {
  if (IS_WINDOWS) return;
  try {
    using folder = Deno.openSync(path);
    await folder.sync();
  } catch (error) {
    if (!isSystemError(error)) throw error;
  }
}
