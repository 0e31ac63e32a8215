/** One version of a file, told in terms of another, in the form that the history stores. */
import { Content, lengthOfPart, type Part } from "../../base/content.ts";
import type { Pieces } from "../pieces.ts";
import { inTermsOf } from "./shared_bytes.ts";

/** Parts in order: `[offset, length]` copies from the other version, and a number takes so many literal bytes. */
export type Recipe = (readonly [number, number] | number)[];

export interface Delta {
  readonly recipe: Recipe;
  readonly literals: Pieces;
}

/** Bytes that two versions share: where they are in the one that is told, and in the other. */
interface SharedRun {
  readonly start: number;
  readonly from: number;
  readonly length: number;
}

/** A shorter run takes more room as a copy than as literal bytes. */
const SHORTEST_RUN = 24;

/** The deltas from `old` to `next` and back. */
export function deltasBetween(old: Uint8Array, next: Content): { forward: Delta; backward: Delta } {
  const content = next.base === old ? next : inTermsOf(old, next.joined());
  const runs: SharedRun[] = [];
  let start = 0;
  for (const part of content.parts) {
    const length = lengthOfPart(part);
    if (part.kind === "copy" && length >= SHORTEST_RUN) runs.push({ start, from: part.start, length });
    start += length;
  }
  return {
    forward: deltaTo(content, runs),
    backward: deltaTo(Content.of(old), runs.map(({ start, from, length }) => ({ start: from, from: start, length }))),
  };
}

/** The result is told in terms of the same bytes as `content`. */
export function applyDelta(content: Content, { recipe, literals }: Delta): Content {
  const spelt = new Content(content.base, literals.map((bytes): Part => ({ kind: "literal", bytes })));
  let used = 0;
  const parts = recipe.flatMap((step) =>
    typeof step === "number" ? spelt.slice(used, used += step) : content.slice(step[0], step[0] + step[1])
  );
  return new Content(content.base, parts);
}

function deltaTo(target: Content, runs: readonly SharedRun[]): Delta {
  const recipe: Recipe = [];
  const literals: Part[][] = [];
  let done = 0;
  const spellOutUpTo = (end: number): void => {
    if (end <= done) return;
    recipe.push(end - done);
    literals.push(target.slice(done, end));
    done = end;
  };
  for (const { start, from, length } of runs.toSorted((a, b) => a.start - b.start)) {
    spellOutUpTo(start);
    // Runs overlap where an edit used the same bytes twice.
    const covered = done - start;
    if (covered >= length) continue;
    recipe.push([from + covered, length - covered]);
    done = start + length;
  }
  spellOutUpTo(target.size);
  return { recipe, literals: new Content(target.base, literals.flat()).pieces() };
}
