/** Works out what a notebook becomes when writes are undone or redone. It discards nobody's work. */
import type { Content } from "../../base/content.ts";
import { NbEditError } from "../../base/error.ts";
import { argument, say, toolCall, type Words } from "../../base/words.ts";
import { isUnrelated } from "../../notebook/compare/lost_edits.ts";
import { mergeNotebooks } from "../../notebook/compare/merge.ts";
import { sha256 } from "../../store/digest.ts";
import type { FileDeltas, StepHeader } from "../../store/history/step_file.ts";
import type { StepFile } from "../../store/history/step_folder.ts";
import { listSome } from "../../text/excerpts.ts";
import { printed } from "../notebook_file.ts";
import { recentRevs } from "./revisions.ts";
import { openIfNotebook, type Timeline } from "./timeline.ts";

export type Direction = "undo" | "redo";

export interface Destination {
  readonly content: Content;
  /** Whether the steps led there byte for byte, with nobody's save in between. */
  readonly isExact: boolean;
  /** What a merge decided without a conflict. */
  readonly notes: readonly string[];
}

export function endsOf(
  { before, after }: Pick<FileDeltas, "before" | "after">,
  direction: Direction,
): { from: string; to: string } {
  return direction === "redo" ? { from: before, to: after } : { from: after, to: before };
}

/** Where someone has saved since a write, that write is taken through their save by a three-way merge. */
export function destinationOf(timeline: Timeline, steps: readonly StepFile[], direction: Direction): Destination {
  const back = wayBackOfLastTravel(timeline, steps.length, direction);
  if (back) return back;
  let digest = timeline.digest;
  /** Set while `digest` is that of a merge, which the history does not know. */
  let merged: Content | undefined;
  let isExact = true;
  const notes: string[] = [];
  for (const [taken, step] of steps.entries()) {
    const header = timeline.history.headerOf(step);
    if (!header) throw damaged(timeline);
    const { from, to } = endsOf(header, direction);
    if (digest === from) {
      [digest, merged] = [to, undefined];
      continue;
    }
    if (step.number < timeline.history.createdAt) {
      throw changedSince(timeline, "was made anew after that edit", taken, direction);
    }
    const refuse = (reason: string): NbEditError =>
      changedSince(timeline, `was changed on disk by someone else since that edit, and ${reason}`, taken, direction);
    const ours = merged ? openIfNotebook(merged, "") : timeline.open(digest);
    const [base, theirs] = [timeline.open(from), timeline.open(to)];
    if (!ours || !base || !theirs || ours.storage.isBlank || isUnrelated(base, ours)) {
      throw refuse("their work would be lost");
    }
    const merge = mergeNotebooks({ base, ours, theirs });
    if (merge.conflicts.length > 0) {
      const cells = listSome(merge.conflicts.map(({ indices }) => indices[0]!));
      throw refuse(`they changed the same lines or cells, near cell ${cells}`);
    }
    notes.push(...merge.notes);
    isExact = false;
    if (merge.notebook === ours) continue;
    merged = printed(merge.notebook);
    digest = sha256(merged.joined());
  }
  const content = merged ?? timeline.find(digest);
  if (content) return { content, isExact, notes };
  const headers = steps.map((step) => timeline.history.headerOf(step)!);
  throw headers.some(({ isTooLarge }: StepHeader) => isTooLarge)
    ? noLongerKept(timeline, direction)
    : damaged(timeline);
}

/** A redo straight after an undo gives the very bytes back, even if that undo was a merge. And the other way round. */
function wayBackOfLastTravel(timeline: Timeline, count: number, direction: Direction): Destination | undefined {
  const last = timeline.history.lastEvent;
  const isReverse = last?.state === "travel" && last.kind !== direction && last.count === count;
  const wasMerge = last !== undefined && last.backward.length > 0;
  const content = isReverse && wasMerge && last.after === timeline.digest && timeline.find(last.before);
  return content ? { content, isExact: false, notes: [] } : undefined;
}

function changedSince(timeline: Timeline, finding: string, stepsTaken: number, direction: Direction): NbEditError {
  const goBack = [say`Edit it instead, or go to a whole version with ${argument("to_rev")}. `, recentRevs(timeline)];
  return new NbEditError(
    "changed_on_disk",
    `Cannot ${direction}: ${timeline.path} ${finding}. Nothing was written.`,
    { remedy: fewerSteps(stepsTaken) ?? goBack },
  );
}

function fewerSteps(count: number): Words | undefined {
  return count > 0 ? say`Only ${count} step(s) are safe: pass ${argument("steps", count)}.` : undefined;
}

export function damaged({ path }: Pick<Timeline, "path">): NbEditError {
  return new NbEditError(
    "history_damaged",
    `Undo is unavailable: the history of ${path} is damaged, so nothing was written.`,
    {
      remedy: say`Later edits can be undone again. ${toolCall("read_cells")} shows what to change back by editing.`,
    },
  );
}

function noLongerKept({ path }: Timeline, direction: Direction): NbEditError {
  return new NbEditError(
    "cannot_keep",
    `Cannot ${direction}: that edit of ${path} was kept as a whole copy, which is gone. Nothing was written.`,
    { remedy: "Edit it instead, or restore it from git." },
  );
}
