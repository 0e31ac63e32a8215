/**
 * A long text, stored as a string or a list of strings, read and rewritten as bytes. An object for each of a million
 * lines would take many times the memory of the text.
 * @module
 */
import { asBuffer, decode, QUOTE, skipSpace, skipString } from "./bytes.ts";
import type { Document } from "./entry.ts";
import { Jumps } from "./jumps.ts";
import { type Json, Stored } from "./value.ts";

const SHORTEST_LONG_BYTES = 2 ** 18;

/** A stored value with other bytes, which are already spelt and laid out for its place. */
export class Respelt extends Stored {
  readonly #origin: Stored;

  constructor(bytes: Uint8Array, origin: Stored) {
    super({ bytes, jumps: new Jumps() }, 0, bytes.length);
    this.#origin = origin;
  }

  override get origin(): Stored {
    return this.#origin;
  }
}

/** The value, if it is a stored string or list of strings, and long. */
export function asLongText(value: Json | undefined): Stored | undefined {
  if (!(value instanceof Stored) || value.end - value.start < SHORTEST_LONG_BYTES) return undefined;
  if (value.kind !== "list") return value.kind === "string" ? value : undefined;
  const { bytes } = value;
  for (let at = 0; at < bytes.length - 1; at = skipSpace(bytes, skipString(bytes, at))) {
    at = skipSpace(bytes, at + 1);
    if (bytes[at] !== QUOTE) return undefined;
  }
  return value;
}

/** One write looks at a cell several times. The entry goes with its document, and never changes a result. */
const lastRead = new WeakMap<Document, { start: number; text: string }>();

/** The strings of a long text, joined. */
export function readLongText({ document, start, bytes, kind }: Stored): string {
  const known = lastRead.get(document);
  if (known?.start === start) return known.text;
  const text: string = JSON.parse(decode(kind === "list" ? asOneString(bytes) : bytes));
  lastRead.set(document, { start, text });
  return text;
}

function asOneString(bytes: Uint8Array): Uint8Array {
  const joined = new Uint8Array(bytes.length);
  let length = 0;
  joined[length++] = QUOTE;
  for (let at = 0; at < bytes.length; at++) {
    if (bytes[at] !== QUOTE) continue;
    const end = skipString(bytes, at) - 1;
    while (++at < end) joined[length++] = bytes[at]!;
  }
  joined[length++] = QUOTE;
  return joined.subarray(0, length);
}

/** UTF-8 cannot hold half of a character, so stored bytes have one only as an escape. */
export function mayHoldSurrogates(value: Json): boolean {
  if (!(value instanceof Stored)) return true;
  const bytes = asBuffer(value.bytes);
  return bytes.includes("\\ud") || bytes.includes("\\uD");
}
