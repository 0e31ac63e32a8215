import type { Runner } from "../tools/runner.ts";

/** A client lists the tools at its start, and calls one only once its model has answered. */
const WARM_UP_AFTER_MS = 50;

/** Uses the time between calls. It never keeps the process alive. */
export class IdleWork {
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(readonly runner: Runner) {
    this.#after(WARM_UP_AFTER_MS, () => runner.warmUp());
  }

  /** For the end of each call. */
  resume(): void {
    this.#after(1, () => this.runner.workAhead() && this.resume());
  }

  /** For the start of each call. */
  stop(): void {
    clearTimeout(this.#timer);
  }

  #after(milliseconds: number, work: () => unknown): void {
    this.stop();
    this.#timer = setTimeout(work, milliseconds);
    Deno.unrefTimer(this.#timer);
  }
}
