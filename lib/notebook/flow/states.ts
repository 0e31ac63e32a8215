/** The state that no variable holds: files, display settings, the random generator, and the set-up of the process. */
import { FILE_PREFIX, STATES, type StateUse } from "../../python/effects.ts";
import { type TracedStatement, type Value, ValueChain } from "./steps.ts";

export class States {
  /** It is replaced at each change, so that a cell can keep the one that it left. */
  settings: ReadonlyMap<string, Value> = new Map();
  readonly #chains = new Map<string, ValueChain>();
  readonly #random = new ValueChain(STATES.random);
  readonly #setup = new ValueChain(STATES.setup);
  readonly #backend = new ValueChain(STATES.backend);
  readonly #canvas = new ValueChain(STATES.canvas);
  readonly #modules = new ValueChain(STATES.modules);
  #seeding: TracedStatement | undefined;

  beginCell(): void {
    this.#canvas.clear();
    this.#modules.clear();
  }

  apply({ name, use }: StateUse, step: TracedStatement): void {
    switch (name) {
      case STATES.canvas:
        this.#backend.read(step, step.prerequisites);
        return void this.#canvas.write(step, "maybe");
      case STATES.backend:
        return void this.#backend.write(step, "maybe");
      case STATES.modules:
        return void this.#modules.write(step, "maybe");
      case STATES.setup:
        return this.#passOn(this.#setup, step);
      case STATES.random:
        return use === "reset" ? this.#seed(step) : this.#draw(step);
      default:
        return use === "read"
          ? this.#chains.get(name)?.read(step, step.possibleInputs)
          : this.#changeLasting(name, step);
    }
  }

  /** Any call may depend on what its cell has done to modules, such as a seed, and on the set-up. */
  noteCall(step: TracedStatement): void {
    if (this.#seeding?.run === step.run) this.#take(this.#random, step);
    this.#take(this.#setup, step);
    this.#modules.read(step, step.possibleInputs);
  }

  /** A figure that a statement gets hold of may be the one that its cell has drawn on. */
  noteFigure(step: TracedStatement): void {
    this.#canvas.read(step, step.possibleInputs);
  }

  noteImport(step: TracedStatement): void {
    this.#setup.read(step, step.prerequisites);
  }

  /** A file, or a display setting. */
  #changeLasting(name: string, step: TracedStatement): void {
    const chain = this.#chains.get(name) ?? new ValueChain(name);
    this.#chains.set(name, chain);
    const value = chain.write(step, "maybe");
    if (!name.startsWith(FILE_PREFIX)) this.settings = new Map(this.settings).set(name, value);
  }

  #seed(step: TracedStatement): void {
    this.#seeding = step;
    this.#random.clear();
    this.#random.write(step, "maybe");
  }

  #draw(step: TracedStatement): void {
    // Without a seed no run gives the same numbers again, so the draws of earlier cells are not needed.
    if (!this.#seeding && this.#random.latest?.step.run !== step.run) this.#random.clear();
    this.#take(this.#random, step);
    this.#passOn(this.#random, step);
  }

  /** Such state is an input within a cell. From one cell to the next it is only a prerequisite. */
  #take(chain: ValueChain, step: TracedStatement): void {
    chain.read(step, chain.latest?.step.run === step.run ? step.possibleInputs : step.prerequisites);
  }

  #passOn(chain: ValueChain, step: TracedStatement): void {
    if (chain.latest?.step.run !== step.run) {
      chain.read(step, step.prerequisites);
      chain.clear();
    }
    chain.write(step, "maybe");
  }
}
