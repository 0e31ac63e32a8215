import type { Reply, WriteArguments } from "../tool.ts";
import type { Workspace, Written } from "../../workspace/workspace.ts";
import { outdatedFields, outdatedLines, type OutdatedResult } from "./outdated.ts";
import { addPreview, type DryRunResult, previewFields } from "./preview.ts";

/** What every write to one notebook replies. */
export interface WriteResult<Rev = string> extends DryRunResult, OutdatedResult {
  /** The file's rev afterwards. */
  rev: Rev;
  /** False if there was nothing to change. */
  changed: boolean;
  /** The jupytext script that was updated too. */
  paired?: string;
}

export interface Told<Fields> {
  /** The tool's own keys. */
  readonly fields: Fields;
  /** Lines for when the file was written. */
  readonly done?: readonly string[];
  /** Lines for any case. */
  readonly notes?: readonly string[];
}

export function writeReply<Fields extends object, Rev extends string | null>(
  workspace: Workspace,
  { start }: WriteArguments,
  { rev, changed, paired, preview, outdated }: Written<Rev>,
  { fields, done = [], notes: ownNotes = [] }: Told<Fields>,
): Reply<Fields & WriteResult<Rev>> {
  const notes = [...outdatedLines(outdated), ...ownNotes];
  const previews = preview && [{ changes: preview }];
  return {
    json: () => ({
      ...fields,
      rev,
      changed,
      ...outdatedFields(workspace, outdated),
      ...(paired && { paired }),
      ...(previews && previewFields(workspace, previews, start)),
    }),
    text(page) {
      const state = !changed ? "Nothing to change" : previews ? "Dry run: nothing was written" : "Saved";
      page.add(rev ? `${state}, rev ${rev}` : state, "heading");
      if (paired) page.addPreamble([`${previews ? "Would update" : "Updated"} the paired script ${paired}.`]);
      if (!previews) return page.addSome(changed ? [...notes, ...done] : notes);
      if (!start) page.addPreamble(notes);
      addPreview(page, workspace, previews, start);
    },
  };
}
