/** What a trace finds: which statement's value each use of a name takes. */
import type { Shown } from "../../python/effects.ts";
import type { CodeCell } from "./program.ts";

/** What one statement left in a name, or in state that has none. */
export interface Value {
  readonly name: string;
  readonly step: TracedStatement;
  /** `maybe` is a method call or the like, which need not have changed anything. */
  kind: "import" | "write" | "maybe";
  /** Of an import: what it gives, and the later statements that import the same again. */
  imported?: { readonly what: string; readonly repeats: TracedStatement[] };
  /** What was there before, unless this has surely replaced it. */
  earlier: Value | undefined;
}

export interface TracedStatement {
  readonly run: CellRun;
  /** Counts through all the statements of the trace. */
  readonly position: number;
  readonly shape: number;
  /** The values of earlier statements that it reads, through the functions that it calls too. */
  readonly inputs: Value[];
  /** Those that it may read, for all that can be told. */
  readonly possibleInputs: Value[];
  /** Those without which it may run otherwise, though a change to them is too unlikely to matter for an alarm. */
  readonly prerequisites: Value[];
  readonly outputs: Value[];
  /** What its calls show. */
  readonly shows: Shown[];
  /** The libraries that went into what it reads, as bits of `LIBRARIES`. */
  libraries: number;
  /** How many of its reads are of names that nothing above is seen to define. */
  unseenNames: number;
}

export interface CellRun {
  readonly cell: CodeCell;
  readonly steps: TracedStatement[];
  /** The values that the functions which it defines would read if they were called now. */
  readonly latentInputs: Value[];
  /** The display settings as it leaves them, by name. */
  settings: ReadonlyMap<string, Value>;
  /** The names that it needs, and that nothing above is seen to define. */
  readonly missing: Missing[];
  /** The names that it reads and that may be a builtin's, a platform's or an unknown definer's. */
  readonly ambiguous: string[];
}

export interface Missing {
  readonly name: string;
  /** The offset of the use in the cell, or of the call that leads to it. */
  readonly offset: number;
  /** The function whose call needs the name. */
  readonly caller: string | undefined;
  /** False below a cell that cannot be read, though that does not have the word. */
  readonly isCertain: boolean;
}

/** A bit for each library whose display settings apply only to its own objects. */
export const LIBRARIES = { pandas: 1, numpy: 2 } as const;

/** The values that a name has had since it was last replaced. They are also kept apart by column or entry. */
export class ValueChain {
  #latest: Value | undefined;
  /** Leaves out the changes that touched only one key. */
  #latestOfWhole: Value | undefined;
  #latestByKey: Map<string, Value> | undefined;

  constructor(readonly name: string) {}

  get latest(): Value | undefined {
    return this.#latest;
  }

  /** A statement leaves one value in a name, of the surest kind among all that it does to it. */
  write(step: TracedStatement, kind: Value["kind"], key?: string): Value {
    const isUndivided = this.#latest === this.#latestOfWhole;
    this.#latest = this.#after(this.#latest, step, kind);
    if (key !== undefined) {
      this.#latestByKey ??= new Map();
      this.#latestByKey.set(key, this.#after(this.#latestByKey.get(key), step, kind));
    } else this.#latestOfWhole = isUndivided ? this.#latest : this.#after(this.#latestOfWhole, step, kind);
    return this.#latest;
  }

  clear(): void {
    this.#latest = this.#latestOfWhole = this.#latestByKey = undefined;
  }

  /** Adds to `inputs` what earlier statements have left, under these keys if there are any. */
  read(step: TracedStatement, inputs: Value[], keys?: readonly string[]): void {
    take(keys ? this.#latestOfWhole : this.#latest, step, inputs);
    if (keys && this.#latestByKey) {
      for (const key of keys) take(this.#latestByKey.get(key), step, inputs);
    }
  }

  #after(earlier: Value | undefined, step: TracedStatement, kind: Value["kind"]): Value {
    if (earlier?.step === step) {
      if (kind !== "maybe" && kind !== earlier.kind) earlier.kind = "write";
      return earlier;
    }
    const value: Value = { name: this.name, step, kind, earlier };
    step.outputs.push(value);
    return value;
  }
}

function take(value: Value | undefined, step: TracedStatement, inputs: Value[]): void {
  const outside = value?.step === step ? value.earlier : value;
  if (!outside) return;
  inputs.push(outside);
  step.libraries |= outside.step.libraries;
}
