/** Goes down the page as a kernel would, and notes which cell's value each use of a name takes. */
import { withCommas } from "../../text/excerpts.ts";
import type { Bind, Body, Change, Effect, Read } from "../../python/effects.ts";
import { isSupplied } from "../../python/known_names.ts";
import { type CodeCell, TooMuchCode } from "./program.ts";

/** What one cell left in a name. */
export interface Value {
  readonly step: Step;
  /** `maybe` is a method call, which need not have changed anything. */
  kind: "import" | "write" | "maybe";
  /** What was imported. */
  imports: string;
  /** What was in the name before, unless this has surely replaced it. */
  earlier: Value | undefined;
}

/** One cell's run. */
export interface Step {
  readonly cell: CodeCell;
  /** The values of earlier cells that it reads, through the functions that it calls too. */
  readonly inputs: Value[];
  /** Those that it may read, for all that can be told. */
  readonly possibleInputs: Value[];
  /** Those that the functions which it defines would read if they were called now. */
  readonly latentInputs: Value[];
  readonly outputs: Value[];
  /** The names that it needs, and that nothing above is seen to define. */
  readonly missing: Missing[];
  /** The names that it reads and that may be a builtin's, a platform's or an unknown definer's. */
  readonly ambiguous: string[];
}

export interface Missing {
  readonly name: string;
  /** Of the use in the cell, or of the call that leads to it. */
  readonly offset: number;
  /** The function whose call needs the name. */
  readonly caller: string | undefined;
  /** False below a cell that cannot be read, though that does not have the word. */
  readonly isCertain: boolean;
}

interface Binding {
  value: Value | undefined;
  exists: "surely" | "maybe" | "no";
  /** How many unknown definers had run when it was last bound for sure. */
  unknowns: number;
  isImported: boolean;
  isClass: boolean;
  /** What may run when the name is used. */
  bodies: readonly Body[];
}

/** A function that is reached from a place in the cell. */
interface Call {
  readonly body: Body;
  readonly offset: number;
  /** Given only if it is sure to be called. */
  readonly caller: string | undefined;
}

/** Functions that call functions make the work quadratic at worst. Notebooks that people write need a thousandth. */
const MOST_EFFECTS = 3_000_000;
/** Stands for all that unknown definers define. */
const UNKNOWN = "*";

export class Trace {
  readonly steps: Step[] = [];
  /** The names that something not understood may have defined. */
  readonly guessed: Set<string> = new Set();
  /** How many star imports and the like there are. */
  unknowns = 0;
  hasUnreadable = false;
  readonly #bindings = new Map<string, Binding>();
  #step!: Step;
  readonly #followed = new Set<Body>();
  #work = 0;

  /** Throws `TooMuchCode`. */
  constructor(cells: readonly CodeCell[]) {
    for (const cell of cells) this.#run(cell);
  }

