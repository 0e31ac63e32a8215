/** Tools that edit a draft. A single edit is a batch of one, and a folder gets the same batch in each notebook. */
import { badArgument, NbEditError } from "../base/error.ts";
import { say, toolCall } from "../base/words.ts";
import { Draft } from "../notebook/edit/draft.ts";
import { refuseNamedCells } from "./arguments.ts";
import type { Shape, ShapeOf } from "./schema.ts";
import { defineWrite, type Manual, type Reply, type ToolSpec, type WriteArguments, type WriteTool } from "./tool.ts";
import { type CellPlace, type Outcome, outcomeOf } from "./view/cell_reports.ts";
import { changedLinesOf, type EditAccount, editLines } from "./view/edit_text.ts";
import { folderReply, type FolderResult } from "./view/folder_reply.ts";
import { writeReply, type WriteResult } from "./view/write_reply.ts";
import type { NotebookFile, ReadingWorkspace, Rewrite, Workspace } from "../workspace/workspace.ts";

/** What an edit may use besides its draft. */
export interface EditContext {
  readonly workspace: ReadingWorkspace;
  /** The notebook or the folder, as the call names it. */
  readonly path: string;
  /** In a folder, a notebook in which an edit finds nothing is left alone, and that is no error. */
  readonly isInFolder: boolean;
}

export type { CellPlace, Outcome };

/** What one edit has to say, once the batch is written. */
export type Report<Fields> = (outcome: Outcome) => EditAccount & { readonly fields: Fields };

/** What makes a tool an op of `apply_edits`. */
export interface Op<Args, Fields> {
  readonly args: Shape;
  /** How the listing names its arguments; absent if it does not name the op. */
  readonly signature?: string;
  /** Whether it can do without a particular cell, and so can be made in every notebook of a folder. */
  readonly suitsFolders: boolean;
  /** Whether its purpose is to remove something, which then must not live on in a `.bak`. */
  readonly isRemoval?: (args: Args) => boolean;
  /** Waits for what `apply` will need, before the notebook is locked. */
  readonly prepare?: (args: Args, context: EditContext) => Promise<void>;
  readonly apply: (draft: Draft, args: Args, context: EditContext) => Report<Fields>;
}

/** The reply of an edit of one notebook. */
export type EditReply<Fields> = Fields & WriteResult & { outputs_cleared?: number };

export type EditTool<Args, Fields> = WriteTool<Args, EditReply<Fields>> & { readonly op: Op<Args, Fields> };
/** An edit tool whose own path may be a folder. */
export type FolderEditTool<Args, Fields> = WriteTool<Args, EditReply<Fields> | FolderResult> & {
  readonly op: Op<Args, Fields>;
};
export type AnyOp = Manual & { readonly op: Op<never, object> };

type EditSpec<Args, Fields> = Manual & Pick<Op<Args, Fields>, "prepare" | "apply" | "signature" | "isRemoval"> & {
  readonly args: ShapeOf<Args>;
  readonly suitsFolders?: boolean;
};

/** One edit of a batch, with its arguments checked. */
export interface BatchEdit<Fields> {
  readonly tool: AnyOp;
  readonly args: object;
  readonly apply: (draft: Draft, context: EditContext) => Report<Fields>;
}

export function defineEdit<Args, Fields extends object>(spec: NoInfer<EditSpec<Args, Fields>>): EditTool<Args, Fields> {
  return defineOp<Args, Fields, EditReply<Fields>>(
    spec,
    (workspace, args, edit) => {
      if (spec.suitsFolders && workspace.isFolder(args.path)) {
        throw new NbEditError("not_a_file", `${args.path} is not a regular file but a folder or a glob.`, {
          remedy: say`Give one notebook's path or, to edit them all, make this an op of ${toolCall("apply_edits")}.`,
        });
      }
      return editNotebook(workspace, args, [edit], ([fields]) => fields!);
    },
  );
}

export function defineFolderEdit<Args, Fields extends object>(
  spec: NoInfer<EditSpec<Args, Fields>>,
): FolderEditTool<Args, Fields> {
  return defineOp<Args, Fields, EditReply<Fields> | FolderResult>(
    { ...spec, suitsFolders: true },
    (workspace, args, edit) =>
      workspace.isFolder(args.path)
        ? editFolder(workspace, args, [edit])
        : editNotebook(workspace, args, [edit], ([fields]) => fields!),
  );
}

