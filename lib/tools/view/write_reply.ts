import type { Written } from "../../workspace/workspace.ts";
import { outdatedFields, outdatedLines, type OutdatedResult } from "./outdated.ts";
import type { Audience, Page } from "./page.ts";
import { type Reply, replyWith } from "./reply.ts";
import { addPreview, type DiffPosition, type DryRunResult, previewFields } from "./preview.ts";

/** What every write to one notebook replies. */
export interface WriteResult<Rev = string> extends DryRunResult, OutdatedResult {
  /** The file's rev afterwards. */
  rev: Rev;
  /** False if there was nothing to change. */
  changed: boolean;
  /** The jupytext script that was updated too. */
  paired?: string;
}

export interface WriteAccount<Fields> {
  /** The tool's own keys. */
  readonly fields: Fields;
  /** Lines for when the file was written, or in a dry run would be. */
  readonly done?: Iterable<string>;
  /** Lines for any case. */
  readonly notes?: readonly string[];
}

type WriteData<Fields, Rev> = Written<Rev> & WriteAccount<Fields> & DiffPosition;

export function writeReply<Fields extends object, Rev extends string | null>(
  { start }: DiffPosition,
  written: Written<Rev>,
  account: WriteAccount<Fields>,
): Reply<Fields & WriteResult<Rev>> {
  return replyWith({ json: writeJson<Fields, Rev>, text: addWrite }, { ...written, ...account, start });
}

function writeJson<Fields, Rev>(data: WriteData<Fields, Rev>, audience: Audience): Fields & WriteResult<Rev> {
  const { fields, rev, changed, outdated, paired, preview, start } = data;
  return {
    ...fields,
    rev,
    changed,
    ...outdatedFields(audience, outdated),
    ...(paired && { paired }),
    ...(preview && previewFields(audience, [preview], start)),
  };
}

function addWrite(data: WriteData<unknown, string | null>, page: Page): void {
  const { rev, changed, outdated, paired, preview, start, done = [] } = data;
  const state = !changed ? "Nothing to change" : preview ? "Dry run: nothing was written" : "Saved";
  page.add((rev ? `${state}, rev ${rev}` : state) + (outdated?.isSound ? ". No name went missing." : ""), "heading");
  if (paired) page.addPreamble([`${preview ? "Would update" : "Updated"} the paired script ${paired}.`]);
  const summary = [...outdatedLines(outdated), ...data.notes ?? [], ...changed ? done : []];
  if (!preview) return page.addSome(summary);
  if (!start) page.addPreamble(summary);
  addPreview(page, [preview], start);
}
