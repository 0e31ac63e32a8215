/** Hashes where values come from: two have the same hash if the same statements made them from the same values. */
import { fingerprintNumber } from "../../text/fingerprint.ts";
import type { TracedStatement, Value } from "./steps.ts";
import type { Trace } from "./trace.ts";

export interface Lineage {
  /** This hash follows only bindings and stores. */
  readonly sure: number;
  /** This hash follows method calls and guesses too. */
  readonly possible: number;
}

const NONE: Lineage = { sure: 0, possible: 0 };

export class Lineages {
  readonly #known = new Map<Value | TracedStatement | undefined, Lineage>();

  constructor({ runs }: Trace) {
    for (const { steps } of runs) for (const step of steps) this.#add(step);
  }

  /** Of a value, or of a statement with all that it reads. */
  of(subject: Value | TracedStatement | undefined): Lineage {
    return this.#known.get(subject) ?? NONE;
  }

  #add(step: TracedStatement): void {
    const guessed = this.#sumOf(step.possibleInputs).possible;
    const read = this.#sumOf(step.inputs);
    const run = { sure: mix(read.sure, step.shape), possible: mix(read.possible + guessed, step.shape) };
    this.#known.set(step, run);
    for (const value of step.outputs) {
      const made = value.kind === "import" ? ofImport(value, guessed) : run;
      const earlier = value.earlier ? this.of(value.earlier) : NONE;
      this.#known.set(value, {
        sure: value.kind === "maybe" ? earlier.sure : mix(earlier.sure, made.sure),
        possible: mix(earlier.possible, made.possible),
      });
    }
  }

  /** In a sum, a value that only method calls have touched counts for no more than none. */
  #sumOf(values: readonly Value[]): Lineage {
    if (values.length === 0) return NONE;
    let { sure, possible } = NONE;
    for (const value of values) {
      const lineage = this.of(value);
      sure = sure + lineage.sure | 0;
      possible = possible + lineage.possible | 0;
    }
    return { sure, possible };
  }
}

/** The same import gives the same module, whichever statement has it, unless the notebook writes its `files`. */
function ofImport({ imported }: Value, files: number): Lineage {
  const hash = fingerprintNumber(imported?.what ?? "");
  return { sure: hash, possible: hash + files };
}

function mix(hash: number, next: number): number {
  const mixed = Math.imul(Math.imul(hash + 0x9e3779b9, 0x85ebca6b) ^ next, 0xc2b2ae35);
  return mixed ^ mixed >>> 15;
}
