/** A scope below the global one. Its sets are complete only when all its code has been walked. */
export class Scope {
  readonly locals: Set<string> = new Set();
  readonly globals: Set<string> = new Set();

  constructor(
    /** `parameters` is the scope of type parameters, which alone can see into the class around it. */
    readonly kind: "function" | "comprehension" | "class" | "parameters",
    readonly parent: Scope | undefined,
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

  /** Whether `name`, written in this scope, is the global. */
  meansGlobal(name: string): boolean {
    for (const scope of this.visible()) {
      if (scope.globals.has(name)) return true;
      if (scope.locals.has(name)) return false;
    }
    return true;
  }
}
