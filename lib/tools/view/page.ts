import { Buffer } from "node:buffer";
import type { Words } from "../../base/words.ts";
import type { Arguments } from "../schema.ts";
import { isCut, mapSequence, paginate, type Sequence, sequenceOf } from "./paging.ts";

export type Tone = "heading" | "dim" | "good" | "bad";

/** Which tone a line of a list gets. */
export type Toning = (line: string) => Tone | undefined;

/** Whom a reply is for. */
export interface Audience {
  /** `count` for a model, and no limit for a terminal or a program. */
  most(count: number): number;
  /** With tools and arguments named as this caller knows them. */
  spell(words: Words): string;
}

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
export class Page implements Audience {
  readonly #lines: string[] = [];
  #ending: string | undefined;
  #room: number;

  constructor(readonly medium: Medium, readonly audience: Audience, readonly tool: string, readonly args: Arguments) {
    this.#room = medium.budget - Math.min(byteLength(medium.spellCall(tool, args)), LONGEST_CALL) - 160;
  }

  most(count: number): number {
    return this.audience.most(count);
  }

  spell(words: Words): string {
    return this.audience.spell(words);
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

  /** Adds the texts that fit in `room`, the first of them even if it must be cut, and ends with how to get the rest. */
  addSequence(texts: Sequence<string>, toneOf?: Toning, room: number = this.room): void {
    const limits = { most: texts.total, room: Math.min(room, this.room) + 1, sizeOf: byteLength };
    for (const text of paginate({ ...texts, ...limits })) {
      if (!isCut(text)) this.#addToned(text, toneOf);
      else if (text.next_start === undefined) this.#ending = `[… ${text.omitted} more not shown]`;
      else this.continueWith({ start: text.next_start }, `${text.omitted} more`);
    }
  }

  /** {@link addSequence} for a list that is at hand. */
  addList<Item>(items: readonly Item[], start: number, show: (item: Item) => string, toneOf?: Toning): void {
    this.addSequence(mapSequence(sequenceOf(items, start), show), toneOf);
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
  addSome(texts: readonly string[]): void {
    this.addSequence({ ...sequenceOf(texts), startOf: () => undefined });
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

  #addToned(text: string, toneOf: Toning | undefined): void {
    if (!toneOf) return this.add(text);
    for (const line of cutToBytes(text, this.room).split("\n")) this.add(line, toneOf(line));
  }
}
