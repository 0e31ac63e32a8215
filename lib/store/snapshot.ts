import { Buffer } from "node:buffer";
import { type Digest, digestOf } from "./digest.ts";
import { changedOnDisk, explain, StoreError } from "./error.ts";
import { attempt, isSameFile, lstatIfPresent, readInto, withFile } from "./files.ts";
import { equalsPieces, type Pieces } from "./pieces.ts";

export const MAX_FILE_BYTES = 2 ** 30;
const IDLE_RELEASE_BYTES = 16 * 2 ** 20;
const IDLE_RELEASE_MS = 30_000;

interface Content {
  /** The buffer that the pieces are views of, where they are not new. */
  readonly buffer: Uint8Array;
  readonly pieces: Pieces;
  readonly digest: Digest;
}

// Two buffers take turns: fresh memory costs several times the read itself. The one that rests holds the content
// last read or written, and comparing with that is far cheaper than hashing.
let latest: Content | undefined;
let spare: Uint8Array | undefined;
let idleTimer: ReturnType<typeof setTimeout> | undefined;
let compareBuffer: Uint8Array | undefined;

/** A file's bytes as they were read. They are valid until `release`. */
export class Snapshot {
  /** SHA-256, in hex. */
  readonly digest: string;
  readonly #digest: Digest;
  #content: Content;

  private constructor(
    readonly path: string,
    readonly info: Deno.FileInfo,
    readonly bytes: Uint8Array,
    buffer: Uint8Array,
  ) {
    this.#digest = latest && equalsPieces(bytes, latest.pieces) ? latest.digest : digestOf([bytes]);
    this.digest = this.#digest.hex;
    this.#content = { buffer, pieces: [bytes], digest: this.#digest };
  }

  /** Reads the file at a real path. With `toWrite`, refuses one that we may not change. */
  static read(path: string, toWrite = false): Snapshot {
    checkFile(path, toWrite);
    try {
      // A rename needs no permission on the file itself, so opening it for writing is how we ask.
      return withFile(path, { read: true, write: toWrite }, (file) => {
        const info = file.statSync();
        checkSize(path, info.size);
        const buffer = takeBuffer(info.size + 1);
        const size = readInto(file, buffer);
        if (size === buffer.length) throw changedOnDisk(path, "while it was being read");
        return new Snapshot(path, info, buffer.subarray(0, size), buffer);
      });
    } catch (error) {
      throw explain(error, `${toWrite ? "write" : "read"} ${path}`);
    }
  }

  /** Whether the file still holds these bytes. Timestamps are too coarse to tell. */
  isContentCurrent(): boolean {
    if (!this.isInfoCurrent()) return false;
    const buffer = compareBuffer ??= new Uint8Array(512 * 1024);
    return withFile(this.path, { read: true }, (file) => {
      for (let at = 0;; at += buffer.length) {
        const count = readInto(file, buffer);
        if (Buffer.compare(buffer.subarray(0, count), this.bytes.subarray(at, at + buffer.length)) !== 0) return false;
        if (count < buffer.length) return true;
      }
    });
  }

  /** Whether the path still names the same file, with the same size, time and mode. */
  isInfoCurrent(): boolean {
    const now = lstatIfPresent(this.path);
    return isSameFile(this.info, now) && now!.size === this.bytes.length && now!.mode === this.info.mode &&
      now!.mtime?.getTime() === this.info.mtime?.getTime();
  }

  /** The digest of content that was made from these bytes. */
  digestOfEdited(pieces: Pieces): Digest {
    return digestOf(pieces, { bytes: this.bytes, digest: this.#digest });
  }

  /** Notes what replaced these bytes on disk, which is what the next read is likely to find. */
  replacedBy(pieces: Pieces, digest: Digest): void {
    this.#content = { buffer: this.#content.buffer, pieces, digest };
  }

  release(): void {
    spare = latest?.buffer;
    latest = this.#content;
    clearTimeout(idleTimer);
    if (latest.buffer.length + (spare?.length ?? 0) < IDLE_RELEASE_BYTES) return;
    idleTimer = setTimeout(dropBuffers, IDLE_RELEASE_MS);
    Deno.unrefTimer(idleTimer);
  }
}

export function checkSize(path: string, size: number): void {
  if (size <= MAX_FILE_BYTES) return;
  throw new StoreError(
    "too_large",
    `${path} comes to ${size} bytes, over the limit of 1 GiB. Split it, or clear its outputs with another tool.`,
  );
}

/** Comes before the open, which would wait for ever on a FIFO. */
export function checkFile(path: string, toWrite: boolean): void {
  let info: Deno.FileInfo;
  try {
    info = Deno.statSync(path);
  } catch (error) {
    const failure = explain(error, `read ${path}`);
    if (failure.code !== "not_found") throw failure;
    const wayOn = attempt(() => Deno.lstatSync(path + ".ipynb"))
      ? "Add .ipynb to the name"
      : "Check the path (an absolute one is safest), or make it with create_notebook";
    throw new StoreError("not_found", `File not found: ${path}. ${wayOn}.`);
  }
  if (!info.isFile) {
    const found = info.isDirectory ? "a folder (search_cells takes one)" : "a pipe, socket or device";
    throw new StoreError("not_a_file", `${path} is not a regular file but ${found}. Give the path of a notebook.`);
  }
  if (toWrite && info.mode !== null && (info.mode & 0o222) === 0) {
    throw new StoreError("read_only_file", `${path} is read-only. Make it writable, or edit a copy.`);
  }
}

function takeBuffer(size: number): Uint8Array {
  const resting = spare;
  spare = undefined;
  // The slack lets a notebook grow through many edits in the same buffer. Pages that stay unused cost nothing.
  return resting && resting.length >= size ? resting : new Uint8Array(size + (size >> 3) + 65536);
}

function dropBuffers(): void {
  latest = spare = undefined;
}
