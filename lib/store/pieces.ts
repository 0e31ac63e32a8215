/** Bytes to write in order, so that nothing has to be joined. */
import { Buffer } from "node:buffer";

export type Pieces = readonly Uint8Array[];

const CHUNK_BYTES = 256 * 1024;

export function sizeOf(pieces: Pieces): number {
  return pieces.reduce((size, piece) => size + piece.length, 0);
}

/** The same content with runs of small pieces joined, since each write is a system call. */
export function* inChunks(pieces: Pieces): Generator<Uint8Array> {
  let small: Uint8Array[] = [];
  let size = 0;
  for (const piece of pieces) {
    const isLarge = piece.length >= CHUNK_BYTES;
    if (size > 0 && (isLarge || size >= CHUNK_BYTES)) {
      yield Buffer.concat(small);
      small = [];
      size = 0;
    }
    if (isLarge) yield piece;
    else {
      small.push(piece);
      size += piece.length;
    }
  }
  if (size > 0) yield Buffer.concat(small);
}
