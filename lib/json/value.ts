import { Buffer } from "node:buffer";
import { CLOSE_LIST, CLOSE_OBJECT, decode, skipSpace, skipString } from "./bytes.ts";
import type { Jumps } from "./jumps.ts";
import { compareKeys, type Kind, kindOf, readString, spellNumber, spells } from "./scalars.ts";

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

/**
 * An immutable JSON value: a {@link Stored} span of a document, or one that was {@link Made}. A change makes a new value
 * that shares all it can with the old, and so prints as the old bytes with splices. Any value can go into any document.
 */
export abstract class Json {
  abstract readonly kind: Kind;

  /** In file order, repeated keys included. A scalar has none. */
  abstract get entries(): readonly Entry[];

  /** A string's text; `undefined` for any other value. */
  abstract get text(): string | undefined;

  /** How a number, boolean or null is spelt. */
  abstract get literal(): string | undefined;

  /** Whether this is `null`, `""`, `[]` or `{}`. */
  abstract get isEmpty(): boolean;

  /** The stored value that this one is, or is a changed version of. */
  abstract get origin(): Stored | undefined;

  /** A new value from plain data, in which `Json` values may stand anywhere. */
  static of(data: unknown): Json {
    if (data instanceof Json) return data;
    if (typeof data === "string") return new Made("string", data);
    if (typeof data === "number") return Json.number(spellNumber(data));
    if (typeof data === "boolean") return new Made("boolean", String(data));
    if (Array.isArray(data)) return new Made("list", data.map((item) => newEntry(Json.of(item))));
    if (data === null || typeof data !== "object") return new Made("null", "null");
    return Json.object(Object.entries(data));
  }

  /** A new object with its keys in the order given. */
  static object(members: Iterable<readonly [string, unknown]>): Json {
    return new Made("object", Array.from(members, ([key, value]) => newEntry(Json.of(value), key)));
  }

  /** A new number with exactly this spelling. */
  static number(spelling: string): Json {
    return new Made("number", spelling);
  }

  get isContainer(): boolean {
    return this.kind === "object" || this.kind === "list";
  }

  /** The first `count` entries, without reading the others. */
  firstEntries(count: number): readonly Entry[] {
    return this.entries.slice(0, count);
  }

  /** A list's items; none for any other value. */
  get items(): Json[] {
    return this.kind === "list" ? this.entries.map((entry) => entry.value) : [];
  }

  /** An object's members as a reader sees them: of a repeated key, the last. */
  get members(): Map<string, Json> {
    return new Map(this.kind === "object" ? this.entries.map((entry) => [entry.key, entry.value]) : []);
  }

  get(key: string): Json | undefined {
    return this.kind === "object" ? this.entries.findLast((entry) => entry.key === key)?.value : undefined;
  }

  /** Like `get` with a key of plain ASCII, for a pass over many objects: it opens nothing, and keeps nothing. */
  peek(key: string): Json | undefined {
    return this.get(key);
  }

  /** The value of a number that is spelt as an integer. */
  get integer(): number | undefined {
    return /^-?\d+$/.test(this.literal ?? "") ? Number(this.literal) : undefined;
  }

  get hasSortedKeys(): boolean {
    return this.entries.every((entry, at, all) => at === 0 || compareKeys(all[at - 1]!.key, entry.key) <= 0);
  }

  /** The value as plain data. */
  toData(): unknown {
    return dataOf(this);
  }

  /** For `JSON.stringify`: arguments may hold numbers as such values. */
  toJSON(): unknown {
    return this.toData();
  }

  /** Whether the two are one value: the same object, or the same span of one document. */
  isSameAs(other: Json): boolean {
    return this === other;
  }

