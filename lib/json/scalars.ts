/** Kinds, strings, numbers and the order of keys, as Python has them. */
import { BACKSLASH, decode, OPEN_LIST, OPEN_OBJECT, QUOTE } from "./bytes.ts";

export type Kind = "object" | "list" | "string" | "number" | "boolean" | "null";

/** Orders as Python does: by code point, where JavaScript's default is by UTF-16 unit. */
export function compareKeys(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

export function kindOf(first: number | undefined): Kind {
  if (first === QUOTE) return "string";
  if (first === OPEN_OBJECT) return "object";
  if (first === OPEN_LIST) return "list";
  if (first === 0x74 || first === 0x66) return "boolean";
  return first === 0x6e ? "null" : "number";
}

export function readString(bytes: Uint8Array, start: number, end: number): string {
  const content = decode(bytes, start + 1, end - 1);
  return content.includes("\\") ? JSON.parse(`"${content}"`) : content;
}

/** Whether the stored string is `text`, which is plain ASCII. Only one with an escape is decoded to tell. */
export function spells(bytes: Uint8Array, start: number, end: number, text: string): boolean {
  let same = 0;
  while (same < text.length && bytes[start + 1 + same] === text.charCodeAt(same)) same++;
  if (bytes[start + 1 + same] === BACKSLASH) return readString(bytes, start, end) === text;
  return same === text.length && same === end - start - 2;
}

/** As Python prints a number: it turns to exponents sooner than JavaScript, and gives them two digits. */
export function spellNumber(value: number): string {
  const size = Math.abs(value);
  if (!Number.isFinite(value) || size === 0 || (size >= 1e-4 && size < 1e16)) return String(value);
  return value.toExponential().replace(/e([+-])(\d)$/, (_, sign, digit) => `e${sign}0${digit}`);
}
