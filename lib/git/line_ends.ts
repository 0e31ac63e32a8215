/** Git may store a file with LF and check it out with CRLF. These work on bytes, which need not be valid text. */
import { Buffer } from "node:buffer";

export function differOnlyInLineEnds(one: Uint8Array, other: Uint8Array): boolean {
  return withLineEnd(one, "\n").equals(withLineEnd(other, "\n"));
}

/** `stored`, with CRLF if its file in the work tree has that. */
export function asCheckedOut(stored: Uint8Array, file: Uint8Array): Uint8Array {
  return file[file.indexOf(0x0a) - 1] === 0x0d ? withLineEnd(stored, "\r\n") : stored;
}

function withLineEnd(bytes: Uint8Array, end: string): Buffer {
  return Buffer.from(Buffer.from(bytes).toString("latin1").replace(/\r?\n/g, end), "latin1");
}