  #run(cell: CodeCell): void {
    this.steps.push(
      this.#step = {
        cell,
        inputs: [],
        possibleInputs: [],
        latentInputs: [],
        outputs: [],
        missing: [],
        ambiguous: [],
      },
    );
    if (this.#followed.size > 0) this.#followed.clear();
    for (const effect of cell.source.effects) {
      // The list grows as calls lead to calls.
      const calls: Call[] = [];
      this.#apply(effect, undefined, calls);
      for (const call of calls) for (const inner of call.body) this.#apply(inner, call, calls);
    }
    if (cell.source.reading.kind !== "understood") this.hasUnreadable = true;
  }

  #apply(effect: Effect, within: Call | undefined, calls: Call[]): void {
    this.#spend(1);
    switch (effect.kind) {
      case "read":
        return this.#read(effect, within, calls);
      case "bind":
        return this.#bind(within ? { ...effect, isSure: false } : effect);
      case "run":
        return this.#follow({ body: effect.body, offset: 0, caller: undefined }, calls);
      case "guess":
        this.guessed.add(effect.name);
        return this.#take(effect.name, this.#step.possibleInputs);
      case "unknown":
        this.unknowns++;
        return void this.#write(UNKNOWN, "maybe");
      default:
        return this.#change(within ? { ...effect, isSure: false } : effect);
    }
  }

  #read(read: Read, within: Call | undefined, calls: Call[]): void {
    const { name } = read;
    const step = this.#step;
    const binding = this.#bindingOf(name);
    const offset = within?.offset ?? read.offset;
    const isReached = within ? within.caller !== undefined && read.isSure && read.need === "ever" : read.need === "now";
    const caller = isReached && read.isCall && binding.bodies.length === 1 ? within?.caller ?? name : undefined;
    this.#spend(binding.bodies.length);
    for (const body of binding.bodies) this.#follow({ body, offset, caller }, calls);
    if (read.isOwn && !within) return;

    this.#take(name, step.inputs);
    const isSure = binding.exists === "surely";
    const isSuppliedName = !isSure && isSupplied(name);
    if (isSuppliedName || this.unknowns > (isSure ? binding.unknowns : 0)) step.ambiguous.push(name);
    if (!isSure && !isSuppliedName) this.#take(UNKNOWN, step.possibleInputs);
    if (isReached && binding.exists === "no" && !isSuppliedName && this.unknowns === 0 && !this.guessed.has(name)) {
      step.missing.push({ name, offset, caller: within?.caller, isCertain: !this.hasUnreadable });
    }
  }

  #follow(call: Call, calls: Call[]): void {
    if (this.#followed.has(call.body)) return;
    this.#followed.add(call.body);
    calls.push(call);
  }

  #bind({ name, isSure, value: bound }: Bind): void {
    const binding = this.#bindingOf(name);
    const from = "of" in bound ? this.#bindingOf(bound.of) : undefined;
    // An alias runs what its original runs, and an instance its class's methods.
    const inherited = from && (bound.kind === "alias" || from.isClass) ? from.bodies : [];
    const bodies = "body" in bound ? [bound.body] : inherited;
    const isClass = bound.kind === "class" || (bound.kind === "alias" && !!from?.isClass);
    const isImport = bound.kind === "import";
    const value = this.#write(name, isImport ? "import" : "write");
    if (isImport) value.imports += ` ${bound.what}`;
    if ("body" in bound) this.#noteDefined(bound.body);
    if (isSure) {
      [value.earlier, value.kind] = [undefined, isImport ? "import" : "write"];
      Object.assign(binding, { exists: "surely", unknowns: this.unknowns, isImported: isImport, isClass, bodies });
      return;
    }
    if (binding.exists === "no") binding.exists = "maybe";
    binding.isImported ||= isImport;
    binding.isClass ||= isClass;
    if (bodies.length > 0) binding.bodies = [...new Set([...binding.bodies, ...bodies])];
    this.#spend(binding.bodies.length);
  }

  /** A function may be called in ways that are not seen, so the globals that it binds may exist from now on. */
  #noteDefined(body: Body): void {
    for (const effect of body) {
      if (effect.kind === "bind") this.guessed.add(effect.name);
      if (effect.kind === "read") this.#take(effect.name, this.#step.latentInputs);
    }
  }

  #change({ kind, name, isSure }: Change): void {
    const binding = this.#bindingOf(name);
    if (kind === "method") {
      if (!binding.isImported && (binding.value || this.guessed.has(name))) this.#write(name, "maybe");
      return;
    }
    const value = this.#write(name, "write");
    if (kind !== "delete") return;
    if (isSure) [value.earlier, binding.exists, binding.bodies] = [undefined, "no", []];
    else if (binding.exists === "surely") binding.exists = "maybe";
  }

  /** This cell's value of the name, which is the surest of all that it does to it. */
  #write(name: string, kind: Value["kind"]): Value {
    const binding = this.#bindingOf(name);
    if (binding.value?.step !== this.#step) {
      this.#step.outputs.push(binding.value = { step: this.#step, kind, imports: "", earlier: binding.value });
    } else if (kind !== "maybe" && kind !== binding.value.kind) binding.value.kind = "write";
    return binding.value;
  }

  /** Notes what earlier cells have left in the name. */
  #take(name: string, inputs: Value[]): void {
    const value = this.#bindings.get(name)?.value;
    const outside = value?.step === this.#step ? value.earlier : value;
    if (outside) inputs.push(outside);
  }

  #bindingOf(name: string): Binding {
    let binding = this.#bindings.get(name);
    if (!binding) {
      binding = { value: undefined, exists: "no", unknowns: 0, isImported: false, isClass: false, bodies: [] };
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
