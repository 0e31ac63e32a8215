/** Keeps track of scopes and branches during a walk, and in the end tells the globals from the locals. */
import { fingerprintNumber } from "../text/fingerprint.ts";
import {
  type Body,
  type Bound,
  DATA,
  type Effect,
  type Mutation,
  type Need,
  type Read,
  type Receiver,
  type Statement,
} from "./effects.ts";
import { PLATFORM_FUNCTIONS } from "./known_names.ts";
import type { Share } from "./objects.ts";
import { type Provenance, Scope } from "./scope.ts";

/** A place where a global's name is written. */
export interface Occurrence {
  readonly name: string;
  /** In the source. */
  readonly offset: number;
  readonly form: NameForm;
  readonly scope: Scope | undefined;
}

/**
 * `imported` is the `a` of `import a`, `package` that of `import a.b`, `stored` that of `%store a`, and `printed` that
 * of `f"{a=}"`. A `wavering` name is read in a class body that may or may not have bound it by then.
 */
export type NameForm = "plain" | "imported" | "package" | "stored" | "printed" | "wavering";

interface ReadDetails {
  readonly isCall?: boolean;
  /** It is the `a` of `a += 1`. */
  readonly isUpdate?: boolean;
  readonly form?: NameForm;
  readonly keys?: readonly string[];
}

/** A statement whose walk may not be over. */
interface OpenStatement {
  spelling: string;
  readonly effects: Effect[];
}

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
  readonly form: NameForm;
}

interface RecordedEffect {
  effect: Effect;
  readonly context: Context;
  /** Where its name is looked up. */
  readonly scope: Scope | undefined;
  readonly statement: OpenStatement;
}

