/** Goes down the page as a kernel would, and notes which statement's value each use of a name takes. */
import { type Bind, type Body, type Effect, type Read, type Statement, STATES } from "../../python/effects.ts";
import { isSupplied, OFTEN_REPLACED } from "../../python/known_names.ts";
import { Mutations } from "./mutations.ts";
import { type Binding, Namespace } from "./namespace.ts";
import type { CodeCell } from "./program.ts";
import { States } from "./states.ts";
import { type CellRun, LIBRARIES, type TracedStatement } from "./steps.ts";

/** A function that is reached from a place in the cell. */
interface ReachedBody {
  readonly body: Body;
  readonly offset: number;
  /** Given only if it is sure to be called. */
  readonly caller: string | undefined;
}

/** Stands for every name that a star import, `%run` or `exec` may define. Those are the unknown definers. */
export const UNKNOWN = "*";

export class Trace {
  readonly runs: CellRun[] = [];
  readonly #namespace = new Namespace();
  /** The names that something not understood may have defined. */
  readonly guessed: Namespace["guessed"] = this.#namespace.guessed;
  /** How many star imports and the like there are. */
  unknowns = 0;
  hasUnreadable = false;
  readonly #states = new States();
  readonly #mutations = new Mutations(this.#namespace, this.#states);
  #step!: TracedStatement;
  /** The functions that this statement has reached, and the list of those that are yet to be followed. */
  readonly #followed = new Set<Body>();
  #reached: ReachedBody[] = [];
  #position = 0;

  /** Throws `TooMuchCode`. */
  constructor(cells: readonly CodeCell[]) {
    for (const cell of cells) {
      const { settings } = this.#states;
      const run: CellRun = { cell, steps: [], latentInputs: [], settings, missing: [], ambiguous: [] };
      this.runs.push(run);
      this.#states.beginCell();
      for (const statement of cell.source.statements) this.#run(statement, run);
      run.settings = this.#states.settings;
      if (cell.source.reading.kind !== "understood") this.hasUnreadable = true;
    }
  }

