/** How work on many notebooks tells its caller how far it is, and hears that it is no longer wanted. */
import { pause } from "../store/busy.ts";
import { checkNotCancelled } from "../store/lock.ts";

const REPORT_EVERY_MS = 250;
/** A server reads its input and writes its output only when the work lets it. */
const LONGEST_STRETCH_MS = 20;

export interface ProgressListener {
  /** A call that is cancelled before it has written anything writes nothing. */
  readonly signal?: AbortSignal;
  /** Counts notebooks. It is called once the total is known, and then a few times a second, with a higher `done`. */
  readonly onProgress?: (done: number, total: number) => void;
}

/** The progress of one call. */
export class Progress {
  #done = 0;
  #total = 0;
  #reportedAt = -Infinity;
  #pausedAt = -Infinity;

  constructor(private readonly listener: ProgressListener) {}

  /** Yields each item, and counts it as done when the next is asked for. */
  async *over<Item>(items: readonly Item[]): AsyncGenerator<Item> {
    await this.expect(items.length);
    for (const item of items) {
      yield item;
      await this.advance();
    }
  }

  async expect(count: number): Promise<void> {
    const isFirst = this.#total === 0 && count > 0;
    this.#total += count;
    if (isFirst) this.#report();
    await this.checkpoint();
  }

  async advance(): Promise<void> {
    this.#done++;
    if (performance.now() - this.#reportedAt >= REPORT_EVERY_MS) this.#report();
    await this.checkpoint();
  }

  /** Throws if the call has been cancelled. */
  async checkpoint(): Promise<void> {
    const { signal } = this.listener;
    if (signal && performance.now() - this.#pausedAt >= LONGEST_STRETCH_MS) {
      await pause(0);
      this.#pausedAt = performance.now();
    }
    checkNotCancelled(signal);
  }

  #report(): void {
    this.#reportedAt = performance.now();
    this.listener.onProgress?.(this.#done, this.#total);
  }
}
