import { NbEditError } from "../base/error.ts";
import { type SharedEnds, sharedEnds } from "../base/shared_ends.ts";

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

/** In UTF-16 units. No character is split. */
export function sharedTextEnds(one: string, other: string): SharedEnds {
  const { head, tail } = sharedEnds(one, other);
  const headEndsInHalf = (one.charCodeAt(head - 1) & 0xfc00) === 0xd800;
  const tailStartsInHalf = (one.charCodeAt(one.length - tail) & 0xfc00) === 0xdc00;
  return { head: headEndsInHalf ? head - 1 : head, tail: tailStartsInHalf ? tail - 1 : tail };
}

/** Throws if an edit has brought a lone surrogate into a text. */
export function refuseHalfCharacter(before: string, after: string): void {
  if (after.isWellFormed() || !before.isWellFormed()) return;
  throw new NbEditError(
    "lone_surrogate",
    "The edit would leave half of a character (a lone surrogate), which Jupyter cannot save. Match whole characters.",
  );
}
