/** What a write did to the code: the outputs that it put out of date, and the faults that it caused. */
import { type Fault, faultsIn, isCertain } from "./faults.ts";
import { lineagesOf } from "./lineage.ts";
import { type CodeCell, type Program, skippedIn, type Unread } from "./program.ts";
import { cellsAround } from "./slice.ts";
import { Trace } from "./trace.ts";

export interface Revision {
  readonly before: Program;
  readonly after: Program;
  /** For each cell of `after` that was a code cell before, the cell that it was. */
  readonly origins: ReadonlyMap<CodeCell, CodeCell>;
}

export interface Impact {
  readonly stale: number[];
  readonly maybeStale: number[];
  readonly faults: Fault[];
  /** The new or changed cells that are past a limit. */
  readonly skipped: Unread[];
  /** The changed code was read in full, every name that it uses is defined, and no other cell has lost one. */
  readonly isSound: boolean;
}

/** Tells without parsing. */
export function changesCode({ before, after, origins }: Revision): boolean {
  return before.cells.length !== after.cells.length ||
    after.cells.some((cell, at) => origins.get(cell) !== before.cells[at] || !isSameText(cell, before.cells[at]));
}

export function impactOf(revision: Revision): Impact {
  if (keepsStatements(revision)) return { stale: [], maybeStale: [], faults: [], skipped: [], isSound: false };
  const narrow = narrowed(revision);
  const impact = narrow && fullImpactOf(narrow);
  // A cell that was left out may define a name that seems to be missing.
  return impact?.faults.every(({ code }) => code === "python_syntax") ? impact : fullImpactOf(revision);
}

/** Parses every cell. */
export function fullImpactOf(revision: Revision): Impact {
  const { before, after, origins } = revision;
  const [old, current] = [new Trace(before.cells), new Trace(after.cells)];
  const keptOrigin = (cell: CodeCell): CodeCell | undefined => {
    const origin = origins.get(cell);
    return isSameCode(cell, origin) ? origin : undefined;
  };
  const was = lineagesOf(old, (cell) => cell.index);
  const is = lineagesOf(current, (cell) => keptOrigin(cell)?.index ?? -1 - cell.index);
  const [stale, maybeStale]: [number[], number[]] = [[], []];
  for (const [cell, lineage] of is) {
    const origin = cell.hasOutputs ? keptOrigin(cell) : undefined;
    const { sure, possible } = (origin && was.get(origin)) ?? lineage;
    if (sure !== lineage.sure) stale.push(cell.index);
    else if (possible !== lineage.possible) maybeStale.push(cell.index);
  }
  const allFaults = faultsIn(current, after);
  const faults = newFaults(faultsIn(old, before), allFaults, revision);
  const isSeenInFull = current.unknowns === 0 && !current.hasUnreadable;
  return {
    stale,
    maybeStale,
    faults,
    isSound: isSeenInFull && faults.length === 0 && allFaults.every(({ cell }) => keptOrigin(cell)),
    skipped: skippedIn(after.cells.filter((cell) => !keptOrigin(cell))),
  };
}

function newFaults(old: readonly Fault[], current: readonly Fault[], { origins }: Revision): Fault[] {
  const keyOf = (cell: CodeCell | undefined, fault: Fault): string =>
    fault.code === "python_syntax"
      ? `${cell?.index} ${fault.message} ${fault.cell.source.text.split("\n", fault.line).at(-1)?.trim()}`
      : `${cell?.index} ${fault.name} ${fault.isLatent}`;
  const known = new Set(old.map((fault) => keyOf(fault.cell, fault)));
  return current.filter((fault) => isCertain(fault) && !known.has(keyOf(origins.get(fault.cell), fault)));
}

/** The same statements in the same order: only comments, layout or the borders between cells have changed. */
function keepsStatements({ before, after }: Revision): boolean {
  // Each side's statements that the other has yet to match. While there are none, equal cells need not be parsed.
  let [was, is, oldAt, newAt] = ["", "", 0, 0];
  for (;;) {
    const [old, current] = [before.cells[oldAt], after.cells[newAt]];
    if (was === "" && is === "" && old && isSameText(old, current)) [oldAt, newAt] = [oldAt + 1, newAt + 1];
    else if (was === "" && old) [was, oldAt] = [old.source.shape, oldAt + 1];
    else if (is === "" && current) [is, newAt] = [current.source.shape, newAt + 1];
    else return was === is;
    const shared = Math.min(was.length, is.length);
    if (was.slice(0, shared) !== is.slice(0, shared)) return false;
    [was, is] = [was.slice(shared), is.slice(shared)];
  }
}

/** Without the cells that cannot matter. `undefined` if cells have moved. */
function narrowed({ before, after, origins }: Revision): Revision | undefined {
  const kept = after.cells.filter((cell) => isSameCode(cell, origins.get(cell)));
  const keptOrigins = kept.map((cell) => origins.get(cell)!);
  if (keptOrigins.some((cell, at) => at > 0 && cell.index < keptOrigins[at - 1]!.index)) return undefined;

  const unchanged = new Set([...kept, ...keptOrigins]);
  const changed = [...before.cells, ...after.cells].filter((cell) => !unchanged.has(cell));
  const first = kept.find((cell, at) => cell !== after.cells[at] || keptOrigins[at] !== before.cells[at]);
  const picked = cellsAround(changed, kept, first?.index ?? Infinity);
  for (const cell of [...picked]) picked.add(origins.get(cell)!);
  const within = (program: Program): Program => ({
    ...program,
    cells: program.cells.filter((cell) => picked.has(cell) || !unchanged.has(cell)),
  });
  return { before: within(before), after: within(after), origins };
}

function isSameText(cell: CodeCell, other: CodeCell | undefined): boolean {
  return cell.source.text === other?.source.text && cell.source.isForeign === other.source.isForeign;
}

function isSameCode(cell: CodeCell, other: CodeCell | undefined): boolean {
  return other !== undefined && (isSameText(cell, other) || cell.source.shape === other.source.shape);
}
