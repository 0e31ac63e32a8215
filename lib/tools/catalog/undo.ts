import { counted } from "../../text/excerpts.ts";
import { countFrom, flag } from "../schema.ts";
import { defineWrite, type WriteTool } from "../tool.ts";
import { folderReply, type FolderResult } from "../view/folder_reply.ts";
import { writeReply, type WriteResult } from "../view/write_reply.ts";
import type { Travel } from "../workspace.ts";

export const undoEdit: WriteTool<Partial<Travel>, WriteResult & { steps: number } | FolderResult> = defineWrite({
  name: "undo_edit",
  description: "Undo (or redo) the last steps writes, or a folder's, byte for byte.",
  details: "The history holds 50 writes for each notebook, whichever process made them. If it has fewer than steps, " +
    "all are taken. If someone else has changed the file since, undo refuses.",
  returns: "{steps, rev}",
  positionals: ["steps"],
  example: "analysis.ipynb --steps 3",
  effect: "changes",
  args: {
    steps: countFrom(1, "How many writes to take back; default: 1"),
    redo: flag("Make undone writes again"),
  },
  async run(workspace, args) {
    const { steps: wanted = 1, redo = false } = args;
    if (workspace.isFolder(args.path)) {
      const written = await workspace.undoFolder(args, { steps: wanted, redo });
      return folderReply(workspace, args, written, `${redo ? "Redid" : "Undid"} the write in`);
    }
    const { steps, ...written } = await workspace.undo(args, { steps: wanted, redo });
    if (steps < wanted) workspace.warn(`The history had only ${steps} of the ${wanted} steps asked for.`);
    return writeReply(workspace, args, written, {
      fields: { steps },
      done: [`${redo ? "Redid" : "Undid"} ${counted(steps, "edit")}.`],
    });
  },
});
