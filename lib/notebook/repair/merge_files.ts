/** The merge as git asks for it: three files' bytes in, and ours out. */
import { Content } from "../../base/content.ts";
import { asRefusal, NbEditError } from "../../base/error.ts";
import { mergeNotebooks } from "../compare/merge.ts";
import type { Conflict } from "../compare/merge_notes.ts";
import { betweenMarkers } from "../model/conflict_markers.ts";
import type { Side } from "../model/conflicts.ts";
import { Notebook } from "../model/notebook.ts";
import { completeConversion } from "./repair.ts";

type MergeInput = Side | "base";
export type MergeSources = Readonly<Record<MergeInput, Uint8Array>>;

export type MergedFile =
  | {
    readonly kind: "by_cell";
    readonly content: Content;
    readonly conflicts: readonly Conflict[];
    readonly notes: readonly string[];
    readonly losers: readonly Side[];
  }
  | { readonly kind: "failed"; readonly content: Content; readonly cause: NbEditError };

/** Never throws: git would leave plain ours in the work tree, and `git add` would then drop theirs unseen. */
export function mergeFiles(files: MergeSources): MergedFile {
  try {
    const [base, ours, theirs] = [open(files, "base"), open(files, "ours"), open(files, "theirs")];
    const { notebook, ...outcome } = mergeNotebooks({ base, ours, theirs });
    if (notebook === ours) return { ...outcome, kind: "by_cell", content: Content.of(files.ours) };
    if (!ours.storage.isVersion3) return { ...outcome, kind: "by_cell", content: notebook.print() };
    const notes = [...outcome.notes, "Converted the notebook from version 3 to 4.5."];
    return { ...outcome, kind: "by_cell", content: completeConversion(notebook).print(), notes };
  } catch (error) {
    const cause = error instanceof NbEditError ? error : new NbEditError("internal_error", String(error));
    return { kind: "failed", content: Content.of(betweenMarkers(files.ours, files.theirs)), cause };
  }
}

function open(files: MergeSources, version: MergeInput): Notebook {
  try {
    const notebook = Notebook.open(files[version], "");
    // An empty base means that both sides added the file. An empty side would read as the deletion of every cell.
    if (version === "base" || !notebook.storage.isBlank) return notebook;
    throw new NbEditError("not_a_notebook", "This file is empty.");
  } catch (error) {
    const { code, finding } = asRefusal(error);
    throw new NbEditError(code, [`Cannot read ${version === "base" ? "the base" : version}: `, finding]);
  }
}
