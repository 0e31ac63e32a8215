/**
 * The strict pass over a whole document. It takes what Python's JSON reader takes, plus a byte order mark.
 * @module
 */
import {
  BACKSLASH,
  bomLength,
  CLOSE_LIST,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  decode,
  OPEN_LIST,
  OPEN_OBJECT,
  QUOTE,
  skipSpace,
  SPACE,
} from "./bytes.ts";
import { Jumps } from "./jumps.ts";

export const MAX_DEPTH = 1000;

/** Below these sizes, walking a value costs less than an entry in the jump table. */
const JUMP_CONTAINER_BYTES = 128;
const JUMP_STRING_BYTES = 1024;

const SHORT_ESCAPES = new Set([...'"\\/bfnrt'].map((letter) => letter.charCodeAt(0)));
const WORDS = ["null", "true", "false", "NaN", "Infinity", "-Infinity"];

export type SyntaxFault = "syntax" | "cut_off" | "extra_data" | "too_deep";

export class JsonSyntaxError extends Error {
  constructor(
    readonly fault: SyntaxFault,
    message: string,
    readonly offset: number,
    /** The keys and indices that lead to the fault, outermost first. */
    readonly path: readonly (string | number)[] = [],
  ) {
    super(message);
  }
}

/** Checks the syntax of a whole document and notes where its values end, or throws a {@link JsonSyntaxError}. */
export function scan(bytes: Uint8Array): Jumps {
  const scanner = new Scanner(bytes);
  const end = skipSpace(bytes, scanner.value(skipSpace(bytes, bomLength(bytes)), 0));
  if (end < bytes.length) throw new JsonSyntaxError("extra_data", "expected the end of the file", end);
  return scanner.jumps;
}

/** Each method takes the offset at which its construct starts, and returns the offset after it. */
class Scanner {
  readonly jumps = new Jumps();
  /** For each open container: a list's current index, or the complement of the offset of an object's current key. */
  readonly #trail = new Int32Array(MAX_DEPTH);

  readonly #words: DataView;

  constructor(readonly bytes: Uint8Array) {
    this.#words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  value(start: number, depth: number): number {
    const first = this.bytes[start];
    if (first === QUOTE) {
      const end = this.#string(start, depth);
      if (end - start >= JUMP_STRING_BYTES) this.jumps.add(start, end);
      return end;
    }
    if (first !== OPEN_LIST && first !== OPEN_OBJECT) return this.#word(start, depth);
    if (depth === MAX_DEPTH) throw new JsonSyntaxError("too_deep", `nested over ${MAX_DEPTH} levels deep`, start);

    // The entry is made before those of the children, which keeps the table sorted.
    const entry = this.jumps.add(start, start);
    const end = first === OPEN_LIST ? this.#list(start, depth) : this.#object(start, depth);
    if (end - start >= JUMP_CONTAINER_BYTES) this.jumps.setEnd(entry, end);
    else this.jumps.dropLast();
    return end;
  }

