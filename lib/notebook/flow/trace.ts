/** Goes down the page as a kernel would, and notes which statement's value each use of a name takes. */
import { withCommas } from "../../text/excerpts.ts";
import {
  type Bind,
  type BlindCall,
  type Body,
  type Effect,
  type Mutation,
  type ObjectLink,
  type Pass,
  type Read,
  type Receiver,
  type Statement,
  STATES,
  type StateUse,
} from "../../python/effects.ts";
import { isSupplied } from "../../python/known_names.ts";
import { type CodeCell, TooMuchCode } from "./program.ts";
import { Sharing } from "./sharing.ts";
import { States } from "./states.ts";
import { type CellRun, LIBRARIES, type TracedStatement, type Value, ValueChain } from "./steps.ts";

interface Binding {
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

/** A function that is reached from a place in the cell. */
interface ReachedBody {
  readonly body: Body;
  readonly offset: number;
  /** Given only if it is sure to be called. */
  readonly caller: string | undefined;
}

/** Functions that call functions make the work quadratic at worst. Notebooks that people write need a thousandth. */
const MOST_EFFECTS = 3_000_000;
/** Making a value takes about as long as this many other steps. */
const COST_OF_VALUE = 10;
const MODULES_CHANGE: StateUse = { kind: "state", name: STATES.modules, use: "change" };
/** The name of all that unknown definers define. */
export const UNKNOWN = "*";

export class Trace {
  readonly runs: CellRun[] = [];
  /** The names that something not understood may have defined, each with the last such guess. */
  readonly guessed: Map<string, Value | undefined> = new Map();
  /** How many star imports and the like there are. */
  unknowns = 0;
  hasUnreadable = false;
  readonly #bindings = new Map<string, Binding>();
  readonly #sharing = new Sharing((work) => this.#spend(work));
  readonly #states = new States();
  #step!: TracedStatement;
  /** The functions that this statement has reached, and the list of those that are yet to be followed. */
  readonly #followed = new Set<Body>();
  #reached: ReachedBody[] = [];
  /** The names whose next binding gives them a part of a figure. */
  readonly #nextFigures = new Set<string>();
  /** The name of the last figure that this cell has bound, on which pyplot then draws. */
  #figure: string | undefined;
  #position = 0;
  #work = 0;

