/** What a notebook with git's conflict markers was to be merged from. */
import { asRefusal, unlessRefused } from "../../base/error.ts";
import { asCheckedOut, differOnlyInLineEnds } from "../../git/line_ends.ts";
import { lineMergesOf, readStages, type Stages } from "../../git/stages.ts";
import { workTreeOf } from "../../git/work_tree.ts";
import { findConflictMarker, takeSide } from "../../notebook/model/conflict_markers.ts";
import { SIDES } from "../../notebook/model/conflicts.ts";
import type { Reader } from "../reader.ts";
import type { NotebookFile, UnmergedNotebook } from "../workspace.ts";

/** A file that cannot be read is passed over here, since the write that follows reports it. */
export async function findUnmerged(reader: Reader, given: string): Promise<UnmergedNotebook[]> {
  const found = reader.isFolder(given)
    ? reader.notebooksIn(given, { ownOnly: true })
    : [{ read: () => reader.read(given, { isQuiet: true }) }];
  const unmerged = [];
  for (const { read } of found) {
    await reader.progress.checkpoint();
    const file = unlessRefused(read);
    const sources = file && await stagesBehind(reader, file);
    if (file && sources) unmerged.push({ path: file.path, rev: file.rev, sources });
  }
  return unmerged;
}

/** `undefined` unless the file is as git left it: a merge from the stages would drop whatever was done to it since. */
async function stagesBehind(reader: Reader, { path, bytes }: NotebookFile): Promise<Stages | undefined> {
  if (findConflictMarker(bytes) === undefined || workTreeOf(path) === undefined) return undefined;
  try {
    const stages = await readStages(path);
    if (!stages) return undefined;
    for await (const merge of lineMergesOf(path, stages)) {
      if (!haveSameSides(merge, bytes)) continue;
      return { ...stages, ours: asCheckedOut(stages.ours, bytes) };
    }
  } catch (error) {
    reader.warnOnce(`Cannot merge from git's own versions. ${asRefusal(error).message}`);
  }
  return undefined;
}

/** The markers themselves differ with git's settings and the branches' names. */
function haveSameSides(one: Uint8Array, other: Uint8Array): boolean {
  return SIDES.every((side) => unlessRefused(() => differOnlyInLineEnds(takeSide(one, side), takeSide(other, side))));
}
