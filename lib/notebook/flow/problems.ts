/** What is wrong with a notebook's code, in words. */
import { clip, listSome } from "../../text/excerpts.ts";
import { type CodeFault, faultsIn, isCertain, type NameFault } from "./faults.ts";
import type { Program, Unread } from "./program.ts";
import { type StaleOutput, staleOutputs } from "./staleness.ts";
import { Trace } from "./trace.ts";

const LONGEST_NAME = 100;

/** A fault in a notebook's code, which Jupyter would not notice before running it. */
export interface CodeProblem {
  /** What kind it is. */
  code: "python_syntax" | "undefined_name" | "defined_later" | "stale_output" | "maybe_stale_output";
  /** The index of the cell. */
  index: number;
  /** In the cell, from 1. */
  line?: number;
  /** The name that is not found. */
  name?: string;
  /** The problem in words. */
  message: string;
}

/** The faults and the stale outputs, in the order of the cells. */
export function codeProblemsIn(program: Program): CodeProblem[] {
  const trace = new Trace(program.cells);
  const faults = faultsIn(trace, program).filter(isCertain).map((fault): CodeProblem => ({
    code: fault.code,
    index: fault.cell.index,
    line: fault.line,
    ...(fault.code !== "python_syntax" && { name: fault.name }),
    message: fault.code === "python_syntax" ? `Invalid Python: ${fault.message}.` : `${findingOf(fault)}.`,
  }));
  return [...faults, ...staleOutputs(program).map(staleProblem)].sort((a, b) => a.index - b.index);
}

function staleProblem({ index, certainty, cause }: StaleOutput): CodeProblem {
  if (certainty === "maybe") {
    return { code: "maybe_stale_output", index, message: "Code that it may depend on was edited after it ran." };
  }
  const message = cause
    ? `It needs cell ${cause.index}, which ${cause.count === undefined ? "has not run" : "ran after it"}.`
    : "Code that it depends on was edited after it ran.";
  return { code: "stale_output", index, message };
}

/** The first cell that may define any name, so that none below it is called undefined. */
export function blindSpotIn({ cells }: Program): Unread | undefined {
  for (const { index, source } of cells) {
    if (source.isForeign) return { index, reason: "is not Python" };
    if (source.reading.kind !== "understood") return { index, reason: "cannot be read" };
    const definer = source.effects.find((effect) => effect.kind === "unknown");
    if (definer) return { index, reason: `has ${definer.what}` };
  }
  return undefined;
}

/** One for each syntax error, and one for each name however many cells use it. */
export function warningsOf(faults: readonly CodeFault[]): string[] {
  const groups = Map.groupBy(faults, (fault) => fault.code === "python_syntax" ? fault : `${fault.code} ${fault.name}`);
  return [...groups.values()].map((group) => {
    const first = group[0]!;
    const place = `Cell ${first.cell.index}, line ${first.line}`;
    if (first.code === "python_syntax") return `${place}: Python syntax error: ${first.message}.`;
    const others = group.slice(1).map(({ cell }) => cell.index);
    const also = others.length > 0 ? ` Also used in cell ${listSome(others)}.` : "";
    return `${place}: ${findingOf(first)}.${also}`;
  });
}

export function skipWarning({ index, reason }: Unread): string {
  return `Python analysis skipped cell ${index}, which ${reason}.`;
}

function findingOf({ name, caller, definedIn }: NameFault): string {
  const subject = `\`${clip(name, LONGEST_NAME)}\`${caller ? `, which ${clip(caller, LONGEST_NAME)}() needs,` : ""}`;
  return `${subject} is undefined${definedIn === undefined ? "" : ` here, and defined later, in cell ${definedIn}`}`;
}
