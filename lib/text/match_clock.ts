import type { Script } from "node:vm";
import { NbEditError } from "../base/error.ts";
import { quote } from "./excerpts.ts";
import { badPattern, reasonOf } from "./regex_syntax.ts";

const TIME_LIMIT_MS = 2000;

let sandbox: { script: Script; context: { work?: () => unknown } } | undefined;

/** The time that all regexes in one notebook may take. Plain text cannot run away, and is not timed. */
export class MatchClock {
  #leftMs = TIME_LIMIT_MS;

  /** `work` may be stopped at any point, so it must change nothing that outlives the call. */
  run<T>(pattern: { readonly query: string; readonly isRegex: boolean }, work: () => T): T {
    try {
      return pattern.isRegex ? this.#timed(pattern.query, work) : work();
    } catch (error) {
      // A pattern that is too large for the engine shows that only when it first runs.
      throw error instanceof SyntaxError ? badPattern(pattern.query, reasonOf(error)) : error;
    }
  }

  #timed<T>(query: string, work: () => T): T {
    // The context is no sandbox here: it is the one way to interrupt a regex that is running.
    const vm = globalThis.process.getBuiltinModule("node:vm");
    sandbox ??= { script: new vm.Script("work()"), context: vm.createContext({}) };
    sandbox.context.work = () => {
      const started = performance.now();
      const result = work();
      this.#leftMs -= performance.now() - started;
      return result;
    };
    try {
      if (this.#leftMs > 0) return sandbox.script.runInContext(sandbox.context, { timeout: Math.ceil(this.#leftMs) });
    } catch (error) {
      if (!/timed out/.test(String(error))) throw error;
    } finally {
      sandbox.context.work = undefined;
    }
    throw new NbEditError(
      "pattern_timeout",
      `Matching ${quote(query)} passed the time limit of ${TIME_LIMIT_MS / 1000} s for one notebook.`,
      { remedy: "Simplify the pattern (nested repeats such as (a+)+ are slow), or match plain text." },
    );
  }
}
