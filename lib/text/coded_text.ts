/** Text in which some stretches read differently from how they are stored, such as colour codes and entities. */
import { partitionPoint } from "../base/sorted.ts";
import { applyReplacements, type Replacement } from "./replacement.ts";

/**
 * In a data URI, and in plotly's packed arrays. A lookahead measures each further line, since with `{60,}` the engine
 * would keep a record for each character, and overflow its stack on a video.
 */
export const EMBEDDED_BASE64 =
  /(?<=;base64,\s{0,8}|"bdata": ?")[A-Za-z0-9+/=]+(?:\r?\n(?=[A-Za-z0-9+/=]{60})[A-Za-z0-9+/=]+)*/g;
// deno-lint-ignore no-control-regex
const COLOUR_CODE = /\x1b\[[0-9;:?]*[A-Za-z]/g;
const ENTITY = /&(?:amp|lt|gt|quot|apos|#\d{1,5}|#x[0-9a-fA-F]{1,4});/g;
const CODES_IN_PLAIN_TEXT = new RegExp(`${COLOUR_CODE.source}|${EMBEDDED_BASE64.source}`, "g");
const CODES_IN_MARKUP = new RegExp(`${ENTITY.source}|${EMBEDDED_BASE64.source}`, "g");
const ENTITY_OF: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;" };

export class CodedText {
  /** The text as one reads it. */
  readonly readable: string;
  /** Each code's place in the stored text, and what it reads as. */
  readonly #codes: Replacement[];
  /** For each code, its end in the readable text. */
  readonly #readableEnds: number[] = [];

  constructor(readonly stored: string, readonly isMarkup: boolean) {
    const codes = stored.matchAll(isMarkup ? CODES_IN_MARKUP : CODES_IN_PLAIN_TEXT);
    this.#codes = Array.from(codes, ({ 0: code, index }) => ({
      start: index,
      end: index + code.length,
      text: decoded(code),
    }));
    this.readable = applyReplacements(stored, this.#codes);
    let shrinkage = 0;
    for (const { start, end, text } of this.#codes) {
      shrinkage += end - start - text.length;
      this.#readableEnds.push(end - shrinkage);
    }
  }

  get hasCodes(): boolean {
    return this.#codes.length > 0;
  }

  /**
   * The replacements to make in the stored text, given those of one pattern in both readings. A match in the stored
   * text counts only if it spells out whole codes, so that replacing "31" leaves the code for red alone.
   */
  replacementsFrom(inReadable: readonly Replacement[], inStored: readonly Replacement[]): Replacement[] {
    const read = inReadable.map((replacement) => this.#asStored(replacement));
    const codes = this.#codes;
    const spelt = inStored.filter(({ start, end }) => {
      const cutsCode = overlapsAny(codes, start, start) || overlapsAny(codes, end, end);
      return overlapsAny(codes, start, end) && !cutsCode && !overlapsAny(read, start, end);
    });
    return [...read, ...spelt].sort((a, b) => a.start - b.start);
  }

  #asStored({ start, end, text }: Replacement): Replacement {
    const storedStart = this.#storedOffset(start);
    const storedEnd = start === end ? storedStart : this.#storedEnd(end);
    const old = this.stored.slice(storedStart, storedEnd);
    // A sign that the old text has too is meant as markup. Colour codes stay, or what follows would change its colour.
    const spelt = this.isMarkup
      ? text.replace(/[&<>"']/g, (sign) => old.replace(ENTITY, "").includes(sign) ? sign : ENTITY_OF[sign]!)
      : text + (old.match(COLOUR_CODE) ?? []).join("");
    return { start: storedStart, end: storedEnd, text: spelt };
  }

  /** After any hidden codes that stand at this offset. */
  #storedOffset(offset: number): number {
    const last = partitionPoint(0, this.#codes.length, (at) => this.#readableEnds[at]! <= offset) - 1;
    return last < 0 ? offset : this.#codes[last]!.end + offset - this.#readableEnds[last]!;
  }

  /** Before any hidden codes that stand at this offset. */
  #storedEnd(offset: number): number {
    const lastCharacter = this.#storedOffset(offset - 1);
    const code = this.#codes[partitionPoint(0, this.#codes.length, (at) => this.#codes[at]!.start < lastCharacter)];
    return code?.start === lastCharacter ? code.end : lastCharacter + 1;
  }
}

/** Always one UTF-16 unit or none. Base64, or a longer character, reads as a sign that no text is likely to match. */
function decoded(code: string): string {
  if (code.startsWith("\x1b")) return "";
  if (!code.startsWith("&")) return "\ufffc";
  const named = Object.keys(ENTITY_OF).find((sign) => ENTITY_OF[sign] === code);
  const unit = Number(code.slice(2, -1).replace("x", "0x"));
  return named ?? (unit <= 0xffff ? String.fromCharCode(unit) : "\ufffc");
}

/** The stretches are in order. With `start` equal to `end`, this tells whether that offset is within one. */
function overlapsAny(stretches: readonly Replacement[], start: number, end: number): boolean {
  const next = stretches[partitionPoint(0, stretches.length, (at) => stretches[at]!.end <= start)];
  return next !== undefined && next.start < end;
}
