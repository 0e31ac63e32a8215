import { Buffer } from "node:buffer";
import { partitionPoint } from "./sorted.ts";

/** A stretch of new content: bytes of the old content, or bytes that are spelt out. */
export type Part =
  | { readonly kind: "copy"; readonly start: number; readonly end: number }
  | { readonly kind: "literal"; readonly bytes: Uint8Array };

export function lengthOfPart(part: Part): number {
  return part.kind === "copy" ? part.end - part.start : part.bytes.length;
}

/**
 * A file's content, told in terms of an older one. The printer makes it, and the commit, the digest, the history and
 * the cache each learn from its parts what has not changed. Nobody writes to `base` or to a literal.
 */
export class Content {
  readonly size: number;
  /** For each part, the offset after it. */
  readonly #ends: number[] = [];

  constructor(readonly base: Uint8Array, readonly parts: readonly Part[]) {
    let size = 0;
    for (const part of parts) this.#ends.push(size += lengthOfPart(part));
    this.size = size;
  }

  /** A content that is exactly these bytes. */
  static of(bytes: Uint8Array): Content {
    return new Content(bytes, [{ kind: "copy", start: 0, end: bytes.length }]);
  }

  /** The bytes of each part, in order, without copying. */
  pieces(): Uint8Array[] {
    return this.parts.map((part) => part.kind === "copy" ? this.base.subarray(part.start, part.end) : part.bytes);
  }

  joined(): Uint8Array {
    const pieces = this.pieces();
    if (pieces.length === 1) return pieces[0]!;
    const bytes = new Uint8Array(this.size);
    pieces.forEach((piece, at) => bytes.set(piece, this.#ends[at]! - piece.length));
    return bytes;
  }

  equals(bytes: Uint8Array): boolean {
    return bytes.length === this.size && this.pieces().every((piece, at) => {
      const end = this.#ends[at]!;
      return Buffer.compare(piece, bytes.subarray(end - piece.length, end)) === 0;
    });
  }

  /** The parts that make up the bytes from `start` to `end`. */
  slice(start: number, end: number): Part[] {
    const slices: Part[] = [];
    const first = partitionPoint(0, this.parts.length, (at) => this.#ends[at]! <= start);
    for (let at = first; at < this.parts.length && start < end; at++) {
      const [part, partEnd] = [this.parts[at]!, this.#ends[at]!];
      const offset = partEnd - lengthOfPart(part);
      const [from, to] = [start - offset, Math.min(end, partEnd) - offset];
      slices.push(
        part.kind === "copy"
          ? { kind: "copy", start: part.start + from, end: part.start + to }
          : { kind: "literal", bytes: part.bytes.subarray(from, to) },
      );
      start = partEnd;
    }
    return slices;
  }
}
