import { Buffer, isAscii } from "node:buffer";
import { BACKSLASH, bomLength, decode, QUOTE, SLASH } from "./bytes.ts";
import type { Json, Source } from "./value.ts";

/** What some writers escape although JSON does not ask for it (Go, .NET, PHP), and all that is not ASCII. */
const OPTIONAL_ESCAPES = /\\u[0-9a-f]{4}|\\.|[/<>&'+=`]|[^\0-\x7f]/gu;

/** Spells new strings as a document spells its own. */
export class Speller {
  /** Each answer may take a pass over the file, so it is asked for only when a new string needs it. */
  readonly #answers = new Map<string, boolean>();

  constructor(readonly source: Source) {}

  /** A string's content, without the quotes. */
  spell(text: string): string {
    return JSON.stringify(text).slice(1, -1).replace(OPTIONAL_ESCAPES, (token) => {
      if (token.startsWith("\\u")) return this.#hex(String.fromCharCode(parseInt(token.slice(2), 16)));
      if (token === '\\"') return this.#escapes('"') ? this.#hex('"') : token;
      if (token.startsWith("\\") || !this.#escapes(token)) return token;
      return token === "/" ? "\\/" : this.#hex(token);
    });
  }

  /** The content of a changed string. The start and end that it shares with `before` keep their stored spelling. */
  respell(before: Json, text: string): string {
    const old = before.text!;
    const stored = decode(before.source!.bytes, before.start + 1, before.end - 1);
    if (stored === this.spell(old)) return this.spell(text);

    // One token for each UTF-16 unit of `old`.
    const tokens = stored.match(/\\u.{4}|\\.|[^]/g) ?? [];
    const { head, tail } = sharedEnds(old, text);
    const usedHere = new Map<string, string>();
    let unit = 0;
    for (const character of old) usedHere.set(character, tokens.slice(unit, unit += character.length).join(""));
    const middle = Array.from(text.slice(head, text.length - tail), (c) => usedHere.get(c) ?? this.spell(c));
    return tokens.slice(0, head).join("") + middle.join("") + tokens.slice(tokens.length - tail).join("");
  }

  #escapes(character: string): boolean {
    const { bytes, habits } = this.source;
    const code = character.charCodeAt(0);
    if (code >= 0x80) {
      if (!habits.escapesNonAscii) return false;
      if (this.#remember("ascii", () => isAscii(bytes.subarray(bomLength(bytes))))) return true;
      // .NET escapes emoji and leaves other letters alone. 0xF0 starts an emoji that is not escaped.
      return character.length === 2 && habits.escapesSurrogates && this.#remember("emoji", () => !bytes.includes(0xf0));
    }
    return habits.escapedAscii.has(code) && this.#remember(character, () => {
      if (code === SLASH) return bytes[bytes.indexOf(SLASH) - 1] === BACKSLASH;
      if (code === QUOTE) return !Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).includes('\\"');
      return !bytes.includes(code);
    });
  }

  #remember(question: string, find: () => boolean): boolean {
    if (!this.#answers.has(question)) this.#answers.set(question, find());
    return this.#answers.get(question)!;
  }

  #hex(character: string): string {
    return character.split("").map((unit) => {
      const digits = unit.charCodeAt(0).toString(16).padStart(4, "0");
      return "\\u" + (this.source.habits.upperCaseHex ? digits.toUpperCase() : digits);
    }).join("");
  }
}

/** How many UTF-16 units two texts share at their start and, of the rest, at their end. No character is split. */
export function sharedEnds(a: string, b: string): { head: number; tail: number } {
  const most = Math.min(a.length, b.length);
  let head = 0;
  while (head < most && a[head] === b[head]) head++;
  if ((a.charCodeAt(head - 1) & 0xfc00) === 0xd800) head--;
  let tail = 0;
  while (tail < most - head && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  if ((a.charCodeAt(a.length - tail) & 0xfc00) === 0xdc00) tail--;
  return { head, tail };
}
