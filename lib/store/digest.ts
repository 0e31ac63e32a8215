import type { Hash } from "node:crypto";
import { sha256 as portableSha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { Content } from "../base/content.ts";

export const MARK_BYTES = 256 * 1024;

/** Loading `node:crypto` takes a fifth of a command, in which time this much can be hashed without it. */
let bytesUntilNative = 256 * 1024;

/** A SHA-256 that can be taken up again partway, so that an edit need not hash what comes before it. */
export interface Digest {
  readonly hex: string;
  /** The state of the hash after each whole multiple of `MARK_BYTES`. */
  readonly marks: readonly Hash[];
}

/** `ofBase` is the digest of the content's base. It saves work as far as the content starts with a copy of that. */
export function digestOf(content: Content, ofBase?: Digest): Digest {
  const pieces = content.pieces();
  bytesUntilNative -= content.size;
  if (bytesUntilNative > 0) {
    const hash = portableSha256.create();
    for (const piece of pieces) hash.update(piece);
    return { hex: bytesToHex(hash.digest()), marks: [] };
  }

  const marks = ofBase?.marks.slice(0, Math.floor(unchangedStart(content) / MARK_BYTES)) ?? [];
  const hash = marks.at(-1)?.copy() ?? globalThis.process.getBuiltinModule("node:crypto").createHash("sha256");
  let hashed = marks.length * MARK_BYTES;
  for (const [index, piece] of pieces.entries()) {
    for (let at = index === 0 ? hashed : 0; at < piece.length;) {
      const part = piece.subarray(at, at + MARK_BYTES - hashed % MARK_BYTES);
      hash.update(part);
      at += part.length;
      hashed += part.length;
      if (hashed % MARK_BYTES === 0) marks.push(hash.copy());
    }
  }
  return { hex: hash.digest("hex"), marks };
}

/** In hex. */
export function sha256(bytes: Uint8Array): string {
  return digestOf(Content.of(bytes)).hex;
}

/** A name for a file that stands for a longer text. */
export function hashedName(text: string): string {
  return sha256(new TextEncoder().encode(text)).slice(0, 32);
}

function unchangedStart({ parts: [first] }: Content): number {
  return first?.kind === "copy" && first.start === 0 ? first.end : 0;
}
