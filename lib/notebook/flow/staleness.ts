/** The outputs of a file that are out of date: by the edits since they were made, and by their execution counts. */
import { type Certainty, exposureIn } from "./exposure.ts";
import { outdatedBy } from "./impact.ts";
import type { Baseline, CodeCell, Program } from "./program.ts";
import type { SavedOutputs } from "./saved_outputs.ts";
import { cellsAround } from "./slice.ts";
import type { Value } from "./steps.ts";
import { Trace } from "./trace.ts";

export interface StaleOutput {
  readonly index: number;
  readonly certainty: Certainty;
  /** A cell that it needs, and that has no execution count or a higher one. Absent if an edit is the cause. */
  readonly cause?: CodeCell;
}

/** False if no output can be stale. No cell is parsed to tell. */
export function mayHaveStaleOutputs(program: Program): boolean {
  return outOfOrder(program.cells).length > 0 || (program.hasHistory?.() ?? false);
}

/** The stale outputs, in the order of the cells. */
export function staleOutputs(program: Program): StaleOutput[] {
  const found = new Map<number, StaleOutput>();
  const baselines = program.baselines?.() ?? [];
  const unexplained = new Set(program.cells.map(({ index }) => index));
  for (const baseline of baselines) {
    for (const index of baseline.indices) unexplained.delete(index);
    for (const one of [...staleByEdits(baseline), ...staleByCountsIn(baseline)]) {
      if (baseline.indices.has(one.index) && found.get(one.index)?.certainty !== "sure") found.set(one.index, one);
    }
  }
  if (program.cells.some(({ index, hasOutputs }) => hasOutputs && unexplained.has(index))) {
    for (const one of staleByCounts(program)) if (unexplained.has(one.index)) found.set(one.index, one);
  }
  return [...found.values()].sort((a, b) => a.index - b.index);
}

/** The indices of the cells whose outputs are stale for sure. */
export function surelyStale(program: Program): number[] {
  return staleOutputs(program).filter(({ certainty }) => certainty === "sure").map(({ index }) => index);
}

export function staleByEdits(baseline: Baseline): StaleOutput[] {
  const outdated = [...outdatedBy(baseline.revision)].map(([index, certainty]) => ({ index, certainty }));
  return outdated.filter(({ index }) => baseline.indices.has(index));
}

/** Judges the old code by today's counts, since a move or a lost count is an edit's doing, and `staleByEdits` tells that. */
function staleByCountsIn({ revision: { before, origins } }: Baseline): StaleOutput[] {
  const heirs = new Map(Array.from(origins, ([cell, origin]) => [origin.index, cell]));
  const cells = before.cells.map((cell) => ({ ...cell, count: heirs.get(cell.index)?.count ?? cell.count }));
  return staleByCounts({ ...before, cells }).flatMap(({ index, certainty, cause }) => {
    const heir = heirs.get(index);
    return heir ? { index: heir.index, certainty, cause: cause && heirs.get(cause.index) } : [];
  });
}

/** The cells that show something made by a cell which has run since, or not at all. Imports do not count. */
function staleByCounts(program: Program): StaleOutput[] {
  const { cells } = program;
  const suspects = outOfOrder(cells);
  if (suspects.length === 0) return [];
  const picked = cellsAround(suspects, program, suspects[0]!.index).union(new Set(suspects));
  return staleIn(new Trace(cells.filter((cell) => picked.has(cell))), program);
}

export function staleIn({ runs }: Trace, program: Program): StaleOutput[] {
  const stale: StaleOutput[] = [];
  /** For each value, the cell that ran last among those that went into it. */
  const latest = new Map<Value | undefined, CodeCell | undefined>();
  for (const run of runs) {
    const { cell } = run;
    let exposure: ReturnType<typeof exposureIn> | undefined;
    let saved: SavedOutputs | undefined;
    let shownCause: CodeCell | undefined;
    for (const step of run.steps) {
      const cause = step.inputs.map((value) => latest.get(value)).reduce(later, undefined);
      if (cause && cell.hasOutputs && timeOf(cause) > timeOf(cell)) {
        exposure ??= exposureIn(run, () => saved ??= program.savedOutputs(cell.index));
        if (exposure(step) === "sure") shownCause = later(shownCause, cause);
      }
      for (const value of step.outputs) {
        latest.set(value, later(latest.get(value.earlier), value.kind === "write" ? later(cell, cause) : undefined));
      }
    }
    if (shownCause) stale.push({ index: cell.index, certainty: "sure", cause: shownCause });
  }
  return stale;
}

/** The cells that have not run, or have run since one below them that has outputs. */
function outOfOrder(cells: readonly CodeCell[]): CodeCell[] {
  const found: CodeCell[] = [];
  let earliest = Infinity;
  for (const cell of cells.toReversed()) {
    if (timeOf(cell) > earliest) found.push(cell);
    if (cell.hasOutputs) earliest = Math.min(earliest, timeOf(cell));
  }
  return found.reverse();
}

/** A cell without a count has yet to run. */
function timeOf(cell: CodeCell): number {
  return cell.count ?? Infinity;
}

function later(a: CodeCell | undefined, b: CodeCell | undefined): CodeCell | undefined {
  return !a || (b && timeOf(b) > timeOf(a)) ? b : a;
}
