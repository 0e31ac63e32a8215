import type { Content } from "../base/content.ts";
import { asRefusal, badArgument } from "../base/error.ts";
import { argument, say } from "../base/words.ts";
import type { Surroundings } from "../formats/format.ts";
import type { Json } from "../json/value.ts";
import type { Notebook } from "../notebook/model/notebook.ts";
import { changeFile } from "../store/change_file.ts";
import { orphanedBackupsIn } from "../store/copies.ts";
import { checkFile } from "../store/snapshot.ts";
import { counted } from "../text/excerpts.ts";
import { commit, type PlanResult } from "./commit.ts";
import { FolderReport } from "./folder_report.ts";
import { keepInHistory } from "./git/dropped_sides.ts";
import { findUnmerged } from "./git/unmerged.ts";
import { DRY_RUN_REV } from "./notebook_file.ts";
import { pairingOf } from "./pairs/questions.ts";
import type { Plan } from "./plan.ts";
import { remainsIn } from "./plans/backup.ts";
import { planEdit } from "./plans/edit.ts";
import { planFolderEdit } from "./plans/folder_edit.ts";
import { planFolderUndo } from "./plans/folder_undo.ts";
import { freePaths, planCreate, planExport } from "./plans/new_files.ts";
import { planRestore } from "./plans/restore.ts";
import { planUndo, type TravelRequest } from "./plans/undo.ts";
import { checkRev, Reader } from "./reader.ts";
import { checkHistoryOn } from "./timeline/revisions.ts";
import type {
  Edited,
  FolderWritten,
  NamedBytes,
  NotebookFile,
  PairPaths,
  Restored,
  Rewrite,
  Travel,
  UnmergedNotebook,
  VersionToKeep,
  Workspace,
  WriteRequest,
  Written,
} from "./workspace.ts";

/** One call's workspace. Each kind of write makes its plans, and commits them. */
export class FileWorkspace extends Reader implements Workspace {
  async write<Made extends Rewrite>(
    request: WriteRequest,
    change: (file: NotebookFile) => Made,
  ): Promise<Edited<Made>> {
    const loaded = await this.loadToWrite(request);
    const made = change(loaded.file);
    const plan = await planEdit(this, request, loaded, made);
    const written = await this.#commit(request, plan);
    const notebook = plan.notebook?.after?.withRev(request.dry_run ? DRY_RUN_REV : written.rev) ?? made.before;
    return { ...written, made, notebook };
  }

  async writeFolder(
    request: WriteRequest & { readonly more_paths?: readonly string[] },
    change: (file: NotebookFile) => Rewrite,
  ): Promise<FolderWritten> {
    const paths = new Set([request.path, ...request.more_paths ?? []]);
    if (request.expected_rev !== undefined && paths.size > 1) {
      throw badArgument("Several notebooks have no one rev.", say`Leave ${argument("expected_rev")} out.`);
    }
    const report = new FolderReport(request.dry_run);
    for (const path of paths) {
      try {
        report.add(await this.#editEach({ ...request, path }, change, report));
      } catch (error) {
        const { code, words } = asRefusal(error);
        if (code === "bad_argument" || paths.size === 1) throw error;
        this.locks.release();
        this.warn([`${path}: `, words]);
        report.skipped.push({ path, code });
      }
    }
    return report;
  }

  async undo(request: WriteRequest, travel: Travel): Promise<Written & { steps: number }> {
    checkHistoryOn(this.call.settings);
    const plan = await planUndo(this, travelOf(request, travel), await this.loadToWrite(request, { isQuiet: true }));
    return { ...await this.#commit(request, plan), steps: plan.steps };
  }

  async undoFolder(request: WriteRequest, travel: Travel): Promise<FolderWritten> {
    const plans = planFolderUndo(this, travelOf(request, travel));
    return new FolderReport(request.dry_run).add(
      await commit(this, plans, { isDryRun: request.dry_run, isForMany: true }),
    );
  }

  async restore(request: WriteRequest, rev: string | undefined): Promise<Restored> {
    const plan = await planRestore(this, request, rev);
    return { ...await this.#commit(request, plan), recovered: plan.recovered, conflicts: plan.conflicts };
  }

  async create(request: WriteRequest, notebook: Notebook): Promise<Written<string | null> & { path: string }> {
    const path = this.call.reach.resolve(request.path);
    const written = await this.#commit(request, await planCreate(this, request, notebook));
    return { ...written, rev: request.dry_run ? null : written.rev, path };
  }

  async saveAs(request: WriteRequest, bytes: Uint8Array, { isPair = false } = {}): Promise<string> {
    const { reach } = this.call;
    const path = isPair ? reach.resolve(request.path) : reach.resolveOther(request.path);
    await this.#commit(request, planExport(this, [[path, bytes]]));
    return path;
  }

  async saveInto(request: WriteRequest, files: readonly NamedBytes[]): Promise<string[]> {
    const paths = freePaths(this.call.reach.resolveOther(request.path), files);
    await this.#commit(request, planExport(this, files.map(({ bytes }, at) => [paths[at]!, bytes])));
    return paths;
  }

  writeBare<Made extends { readonly content: Content }>(
    given: string,
    change: (bytes: Uint8Array) => Made,
  ): Promise<Made> {
    const path = this.call.reach.resolve(given);
    checkFile(path, true);
    return changeFile(path, (bytes) => change(bytes ?? new Uint8Array()));
  }

  keep(version: VersionToKeep): Promise<string | undefined> {
    return keepInHistory(this.call, version);
  }

  unmergedIn(given: string): Promise<UnmergedNotebook[]> {
    return findUnmerged(this, given);
  }

  readGuarded(request: WriteRequest): NotebookFile {
    const file = this.read(request.path);
    checkRev(request, file.rev);
    return file;
  }

  pairing(paths: PairPaths, metadata: Json | undefined): Promise<Surroundings | undefined> {
    return pairingOf(this, paths, metadata);
  }

  async #commit({ dry_run }: WriteRequest, plan: Plan): Promise<PlanResult & Written> {
    const [result] = await commit(this, [plan], { isDryRun: dry_run });
    return { ...result!, rev: result!.rev ?? DRY_RUN_REV };
  }

  async #editEach(
    request: WriteRequest,
    change: (file: NotebookFile) => Rewrite,
    report: FolderReport,
  ): Promise<PlanResult[]> {
    if (!this.isFolder(request.path)) {
      const loaded = await this.loadToWrite(request);
      return [await this.#commit(request, await planEdit(this, request, loaded, change(loaded.file)))];
    }
    const batch = { folder: this.call.reach.scopeOf(request.path).real, name: crypto.randomUUID() };
    const plans = planFolderEdit(this, { ...request, batch: batch.name }, {
      change,
      skip: (path, { code }) => report.skipped.push({ path, code }),
    });
    const results = await commit(this, plans, { isDryRun: request.dry_run, isForMany: true, batch });
    if (!results.some(({ changed }) => changed)) {
      this.warn(`The edit finds nothing to change in the ${counted(results.length, "notebook")} that it reaches.`);
    }
    const orphans = request.dry_run ? [] : orphanedBackupsIn(this.call.copies);
    if (orphans.length > 0) this.warn(remainsIn(orphans));
    return results;
  }
}

function travelOf(request: WriteRequest, { steps, redo }: Travel): TravelRequest {
  return { ...request, steps, direction: redo ? "redo" : "undo" };
}
