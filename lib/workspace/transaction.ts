/** The files and steps of one write, between staging and conclusion. `commit` calls its methods in order. */
import { dirname, relative } from "node:path";
import { NbEditError, toNbEditError } from "../base/error.ts";
import type { Words } from "../base/words.ts";
import { holdIfSlowToFree, syncFolder } from "../store/disk.ts";
import { attempt, isSystemError, makeFolders, removeIfPresent } from "../store/files.ts";
import { charge, MAX_WRITE_BYTES } from "../store/history/budget.ts";
import { type JournalledNotebook, journalWrite, type PendingFolderWrite } from "../store/history/folder_journal.ts";
import type { PendingStep } from "../store/history/pending_step.ts";
import { keepVersion, recordStep } from "../store/history/record.ts";
import { StagedFile } from "../store/staged_file.ts";
import { explain } from "../store/system_errors.ts";
import { listSome } from "../text/excerpts.ts";
import { revOf } from "./notebook_file.ts";
import { type PairOrder, restoreOrder } from "./pairs/order.ts";
import type { Plan, PlannedFile } from "./plan.ts";
import { remainsIn } from "./plans/backup.ts";
import type { Reader } from "./reader.ts";

const WITHOUT_HISTORY = "To do without undo, start nb-edit with --no-history.";

/** A write to the folder at a real path, with the name that its steps share. */
export interface FolderBatch {
  readonly folder: string;
  readonly name: string;
}

export class Transaction {
  /** In the order of their swaps. */
  readonly #files: StagedFile[] = [];
  #swapped = 0;
  #syncedCount = 0;
  readonly #steps: PendingStep[] = [];
  #stepBytes = 0;
  readonly #journalled: JournalledNotebook[] = [];
  #journalEntry: PendingFolderWrite | undefined;
  readonly #newFolders: string[] = [];
  readonly #leakingBackups: string[] = [];
  readonly #orders: PairOrder[] = [];

  constructor(readonly reader: Reader, readonly batch: FolderBatch | undefined) {}

  /** Writes a plan's files beside their places, and its step into the history. The script comes last, as Jupyter needs. */
  async stage(plan: Plan): Promise<void> {
    const { notebook, script, others = [] } = plan;
    for (const file of others) await this.#synced(await this.#stageFile(file));
    if (notebook) {
      this.#record(plan, await this.#stageFile(notebook));
      const { path, content, digest } = notebook.change;
      // The cache is checked against the file at each use, so it does no harm there if the write fails.
      plan.reader.call.cache.set(path, { content, digest, memo: notebook.memo });
      if (this.batch) this.#journalled.push({ path: relative(this.batch.folder, path), rev: revOf(digest.hex) });
    } else this.#record(plan);
    if (script) await this.#stageFile(script);
    this.#leakingBackups.push(...plan.leakingCopies ?? []);
    if (plan.order) this.#orders.push(plan.order);
  }

  /** Waits for the disk. With `forget`, it lets go of what has been staged, so that memory stays flat over a folder. */
  async sync({ forget }: { readonly forget: boolean }): Promise<void> {
    for (const file of this.#files.slice(this.#syncedCount)) {
      await this.#synced(file);
      if (forget) file.forgetBytes();
    }
    this.#syncedCount = this.#files.length;
  }

