import { Buffer } from "node:buffer";
import type { Arguments } from "../schema.ts";

export type Tone = "heading" | "dim" | "good" | "bad";

/** How one front end shows text. */
export interface Medium {
  /** The most bytes in a reply. */
  readonly budget: number;
  /** A call, as a user of this front end would make it. */
  readonly spellCall: (tool: string, args: Arguments) => string;
  readonly paint: (text: string, tone: Tone | undefined) => string;
}

/** Past this, the continuing call is told by what changes in it, and not repeated whole. */
const LONGEST_CALL = 1500;
const CUT_NOTE = "\n[… cut to fit …]";

export function byteLength(text: string): number {
  return Buffer.byteLength(text);
}

/** The longest start of `text` within so many bytes of UTF-8. */
export function takeBytes(text: string, bytes: number): string {
  if (text.length * 3 <= bytes) return text;
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, bytes))).read);
}

export function cutToBytes(text: string, bytes: number): string {
  return byteLength(text) <= bytes ? text : takeBytes(text, bytes - byteLength(CUT_NOTE)) + CUT_NOTE;
}

/** A text reply in the making. It keeps to its budget, and always has room to end with the call that continues it. */
export class Page {
  readonly #lines: string[] = [];
  #ending: string | undefined;
  #room: number;

  constructor(readonly medium: Medium, readonly tool: string, readonly args: Arguments) {
    this.#room = medium.budget - Math.min(byteLength(medium.spellCall(tool, args)), LONGEST_CALL) - 160;
  }

  /** The bytes that one more text may have. */
  get room(): number {
    return this.#room - 1;
  }

  /** Adds a text on lines of its own, cut if it is too long. */
  add(text: string, tone?: Tone): void {
    if (this.room < byteLength(CUT_NOTE) && byteLength(text) > this.room) return;
    const shown = cutToBytes(text, this.room);
    this.#room -= byteLength(shown) + 1;
    this.#lines.push(this.medium.paint(shown, tone));
  }

  /** Adds texts until the next does not fit, and returns how many went in. The first always does, if cut. */
  addWhileRoom(texts: Iterable<string>, toneOf?: (line: string) => Tone | undefined): number {
    let count = 0;
    for (const text of texts) {
      if (count > 0 && byteLength(text) > this.room) break;
      if (!toneOf) this.add(text);
      else for (const line of cutToBytes(text, this.room).split("\n")) this.add(line, toneOf(line));
      count++;
    }
    return count;
  }

  /** Adds a list's items from `start` on, and ends with the call for those that do not fit. */
  addList<T>(
    items: readonly T[],
    start: number,
    show: (item: T) => string,
    toneOf?: (line: string) => Tone | undefined,
  ): void {
    const next = start + this.addWhileRoom(lazily(items, start, show), toneOf);
    if (next < items.length) this.continueWith({ start: next }, `${items.length - next} more`);
  }

  /** Adds what comes before the main content, and leaves that at least half of the room. */
  addPreamble(texts: readonly string[], tone?: Tone): void {
    const reserved = this.room < Infinity ? this.room / 2 : 0;
    for (const [at, text] of texts.entries()) {
      const left = this.room - reserved;
      if (at > 0 && byteLength(text) > left) return this.add(`[… ${texts.length - at} more not shown]`, tone);
      this.add(cutToBytes(text, Math.floor(left)), tone);
    }
  }

  /** Adds a list that no call can continue, since repeating a write would make it again. */
  addSome(texts: readonly string[], toneOf?: (line: string) => Tone | undefined): void {
    const left = texts.length - this.addWhileRoom(texts, toneOf);
    if (left > 0) this.#ending = `[… ${left} more not shown]`;
  }

  /** Ends the page with this same call, with `changes` to its arguments. */
  continueWith(changes: Arguments, remainder: string): void {
    const call = this.medium.spellCall(this.tool, { ...this.args, ...changes });
    const isShort = byteLength(call) <= LONGEST_CALL;
    this.#ending = `${remainder}. Continue: ${isShort ? call : `the same call, with ${JSON.stringify(changes)}`}`;
  }

  toString(): string {
    return [...this.#lines, ...this.#ending ? [this.medium.paint(this.#ending, "dim")] : []].join("\n");
  }
}

function* lazily<T, Shown>(items: readonly T[], start: number, show: (item: T) => Shown): Generator<Shown> {
  for (let at = start; at < items.length; at++) yield show(items[at]!);
}
