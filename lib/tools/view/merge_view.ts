/** What git's merge driver tells the person who ran git. */
import { errorText } from "../../base/error.ts";
import { shellCommand } from "../../base/shell.ts";
import type { Words } from "../../base/words.ts";
import { describeConflict } from "../../notebook/compare/merge_notes.ts";
import type { MergedFile } from "../../notebook/repair/merge_files.ts";
import { counted } from "../../text/excerpts.ts";
import type { Page } from "./page.ts";
import type { View } from "./reply.ts";

export interface MergeReport {
  readonly merged: MergedFile;
  /** The notebook in the work tree, if git named it. */
  readonly path: string | undefined;
  /** What to say of the sides that were kept in the history. */
  readonly kept: readonly Words[];
}

export const MERGE_VIEW: View<MergeReport, { clean: boolean }> = {
  json: ({ merged }) => ({ clean: isClean(merged) }),
  text: describeMerge,
};

export function isClean(merged: MergedFile): boolean {
  return merged.kind === "by_cell" && merged.conflicts.length === 0;
}

function describeMerge({ merged, path, kept }: MergeReport, page: Page): void {
  if (merged.kind === "failed") {
    page.add(`Not merged. ${errorText(merged.cause)}`, "bad");
    return page.add("The file now holds both sides, whole, between conflict markers.");
  }
  const { conflicts, notes, losers } = merged;
  if (conflicts.length === 0) page.add("Merged by cell, with no conflict.", "good");
  else page.add(`Merged by cell, with ${counted(conflicts.length, "conflict")}:`, "bad");
  for (const conflict of conflicts) page.add(describeConflict(conflict));
  for (const note of notes) page.add(note);
  for (const words of kept) page.add(page.spell(words));
  if (losers.length > 0 && !path) {
    page.add("To have a side that loses outputs kept in the history, run: nb-edit setup git");
  }
  if (conflicts.length === 0) return;

  const file = shellCommand([path ?? "FILE"]);
  page.add("The versions are cells, tagged conflict-ours and conflict-theirs. To see them:");
  page.add(`  nb-edit read-cells ${file} --select conflict`);
  page.add("Git keeps -X theirs and -X ours from a driver. To settle all for theirs (or ours, or both once edited):");
  page.add(`  nb-edit repair-notebook ${file} --conflicts theirs`);
}