  journal(): void {
    if (!this.batch || this.#steps.length === 0) return;
    try {
      this.#journalEntry = journalWrite(this.batch.folder, { batch: this.batch.name, notebooks: this.#journalled });
    } catch (error) {
      throw cannotKeep(error);
    }
  }

  async swap(): Promise<void> {
    for (const file of this.#files) {
      await file.swap();
      this.#swapped++;
    }
  }

  /** Puts every file back as it was. Returns the error to report, which says how the files are. */
  async rollBack(cause: unknown): Promise<NbEditError> {
    const stuck: string[] = [];
    for (const file of this.#files.slice(0, this.#swapped).reverse()) {
      await file.swapBack().catch(() => stuck.push(file.path));
    }
    for (const file of this.#files) if (!stuck.includes(file.path)) await file.discard();
    // Steps that stay pending are judged by their files, as after a kill, so undo takes back what is stuck.
    if (stuck.length === 0) {
      for (const step of [...this.#steps, this.#journalEntry]) {
        attempt(() => step?.withdraw());
      }
    }
    this.reader.locks.release();
    for (const folder of this.#newFolders.toReversed()) attempt(() => Deno.removeSync(folder));

    const error = isSystemError(cause) ? explain(cause, "write") : toNbEditError(cause);
    if (stuck.length > 0) {
      return error.within(`The write failed halfway, and ${listSome(stuck)} could not be put back; undo it. `);
    }
    const isSilent = ["disk_full", "io_error", "permission_denied"].includes(error.code);
    return isSilent ? error.within("Nothing was written. ") : error;
  }

  /** The write stands, so whatever fails from here on is a warning. */
  async conclude(): Promise<void> {
    const syncing = this.#syncFolders();
    // Freeing a large file takes an eighth of an edit, and the reply need not wait for it.
    const discarded = this.#files[0] && holdIfSlowToFree(this.#files[0].discardedPath);
    for (const file of this.#files) {
      for (const failure of await file.conclude()) this.reader.warn(["The edit is saved. ", failure.words]);
    }
    for (const path of this.#leakingBackups) this.#ifFails(`delete ${path}`, () => removeIfPresent(path));
    for (const step of [...this.#steps, this.#journalEntry]) {
      this.#ifFails("tidy the undo history", () => step?.confirm());
    }
    for (const order of this.#orders) {
      const advice = " A sync would now take the notebook, so compare the two first.";
      this.#ifFails("mark the paired script as the newer file", () => restoreOrder(order), advice);
    }
    await syncing;
    if (discarded) setTimeout(() => discarded.close(), 1);
    this.reader.locks.release();
    for (const [root, steps] of Map.groupBy(this.#steps, ({ root }) => root)) {
      attempt(() => charge(root, steps.map(({ use }) => use)));
    }
  }

  async #syncFolders(): Promise<void> {
    for (const folder of new Set(this.#files.map(({ path }) => dirname(path)))) await syncFolder(folder);
  }

  async #stageFile({ change, withBackup = false }: PlannedFile): Promise<StagedFile> {
    if (!change.old) {
      try {
        for (const folder of makeFolders(dirname(change.path))) this.#newFolders.push(folder);
      } catch (error) {
        throw explain(error, `make the folder ${dirname(change.path)}`);
      }
      await this.reader.locks.take(change.path);
    }
    const file = new StagedFile(change);
    this.#files.push(file);
    await file.stage(withBackup);
    return file;
  }

  async #synced(file: StagedFile): Promise<void> {
    if (await file.synced()) return;
    this.reader.warnOnce("This disk cannot sync. The file is written whole, but a power failure may still lose it.");
  }

  #record({ reader, record, leakingBackup }: Plan, notebook?: StagedFile): void {
    try {
      const history = record?.backup ? keepVersion(record.history, record.backup) : record?.history;
      if (history && record?.step) {
        const notes = { ...record.step.notes, ...notebook?.backupNote };
        const step = recordStep(history, { ...record.step, notes });
        this.#steps.push(step);
        this.#stepBytes += step.use.steps;
      }
    } catch (error) {
      if (record?.isEssential()) throw cannotKeep(error);
      reader.warn(`The edit is saved, but undo is unavailable. ${explain(error, "write the undo history").message}`);
      if (record?.backup) notebook?.leaveBackupAlone();
      if (leakingBackup) reader.warn(remainsIn([leakingBackup]));
      return;
    }
    if (leakingBackup) this.#leakingBackups.push(leakingBackup);
    if (this.batch && this.#stepBytes > MAX_WRITE_BYTES) throw tooLargeToUndo();
  }

  #ifFails(doing: string, step: () => void, advice: Words = ""): void {
    try {
      step();
    } catch (error) {
      this.reader.warn(["The edit is saved. ", explain(error, doing).finding, advice]);
    }
  }
}

function cannotKeep(cause: unknown): NbEditError {
  return new NbEditError(
    "cannot_keep",
    ["Nothing was written, since it could not be undone. ", explain(cause, "write the undo history").finding],
    {
      remedy: `Make room in the state folder, or set NB_EDIT_STATE_DIR to one that can be written. ${WITHOUT_HISTORY}`,
    },
  );
}

function tooLargeToUndo(): NbEditError {
  return new NbEditError(
    "too_large",
    `No notebook was written: undoing this would need more history than the limit of ${
      MAX_WRITE_BYTES / 2 ** 20
    } MiB ` +
      "for one write.",
    { remedy: `Edit one subfolder at a time. ${WITHOUT_HISTORY}` },
  );
}
