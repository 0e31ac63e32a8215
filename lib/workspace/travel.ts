/** Moving through one notebook's history: back and forth by steps, or to a version as a new write. */
import type { Content } from "../base/content.ts";
import { asRefusal, NbEditError } from "../base/error.ts";
import { argument, say, toolCall } from "../base/words.ts";
import { type Change, diffNotebooks } from "../notebook/compare/diff.ts";
import { isBlankFile, Notebook } from "../notebook/model/notebook.ts";
import type { Journey } from "../store/history.ts";
import { listSome } from "../text/excerpts.ts";
import type { WriteRequest } from "./workspace.ts";
import type { NotebookFile, Restored, Travel, Written } from "./workspace.ts";
import { commit, replace } from "./commit.ts";
import { guarded } from "./guarded.ts";
import { DRY_RUN_REV, revOf } from "./notebook_file.ts";
import { overwriteWarning, withWayBack } from "./overwrite.ts";
import { type PairStep, pairStep, travelStep } from "./pair_write.ts";
import { openIfNotebook, type Past } from "./past.ts";
import type { Reader } from "./reading.ts";
import { planRecovery, type Recovery } from "./recover.ts";
import { checkHistoryOn, versionByRev } from "./revisions.ts";

const SIDES_MEANT = '"Ours" is the file as it was saved, and "theirs" the recovered edits.';

export function undo(reader: Reader, args: WriteRequest, travel: Travel): Promise<Written & { steps: number }> {
  refuseWithoutHistory(reader);
  return guarded(reader, args, async ({ snapshot, file }) => {
    const past = reader.pastOf(snapshot);
    const { steps, content, companions, begin } = planJourney(reader, past, travel);
    const pair = await travelStep(reader, args, file, { content, companions });
    const told = { ...pair.fields, changed: pair.companion !== undefined || !content.equals(file.bytes), steps };
    if (args.dry_run) return { ...told, rev: file.rev, preview: previewOf(file, content) };
    const rev = await replace(reader, past, { content, begin });
    await pair.finish();
    return { ...told, rev };
  }, { isQuiet: true });
}

/** Goes to the version with this rev or, without one, brings back what others' saves took away. */
export function restore(reader: Reader, args: WriteRequest, rev: string | undefined): Promise<Restored> {
  return guarded(reader, args, async ({ snapshot, file }) => {
    const past = reader.pastOf(snapshot);
    // An empty file is restored from the backup alone, and holds nothing that would have to be kept.
    if (rev !== undefined || !isBlankFile(file.bytes)) refuseWithoutHistory(reader);
    const { content, recovered, conflicts, notes } = rev === undefined ? planRecovery(past) : planReturn(past, rev);
    const told = { recovered: rev === undefined ? recovered.map(revOf) : [], conflicts };
    for (const note of notes) reader.warn(`${note} ${SIDES_MEANT}`);
    if (conflicts.length > 0) {
      reader.warn([
        `Cells ${listSome(conflicts)} are in conflict, and both versions are kept as tagged cells. ${SIDES_MEANT} `,
        say`Settle them with ${toolCall("repair_notebook")} and ${argument("conflicts")}.`,
      ]);
    }
    if (content.equals(file.bytes)) {
      return { ...told, rev: file.rev, changed: false, ...args.dry_run && { preview: [] } };
    }

    const { fields, companion, finish } = await pairStepTo(reader, args, past, content);
    if (args.dry_run) return { ...told, ...fields, rev: file.rev, changed: true, preview: previewOf(file, content) };
    const summary = rev === undefined ? `recover ${told.recovered.join(", ")}` : `go to ${rev}`;
    const written = await commit(reader, snapshot, { content, summary, recovered, companion, mustKeep: true });
    await finish();
    return { ...told, ...fields, rev: written, changed: true };
  }, { isQuiet: true });
}

export function refuseWithoutHistory({ call }: Reader): void {
  checkHistoryOn(call.settings);
}

/** Choosing a version settles what to do about the save that it replaces, so a later recovery leaves that alone. */
function planReturn(past: Past, rev: string): Recovery {
  const settled = past.isWrecked ? past.lastGood()?.digest : past.lastLeft;
  const recovered = settled === undefined || settled === past.snapshot.digest.hex ? [] : [settled];
  return { content: versionByRev(past, rev).content, recovered, conflicts: [], notes: [] };
}

/** A script that agrees with the file follows it. Any other stays, since it may well be what the file is to become. */
async function pairStepTo(reader: Reader, args: WriteRequest, past: Past, content: Content): Promise<PairStep> {
  const { file } = past;
  const [before, after] = [file.open, () => Notebook.open(content.joined(), DRY_RUN_REV)].map(openIfNotebook);
  try {
    if (before && after && !past.isWrecked) return await pairStep(reader, args, file.path, { before, after });
  } catch (error) {
    if (asRefusal(error).code !== "pair_changed") throw error;
  }
  return await travelStep(reader, args, file, { content, companions: [] });
}

function planJourney({ call }: Reader, past: Past, { steps, redo }: Travel): Journey {
  for (const path of past.history.companionPaths(steps, { redo })) call.reach.resolve(path);
  try {
    return past.history.plan(past.snapshot, steps, redo);
  } catch (error) {
    const refusal = asRefusal(error);
    const remedy = overwriteWarning(past, call.settings);
    throw remedy
      ? new NbEditError(refusal.code, refusal.finding, { remedy })
      : withWayBack(refusal, past, call.settings);
  }
}

/** Undoing a repair leads back to bytes that are no notebook. */
function previewOf(file: NotebookFile, content: Content): Change[] {
  try {
    return diffNotebooks(file.open(), Notebook.open(content.joined(), DRY_RUN_REV));
  } catch (error) {
    return [{ kind: "format", summary: `one side is not a readable notebook (${asRefusal(error).code})` }];
  }
}
