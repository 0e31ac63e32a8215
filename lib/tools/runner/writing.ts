/** The one way by which anything is written: guard, dry run, commit, backup and history. */
import { dirname, join, parse } from "node:path";
import type { Content } from "../../base/content.ts";
import { NbEditError } from "../../base/error.ts";
import { type Change, diffNotebooks } from "../../notebook/compare/diff.ts";
import { isBlankFile, type Memo, Notebook } from "../../notebook/model/notebook.ts";
import { completeConversion } from "../../notebook/repair/repair.ts";
import { checkNameFree, createFile, replaceFile } from "../../store/commit.ts";
import { attempt } from "../../store/files.ts";
import { History } from "../../store/history.ts";
import { withLock } from "../../store/lock.ts";
import { isFolder, isNotebookName, type Reach } from "../../store/paths.ts";
import { checkFile, type Snapshot } from "../../store/snapshot.ts";
import { stateFolder } from "../../store/state_folder.ts";
import { explain } from "../../store/system_errors.ts";
import { clip, quote } from "../../text/excerpts.ts";
import type { NotebookFile, Rewrite, Workspace, WriteArguments, Written } from "../tool.ts";
import type { NotebookCache } from "./cache.ts";
import { revOf } from "./notebook_file.ts";
import { type Caller, Reader } from "./reading.ts";

/** No file has this rev, so a twin's handle from a dry run can never be used by mistake. */
const DRY_RUN_REV = "0".repeat(12);

export interface WritePolicy {
  readonly readOnly: boolean;
  readonly backup: boolean;
  readonly history: boolean;
}

export class FileWorkspace extends Reader implements Workspace {
  constructor(reach: Reach, caller: Caller, cache: NotebookCache, readonly policy: WritePolicy) {
    super(reach, caller, cache);
  }

