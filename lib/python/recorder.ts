/** Keeps track of scopes and branches during a walk, and in the end tells the globals from the locals. */
import { type Body, type Bound, type Change, DATA, type Effect, type Need, type Read } from "./effects.ts";
import { PLATFORM_FUNCTIONS } from "./known_names.ts";
import { Scope } from "./scope.ts";

/** A place where a global's name is written. */
export interface Occurrence {
  readonly name: string;
  /** In the source. */
  readonly offset: number;
  readonly form: Form;
  readonly scope: Scope | undefined;
}

/** `imported` is the `a` of `import a`, `package` that of `import a.b`, and `stored` that of `%store a`. */
export type Form = "plain" | "imported" | "package" | "stored";

/** Where the walk is. */
interface Context {
  readonly scope: Scope | undefined;
  /** Receives the effects: the list of the code as a whole, or the body of the outermost function. */
  readonly effects: Effect[];
  /** Receives the effects of functions defined here, if not a body of their own. */
  readonly methods: Effect[] | undefined;
  /** How many branches, loops and `try`s are around. */
  readonly depth: number;
  readonly need: Need;
  readonly onlyReads: boolean;
}

interface Entry {
  effect: Effect;
  readonly context: Context;
  /** Where its name is looked up. */
  readonly scope: Scope | undefined;
}