  /** Whether the two mean the same, however they are spelt. */
  equals(other: Json | undefined): boolean {
    if (this === other) return true;
    if (this.kind !== other?.kind) return false;
    if (this.kind === "number" && this.integer !== undefined && other.integer !== undefined) {
      return BigInt(this.literal!) === BigInt(other.literal!);
    }
    if (!this.isContainer) return Object.is(this.toData(), other.toData());
    if (this.kind === "list") {
      const theirs = other.entries;
      return this.entries.length === theirs.length &&
        this.entries.every((entry, at) => entry.value.equals(theirs[at]!.value));
    }
    const [mine, theirs] = [this.members, other.members];
    return mine.size === theirs.size && [...mine].every(([key, value]) => value.equals(theirs.get(key)));
  }

  /** This container with other entries: its own, in any order, and new ones. */
  withEntries(entries: readonly Entry[]): Json {
    const before = this.entries;
    if (entries.length === before.length && entries.every((entry, at) => entry === before[at])) return this;
    return this.rebuiltWith(entries);
  }

  /** Like `withEntries`, for a caller who knows that they differ. The present entries are not read. */
  rebuiltWith(entries: readonly Entry[]): Json {
    return new Made(this.kind, entries, this.origin);
  }

  /** This container with each value replaced, or left out where `change` gives `undefined`. */
  map(change: (value: Json, position: number) => Json | undefined): Json {
    return this.withEntries(this.entries.flatMap((entry, position) => {
      const value = change(entry.value, position);
      return value === undefined ? [] : value === entry.value ? entry : { ...entry, value };
    }));
  }

  /** This object with a member set. */
  with(key: string, data: unknown): Json {
    const value = Json.of(data);
    const entries = this.entries;
    const at = entries.findLastIndex((entry) => entry.key === key);
    if (at < 0) return this.withNewMembers([[key, value]]);
    return entries[at]!.value === value ? this : this.withEntries(entries.with(at, { ...entries[at]!, value }));
  }

  /** This object with keys that it does not have yet: where they sort if its keys are sorted, else last. */
  withNewMembers(members: readonly (readonly [string, Json])[]): Json {
    const entries = [...this.entries, ...members.map(([key, value]) => newEntry(value, key))];
    if (!this.isEmpty && this.hasSortedKeys) entries.sort((a, b) => compareKeys(a.key, b.key));
    return this.withEntries(entries);
  }

  /** This object without these keys. Every repeat goes, or an earlier one would come to light. */
  without(...keys: string[]): Json {
    return this.withEntries(this.entries.filter((entry) => !keys.includes(entry.key)));
  }

  /** This string with another text. What the two texts share keeps its spelling. */
  withText(text: string): Json {
    return text === this.text ? this : new Made("string", text, this.origin);
  }

  /** The same value for use at another depth: it is laid out anew, and its scalars keep their bytes. */
  reflowed(): Json {
    if (!this.isContainer) return this;
    return new Made(this.kind, this.entries.map((entry) => newEntry(entry.value.reflowed(), entry.key)));
  }

  /** A copy to look into and drop, so that a pass over many values does not keep them all opened. */
  transient(): Json {
    return this;
  }
}

/** A value that is in no document yet. */
class Made extends Json {
  /** A container's entries, a string's text, or another scalar's spelling. */
  readonly #content: readonly Entry[] | string;
  readonly #origin: Stored | undefined;

  constructor(readonly kind: Kind, content: readonly Entry[] | string, origin?: Stored) {
    super();
    this.#content = content;
    this.#origin = origin;
  }

  get entries(): readonly Entry[] {
    return typeof this.#content === "string" ? [] : this.#content;
  }

  get text(): string | undefined {
    return typeof this.#content === "string" && this.kind === "string" ? this.#content : undefined;
  }

  get literal(): string | undefined {
    return typeof this.#content === "string" && this.kind !== "string" ? this.#content : undefined;
  }

  get isEmpty(): boolean {
    return this.kind === "null" || this.#content.length === 0;
  }

  get origin(): Stored | undefined {
    return this.#origin;
  }
}

/** A span of a document, opened one level at a time on demand. */
export class Stored extends Json {
  readonly kind: Kind;
  #entries: readonly StoredEntry<Stored>[] | undefined;
  #text: string | undefined;

