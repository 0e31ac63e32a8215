/** The plan of an edit, of one notebook alone or as one of a folder's. */
import type { Notebook } from "../../notebook/model/notebook.ts";
import { trailOf } from "../../notebook/model/trail.ts";
import { converted } from "../notebook_file.ts";
import { followingEdit } from "../pairs/follow.ts";
import { settlePair } from "../pairs/settle.ts";
import type { Plan } from "../plan.ts";
import type { Loaded, Reader } from "../reader.ts";
import type { Rewrite, WriteRequest } from "../workspace.ts";
import { planNotebook } from "./notebook.ts";

export interface EditRequest extends WriteRequest {
  /** The folder write that this one is part of. */
  readonly batch?: string;
}

export async function planEdit(reader: Reader, request: EditRequest, loaded: Loaded, edit: Rewrite): Promise<Plan> {
  const { file } = loaded;
  const { before, draft, summary = reader.call.toolName, isRemoval, tally, details } = edit;
  const paths = { given: request.path, real: file.path };
  const settlement = edit.pair === "script" || edit.pair === "notebook"
    ? await settlePair(reader, paths, edit.after, edit.pair)
    : undefined;
  const edited: Notebook = settlement?.notebook ?? edit.after;
  const whole = edited === before ? undefined : converted(edited);
  const printed = whole?.print();
  const content = printed?.equals(file.bytes) ? undefined : printed;
  const after = content ? whole! : before;
  if (content && before.storage.isVersion3) {
    reader.warn(`The notebook ${request.dry_run ? "would be" : "was"} converted from format version 3 to 4.5.`);
  }
  // Repair and conversion start from other bytes, or bring in cells of which the old scan knows nothing.
  const isScanUsable = content?.base === file.bytes && after.storage === before.storage;
  // A pair's settlement brings cells of which the draft knows nothing.
  const trail = content && draft && !settlement
    ? trailOf(before.ids, after.ids, draft.order, draft.changes.keys())
    : undefined;
  const plan = await planNotebook(reader, request, loaded, {
    content,
    before,
    after,
    draft,
    memo: isScanUsable ? after.memo(content) : undefined,
    pair: settlement?.part ?? await followingEdit(reader, paths, { ...edit, after }),
    notes: { summary, batch: request.batch, isRemoval: isRemoval || undefined, trail },
    mustKeep: settlement !== undefined,
  });
  return { ...plan, account: { tally, details } };
}
