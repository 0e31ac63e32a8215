import type { Runner } from "../tools/runner.ts";

/** A client lists the tools at its start, and calls one only once its model has answered. */
const WARM_UP_AFTER_MS = 50;

/** Uses the time between calls. It never keeps the process alive. */
export class IdleWork {
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(readonly runner: Runner) {
    this.#after(WARM_UP_AFTER_MS, () => runner.warmUp());
  }

  /** The server calls this after each tool call, to let the idle work go on. */
  resume(): void {
    this.#after(1, () => this.runner.workAhead() && this.resume());
  }

  /** The server calls this before each tool call, so that no idle work delays it. */
  stop(): void {
    clearTimeout(this.#timer);
  }

  #after(milliseconds: number, work: () => unknown): void {
    this.stop();
    this.#timer = setTimeout(work, milliseconds);
    Deno.unrefTimer(this.#timer);
  }
}