  constructor(
    readonly document: Document,
    readonly start: number,
    readonly end: number = document.jumps.skipValue(document.bytes, start),
  ) {
    super();
    this.kind = kindOf(document.bytes[start]);
  }

  get entries(): readonly StoredEntry<Stored>[] {
    return this.#entries ??= this.#readEntries(Infinity);
  }

  get text(): string | undefined {
    return this.kind === "string" ? this.#text ??= readString(this.document.bytes, this.start, this.end) : undefined;
  }

  get literal(): string | undefined {
    return this.kind === "string" || this.isContainer ? undefined : decode(this.document.bytes, this.start, this.end);
  }

  get isEmpty(): boolean {
    if (this.kind === "string") return this.end - this.start === 2;
    return this.isContainer ? skipSpace(this.document.bytes, this.start + 1) === this.end - 1 : this.kind === "null";
  }

  get origin(): Stored {
    return this;
  }

  get bytes(): Uint8Array {
    return this.document.bytes.subarray(this.start, this.end);
  }

  override firstEntries(count: number): readonly StoredEntry<Stored>[] {
    return this.#entries?.slice(0, count) ?? this.#readEntries(count);
  }

  override peek(key: string): Json | undefined {
    if (this.#entries || this.kind !== "object") return this.get(key);
    const { bytes, jumps } = this.document;
    let found: Stored | undefined;
    for (let label = skipSpace(bytes, this.start + 1); label < this.end - 1;) {
      const keyEnd = skipString(bytes, label);
      const start = skipSpace(bytes, skipSpace(bytes, keyEnd) + 1);
      const end = jumps.skipValue(bytes, start);
      if (spells(bytes, label, keyEnd, key)) found = new Stored(this.document, start, end);
      label = skipSpace(bytes, skipSpace(bytes, end) + 1);
    }
    return found;
  }

  override toData(): unknown {
    try {
      if (this.isContainer) return JSON.parse(decode(this.bytes));
    } catch (error) {
      // Python's NaN and Infinity are the only things that pass our scanner and not this parser.
      if (!(error instanceof SyntaxError)) throw error;
    }
    return dataOf(this);
  }

  override isSameAs(other: Json): boolean {
    return other instanceof Stored && this.document === other.document && this.start === other.start;
  }

  override equals(other: Json | undefined): boolean {
    const isAsLong = other instanceof Stored && other.end - other.start === this.end - this.start;
    return (isAsLong && Buffer.compare(this.bytes, other.bytes) === 0) || super.equals(other);
  }

  override transient(): Stored {
    return this.#entries ? this : new Stored(this.document, this.start, this.end);
  }

  #readEntries(most: number): StoredEntry<Stored>[] {
    const { document } = this;
    const { bytes } = document;
    const entries: StoredEntry<Stored>[] = [];
    if (!this.isContainer) return entries;
    let label = skipSpace(bytes, this.start + 1);
    if (bytes[label] === CLOSE_LIST || bytes[label] === CLOSE_OBJECT) return entries;
    for (let gap = label;;) {
      let key = "";
      let labelEnd = label;
      if (this.kind === "object") {
        const keyEnd = skipString(bytes, label);
        key = readString(bytes, label, keyEnd);
        labelEnd = skipSpace(bytes, skipSpace(bytes, keyEnd) + 1);
      }
      const value = new Stored(document, labelEnd);
      entries.push({ key, value, document, gap, label, labelEnd });
      gap = value.end;
      const punctuation = skipSpace(bytes, gap);
      if (punctuation >= this.end - 1 || entries.length === most) return entries;
      label = skipSpace(bytes, punctuation + 1);
    }
  }
}

function dataOf(value: Json): unknown {
  switch (value.kind) {
    case "string":
      return value.text;
    case "number":
      return Number(value.literal);
    case "boolean":
      return value.literal === "true";
    case "null":
      return null;
    case "list":
      return value.entries.map((entry) => dataOf(entry.value));
    case "object":
      return Object.fromEntries(value.entries.map((entry) => [entry.key, dataOf(entry.value)]));
  }
}
