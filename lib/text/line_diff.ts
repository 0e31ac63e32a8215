/** Two sequences as runs that are the same or differ, and two texts as a unified diff. */
import { diffArrays, structuredPatch, type StructuredPatchHunk } from "diff";
import { withoutLongData } from "./data_uri.ts";

/** Past so many removals and additions, everything counts as rewritten. */
const LONGEST_EDIT_SCRIPT = 2000;

export interface DiffStretch<Item> {
  readonly isSame: boolean;
  readonly older: readonly Item[];
  readonly newer: readonly Item[];
}

/** Stretches that are the same and that differ take turns. Items are the same if their keys are. */
export function stretchesOf<Item>(
  older: readonly Item[],
  newer: readonly Item[],
  keyOf: (item: Item) => string,
): DiffStretch<Item>[] {
  const steps = diffArrays(older.map(keyOf), newer.map(keyOf), { maxEditLength: LONGEST_EDIT_SCRIPT });
  if (!steps) return [{ isSame: false, older, newer }];
  const stretches: DiffStretch<Item>[] = [];
  let [oldAt, newAt] = [0, 0];
  for (const { added, removed, count } of steps) {
    const isSame = !added && !removed;
    const open = !isSame && stretches.at(-1)?.isSame === false ? stretches.pop() : undefined;
    const [oldEnd, newEnd] = [oldAt + (added ? 0 : count), newAt + (removed ? 0 : count)];
    stretches.push({
      isSame,
      older: older.slice(oldAt - (open?.older.length ?? 0), oldEnd),
      newer: newer.slice(newAt - (open?.newer.length ?? 0), newEnd),
    });
    [oldAt, newAt] = [oldEnd, newEnd];
  }
  return stretches;
}

/** The hunks alone, with `context` unchanged lines around each change. "" if the texts are the same. */
export function unifiedDiff(older: string, newer: string, context: number): string {
  if (older === newer) return "";
  // The added newline keeps "No newline at end of file" out of a diff in which no source has one.
  const options = { context, maxEditLength: LONGEST_EDIT_SCRIPT };
  const patch = older && newer ? structuredPatch("", "", older + "\n", newer + "\n", "", "", options) : undefined;
  const hunks = patch?.hunks ?? [totalRewrite(older, newer)];
  return withoutLongData(hunks.map(hunkText).join("\n"));
}

/** Each line of the text after the sign. */
export function signedLines(sign: "+" | "-", text: string): string[] {
  return text === "" ? [] : withoutLongData(text).split("\n").map((line) => sign + line);
}

function hunkText({ oldStart, oldLines, newStart, newLines, lines }: StructuredPatchHunk): string {
  return `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@\n${lines.join("\n")}`;
}

function totalRewrite(older: string, newer: string): StructuredPatchHunk {
  const [removed, added] = [signedLines("-", older), signedLines("+", newer)];
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines: removed.concat(added) };
}
