/** What has happened to a notebook: our writes and undos, and between them other programs' saves and wrecks. */
import type { Content } from "../../base/content.ts";
import { unlessRefused } from "../../base/error.ts";
import { isWreck } from "../../notebook/compare/salvage.ts";
import { isBlankFile, Notebook } from "../../notebook/model/notebook.ts";
import { backupPath, lastGoodCopiesOf } from "../../store/copies.ts";
import { sha256 } from "../../store/digest.ts";
import { isTaken } from "../../store/files.ts";
import type { History, HistoryEvent } from "../../store/history/history.ts";
import { findHistory } from "../../store/history/moving.ts";
import { Versions } from "../../store/history/versions.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Call } from "../call.ts";
import { revOf } from "../notebook_file.ts";
import type { NotebookFile } from "../workspace.ts";

export interface PresentFile {
  readonly snapshot: Snapshot;
  readonly file: NotebookFile;
}

export interface PastVersion {
  readonly digest: string;
  readonly content: Content;
}

/** Nothing is read before it is asked for. */
export class Timeline {
  #history: History | undefined;
  #versions: Versions | undefined;
  #isWrecked: boolean | undefined;

  /** `path` is the real one. `now` is `undefined` if no file is there. */
  constructor(readonly call: Pick<Call, "settings" | "reach">, readonly path: string, readonly now?: PresentFile) {}

  /** `undefined` if there is a file at `path`, or if we know of none that ever was. */
  static ofDeleted(call: Timeline["call"], path: string): Timeline | undefined {
    if (!call.settings.history || isTaken(path)) return undefined;
    const timeline = new Timeline(call, path);
    return timeline.lastLeft === undefined ? undefined : timeline;
  }

  get history(): History {
    const { settings, reach } = this.call;
    return this.#history ??= findHistory(this.path, {
      digest: this.now && !isBlankFile(this.now.file.bytes) ? this.digest : undefined,
      mayFollow: (oldPath) => reach.allows(oldPath),
      mayWrite: settings.history && !settings.readOnly,
    });
  }

  /** Of the file as it is. One that is missing counts as empty. */
  get digest(): string {
    return this.now?.snapshot.digest.hex ?? sha256(new Uint8Array());
  }

  /** Whether the file is missing, or is empty or cut off, as a save that crashed leaves it. */
  get isWrecked(): boolean {
    if (!this.now) return true;
    const { bytes, open } = this.now.file;
    return this.#isWrecked ??= isBlankFile(bytes) || (!unlessRefused(open) && isWreck(bytes));
  }

  /** Newest first. */
  events(): Generator<HistoryEvent> {
    return this.history.events();
  }

  /** The digest of the version that our last write, undo or redo left. */
  get lastLeft(): string | undefined {
    return this.history.lastEvent?.after;
  }

  /** Of every version that a step names. */
  digests(): string[] {
    return this.history.headers.flatMap((
      { after, before, previous, lastGood },
    ) => [after, before, previous?.digest, lastGood])
      .filter((digest) => digest !== undefined);
  }

  /** Whether one of our steps that lead on from the version `from` to the version `to` was a removal. */
  removesBetween(from: string | undefined, to: string): boolean {
    let hasReached = false;
    for (const { before, after, isRemoval } of this.events()) {
      if (after === from) return false;
      hasReached ||= after === to;
      if (hasReached && isRemoval) return true;
      if (hasReached && before === from) return false;
    }
    return false;
  }

  find(digest: string): Content | undefined {
    const copiesBeside = (): string[] => [backupPath(this.path), ...lastGoodCopiesOf(this.path)];
    return (this.#versions ??= new Versions(this.history, this.now?.snapshot, copiesBeside)).find(digest);
  }

  /** Whether that version can be had from the file and the history alone. */
  holds(digest: string): boolean {
    return new Versions(this.history, this.now?.snapshot).find(digest) !== undefined;
  }

  /** `undefined` also if that version is no notebook. */
  open(digest: string): Notebook | undefined {
    if (digest === this.digest && this.now) return unlessRefused(this.now.file.open);
    const content = this.find(digest);
    return content && openIfNotebook(content, revOf(digest));
  }
}

export function openIfNotebook(content: Content, rev: string): Notebook | undefined {
  return unlessRefused(() => Notebook.open(content.joined(), rev));
}
