/** Small steps on files that the lock, the commit and the history share. */
import { Buffer } from "node:buffer";
import { basename, dirname, join } from "node:path";
import { whileBusy } from "./busy.ts";
import { hashedName } from "./digest.ts";
import { inChunks, type Pieces } from "./pieces.ts";

export const IS_WINDOWS: boolean = Deno.build.os === "windows";

/** Leaves room for a suffix within the 255 bytes that most file systems allow a name. */
export const LONGEST_STEM_BYTES = 230;

const UNREACHABLE = /^(NotFound|NotADirectory|PermissionDenied|NotCapable|FilesystemLoop)|name too long/;

/** The hidden name beside `path` for one of our short-lived files. */
export function helperPath(path: string, suffix: string): string {
  const name = basename(path);
  const stem = Buffer.byteLength(name) > LONGEST_STEM_BYTES ? hashedName(name) : name;
  return join(dirname(path), `.${stem}.${suffix}`);
}

/** Whether the system refused or failed, rather than our own code. */
export function isSystemError(error: unknown): error is Error {
  if (!(error instanceof Error)) return false;
  return Object.values(Deno.errors).some((kind) => error instanceof kind) || /\(os error \d+\)/.test(error.message) ||
    ("code" in error && /^E[A-Z]+$/.test(String(error.code)));
}

/** The result of `step`, or `undefined` if the system fails it. For steps that have a fallback, or can be left out. */
export function ifPossible<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (isSystemError(error)) return undefined;
    throw error;
  }
}

/** Whether the system let `step` go through. */
export function attempt(step: () => void): boolean {
  return ifPossible(() => {
    step();
    return true;
  }) ?? false;
}

/** The result of `look`, or `undefined` if we can reach nothing at its path. A failing disk is not taken for that. */
export function ifReachable<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (isSystemError(error) && (IS_WINDOWS || UNREACHABLE.test(`${error.name} ${error.message}`))) return undefined;
    throw error;
  }
}

/** What is at `path` itself, without following a link. */
export function lstatIfPresent(path: string): Deno.FileInfo | undefined {
  return ifPresent(() => Deno.lstatSync(path));
}

/** Whether anything that we can reach has this name, even a link that leads nowhere. */
export function isTaken(path: string): boolean {
  return ifReachable(() => Deno.lstatSync(path)) !== undefined;
}

/** When the file was last written, in milliseconds. */
export function timeOf(path: string): number | undefined {
  return ifReachable(() => Deno.statSync(path))?.mtime?.getTime();
}

/** None if the folder is missing. */
export function namesIn(folder: string): string[] {
  return ifPresent(() => Array.from(Deno.readDirSync(folder), ({ name }) => name)) ?? [];
}

/** Makes a folder and those that lead to it, and yields each one that it has made. */
export function* makeFolders(folder: string): Generator<string> {
  if (ifPresent(() => Deno.statSync(folder))?.isDirectory) return;
  if (dirname(folder) !== folder) yield* makeFolders(dirname(folder));
  Deno.mkdirSync(folder, { recursive: true });
  yield folder;
}

export function removeIfPresent(path: string): void {
  ifPresent(() => whileBusy(() => Deno.removeSync(path)));
}

function ifPresent<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) return undefined;
    throw error;
  }
}

/** The complete lines of one of our own text files. None if it cannot be read. */
export function linesIn(path: string): string[] {
  return ifPossible(() => Deno.readTextFileSync(path))?.split("\n").slice(0, -1) ?? [];
}

export function isSameFile(a: Deno.FileInfo, b: Deno.FileInfo | undefined): boolean {
  return a.dev === b?.dev && a.ino === b.ino;
}

export function writeAll(file: Deno.FsFile, pieces: Pieces): void {
  for (const chunk of inChunks(pieces)) {
    for (let done = 0; done < chunk.length;) done += file.writeSync(chunk.subarray(done));
  }
}

/** Opens a file that must not exist yet, and so is no link that someone has put in our way. */
export function openNew(path: string, mode: number): Deno.FsFile {
  return whileBusy(() => Deno.openSync(path, { write: true, createNew: true, mode }));
}

/** A new file that only its owner can read. */
export function writePrivate(path: string, pieces: Pieces): void {
  using file = openNew(path, 0o600);
  writeAll(file, pieces);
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
