/**
 * Finds what two files have in common when no edit of ours leads from one to the other, as rsync does: windows of the
 * old file are indexed at even steps, and a window that rolls over the new one is looked up among them.
 * @module
 */
import { Buffer } from "node:buffer";
import { Content, type Part } from "../../base/content.ts";

const WINDOW = 32;
const TABLE_BITS = 18;
const MOST_WINDOWS = 2 ** 15;
const COMPARED_AT_ONCE = 4096;

/** `bytes`, told in terms of `old`. Takes linear time. */
export function inTermsOf(old: Uint8Array, bytes: Uint8Array): Content {
  const stride = Math.max(2 * WINDOW, Math.ceil(old.length / MOST_WINDOWS));
  const windows = new Int32Array(2 ** TABLE_BITS).fill(-1);
  for (let start = 0; start + WINDOW <= old.length; start += stride) {
    let hash = 0;
    for (let at = start; at < start + WINDOW; at++) hash = roll(hash, old[at]!);
    if (windows[slotOf(hash)]! < 0) windows[slotOf(hash)] = start;
  }

  const parts: Part[] = [];
  let told = 0;
  for (let end = 1, hash = 0; end <= bytes.length; end++) {
    hash = roll(hash, bytes[end - 1]!);
    const [start, from] = [end - WINDOW, windows[slotOf(hash)]!];
    if (from < 0 || start < told) continue;
    const ahead = sharedLength(old, from, bytes, start);
    if (ahead < WINDOW) continue;
    let behind = 0;
    while (start - behind > told && behind < from && old[from - behind - 1] === bytes[start - behind - 1]) behind++;
    end = start + ahead;
    // Repetitive text matches briefly in many places, which would make a part of each line.
    if (ahead + behind < stride) continue;
    parts.push({ kind: "literal", bytes: bytes.subarray(told, start - behind) });
    parts.push({ kind: "copy", start: from - behind, end: from + ahead });
    told = end;
  }
  return new Content(old, [...parts, { kind: "literal", bytes: bytes.subarray(told) }]);
}

/** Each byte is shifted out again after 32 more, so the hash is that of the last window. */
function roll(hash: number, byte: number): number {
  return (hash << 1) + Math.imul(byte + 1, 0x9e3779b1) | 0;
}

function slotOf(hash: number): number {
  return Math.imul(hash, 0x85ebca6b) >>> (32 - TABLE_BITS);
}

function sharedLength(a: Uint8Array, aStart: number, b: Uint8Array, bStart: number): number {
  const most = Math.min(a.length - aStart, b.length - bStart);
  const block = (bytes: Uint8Array, start: number): Uint8Array => bytes.subarray(start, start + COMPARED_AT_ONCE);
  let length = 0;
  while (length < most && a[aStart + length] === b[bStart + length]) {
    const atOnce = length >= WINDOW && length % COMPARED_AT_ONCE === 0 && length + COMPARED_AT_ONCE <= most &&
      Buffer.compare(block(a, aStart + length), block(b, bStart + length)) === 0;
    length += atOnce ? COMPARED_AT_ONCE : 1;
  }
  return length;
}
