/** A comparison in a few words. */
import { counted, listRanges } from "../../text/excerpts.ts";
import { type Change, type Comparison, isClearing, meantChanges, SAME_RESULTS } from "./diff.ts";

/** So many cells with one and the same change are told in one line. */
const FEWEST_REPEATS = 3;

const OUTCOMES: readonly (readonly [Change["kind"] | "cleared", string])[] = [
  ["source", "edited"],
  ["added", "added"],
  ["removed", "removed"],
  ["moved", "moved"],
  ["type", "of another type"],
  ["outputs", "with other results"],
  ["cleared", "with outputs cleared"],
  ["attachments", "with other attachments"],
  ["metadata", "with other metadata"],
  ["other", "with other keys"],
];

/** Such as `2 cells edited, 1 added, 37 unchanged`. */
export function cellsSummary({ pairs }: Comparison): string {
  const changed = pairs.map(({ changes }) => meantChanges(changes)).filter((changes) => changes.length > 0);
  const kinds = Map.groupBy(changed.flat(), (change) => isClearing(change) ? "cleared" : change.kind);
  const tallies = OUTCOMES.map(([kind, outcome]) => ({ count: kinds.get(kind)?.length ?? 0, outcome }));
  tallies.push({ count: pairs.length - changed.length, outcome: "unchanged" });
  const parts = tallies.filter(({ count }) => count > 0)
    .map(({ count, outcome }, at) => `${at === 0 ? counted(count, "cell") : count} ${outcome}`);
  return parts.join(", ") || "no cells";
}

/** Changes that a tool made alike in many cells, each told in one line, and the changes that those lines stand for. */
export function repeatsIn({ pairs }: Comparison): { lines: string[]; covered: ReadonlySet<Change> } {
  const candidates = meantChanges(pairs.flatMap(({ changes }) => changes))
    .filter((change) => change.kind === "metadata" || isClearing(change));
  const byText = Map.groupBy(
    candidates,
    (change) => isClearing(change) ? "outputs cleared" : `metadata changed: ${change.summary}`,
  );
  const groups = [...byText].filter(([, changes]) => changes.length >= FEWEST_REPEATS);
  return {
    lines: groups.map(([text, changes]) => `cells ${listRanges(changes.map(({ index }) => index!), 40)}: ${text}`),
    covered: new Set(groups.flatMap(([, changes]) => changes)),
  };
}

/** The noise of a rerun, such as `39 execution counts`; "" if there is none. */
export function noiseSummary({ ownChanges, pairs }: Comparison): string {
  const noise = [...ownChanges, ...pairs.flatMap(({ changes }) => changes)].filter(({ incidental }) => incidental);
  const outputs = noise.filter(({ kind }) => kind === "outputs");
  const reworded = outputs.filter(({ summary }) => summary?.startsWith(SAME_RESULTS));
  const [counts, records] = [outputs.length - reworded.length, noise.length - outputs.length];
  const cells = `${reworded.length === 1 ? "cell" : "cells"} ${listRanges(reworded.map(({ index }) => index!))}`;
  return [
    ...counts > 0 ? [counted(counts, "execution count")] : [],
    ...records > 0 ? [`${counted(records, "timing")} or other run metadata`] : [],
    ...reworded.length > 0 ? [`times, addresses or ids in the outputs of ${cells}`] : [],
  ].join(", ");
}
