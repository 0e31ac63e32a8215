/** The same edit in every notebook of a folder. No more than one notebook is in memory at a time. */
import { relative } from "node:path";
import { badArgument, NbEditError } from "../base/error.ts";
import { argument, say } from "../base/words.ts";
import { diffNotebooks } from "../notebook/compare/diff.ts";
import { FolderJournal, type Reached } from "../store/folder_journal.ts";
import { MAX_WRITE_BYTES } from "../store/history_budget.ts";
import { checkNotCancelled } from "../store/lock.ts";
import { checkFile } from "../store/snapshot.ts";
import { stateFolder } from "../store/state_folder.ts";
import { counted, formatSize } from "../text/excerpts.ts";
import type { WriteRequest } from "./workspace.ts";
import type { FolderWritten, Preview, Tally, Written } from "./workspace.ts";
import { DRY_RUN_REV, revOf } from "./notebook_file.ts";
import { pairStep } from "./pair_write.ts";
import { inPassing, Reader, toNbEditError } from "./reading.ts";
import { type Changer, plan, rewrite } from "./rewrite.ts";

const WITHOUT_HISTORY = "To do without undo, start nb-edit with --no-history.";

/** What has become of a folder's notebooks so far. */
export class FolderReport implements FolderWritten {
  readonly notebooks: { path: string; rev: string; paired?: string }[] = [];
  readonly skipped: { path: string; code: string }[] = [];
  readonly tally: Record<string, number> = {};
  readonly previews: Preview[] | undefined;
  unchanged = 0;

  constructor({ dry_run }: Pick<WriteRequest, "dry_run">) {
    this.previews = dry_run ? [] : undefined;
  }

  addChanged(path: string, { rev, paired }: Pick<Written, "rev" | "paired">, tally: Tally = {}): void {
    this.notebooks.push({ path, rev, ...(paired && { paired }) });
    for (const [name, amount] of Object.entries(tally)) this.tally[name] = (this.tally[name] ?? 0) + amount;
  }

  addSkipped(path: string, error: unknown): void {
    this.skipped.push({ path, code: toNbEditError(error).code });
  }
}

export async function rewriteFolder(reader: Reader, args: WriteRequest, change: Changer): Promise<FolderWritten> {
  refuseExpectedRev(args);
  const { trial, reached, historyBytes } = await tryEverywhere(reader, args, change);
  if (historyBytes > MAX_WRITE_BYTES) throw tooLargeToUndo(historyBytes);
  if (trial.notebooks.length === 0) {
    reader.warn(`The edit finds nothing to change in the ${counted(trial.unchanged, "notebook")} under ${args.path}.`);
  }
  if (args.dry_run || trial.notebooks.length === 0) return trial;

  const report = new FolderReport(args);
  report.unchanged = trial.unchanged;
  for (const skipped of trial.skipped) report.skipped.push(skipped);
  const batch = beginBatch(reader, args.path, reached);
  for (const { path } of trial.notebooks) {
    // The edit is made anew under the lock, so what someone else has saved since the trial stays.
    const one = new Reader(inPassing(reader.call));
    let tally: Tally | undefined;
    const counting: Changer = (file) => {
      const changed = change(file);
      tally = changed.tally;
      return changed;
    };
    try {
      const written = await rewrite(one, { path }, counting, batch);
      if (written.changed) report.addChanged(path, written, tally);
      else report.unchanged++;
      passOnWarnings(one, path, reader);
    } catch (error) {
      report.addSkipped(path, error);
    }
  }
  return report;
}

export function refuseExpectedRev({ expected_rev }: WriteRequest): void {
  if (expected_rev === undefined) return;
  throw badArgument(say`A folder has no rev.`, say`Leave ${argument("expected_rev")} out.`);
}

export function passOnWarnings(from: Reader, path: string, to: Reader): void {
  for (const words of from.warnings) to.warn([`${path}: `, words]);
}

function beginBatch(reader: Reader, given: string, reached: readonly Reached[]): string | undefined {
  const { settings, reach, caller } = reader.call;
  checkNotCancelled(caller.signal);
  if (!settings.history) return undefined;
  try {
    return new FolderJournal(stateFolder(), reach.resolve(given)).begin(reached);
  } catch (error) {
    const { code, finding } = toNbEditError(error);
    throw new NbEditError(code, ["No notebook was written, since the write could not be undone. ", finding], {
      remedy: WITHOUT_HISTORY,
    });
  }
}

function tooLargeToUndo(bytes: number): NbEditError {
  return new NbEditError(
    "too_large",
    `No notebook was written: undoing this would need ${formatSize(bytes)} of history, over the limit of ` +
      `${MAX_WRITE_BYTES / 2 ** 20} MiB for one write.`,
    { remedy: `Edit one subfolder at a time. ${WITHOUT_HISTORY}` },
  );
}

interface Trial {
  readonly trial: FolderReport;
  readonly reached: readonly Reached[];
  /** What the undo steps would take on disk. */
  readonly historyBytes: number;
}

/** Skips a notebook that does not open or cannot be written. If the edit itself fails in one, so does the call. */
async function tryEverywhere(reader: Reader, args: WriteRequest, change: Changer): Promise<Trial> {
  const { reach, settings } = reader.call;
  const folder = reach.resolve(args.path);
  const report = new FolderReport(args);
  const reached: Reached[] = [];
  let historyBytes = 0;
  for (const { path, real, error } of reach.notebooksIn(args.path, { ownOnly: true })) {
    const one = new Reader(inPassing(reader.call));
    let editFailure: NbEditError | undefined;
    const attributing: Changer = (file) => {
      try {
        return change(file);
      } catch (error) {
        throw editFailure = toNbEditError(error).within(`The edit fails in ${path}, so no notebook was written: `);
      }
    };
    try {
      if (error) throw error;
      const { snapshot, file } = one.load(path, real, { isQuiet: !args.dry_run });
      file.open();
      const { before, after, content, tally } = plan(one, file, attributing, args);
      if (!content) {
        report.unchanged++;
        continue;
      }
      checkFile(file.path, true);
      const { fields } = await pairStep(one, { path }, real, { before, after });
      report.addChanged(path, { ...fields, rev: file.rev }, tally);
      if (settings.history) {
        historyBytes += one.pastOf(snapshot).history.diskCostOf(snapshot, content);
        reached.push({ path: relative(folder, real), rev: revOf(snapshot.digestOfEdited(content).hex) });
      }
      report.previews?.push({ path, changes: diffNotebooks(before, after.withRev(DRY_RUN_REV)) });
      if (args.dry_run) passOnWarnings(one, path, reader);
    } catch (error) {
      if (editFailure) throw editFailure;
      report.addSkipped(path, error);
    }
  }
  return { trial: report, reached, historyBytes };
}
