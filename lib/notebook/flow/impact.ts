/** What a write did to the code: the outputs that it put out of date, and the faults that it caused. */
import { type Certainty, exposureIn, obeys } from "./exposure.ts";
import { type CodeFault, faultsIn, isCertain } from "./faults.ts";
import { Lineages } from "./lineage.ts";
import { type CodeCell, type Program, type Revision, skippedIn, type Unread } from "./program.ts";
import type { SavedOutputs } from "./saved_outputs.ts";
import { cellsAround } from "./slice.ts";
import type { CellRun } from "./steps.ts";
import { Trace } from "./trace.ts";

export interface Impact {
  /** By index, down the page. */
  readonly outdated: Map<number, Certainty>;
  readonly faults: CodeFault[];
  /** The new or changed cells that are past a limit. */
  readonly skipped: Unread[];
  /** The changed code was read in full, every name that it uses is defined, and no other cell has lost one. */
  readonly isSound: boolean;
}

/** Whether the edits changed, added, removed or moved any code. No cell is parsed to tell. */
export function changesCode({ before, after, origins, relabelled }: Revision): boolean {
  return before.cells.length !== after.cells.length || relabelled.size > 0 ||
    after.cells.some((cell, at) => origins.get(cell) !== before.cells[at] || !isSameText(cell, before.cells[at]));
}

/** Whether the edits only rewrote cells that had run, and took their counts. Such edits take back no earlier one. */
export function isFirstEdit({ before, after, origins }: Revision): boolean {
  return before.cells.length === after.cells.length && after.cells.every((cell, at) => {
    const origin = before.cells[at]!;
    return origins.get(cell) === origin &&
      (isSameText(cell, origin) || (origin.count !== undefined && cell.count === undefined));
  });
}

export function impactOf(revision: Revision): Impact {
  const impact = fullImpactOf(narrowed(revision), { isPartial: true });
  // A cell that was left out may define a name that seems to be missing.
  return impact.faults.every(({ code }) => code === "python_syntax") ? impact : fullImpactOf(revision);
}

export function outdatedBy(whole: Revision): Map<number, Certainty> {
  if (!changesCode(whole)) return new Map();
  const revision = narrowed(whole);
  return outdatedIn(new Trace(revision.before.cells), new Trace(revision.after.cells), revision);
}

/** Parses every cell. Where some are left out, a line that stands elsewhere now may have had no fault at its old place. */
export function fullImpactOf(revision: Revision, { isPartial = false } = {}): Impact {
  const { before, after, origins } = revision;
  const [old, current] = [new Trace(before.cells), new Trace(after.cells)];
  const isEdited = (cell: CodeCell): boolean => !isSameText(cell, origins.get(cell));
  const allFaults = faultsIn(current, after);
  const faults = allFaults.length > 0 ? newFaults(faultsIn(old, before), allFaults, revision, !isPartial) : [];
  const isSeenInFull = current.unknowns === 0 && !current.hasUnreadable;
  return {
    outdated: outdatedIn(old, current, revision),
    faults,
    skipped: skippedIn(after.cells.filter(isEdited)),
    isSound: isSeenInFull && faults.length === 0 && !allFaults.some(({ cell }) => isEdited(cell)),
  };
}

/** A cell whose own code was edited has lost its outputs, or they were kept on purpose. It is not among these. */
function outdatedIn(old: Trace, current: Trace, { after, origins, relabelled }: Revision): Map<number, Certainty> {
  const [was, is] = [new Lineages(old), new Lineages(current)];
  const oldRuns = new Map<CodeCell | undefined, CellRun>(old.runs.map((run) => [run.cell, run]));
  const outdated = new Map<number, Certainty>();
  for (const run of current.runs) {
    const { cell } = run;
    const oldRun = oldRuns.get(origins.get(cell));
    if (!oldRun || !cell.hasOutputs) continue;
    if (cell.source.isSameCodeAs(oldRun.cell.source)) {
      let saved: SavedOutputs | undefined;
      const certainty = differenceOf(
        { run: oldRun, lineages: was },
        { run, lineages: is },
        () => saved ??= after.savedOutputs(cell.index),
      );
      if (certainty) outdated.set(cell.index, certainty);
    } else if (relabelled.has(oldRun.cell.index)) outdated.set(cell.index, "sure");
  }
  return outdated;
}

interface HashedRun {
  readonly run: CellRun;
  readonly lineages: Lineages;
}

