/** Small steps on files that the lock, the commit and the history share. */
import { Buffer } from "node:buffer";
import { basename, dirname, join } from "node:path";
import { hashedName } from "./digest.ts";

export const IS_WINDOWS: boolean = Deno.build.os === "windows";

/** Leaves room for a suffix within the 255 bytes that most file systems allow a name. */
const LONGEST_STEM_BYTES = 230;

/** The hidden name beside `path` for one of our short-lived files. */
export function helperPath(path: string, suffix: string): string {
  const name = basename(path);
  const stem = Buffer.byteLength(name) > LONGEST_STEM_BYTES ? hashedName(name) : name;
  return join(dirname(path), `.${stem}.${suffix}`);
}

/** What is at `path` itself, without following a link. */
export function lstatIfPresent(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.lstatSync(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}

/** Whether `step` went through, for steps whose failure has a fallback or does no harm. */
export function attempt(step: () => void): boolean {
  try {
    step();
    return true;
  } catch {
    return false;
  }
}

export function isSameFile(a: Deno.FileInfo, b: Deno.FileInfo | undefined): boolean {
  return a.dev === b?.dev && a.ino === b.ino;
}

export function writeAll(file: Deno.FsFile, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) done += file.writeSync(bytes.subarray(done));
}

/** Reads until `buffer` is full or the file ends, and returns the count. */
export function readInto(file: Deno.FsFile, buffer: Uint8Array): number {
  let done = 0;
  while (done < buffer.length) {
    const count = file.readSync(buffer.subarray(done));
    if (!count) break;
    done += count;
  }
  return done;
}

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Repeats `step` for up to `patienceMs` while it fails as a file does that Windows' virus scanner holds open. */
export async function retryWhileBusy(step: () => void, patienceMs: number = IS_WINDOWS ? 2000 : 0): Promise<void> {
  const deadline = Date.now() + patienceMs;
  for (;; await pause(25)) {
    try {
      return step();
    } catch (error) {
      if (!isBusy(error) || Date.now() >= deadline) throw error;
    }
  }
}

/** Windows' errors 5, 32 and 33: access denied, a sharing violation and a lock violation. */
export function isBusy(error: unknown): boolean {
  return error instanceof Deno.errors.PermissionDenied || /os error 3[23]\)/.test(String(error));
}
