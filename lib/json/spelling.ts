import { unicodeEscape } from "../base/unicode_escape.ts";
import { sharedTextEnds } from "../text/replacement.ts";
import { decode } from "./bytes.ts";
import { Habits } from "./habits.ts";
import type { Document, Stored } from "./value.ts";

/** What some writers escape although JSON does not ask for it (Go, .NET, PHP), and all that is not ASCII. */
const OPTIONAL_ESCAPES = /\\u[0-9a-f]{4}|\\.|[/<>&'+=`]|[^\0-\x7f]/gu;

/** Spells new strings as a document spells its own. */
export class Speller {
  readonly #habits: Habits;

  constructor(document: Document) {
    this.#habits = new Habits(document.bytes);
  }

  /** A string's content, without the quotes. */
  spell(text: string): string {
    return JSON.stringify(text).slice(1, -1).replace(OPTIONAL_ESCAPES, (token) => {
      if (token.startsWith("\\u")) return this.#hex(String.fromCharCode(parseInt(token.slice(2), 16)));
      if (token === '\\"') return this.#habits.escapes('"') ? this.#hex('"') : token;
      if (token.startsWith("\\") || !this.#habits.escapes(token)) return token;
      return token === "/" ? "\\/" : this.#hex(token);
    });
  }

  /** The content of a changed string. The start and end that it shares with `before` keep their stored spelling. */
  respell(before: Stored, text: string): string {
    const old = before.text ?? "";
    const stored = decode(before.document.bytes, before.start + 1, before.end - 1);
    if (stored === this.spell(old)) return this.spell(text);

    // One token for each UTF-16 unit of `old`.
    const tokens = stored.match(/\\u.{4}|\\.|[^]/g) ?? [];
    const { head, tail } = sharedTextEnds(old, text);
    const usedHere = new Map<string, string>();
    let unit = 0;
    for (const character of old) usedHere.set(character, tokens.slice(unit, unit += character.length).join(""));
    const middle = Array.from(text.slice(head, text.length - tail), (c) => usedHere.get(c) ?? this.spell(c));
    return tokens.slice(0, head).join("") + middle.join("") + tokens.slice(tokens.length - tail).join("");
  }

  #hex(character: string): string {
    const escapes = character.split("").map(unicodeEscape).join("");
    return this.#habits.hasUpperCaseHex ? escapes.replace(/[a-f]/g, (digit) => digit.toUpperCase()) : escapes;
  }
}
