/** Cleaning: an op like any other, and on the command line also for several paths, as a check and as a pipe. */
import { Buffer } from "node:buffer";
import { badArgument, NbEditError } from "../../base/error.ts";
import type { Words } from "../../base/words.ts";
import { cleanDraft, cleanFile, type CleanOptions } from "../../notebook/edit/clean.ts";
import { Draft } from "../../notebook/edit/draft.ts";
import { counted } from "../../text/excerpts.ts";
import { defineFolderEdit, type FolderEditTool } from "../edit_tool.ts";
import { cliOnly, countFrom, flag, type ShapeOf, texts } from "../schema.ts";
import type { Reply, WriteArguments } from "../tool.ts";
import { folderReply, type FolderResult } from "../view/folder_reply.ts";
import type { FolderWritten, Workspace } from "../../workspace/workspace.ts";

const COPIES_REMAIN = "What cleaning removes remains in the undo history, which only you can read.";

export interface CleanArguments {
  /** Keep all outputs. Their counts still go. */
  readonly keep_outputs?: boolean;
  /** Drop only the outputs over this many bytes. */
  readonly max_output_size?: number;
  /** More metadata keys, as `cell.metadata.KEY` or `metadata.KEY`. */
  readonly drop?: readonly string[];
}

interface CommandArguments extends CleanArguments, WriteArguments {
  readonly more_paths?: readonly string[];
  readonly check?: boolean;
}

interface CleanFields {
  cells_changed: number;
  outputs_dropped: number;
  outputs_kept: number;
  /** Where the removed content still is. */
  note?: string;
}

/** Git's filter takes these too. */
export const CLEAN_ARGUMENTS: ShapeOf<CleanArguments> = {
  keep_outputs: flag("Keep all outputs; their counts still go"),
  max_output_size: countFrom(0, "Drop only the outputs over this many bytes"),
  drop: texts("More keys to drop, as cell.metadata.KEY or metadata.KEY"),
};

const asOp: FolderEditTool<CleanArguments, CleanFields> = defineFolderEdit({
  name: "clean_notebook",
  description: "Drop outputs, counts and other records of a run or a person, in a notebook or a folder.",
  signature: "keep_outputs,max_output_size,drop; for publishing",
  details:
    "It drops what nbstripout does, Colab's notes on who ran a cell, and all that papermill adds. Outputs that " +
    "are marked keep_output or init_cell stay. On the CLI, several paths may be given, and - goes from stdin to stdout.",
  returns: "{cells_changed, outputs_dropped, outputs_kept, note?, rev}",
  example: "notebooks/ --check",
  effect: "changes",
  isRemoval: () => true,
  args: CLEAN_ARGUMENTS,
  apply(draft, args) {
    const { cellsChanged, outputsDropped, outputsKept, isChanged } = cleanDraft(draft, cleanOptionsOf(args));
    draft.count("outputs_dropped", outputsDropped);
    return () => ({
      fields: {
        cells_changed: cellsChanged,
        outputs_dropped: outputsDropped,
        outputs_kept: outputsKept,
        ...(isChanged && { note: COPIES_REMAIN }),
      },
      text: `Cleaned ${counted(cellsChanged, "cell")}: dropped ${counted(outputsDropped, "output")}, kept ` +
        `${outputsKept}.${isChanged ? ` ${COPIES_REMAIN}` : ""}`,
    });
  },
});

export const cleanNotebook: FolderEditTool<CleanArguments, CleanFields> = {
  ...asOp,
  positionals: ["more_paths"],
  args: {
    ...asOp.args,
    more_paths: cliOnly({ ...texts("More notebooks or folders"), path: "written" }),
    check: cliOnly(flag("Write nothing, and exit with 1 if there is anything to clean")),
  },
  run(workspace, args: CommandArguments) {
    const paths = [args.path, ...args.more_paths ?? []];
    if (paths.includes("-") && paths.length > 1) throw badArgument("- stands for standard input. Give it alone.");
    if (args.path === "-" && workspace.hasStdin) return cleanPipe(workspace, args);
    const isOne = paths.length === 1 && !args.check && !workspace.isFolder(args.path);
    return isOne ? asOp.run(workspace, args) : cleanEach(workspace, args);
  },
};

/** A pipe must not lose what it is given, so a file that is no notebook passes as it is. */
function filtered(bytes: Uint8Array, args: CleanArguments): { bytes: Uint8Array; warning?: Words } {
  try {
    return { bytes: cleanFile(bytes, cleanOptionsOf(args)).joined() };
  } catch (error) {
    if (!(error instanceof NbEditError) || error.code === "bad_argument") throw error;
    return { bytes, warning: ["Not cleaned. ", error.finding] };
  }
}

export function cleanOptionsOf({ keep_outputs, max_output_size, drop }: CleanArguments): CleanOptions {
  return { keepOutputs: keep_outputs, maxOutputSize: max_output_size, drop };
}

function cleanPipe(workspace: Workspace, args: CommandArguments): Reply<FolderResult> {
  const file = workspace.read("-");
  const { bytes, warning } = filtered(file.bytes, args);
  if (warning) workspace.warn(warning);
  const isChanged = Buffer.compare(bytes, file.bytes) !== 0;
  const notebooks = isChanged ? [{ path: "-", rev: file.rev }] : [];
  const reply = folderReply(args, { ...NOTHING, notebooks }, "Would clean");
  return args.check || args.dry_run ? { ...reply, isNegative: isChanged && args.check } : { ...reply, bytes };
}

const NOTHING: FolderWritten = { notebooks: [], skipped: [], unchanged: 0, tally: {} };

/** A notebook that fails does not keep the others from being cleaned, but makes the exit code 1. */
async function cleanEach(workspace: Workspace, args: CommandArguments): Promise<Reply<FolderResult>> {
  const written = await workspace.writeFolder({ ...args, dry_run: args.check || args.dry_run }, (file) => {
    const draft = new Draft(file.open());
    const { cellsChanged, outputsDropped } = cleanDraft(draft, cleanOptionsOf(args));
    const tally = {
      cells_changed: cellsChanged,
      outputs_cleared: draft.outputsCleared.size,
      outputs_dropped: outputsDropped,
    };
    return { before: draft.base, after: draft.finish(), draft, tally, isRemoval: true };
  });
  const isChanged = written.notebooks.length > 0;
  if (isChanged && !args.check && !args.dry_run) workspace.warn(COPIES_REMAIN);
  const previews = args.dry_run ? written.previews : undefined;
  const reply = folderReply(args, { ...written, previews }, args.check ? "Would clean" : "Cleaned");
  return { ...reply, isNegative: written.skipped.length > 0 || (isChanged && args.check) };
}
