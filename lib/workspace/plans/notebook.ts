/** What every plan for a notebook that is there has in common: its backup, its step in the history and its pair. */
import { Content } from "../../base/content.ts";
import { asRefusal, NbEditError } from "../../base/error.ts";
import { takesAway } from "../../notebook/compare/takes_away.ts";
import { isBlankFile, type Memo } from "../../notebook/model/notebook.ts";
import { noMoreOpenThan } from "../../store/access.ts";
import { lastGoodPath, readCopy } from "../../store/copies.ts";
import { FileChange } from "../../store/file_change.ts";
import type { NewStep } from "../../store/history/record.ts";
import type { StepNotes } from "../../store/history/step_file.ts";
import { checkFile } from "../../store/snapshot.ts";
import { slotsOf } from "../../store/stripped_copies.ts";
import { nameBeside, type PairPart } from "../pairs/follow.ts";
import type { NotebookSides, Plan, PlannedFile } from "../plan.ts";
import type { Loaded, Reader } from "../reader.ts";
import type { PastVersion, Timeline } from "../timeline/timeline.ts";
import { lastGoodOf, newerBackupOf } from "../timeline/wreck.ts";
import type { WriteRequest } from "../workspace.ts";
import { planBackup } from "./backup.ts";

export interface NotebookWrite extends NotebookSides {
  /** `undefined` if the notebook stays as it is. */
  readonly content: Content | undefined;
  readonly memo?: Memo | undefined;
  readonly pair: PairPart;
  readonly notes: StepNotes;
  /** The steps that are there already lead to this content. */
  readonly isRetraced?: boolean;
  /** It replaces someone else's work, which a backup or the history must keep even where the user has turned one off. */
  readonly mustKeep?: boolean;
}

export async function planNotebook(
  reader: Reader,
  request: WriteRequest,
  loaded: Loaded,
  write: NotebookWrite,
): Promise<Plan> {
  const { snapshot, file, timeline } = loaded;
  const { content, pair, notes, before, after } = write;
  const change = FileChange.replacing(snapshot, content ?? Content.of(snapshot.bytes));
  if (content) checkFile(snapshot.path, true);
  const script = pair.script && await lockedScript(reader, request, pair.script);
  const backup = planBackup(reader, timeline, {
    notes,
    changesNotebook: content !== undefined,
    script,
    discardsWork: pair.discardsWork,
  });
  const lastGood = content && timeline.isWrecked ? lastGoodOf(timeline) : undefined;
  const plan: Plan = {
    reader,
    path: request.path,
    rev: file.rev,
    notebook: content && { ...write, change, withBackup: backup.ofNotebook },
    script: script &&
      { change: script, withBackup: backup.ofScript, name: nameBeside(reader, request.path, file.path, script.path) },
    others: lastGood && toRescue(timeline, lastGood).flatMap((good) => lastGoodCopy(reader, loaded, good, change)),
    order: pair.order,
    leakingBackup: backup.leaking,
    leakingCopies: notes.isRemoval ? [...slotsOf(snapshot.path), ...backup.strays ?? []] : undefined,
  };

  if (!reader.call.settings.history) {
    const isKept = (!content || backup.ofNotebook || isBlankFile(file.bytes)) &&
      (!pair.discardsWork || backup.ofScript);
    if (write.mustKeep && !isKept) throw cannotKeep(file.path);
    return plan;
  }
  // An undo, or a script that is replaced alone, needs a step even though the notebook stays as it is.
  const isStep = !request.dry_run && (content !== undefined || script?.old !== undefined || notes.kind !== undefined);
  const { isCopy, backup: stamp } = timeline.history.lastEvent ?? {};
  const wasPaired = Boolean(pair.order?.twins.length) || undefined;
  const step: NewStep | undefined = !isStep ? undefined : {
    change,
    notes: {
      isCopy,
      backup: stamp,
      lastGood: lastGood?.digest,
      mode: snapshot.info.mode ?? undefined,
      wasPaired,
      ...notes,
    },
    companion: script?.old && script,
    isRetraced: write.isRetraced,
    previous: lastLeftOtherThan(timeline, snapshot.digest.hex),
  };
  const isEssential = (): boolean =>
    write.mustKeep || notes.batch !== undefined ||
    (content !== undefined && (!before || !after || takesAway(before, after)));
  return { ...plan, record: { history: timeline.history, backup: backup.toKeep, step, isEssential } };
}

/** After someone else's save, the step has to hold the way to the version that we left before. */
export function lastLeftOtherThan(timeline: Timeline, digest: string | undefined): PastVersion | undefined {
  const { lastLeft } = timeline;
  const content = lastLeft !== undefined && lastLeft !== digest && timeline.find(lastLeft);
  return content ? { digest: lastLeft, content } : undefined;
}

/** Nobody who holds a script's lock waits for its notebook's. */
async function lockedScript(reader: Reader, { dry_run }: WriteRequest, script: FileChange): Promise<FileChange> {
  if (!script.old) return script;
  if (!dry_run) await reader.locks.take(script.path);
  // Taking the lock may have put the script's own inode back, and it is better to refuse now than to leave the two apart.
  return script.reread();
}

/** A newer backup that does not build on our last version may still be someone's last good one. */
function toRescue(timeline: Timeline, lastGood: PastVersion): PastVersion[] {
  const newer = newerBackupOf(timeline);
  return newer && newer.digest !== lastGood.digest ? [lastGood, newer] : [lastGood];
}

/** Later writes push steps out of the history. So the last good version gets a file of its own, which no write touches. */
function lastGoodCopy(reader: Reader, { snapshot }: Loaded, good: PastVersion, next: FileChange): PlannedFile[] {
  if (next.digest.hex === good.digest) return [];
  const path = lastGoodPath(snapshot.path, good.digest);
  reader.warn(`The last good version of the file is kept as ${path}. Delete that when you no longer need it.`);
  if (readCopy(path)?.digest.hex === good.digest) return [];
  try {
    return [{ change: FileChange.creating(path, good.content, noMoreOpenThan(snapshot.info.mode)) }];
  } catch (error) {
    throw asRefusal(error).within("Nothing was written, as the last good version must be kept first. ", "cannot_keep");
  }
}

function cannotKeep(path: string): NbEditError {
  return new NbEditError(
    "cannot_keep",
    `Nothing was written, since what ${path} holds now could not be kept: --no-history is set.`,
    { remedy: "Copy the file first, and make the change by editing." },
  );
}
