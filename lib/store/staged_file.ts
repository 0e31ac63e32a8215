/**
 * New content that waits beside its file. It is swapped in by one rename, so the path always names a whole version,
 * and it can be swapped out again until it is concluded. The caller holds the file's lock throughout.
 * @module
 */
import { NbEditError } from "../base/error.ts";
import { checkMayReplace, imitate, standFor, takeOverAccess } from "./access.ts";
import { backupPath, stampOf } from "./copies.ts";
import { link, renameWhenFree, sync } from "./disk.ts";
import { alreadyExists, checkNameFree, type FileChange } from "./file_change.ts";
import { attempt, IS_WINDOWS, openNew, removeIfPresent, writeAll, writePrivate } from "./files.ts";
import { bringOriginalBack, type HelperPaths, helperPathsOf } from "./leftovers.ts";
import { isUntouched, Snapshot } from "./snapshot.ts";
import { changedOnDisk, explain } from "./system_errors.ts";

export class StagedFile {
  readonly #helpers: HelperPaths;
  /** Until it is forgotten. */
  #change: FileChange | undefined;
  /** Set when the bytes are forgotten. */
  #digests: { readonly old: string | undefined; readonly new: string } | undefined;
  #oldInfo: Deno.FileInfo | undefined;
  /** It never rejects, since nobody listens while other work goes on. */
  #syncing: Promise<PromiseSettledResult<boolean>[]> | undefined;
  /** The new file only stands in until the original has been rewritten. */
  #keepsInode = false;
  /** The hidden file that is to become the backup. */
  #backup: string | undefined;

  readonly path: string;
  /** For the history: how the backup will look, if there is to be one. */
  backupNote: { readonly backup: string } | undefined;

  constructor(change: FileChange) {
    this.path = change.path;
    this.#helpers = helperPathsOf(change.path);
    this.#change = change;
    this.#oldInfo = change.old?.info;
  }

  /** Writes all that the swap needs. Another thread then waits for the disk, until {@link synced} asks for it. */
  async stage(withBackup: boolean): Promise<void> {
    const { old, content, mode } = this.#change!;
    let file: Deno.FsFile | undefined;
    try {
      file = openNew(this.#helpers.staged, mode);
      writeAll(file, content.pieces());
      if (old) await this.#holdOriginal(old, file.statSync(), withBackup);
    } catch (error) {
      file?.close();
      throw explain(error, `write ${this.path}`);
    }
    this.#syncing = Promise.allSettled([sync(file).finally(() => file.close())]);
  }

  /** Returns whether the disk can sync. */
  async synced(): Promise<boolean> {
    const [outcome] = await this.#syncing ?? [];
    if (outcome?.status === "rejected") throw explain(outcome.reason, `write ${this.path}`);
    return outcome?.value ?? true;
  }

  /** The file that the conclusion removes: the old backup, or else the old content. */
  get discardedPath(): string {
    return this.#backup ? backupPath(this.path) : this.#helpers.original;
  }

  leaveBackupAlone(): void {
    this.#backup = undefined;
  }

  /** Keeps the digests alone, so that any number of files can wait. Comparing them then takes longer. */
  forgetBytes(): void {
    if (this.#change) this.#digests = { old: this.#change.old?.digest.hex, new: this.#change.digest.hex };
    this.#change = undefined;
  }

  /** Puts the new content at the path, unless someone has written there since it was read. */
  async swap(): Promise<void> {
    const { staged } = this.#helpers;
    try {
      if (this.#oldInfo) await renameWhenFree(staged, this.path, () => this.#checkUnchanged());
      // Unlike a rename, a link fails if the name is taken. The rename serves disks that have no links.
      else if (!link(staged, this.path)) await renameWhenFree(staged, this.path, () => checkNameFree(this.path));
    } catch (error) {
      throw error instanceof Deno.errors.AlreadyExists
        ? alreadyExists(this.path)
        : explain(error, `write ${this.path}`);
    }
  }

  /** Takes a swap back. If someone has saved the file since, their save stays. */
  async swapBack(): Promise<void> {
    this.forgetBytes();
    if (Snapshot.read(this.path).digest.hex !== this.#digests?.new) return;
    if (this.#oldInfo) await renameWhenFree(this.#helpers.original, this.path);
    else removeIfPresent(this.path);
  }

  /** After a swap that is to last. Returns what could not be done. */
  async conclude(): Promise<NbEditError[]> {
    const failures: NbEditError[] = [];
    try {
      if (this.#backup) await renameWhenFree(this.#backup, backupPath(this.path));
    } catch (error) {
      failures.push(explain(error, `replace ${backupPath(this.path)}`));
    }
    try {
      if (this.#keepsInode) await bringOriginalBack(this.path, this.#helpers);
      await this.discard();
    } catch (error) {
      const { code, finding } = explain(error, "rewrite the original");
      const remedy = "The next call on it finishes that.";
      const lead = `${this.path} has the new content, but not yet its old owner, permissions and other names. `;
      failures.push(new NbEditError(code, [lead, finding], { remedy }));
    }
    return failures;
  }

  /** What cannot be removed now goes when the lock is next taken. */
  async discard(): Promise<void> {
    await this.#syncing;
    const { staged, original, copy, marker } = this.#helpers;
    for (const name of [staged, original, ...this.#keepsInode ? [marker, copy] : []]) {
      attempt(() => removeIfPresent(name));
    }
  }

  async #holdOriginal(old: Snapshot, ours: Deno.FileInfo, withBackup: boolean): Promise<void> {
    const { staged, original, copy, marker } = this.#helpers;
    checkMayReplace(this.path, old.info, ours);
    // A link to a file that Windows holds could not be removed again. A rename to its own name waits until it is free.
    if (IS_WINDOWS) await renameWhenFree(this.path, this.path);
    if (link(this.path, original)) this.#keepsInode = !takeOverAccess(staged, old.info);
    else {
      await writeSynced(original, old.bytes);
      for (const name of [staged, original]) imitate(name, old.info);
    }
    if (this.#keepsInode) writePrivate(marker, [new TextEncoder().encode(String(old.info.ino))]);
    if (!withBackup) return;
    if (this.#keepsInode) {
      await writeSynced(copy, old.bytes);
      standFor(copy, old.info);
    }
    this.#backup = this.#keepsInode ? copy : original;
    this.backupNote = { backup: stampOf(Deno.lstatSync(this.#backup)) };
  }

  #checkUnchanged(): void {
    const isUnchanged = this.#change?.old?.isCurrent() ??
      (isUntouched(this.path, this.#oldInfo!) && Snapshot.read(this.path).digest.hex === this.#digests?.old &&
        isUntouched(this.path, this.#oldInfo!));
    if (!isUnchanged) throw changedOnDisk(this.path, "during this edit");
  }
}

async function writeSynced(path: string, bytes: Uint8Array): Promise<void> {
  using file = openNew(path, 0o600);
  writeAll(file, [bytes]);
  await sync(file);
}