  #run({ shape, effects }: Statement, run: CellRun): void {
    this.#step = {
      run,
      position: this.#position++,
      shape,
      inputs: [],
      possibleInputs: [],
      prerequisites: [],
      outputs: [],
      shows: [],
      libraries: 0,
      unseenNames: 0,
    };
    run.steps.push(this.#step);
    if (this.#followed.size > 0) this.#followed.clear();
    for (const effect of effects) {
      this.#apply(effect, undefined);
      if (this.#reached.length === 0) continue;
      // The list grows as calls lead to calls.
      for (const reached of this.#reached) for (const inner of reached.body) this.#apply(inner, reached);
      this.#reached = [];
    }
  }

  #apply(effect: Effect, within: ReachedBody | undefined): void {
    const step = this.#step;
    this.#namespace.spend(1);
    switch (effect.kind) {
      case "read":
        return this.#read(effect, within);
      case "bind":
        return this.#bind(within ? { ...effect, isSure: false } : effect);
      case "store":
      case "method":
        return this.#mutations.mutate(effect, step);
      case "delete":
        return this.#delete(effect.name, effect.isSure && !within);
      case "link":
        return this.#mutations.link(effect, step);
      case "pass":
        return this.#mutations.pass(effect, step);
      case "argument":
        return;
      case "run":
        return this.#follow({ body: effect.body, offset: 0, caller: undefined });
      case "call":
        if (step.shows.length === 0) this.#states.noteCall(step);
        if (!step.shows.includes(effect.shows)) step.shows.push(effect.shows);
        return;
      case "blind":
        return this.#mutations.callBlindly(effect, step);
      case "state":
        if (effect.name === STATES.canvas) this.#mutations.draw(step);
        return this.#states.apply(effect, step);
      case "guess":
        this.guessed.set(effect.name, { name: effect.name, step, kind: "maybe", earlier: undefined });
        return this.#namespace.find(effect.name)?.values.read(step, step.possibleInputs);
      case "unknown":
        this.unknowns++;
        this.#namespace.bindingOf(UNKNOWN).values.write(step, "maybe");
    }
  }

  #read(read: Read, within: ReachedBody | undefined): void {
    const { name } = read;
    const step = this.#step;
    const binding = this.#namespace.bindingOf(name);
    const offset = within?.offset ?? read.offset;
    const isReached = within ? within.caller !== undefined && read.isSure && read.need === "ever" : read.need === "now";
    const caller = isReached && read.isCall && binding.bodies.length === 1 ? within?.caller ?? name : undefined;
    this.#namespace.spend(binding.bodies.length);
    for (const body of binding.bodies) this.#follow({ body, offset, caller });
    // A class of the notebook may mean anything by a key.
    if (!read.isFresh) binding.values.read(step, step.inputs, binding.bodies.length === 0 ? read.keys : undefined);
    if (binding.imports) step.prerequisites.push(...binding.imports.values());
    if (binding.nature === "iterator") this.#mutations.mayChange(name, step);
    if (read.isOwn && !within) return;

    const isSure = binding.exists === "surely";
    const isSuppliedName = !isSure && isSupplied(name);
    if (isSuppliedName || this.unknowns > (isSure ? binding.unknowns : 0)) step.run.ambiguous.push(name);
    if (isSure) return;
    const unknown = this.#namespace.find(UNKNOWN)?.values;
    if (isSuppliedName) return OFTEN_REPLACED.has(name) ? unknown?.read(step, step.prerequisites) : undefined;
    unknown?.read(step, step.possibleInputs);
    const guess = this.guessed.get(name);
    if (guess) step.prerequisites.push(guess);
    if (!isReached || binding.exists !== "no") return;
    step.unseenNames++;
    if (this.unknowns === 0 && !this.guessed.has(name)) {
      step.run.missing.push({ name, offset, caller: within?.caller, isCertain: !this.hasUnreadable });
    }
  }

  #follow(reached: ReachedBody): void {
    if (this.#followed.has(reached.body)) return;
    this.#followed.add(reached.body);
    this.#reached.push(reached);
  }

  #bind({ name, isSure, value: bound }: Bind): void {
    const step = this.#step;
    const binding = this.#namespace.bindingOf(name);
    if (bound.kind === "import" && this.#importsAgain(binding, bound, isSure)) return;
    const from = "of" in bound ? this.#namespace.bindingOf(bound.of) : undefined;
    // An alias runs what its original runs, and an instance its class's methods.
    const inherited = from && (bound.kind === "alias" || from.nature === "class") ? from.bodies : [];
    const bodies = "body" in bound ? [bound.body] : inherited;
    const given = natureOf(bound, from);
    const nature = bound.kind === "updated" ? given : this.#mutations.bind(name, given, isSure, step);
    binding.boundIn = step.run;
    if ("body" in bound) this.#noteDefined(bound.body);
    if (isSure) binding.values.clear();
    const value = binding.values.write(step, bound.kind === "import" ? "import" : "write");
    binding.imports = undefined;
    if (bound.kind === "import") {
      value.imported = { what: `${value.imported?.what ?? ""} ${bound.what}`, repeats: [] };
      if (isSure) binding.imports = new Map([[bound.loads, value]]);
    }
    if (isSure) {
      binding.exists = "surely";
      binding.unknowns = this.unknowns;
      binding.nature = nature;
      binding.bodies = bodies;
      return;
    }
    binding.nature = binding.exists === "no" ? nature : eitherOf(binding.nature, nature);
    if (binding.exists === "no") binding.exists = "maybe";
    if (bodies.length > 0) binding.bodies = [...new Set([...binding.bodies, ...bodies])];
    this.#namespace.spend(binding.bodies.length);
  }

  /** Notes an import. If the name already holds that module, it stays as it is, with all that was done to it. */
  #importsAgain(binding: Binding, { what, loads }: { what: string; loads: string }, isSure: boolean): boolean {
    const step = this.#step;
    this.#states.noteImport(step);
    for (const [library, bit] of Object.entries(LIBRARIES)) if (what.startsWith(library)) step.libraries |= bit;
    const { imports } = binding;
    // `#bind` puts a space before each thing that a statement imports under one name.
    if (!imports || imports.values().next().value?.imported?.what !== ` ${what}`) return false;
    if (!isSure) return true;
    binding.unknowns = this.unknowns;
    const first = imports.get(loads);
    if (first) first.imported?.repeats.push(step);
    else {
      const { name } = binding.values;
      imports.set(loads, { name, step, kind: "import", imported: { what, repeats: [] }, earlier: undefined });
    }
    return true;
  }

  /** A function may be called in ways that are not seen, so the globals that it binds may exist from now on. */
  #noteDefined(body: Body): void {
    const step = this.#step;
    for (const effect of body) {
      if (effect.kind === "bind" && !this.guessed.has(effect.name)) this.guessed.set(effect.name, undefined);
      if (effect.kind === "read") this.#namespace.find(effect.name)?.values.read(step, step.run.latentInputs);
    }
  }

  #delete(name: string, isSure: boolean): void {
    const binding = this.#namespace.bindingOf(name);
    binding.imports = undefined;
    if (isSure) {
      binding.values.clear();
      this.#mutations.unbind(name);
      [binding.exists, binding.bodies] = ["no", []];
    } else if (binding.exists === "surely") binding.exists = "maybe";
    binding.values.write(this.#step, "write");
  }
}

function natureOf({ kind }: Bind["value"], from: Binding | undefined): Binding["nature"] {
  if (kind === "alias") return from && from.nature !== "import" ? from.nature : "data";
  return kind === "result" || kind === "updated" || kind === "function" || kind === "lambda" ? "data" : kind;
}

/** For a name that may have kept the old value or got the new one. */
function eitherOf(old: Binding["nature"], next: Binding["nature"]): Binding["nature"] {
  if (next === "constant") return old;
  return next === "data" && old !== "constant" && old !== "iterator" ? old : next;
}
