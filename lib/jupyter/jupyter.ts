/** What a write owes to a Jupyter on the same machine: trust is carried over, and an open notebook is pointed out. */
import type { Content } from "../base/content.ts";
import { listSome } from "../text/excerpts.ts";
import { jupyterFolders } from "./folders.ts";
import { claimNotice } from "./notice.ts";
import { openNotebooks } from "./sessions.ts";
import { TrustStore } from "./trust.ts";

/** Long enough for a client's next call to go first, and far shorter than a user takes to reload. */
const SIGNING_DELAY_MS = 25;

export interface NotebookVersionPair {
  readonly path: string;
  readonly before: Uint8Array;
  readonly after: Content;
}

export class Jupyter {
  readonly #folders = jupyterFolders();
  /** The writes that are yet to be signed. They are of one notebook, and each began where the last ended. */
  #waiting: NotebookVersionPair | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** A server signs after its reply, because that reads the whole notebook twice and syncs a database. */
  constructor(readonly signsLater: boolean) {}

  /** For a version that is about to be written. If that fails, the signature does no harm. */
  carryTrust(write: NotebookVersionPair): void {
    if (!TrustStore.in(this.#folders.data)) return;
    const waiting = this.#waiting;
    if (waiting?.path === write.path && waiting.after.equals(write.before)) {
      this.#waiting = { ...write, before: waiting.before };
    } else {
      this.#sign();
      this.#waiting = write;
    }
    if (!this.signsLater) return this.#sign();
    // The timer keeps the process alive, so the last write is signed after the client has gone too.
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#sign(), SIGNING_DELAY_MS);
  }

  /** One line about those of the written notebooks that seem to be open, unless that was said within the hour. */
  noticeAbout(paths: readonly string[]): string | undefined {
    const { runtime } = this.#folders;
    if (runtime === undefined || paths.length === 0) return undefined;
    const open = openNotebooks(runtime);
    const due = paths.filter((path) => open.has(path) && claimNotice(path));
    if (due.length === 0) return undefined;
    const subject = paths.length === 1
      ? "This notebook seems"
      : `${listSome(due)} ${due.length > 1 ? "seem" : "seems"}`;
    return `${subject} to be open in Jupyter. The user must reload it there (File > Reload Notebook from Disk) ` +
      "before they save.";
  }

  #sign(): void {
    const write = this.#waiting;
    this.#waiting = undefined;
    if (write) TrustStore.in(this.#folders.data)?.carryOver(write.before, write.after.joined());
  }
}
