/** The words of `select` that ask what code means. */
import { isIdentifier, normalName } from "../../python/words.ts";
import { badArgument } from "../../base/error.ts";
import { argument, say } from "../../base/words.ts";
import { quote } from "../../text/excerpts.ts";
import type { Notebook } from "../model/notebook.ts";
import { checkIndices } from "../pick/positions.ts";
import type { CellTest, SelectWord, Vocabulary } from "../pick/words.ts";
import { type Names, namesIn } from "./names.ts";
import type { Program } from "./program.ts";
import { downstreamOf, upstreamOf } from "./relatives.ts";
import { surelyStale } from "./staleness.ts";

/** Asks the notebook's code for indices. `undefined` if it cannot be analysed. */
export type Inquiry = (notebook: Notebook, question: (program: Program) => number[]) => number[] | undefined;

export function mayHavePythonWords(select: string): boolean {
  return [...pythonWords(() => undefined, new Map()).keys()].some((word) => select.includes(word));
}

/** `reasons` is told, by index, what each cell that `upstream:` picks supplies. */
export function pythonWords(ask: Inquiry, reasons: Map<number, string>): Vocabulary {
  const among = (indices: number[] | undefined): CellTest | undefined => {
    const members = new Set(indices);
    return indices && ((index) => members.has(index));
  };
  const byName = (key: keyof Names): SelectWord => ({
    value: "NAME",
    test(notebook, given) {
      if (!isIdentifier(given)) {
        throw badArgument(say`${argument("select")} has ${quote(given)}, which is no Python name.`);
      }
      return among(ask(notebook, (program) => cellsWith(key, normalName(given), program)));
    },
  });
  const byCell = (relatives: typeof downstreamOf): SelectWord => ({
    value: "CELL",
    namesCell: true,
    test(notebook, cell) {
      const index = indexOf(cell, notebook);
      return among(ask(notebook, (program) => [index, ...relatives(index, program)]));
    },
  });
  const upstream = (index: number, program: Program): number[] => {
    const found = upstreamOf(index, program);
    for (const [supplier, reason] of found) reasons.set(supplier, reason);
    return [...found.keys()];
  };
  return new Map([
    ["defines", byName("defines")],
    ["uses", byName("uses")],
    ["stale", {
      test: (notebook) => among(ask(notebook, surelyStale)),
    }],
    ["upstream", byCell(upstream)],
    ["downstream", byCell(downstreamOf)],
  ]);
}

function cellsWith(key: keyof Names, name: string, program: Program): number[] {
  const cells = program.cells.filter(({ source }) => source.words.has(name));
  return [...namesIn({ ...program, cells })].flatMap(([index, names]) => names[key].includes(name) ? index : []);
}

/** Digits are an index if there is such a cell, since an id may be all digits too. */
function indexOf(cell: string, { cells, ids }: Notebook): number {
  if (cell === "last" && cells.length > 0) return cells.length - 1;
  if (!/^(?:0|[1-9]\d*)$/.test(cell)) return ids.indexOf(cell);
  const index = Number(cell);
  const byId = index < cells.length ? -1 : cells.indices().findIndex((at) => ids.idOf(at) === cell);
  if (byId >= 0) return byId;
  checkIndices([index], cells.length, cells.length - 1);
  return index;
}
