import { type Buffer, isAscii } from "node:buffer";
import { asBuffer, BACKSLASH, bomLength, QUOTE, SLASH } from "./bytes.ts";

/** The `\uXXXX` escapes of a document. */
interface Escapes {
  readonly ascii: ReadonlySet<number>;
  readonly hasNonAscii: boolean;
  readonly hasSurrogates: boolean;
  /** The last escape that has a letter among its hex digits decides this. */
  readonly isUpperCase: boolean;
}

/**
 * Which optional escapes a document's writer uses. The answers follow from its bytes alone. Each may take a pass over
 * them, so it is sought only when a new string needs it.
 */
export class Habits {
  readonly #bytes: Buffer;
  readonly #answers = new Map<string, boolean>();
  #escapes: Escapes | undefined;

  constructor(bytes: Uint8Array) {
    this.#bytes = asBuffer(bytes).subarray(bomLength(bytes));
  }

  get hasUpperCaseHex(): boolean {
    return this.#seen.isUpperCase;
  }

  /** Whether the writer escapes this character although JSON does not ask for it; a quote, as `\u0022`. */
  escapes(character: string): boolean {
    const code = character.charCodeAt(0);
    const question = code < 0x80 ? character : character.length === 2 ? "emoji" : "letter";
    let answer = this.#answers.get(question);
    if (answer === undefined) {
      answer = code < 0x80 ? this.#escapesAscii(code) : this.#escapesNonAscii(question === "emoji");
      this.#answers.set(question, answer);
    }
    return answer;
  }

  #escapesAscii(code: number): boolean {
    const bytes = this.#bytes;
    if (code === SLASH) return this.#isEscaped(bytes.indexOf(SLASH));
    const isEverPlain = code === QUOTE ? bytes.includes('\\"') : bytes.includes(code);
    return !isEverPlain && this.#seen.ascii.has(code);
  }

  #escapesNonAscii(isEmoji: boolean): boolean {
    if (isAscii(this.#bytes)) return this.#seen.hasNonAscii;
    // .NET escapes emoji and leaves other letters alone. 0xF0 starts an emoji that is not escaped.
    return isEmoji && !this.#bytes.includes(0xf0) && this.#seen.hasSurrogates;
  }

  get #seen(): Escapes {
    if (this.#escapes) return this.#escapes;
    const bytes = this.#bytes;
    const seen = { ascii: new Set<number>(), hasNonAscii: false, hasSurrogates: false, isUpperCase: false };
    for (let at = bytes.indexOf("\\u"); at >= 0; at = bytes.indexOf("\\u", at + 2)) {
      if (!this.#isEscaped(at + 1)) continue;
      const digits = bytes.toString("latin1", at + 2, at + 6);
      const unit = parseInt(digits, 16);
      if (unit < 0x80) seen.ascii.add(unit);
      else seen.hasNonAscii = true;
      if (unit >= 0xd800 && unit < 0xdc00) seen.hasSurrogates = true;
      if (/\D/.test(digits)) seen.isUpperCase = /[A-F]/.test(digits);
    }
    return this.#escapes = seen;
  }

  /** Whether an odd number of backslashes stands before the byte. */
  #isEscaped(at: number): boolean {
    let count = 0;
    while (this.#bytes[at - 1 - count] === BACKSLASH) count++;
    return count % 2 === 1;
  }
}
