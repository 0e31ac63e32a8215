/**
 * A three-way merge of texts, by line. Changes that overlap conflict. So do changes that merely touch, unless the
 * result cannot be in doubt: lines edited where they stand, and lines added beside those.
 * @module
 */
import { sharedEnds } from "../base/shared_ends.ts";
import { stretchesOf } from "./line_diff.ts";
import { toLf, withLineEndsOf } from "./line_ends.ts";

/**
 * The merged text twice: with each conflict settled for ours, and for theirs. Both have every change that did not
 * conflict, so they are equal exactly if the merge is clean.
 */
export interface MergedTexts {
  readonly ours: string;
  readonly theirs: string;
}

type Author = keyof MergedTexts;

/** Whether a line that one side added or removed is a conflict, unless the other side did the same there. */
export type LineDispute = (side: Author, line: string) => boolean;

export interface LineChanges {
  /** The positions of lines of the base. */
  readonly removed: ReadonlySet<number>;
  readonly added: readonly string[];
}

/** New lines in place of the base's from `start` to `end`. */
interface Hunk {
  readonly start: number;
  readonly end: number;
  readonly lines: readonly string[];
}

/** Each side's hunks that overlap or touch, and the line of the base at which they end. */
interface Region extends Record<Author, Hunk[]> {
  end: number;
}

export function mergeLines(base: string, ours: string, theirs: string, isDisputed?: LineDispute): MergedTexts {
  if (theirs === ours || (theirs === base && !isDisputed)) return { ours, theirs: ours };
  if (ours === base && !isDisputed) return { ours: theirs, theirs };

  const lines = linesOf(base);
  const regions = regionsOf({ ours: hunksOf(lines, linesOf(ours)), theirs: hunksOf(lines, linesOf(theirs)) });
  const agreed = regions.map((region) =>
    isDisputed && holdsDispute(region, lines, isDisputed) ? undefined : reconcile(region, lines)
  );
  const settledFor = (side: Author): string => {
    const hunks = regions.flatMap((region, at) => agreed[at] ?? region[side]);
    return withLineEndsOf(ours, 0, ours.length, applied(lines, hunks).join("\n"));
  };
  return { ours: settledFor("ours"), theirs: settledFor("theirs") };
}

export function changedLines(base: string, changed: string): LineChanges {
  const hunks = hunksOf(linesOf(base), linesOf(changed));
  const removed = new Set<number>();
  for (const { start, end } of hunks) {
    for (let at = start; at < end; at++) removed.add(at);
  }
  return { removed, added: hunks.flatMap(({ lines }) => lines) };
}

/** The lines come without their ends, so that adding a line after the last one does not change that one. */
function linesOf(text: string): string[] {
  return toLf(text).split("\n");
}

function holdsDispute({ ours, theirs }: Region, base: readonly string[], isDisputed: LineDispute): boolean {
  const removedLines = (hunks: readonly Hunk[]): Set<string> =>
    new Set(hunks.flatMap(({ start, end }) => base.slice(start, end)));
  return [addedLines, removedLines].some((linesIn) => {
    const [ourLines, theirLines] = [linesIn(ours), linesIn(theirs)];
    return [...ourLines.difference(theirLines)].some((line) => isDisputed("ours", line)) ||
      [...theirLines.difference(ourLines)].some((line) => isDisputed("theirs", line));
  });
}

/** The hunks that give both sides what they wanted, or `undefined` if that would take a guess. */
function reconcile({ ours, theirs }: Region, base: readonly string[]): Hunk[] | undefined {
  const isPlain = (hunk: Hunk): boolean => hunk.start === hunk.end || isEditInPlace(hunk, base);
  const areWithin = (lesser: readonly Hunk[], greater: readonly Hunk[]): boolean =>
    lesser.every((hunk) => isPlain(hunk) && greater.some((other) => isPartOf(hunk, other)));
  if (areWithin(theirs, ours)) return ours;
  if (areWithin(ours, theirs)) return theirs;

  const all = [...ours, ...theirs].sort((a, b) => a.start - b.start || a.end - b.end);
  const clashesWithNext = (hunk: Hunk, next: Hunk): boolean => hunk.end > next.start || hunk.start === next.end;
  const areSideBySide = all.slice(1).every((next, at) => !clashesWithNext(all[at]!, next));
  const repeatsLine = [...addedLines(ours).intersection(addedLines(theirs))].some((line) => line.trim() !== "");
  return areSideBySide && all.every(isPlain) && !repeatsLine ? all : undefined;
}

/**
 * Whether each line is still what it was: it has its indentation, and half of its text. After any other change, a
 * neighbour that the other side edited or added may have lost the block or the sentence that it belongs to.
 */
function isEditInPlace({ start, end, lines }: Hunk, base: readonly string[]): boolean {
  const indentationOf = (line: string): string => line.slice(0, line.length - line.trimStart().length);
  return lines.length === end - start && lines.every((line, at) => {
    const old = base[start + at]!;
    const [before, after] = [old.trim(), line.trim()];
    const { head, tail } = sharedEnds(before, after);
    return indentationOf(old) === indentationOf(line) && head + tail > 0 &&
      2 * (head + tail) >= Math.min(before.length, after.length);
  });
}

/** Whether `whole` begins or ends by making the very change that `part` makes. */
function isPartOf(part: Hunk, whole: Hunk): boolean {
  if (part.start < whole.start || part.end > whole.end) return false;
  // One side added the lines beside the old ones, and the other in their place.
  if (part.start === part.end && whole.start < whole.end && whole.lines.length === part.lines.length) return false;
  const standsAt = (offset: number): boolean => part.lines.every((line, at) => line === whole.lines[offset + at]);
  return (part.start === whole.start && standsAt(0)) ||
    (part.end === whole.end && standsAt(whole.lines.length - part.lines.length));
}

function addedLines(hunks: readonly Hunk[]): Set<string> {
  return new Set(hunks.flatMap(({ lines }) => lines));
}

/** A side that is past the diff's limit counts as one change, from its first differing line to its last. */
function hunksOf(base: readonly string[], changed: readonly string[]): Hunk[] {
  const { head, tail } = sharedEnds(base, changed);
  const [before, after] = [base.slice(head, base.length - tail), changed.slice(head, changed.length - tail)];
  const hunks: Hunk[] = [];
  let start = head;
  for (const { isSame, older, newer } of stretchesOf(before, after, (line) => line)) {
    if (!isSame) hunks.push({ start, end: start + older.length, lines: newer });
    start += older.length;
  }
  return hunks;
}

function regionsOf(hunks: Record<Author, readonly Hunk[]>): Region[] {
  const all = (["ours", "theirs"] as const).flatMap((side) => hunks[side].map((hunk) => ({ side, hunk })));
  const regions: Region[] = [];
  for (const { side, hunk } of all.sort((a, b) => a.hunk.start - b.hunk.start)) {
    let region = regions.at(-1);
    if (!region || hunk.start > region.end) {
      region = { ours: [], theirs: [], end: hunk.end };
      regions.push(region);
    }
    region.end = Math.max(region.end, hunk.end);
    region[side].push(hunk);
  }
  return regions;
}

function applied(base: readonly string[], hunks: readonly Hunk[]): string[] {
  const pieces: (readonly string[])[] = [];
  let done = 0;
  for (const { start, end, lines } of hunks) {
    pieces.push(base.slice(done, start), lines);
    done = end;
  }
  return [...pieces, base.slice(done)].flat();
}
