/** Which cells a cell needs, and which need it. */
import { FILE_PREFIX } from "../../python/effects.ts";
import { obeys } from "./exposure.ts";
import type { Program } from "./program.ts";
import type { CellRun, TracedStatement, Value } from "./steps.ts";
import { Trace, UNKNOWN } from "./trace.ts";

/**
 * The cells that must run for this one to give its output, by index, each with a word for what it supplies. They
 * include those that its own functions need, whether or not it calls them.
 */
export function upstreamOf(index: number, program: Program): Map<number, string> {
  const target = new Trace(program.cells.filter((cell) => cell.index <= index)).runs.at(-1);
  if (target?.cell.index !== index) return new Map();
  const search = new UpstreamSearch();
  search.pick(target, "");
  // The set grows as it is walked.
  const latent = new Set(target.latentInputs);
  for (const value of latent) for (const input of value.step.run.latentInputs) latent.add(input);
  const saved = program.savedOutputs(index);
  const settings = [...target.settings.values()].filter(({ name }) => obeys(name, target, saved));
  for (const value of [...latent, ...settings]) search.need(value, Infinity);
  const reasons = search.complete();
  reasons.delete(index);
  return reasons;
}

/** A cell runs as a whole, so every statement of a cell that is picked must have what it needs. */
class UpstreamSearch {
  readonly #reasons = new Map<number, string>();
  readonly #queue: CellRun[] = [];
  /** Each with the position of the first statement that is known to need it. */
  readonly #needed = new Map<Value, number>();
  readonly #imports: Value[] = [];

  pick(run: CellRun, reason: string): void {
    if (this.#reasons.has(run.cell.index)) return;
    this.#reasons.set(run.cell.index, reason);
    this.#queue.push(run);
  }

  need(latest: Value, position: number): void {
    for (let value: Value | undefined = latest; value; value = value.earlier) {
      const known = this.#needed.get(value);
      if (known !== undefined && known <= position) return;
      this.#needed.set(value, position);
      if (value.imported?.repeats.length) this.#imports.push(value);
      else this.pick(value.step.run, wordFor(value));
    }
  }

  complete(): Map<number, string> {
    for (;;) {
      const run = this.#queue.shift();
      for (const step of run?.steps ?? []) {
        for (const value of [...step.inputs, ...step.possibleInputs, ...step.prerequisites]) {
          this.need(value, step.position);
        }
      }
      if (run) continue;
      // An import that several cells have comes last, since one of them may be picked for another reason.
      const imported = this.#imports.shift();
      if (!imported) return this.#reasons;
      this.#pickImporter(imported);
    }
  }

  #pickImporter(value: Value): void {
    const inTime = value.imported!.repeats.filter(({ position }) => position < this.#needed.get(value)!);
    const runs = [value.step, ...inTime].map(({ run }) => run);
    if (runs.some(({ cell }) => this.#reasons.has(cell.index))) return;
    const borrows = (run: CellRun): number =>
      run.steps.flatMap(({ inputs }) => inputs).filter(({ kind, step }) => kind !== "import" && step.run !== run)
        .length;
    this.pick(runs.reduce((best, run) => borrows(run) < borrows(best) ? run : best), wordFor(value));
  }
}

function wordFor({ name }: Value): string {
  return name === UNKNOWN ? "unlisted names" : name.startsWith(FILE_PREFIX) ? name.slice(FILE_PREFIX.length) : name;
}

/** The indices of the cells that may depend on this one. */
export function downstreamOf(index: number, program: Program): number[] {
  const reached = new Set<Value | undefined>();
  const isReached = (value: Value): boolean => reached.has(value);
  const isOwn = ({ run }: TracedStatement): boolean => run.cell.index === index;
  const indices: number[] = [];
  for (const run of new Trace(program.cells).runs) {
    let depends = run.latentInputs.some(isReached);
    for (const step of run.steps) {
      const runsOtherwise = isOwn(step) || step.inputs.some(isReached) || step.possibleInputs.some(isReached);
      depends ||= runsOtherwise;
      for (const value of step.outputs) {
        const isMade = value.kind === "import" ? [step, ...value.imported?.repeats ?? []].some(isOwn) : runsOtherwise;
        if (isMade || reached.has(value.earlier)) reached.add(value);
      }
    }
    if (run.cell.index <= index) continue;
    const settings = [...run.settings.values()].filter(isReached);
    if (depends || settings.some(({ name }) => obeys(name, run, program.savedOutputs(run.cell.index)))) {
      indices.push(run.cell.index);
    }
  }
  return indices;
}
