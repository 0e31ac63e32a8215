/** The one way by which a notebook is edited, alone or as one of a folder's: guard, change, print, dry run or commit. */
import { Content } from "../base/content.ts";
import { diffNotebooks } from "../notebook/compare/diff.ts";
import { slipWarnings } from "../notebook/edit/slips.ts";
import type { Notebook } from "../notebook/model/notebook.ts";
import { completeConversion } from "../notebook/repair/repair.ts";
import type { WriteRequest } from "./workspace.ts";
import type { NotebookFile, Rewrite, Written } from "./workspace.ts";
import { commit } from "./commit.ts";
import { guarded } from "./guarded.ts";
import { DRY_RUN_REV } from "./notebook_file.ts";
import { settlePair } from "./pair_repair.ts";
import { pairStep } from "./pair_write.ts";
import type { Reader } from "./reading.ts";

export type Changer = (file: NotebookFile) => Rewrite;

/** A change that has been made and printed, but not written. */
export interface Plan extends Rewrite {
  /** `undefined` if the file's bytes stay as they are. */
  readonly content: Content | undefined;
}

export function plan(reader: Reader, file: NotebookFile, change: Changer, { dry_run }: WriteRequest): Plan {
  const rewrite = change(file);
  const { before } = rewrite;
  const unchanged = { ...rewrite, after: before, content: undefined };
  if (rewrite.after === before) return unchanged;
  const after = rewrite.after.storage.isVersion3 ? completeConversion(rewrite.after) : rewrite.after;
  const content = after.print();
  if (content.equals(file.bytes)) return unchanged;

  for (const words of rewrite.draft ? slipWarnings(rewrite.draft) : []) reader.warn(words);
  if (before.storage.isVersion3) {
    reader.warn(`The notebook ${dry_run ? "would be" : "was"} converted from format version 3 to 4.5.`);
  }
  return { ...rewrite, after, content };
}

/** `batch` is the folder write that this one is part of. */
export function rewrite(
  reader: Reader,
  args: WriteRequest,
  change: Changer,
  batch?: string,
): Promise<Written & { notebook: Notebook }> {
  return guarded(reader, args, async ({ snapshot, file }) => {
    const edit = change(file);
    const settled = edit.pair === "script" || edit.pair === "notebook"
      ? await settlePair(reader, args, file.path, edit.after, edit.pair)
      : undefined;
    const planned = plan(reader, file, () => ({ ...edit, after: settled?.notebook ?? edit.after }), args);
    const { before, after, summary = reader.call.toolName } = planned;
    const { fields, companion, finish } = settled?.step ?? await pairStep(reader, args, file.path, planned);
    const changed = planned.content !== undefined || fields.paired !== undefined;
    if (args.dry_run) {
      const notebook = planned.content ? after.withRev(DRY_RUN_REV) : before;
      const preview = [...planned.content ? diffNotebooks(before, notebook) : [], ...settled?.preview ?? []];
      return { ...fields, rev: file.rev, changed, notebook, preview };
    }

    // A script that is replaced alone needs a step in the notebook's history all the same.
    const content = planned.content ?? (companion && Content.of(file.bytes));
    if (!content) {
      await finish();
      return { ...fields, rev: file.rev, changed, notebook: before };
    }
    // Repair and conversion start from other bytes, or bring in cells of which the old scan knows nothing.
    const memo = after.storage === before.storage && content.base === file.bytes ? after.memo(content) : undefined;
    const rev = await commit(reader, snapshot, {
      content,
      memo,
      summary,
      batch,
      companion,
      mustKeep: settled !== undefined,
    });
    await finish();
    return { ...fields, rev, changed, notebook: after.withRev(rev) };
  });
}
