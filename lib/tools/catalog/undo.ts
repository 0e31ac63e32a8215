import { atMostOneOf } from "../../base/choice.ts";
import { badArgument } from "../../base/error.ts";
import { argument, say } from "../../base/words.ts";
import { counted } from "../../text/excerpts.ts";
import { countFrom, flag, optionalText } from "../schema.ts";
import {
  definePlainRead,
  defineWrite,
  type PlainReadTool,
  type Reply,
  type WriteArguments,
  type WriteTool,
} from "../tool.ts";
import { folderReply, type FolderResult } from "../view/folder_reply.ts";
import { HISTORY_VIEW, type HistoryResult } from "../view/history_view.ts";
import { replyWith } from "../view/reply.ts";
import { writeReply, type WriteResult } from "../view/write_reply.ts";
import type { Travel, Workspace } from "../../workspace/workspace.ts";

interface UndoArguments extends Partial<Travel> {
  /** Go to the version with this rev, as a new write. */
  readonly to_rev?: string;
  /** Bring back edits that someone else's save overwrote, or the last good version of a deleted, empty or cut-off file. */
  readonly recover?: boolean;
}

interface UndoResult extends WriteResult {
  /** How many were undone or redone. Absent with `to_rev` and `recover`, which make a new one. */
  steps?: number;
  /** The revs whose work `recover` brought back. */
  recovered?: readonly string[];
  /** The cells that `recover` left in conflict. */
  conflicts?: readonly number[];
}

export const undoEdit: WriteTool<UndoArguments, UndoResult | FolderResult> = defineWrite({
  name: "undo_edit",
  description: "Undo (or redo) the last steps writes, or a folder's. recover: bring back edits that " +
    "an editor overwrote, or a deleted or emptied file.",
  details: "The history holds 50 writes for each notebook, whichever process made them. If it has fewer than steps, " +
    "all are taken. What someone else has saved since stays, and undo refuses if they changed the same lines. " +
    "to_rev and recover are each a new write, which can be undone.",
  returns: "{steps?, recovered?, conflicts?, rev}",
  positionals: ["steps"],
  example: "analysis.ipynb --steps 3",
  effect: "changes",
  args: {
    steps: countFrom(1, "How many writes to take back; default: 1"),
    redo: flag("Make undone writes again"),
    to_rev: { ...optionalText("Go to the version with this rev, as a new write"), isGuard: true },
    recover: flag("Merge overwritten edits back in, or restore a file that is deleted, empty or cut off"),
  },
  async run(workspace, args) {
    if (args.recover || args.to_rev !== undefined) return await restore(workspace, args);
    const { steps: wanted = 1, redo = false } = args;
    const verb = redo ? "Redid" : "Undid";
    if (workspace.isFolder(args.path)) {
      const written = await workspace.undoFolder(args, { steps: wanted, redo });
      return folderReply(args, written, `${verb} the write in`);
    }
    const { steps, ...written } = await workspace.undo(args, { steps: wanted, redo });
    if (steps < wanted) workspace.warn(`The history had only ${steps} of the ${wanted} steps asked for.`);
    return writeReply(args, written, { fields: { steps }, done: [`${verb} ${counted(steps, "edit")}.`] });
  },
});

async function restore(workspace: Workspace, args: UndoArguments & WriteArguments): Promise<Reply<UndoResult>> {
  const { to_rev, recover, redo, steps = 1 } = args;
  // Some clients fill in every argument with its default.
  const given = { recover, to_rev, redo, steps: steps > 1 };
  const way = atMostOneOf(given, ["recover", "to_rev", "redo", "steps"])!;
  if (workspace.isFolder(args.path)) {
    throw badArgument(say`${argument(way)} takes one notebook, not a folder.`, "Give its path.");
  }

  const { recovered, conflicts, ...written } = await workspace.restore(args, to_rev);
  return writeReply(args, written, {
    fields: recover ? { recovered, conflicts } : {},
    done: [recover ? `Recovered the work of rev ${recovered.join(", ")}.` : `Went to rev ${to_rev}.`],
  });
}

export const listHistory: PlainReadTool<object, HistoryResult> = definePlainRead({
  name: "list_history",
  description: "List the writes that can be undone, newest first, with the revs for undo_edit and diff_notebook.",
  details: "A step's rev is the file's after it, and before is the one that it replaced. Where before is not the " +
    "next step's rev, someone else saved in between.",
  returns: "{rev, steps: [{rev, before, time, summary}], undone?, kept?: [{rev, time, summary}]}",
  example: "analysis.ipynb",
  args: {},
  run: (workspace, { path }) => replyWith(HISTORY_VIEW, workspace.history(path)),
});
