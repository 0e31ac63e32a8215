/** Merges by cell what git could only merge by line, from the three versions that git still has. */
import type { Side } from "../model/conflicts.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import { Notebook } from "../model/notebook.ts";
import { mergeFiles, type MergeSources } from "./merge_files.ts";
import type { Repaired } from "./repair.ts";

export interface FinishedMerge extends Repaired {
  readonly losers: readonly Side[];
}

/** `undefined` if a version is no notebook. Conflicts that remain stand as tagged cells. */
export function finishMerge(sources: MergeSources, rev: string): FinishedMerge | undefined {
  const merged = mergeFiles(sources);
  if (merged.kind === "failed") return undefined;
  const { content, notes, losers } = merged;
  const fixed: Diagnostic = {
    code: "unmerged",
    severity: "error",
    message: "Git could not merge the file by line.",
    fix: "merged git's three versions by cell; git add is left to you",
  };
  const [before, after] = [Notebook.open(sources.ours, rev), Notebook.open(content.joined(), rev)];
  return { before, after, fixed: [fixed], dropped: [], notes, losers };
}
