/**
 * Mends the slips in JSON that have only one reading. The result still has to pass the scanner: where a guess
 * would be needed, the bytes are left as they are.
 * @module
 */
import { Buffer } from "node:buffer";
import {
  BACKSLASH,
  bomLength,
  CLOSE_LIST,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  encode,
  LF,
  OPEN_LIST,
  OPEN_OBJECT,
  QUOTE,
  skipSpace,
  skipString,
  skipWord,
  SPACE,
} from "./bytes.ts";
import { parse } from "./parse.ts";
import { JsonSyntaxError } from "./scan.ts";

export type Slip =
  | "trailing_comma"
  | "missing_comma"
  | "control_character"
  | "lone_backslash"
  | "stray_bracket"
  | "trailing_nul"
  | "repeated_document";

/** A crash leaves NUL bytes where the disk had made room, and DOS tools end a file with 0x1A. */
const FILLERS: readonly (number | undefined)[] = [0x00, 0x1a];

const ESCAPE = /^\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/;

/** Puts `text` in place of `length` bytes at `offset`. */
export interface Splice {
  readonly slip: Slip;
  readonly offset: number;
  readonly length: number;
  readonly text: string;
}

type Token = "open" | "close" | "comma" | "colon" | "string" | "word";

/** The splices that mend the document, in file order. */
export function findSlips(bytes: Uint8Array): Splice[] {
  const splices: Splice[] = [];
  let depth = 0;
  let previous: Token | undefined;
  let previousEnd = 0;
  let commaFollowsValue = false;
  const start = skipSpace(bytes, bomLength(bytes));
  for (let at = start; at < bytes.length; at = skipSpace(bytes, previousEnd)) {
    const token = tokenOf(bytes[at]!);
    const end = token === "string" ? skipString(bytes, at) : token === "word" ? skipWord(bytes, at) : at + 1;
    const followsValue = previous === "close" || previous === "string" || previous === "word";
    if (token === "close") {
      depth--;
      if (previous === "comma" && commaFollowsValue) {
        splices.push({ slip: "trailing_comma", offset: previousEnd - 1, length: 1, text: "" });
      }
    } else if (token === "comma") commaFollowsValue = followsValue;
    else if (token !== "colon") {
      if (token === "open") depth++;
      if (followsValue && !mayBeInnerQuote(bytes, previous!, previousEnd, at, end)) {
        splices.push({ slip: "missing_comma", offset: previousEnd, length: 0, text: "," });
      }
      if (token === "string") escapeStrays(bytes, at, end, splices);
    }
    previous = token;
    previousEnd = end;
    if (depth === 0) return splices.concat(findSurplus(bytes, start, end));
  }
  return splices;
}

/** The splices that remove what follows the document from `start` to `end`, as far as that holds nothing new. */
function findSurplus(bytes: Uint8Array, start: number, end: number): Splice[] {
  const splices: Splice[] = [];
  for (let offset = skipSpace(bytes, end); offset < bytes.length;) {
    const surplus = surplusAt(bytes.subarray(offset), bytes.subarray(start, end));
    if (!surplus) break;
    splices.push({ ...surplus, offset, text: "" });
    offset = skipSpace(bytes, offset + surplus.length);
  }
  return splices;
}

function surplusAt(rest: Uint8Array, document: Uint8Array): { slip: Slip; length: number } | undefined {
  if (tokenOf(rest[0]!) === "close") return { slip: "stray_bracket", length: 1 };
  let length = 0;
  while (FILLERS.includes(rest[length])) length = skipSpace(rest, length + 1);
  if (length > 0) return { slip: "trailing_nul", length };

  const copyStart = bomLength(rest);
  const copyEnd = copyStart + document.length;
  if (Buffer.compare(rest.subarray(copyStart, copyEnd), document) === 0) {
    return { slip: "repeated_document", length: skipSpace(rest, copyEnd) };
  }
  return meansTheSame(rest, document) ? { slip: "repeated_document", length: rest.length } : undefined;
}

/** A second writer may have spelt the same document its own way. */
function meansTheSame(one: Uint8Array, other: Uint8Array): boolean {
  try {
    return parse(one).equals(parse(other));
  } catch (error) {
    if (error instanceof JsonSyntaxError) return false;
    throw error;
  }
}

export function applySplices(bytes: Uint8Array, splices: readonly Splice[]): Uint8Array {
  const pieces: Uint8Array[] = [];
  let done = 0;
  for (const { offset, length, text } of splices) {
    pieces.push(bytes.subarray(done, offset), encode(text));
    done = offset + length;
  }
  return Buffer.concat([...pieces, bytes.subarray(done)]);
}

function tokenOf(byte: number): Token {
  if (byte === OPEN_LIST || byte === OPEN_OBJECT) return "open";
  if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) return "close";
  if (byte === COMMA) return "comma";
  if (byte === COLON) return "colon";
  return byte === QUOTE ? "string" : "word";
}

/**
 * `"print(" ")"` is two strings without their comma, or one whose inner quotes were not escaped. It is surely the
 * first if the line ends there, in the file or in the string, or if a key follows.
 */
function mayBeInnerQuote(bytes: Uint8Array, previous: Token, previousEnd: number, start: number, end: number): boolean {
  if (previous !== "string") return false;
  const endsLine = bytes[previousEnd - 3] === BACKSLASH && bytes[previousEnd - 2] === 0x6e;
  if (bytes.subarray(previousEnd, start).includes(LF)) return false;
  return !(bytes[start] === QUOTE && (endsLine || bytes[skipSpace(bytes, end)] === COLON));
}

function escapeStrays(bytes: Uint8Array, start: number, end: number, splices: Splice[]): void {
  for (let offset = start; offset < end; offset++) {
    const byte = bytes[offset]!;
    if (byte === BACKSLASH) {
      if (ESCAPE.test(String.fromCharCode(...bytes.subarray(offset, offset + 6)))) offset++;
      else splices.push({ slip: "lone_backslash", offset, length: 0, text: "\\" });
    } else if (byte < SPACE) {
      const text = JSON.stringify(String.fromCharCode(byte)).slice(1, -1);
      splices.push({ slip: "control_character", offset, length: 1, text });
    }
  }
}
