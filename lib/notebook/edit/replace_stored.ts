/** Replacing text in outputs and metadata, such as a secret that a cell has printed. */
import type { Json } from "../../json/value.ts";
import type { MatchClock } from "../../text/match_clock.ts";
import type { Pattern } from "../../text/pattern.ts";
import { applyReplacements, refuseHalfCharacter, type Replacement } from "../../text/replacement.ts";
import { readMultiline, withMultiline, withReplacementsInItems } from "../model/multiline.ts";
import { textsBesideContent, textsUnder } from "../outputs/stored_texts.ts";

export interface Replaced {
  readonly holder: Json;
  readonly count: number;
}

/** Each holder, a cell's object or the root, with `text` in place of the matches in its outputs and metadata. */
export function replaceInHolders(
  holders: readonly Json[],
  pattern: Pattern,
  text: string,
  clock: MatchClock,
): Replaced[] {
  const texts = holders.flatMap((holder, owner) =>
    [...textsUnder(holder, "outputs"), ...textsBesideContent(holder)].map((found) => ({ ...found, owner }))
  );
  const inReadable = pattern.replacementsIn(texts.map(({ text }) => text.readable), text, clock);
  const inStored = pattern.replacementsIn(texts.map(({ text }) => text.hasCodes ? text.stored : ""), text, clock);

  const counts = holders.map(() => 0);
  const newValues = new Map<Json, Json>();
  for (const [at, found] of texts.entries()) {
    const replacements = found.text.replacementsFrom(inReadable[at]!, inStored[at]!);
    if (replacements.length === 0) continue;
    counts[found.owner]! += replacements.length;
    for (const [piece, value] of replacedPieces(found.pieces, replacements)) newValues.set(piece, value);
  }
  return holders.map((holder, at) => ({
    holder: counts[at] === 0 ? holder : withValues(holder, newValues),
    count: counts[at]!,
  }));
}

/** A match that spans pieces gets its new text in the first, and is cut out of the others. */
function* replacedPieces(pieces: readonly Json[], replacements: readonly Replacement[]): Generator<[Json, Json]> {
  let base = 0;
  let next = 0;
  for (const piece of pieces) {
    const old = readMultiline(piece);
    const end = base + old.length;
    const isLast = piece === pieces.at(-1);
    const inside: Replacement[] = [];
    for (let match = replacements[next]; match && (match.start < end || isLast); match = replacements[++next]) {
      const text = match.start < base ? "" : match.text;
      inside.push({ start: Math.max(match.start, base) - base, end: Math.min(match.end, end) - base, text });
      if (match.end > end) break;
    }
    base = end;
    if (inside.length === 0) continue;
    const changed = applyReplacements(old, inside);
    refuseHalfCharacter(old, changed);
    yield [piece, withReplacementsInItems(piece, inside) ?? withMultiline(piece, changed)];
  }
}

function withValues(value: Json, newValues: ReadonlyMap<Json, Json>): Json {
  return newValues.get(value) ?? (value.isContainer ? value.map((inner) => withValues(inner, newValues)) : value);
}
