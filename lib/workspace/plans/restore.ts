/** The plans that bring a version back as a new write: by its rev, or by recovering what other programs took away. */
import { unlessRefused } from "../../base/error.ts";
import { argument, say, toolCall } from "../../base/words.ts";
import { isBlankFile } from "../../notebook/model/notebook.ts";
import { noMoreOpenThan } from "../../store/access.ts";
import { FileChange } from "../../store/file_change.ts";
import { listSome } from "../../text/excerpts.ts";
import { DRY_RUN_REV, revOf } from "../notebook_file.ts";
import { followingIfInStep, withScriptGiven } from "../pairs/follow.ts";
import type { Plan } from "../plan.ts";
import { checkRev, type Reader } from "../reader.ts";
import { type Recovery, recoveryOf } from "../timeline/recovery.ts";
import { checkHistoryOn, versionByRev } from "../timeline/revisions.ts";
import { openIfNotebook, Timeline } from "../timeline/timeline.ts";
import { lastGoodOf } from "../timeline/wreck.ts";
import type { Restored, WriteRequest } from "../workspace.ts";
import { lastLeftOtherThan, planNotebook } from "./notebook.ts";

const SIDES_MEANT = '"Ours" is the file as it was saved, and "theirs" the recovered edits.';

export type RestorePlan = Plan & Pick<Restored, "recovered" | "conflicts">;

/** Goes to the version with this rev or, without one, recovers. */
export async function planRestore(
  reader: Reader,
  request: WriteRequest,
  rev: string | undefined,
): Promise<RestorePlan> {
  const deleted = Timeline.ofDeleted(reader.call, reader.call.reach.resolve(request.path));
  if (deleted) return await planReturnOfDeleted(reader, request, deleted, rev);
  const loaded = await reader.loadToWrite(request, { isQuiet: true });
  const { file, timeline } = loaded;
  // An empty file can be restored from the backup alone, and holds nothing that would have to be kept.
  if (rev !== undefined || !isBlankFile(file.bytes)) checkHistoryOn(reader.call.settings);
  const { content, recovered, conflictTags = [], notes = [], withOutputs, isRemoval } = rev === undefined
    ? recoveryOf(timeline)
    : returnTo(timeline, rev);
  const isIdle = content.equals(file.bytes);
  const before = timeline.isWrecked ? undefined : unlessRefused(file.open);
  const after = openIfNotebook(content, DRY_RUN_REV);

  const cells = after && conflictTags.length > 0 ? after.cells.toArray() : [];
  const conflicts = cells.flatMap(({ tags }, index) => tags.some((tag) => conflictTags.includes(tag)) ? index : []);
  for (const note of notes) reader.warn(`${note} ${SIDES_MEANT}`);
  if (withOutputs) reader.warn(`The outputs that git's filter stripped are back in cell ${listSome(withOutputs)}.`);
  if (conflicts.length > 0) {
    reader.warn([
      `Cells ${listSome(conflicts)} are in conflict, and both versions are kept as tagged cells. ${SIDES_MEANT} `,
      say`Settle them with ${toolCall("repair_notebook")} and ${argument("conflicts")}.`,
    ]);
  }
  const revs = rev === undefined ? recovered.map(revOf) : [];
  const plan = await planNotebook(reader, request, loaded, {
    content: isIdle ? undefined : content,
    before,
    after,
    pair: isIdle ? {} : await followingIfInStep(reader, { given: request.path, real: file.path }, { before, after }),
    notes: {
      summary: rev === undefined ? `recover ${revs.join(", ")}` : `go to ${rev}`,
      recovered,
      isRemoval: isRemoval || undefined,
    },
    isEarlierVersion: rev !== undefined,
    mustKeep: true,
  });
  return { ...plan, recovered: revs, conflicts };
}

/** Choosing a version settles what to do about the save that it replaces, so a later recovery leaves that alone. */
function returnTo(timeline: Timeline, rev: string): Recovery {
  const settled = timeline.isWrecked ? lastGoodOf(timeline)?.digest : timeline.lastLeft;
  const recovered = settled === undefined || settled === timeline.digest ? [] : [settled];
  const { content, digest } = versionByRev(timeline, rev);
  return { content, recovered, isRemoval: timeline.removesBetween(timeline.digest, digest) };
}

/** Our last version needs no step: once it is back, the history goes on from there. */
async function planReturnOfDeleted(
  reader: Reader,
  request: WriteRequest,
  timeline: Timeline,
  rev: string | undefined,
): Promise<RestorePlan> {
  checkRev(request, revOf(timeline.digest));
  const { history, path } = timeline;
  const { content, recovered } = rev === undefined ? recoveryOf(timeline) : returnTo(timeline, rev);
  const { mode, isCopy } = history.lastEvent ?? {};
  const change = FileChange.creating(path, content, noMoreOpenThan(mode));
  const after = openIfNotebook(content, DRY_RUN_REV);
  const previous = lastLeftOtherThan(timeline, change.digest.hex);
  const notes = { kind: "created", summary: `go to ${revOf(change.digest.hex)}`, mode: change.mode, isCopy } as const;
  return {
    reader,
    path: request.path,
    notebook: { change, after, isEarlierVersion: true },
    order: (await withScriptGiven(reader, { given: request.path, real: path }, { after })).order,
    record: { history, step: previous && { change, notes, previous }, isEssential: () => false },
    recovered: rev === undefined ? recovered.map(revOf) : [],
    conflicts: [],
  };
}
