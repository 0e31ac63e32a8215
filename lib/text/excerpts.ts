/** Lengths and excerpts of plain text, and its forms in a message. Lengths that users see are in code points. */

import { stripVTControlCharacters } from "node:util";

const SURROGATE = /[\ud800-\udfff]/;

export function lengthOf(text: string): number {
  if (!SURROGATE.test(text)) return text.length;
  let count = 0;
  for (let at = 0; at < text.length; at += text.codePointAt(at)! > 0xffff ? 2 : 1) count++;
  return count;
}

/** Up to `count` code points from the one at `offset`. */
export function windowOf(text: string, offset: number, count: number): string {
  const advance = (from: number, steps: number): number => {
    let at = from;
    for (; steps > 0 && at < text.length; steps--) at += text.codePointAt(at)! > 0xffff ? 2 : 1;
    return at;
  };
  const start = advance(0, offset);
  return text.slice(start, advance(start, count));
}

/** At most `most` code points, the last being `…` if some were cut. */
export function clip(text: string, most: number): string {
  if (text.length <= most || windowOf(text, most, 1) === "") return text;
  return windowOf(text, 0, most - 1) + "…";
}

/** A user's text, made fit to stand in a message. */
export function quote(text: string, most = 80): string {
  return JSON.stringify(clip(text, most));
}

/** The first `most` items, and how many more there are. */
export function listSome(items: readonly (string | number)[], most = 10): string {
  return items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}

/** Whole numbers in ascending order, with runs as `3-7`, which `select` takes back. */
export function listRanges(numbers: Iterable<number>, most = 12): string {
  const runs: [first: number, last: number][] = [];
  for (const number of [...new Set(numbers)].sort((a, b) => a - b)) {
    const open = runs.at(-1);
    if (open?.[1] === number - 1) open[1] = number;
    else runs.push([number, number]);
  }
  const shown = runs.slice(0, most).map(([first, last]) => first === last ? first : `${first}-${last}`).join(", ");
  const more = runs.slice(most).reduce((sum, [first, last]) => sum + last - first + 1, 0);
  return more > 0 ? `${shown} and ${more} more` : shown;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** `15,000`. `toLocaleString` would load the locale data, which takes a tenth of a command's time. */
export function withCommas(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function formatSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 999_500 ? `${Math.round(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** The text without colour codes, and with one space for each run of white space and control characters. */
export function oneLine(text: string): string {
  return stripVTControlCharacters(text).replace(/[\s\p{Cc}]+/gu, " ").trim();
}
