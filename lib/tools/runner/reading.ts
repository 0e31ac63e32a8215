import { Content } from "../../base/content.ts";
import { NbEditError } from "../../base/error.ts";
import { isBlankFile } from "../../notebook/model/notebook.ts";
import { backupPath } from "../../store/commit.ts";
import { sha256 } from "../../store/digest.ts";
import { attempt } from "../../store/files.ts";
import { isFolder, isNotebookName, type Reach } from "../../store/paths.ts";
import { Snapshot } from "../../store/snapshot.ts";
import type { NotebookFile } from "../tool.ts";
import { NotebookCache } from "./cache.ts";
import { notebookFile } from "./notebook_file.ts";

/** What differs from one caller to another. */
export interface Caller {
  /** Whether replies go to a model, and so must stay small. */
  readonly isBounded: boolean;
  /** Set on the command line, where the path `-` means standard input. */
  readonly readStdin?: () => Uint8Array;
}

/** The reading half of one call's workspace. What it reads is valid until `close`. */
export class Reader {
  readonly warnings: string[] = [];

  constructor(readonly reach: Reach, readonly caller: Caller, readonly cache: NotebookCache) {}

  most(count: number): number {
    return this.caller.isBounded ? count : Infinity;
  }

  warn(message: string): void {
    this.warnings.push(message);
  }

  read(given: string): NotebookFile {
    if (given !== "-" || !this.caller.readStdin) return this.load(given, this.reach.resolve(given), false).file;
    const bytes = this.caller.readStdin();
    return notebookFile("standard input", bytes, sha256(bytes), true);
  }

  readBackup(given: string): NotebookFile {
    const path = backupPath(this.reach.resolve(given));
    if (attempt(() => Deno.statSync(path))) return this.read(path);
    throw new NbEditError("not_found", `Backup not found: ${path}. Name the older notebook as other.`);
  }

  isFolder(given: string): boolean {
    return given !== "-" && isFolder(this.reach.resolve(given));
  }

  eachNotebook(given: string, visit: (path: string, read: () => NotebookFile) => void): void {
    for (const { path, error } of this.isFolder(given) ? this.reach.notebooksIn(given) : [{ path: given }]) {
      const reader = new Reader(this.reach, this.caller, new NotebookCache());
      {
        visit(path, () => {
          try {
            if (error) throw error;
            return reader.read(path);
          } catch (failure) {
            throw toNbEditError(failure);
          }
        });
      }
    }
  }

  protected load(given: string, path: string, toWrite: boolean): { snapshot: Snapshot; file: NotebookFile } {
    const likely = this.cache.get(path);
    const snapshot = Snapshot.read(path, { toWrite, likely });
    const version = { content: Content.of(snapshot.bytes), digest: snapshot.digest };
    const known = likely?.digest === snapshot.digest ? likely.memo : undefined;
    this.cache.set(path, { ...version, memo: known });
    const file = notebookFile(
      path,
      snapshot.bytes,
      snapshot.digest.hex,
      isNotebookName(given) || isNotebookName(path),
      { known, keep: (memo) => this.cache.set(path, { ...version, memo }) },
    );
    if (isBlankFile(snapshot.bytes) && attempt(() => Deno.statSync(backupPath(path)))) {
      this.warn(
        `The file was empty, perhaps from a save that crashed. Its backup is kept: ${backupPath(path)}. ` +
          "If you need that, copy it now: a second edit replaces it.",
      );
    }
    return { snapshot, file };
  }
}

/** Each layer has an error of its own; callers see one kind. */
export function toNbEditError(error: unknown): NbEditError {
  if (error instanceof NbEditError) return error;
  const message = error instanceof Error ? error.message : String(error);
  if (/Invalid string length|string longer than|maximum length|allocation failed/i.test(message)) {
    return new NbEditError(
      "too_large",
      "One text is over the limit of 512 MiB. Clear that cell's outputs, or ask for less.",
    );
  }
  return new NbEditError("internal_error", `nb-edit failed unexpectedly: ${message}. Please report this.`);
}
