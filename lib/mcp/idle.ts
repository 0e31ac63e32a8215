import { signWaiting } from "../jupyter/signing_queue.ts";
import type { Runner } from "../tools/runner.ts";

/** A client lists the tools at its start, and calls one only once its model has answered. */
const WARM_UP_AFTER_MS = 50;
/** Long enough for a client's next call to go first, and far shorter than a user takes to reload a notebook. */
const SIGN_AFTER_MS = 25;

/** Uses the time between calls. Only the signing keeps the process alive, since it must outlast a client that leaves. */
export class IdleWork {
  #timer: ReturnType<typeof setTimeout> | undefined;
  #signingTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(readonly runner: Runner) {
    this.#after(WARM_UP_AFTER_MS, () => runner.warmUp());
  }

  /** The server calls this after each tool call, to let the idle work go on. */
  resume(): void {
    this.stop();
    this.#signingTimer = setTimeout(signWaiting, SIGN_AFTER_MS);
    this.#workAhead();
  }

  /** The server calls this before each tool call, so that no idle work delays it. */
  stop(): void {
    clearTimeout(this.#timer);
    clearTimeout(this.#signingTimer);
  }

  #workAhead(): void {
    this.#after(1, () => this.runner.workAhead() && this.#workAhead());
  }

  #after(milliseconds: number, work: () => unknown): void {
    this.#timer = setTimeout(work, milliseconds);
    Deno.unrefTimer(this.#timer);
  }
}