export class Recorder {
  readonly #effects: Effect[] = [];
  readonly #entries: Entry[] = [];
  readonly #occurrences: { occurrence: Occurrence; seenFrom: Scope | undefined }[] = [];
  /** The globals that are bound on every way to here. */
  readonly #own = new Set<string>();
  /** The same names in order, so that a branch can take its own back. */
  readonly #ownInOrder: string[] = [];
  /** The functions that may have returned by now. */
  readonly #left = new Set<Effect[]>();
  #context: Context = {
    scope: undefined,
    effects: this.#effects,
    methods: undefined,
    depth: 0,
    need: "now",
    onlyReads: false,
  };

  get isTopLevel(): boolean {
    return this.#context.scope === undefined;
  }

  /** Directly, and not in the body of a class there. */
  get isInFunction(): boolean {
    return this.#context.scope?.kind === "function";
  }

  read(name: string, offset: number, { isCall = false, form = "plain" as Form } = {}): void {
    const { scope } = this.#context;
    const need = isCall && PLATFORM_FUNCTIONS.has(name) ? "never" : this.#context.need;
    // A class body reads the global until it has bound the name itself.
    const isEarlyInClass = scope?.kind === "class" && !scope.locals.has(name);
    const seenFrom = isEarlyInClass && !scope.globals.has(name) ? new Scope("function", scope.parent) : scope;
    const isOwn = this.#own.has(name);
    const effect: Read = { kind: "read", name, offset, need, isSure: this.#isSure, isCall, isOwn };
    this.#entries.push({ effect, context: this.#context, scope: seenFrom });
    this.#occurrences.push({ occurrence: { name, offset, form, scope }, seenFrom });
  }

  bind(name: string, offset: number, value: Bound = DATA, form: Form = "plain"): void {
    this.declare(name, offset, form);
    this.add({ kind: "bind", name, offset, isSure: this.#isSure, value });
    if (this.isTopLevel) this.#noteOwn(name);
  }

  /** `name := ...` binds outside the comprehensions around it. */
  bindOutsideComprehensions(name: string, offset: number): void {
    let { scope } = this.#context;
    while (scope?.kind === "comprehension") scope = scope.parent;
    this.#within({ scope }, () => this.bind(name, offset));
  }

  /** `except ... as name`, which is unbound again after the handler. */
  bindDuring(name: string, offset: number, walk: () => void): void {
    this.branch(() => {
      this.declare(name, offset);
      if (this.isTopLevel) this.#noteOwn(name);
      walk();
    });
  }

  /** Makes the name a local without giving it a value, as `x: int` does. */
  declare(name: string, offset: number, form: Form = "plain"): void {
    this.declareLocal(name);
    const { scope } = this.#context;
    this.#occurrences.push({ occurrence: { name, offset, form, scope }, seenFrom: scope });
  }

  /** A parameter, or a `nonlocal` name. */
  declareLocal(name: string): void {
    this.#context.scope?.locals.add(name);
  }

  declareGlobal(name: string, offset: number): void {
    this.#context.scope?.globals.add(name);
    this.declare(name, offset);
  }

  change(kind: Change["kind"], name: string): void {
    if (kind === "delete" && this.isTopLevel) this.#own.delete(name);
    if (kind === "delete") this.declareLocal(name);
    this.add({ kind, name, isSure: this.#isSure });
  }

  add(effect: Effect): void {
    const context = this.#context;
    if (!context.onlyReads) this.#entries.push({ effect, context, scope: context.scope });
  }

  /** For what must count from here on, even if it is in a function. */
  addAtTopLevel(effect: Effect): void {
    this.#entries.push({ effect, context: { ...this.#context, effects: this.#effects }, scope: undefined });
  }

  /** What follows in this function may not be reached. */
  mayLeave(): void {
    if (this.#context.effects !== this.#effects) this.#left.add(this.#context.effects);
  }

  /** Code that may not run. */
  branch(walk: () => void): void {
    const known = this.#ownInOrder.length;
    this.#within({ depth: this.#context.depth + 1 }, walk);
    for (const name of this.#ownInOrder.splice(known)) this.#own.delete(name);
  }

  /** In a branch of a loop's body, a name may come from a later line of an earlier round. */
  loop(walk: () => void): void {
    const [first, depth] = [this.#entries.length, this.#context.depth + 1];
    this.branch(walk);
    const entries = this.#entries.slice(first);
    const bound = new Set<string>();
    entries.forEach(({ effect }, at) => {
      const previous = entries[at - 1]?.effect;
      // `n += 1` cannot be the first to bind `n`.
      const isUpdate = effect.kind === "bind" && previous?.kind === "read" && previous.name === effect.name;
      if (effect.kind === "bind" && !isUpdate) bound.add(effect.name);
    });
    for (const entry of entries) {
      const { effect, context } = entry;
      if (effect.kind !== "read" || effect.need !== "now" || context.depth <= depth) continue;
      if (bound.has(effect.name)) entry.effect = { ...effect, need: "never" };
    }
  }

  /** Code whose names are needed no sooner than `need`. */
  needing(need: Exclude<Need, "now">, walk: () => void): void {
    this.#within({ need: this.#context.need === "never" ? "never" : need }, walk);
  }

  /** A scope whose code runs on the spot. */
  inScope(kind: "comprehension" | "parameters", walk: () => void): void {
    this.#within({ scope: new Scope(kind, this.#context.scope) }, walk);
  }

  /** Code that runs on the spot and leaves nothing behind. */
  measuring(walk: () => void): void {
    this.#within({ scope: new Scope("function", this.#context.scope), onlyReads: true }, walk);
  }

  /** Returns what the methods do. It is filled in by `finish`. */
  inClass(walk: () => void): Body {
    const body: Effect[] = [];
    const scope = new Scope("class", this.#context.scope);
    this.#within({ scope, methods: this.#context.methods ?? body }, walk);
    return body;
  }

  /** Returns what a call does, which is nothing if that counts for a function or class around this one. */
  inFunction(walk: () => void): Body {
    const body: Effect[] = [];
    const { scope, methods, need } = this.#context;
    const effects = methods ?? body;
    this.#within({
      scope: new Scope("function", scope),
      effects,
      methods: effects,
      depth: methods ? 1 : 0,
      need: need === "never" ? "never" : "ever",
    }, walk);
    return body;
  }

  finish(): { effects: Effect[]; occurrences: Occurrence[] } {
    for (const { effect, context, scope } of this.#entries) {
      if (!scope || !("name" in effect) || scope.meansGlobal(effect.name)) context.effects.push(effect);
    }
    const occurrences = this.#occurrences.filter(({ occurrence, seenFrom }) =>
      seenFrom?.meansGlobal(occurrence.name) ?? true
    ).map(({ occurrence }) => occurrence);
    return { effects: this.#effects, occurrences };
  }

  get #isSure(): boolean {
    return this.#context.depth === 0 && !this.#left.has(this.#context.effects);
  }

  #noteOwn(name: string): void {
    if (this.#own.has(name)) return;
    this.#own.add(name);
    this.#ownInOrder.push(name);
  }

  #within(changes: Partial<Context>, walk: () => void): void {
    const outer = this.#context;
    this.#context = { ...outer, ...changes };
    walk();
    this.#context = outer;
  }
}
