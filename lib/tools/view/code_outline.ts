/** What an outline tells of a cell's Python. */
import { definitionsOf, mayHaveDefinitions, namesIn } from "../../notebook/flow/names.ts";
import { skipWarning } from "../../notebook/flow/problems.ts";
import { type Program, skippedIn } from "../../notebook/flow/program.ts";
import { mayHaveStaleOutputs, surelyStale } from "../../notebook/flow/staleness.ts";
import { isPython } from "../../notebook/model/language.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import { clip, listSome } from "../../text/excerpts.ts";
import { type Analysis, NOT_PYTHON } from "../../workspace/analysis.ts";

const MOST_DEFINITIONS = 6;
const MOST_NAMES = 30;
const LONGEST_NAME = 60;

/** A code cell's global names. */
export interface NameFields {
  /** Those that it binds, sorted. */
  defines: string[];
  /** Those that it or its functions read from outside it, builtins aside. */
  uses: string[];
  /** Why both are empty, if the cell cannot be read. */
  unreadable?: string;
}

/** The key of each map is a cell's index. */
export interface CodeOutline {
  readonly names: ReadonlyMap<number, NameFields>;
  /** What each cell that `upstream:` has picked supplies. */
  readonly reasons: ReadonlyMap<number, string>;
  /** The marks that the text form shows beside each cell. */
  readonly marks: ReadonlyMap<number, readonly string[]>;
}

const EMPTY: CodeOutline = { names: new Map(), reasons: new Map(), marks: new Map() };

export async function codeOutline(
  analysis: Analysis,
  notebook: Notebook,
  { withNames }: { readonly withNames: boolean },
): Promise<CodeOutline> {
  const withMarks = analysis.options.isAutomatic && analysis.options.isForText;
  if (withNames && !isPython(notebook)) analysis.warn(NOT_PYTHON);
  const isAsked = withNames || analysis.reasons.size > 0;
  if (!isAsked && !withMarks) return EMPTY;
  const needsParser = (program: Program): boolean =>
    isAsked || program.cells.some(mayHaveDefinitions) || mayHaveStaleOutputs(program);
  if (!analysis.ask(notebook, needsParser)) return EMPTY;
  await analysis.analyzer.load();
  return analysis.ask(notebook, (program) => {
    if (withNames) skippedIn(program.cells).map(skipWarning).forEach(analysis.warn);
    const names = withNames ? nameFields(program) : EMPTY.names;
    const { reasons } = analysis;
    return { names, reasons, marks: marksOf(program, names, reasons, withMarks) };
  }) ?? EMPTY;
}

function nameFields(program: Program): Map<number, NameFields> {
  const names = namesIn(program);
  return new Map(program.cells.map((cell) => {
    const reading = cell.source.reading;
    const unreadable = reading.kind === "skipped"
      ? reading.reason
      : reading.kind === "invalid" && `has a syntax error on line ${reading.line}`;
    return [cell.index, names.get(cell.index) ?? { defines: [], uses: [], unreadable: `The cell ${unreadable}.` }];
  }));
}

function marksOf(
  program: Program,
  names: CodeOutline["names"],
  reasons: ReadonlyMap<number, string>,
  isAutomatic: boolean,
): Map<number, string[]> {
  const stale = new Set(isAutomatic ? surelyStale(program) : []);
  const labelled = (label: string, items: readonly string[], most: number): string[] =>
    items.length > 0 ? [`${label} ${listSome(items.map((name) => clip(name, LONGEST_NAME)), most)}`] : [];
  return new Map(program.cells.map((cell) => {
    const definitions = isAutomatic ? definitionsOf(cell) : [];
    const ofKind = (wanted: string): string[] => definitions.flatMap(({ kind, name }) => kind === wanted ? name : []);
    const { defines = [], uses = [], unreadable } = names.get(cell.index) ?? {};
    const reason = reasons.get(cell.index);
    return [cell.index, [
      ...reason ? [`for ${clip(reason, LONGEST_NAME)}`] : [],
      ...stale.has(cell.index) ? ["stale"] : [],
      ...labelled("def", ofKind("function"), MOST_DEFINITIONS),
      ...labelled("class", ofKind("class"), MOST_DEFINITIONS),
      ...labelled("defines", defines, MOST_NAMES),
      ...labelled("uses", uses, MOST_NAMES),
      ...unreadable ? ["unreadable"] : [],
    ]];
  }));
}