  write(args: WriteArguments, change: (file: NotebookFile) => Rewrite): Promise<Written & { notebook: Notebook }> {
    return this.#guarded(args, async (snapshot, file) => {
      const { before, after: edited } = change(file);
      const unchanged = { rev: file.rev, changed: false, notebook: before, ...(args.dry_run && { preview: [] }) };
      if (edited === before) return unchanged;
      const after = edited.storage.isVersion3 ? completeConversion(edited) : edited;
      const content = after.print();
      if (content.equals(file.bytes)) return unchanged;

      if (before.storage.isVersion3) {
        this.warn(`The notebook ${args.dry_run ? "would be" : "was"} converted from format version 3 to 4.5.`);
      }
      this.#warnOfPair(after);
      if (args.dry_run) {
        const notebook = after.withRev(DRY_RUN_REV);
        return { rev: file.rev, changed: true, notebook, preview: diffNotebooks(before, notebook) };
      }
      // Repair and conversion bring in values from other bytes, of which the old scan knows nothing.
      const memo = after.storage === before.storage && content.base === file.bytes ? after.memo(content) : undefined;
      const digest = await this.#commit(snapshot, content, memo);
      if (this.policy.history) this.#keepHistory(snapshot, (history) => history.record(snapshot, content, digest));
      return { rev: revOf(digest), changed: true, notebook: after.withRev(revOf(digest)) };
    });
  }

  undo(args: WriteArguments, wanted: number, redo: boolean): Promise<Written & { steps: number }> {
    if (!this.policy.history) {
      throw new NbEditError(
        "no_history",
        "Undo is unavailable with --no-history. diff_notebook compares with the .bak.",
      );
    }
    return this.#guarded(args, async (snapshot, file) => {
      const { steps, content, settle } = new History(stateFolder(), snapshot.path).plan(snapshot, wanted, redo);
      const changed = !content.equals(file.bytes);
      // What is redone may start from a file that does not open.
      if (changed) attempt(() => this.#warnOfPair(file.open()));
      if (args.dry_run) return { rev: file.rev, changed, steps, preview: previewOf(file, content) };
      const rev = changed ? revOf(await this.#commit(snapshot, content)) : file.rev;
      this.#keepHistory(snapshot, settle);
      return { rev, changed, steps };
    });
  }

  async create(args: WriteArguments, notebook: Notebook): Promise<Written & { path: string }> {
    const path = this.reach.resolve(args.path);
    if (!isNotebookName(path)) {
      throw new NbEditError("bad_path", `${path} does not end in .ipynb. Use a name that does.`);
    }
    if (!isFolder(dirname(path))) {
      throw new NbEditError("not_found", `Folder not found: ${dirname(path)}. It must exist; make it first.`);
    }
    checkNameFree(path);
    checkRev(args, "none, as there is no file");
    if (args.dry_run) {
      return { path, rev: undefined, changed: true, preview: diffNotebooks(Notebook.empty(), notebook) };
    }
    return { path, rev: revOf((await withLock(path, () => createFile(path, notebook.print()))).hex), changed: true };
  }

  save(folder: string, name: string, bytes: Uint8Array): string {
    if (this.policy.readOnly) throw new NbEditError("read_only", "--read-only forbids saving files. Leave --save out.");
    const real = this.reach.resolve(folder);
    const { name: stem, ext } = parse(name);
    try {
      Deno.mkdirSync(real, { recursive: true });
      for (let number = 1;; number++) {
        const path = join(real, number === 1 ? name : `${stem}_${number}${ext}`);
        if (attempt(() => Deno.lstatSync(path))) continue;
        Deno.writeFileSync(path, bytes, { createNew: true });
        return path;
      }
    } catch (error) {
      throw explain(error, `save into ${real}`);
    }
  }

  /** Runs `work` on the file as it is, under the lock unless this is a dry run. */
  #guarded<T>(args: WriteArguments, work: (snapshot: Snapshot, file: NotebookFile) => Promise<T>): Promise<T> {
    const path = this.reach.resolve(args.path);
    const run = (): Promise<T> => {
      const { snapshot, file } = this.load(args.path, path, !args.dry_run);
      checkRev(args, file.rev);
      return work(snapshot, file);
    };
    if (args.dry_run) return run();
    // A wrong path should be told as such, and not as a lock that cannot be made.
    checkFile(path, true);
    return withLock(path, run);
  }

  async #commit(snapshot: Snapshot, content: Content, memo?: Memo): Promise<string> {
    // Empty content is usually a save that crashed, and then the backup is all that is left.
    const backup = this.policy.backup && !isBlankFile(snapshot.bytes);
    const { digest, warning } = await replaceFile(snapshot, content, { backup });
    this.cache.set(snapshot.path, { content, digest, memo });
    if (warning) this.warn(warning);
    return digest.hex;
  }

  /** The edit is on disk by now, so nothing here may fail it. */
  #keepHistory(snapshot: Snapshot, update: (history: History) => void): void {
    try {
      update(new History(stateFolder(), snapshot.path));
    } catch (error) {
      this.warn(`The edit is saved, but undo is unavailable. ${explain(error, "write the undo history").message}`);
    }
  }

  #warnOfPair({ metadata }: Notebook): void {
    const formats = (metadata?.get("jupytext")?.get("formats") ?? metadata?.get("jupytext_formats"))?.text;
    if (formats?.split(",").some((format) => !/(^|[/.])(ipynb)?$/.test(format.trim()))) {
      this.warn(`This notebook is paired by jupytext (${clip(formats, 80)}). The pair needs a sync: jupytext --sync`);
    }
  }
}

function checkRev({ path, expected_rev }: WriteArguments, rev: string): void {
  if (expected_rev === undefined || expected_rev === rev) return;
  throw new NbEditError(
    "changed_on_disk",
    `${path} changed on disk since you read it: expected rev ${quote(expected_rev)}, found ${rev}. ` +
      "Nothing was written. Read it again, then repeat the edit.",
  );
}

/** Undoing a repair leads back to bytes that are no notebook. */
function previewOf(file: NotebookFile, content: Content): Change[] {
  try {
    return diffNotebooks(file.open(), Notebook.open(content.joined(), DRY_RUN_REV));
  } catch (error) {
    if (!(error instanceof NbEditError)) throw error;
    return [{ kind: "format", summary: `one side is not a readable notebook (${error.code})` }];
  }
}
