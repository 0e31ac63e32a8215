import { sha256 as portableSha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { type Pieces, sizeOf } from "./pieces.ts";

/** Loading `node:crypto` takes as long as hashing about this much without it, and many commands hash less. */
let bytesUntilNative = 256 * 1024;

/** In hex. */
export function sha256(pieces: Pieces): string {
  bytesUntilNative -= sizeOf(pieces);
  const hash = bytesUntilNative > 0
    ? portableSha256.create()
    : globalThis.process.getBuiltinModule("node:crypto").createHash("sha256");
  for (const piece of pieces) hash.update(piece);
  return bytesToHex(hash.digest());
}

/** A name for a file that stands for a longer text. */
export function hashedName(text: string): string {
  return sha256([new TextEncoder().encode(text)]).slice(0, 32);
}
