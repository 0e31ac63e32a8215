/** The global names that each cell defines and uses. */
import { bodyOf } from "../../python/effects.ts";
import { isBuiltin } from "../../python/known_names.ts";
import { faultsIn } from "./faults.ts";
import type { Code, Program } from "./program.ts";
import { Trace } from "./trace.ts";

export interface Names {
  readonly defines: string[];
  readonly uses: string[];
}

/** By index, for the cells that can be read. */
export function namesIn({ cells }: Program): Map<number, Names> {
  const names = new Map<number, Names>();
  const above = new Set<string>();
  for (const cell of cells) {
    const own = namesOf(cell, above);
    if (!own) continue;
    names.set(cell.index, own);
    for (const name of own.defines) above.add(name);
  }
  return names;
}

/** A builtin's name, or one that the cell binds only in a branch, comes from outside if a cell above defines it. */
function namesOf(cell: Code, above: ReadonlySet<string>): Names | undefined {
  const reading = cell.source.reading;
  if (reading.kind !== "understood") return undefined;
  const uses = new Set<string>();
  const [bound, surelyBound] = [new Set<string>(), new Set<string>()];
  const note = (name: string): void => {
    if (above.has(name) || !(bound.has(name) || isBuiltin(name))) uses.add(name);
  };
  for (const effect of reading.effects) {
    if (effect.kind === "read" && !effect.isOwn) note(effect.name);
    if (effect.kind !== "bind") continue;
    bound.add(effect.name);
    if (effect.isSure) surelyBound.add(effect.name);
  }
  // A function runs later, by which time the whole cell may have run.
  for (const effect of reading.effects.flatMap((effect) => bodyOf(effect) ?? [])) {
    if (effect.kind === "read" && !effect.isOwn && !surelyBound.has(effect.name)) note(effect.name);
  }
  const defines = new Set(cell.source.allEffects.flatMap((effect) => effect.kind === "bind" ? effect.name : []));
  return { defines: [...defines].sort(), uses: [...uses].sort() };
}

export interface Borrowed {
  readonly name: string;
  /** The index of the cell that defines it: the nearest above its first use, or else the first below. */
  readonly definedIn: number;
}

/** The names that the cells with these indices would lack if they stood alone, and that another cell defines. */
export function borrowedBy(indices: ReadonlySet<number>, program: Program): Borrowed[] {
  const alone = { ...program, cells: program.cells.filter(({ index }) => indices.has(index)) };
  const others = program.cells.filter(({ index }) => !indices.has(index));
  const borrowed = new Map<string, Borrowed>();
  for (const fault of faultsIn(new Trace(alone.cells), alone)) {
    if (fault.code === "python_syntax" || borrowed.has(fault.name)) continue;
    const { name, cell } = fault;
    const definers = others.filter((other) => other.source.words.has(name) && defines(other, name));
    const definer = definers.findLast(({ index }) => index < cell.index) ?? definers[0];
    if (definer) borrowed.set(name, { name, definedIn: definer.index });
  }
  return [...borrowed.values()];
}

function defines({ source }: Code, name: string): boolean {
  return source.allEffects.some((effect) => effect.kind === "bind" && effect.name === name);
}

export interface Definition {
  readonly kind: "function" | "class";
  readonly name: string;
}

export function mayHaveDefinitions({ source }: Code): boolean {
  return /\b(?:def|class)[ \t]/.test(source.text);
}

/** The cell's global functions and classes, in order. */
export function definitionsOf(cell: Code): Definition[] {
  const reading = mayHaveDefinitions(cell) ? cell.source.reading : undefined;
  const definitions = new Map<string, Definition>();
  for (const effect of reading?.kind === "understood" ? reading.effects : []) {
    if (effect.kind !== "bind") continue;
    const { name, value: { kind } } = effect;
    if (kind === "function" || kind === "class") definitions.set(name, { kind, name });
  }
  return [...definitions.values()];
}