export class Recorder {
  readonly #effects: Effect[] = [];
  readonly #statements: OpenStatement[] = [];
  readonly #entries: RecordedEffect[] = [];
  readonly #occurrences: Occurrence[] = [];
  /**
   * The reads in class bodies, which take the global for as long as the class has not bound the name. Each has whether
   * it runs once, and before any such binding.
   */
  readonly #classReads = new Map<Occurrence, boolean>();
  /** The globals that are bound on every way to here, each with the last statement that did so. */
  readonly #own = new Map<string, OpenStatement | undefined>();
  /** What `#own` had before each of its changes, so that a branch can take its own back. */
  readonly #formerlyOwn: [string, OpenStatement | undefined][] = [];
  /** For the locals that are about to be bound. */
  readonly #awaited = new Map<string, Provenance[]>();
  /** The functions that may have returned by now. */
  readonly #left = new Set<Effect[]>();
  #context: Context = {
    scope: undefined,
    effects: this.#effects,
    methods: undefined,
    depth: 0,
    need: "now",
    onlyReads: false,
    form: "plain",
  };

  get isTopLevel(): boolean {
    return this.#context.scope === undefined;
  }

  /** Directly, and not in the body of a class there. */
  get isInFunction(): boolean {
    return this.#context.scope?.kind === "function";
  }

  /** What is recorded from here on belongs to a new statement. */
  beginStatement(): void {
    this.#statements.push({ spelling: "", effects: [] });
  }

  /** Adds to what tells this statement from others. */
  spell(text: string): void {
    this.#statement.spelling += text;
  }

  read(name: string, offset: number, options: ReadDetails = {}): void {
    const { scope, depth } = this.#context;
    const { isCall = false, form = this.#context.form, keys } = options;
    const occurrence = { name, offset, form, scope };
    let need = isCall && PLATFORM_FUNCTIONS.has(name) ? "never" : this.#context.need;
    let seenFrom = scope;
    if (scope?.kind === "class" && !scope.settled.has(name) && !scope.globals.has(name)) {
      if (scope.locals.has(name)) need = "never";
      this.#classReads.set(occurrence, !scope.locals.has(name) && depth === scope.depth && !options.isUpdate);
      seenFrom = new Scope("function", scope.parent);
    } else this.#occurrences.push(occurrence);
    const [isOwn, isFresh] = [this.#own.get(name) !== undefined, this.#isFresh(name)];
    const effect: Read = { kind: "read", name, offset, need, isSure: this.#isSure, isCall, isOwn, isFresh, keys };
    this.#entries.push({ effect, context: this.#context, scope: seenFrom, statement: this.#statement });
  }

  bind(name: string, offset: number, value: Bound = DATA, form: NameForm = "plain"): void {
    const { scope, depth } = this.#context;
    this.declare(name, offset, form);
    this.add({ kind: "bind", name, offset, isSure: this.#isSure, value });
    if (!scope) return this.#noteOwn(name);
    const isReplaced = depth === scope.depth && value.kind !== "updated";
    const kept = isReplaced ? [] : scope.provenances.get(name) ?? [];
    scope.provenances.set(name, [...new Set([...kept, ...this.#awaited.get(name) ?? []])]);
    this.#awaited.delete(name);
    if (depth === scope.depth) scope.settled.add(name);
  }

  /** Says what the name will share once it is bound, which must follow. */
  linkNext(name: string, shares: readonly Share[]): void {
    const { scope } = this.#context;
    if (!scope || scope.globals.has(name)) return this.#link(name, shares, true);
    const reached = shares.filter(({ relation, through }) => !through && relation !== "holds" && relation !== "drawn");
    this.#awaited.set(name, reached.flatMap(({ other }) => this.#provenancesOf(other)));
  }

  /** Says what the name's present object has come to share. */
  link(name: string, shares: readonly Share[]): void {
    if (!this.#isLocal(name)) this.#link(name, shares, false);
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
  declare(name: string, offset: number, form: NameForm = "plain"): void {
    this.declareLocal(name);
    this.#occurrences.push({ name, offset, form, scope: this.#context.scope });
  }

  /** The parameters of the function `owner`, in order. */
  declareParameters(owner: string, keywords: readonly string[]): void {
    const scope = this.#context.scope!;
    const isOutermost = !scope.parent || (scope.parent.kind === "class" && !scope.parent.parent);
    for (const [position, keyword] of keywords.entries()) {
      scope.locals.add(keyword);
      if (isOutermost) scope.provenances.set(keyword, [{ owner, position, keyword }]);
    }
  }

  /** A name that is no global here, whether or not it gets a value. */
  declareLocal(name: string): void {
    this.#context.scope?.locals.add(name);
  }

  declareGlobal(name: string, offset: number): void {
    this.#context.scope?.globals.add(name);
    this.declare(name, offset);
  }

  delete(name: string): void {
    if (this.isTopLevel) this.#own.delete(name);
    this.#context.scope?.settled.delete(name);
    this.add({ kind: "delete", name, isSure: this.#isSure });
  }

  /** A change to a local's object is one that may reach the globals and arguments that it comes from. */
  change(change: Omit<Mutation, "isSure">): void {
    const { name, reader } = change;
    if (!this.#isLocal(name)) return this.add({ ...change, isSure: this.#isSure, isFresh: this.#isFresh(name) });
    for (const from of reader === undefined ? this.#provenancesOf(name) : []) {
      if (typeof from === "string") this.add({ kind: "method", name: from, isSure: false, isDeep: true });
      else this.add({ kind: "argument", ...from, use: "change" });
    }
  }

  pass(name: string, to: Receiver): void {
    if (this.#isLocal(to.callee)) return;
    for (const from of this.#provenancesOf(name)) {
      this.add(typeof from === "string" ? { kind: "pass", name: from, to } : { kind: "argument", ...from, use: to });
    }
  }

  noteReturned(shares: readonly Share[]): void {
    for (const from of shares.flatMap(({ other, through }) => through ? [] : this.#provenancesOf(other))) {
      if (typeof from !== "string") this.add({ kind: "argument", ...from, use: "return" });
    }
  }

  callBlindly(name: string, subject: string | undefined): void {
    this.add({ kind: "blind", name, subject: subject !== undefined && !this.#isLocal(subject) ? subject : undefined });
  }

  add(effect: Effect): void {
    const context = this.#context;
    if (!context.onlyReads) this.#entries.push({ effect, context, scope: context.scope, statement: this.#statement });
  }

  /** Records an effect that counts from here on, even if it stands in a function. */
  addAtTopLevel(effect: Effect): void {
    const context = { ...this.#context, effects: this.#effects };
    this.#entries.push({ effect, context, scope: undefined, statement: this.#statement });
  }

  /** What follows in this function may not be reached. */
  mayLeave(): void {
    if (this.#context.effects !== this.#effects) this.#left.add(this.#context.effects);
  }

  /** Code that may not run. */
  branch(walk: () => void): void {
    const known = this.#formerlyOwn.length;
    this.#within({ depth: this.#context.depth + 1 }, walk);
    for (const [name, statement] of this.#formerlyOwn.splice(known).reverse()) {
      // A name that the branch has deleted stays in doubt.
      if (this.#own.has(name)) this.#own.set(name, statement);
    }
  }

  /** In a branch of a loop's body, a name may come from a later line of an earlier round. */
  loop(walk: () => void): void {
    const [first, depth] = [this.#entries.length, this.#context.depth + 1];
    this.branch(walk);
    const entries = this.#entries.slice(first);
    const bound = new Set<string>();
    for (const { effect } of entries) {
      // `n += 1` cannot be the first to bind `n`.
      if (effect.kind === "bind" && effect.value.kind !== "updated") bound.add(effect.name);
    }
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

  /** Code whose own text is printed. */
  printing(walk: () => void): void {
    this.#within({ form: "printed" }, walk);
  }

  /** A scope whose code runs on the spot. */
  inScope<Result>(kind: "comprehension" | "parameters", walk: () => Result): Result {
    return this.#within({ scope: new Scope(kind, this.#context.scope) }, walk);
  }

  /** Code that runs on the spot and leaves nothing behind. */
  measuring(walk: () => void): void {
    this.#within({ scope: new Scope("function", this.#context.scope), onlyReads: true }, walk);
  }

  /** Returns what the methods do. It is filled in by `finish`. */
  inClass(walk: () => void): Body {
    const body: Effect[] = [];
    const scope = new Scope("class", this.#context.scope, this.#context.depth);
    this.#within({ scope, methods: this.#context.methods ?? body }, walk);
    return body;
  }

  /** Returns what a call does, which is nothing if that counts for a function or class around this one. */
  inFunction(walk: () => void): Body {
    const body: Effect[] = [];
    const { scope, methods, need } = this.#context;
    const effects = methods ?? body;
    this.#within({
      scope: new Scope("function", scope, methods ? 1 : 0),
      effects,
      methods: effects,
      depth: methods ? 1 : 0,
      need: need === "never" ? "never" : "ever",
    }, walk);
    return body;
  }

  finish(): { statements: Statement[]; effects: Effect[]; occurrences: Occurrence[] } {
    for (const { effect, context, scope, statement } of this.#entries) {
      if (scope && "name" in effect && !scope.meansGlobal(effect.name)) continue;
      context.effects.push(effect);
      if (context.effects === this.#effects) statement.effects.push(effect);
    }
    const occurrences = this.#occurrences.filter(({ name, scope }) => scope?.meansGlobal(name) ?? true);
    for (const [read, isFirst] of this.#classReads) {
      const { name, scope } = read;
      // Where the class binds the name too, Python looks past the functions around it.
      if (scope!.locals.has(name)) occurrences.push(isFirst ? read : { ...read, form: "wavering" });
      else if (scope!.meansGlobal(name)) occurrences.push(read);
    }
    const statements = this.#statements.map(({ spelling, effects }) => ({
      shape: fingerprintNumber(spelling) | 0,
      effects,
    }));
    return { statements, effects: this.#effects, occurrences };
  }

  get #statement(): OpenStatement {
    return this.#statements.at(-1)!;
  }

  get #isSure(): boolean {
    return this.#context.depth === 0 && !this.#left.has(this.#context.effects);
  }

  #isFresh(name: string): boolean {
    return this.#context.effects === this.#effects && this.#own.get(name) === this.#statement;
  }

  /** As far as the walk has come, which is enough where the name already has a value. */
  #isLocal(name: string): boolean {
    return this.#context.scope?.holderOf(name) !== undefined;
  }

  #provenancesOf(name: string): readonly Provenance[] {
    const holder = this.#context.scope?.holderOf(name);
    return holder ? holder.provenances.get(name) ?? [] : [name];
  }

  #link(name: string, shares: readonly Share[], awaitsBind: boolean): void {
    for (const { other, relation, label, through } of shares) {
      for (const from of this.#provenancesOf(other)) {
        if (typeof from !== "string") continue;
        this.add({
          kind: "link",
          name,
          other: from,
          relation,
          label,
          through,
          awaitsBind,
          isFresh: this.#isFresh(from),
        });
      }
    }
  }

  #noteOwn(name: string): void {
    this.#formerlyOwn.push([name, this.#own.get(name)]);
    this.#own.set(name, this.#statement);
  }

  #within<Result>(changes: Partial<Context>, walk: () => Result): Result {
    const outer = this.#context;
    this.#context = { ...outer, ...changes };
    const result = walk();
    this.#context = outer;
    return result;
  }
}
