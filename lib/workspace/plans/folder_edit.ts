/** The plans of the same edit in every notebook of a folder. No more than one notebook is in memory at a time. */
import { badArgument, type NbEditError, toNbEditError, unlessRefused } from "../../base/error.ts";
import { argument, say } from "../../base/words.ts";
import { isSystemError } from "../../store/files.ts";
import type { Found } from "../../store/paths.ts";
import { explain, isPassingFailure } from "../../store/system_errors.ts";
import type { Plan } from "../plan.ts";
import type { Loaded, Reader } from "../reader.ts";
import type { NotebookFile, Rewrite, WriteRequest } from "../workspace.ts";
import { type EditRequest, planEdit } from "./edit.ts";

export interface FolderEdit {
  readonly change: (file: NotebookFile) => Rewrite;
  /** Is told of each notebook that does not open or cannot be written. */
  readonly skip: (path: string, cause: NbEditError) => void;
}

/** If the edit itself fails in one notebook, or the disk does, so does the whole write. */
export async function* planFolderEdit(
  reader: Reader,
  request: EditRequest,
  { change, skip }: FolderEdit,
): AsyncGenerator<Plan> {
  refuseExpectedRev(request);
  const skipOrFail = (path: string, error: unknown): undefined => {
    const cause = isSystemError(error) ? explain(error, `use ${path}`) : toNbEditError(error);
    if (isPassingFailure(cause)) throw cause;
    skip(path, cause);
  };
  const found = [...reader.call.reach.notebooksIn(request.path, { ownOnly: true })];
  for await (const each of reader.progress.over(inLockOrder(found))) {
    const { path } = each;
    const one = reader.inPassing();
    const opened = await open(one, each, request).catch((error) => skipOrFail(path, error));
    if (!opened) continue;
    let edit: Rewrite;
    try {
      edit = change(opened.loaded.file);
    } catch (error) {
      // The change is tried even on a file that does not open, since a repair may mend it.
      if (!unlessRefused(opened.loaded.file.open)) {
        skipOrFail(path, error);
        continue;
      }
      throw toNbEditError(error).within(`The edit fails in ${path}, so no notebook was written: `);
    }
    const plan = await planEdit(one, { ...request, path }, opened.loaded, edit).catch((error) =>
      skipOrFail(path, error)
    );
    if (plan?.notebook && opened.obstacle) skip(path, opened.obstacle);
    else if (plan) yield plan;
  }
}

/** `obstacle` keeps us from writing the notebook, which matters only if the edit changes it. */
async function open(
  reader: Reader,
  { path, real, error }: Found,
  { dry_run }: WriteRequest,
): Promise<{ loaded: Loaded; obstacle?: NbEditError }> {
  if (error) throw error;
  try {
    return { loaded: await reader.loadToWrite({ path, dry_run }) };
  } catch (failure) {
    const obstacle = toNbEditError(failure);
    if (obstacle.code !== "read_only_file" && obstacle.code !== "permission_denied") throw failure;
    return { loaded: reader.load(real), obstacle };
  }
}

/** Every writer takes its locks in this order, so that no two wait for each other. */
export function inLockOrder<Item extends { readonly real: string }>(items: readonly Item[]): Item[] {
  return items.toSorted((a, b) => a.real < b.real ? -1 : 1);
}

export function refuseExpectedRev({ expected_rev }: WriteRequest): void {
  if (expected_rev === undefined) return;
  throw badArgument("A folder has no rev.", say`Leave ${argument("expected_rev")} out.`);
}
