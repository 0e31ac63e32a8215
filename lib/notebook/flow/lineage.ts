/** Hashes where values come from: two have the same hash if the same code made them from the same values. */
import { fingerprint } from "../../text/fingerprint.ts";
import type { CodeCell } from "./program.ts";
import type { Trace, Value } from "./trace.ts";

export interface Lineage {
  /** Through bindings and stores. */
  readonly sure: number;
  /** Through method calls and guesses too. */
  readonly possible: number;
}

const NONE: Lineage = { sure: 0, possible: 0 };

/** For each cell, the lineage of all that it reads. `keyOf` tells one cell's code from another's. */
export function lineagesOf({ steps }: Trace, keyOf: (cell: CodeCell) => number): Map<CodeCell, Lineage> {
  const ofValues = new Map<Value | undefined, Lineage>();
  const ofValue = (value: Value | undefined): Lineage => ofValues.get(value) ?? NONE;
  const ofCells = new Map<CodeCell, Lineage>();
  for (const { cell, inputs, possibleInputs, outputs } of steps) {
    let { sure, possible } = NONE;
    for (const input of inputs) {
      const lineage = ofValue(input);
      // A value that only method calls have touched is no more than none.
      if (lineage.sure !== NONE.sure) sure = mix(sure, lineage.sure);
      possible = mix(possible, lineage.possible);
    }
    for (const input of possibleInputs) possible = mix(possible, ofValue(input).possible);
    ofCells.set(cell, { sure, possible });

    const key = keyOf(cell);
    const run = { sure: mix(sure, key), possible: mix(possible, key) };
    for (const value of outputs) {
      const made = value.kind === "import" ? ofImport(value.imports) : run;
      const earlier = ofValue(value.earlier);
      ofValues.set(value, {
        sure: value.kind === "maybe" ? earlier.sure : mix(earlier.sure, made.sure),
        possible: mix(earlier.possible, made.possible),
      });
    }
  }
  return ofCells;
}

/** The same import gives the same module, whichever cell has it and whatever else that cell does. */
function ofImport(imports: string): Lineage {
  const hash = parseInt(fingerprint(imports), 16);
  return { sure: hash, possible: hash };
}

function mix(hash: number, next: number): number {
  const mixed = Math.imul(Math.imul(hash + 0x9e3779b9, 0x85ebca6b) ^ next, 0xc2b2ae35);
  return mixed ^ mixed >>> 15;
}
