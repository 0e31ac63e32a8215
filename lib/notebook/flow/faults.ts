/** Syntax errors, and names that would not be found if the notebook ran from top to bottom. */
import { partitionPoint } from "../../base/sorted.ts";
import type { Bind } from "../../python/effects.ts";
import { isSupplied } from "../../python/known_names.ts";
import { isOldBuiltin, mayBeOldSyntax } from "../../python/python2.ts";
import type { Source } from "../../python/source.ts";
import { excusesFileOfNames, excusesNames } from "../../python/noqa.ts";
import { countNewlines } from "../../text/lines.ts";
import type { CodeCell, Program } from "./program.ts";
import type { Missing } from "./steps.ts";
import type { Trace } from "./trace.ts";

export type CodeFault = GrammarFault | NameFault;

export interface GrammarFault {
  readonly code: "python_syntax";
  readonly cell: CodeCell;
  readonly line: number;
  readonly message: string;
}

export interface NameFault {
  readonly code: "undefined_name" | "defined_later";
  readonly cell: CodeCell;
  readonly line: number;
  readonly name: string;
  /** The function whose call needs the name. */
  readonly caller: string | undefined;
  /** The index of the first cell below that binds it. */
  readonly definedIn: number | undefined;
  /** False if a cell that cannot be read may define it, though that does not have the word. */
  readonly isCertain: boolean;
  /** The use is in a function or an annotation, and fails only once that is evaluated. */
  readonly isLatent: boolean;
}

/** The first use of each name in each cell, down the page. */
export function faultsIn(trace: Trace, program: Program): CodeFault[] {
  const binds = bindsIn(trace);
  const faults: CodeFault[] = [];
  const isExcused = program.cells.some(({ source }) => excusesFileOfNames(source.text));
  for (const { cell, missing } of trace.runs) {
    const refusal = refusalIn(cell.source, program.isForColab);
    if (refusal) faults.push({ code: "python_syntax", cell, line: refusal.line, message: refusal.message });
    if (isExcused) continue;
    // A name that a function needs and no cell binds is told where the function uses it, not at each call.
    const needed = missing.filter(({ name, caller }) => caller === undefined || binds.has(name));
    const unbound = neverBound(cell, trace, binds);
    if (needed.length + unbound.length === 0) continue;
    const latent = new Set(unbound);
    const all = [...needed, ...latent].sort((a, b) => a.offset - b.offset);
    const told = new Set<string>();
    let [line, counted] = [1, 0];
    for (const use of all) {
      const { name, offset, caller, isCertain } = use;
      if (told.has(name) || excusesNames(cell.source.text, offset)) continue;
      told.add(name);
      line += countNewlines(cell.source.text, counted, offset);
      counted = offset;
      const definedIn = firstBelow(binds.get(name) ?? [], cell, offset);
      const code = definedIn === undefined ? "undefined_name" : "defined_later";
      faults.push({ code, cell, line, name, caller, definedIn, isCertain, isLatent: latent.has(use) });
    }
  }
  return program.isPython2 ? faultsOfPython2(faults, program) : faults;
}

/** Why Python or IPython would not run the source. */
export function refusalIn({ reading }: Source, isForColab: boolean): { line: number; message: string } | undefined {
  if (reading.kind !== "understood") return reading.kind === "invalid" ? reading : undefined;
  return isForColab && reading.refusal?.suitsColab ? undefined : reading.refusal;
}

/** Python 2 has more builtins, and binds names where Python 3 does not: in comprehensions and in `except A, e`. */
function faultsOfPython2(faults: readonly CodeFault[], { cells }: Program): CodeFault[] {
  const bindable = new Set(cells.flatMap(({ source }) => [...source.bindableWords]));
  return faults.filter((fault) =>
    fault.code === "python_syntax"
      ? fault.cell.source.reading.kind === "understood" || !mayBeOldSyntax(fault.cell.source.text)
      : !isOldBuiltin(fault.name) && !bindable.has(fault.name)
  );
}

export function isCertain(fault: CodeFault): boolean {
  return fault.code === "python_syntax" || fault.isCertain;
}

interface PlacedBind {
  readonly cell: CodeCell;
  readonly bind: Bind;
}

type Binds = ReadonlyMap<string, readonly PlacedBind[]>;

function bindsIn({ runs }: Trace): Binds {
  const all: PlacedBind[] = [];
  for (const { cell } of runs) {
    for (const bind of cell.source.allEffects) if (bind.kind === "bind") all.push({ cell, bind });
  }
  return Map.groupBy(all, ({ bind }) => bind.name);
}

/** The names that the cell's functions and annotations use, and that nothing anywhere defines. */
function neverBound(cell: CodeCell, trace: Trace, binds: Binds): Missing[] {
  const missing: Missing[] = [];
  for (const effect of trace.unknowns > 0 ? [] : cell.source.allEffects) {
    if (effect.kind !== "read" || effect.need !== "ever" || effect.isOwn) continue;
    const { name, offset } = effect;
    if (binds.has(name) || trace.guessed.has(name) || isSupplied(name)) continue;
    missing.push({ name, offset, caller: undefined, isCertain: !trace.hasUnreadable });
  }
  return missing;
}

/** The `x =` of `x = x + 1` stands before its use, and so is not below it. */
function firstBelow(binds: readonly PlacedBind[], user: CodeCell, offset: number): number | undefined {
  const isAbove = ({ cell, bind }: PlacedBind): boolean =>
    cell.index < user.index || (cell === user && bind.offset <= offset);
  return binds[partitionPoint(0, binds.length, (at) => isAbove(binds[at]!))]?.cell.index;
}