  /** Throws `TooMuchCode`. */
  constructor(cells: readonly CodeCell[]) {
    for (const cell of cells) {
      const { settings } = this.#states;
      const run: CellRun = { cell, steps: [], latentInputs: [], settings, missing: [], ambiguous: [] };
      this.runs.push(run);
      this.#states.beginCell();
      this.#figure = undefined;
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
    this.#spend(1);
    switch (effect.kind) {
      case "read":
        return this.#read(effect, within);
      case "bind":
        return this.#bind(within ? { ...effect, isSure: false } : effect);
      case "store":
      case "method":
        return this.#mutate(effect);
      case "delete":
        return this.#delete(effect.name, effect.isSure && !within);
      case "link":
        return this.#link(effect);
      case "pass":
        return this.#pass(effect);
      case "argument":
        return;
      case "run":
        return this.#follow({ body: effect.body, offset: 0, caller: undefined });
      case "call":
        if (step.shows.length === 0) this.#states.noteCall(step);
        if (!step.shows.includes(effect.shows)) step.shows.push(effect.shows);
        return;
      case "blind":
        return this.#callBlindly(effect);
      case "state":
        if (effect.name === STATES.canvas && this.#figure) this.#mayChange(this.#figure);
        return this.#states.apply(effect, step);
      case "guess":
        this.guessed.set(effect.name, { name: effect.name, step, kind: "maybe", earlier: undefined });
        return this.#bindings.get(effect.name)?.values.read(step, step.possibleInputs);
      case "unknown":
        this.unknowns++;
        this.#bindingOf(UNKNOWN).values.write(step, "maybe");
    }
  }

  #read(read: Read, within: ReachedBody | undefined): void {
    const { name } = read;
    const step = this.#step;
    const binding = this.#bindingOf(name);
    const offset = within?.offset ?? read.offset;
    const isReached = within ? within.caller !== undefined && read.isSure && read.need === "ever" : read.need === "now";
    const caller = isReached && read.isCall && binding.bodies.length === 1 ? within?.caller ?? name : undefined;
    this.#spend(binding.bodies.length);
    for (const body of binding.bodies) this.#follow({ body, offset, caller });
    // A class of the notebook may mean anything by a key.
    if (!read.isFresh) binding.values.read(step, step.inputs, binding.bodies.length === 0 ? read.keys : undefined);
    for (const imported of binding.imports?.values() ?? []) step.prerequisites.push(imported);
    if (binding.nature === "iterator") this.#mayChange(name);
    if (read.isOwn && !within) return;

    const isSure = binding.exists === "surely";
    const isSuppliedName = !isSure && isSupplied(name);
    if (isSuppliedName || this.unknowns > (isSure ? binding.unknowns : 0)) step.run.ambiguous.push(name);
    if (isSure) return;
    // A star import may replace a builtin, as NumPy's does with `sum`.
    this.#bindings.get(UNKNOWN)?.values.read(step, isSuppliedName ? step.prerequisites : step.possibleInputs);
    if (isSuppliedName) return;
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
    const binding = this.#bindingOf(name);
    if (bound.kind === "import" && this.#importsAgain(binding, bound, isSure)) return;
    const from = "of" in bound ? this.#bindingOf(bound.of) : undefined;
    // An alias runs what its original runs, and an instance its class's methods.
    const inherited = from && (bound.kind === "alias" || from.nature === "class") ? from.bodies : [];
    const bodies = "body" in bound ? [bound.body] : inherited;
    const nature = this.#nextFigures.delete(name) ? "figure" : natureOf(bound, from);
    binding.boundIn = step.run;
    if (nature === "figure") {
      this.#figure = name;
      this.#states.noteFigure(step);
    }
    if ("body" in bound) this.#noteDefined(bound.body);
    if (bound.kind !== "updated") this.#sharing.bind(name, step.position, isSure);
    if (isSure) binding.values.clear();
    const value = binding.values.write(step, bound.kind === "import" ? "import" : "write");
    binding.imports = undefined;
    if (bound.kind === "import") {
      value.imported = { what: `${value.imported?.what ?? ""} ${bound.what}`, repeats: [] };
      if (isSure) binding.imports = new Map([[bound.loads, value]]);
    }
    if (isSure) {
      [binding.exists, binding.unknowns, binding.nature, binding.bodies] = ["surely", this.unknowns, nature, bodies];
      return;
    }
    if (binding.exists === "no") [binding.exists, binding.nature] = ["maybe", nature];
    else if (nature !== "constant" && (binding.nature === "constant" || nature !== "data")) binding.nature = nature;
    if (bodies.length > 0) binding.bodies = [...new Set([...binding.bodies, ...bodies])];
    this.#spend(binding.bodies.length);
  }

  /** Notes an import. If the name already holds that module, it stays as it is, with all that was done to it. */
  #importsAgain(binding: Binding, { what, loads }: { what: string; loads: string }, isSure: boolean): boolean {
    const step = this.#step;
    this.#states.noteImport(step);
    for (const [library, bit] of Object.entries(LIBRARIES)) if (what.startsWith(library)) step.libraries |= bit;
    const { imports } = binding;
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
      if (effect.kind === "read") this.#bindings.get(effect.name)?.values.read(step, step.run.latentInputs);
    }
  }

