/**
 * Finds where a logical line of Python ends, which is where a magic may begin. On the way it notes the rewrites that
 * spare the parser what it gets wrong in sound code.
 * @module
 */
import { endOfLine } from "../text/lines.ts";
import type { Replacement } from "../text/replacement.ts";
import { DEEPEST_BRACKETS, Unreadable } from "./limits.ts";
import { isIdentifier, normalName } from "./words.ts";

const NOTABLE = /[#'"()[\]{}\\\n=:]|,(?= *[;:}])|\basync\s+(?=for\b)|\byield(?= *;)|\b\d+(?=else\b)|[^\0-\x7f]+/g;
const MAGIC_VALUE = /(?<![=!<>+\-*/%&|^@:])=(?:[ \t]|\\\n)*(?=!|% *[a-zA-Z_])/y;
const STRING_PREFIX = /(?<!\w)(?:[ft]r?|r[ft])$/i;

/** Heads whose list the parser takes only in parentheses, matched with strings and brackets blanked. */
const BARE_LISTS = [
  /^(match\b)([^:=,]*,[^:=]*):\s*$/,
  /^(case\b(?!,))((?:(?!\bif\b)[^:=,])*,(?:(?!\bif\b)[^:=])*)(?:\bif\b|:)/,
  /^(except\b *\*?)([^:,]*,[^:]*):/,
  /^(del\b)([^;]*,)[ \t]*(?:;|$)/,
];

export class LogicalLine {
  /** The offset of its line break, or of the magic whose result it assigns. */
  readonly end: number;
  readonly rewrites: Replacement[] = [];
  /** Where the brackets stand that are still open. */
  readonly open: number[] = [];
  assignsMagic = false;
  /** The comments, strings and brackets that lie in no other, as their starts and ends. */
  readonly #nested: [number, number][] = [];

  constructor(readonly text: string, readonly start: number) {
    this.end = this.#scanCode(start);
    if (/^(?:match|case|except|del)\b/.test(text.slice(start, start + 7))) this.#parenthesizeList();
  }

  /** Scans to the end of the line or, within an f-string, to the end of a field's expression. */
  #scanCode(from: number, isField = false): number {
    const { text, open } = this;
    const floor = open.length;
    for (let at = from;;) {
      NOTABLE.lastIndex = at;
      const match = NOTABLE.exec(text);
      if (!match) return text.length;
      const [found, start, isOutermost] = [match[0], match.index, open.length === floor];
      at = start + found.length;
      if (isOutermost && (isField ? found === "}" || found === ":" : found === "\n")) return start;
      if (found === "#") {
        at = endOfLine(text, start);
        this.#rewrite(start, at, "");
        this.#noteNested(start, at);
      } else if (found === "'" || found === '"') {
        at = this.#scanString(start, isField);
        if (!isField && this.#continuesPattern(start)) this.#rewrite(start, at, "");
        this.#noteNested(start, at);
      } else if (found === "(" || found === "[" || found === "{") this.#enter(start);
      else if (found === ")" || found === "]" || found === "}") {
        if (!isOutermost) this.#noteNested(open.pop()!, at);
      } else if (found === "\\") at++;
      else if (found === "=") {
        MAGIC_VALUE.lastIndex = start;
        this.assignsMagic = open.length === 0 && MAGIC_VALUE.test(text);
        if (this.assignsMagic) return MAGIC_VALUE.lastIndex;
      } else this.#accommodate(found, start, isField);
    }
  }

  /** Respells what the parser would refuse, in a way that leaves every name as it is. */
  #accommodate(found: string, start: number, isField: boolean): void {
    const end = start + found.length;
    const isNested = this.open.length > 0;
    if (found === "\n" && isField) this.#rewrite(start, end, " ");
    else if (found === "," && (!isNested || /^ *\}/.test(this.text.slice(end, end + 9)))) this.#rewrite(start, end, "");
    else if (found === "yield") this.#rewrite(end, end, " None");
    else if (found.startsWith("async") && isNested) this.#rewrite(start, end, "");
    else if (/^\d/.test(found)) this.#rewrite(end, end, " ");
    else if (normalName(found) !== found && isIdentifier("_" + found)) this.#rewrite(start, end, normalName(found));
  }

  #scanString(start: number, isInField: boolean): number {
    const { text } = this;
    const mark = text[start]!;
    const quote = text.startsWith(mark.repeat(3), start) ? mark.repeat(3) : mark;
    const prefix = STRING_PREFIX.exec(text.slice(Math.max(start - 3, 0), start))?.[0];
    for (let at = start + quote.length; at < text.length; at++) {
      const character = text[at];
      if (character === mark && text.startsWith(quote, at)) return at + quote.length;
      if (character === "\n" && quote === mark) return at;
      if (character === "\\") {
        const isNamed = prefix?.length === 1 && text.startsWith("N{", at + 1);
        if (isNamed) at += 2;
        else if (text[at + 1] !== "{" && text[at + 1] !== "}") at++;
      } else if (prefix && character === "{") at = text[at + 1] === "{" ? at + 1 : this.#scanField(at);
      else if (!prefix && isInField && (character === "{" || character === "}" || character === mark)) {
        this.#disguise(at);
      }
    }
    return text.length;
  }

  /** Returns where the field's closing brace stands. */
  #scanField(start: number): number {
    const { text } = this;
    const depth = this.open.length;
    this.#enter(start);
    let at = this.#scanCode(start + 1, true);
    for (; at < text.length && text[at] !== "}"; at++) {
      if (text[at] === "{") at = this.#scanField(at);
      else if (text[at] === "'" || text[at] === '"') this.#disguise(at);
    }
    if (at < text.length) this.open.length = depth;
    return at;
  }

  /** The parser takes a string in a pattern only in one piece. */
  #continuesPattern(string: number): boolean {
    return this.text.startsWith("case ", this.start) && /['"]\s*$/.test(this.text.slice(string - 5, string));
  }

  #enter(bracket: number): void {
    if (this.open.push(bracket) > DEEPEST_BRACKETS) {
      throw new Unreadable(`nests past the limit of ${DEEPEST_BRACKETS} brackets`);
    }
  }

  /** The parser takes every brace and quote within a field for syntax, so those that are text go full width. */
  #disguise(at: number): void {
    this.#rewrite(at, at + 1, String.fromCharCode(this.text.charCodeAt(at) + 0xfee0));
  }

  #rewrite(start: number, end: number, text: string): void {
    this.rewrites.push({ start, end, text });
  }

  #noteNested(start: number, end: number): void {
    if (this.open.length === 0) this.#nested.push([start, end]);
  }

  #parenthesizeList(): void {
    let [outline, done] = ["", this.start];
    for (const [start, end] of this.#nested) {
      outline += this.text.slice(done, start) + (this.text[start] === "#" ? " " : "~").repeat(end - start);
      done = end;
    }
    outline += this.text.slice(done, this.end);
    const [, head, list] = BARE_LISTS.map((pattern) => pattern.exec(outline)).find(Boolean) ?? [];
    if (head === undefined || list === undefined) return;
    const from = this.start + head.length;
    this.#rewrite(from, from, " (");
    this.#rewrite(from + list.length, from + list.length, ") ");
  }
}
