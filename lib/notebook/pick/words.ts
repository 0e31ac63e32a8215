/** The words of `select` that ask something of a cell. Positions are read by `select.ts` itself. */
import { toLf } from "../../text/line_ends.ts";
import { type Cell, isCellType } from "../model/cell.ts";
import { isInConflict } from "../model/conflicts.ts";
import { valueAtDottedPath } from "../model/dotted_paths.ts";
import type { Notebook } from "../model/notebook.ts";
import { errorName } from "../outputs/outputs.ts";
import { findSection, type SectionOptions } from "./section.ts";

export type CellTest = (index: number) => boolean;

export interface SelectWord {
  /** What stands after the colon in the help, for a word that takes a value. */
  readonly value?: string;
  /** Whether the value is an index or an id, which means nothing in another notebook. */
  readonly namesCell?: boolean;
  /** Whether the value is free text, so that what follows a comma is not one more value. */
  readonly takesText?: boolean;
  /** Whether a value may look like a word of `select`, so that a comma after it can be ambiguous. */
  readonly hasRivals?: boolean;
  /** `undefined` if it cannot be told for this notebook. */
  readonly test: (notebook: Notebook, value: string, options: SectionOptions) => CellTest | undefined;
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
  ["has", { value: "TEXT", takesText: true, hasRivals: true, ...cellWord(hasText) }],
  ["section", {
    value: "HEADING",
    takesText: true,
    test(notebook, heading, options) {
      const members = new Set(findSection(notebook, heading, options));
      return (index) => members.has(index);
    },
  }],
  ["meta", { value: "KEY[=VALUE]", takesText: true, ...cellWord(hasMetadata) }],
  ["tag", { value: "NAME", hasRivals: true, ...cellWord((cell, tag) => cell.tags.includes(tag)) }],
  ["id", {
    value: "ID",
    namesCell: true,
    test({ ids }, id) {
      const named = ids.indexOf(id);
      return (index) => index === named;
    },
  }],
]);

function cellWord(holds: (cell: Cell, value: string) => boolean): SelectWord {
  return { test: ({ cells }, value) => (index) => holds(cells.at(index), value) };
}

function hasText(cell: Cell, text: string): boolean {
  return toLf(cell.source).includes(toLf(text));
}

/** `wanted` is `KEY.SUBKEY`, or `KEY.SUBKEY=VALUE`. */
function hasMetadata(cell: Cell, wanted: string): boolean {
  const [path = "", ...rest] = wanted.split("=");
  const found = valueAtDottedPath(cell.metadata, path);
  if (!found) return false;
  if (rest.length === 0) return found.kind === "string" || !["false", "null"].includes(found.literal ?? "");
  const value = rest.join("=");
  if (found.kind === "string") return found.text === value;
  return found.literal === value || (value.trim() !== "" && Number(found.literal) === Number(value));
}

/** A cell that is no object, or of an unknown type, may hold content where we do not look. */
function isEmpty(cell: Cell): boolean {
  return isCellType(cell.type) && cell.isBlank && cell.outputs.length === 0 && cell.attachments.size === 0;
}