  #link({ name, other, relation, label, through, awaitsBind, isFresh }: ObjectLink): void {
    if (through && this.#bindingOf(through.callee).nature !== "class" && !this.#does("return", through)) return;
    const { nature } = this.#bindingOf(other);
    if (nature === "import" || nature === "constant" || (relation === "drawn" && nature !== "figure")) return;
    if (nature === "figure" && awaitsBind && !through) this.#nextFigures.add(name);
    const use = { name: other, position: this.#step.position, isFresh };
    // Each thing that is drawn is a new part of its figure.
    const tie = relation === "drawn" ? { kind: "part" as const, label: name } : { kind: relation, label };
    this.#sharing.link(name, tie, use, awaitsBind);
  }

  #mutate({ kind, name, key, reader, isDeep = false, isFresh = false }: Mutation): void {
    const step = this.#step;
    const binding = this.#bindingOf(name);
    if (kind === "store" && binding.nature === "import") this.#states.apply(MODULES_CHANGE, step);
    if (kind === "method" && !this.#mayBeChanged(binding, reader)) return;
    const certainty = kind === "store" ? "write" : "maybe";
    binding.values.write(step, certainty, key);
    const reached = this.#sharing.reachedBy({ name, position: step.position, isFresh }, isDeep);
    if (!reached) return;
    this.#spend((reached.same.size + reached.overlapping.size) * COST_OF_VALUE);
    for (const alias of reached.same) this.#bindingOf(alias).values.write(step, certainty, key);
    for (const other of reached.overlapping) {
      if (!reached.same.has(other)) this.#bindingOf(other).values.write(step, "maybe");
    }
  }

  /** A method that usually only reads still draws on a figure, and the notebook's own class may mean it otherwise. */
  #mayBeChanged({ nature, values, bodies }: Binding, reader: string | undefined): boolean {
    if (nature === "import" || !(values.latest || this.guessed.has(values.name))) return false;
    if (reader === undefined || nature === "figure") return true;
    return bodies.some((body) =>
      body.some((effect) =>
        effect.kind === "argument" && effect.owner === reader && effect.position === 0 && effect.use !== "return"
      )
    );
  }

  #pass({ name, to }: Pass): void {
    const { nature } = this.#bindingOf(name);
    if (nature === "figure" || (nature !== "constant" && this.#does("change", to))) this.#mayChange(name);
  }

  /**
   * A library's function that is called for its effect may change the library, or its first argument. That is followed
   * only for what the same cell goes on to do or has bound, since most such calls change neither.
   */
  #callBlindly({ name, subject }: BlindCall): void {
    const callee = this.#bindingOf(name);
    if (callee.nature !== "import" && callee.values.latest) return;
    this.#states.apply(MODULES_CHANGE, this.#step);
    const { nature, boundIn } = this.#bindingOf(subject ?? name);
    if (subject && boundIn === this.#step.run && nature !== "constant") this.#mayChange(subject);
  }

  #mayChange(name: string): void {
    this.#mutate({ kind: "method", name, isSure: false, isDeep: true });
  }

  /** Whether a function of the notebook may change, or return, this argument. */
  #does(wanted: "change" | "return", { callee, parameter }: Receiver, seen = new Set<Effect>()): boolean {
    const { bodies, nature } = this.#bindingOf(callee);
    for (const body of nature === "class" ? [] : bodies) {
      this.#spend(body.length);
      for (const effect of body) {
        if (effect.kind !== "argument" || seen.has(effect)) continue;
        const { position, keyword, use } = effect;
        if (position !== parameter && keyword !== parameter) continue;
        if (use === wanted) return true;
        if (wanted === "change" && typeof use === "object" && this.#does(wanted, use, seen.add(effect))) return true;
      }
    }
    return false;
  }

  #delete(name: string, isSure: boolean): void {
    const binding = this.#bindingOf(name);
    binding.imports = undefined;
    if (isSure) {
      binding.values.clear();
      this.#sharing.unbind(name);
      [binding.exists, binding.bodies] = ["no", []];
    } else if (binding.exists === "surely") binding.exists = "maybe";
    binding.values.write(this.#step, "write");
  }

  #bindingOf(name: string): Binding {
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

  #spend(work: number): void {
    if ((this.#work += work) > MOST_EFFECTS) {
      throw new TooMuchCode(`following its calls is past the limit of ${withCommas(MOST_EFFECTS)} steps`);
    }
  }
}

function natureOf({ kind }: Bind["value"], from: Binding | undefined): Binding["nature"] {
  if (kind === "alias") return from && from.nature !== "import" ? from.nature : "data";
  return kind === "result" || kind === "updated" || kind === "function" || kind === "lambda" ? "data" : kind;
}
