import { badArgument } from "../../base/error.ts";
import { argument, say } from "../../base/words.ts";
import { findConflicts } from "../../notebook/model/conflicts.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import { type Picking, picksCells } from "../../notebook/pick/picker.ts";
import { diagnose } from "../../notebook/checks/rules.ts";
import { repair, type Repaired } from "../../notebook/repair/repair.ts";
import { CONFLICT_CHOICES, type ConflictChoice } from "../../notebook/repair/settle.ts";
import { choice, flag, optional } from "../schema.ts";
import { defineWrite, type Reply, type WriteArguments, type WriteTool } from "../tool.ts";
import { folderReply, type FolderResult } from "../view/folder_reply.ts";
import { REPAIR_VIEW, type RepairResult } from "../view/repair_reply.ts";
import { replyWith } from "../view/reply.ts";
import { PAIR_SIDES, type PairSide, type Rewrite, type Workspace } from "../../workspace/workspace.ts";
import { finishMerges } from "./git_merges.ts";
import { picking } from "./shared.ts";

interface RepairArguments extends Picking {
  /** Convert version 3, or 4.0 to 4.4, to 4.5. */
  readonly upgrade?: boolean;
  /** Which side of git's markers, or of a merge's tagged cells, to keep. */
  readonly conflicts?: ConflictChoice;
  /** The side of a jupytext pair that wins. */
  readonly pair?: PairSide;
}

export const repairNotebook: WriteTool<RepairArguments, RepairResult | FolderResult> = defineWrite({
  name: "repair_notebook",
  description: "Fix a broken notebook or folder, git conflicts, or a jupytext pair (pair: who wins). upgrade: to 4.5.",
  details:
    "Repair never changes a cell's source by itself, and discards only the side of a conflict or a pair that you tell it to. " +
    "A file that git left between markers is merged by cell from git's three versions, unless it was edited since. " +
    "Picking cells settles only their conflicts. Where damage has more than one reading, it refuses and says why. " +
    "In a folder it skips such a notebook, and counts the fixes by their codes.",
  returns: "{fixed: [{code, message, index?, line?, fix}], remaining, dropped?: [{side, type, source}], rev}",
  example: "analysis.ipynb --conflicts both",
  effect: "changes",
  meansAllCells: () => true,
  args: {
    upgrade: flag("Convert version 3, or 4.0 to 4.4, to 4.5"),
    conflicts: optional(choice(CONFLICT_CHOICES, "Which side of git conflicts to keep")),
    pair: optional(choice(PAIR_SIDES, "Make a notebook and its jupytext script agree; this side wins")),
    ...picking("select"),
  },
  async run(workspace, args) {
    const { upgrade, conflicts, pair } = args;
    if (workspace.isFolder(args.path)) return await repairFolder(workspace, args);
    if (picksCells(args) && !conflicts) {
      throw badArgument("Picking cells only chooses among conflicts.", say`Give ${argument("conflicts")} too.`);
    }
    const pick = picksCells(args) ? (notebook: Notebook): number[] => workspace.picker(notebook).find(args) : undefined;
    const mergeOf = await finishMerges(workspace, args);
    const written = await workspace.write(args, (file): Repaired & Rewrite => {
      const { bytes, rev, open } = file;
      const merged = mergeOf(file);
      if (pair && !upgrade && !conflicts && !merged) {
        return { before: open(), after: open(), pair, fixed: [], dropped: [], notes: [] };
      }
      return { ...repair(bytes, rev, { upgrade, conflicts, pick, merged }), pair: pair ?? "mend" };
    });
    const { fixed, dropped, notes } = written.made;
    for (const note of notes) workspace.warn(note);
    return replyWith(REPAIR_VIEW, {
      written,
      fixed,
      dropped,
      remaining: await diagnose({ notebook: written.notebook }, ["format", "slip"]),
      hasChoice: conflicts !== undefined,
      isDryRun: args.dry_run ?? false,
      start: args.start,
    });
  },
});

async function repairFolder(
  workspace: Workspace,
  args: RepairArguments & WriteArguments,
): Promise<Reply<FolderResult>> {
  const { upgrade, conflicts } = args;
  if (args.pair || picksCells(args)) {
    throw badArgument(
      "A pair is settled, and cells are picked, in one notebook at a time.",
      "Give that notebook's path.",
    );
  }
  const mergeOf = await finishMerges(workspace, args);
  const written = await workspace.writeFolder(args, (file) => {
    const merged = mergeOf(file);
    const { before, after, fixed, notes } = repair(file.bytes, file.rev, { upgrade, conflicts, merged });
    for (const note of notes) workspace.warn([`${file.path}: `, note]);
    const tally: Record<string, number> = {};
    for (const { code } of fixed) tally[code] = (tally[code] ?? 0) + 1;
    const left = merged ? findConflicts(after.cells).length : 0;
    if (left > 0) tally.conflicts_left = left;
    return { before, after, tally, pair: "mend" };
  });
  return folderReply(args, written, "Repaired");
}
