/** Replacements in a long text, in one pass from its old bytes to its new ones. */
import { NbEditError } from "../base/error.ts";
import { endsLine, splitLines } from "../text/lines.ts";
import { loneSurrogate, type Replacement } from "../text/replacement.ts";
import { BACKSLASH, decode, encode, QUOTE } from "./bytes.ts";
import { JUPYTER_LAYOUT, readLayout } from "./layout.ts";
import { Respelt } from "./long_text.ts";
import { Speller } from "./spelling.ts";
import type { Stored } from "./value.ts";

/** A little less than the longest string that the runtime can make. */
const MOST_BYTES = 500e6;
const LETTER_U = 0x75;

/** All that is not replaced keeps its bytes. In a list, each new line gets an item. */
export function rewriteLongText(value: Stored, replacements: Iterable<Replacement>): Respelt {
  const rewriter = new Rewriter(value);
  for (const replacement of replacements) rewriter.replace(replacement);
  return new Respelt(rewriter.finish(), value.origin);
}

/** A cut is what stands between the texts of two items: a quote, the separator and a quote. */
class Rewriter {
  readonly #old: Uint8Array;
  readonly #speller: Speller;
  /** `undefined` in a string. */
  readonly #usualCut: Uint8Array | undefined;
  readonly #lastQuote: number;
  /** How far the old value has been read, in bytes and in UTF-16 units of its text. */
  #at: number;
  #unit = 0;
  #lastCharacterAt = 0;
  #new: Uint8Array;
  #length = 0;
  /** A cut is written only once text follows it, so that no item is left empty. */
  #owedCut: Uint8Array | undefined;
  /** Most replacements put in the same text as the one before, which is then not spelt again. */
  #inserted = { text: "", lines: [] as Uint8Array[] };

  constructor(value: Stored) {
    this.#old = value.bytes;
    this.#speller = new Speller(value.origin.document);
    this.#usualCut = value.kind === "list" ? encode(`"${readLayout(value, JUPYTER_LAYOUT).separator}"`) : undefined;
    this.#at = this.#old.indexOf(QUOTE) + 1;
    this.#lastQuote = this.#old.lastIndexOf(QUOTE);
    this.#new = new Uint8Array(2 * this.#old.length);
    this.#append(this.#old, 0, this.#at);
  }

  replace({ start, end, text }: Replacement): void {
    const kept = this.#at;
    this.#readUpTo(start);
    this.#writeText(this.#old, kept, this.#at);
    this.#owedCut = this.#readCut() ?? this.#owedCut;

    this.#readUpTo(end);
    this.#insert(text);
    // A cut that followed a line end goes with it. One in the middle of a line is the file's own, and stays.
    const isMidLine = this.#isAtCut() && !endsLine(this.#lastCharacter());
    const cut = this.#readCut();
    if (isMidLine) this.#owedCut = cut;
  }

  finish(): Uint8Array {
    this.#writeText(this.#old, this.#at, this.#lastQuote);
    if (this.#usualCut && this.#length === this.#old.indexOf(QUOTE) + 1) return encode("[]");
    this.#append(this.#old, this.#lastQuote, this.#old.length);
    return this.#new.subarray(0, this.#length);
  }

  #readUpTo(unit: number): void {
    const old = this.#old;
    while (this.#unit < unit) {
      while (old[this.#at] === QUOTE) this.#at = old.indexOf(QUOTE, this.#at + 1) + 1;
      const first = old[this.#lastCharacterAt = this.#at]!;
      if (first === BACKSLASH) this.#at += old[this.#at + 1] === LETTER_U ? 6 : 2;
      else this.#at += first < 0x80 ? 1 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
      this.#unit += first < 0xf0 ? 1 : 2;
    }
    if (this.#unit > unit) throw loneSurrogate();
  }

  #lastCharacter(): string {
    return JSON.parse(`"${decode(this.#old, this.#lastCharacterAt, this.#at)}"`);
  }

  #isAtCut(): boolean {
    return this.#old[this.#at] === QUOTE && this.#at < this.#lastQuote;
  }

  #readCut(): Uint8Array | undefined {
    const start = this.#at;
    while (this.#isAtCut()) this.#at = this.#old.indexOf(QUOTE, this.#at + 1) + 1;
    return this.#at > start ? this.#old.subarray(start, this.#at) : undefined;
  }

  #insert(text: string): void {
    if (text !== this.#inserted.text) {
      this.#inserted = { text, lines: splitLines(text).map((line) => encode(this.#speller.spell(line))) };
    }
    const { lines } = this.#inserted;
    lines.forEach((line, at) => {
      this.#writeText(line, 0, line.length);
      if (at < lines.length - 1 || endsLine(text)) this.#owedCut = this.#usualCut;
    });
  }

  #writeText(bytes: Uint8Array, start: number, end: number): void {
    if (start === end) return;
    if (this.#owedCut) this.#append(this.#owedCut, 0, this.#owedCut.length);
    this.#owedCut = undefined;
    this.#append(bytes, start, end);
  }

  #append(bytes: Uint8Array, start: number, end: number): void {
    const needed = this.#length + end - start;
    if (needed > MOST_BYTES) throw new NbEditError("too_large", "The cell would pass the limit of 500 MB.");
    if (needed > this.#new.length) this.#new = new Uint8Array((this.#new.buffer as ArrayBuffer).transfer(2 * needed));
    for (let at = start; at < end; at++) this.#new[this.#length++] = bytes[at]!;
  }
}
