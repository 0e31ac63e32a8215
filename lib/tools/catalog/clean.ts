/** Cleaning: an op like any other, and on the command line also for several paths, as a check and as a pipe. */
import { asRefusal, badArgument, NbEditError } from "../../base/error.ts";
import { argument, say, type Words } from "../../base/words.ts";
import { cleanDraft, type Cleaned, cleanFile, type CleanOptions } from "../../notebook/edit/clean.ts";
import { Draft } from "../../notebook/edit/draft.ts";
import { counted } from "../../text/excerpts.ts";
import { defineFolderEdit, type FolderEditTool } from "../edit_tool.ts";
import { cliOnly, countFrom, flag, texts } from "../schema.ts";
import type { Reply, WriteArguments } from "../tool.ts";
import { folderReply, type FolderResult } from "../view/folder_reply.ts";
import type { FolderWritten, NotebookFile, Rewrite, Workspace } from "../../workspace/workspace.ts";

const COPIES_REMAIN = "What cleaning removes remains in the .bak and the undo history, unless those are off.";

interface CleanArguments {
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
  args: {
    keep_outputs: flag("Keep all outputs; their counts still go"),
    max_output_size: countFrom(0, "Drop only the outputs over this many bytes"),
    drop: texts("More keys to drop, as cell.metadata.KEY or metadata.KEY"),
  },
  apply(draft, args, { workspace, isInFolder }) {
    const { cellsChanged, outputsDropped, outputsKept, isChanged } = cleanDraft(draft, optionsOf(args));
    draft.count("outputs_dropped", outputsDropped);
    if (isInFolder && isChanged) workspace.warn(COPIES_REMAIN);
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
    return paths.length > 1 || args.check ? cleanEach(workspace, args, paths) : asOp.run(workspace, args);
  },
};

/** What a filter gives back. It must not stop a commit, so a file that is no notebook passes as it is. */
export function filtered(bytes: Uint8Array, args: CleanArguments = {}): { bytes: Uint8Array; warning?: Words } {
  try {
    return { bytes: cleanFile(bytes, optionsOf(args)).joined() };
  } catch (error) {
    if (!(error instanceof NbEditError) || error.code === "bad_argument") throw error;
    return { bytes, warning: ["Not cleaned. ", error.finding] };
  }
}

function optionsOf({ keep_outputs, max_output_size, drop }: CleanArguments): CleanOptions {
  return { keepOutputs: keep_outputs, maxOutputSize: max_output_size, drop };
}

function cleanPipe(workspace: Workspace, args: CommandArguments): Reply<FolderResult> {
  const file = workspace.read("-");
  const { bytes, warning } = filtered(file.bytes, args);
  if (warning) workspace.warn(warning);
  const isChanged = bytes.length !== file.bytes.length || bytes.some((byte, at) => byte !== file.bytes[at]);
  const notebooks = isChanged ? [{ path: "-", rev: file.rev }] : [];
  const reply = folderReply(workspace, args, { ...NOTHING, notebooks }, "Would clean");
  return args.check || args.dry_run ? { ...reply, isNegative: isChanged && args.check } : { ...reply, bytes };
}

const NOTHING: FolderWritten = { notebooks: [], skipped: [], unchanged: 0, tally: {} };

/** A notebook that fails does not keep the others from being cleaned. One that was named makes the exit code 1. */
async function cleanEach(workspace: Workspace, args: CommandArguments, paths: string[]): Promise<Reply<FolderResult>> {
  if (args.expected_rev !== undefined && paths.length > 1) {
    throw badArgument("Several notebooks have no one rev.", say`Leave ${argument("expected_rev")} out.`);
  }
  const results: FolderWritten[] = [];
  let hasFailed = false;
  for (const path of new Set(paths)) {
    const write = { path, dry_run: args.check || args.dry_run, expected_rev: args.expected_rev };
    try {
      results.push(await cleanPath(workspace, write, optionsOf(args)));
    } catch (error) {
      const { code, words } = asRefusal(error);
      if (code === "bad_argument" || paths.length === 1) throw error;
      workspace.warn([`${path}: `, words]);
      results.push({ ...NOTHING, skipped: [{ path, code }] });
      hasFailed = true;
    }
  }
  const all = sumOf(results);
  const isChanged = all.notebooks.length > 0;
  if (isChanged && !args.check && !args.dry_run) workspace.warn(COPIES_REMAIN);
  const previews = args.dry_run ? results.flatMap(({ previews = [] }) => previews) : undefined;
  const reply = folderReply(workspace, args, { ...all, previews }, args.check ? "Would clean" : "Cleaned");
  return { ...reply, isNegative: hasFailed || (isChanged && args.check) };
}

async function cleanPath(workspace: Workspace, args: WriteArguments, options: CleanOptions): Promise<FolderWritten> {
  let tally = {};
  const change = (file: NotebookFile): Rewrite => {
    const draft = new Draft(file.open());
    tally = tallyOf(cleanDraft(draft, options));
    return { before: draft.base, after: draft.finish(), tally };
  };
  const { path } = args;
  if (workspace.isFolder(path)) return await workspace.writeFolder(args, change);
  const { changed, rev, preview } = await workspace.write(args, change);
  if (!changed) return { ...NOTHING, unchanged: 1 };
  return { ...NOTHING, notebooks: [{ path, rev }], tally, previews: preview && [{ path, changes: preview }] };
}

function tallyOf({ cellsChanged, outputsDropped }: Cleaned): FolderWritten["tally"] {
  return { cells_changed: cellsChanged, outputs_dropped: outputsDropped };
}

function sumOf(results: readonly FolderWritten[]): FolderWritten {
  const tally: Record<string, number> = {};
  for (const [name, amount] of results.flatMap((result) => Object.entries(result.tally))) {
    tally[name] = (tally[name] ?? 0) + amount;
  }
  return {
    notebooks: results.flatMap(({ notebooks }) => notebooks),
    skipped: results.flatMap(({ skipped }) => skipped),
    unchanged: results.reduce((sum, { unchanged }) => sum + unchanged, 0),
    tally,
  };
}