  #list(start: number, depth: number): number {
    const bytes = this.bytes;
    let at = skipSpace(bytes, start + 1);
    if (bytes[at] === CLOSE_LIST) return at + 1;
    for (let index = 0;; index++) {
      this.#trail[depth] = index;
      at = skipSpace(bytes, this.value(at, depth + 1));
      if (bytes[at] === CLOSE_LIST) return at + 1;
      if (bytes[at] !== COMMA) this.#fail("expected a comma or ]", at, depth + 1);
      at = skipSpace(bytes, at + 1);
    }
  }

  #object(start: number, depth: number): number {
    const bytes = this.bytes;
    let at = skipSpace(bytes, start + 1);
    if (bytes[at] === CLOSE_OBJECT) return at + 1;
    for (;;) {
      if (bytes[at] !== QUOTE) this.#fail("expected a key in double quotes", at, depth);
      this.#trail[depth] = ~at;
      at = skipSpace(bytes, this.#string(at, depth));
      if (bytes[at] !== COLON) this.#fail("expected a colon", at, depth);
      at = skipSpace(bytes, this.value(skipSpace(bytes, at + 1), depth + 1));
      if (bytes[at] === CLOSE_OBJECT) return at + 1;
      if (bytes[at] !== COMMA) this.#fail("expected a comma or }", at, depth);
      at = skipSpace(bytes, at + 1);
    }
  }

  #string(start: number, depth: number): number {
    const [bytes, words] = [this.bytes, this.#words];
    const lastWord = bytes.length - 4;
    for (let at = start + 1; at < bytes.length; at++) {
      // Plots and logs make up most of a large file, and are passed four bytes at a time.
      while (at < lastWord && isPlainText(words.getInt32(at, true))) at += 4;
      const byte = bytes[at]!;
      if (byte === QUOTE) return at + 1;
      if (byte === BACKSLASH) at = this.#escape(at, depth) - 1;
      else if (byte < SPACE) this.#fail("a raw control character or line break inside a string", at, depth);
    }
    return this.#fail("a string is still open", bytes.length, depth);
  }

  #escape(start: number, depth: number): number {
    const letter = this.bytes[start + 1];
    if (letter === undefined) return start + 1;
    if (SHORT_ESCAPES.has(letter)) return start + 2;
    if (letter !== 0x75) this.#fail("a backslash that starts no JSON escape", start, depth);
    for (let at = start + 2; at < start + 6; at++) {
      const lower = (this.bytes[at] ?? 0) | 0x20;
      const isHex = isDigit(this.bytes[at]) || (lower >= 0x61 && lower <= 0x66);
      if (!isHex) this.#fail("expected four hex digits after \\u", at, depth);
    }
    return start + 6;
  }

  #word(start: number, depth: number): number {
    const bytes = this.bytes;
    const firstDigit = bytes[start] === 0x2d ? start + 1 : start;
    if (isDigit(bytes[firstDigit])) return this.#number(firstDigit, depth);
    for (const word of WORDS) {
      let length = 0;
      while (length < word.length && bytes[start + length] === word.charCodeAt(length)) length++;
      if (length === word.length) return start + length;
      if (start + length === bytes.length) this.#fail("expected a value", bytes.length, depth);
    }
    return this.#fail("expected a value", start, depth);
  }

  #number(firstDigit: number, depth: number): number {
    const bytes = this.bytes;
    let at = bytes[firstDigit] === 0x30 ? firstDigit + 1 : this.#digits(firstDigit, depth);
    if (bytes[at] === 0x2e) at = this.#digits(at + 1, depth);
    if (bytes[at] === 0x65 || bytes[at] === 0x45) {
      const signed = bytes[at + 1] === 0x2b || bytes[at + 1] === 0x2d;
      at = this.#digits(at + (signed ? 2 : 1), depth);
    }
    return at;
  }

  #digits(at: number, depth: number): number {
    if (!isDigit(this.bytes[at])) this.#fail("expected a digit", at, depth);
    while (isDigit(this.bytes[at])) at++;
    return at;
  }

  #fail(message: string, at: number, depth: number): never {
    const path = [...this.#trail.subarray(0, depth)].map((step) =>
      step >= 0 ? step : decode(this.bytes, ~step + 1, this.bytes.indexOf(QUOTE, ~step + 1))
    );
    const cutOff = skipSpace(this.bytes, at) >= this.bytes.length;
    throw new JsonSyntaxError(cutOff ? "cut_off" : "syntax", message, at, path);
  }
}

/** Whether none of four bytes is a quote, a backslash or a control character. */
function isPlainText(word: number): boolean {
  return (bytesBelow(word, 0x20202020) | bytesBelow(word ^ 0x22222222, 0x01010101) |
    bytesBelow(word ^ 0x5c5c5c5c, 0x01010101)) === 0;
}

/** Not 0 if a byte of `word` is below that of `limits`: only then does subtracting turn its top bit on. */
function bytesBelow(word: number, limits: number): number {
  return (word - limits) & ~word & 0x80808080;
}

function isDigit(byte: number | undefined): boolean {
  return byte !== undefined && byte >= 0x30 && byte <= 0x39;
}
