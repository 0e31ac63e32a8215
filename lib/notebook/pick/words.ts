/** The words of `select` that ask something of a cell. Positions are read by `select.ts` itself. */
import { type Cell, isCellType } from "../model/cell.ts";
import { isInConflict } from "../model/conflicts.ts";
import type { Notebook } from "../model/notebook.ts";
import { errorName } from "../outputs/outputs.ts";

export type CellTest = (index: number) => boolean;

export interface SelectWord {
  /** What stands after the colon in the help, for a word that takes a value. */
  readonly value?: string;
  /** Whether the value is an index or an id, which means nothing in another notebook. */
  readonly namesCell?: boolean;
  readonly test: (notebook: Notebook, value: string) => CellTest;
}

/** The words by name. A caller that knows more about cells, such as what their code means, adds its own. */
export type Vocabulary = ReadonlyMap<string, SelectWord>;

export const BASIC_WORDS: Vocabulary = new Map<string, SelectWord>([
  ["all", { test: () => () => true }],
  ["last", { test: ({ cells }) => (index) => index === cells.length - 1 }],
  ["code", cellWord((cell) => cell.type === "code")],
  ["markdown", cellWord((cell) => cell.type === "markdown")],
  ["raw", cellWord((cell) => cell.type === "raw")],
  ["output", cellWord((cell) => cell.outputs.length > 0)],
  ["error", cellWord((cell) => errorName(cell) !== undefined)],
  ["empty", cellWord(isEmpty)],
  ["conflict", cellWord(isInConflict)],
  ["tag", { value: "NAME", ...cellWord((cell, tag) => cell.tags.includes(tag)) }],
  ["id", {
    value: "ID",
    namesCell: true,
    test({ ids }, id) {
      const named = ids.indexOf(id);
      return (index) => index === named;
    },
  }],
]);

export function cellWord(holds: (cell: Cell, value: string) => boolean): SelectWord {
  return { test: ({ cells }, value) => (index) => holds(cells.at(index), value) };
}

/** A cell that is no object, or of an unknown type, may hold content where we do not look. */
function isEmpty(cell: Cell): boolean {
  return isCellType(cell.type) && cell.source.trim() === "" && cell.outputs.length === 0 && cell.attachments.size === 0;
}
