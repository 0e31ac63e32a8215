import { Content } from "../base/content.ts";
import { isWaitingToSign } from "../jupyter/signing_queue.ts";
import type { Memo } from "../notebook/model/notebook.ts";
import type { HashedContent } from "../store/snapshot.ts";

const BUDGET_BYTES = 96 * 2 ** 20;
const MOST_NOTEBOOKS = 32;
/** About what a cell's ids and its entries in the jump table take. */
const BYTES_PER_CELL = 150;
/** A notebook that is over the budget by itself is held only so long after its last use. */
const IDLE_MS = 30_000;
const WORTH_FREEING_BYTES = 2 ** 20;

/** What a file held when we last read or wrote it, and what opening that has cost. */
export interface Known extends HashedContent {
  readonly memo?: Memo;
  /** The file's identity and time when the history was last found to have nothing to warn of. */
  readonly unremarkableAt?: string;
}

export type Cache = Pick<NotebookCache, "get" | "set">;

export const NO_CACHE: Cache = { get: () => undefined, set: () => {} };

/**
 * The notebooks in use, so that a call need not hash and scan one again. An entry is a guess until a comparison with
 * the file confirms it, and holds only what follows from the bytes. So the cache decides speed, never a result.
 */
export class NotebookCache {
  /** By real path, the least recently used first. */
  readonly #known = new Map<string, Known>();
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  get(path: string): Known | undefined {
    return this.#known.get(path);
  }

  set(path: string, known: Known): void {
    this.#known.delete(path);
    this.#known.set(path, known);
    let total = 0;
    for (const each of this.#known.values()) total += costOf(each);
    for (const [oldest, entry] of this.#known) {
      if (oldest === path || (total <= BUDGET_BYTES && this.#known.size <= MOST_NOTEBOOKS)) break;
      this.#known.delete(oldest);
      total -= costOf(entry);
    }
    clearTimeout(this.#idleTimer);
    if (total <= BUDGET_BYTES) return;
    this.#idleTimer = setTimeout(() => this.#known.clear(), IDLE_MS);
    Deno.unrefTimer(this.#idleTimer);
  }

  /**
   * Joins the parts of what was written, and frees the large buffer that they came from at once: the collector lets
   * three pile up. No call may be running, since the cache must be that buffer's one holder.
   */
  settle(): void {
    for (const [path, known] of this.#known) {
      const { base, parts } = known.content;
      if (parts.length === 1 || base.length < WORTH_FREEING_BYTES) continue;
      this.#known.set(path, { ...known, content: Content.of(known.content.joined()) });
      if (!isWaitingToSign()) (base.buffer as ArrayBuffer).transfer(0);
    }
  }
}

function costOf({ content, memo }: Known): number {
  return Math.max(content.base.length, content.size) + (memo?.facts.length ?? 0) * BYTES_PER_CELL;
}
