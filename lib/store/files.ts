/** Small steps on files that the lock, the commit and the history share. */
import { Buffer } from "node:buffer";
import { basename, dirname, join } from "node:path";
import { hashedName } from "./digest.ts";

export const IS_WINDOWS: boolean = Deno.build.os === "windows";

/** Leaves room for a suffix within the 255 bytes that most file systems allow a name. */
export const LONGEST_STEM_BYTES = 230;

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

/** None if the folder is missing. */
export function namesIn(folder: string): string[] {
  try {
    return Array.from(Deno.readDirSync(folder), ({ name }) => name);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return [];
    throw error;
  }
}

/** The complete lines of one of our own text files. None if it cannot be read. */
export function linesIn(path: string): string[] {
  let text = "";
  attempt(() => text = Deno.readTextFileSync(path));
  return text.split("\n").slice(0, -1);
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
