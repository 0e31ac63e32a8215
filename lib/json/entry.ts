import type { Jumps } from "./jumps.ts";
import type { Json } from "./value.ts";

/** Bytes that have passed the scanner. */
export interface Document {
  readonly bytes: Uint8Array;
  readonly jumps: Jumps;
}

/** A member of an object or an item of a list. */
export type Entry = NewEntry | StoredEntry;

export interface NewEntry {
  /** "" in a list. */
  readonly key: string;
  readonly value: Json;
  readonly document: undefined;
}

/** An entry with a place in a document. Its value may have changed since it was read. */
export interface StoredEntry<Value extends Json = Json> {
  readonly key: string;
  readonly value: Value;
  readonly document: Document;
  /** `gap` to `label` is the separator before it, and `label` to `labelEnd` its key and colon. */
  readonly gap: number;
  readonly label: number;
  readonly labelEnd: number;
}

export function newEntry(value: Json, key = ""): Entry {
  return { key, value, document: undefined };
}
