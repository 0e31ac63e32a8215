import { dirname, join, parse } from "node:path";
import type { Content } from "../base/content.ts";
import { NbEditError } from "../base/error.ts";
import type { Json } from "../json/value.ts";
import { diffNotebooks } from "../notebook/compare/diff.ts";
import { Notebook } from "../notebook/model/notebook.ts";
import type { Surroundings } from "../formats/percent/script.ts";
import { checkNameFree } from "../store/commit.ts";
import { attempt } from "../store/files.ts";
import { checkNewPath } from "../store/misspelt_paths.ts";
import { isFolder, isNotebookName } from "../store/paths.ts";
import { explain } from "../store/system_errors.ts";
import type { WriteRequest } from "./workspace.ts";
import type {
  FolderWritten,
  NotebookFile,
  PairPaths,
  Restored,
  Rewrite,
  Travel,
  Workspace,
  Written,
} from "./workspace.ts";
import { writeBare } from "./bare_write.ts";
import { commitNew } from "./commit.ts";
import { undoFolder } from "./folder_undo.ts";
import { rewriteFolder } from "./folder_write.ts";
import { checkRev } from "./guarded.ts";
import { saveNew } from "./new_file.ts";
import { pairingOf } from "./pair_workspace.ts";
import { creationStep } from "./pair_write.ts";
import { Reader } from "./reading.ts";
import { type Changer, rewrite } from "./rewrite.ts";
import { restore, undo } from "./travel.ts";

/** One call's workspace. Each kind of write has a file of its own beside this one. */
export class FileWorkspace extends Reader implements Workspace {
  async write(args: WriteRequest, change: Changer): Promise<Written & { notebook: Notebook }> {
    let made!: Rewrite;
    const written = await rewrite(this, args, (file) => made = change(file));
    if (!written.changed) return written;
    return { ...written, outdated: await this.analysis.review({ ...made, after: written.notebook }) };
  }

  writeBare(path: string, change: (bytes: Uint8Array) => Content): Promise<void> {
    return writeBare(this, path, change);
  }

  writeFolder(args: WriteRequest, change: Changer): Promise<FolderWritten> {
    return rewriteFolder(this, args, change);
  }

  undo(args: WriteRequest, travel: Travel): Promise<Written & { steps: number }> {
    return undo(this, args, travel);
  }

  restore(args: WriteRequest, rev: string | undefined): Promise<Restored> {
    return restore(this, args, rev);
  }

  undoFolder(args: WriteRequest, travel: Travel): Promise<FolderWritten> {
    return undoFolder(this, args, travel);
  }

  async create(args: WriteRequest, notebook: Notebook): Promise<Written<string | null> & { path: string }> {
    const path = this.call.reach.resolve(args.path);
    if (!isNotebookName(path)) {
      throw new NbEditError("bad_path", `${path} does not end in .ipynb. Use a name that does.`);
    }
    checkNameFree(path);
    if (!isFolder(dirname(path))) {
      throw new NbEditError("not_found", `Folder not found: ${dirname(path)}. It must exist; make it first.`);
    }
    checkRev(args, "none, as there is no file");
    await this.analysis.review({ before: Notebook.empty(), after: notebook });
    const pair = await creationStep(this, path, notebook);
    if (args.dry_run) {
      return { path, rev: null, changed: true, preview: diffNotebooks(Notebook.empty(), notebook) };
    }
    const rev = await commitNew(this, path, notebook.print());
    await pair.finish();
    return { path, rev, changed: true };
  }

  readGuarded(args: WriteRequest): NotebookFile {
    const file = this.read(args.path);
    checkRev(args, file.rev);
    return file;
  }

  pairing(paths: PairPaths, metadata: Json | undefined): Promise<Surroundings | undefined> {
    return pairingOf(this, paths, metadata);
  }

  async saveAs({ path: given, dry_run }: WriteRequest, bytes: Uint8Array): Promise<string> {
    const path = this.call.reach.resolve(given);
    if (dry_run) checkNameFree(path);
    else await saveNew(this, path, bytes);
    return path;
  }

  save(folder: string, name: string, bytes: Uint8Array): string {
    const real = this.call.reach.resolve(folder);
    checkNewPath(real);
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
}
