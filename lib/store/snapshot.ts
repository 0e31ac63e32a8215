import { Buffer } from "node:buffer";
import { Content } from "../base/content.ts";
import { NbEditError } from "../base/error.ts";
import { say, toolCall } from "../base/words.ts";
import { whileBusy } from "./busy.ts";
import { type Digest, digestOf } from "./digest.ts";
import { attempt, isSameFile, lstatIfPresent, readInto } from "./files.ts";
import { misspelling } from "./misspelt_paths.ts";
import { changedOnDisk, explain } from "./system_errors.ts";

export const MAX_FILE_BYTES = 2 ** 30;

/** Scratch space for comparing a file with bytes in memory. Nothing in it outlives one comparison. */
let scratch: Uint8Array | undefined;

/** Content with its digest. */
export interface HashedContent {
  readonly content: Content;
  readonly digest: Digest;
}

export interface ReadOptions {
  /** Refuse a file that we may not change. */
  readonly toWrite?: boolean;
  /** What the file probably holds. If a comparison confirms it, the file is neither copied nor hashed again. */
  readonly likely?: HashedContent;
}

/** A file's bytes as they were read. They never change. */
export class Snapshot {
  #digest: Digest | undefined;

  private constructor(
    readonly path: string,
    readonly info: Deno.FileInfo,
    readonly bytes: Uint8Array,
    digest?: Digest,
  ) {
    this.#digest = digest;
  }

  get digest(): Digest {
    return this.#digest ??= digestOf(Content.of(this.bytes));
  }

  /** Reads the file at a real path. */
  static read(path: string, { toWrite = false, likely }: ReadOptions = {}): Snapshot {
    checkFile(path, toWrite);
    try {
      return whileBusy(() => Snapshot.#readOnce(path, toWrite, likely));
    } catch (error) {
      throw explain(error, `${toWrite ? "write" : "read"} ${path}`);
    }
  }

  static #readOnce(path: string, toWrite: boolean, likely: HashedContent | undefined): Snapshot {
    // A rename needs no permission on the file itself, so opening it for writing is how we ask.
    using file = Deno.openSync(path, { read: true, write: toWrite });
    const info = file.statSync();
    checkSize(path, info.size);
    if (likely?.content.size === info.size) {
      const bytes = likely.content.joined();
      if (holds(file, bytes)) return new Snapshot(path, info, bytes, likely.digest);
      file.seekSync(0, Deno.SeekMode.Start);
    }
    const buffer = new Uint8Array(info.size + 1);
    const bytes = buffer.subarray(0, readInto(file, buffer));
    if (bytes.length === buffer.length) throw changedOnDisk(path, "while it was being read");
    return new Snapshot(path, info, bytes);
  }

  /** Whether the file still holds these bytes. Timestamps are too coarse to tell. */
  isCurrent(): boolean {
    if (!isUntouched(this.path, this.info)) return false;
    using file = Deno.openSync(this.path);
    // Comparing a large file takes a while, so the quick check is made again afterwards.
    return holds(file, this.bytes) && isUntouched(this.path, this.info);
  }

  /** The digest of content that is to replace these bytes. */
  digestOfEdited(content: Content): Digest {
    return digestOf(content, content.base === this.bytes ? this.digest : undefined);
  }
}

/** Whether the path still names the same file, with the same size, time and mode. */
export function isUntouched(path: string, then: Deno.FileInfo): boolean {
  const now = lstatIfPresent(path);
  return now !== undefined && isSameFile(then, now) && now.size === then.size && now.mode === then.mode &&
    now.mtime?.getTime() === then.mtime?.getTime();
}

/** A file at a real path that has at most `limit` bytes, such as an image or a config. */
export function readSmallFile(path: string, limit: number): Pick<Snapshot, "info" | "bytes"> {
  try {
    const info = Deno.statSync(path);
    if (!info.isFile) {
      throw new NbEditError("not_a_file", `${path} is not a regular file.`, { remedy: "Check the path." });
    }
    if (info.size <= limit) return { info, bytes: Deno.readFileSync(path) };
    const size = (info.size / 2 ** 20).toFixed(1);
    throw new NbEditError("too_large", `${path} has ${size} MiB, over the limit of ${limit / 2 ** 20} MiB.`, {
      remedy: "Use a smaller file.",
    });
  } catch (error) {
    throw explain(error, `read ${path}`);
  }
}

export function checkSize(path: string, size: number): void {
  if (size <= MAX_FILE_BYTES) return;
  throw new NbEditError(
    "too_large",
    `${path} comes to ${size} bytes, over the limit of 1 GiB. Split it, or clear its outputs with another tool.`,
  );
}

/** Comes before the open, which would wait for ever on a FIFO. */
export function checkFile(path: string, toWrite: boolean): void {
  let info: Deno.FileInfo;
  try {
    info = whileBusy(() => Deno.statSync(path));
  } catch (error) {
    const failure = explain(error, `read ${path}`);
    if (failure.code !== "not_found") throw failure;
    const wayOn = attempt(() => Deno.lstatSync(path + ".ipynb"))
      ? "Add .ipynb to the name."
      : attempt(() => Deno.lstatSync(path + ".bak"))
      ? `Its backup is there: if the file is not to be gone, copy ${path}.bak back.`
      : say`Check the path (an absolute one is safest), or make it with ${toolCall("create_notebook")}.`;
    throw new NbEditError("not_found", `File not found: ${path}.`, { remedy: misspelling(path) ?? wayOn });
  }
  if (!info.isFile) {
    const found = info.isDirectory ? "a folder" : "a pipe, socket or device";
    throw new NbEditError("not_a_file", `${path} is not a regular file but ${found}.`, {
      remedy: say`Give the path of a notebook; ${toolCall("search_cells")} also takes a folder.`,
    });
  }
  if (toWrite && info.mode !== null && (info.mode & 0o222) === 0) {
    throw new NbEditError("read_only_file", `${path} is read-only. Make it writable, or edit a copy.`);
  }
}

function holds(file: Deno.FsFile, bytes: Uint8Array): boolean {
  const buffer = scratch ??= new Uint8Array(512 * 1024);
  for (let at = 0;; at += buffer.length) {
    const count = readInto(file, buffer);
    if (Buffer.compare(buffer.subarray(0, count), bytes.subarray(at, at + buffer.length)) !== 0) return false;
    if (count < buffer.length) return true;
  }
}
