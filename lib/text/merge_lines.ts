/** A three-way merge of texts, by line. Changes to the same or to adjacent lines conflict, as they do in git. */
import { diffArrays } from "diff";
import { sharedEnds } from "../base/shared_ends.ts";
import { toLf, withLineEndsOf } from "./line_ends.ts";

/** A side that differs from the base in more lines than this counts as one change, from the first to the last. */
const LONGEST_EDIT_SCRIPT = 2000;

/**
 * The merged text twice: with each conflict settled for ours, and for theirs. Both have every change that did not
 * conflict, so they are equal exactly if the merge is clean.
 */
export interface MergedTexts {
  readonly ours: string;
  readonly theirs: string;
}

/** One side's lines in place of the base's from `start` to `end`. */
interface Hunk {
  readonly side: keyof MergedTexts;
  readonly start: number;
  readonly end: number;
  readonly lines: readonly string[];
}

/** Hunks that overlap or touch, and the lines of the base that they cover. */
interface Region {
  readonly start: number;
  end: number;
  readonly hunks: Hunk[];
}

export function mergeLines(base: string, ours: string, theirs: string): MergedTexts {
  if (theirs === base || theirs === ours) return { ours, theirs: ours };
  if (ours === base) return { ours: theirs, theirs };

  // Without their ends, so that adding a line after the last one does not change that one.
  const linesOf = (text: string): string[] => toLf(text).split("\n");
  const lines = linesOf(base);
  const regions = regionsOf([...hunksOf(lines, linesOf(ours), "ours"), ...hunksOf(lines, linesOf(theirs), "theirs")]);
  const settledFor = (side: Hunk["side"]): string => {
    const winners = regions.flatMap(({ hunks }) => {
      const own = hunks.filter((hunk) => hunk.side === side);
      return own.length > 0 ? own : hunks;
    });
    return withLineEndsOf(ours, 0, ours.length, applied(lines, winners).join("\n"));
  };
  return { ours: settledFor("ours"), theirs: settledFor("theirs") };
}

function hunksOf(base: readonly string[], changed: readonly string[], side: Hunk["side"]): Hunk[] {
  const { head, tail } = sharedEnds(base, changed);
  const [before, after] = [base.slice(head, base.length - tail), changed.slice(head, changed.length - tail)];
  const steps = diffArrays(before, after, { maxEditLength: LONGEST_EDIT_SCRIPT });
  if (!steps) return [{ side, start: head, end: head + before.length, lines: after }];

  const hunks: Hunk[] = [];
  let at = head;
  for (const { added, removed, value } of steps) {
    const end = added ? at : at + value.length;
    if (added || removed) {
      const open = hunks.at(-1)?.end === at ? hunks.pop() : undefined;
      hunks.push({ side, start: open?.start ?? at, end, lines: (open?.lines ?? []).concat(added ? value : []) });
    }
    at = end;
  }
  return hunks;
}

function regionsOf(hunks: readonly Hunk[]): Region[] {
  const regions: Region[] = [];
  for (const hunk of hunks.toSorted((a, b) => a.start - b.start)) {
    const last = regions.at(-1);
    if (!last || hunk.start > last.end) regions.push({ start: hunk.start, end: hunk.end, hunks: [hunk] });
    else {
      last.end = Math.max(last.end, hunk.end);
      last.hunks.push(hunk);
    }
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
