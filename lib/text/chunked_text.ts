/**
 * A text that takes thousands of patches. It is kept in chunks, each with a filter of the character triples in it, so
 * that a patch reads and rewrites only its surroundings.
 * @module
 */
import { toLf } from "./line_ends.ts";

const LONGEST_CHUNK = 512;
/** So much of a sought text is held against the filters. */
const PROBE_LENGTH = 64;
/** A filter covers this much of the next chunk too, which is enough for a probe whose every LF is stored as CRLF. */
const OVERLAP = 2 * PROBE_LENGTH;
const FILTER_BITS = 12;
const CR = 0x0d;

interface Chunk {
  readonly text: string;
  /** A bit for the hash of each triple that starts here. */
  readonly filter: Uint8Array;
}

/** Some neighbouring chunks. */
export interface Region {
  readonly first: number;
  readonly count: number;
  readonly text: string;
}

export class ChunkedText {
  #chunks: Chunk[];

  constructor(text: string) {
    this.#chunks = chunksOf(text, "");
  }

  toString(): string {
    return this.#textOf(0, this.#chunks.length);
  }

  /** A region with every occurrence of `sought`, whatever its line ends, and with a chunk to spare on either side. */
  regionAround(sought: string): Region {
    const needle = toLf(sought);
    const probe = hashesOf(needle.slice(0, PROBE_LENGTH));
    // Chunks are about half full at least, and line ends may double the length.
    const reach = 2 + Math.floor(5 * needle.length / LONGEST_CHUNK);
    const bare = needle.replaceAll("\r", "");
    let [first, last] = [this.#chunks.length, 0];
    for (let at = 0; at < this.#chunks.length; at++) {
      if (!hasAll(this.#chunks[at]!.filter, probe)) continue;
      if (!this.#textOf(at, at + reach).replaceAll("\r", "").includes(bare)) continue;
      first = Math.min(first, at);
      last = at;
    }
    return this.#region(Math.max(0, first - 1), last + reach + 1);
  }

  replace({ first, count }: Region, text: string): void {
    const chunks = chunksOf(text, this.#chunks[first + count]?.text ?? "");
    if (chunks.length <= count + 1) this.#chunks.splice(first, count, ...chunks);
    else this.#chunks = this.#chunks.slice(0, first).concat(chunks, this.#chunks.slice(first + count));
  }

  #region(first: number, end: number): Region {
    return { first, count: Math.max(0, Math.min(end, this.#chunks.length) - first), text: this.#textOf(first, end) };
  }

  #textOf(first: number, end: number): string {
    return this.#chunks.slice(first, end).map(({ text }) => text).join("");
  }
}

/** Of even lengths, and never cut within a character or a CRLF. */
function chunksOf(text: string, following: string): Chunk[] {
  const count = Math.ceil(text.length / LONGEST_CHUNK);
  const padded = text + following;
  const chunks: Chunk[] = [];
  for (let start = 0, end = 0; chunks.length < count; start = end) {
    end = Math.round(text.length * (chunks.length + 1) / count);
    if (text.startsWith("\r\n", end - 1) || (text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    const filter = new Uint8Array(2 ** FILTER_BITS / 8);
    for (const hash of hashesOf(padded.slice(start, end + OVERLAP))) filter[hash >>> 3]! |= 1 << (hash & 7);
    chunks.push({ text: text.slice(start, end), filter });
  }
  return chunks;
}

/** Carriage returns are passed over, so that either line end finds the other. */
function hashesOf(text: string): number[] {
  const hashes: number[] = [];
  let triple = 0;
  for (let at = 0, taken = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    if (unit === CR) continue;
    triple = (triple << 10 | unit & 0x3ff) & 0x3fffffff;
    if (++taken >= 3) hashes.push(Math.imul(triple, 0x9e3779b1) >>> 32 - FILTER_BITS);
  }
  return hashes;
}

function hasAll(filter: Uint8Array, hashes: readonly number[]): boolean {
  for (const hash of hashes) if ((filter[hash >>> 3]! & 1 << (hash & 7)) === 0) return false;
  return true;
}
