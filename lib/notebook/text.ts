/** Lines, lengths and excerpts of plain text. Lengths that users see are in code points. */

// Python's `splitlines` knows more line ends than LF and CR, and Jupyter splits sources with it.
const BREAKS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029";
const SURROGATE = /[\ud800-\udfff]/;

/** The lines as Jupyter stores them: each with its terminator. */
export function splitLines(text: string): string[] {
  const lines: string[] = [];
  const breaks = new RegExp(`\r\n|[${BREAKS}]`, "g");
  let start = 0;
  while (breaks.test(text)) lines.push(text.slice(start, start = breaks.lastIndex));
  if (start < text.length) lines.push(text.slice(start));
  return lines;
}

export function endsLine(text: string): boolean {
  return text !== "" && BREAKS.includes(text.at(-1)!);
}

export function withoutLineEnd(line: string): string {
  return line.endsWith("\r\n") ? line.slice(0, -2) : endsLine(line) ? line.slice(0, -1) : line;
}

export function countNewlines(text: string, start = 0, end: number = text.length): number {
  let count = 0;
  for (let at = text.indexOf("\n", start); at >= 0 && at < end; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

export function countLines(text: string): number {
  return text === "" ? 0 : countNewlines(text) + 1;
}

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

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 999_500 ? `${Math.round(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/** Puts `text` in place of the UTF-16 units from `start` to `end`. */
export interface Replacement {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** The replacements are in order and do not overlap. `base` is the offset of `text` among theirs. */
export function applyReplacements(text: string, replacements: readonly Replacement[], base = 0): string {
  let result = "";
  let done = 0;
  for (const replacement of replacements) {
    result += text.slice(done, replacement.start - base) + replacement.text;
    done = replacement.end - base;
  }
  return result + text.slice(done);
}
