import { NbEditError } from "../base/error.ts";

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

export function loneSurrogate(): NbEditError {
  return new NbEditError(
    "lone_surrogate",
    "The edit would leave half of a character (a lone surrogate), which Jupyter cannot save. Match whole characters.",
  );
}
