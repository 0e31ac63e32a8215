import { Buffer } from "node:buffer";
import { CLOSE_LIST, CLOSE_OBJECT, decode, OPEN_LIST, OPEN_OBJECT, QUOTE, skipSpace, skipString } from "./bytes.ts";
import type { Scan } from "./scan.ts";

export type Kind = "object" | "list" | "string" | "number" | "boolean" | "null";

/** Bytes that have passed the scanner. */
export interface Source extends Scan {
  readonly bytes: Uint8Array;
}

/**
 * A member of an object or an item of a list. The offsets are in the source of the container it was read from:
 * `gap` to `label` is the separator before it, and `label` to `labelEnd` its key and colon. A new entry has -1.
 */
export interface Entry {
  readonly key: string;
  readonly value: Json;
  readonly gap: number;
  readonly label: number;
  readonly labelEnd: number;
}

export function newEntry(value: Json, key = ""): Entry {
  return { key, value, gap: -1, label: -1, labelEnd: -1 };
}

/** Orders as Python does: by code point, where JavaScript's default is by UTF-16 unit. */
export function compareKeys(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/**
 * An immutable JSON value. A stored one is a span of its source, opened one level at a time on demand.
 * A change makes a new value that shares all it can with the old, and so prints as the old bytes with splices.
 */
export class Json {
  /** A container's entries, a string's text, or another scalar's spelling; read on demand for a stored value. */
  #content: readonly Entry[] | string | undefined;

  private constructor(
    readonly kind: Kind,
    /** Set only on a stored value. */
    readonly source: Source | undefined,
    readonly start: number,
    readonly end: number,
    /** The stored value that this one is a changed version of. */
    readonly origin: Json | undefined,
    content: readonly Entry[] | string | undefined,
  ) {
    this.#content = content;
  }

  /** The stored value that starts at `start`. */
  static at(source: Source, start: number, end: number = source.jumps.skipValue(source.bytes, start)): Json {
    return new Json(kindOf(source.bytes[start]), source, start, end, undefined, undefined);
  }

  /** A new value from plain data, in which `Json` values may stand anywhere. */
  static of(data: unknown): Json {
    if (data instanceof Json) return data;
    if (typeof data === "string") return Json.#fresh("string", data);
    if (typeof data === "number") return Json.number(spellNumber(data));
    if (typeof data === "boolean") return Json.#fresh("boolean", String(data));
    if (Array.isArray(data)) return Json.#fresh("list", data.map((item) => newEntry(Json.of(item))));
    if (data === null || typeof data !== "object") return Json.#fresh("null", "null");
    return Json.object(Object.entries(data));
  }

  /** A new object with its keys in the order given. */
  static object(members: Iterable<readonly [string, unknown]>): Json {
    return Json.#fresh("object", Array.from(members, ([key, value]) => newEntry(Json.of(value), key)));
  }

  /** A new number with exactly this spelling. */
  static number(spelling: string): Json {
    return Json.#fresh("number", spelling);
  }

  static #fresh(kind: Kind, content: readonly Entry[] | string): Json {
    return new Json(kind, undefined, 0, 0, undefined, content);
  }

  get isContainer(): boolean {
    return this.kind === "object" || this.kind === "list";
  }

  /** Whether this is `null`, `""`, `[]` or `{}`. */
  get isEmpty(): boolean {
    if (this.kind === "null") return true;
    if (this.kind !== "string" && !this.isContainer) return false;
    if (!this.source) return this.#content!.length === 0;
    return (this.isContainer ? skipSpace(this.source.bytes, this.start + 1) : this.start + 1) === this.end - 1;
  }

  /** In file order, repeated keys included. A scalar has none. */
  get entries(): readonly Entry[] {
    if (!this.isContainer) return [];
    return (this.#content ??= this.#readEntries(Infinity)) as readonly Entry[];
  }

  /** The first `count` entries, without reading the others. */
  firstEntries(count: number): readonly Entry[] {
    return this.isContainer && !this.#content ? this.#readEntries(count) : this.entries.slice(0, count);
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

  /** A string's text; `undefined` for any other value. */
  get text(): string | undefined {
    if (this.kind !== "string") return undefined;
    return (this.#content ??= readString(this.source!.bytes, this.start, this.end)) as string;
  }

  /** How a number, boolean or null is spelt. */
  get literal(): string | undefined {
    if (this.kind === "string" || this.isContainer) return undefined;
    return (this.#content ??= decode(this.source!.bytes, this.start, this.end)) as string;
  }

  /** The value of a number that is spelt as an integer. */
  get integer(): number | undefined {
    return this.kind === "number" && /^-?\d+$/.test(this.literal!) ? Number(this.literal) : undefined;
  }

  get hasSortedKeys(): boolean {
    return this.entries.every((entry, at, all) => at === 0 || compareKeys(all[at - 1]!.key, entry.key) <= 0);
  }

  /** The value as plain data. */
  toData(): unknown {
    if (this.kind === "string") return this.text;
    if (this.kind === "number") return Number(this.literal);
    if (!this.isContainer) return JSON.parse(this.literal!);
    if (this.source && !this.source.habits.hasNonFinite) {
      return JSON.parse(decode(this.source.bytes, this.start, this.end));
    }
    if (this.kind === "list") return this.entries.map((entry) => entry.value.toData());
    return Object.fromEntries(this.entries.map((entry) => [entry.key, entry.value.toData()]));
  }

  /** Whether the two are one value: the same object, or the same span of one source. */
  isSameAs(other: Json): boolean {
    return this === other || (this.source !== undefined && this.source === other.source && this.start === other.start);
  }

  /** Whether the two mean the same, however they are spelt. */
  equals(other: Json | undefined): boolean {
    if (this === other) return true;
    if (this.kind !== other?.kind) return false;
    if (this.source && other.source && this.end - this.start === other.end - other.start) {
      const mine = this.source.bytes.subarray(this.start, this.end);
      if (Buffer.compare(mine, other.source.bytes.subarray(other.start, other.end)) === 0) return true;
    }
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
    return new Json(this.kind, undefined, 0, 0, this.source ? this : this.origin, entries);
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
    return text === this.text ? this : new Json("string", undefined, 0, 0, this.source ? this : this.origin, text);
  }

  /** The same value for use at another depth: it is laid out anew, and its scalars keep their bytes. */
  reflowed(): Json {
    if (!this.isContainer) return this;
    return Json.#fresh(this.kind, this.entries.map((entry) => newEntry(entry.value.reflowed(), entry.key)));
  }

  /** A copy to look into and drop, so that a pass over many values does not keep them all opened. */
  transient(): Json {
    if (!this.source || this.#content !== undefined) return this;
    return new Json(this.kind, this.source, this.start, this.end, undefined, undefined);
  }

  #readEntries(most: number): Entry[] {
    const source = this.source!;
    const bytes = source.bytes;
    const entries: Entry[] = [];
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
      const value = Json.at(source, labelEnd);
      entries.push({ key, value, gap, label, labelEnd });
      gap = value.end;
      const punctuation = skipSpace(bytes, gap);
      if (punctuation >= this.end - 1 || entries.length === most) return entries;
      label = skipSpace(bytes, punctuation + 1);
    }
  }
}

function kindOf(first: number | undefined): Kind {
  if (first === QUOTE) return "string";
  if (first === OPEN_OBJECT) return "object";
  if (first === OPEN_LIST) return "list";
  if (first === 0x74 || first === 0x66) return "boolean";
  return first === 0x6e ? "null" : "number";
}

function readString(bytes: Uint8Array, start: number, end: number): string {
  const content = decode(bytes, start + 1, end - 1);
  return content.includes("\\") ? JSON.parse(`"${content}"`) : content;
}

/** As Python prints a number: it turns to exponents sooner than JavaScript, and gives them two digits. */
function spellNumber(value: number): string {
  const size = Math.abs(value);
  if (!Number.isFinite(value) || size === 0 || (size >= 1e-4 && size < 1e16)) return String(value);
  return value.toExponential().replace(/e([+-])(\d)$/, (_, sign, digit) => `e${sign}0${digit}`);
}
