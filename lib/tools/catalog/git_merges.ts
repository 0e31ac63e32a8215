/** What the merge driver and repair both do with git's versions of a notebook. */
import { argument, say, toolCall, type Words } from "../../base/words.ts";
import type { Side } from "../../notebook/model/conflicts.ts";
import { type FinishedMerge, finishMerge } from "../../notebook/repair/finish_merge.ts";
import type { MergeSources } from "../../notebook/repair/merge_files.ts";
import type { NotebookFile, Workspace, WriteRequest } from "../../workspace/workspace.ts";

/** Keeps each side in `losers` in the history of the notebook at `path`, and returns what to say of it. */
export async function keepLosers(
  workspace: Workspace,
  path: string,
  { sources, losers }: { readonly sources: MergeSources; readonly losers: readonly Side[] },
): Promise<Words[]> {
  const told = [];
  for (const side of losers) {
    const rev = await workspace.keep({ path, bytes: sources[side], summary: `${side}, before a merge` });
    if (rev === undefined) continue;
    told.push([
      `The merge leaves out outputs or metadata of ${side}, so that side is kept in the history as rev ${rev}. `,
      say`${toolCall("undo_edit")} goes there with ${argument("to_rev", rev)}.`,
    ]);
  }
  return told;
}

/**
 * Merges by cell each notebook at or below the path that git has left between markers. The function that it returns
 * finds a file's merge, unless the file has changed meanwhile.
 */
export async function finishMerges(
  workspace: Workspace,
  { path, dry_run }: WriteRequest,
): Promise<(file: NotebookFile) => FinishedMerge | undefined> {
  const keyOf = (file: Pick<NotebookFile, "path" | "rev">): string => `${file.rev} ${file.path}`;
  const merges = new Map<string, FinishedMerge>();
  for (const unmerged of await workspace.unmergedIn(path)) {
    const { sources } = unmerged;
    const merge = finishMerge(sources, unmerged.rev);
    if (!merge) continue;
    const kept = dry_run ? [] : await keepLosers(workspace, unmerged.path, { sources, losers: merge.losers });
    merges.set(keyOf(unmerged), { ...merge, notes: [...merge.notes, ...kept] });
  }
  return (file) => merges.get(keyOf(file));
}