function defineOp<Args, Fields extends object, Result>(
  { prepare, apply, signature, isRemoval, suitsFolders = false, ...spec }: EditSpec<Args, Fields>,
  run: (workspace: Workspace, args: WriteArguments, edit: BatchEdit<Fields>) => Promise<Reply<Result>>,
): WriteTool<Args, Result> & { op: Op<Args, Fields> } {
  const op = { args: spec.args, signature, suitsFolders, isRemoval, prepare, apply };
  const tool = defineWrite<Args, Result>({
    ...spec as Omit<ToolSpec<Args, WriteArguments, Result>, "run">,
    run: (workspace, args) =>
      run(workspace, args, { tool: { ...spec, op }, args, apply: (draft, context) => apply(draft, args, context) }),
  });
  return { ...tool, op };
}

/** One read and one write, however many edits there are. `gather` makes the reply of what they report. */
export async function editNotebook<Fields, Gathered extends object>(
  workspace: Workspace,
  args: WriteArguments,
  edits: readonly BatchEdit<Fields>[],
  gather: (results: Fields[]) => Gathered,
): Promise<Reply<EditReply<Gathered>>> {
  const context = { workspace, path: args.path, isInFolder: false };
  await prepareFor(edits, context);
  const written = await workspace.write(args, (file) => applyToDraft(file, edits, context));
  const { draft, reports } = written.made;
  const outcome = outcomeOf(draft, written.notebook, workspace);
  const results = reports.map((report, at) => ({ ...report(outcome), op: edits[at]!.tool.name }));
  const cleared = draft.outputsCleared.size;
  return writeReply(args, written, {
    fields: { ...gather(results.map(({ fields }) => fields)), ...(cleared > 0 && { outputs_cleared: cleared }) },
    done: editLines(results, outcome, { hasDetails: !args.dry_run }),
    notes: results.flatMap(({ note }) => note ?? []),
  });
}

export async function editFolder(
  workspace: Workspace,
  args: WriteArguments,
  edits: readonly BatchEdit<object>[],
): Promise<Reply<FolderResult>> {
  for (const edit of edits) refuseUnlessForFolders(edit, workspace);
  const context = { workspace, path: args.path, isInFolder: true };
  await prepareFor(edits, context);
  const written = await workspace.writeFolder(args, (file) => {
    const edited = applyToDraft(file, edits, context);
    const { draft } = edited;
    const tally = { cells_changed: draft.changes.size, outputs_cleared: draft.outputsCleared.size, ...draft.tally };
    return { ...edited, tally, details: workspace.isForText ? changedLinesOf(draft) : undefined };
  });
  // What was to be removed is still in a notebook that was skipped.
  const isNegative = written.skipped.length > 0 && hasRemoval(edits);
  return { ...folderReply(args, written), isNegative };
}

interface EditedDraft<Fields> extends Rewrite {
  readonly draft: Draft;
  readonly reports: readonly Report<Fields>[];
}

async function prepareFor(edits: readonly BatchEdit<unknown>[], context: EditContext): Promise<void> {
  // An op that can clear outputs asks the parser whether the code is still the same.
  if (edits.some(({ tool }) => "keep_outputs" in tool.op.args)) await context.workspace.analysis.analyzer.load();
  for (const { tool, args } of edits) if (tool.op.prepare) await tool.op.prepare(args as never, context);
}

function applyToDraft<Fields>(
  file: NotebookFile,
  edits: readonly BatchEdit<Fields>[],
  context: EditContext,
): EditedDraft<Fields> {
  const { workspace, isInFolder } = context;
  const notebook = file.open();
  const draft = new Draft(notebook, {
    outputsSurvive: workspace.analysis.survivalIn(notebook),
    vocabulary: workspace.vocabulary,
    mayLackSection: isInFolder,
    onNoMatch: isInFolder ? undefined : (words) => workspace.warn(words),
  });
  const reports = edits.map((edit) => edit.apply(draft, context));
  const summary = [...new Set(edits.map(({ tool }) => tool.name))].join(", ");
  return { before: draft.base, after: draft.finish(), summary, isRemoval: hasRemoval(edits), draft, reports };
}

function hasRemoval(edits: readonly BatchEdit<unknown>[]): boolean {
  // Each edit's arguments were parsed with its own op's shape.
  return edits.some(({ tool, args }) => tool.op.isRemoval?.(args as never));
}

function refuseUnlessForFolders({ tool, args }: BatchEdit<object>, { vocabulary }: Workspace): void {
  if (tool.op.suitsFolders) return refuseNamedCells(tool.op.args, args, vocabulary);
  throw badArgument(
    `${tool.name} needs a particular cell, so it cannot be made in a whole folder.`,
    "Give one notebook's path.",
  );
}
