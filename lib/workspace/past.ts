/** What the history and the backup know of a notebook as it was read. Nothing is read before it is asked for. */
import { Content } from "../base/content.ts";
import { JsonSyntaxError, scan } from "../json/scan.ts";
import { isBlankFile, Notebook } from "../notebook/model/notebook.ts";
import { backupPath } from "../store/commit.ts";
import { readCopy } from "../store/copies.ts";
import { attempt, lstatIfPresent } from "../store/files.ts";
import { History } from "../store/history.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { stateFolder } from "../store/state_folder.ts";
import { headerIfReadable, type StepHeader } from "../store/step_file.ts";
import type { Entry, Steps } from "../store/step_folder.ts";
import type { Versions } from "../store/versions.ts";
import type { NotebookFile } from "./workspace.ts";
import { revOf } from "./notebook_file.ts";

const NO_STEPS: Steps = { done: [], undone: [], createdAt: 0 };

export interface PastVersion {
  readonly digest: string;
  readonly content: Content;
}

export class Past {
  #history: History | undefined;
  #steps: Steps | undefined;
  #versions: Versions | undefined;
  #isWrecked: boolean | undefined;
  #lastGood: { readonly found: PastVersion | undefined } | undefined;
  readonly #headers = new Map<Entry, StepHeader | undefined>();

  constructor(readonly snapshot: Snapshot, readonly file: NotebookFile) {}

  /** Throws if there is no state folder. */
  get history(): History {
    return this.#history ??= new History(stateFolder(), this.snapshot.path);
  }

  /** None, if the history cannot be read. */
  get steps(): Steps {
    if (!this.#steps) attempt(() => this.#steps = this.history.steps());
    return this.#steps ??= NO_STEPS;
  }

  /** Whether the file is empty or cut off, as a save that crashed leaves it. */
  get isWrecked(): boolean {
    const { bytes, open } = this.file;
    return this.#isWrecked ??= isBlankFile(bytes) || (!attempt(open) && isWreck(bytes));
  }

  headerOf(entry: Entry): StepHeader | undefined {
    if (!this.#headers.has(entry)) this.#headers.set(entry, headerIfReadable(entry.path));
    return this.#headers.get(entry);
  }

  /** This notebook's steps in the order of undo, or of redo, as far as they can be read. */
  *headers(state: "done" | "undone"): Generator<StepHeader> {
    for (const entry of this.steps[state]) {
      const header = entry.number > this.steps.createdAt && this.headerOf(entry);
      if (!header) return;
      yield header;
    }
  }

  /** The digest of the version that our last write, undo or redo left. */
  get lastLeft(): string | undefined {
    return this.headers("undone").next().value?.before ?? this.headers("done").next().value?.after;
  }

  find(digest: string): Content | undefined {
    if (this.steps === NO_STEPS) return undefined;
    return (this.#versions ??= this.history.versions(this.snapshot, this.steps)).find(digest);
  }

  /** `undefined` also if that version is no notebook. */
  open(digest: string): Notebook | undefined {
    if (digest === this.snapshot.digest.hex) return openIfNotebook(this.file.open);
    const content = this.find(digest);
    return content && openIfNotebook(() => Notebook.open(content.joined(), revOf(digest)));
  }

  /** The newest version that is neither empty nor cut off: our last one if the steps lead there, else the backup. */
  lastGood(): PastVersion | undefined {
    return (this.#lastGood ??= { found: this.#findLastGood() }).found;
  }

  /** Of every version that a step names. */
  digests(): string[] {
    return [...this.steps.done, ...this.steps.undone].map((entry) => this.headerOf(entry))
      .flatMap((header) => [header?.after, header?.before, header?.previous?.digest, header?.lastGood])
      .filter((digest) => digest !== undefined);
  }

  /** Whether the backup comes from a later write that kept no history. */
  #isAheadOfHistory({ digest, info }: Snapshot): boolean {
    const latest = [this.steps.done[0], this.steps.undone[0]].filter((entry) => entry !== undefined);
    const isLater = ({ path }: Entry): boolean => {
      const step = lstatIfPresent(path);
      // `ctime` tells when a file became the backup, but only to the second.
      return Number(step?.mtime) > Number(info.mtime) && Number(step?.ctime) >= Number(info.ctime);
    };
    return !this.digests().includes(digest.hex) && !latest.some(isLater);
  }

  #findLastGood(): PastVersion | undefined {
    const copy = readCopy(backupPath(this.snapshot.path));
    const backup = copy && !isWreck(copy.bytes)
      ? { digest: copy.digest.hex, content: Content.of(copy.bytes) }
      : undefined;
    if (copy && backup && this.#isAheadOfHistory(copy)) return backup;
    const [undone, done] = [this.headers("undone").next().value, this.headers("done").next().value];
    for (const digest of [undone?.lastGood, undone?.before, done?.after, done?.before]) {
      const content = digest && this.find(digest);
      if (content && !isWreck(content.joined())) return { digest, content };
    }
    return backup;
  }
}

/** After a power failure, the part of a file that was never written reads as NULs. */
function isWreck(bytes: Uint8Array): boolean {
  const written = bytes.subarray(0, bytes.findLastIndex((byte) => byte !== 0) + 1);
  if (isBlankFile(written)) return true;
  try {
    scan(written);
    return false;
  } catch (error) {
    if (!(error instanceof JsonSyntaxError)) throw error;
    // One or two bytes can be the start of a byte order mark, and nothing else.
    return error.fault === "cut_off" || written.length < 3;
  }
}

export function openIfNotebook(open: () => Notebook): Notebook | undefined {
  let notebook: Notebook | undefined;
  attempt(() => notebook = open());
  return notebook;
}
