/** Who depends on whom in a notebook as it stands. Results are cells' indices, in order. */
import type { CodeCell, Program } from "./program.ts";
import { cellsAround } from "./slice.ts";
import { type Step, Trace, type Value } from "./trace.ts";

/** The cell, and all that it may need. It needs what its own functions use, whether or not it calls them. */
export function upstreamOf(index: number, { cells }: Program): number[] {
  const { steps } = new Trace(cells.filter((cell) => cell.index <= index));
  const last = steps.at(-1);
  if (last?.cell.index !== index) return [index];
  const needed = new Set<Step>([last]);
  // The set grows as it is walked.
  const values = new Set<Value>([...allInputsOf(last), ...last.latentInputs]);
  const defined = new Set<Value>(last.latentInputs);
  for (const value of defined) {
    for (const input of value.step.latentInputs) {
      defined.add(input);
      values.add(input);
    }
  }
  for (const { step, earlier } of values) {
    if (earlier) values.add(earlier);
    if (needed.has(step)) continue;
    needed.add(step);
    for (const input of allInputsOf(step)) values.add(input);
  }
  return steps.filter((step) => needed.has(step)).map(({ cell }) => cell.index);
}

/** The cell, and all that may depend on it. */
export function downstreamOf(index: number, { cells }: Program): number[] {
  const reached = new Set<Value | undefined>();
  const indices = new Set([index]);
  const isReached = (value: Value): boolean => reached.has(value);
  for (const step of new Trace(cells).steps) {
    const depends = step.cell.index === index || allInputsOf(step).some(isReached);
    if (depends || step.latentInputs.some(isReached)) indices.add(step.cell.index);
    for (const value of step.outputs) {
      const isOwn = value.kind === "import" ? step.cell.index === index : depends;
      if (isOwn || reached.has(value.earlier)) reached.add(value);
    }
  }
  return [...indices];
}

export interface StaleOutput {
  readonly index: number;
  /** A cell that it needs, and that has no execution count or a higher one. */
  readonly cause: CodeCell;
}

/** The cells with outputs that need a cell which has run since, or not at all. Imports do not count. */
export function staleOutputs({ cells }: Program): StaleOutput[] {
  const suspects = outOfOrder(cells);
  if (suspects.length === 0) return [];
  const picked = cellsAround(suspects, cells, suspects[0]!.index).union(new Set(suspects));
  return staleIn(new Trace(cells.filter((cell) => picked.has(cell))));
}

export function staleIn({ steps }: Trace): StaleOutput[] {
  const stale: StaleOutput[] = [];
  /** Of the cells that went into a value, the one that ran last. */
  const latest = new Map<Value | undefined, CodeCell | undefined>();
  for (const { cell, inputs, outputs } of steps) {
    const cause = inputs.map((value) => latest.get(value)).reduce(later, undefined);
    if (cause && cell.hasOutputs && timeOf(cause) > timeOf(cell)) stale.push({ index: cell.index, cause });
    for (const value of outputs) {
      latest.set(value, later(latest.get(value.earlier), value.kind === "write" ? later(cell, cause) : undefined));
    }
  }
  return stale;
}

/** The cells that have not run, or have run since one below them that has outputs. */
export function outOfOrder(cells: readonly CodeCell[]): CodeCell[] {
  const found: CodeCell[] = [];
  let earliest = Infinity;
  for (const cell of cells.toReversed()) {
    if (timeOf(cell) > earliest) found.push(cell);
    if (cell.hasOutputs) earliest = Math.min(earliest, timeOf(cell));
  }
  return found.reverse();
}

function allInputsOf(step: Step): Value[] {
  return [...step.inputs, ...step.possibleInputs];
}

/** A cell without a count has yet to run. */
function timeOf(cell: CodeCell): number {
  return cell.count ?? Infinity;
}

function later(a: CodeCell | undefined, b: CodeCell | undefined): CodeCell | undefined {
  return !a || (b && timeOf(b) > timeOf(a)) ? b : a;
}
