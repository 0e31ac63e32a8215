/** On Windows a virus scanner, an indexer or a sync client holds a file for a moment, and nobody else may use it. */

export const BUSY_WAIT_MS: number = Deno.build.os === "windows" ? 5000 : 0;
const RETRY_MS = 25;

/** Windows' errors 32, 33 and 1224: a sharing violation, a lock violation, and a file that is mapped into memory. */
export function isHeld(error: unknown): boolean {
  return /os error (32|33|1224)\)/.test(String(error));
}

/** Windows also says "access denied" of a file that is open and is to be replaced, or that is being deleted. */
export function mayBeHeld(error: unknown): boolean {
  return error instanceof Deno.errors.PermissionDenied || isHeld(error);
}

/** Repeats `step` while another program holds its file. Reading is synchronous, so this wait blocks the thread. */
export function whileBusy<T>(step: () => T, patienceMs: number = BUSY_WAIT_MS): T {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    try {
      return step();
    } catch (error) {
      if (!isHeld(error) || Date.now() >= deadline) throw error;
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
  }
}

/** The same for a step that replaces a file, while other calls go on. */
export async function retryWhileBusy(step: () => void, patienceMs: number = BUSY_WAIT_MS): Promise<void> {
  const deadline = Date.now() + patienceMs;
  for (;; await pause(RETRY_MS)) {
    try {
      return step();
    } catch (error) {
      if (!mayBeHeld(error) || Date.now() >= deadline) throw error;
    }
  }
}

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