/** How surely two runs of the same code show different things. */
function differenceOf(old: HashedRun, { run, lineages }: HashedRun, saved: () => SavedOutputs): Certainty | undefined {
  let certainty: Certainty | undefined;
  // A function that was edited may begin to print, or cease to, so both runs are asked.
  const [exposure, oldExposure] = [exposureIn(run, saved), exposureIn(old.run, saved)];
  for (const [at, step] of run.steps.entries()) {
    const oldStep = old.run.steps[at]!;
    // A statement that has lost a name fails, whether or not it shows anything.
    if (step.unseenNames > oldStep.unseenNames) return "sure";
    const [is, was] = [lineages.of(step), old.lineages.of(oldStep)];
    if (is.sure === was.sure && is.possible === was.possible) continue;
    const exposures = [exposure(step), oldExposure(oldStep)];
    if (is.sure !== was.sure && exposures.includes("sure")) return "sure";
    if (exposures.some(Boolean)) certainty = "maybe";
  }
  for (const name of [...run.settings.keys(), ...old.run.settings.keys()]) {
    const isChanged =
      lineages.of(run.settings.get(name)).possible !== old.lineages.of(old.run.settings.get(name)).possible;
    if (isChanged && obeys(name, run, saved())) return "maybe";
  }
  return certainty;
}

/** A fault is known by its cell, and also by its line, which a split or a merge takes to another cell. */
function newFaults(
  old: readonly CodeFault[],
  current: readonly CodeFault[],
  { origins }: Revision,
  followsLines: boolean,
): CodeFault[] {
  const lineOf = ({ cell, line }: CodeFault): string => cell.source.text.split("\n", line).at(-1)!.trim();
  const kindOf = (fault: CodeFault): string =>
    fault.code === "python_syntax" ? `${fault.message} ${lineOf(fault)}` : `${fault.name} ${fault.isLatent}`;
  const byCell = new Set(old.map((fault) => `${fault.cell.index} ${kindOf(fault)}`));
  const unmatched = current.filter((fault) =>
    isCertain(fault) && !byCell.has(`${origins.get(fault.cell)?.index} ${kindOf(fault)}`)
  );
  if (unmatched.length === 0 || !followsLines) return unmatched;
  const untouched = new Set([...origins].flatMap(([cell, origin]) => isSameText(cell, origin) ? [cell, origin] : []));
  const lineKeyOf = (fault: CodeFault): string => `${lineOf(fault)} ${kindOf(fault)}`;
  const byLine = new Set(old.filter(({ cell }) => !untouched.has(cell)).map(lineKeyOf));
  return unmatched.filter((fault) => untouched.has(fault.cell) || !byLine.has(lineKeyOf(fault)));
}

/** Without the cells that cannot matter, where those can be told. */
function narrowed(revision: Revision): Revision {
  const { before, after, origins } = revision;
  const kept = after.cells.filter((cell) => isSameText(cell, origins.get(cell)));
  const keptOrigins = kept.map((cell) => origins.get(cell)!);
  if (keptOrigins.some((cell, at) => at > 0 && cell.index < keptOrigins[at - 1]!.index)) return revision;

  const unchanged = new Set([...kept, ...keptOrigins]);
  const changed = [...before.cells, ...after.cells].filter((cell) => !unchanged.has(cell));
  const first = kept.find((cell, at) => cell !== after.cells[at] || keptOrigins[at] !== before.cells[at]);
  const picked = cellsAround(changed, { cells: kept, words: after.words }, first?.index ?? Infinity);
  for (const cell of [...picked]) picked.add(origins.get(cell)!);
  const within = (program: Program): Program => ({
    ...program,
    cells: program.cells.filter((cell) => picked.has(cell) || !unchanged.has(cell)),
  });
  const narrow = { ...revision, before: within(before), after: within(after) };
  return hasTwins(narrow, changed) ? revision : narrow;
}

/**
 * Whether a statement of a changed cell also stands in another cell. One may then take the other's place, and a cell
 * that was left out may make them give different values.
 */
function hasTwins({ before, after, origins }: Revision, changed: readonly CodeCell[]): boolean {
  const homes = new Map<number, Set<CodeCell>>();
  for (const cell of changed) {
    for (const { shape, effects } of cell.source.statements) {
      const isMadeOfNames = effects.some(({ kind }) => kind === "read") && effects.some(({ kind }) => kind === "bind");
      if (isMadeOfNames) homes.set(shape, new Set());
    }
  }
  for (const cell of [...before.cells, ...after.cells]) {
    for (const { shape } of cell.source.statements) homes.get(shape)?.add(origins.get(cell) ?? cell);
  }
  return [...homes.values()].some(({ size }) => size > 1);
}

function isSameText(cell: CodeCell, other: CodeCell | undefined): boolean {
  return cell.source.text === other?.source.text && cell.source.isForeign === other.source.isForeign;
}
