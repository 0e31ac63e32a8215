/** What a trace knows of each global at the place that it has reached, and how much work that has taken. */
import type { Body } from "../../python/effects.ts";
import { withCommas } from "../../text/excerpts.ts";
import { TooMuchCode } from "./program.ts";
import { type CellRun, type Value, ValueChain } from "./steps.ts";

export interface Binding {
  readonly values: ValueChain;
  exists: "surely" | "maybe" | "no";
  /** How many unknown definers had run when it was last bound for sure. */
  unknowns: number;
  nature: "data" | "constant" | "iterator" | "figure" | "class" | "import";
  /** The cell that last bound it. */
  boundIn: CellRun | undefined;
  /** What may run when the name is used. */
  bodies: readonly Body[];
  /** While it surely holds what was imported: the first import of each module that was loaded under the name. */
  imports: Map<string, Value> | undefined;
}

/** Functions that call functions make the work quadratic at worst. A real notebook needs a thousandth of this. */
const MOST_EFFECTS = 3_000_000;

export class Namespace {
  /** The names that something not understood may have defined, each with the last such guess. */
  readonly guessed: Map<string, Value | undefined> = new Map();
  readonly #bindings = new Map<string, Binding>();
  #work = 0;

  find(name: string): Binding | undefined {
    return this.#bindings.get(name);
  }

  bindingOf(name: string): Binding {
    let binding = this.#bindings.get(name);
    if (!binding) {
      const values = new ValueChain(name);
      binding = {
        values,
        exists: "no",
        unknowns: 0,
        nature: "data",
        boundIn: undefined,
        bodies: [],
        imports: undefined,
      };
      this.#bindings.set(name, binding);
    }
    return binding;
  }

  /** Throws `TooMuchCode`. */
  spend(work: number): void {
    if ((this.#work += work) > MOST_EFFECTS) {
      throw new TooMuchCode(`following its calls is past the limit of ${withCommas(MOST_EFFECTS)} steps`);
    }
  }
}
