/** Decides whether a method, a store or a call changes an object, and gives a new value to each name that it reaches. */
import {
  type BlindCall,
  type Effect,
  type Mutation,
  type ObjectLink,
  type Pass,
  type Receiver,
  STATES,
  type StateUse,
} from "../../python/effects.ts";
import type { Binding, Namespace } from "./namespace.ts";
import { Sharing } from "./sharing.ts";
import type { States } from "./states.ts";
import type { TracedStatement } from "./steps.ts";

/** Making a value takes about as long as this many other steps. */
const COST_OF_VALUE = 10;
const MODULES_CHANGE: StateUse = { kind: "state", name: STATES.modules, use: "change" };

export class Mutations {
  readonly #sharing = new Sharing((work) => this.namespace.spend(work));
  /** The names whose next binding gives them a part of a figure. */
  readonly #nextFigures = new Set<string>();
  #latestFigure = "";

  constructor(readonly namespace: Namespace, readonly states: States) {}

  /** Gives the name the links that await its binding. Returns its nature, which they may make a figure's. */
  bind(name: string, nature: Binding["nature"], isSure: boolean, step: TracedStatement): Binding["nature"] {
    this.#sharing.bind(name, step.position, isSure);
    if (!this.#nextFigures.delete(name) && nature !== "figure") return nature;
    this.#latestFigure = name;
    this.states.noteFigure(step);
    return "figure";
  }

  unbind(name: string): void {
    this.#sharing.unbind(name);
  }

  /** pyplot draws on the last figure that the cell has bound. */
  draw(step: TracedStatement): void {
    const figure = this.namespace.find(this.#latestFigure);
    if (figure?.nature === "figure" && figure.boundIn === step.run) this.mayChange(this.#latestFigure, step);
  }

  link({ name, other, relation, label, through, awaitsBind, isFresh }: ObjectLink, step: TracedStatement): void {
    if (through && this.namespace.bindingOf(through.callee).nature !== "class" && !this.#does("return", through)) {
      return;
    }
    const { nature } = this.namespace.bindingOf(other);
    if (nature === "import" || nature === "constant" || (relation === "drawn" && nature !== "figure")) return;
    if (nature === "figure" && awaitsBind && !through) this.#nextFigures.add(name);
    const use = { name: other, position: step.position, isFresh };
    // Each thing that is drawn is a new part of its figure.
    const tie = relation === "drawn" ? { kind: "part" as const, label: name } : { kind: relation, label };
    this.#sharing.link(name, tie, use, awaitsBind);
  }

  mutate({ kind, name, key, reader, isDeep = false, isFresh = false }: Mutation, step: TracedStatement): void {
    const binding = this.namespace.bindingOf(name);
    if (kind === "store" && binding.nature === "import") this.states.apply(MODULES_CHANGE, step);
    if (kind === "method" && !this.#mayBeChanged(binding, reader)) return;
    const certainty = kind === "store" ? "write" : "maybe";
    binding.values.write(step, certainty, key);
    const reached = this.#sharing.reachedBy({ name, position: step.position, isFresh }, isDeep);
    if (!reached) return;
    this.namespace.spend((reached.same.size + reached.overlapping.size) * COST_OF_VALUE);
    for (const alias of reached.same) this.namespace.bindingOf(alias).values.write(step, certainty, key);
    for (const other of reached.overlapping) {
      if (!reached.same.has(other)) this.namespace.bindingOf(other).values.write(step, "maybe");
    }
  }

  /** A method that usually only reads still draws on a figure, and the notebook's own class may mean it otherwise. */
  #mayBeChanged({ nature, values, bodies }: Binding, reader: string | undefined): boolean {
    if (nature === "import" || !(values.latest || this.namespace.guessed.has(values.name))) return false;
    if (reader === undefined || nature === "figure") return true;
    return bodies.some((body) =>
      body.some((effect) =>
        effect.kind === "argument" && effect.owner === reader && effect.position === 0 && effect.use !== "return"
      )
    );
  }

  pass({ name, to }: Pass, step: TracedStatement): void {
    const { nature } = this.namespace.bindingOf(name);
    if (nature === "figure" || (nature !== "constant" && this.#does("change", to))) this.mayChange(name, step);
  }

  /**
   * A library's function that is called for its effect may change the library, or its first argument. That is followed
   * only for what the same cell goes on to do or has bound, since most such calls change neither.
   */
  callBlindly({ name, subject }: BlindCall, step: TracedStatement): void {
    const callee = this.namespace.bindingOf(name);
    if (callee.nature !== "import" && callee.values.latest) return;
    this.states.apply(MODULES_CHANGE, step);
    const { nature, boundIn } = this.namespace.bindingOf(subject ?? name);
    if (subject && boundIn === step.run && nature !== "constant") this.mayChange(subject, step);
  }

  mayChange(name: string, step: TracedStatement): void {
    this.mutate({ kind: "method", name, isSure: false, isDeep: true }, step);
  }

  /** Whether a function of the notebook may change, or return, this argument. */
  #does(wanted: "change" | "return", { callee, parameter }: Receiver, seen = new Set<Effect>()): boolean {
    const { bodies, nature } = this.namespace.bindingOf(callee);
    for (const body of nature === "class" ? [] : bodies) {
      this.namespace.spend(body.length);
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
}
