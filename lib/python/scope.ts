import type { ArgumentUse } from "./effects.ts";

/** Where a local's object may come from: a global, by its name, or a parameter. */
export type Provenance = string | Omit<ArgumentUse, "kind" | "use">;

/** A scope below the global one. Its sets are complete only when all its code has been walked. */
export class Scope {
  readonly locals: Set<string> = new Set();
  readonly globals: Set<string> = new Set();
  /** The locals that are bound on every way to where the walk is. */
  readonly settled: Set<string> = new Set();
  /** Where the object of each local may come from, at the place that the walk has reached. */
  readonly provenances: Map<string, readonly Provenance[]> = new Map();

  constructor(
    /** `parameters` is the scope of type parameters, which alone can see into the class around it. */
    readonly kind: "function" | "comprehension" | "class" | "parameters",
    readonly parent: Scope | undefined,
    /** How many branches, loops and `try`s are around its own statements. */
    readonly depth: number = 0,
  ) {}

  /** This scope and those whose names it sees, innermost first. */
  *visible(): Generator<Scope> {
    yield this;
    let seesClass = this.kind === "parameters";
    for (let scope = this.parent; scope; scope = scope.parent) {
      if (scope.kind !== "class" || seesClass) yield scope;
      seesClass = false;
    }
  }

  /** Whether Python puts a class's name in front of `name` here, as it does with `__private`. */
  mangles(name: string): boolean {
    if (!name.startsWith("__") || name.endsWith("__")) return false;
    return this.kind === "class" || !!this.parent?.mangles(name);
  }

  /** The scope of which `name`, written in this one, is a local. */
  holderOf(name: string): Scope | undefined {
    for (const scope of this.visible()) {
      if (scope.globals.has(name)) return undefined;
      if (scope.locals.has(name)) return scope;
    }
    return undefined;
  }

  /** Whether `name`, written in this scope, is the global. */
  meansGlobal(name: string): boolean {
    return this.holderOf(name) === undefined;
  }
}
