import { oneOf } from "../../base/choice.ts";
import { NbEditError } from "../../base/error.ts";
import { argument, say, toolCall, type Words } from "../../base/words.ts";
import { clip, counted, listRanges } from "../../text/excerpts.ts";
import type { Notebook } from "../model/notebook.ts";
import { summaryOf } from "../model/summary.ts";
import { checkIndices, findIds } from "./positions.ts";
import { findSection, type SectionOptions } from "./section.ts";
import { parseSelect, selectAmong } from "./select.ts";
import { BASIC_WORDS, type Vocabulary } from "./words.ts";

/** The ways to pick cells. A call gives one of them, or `section` and `select` together. */
export interface Picking {
  /** One cell's position, from 0. */
  readonly index?: number;
  /** One cell's id. */
  readonly cell_id?: string;
  /** Several positions. */
  readonly indices?: readonly number[];
  /** Several ids. */
  readonly ids?: readonly string[];
  /** A heading's text, or the id of its cell: that cell and all under the heading. */
  readonly section?: string;
  /** Words that must all hold, such as `10-20 code`. */
  readonly select?: string;
}

const MOST_DESCRIBED = 8;

const WAYS = ["index", "cell_id", "indices", "ids", "section", "select"] as const;

/** Whether any way of picking is given. */
export function picksCells(picking: Picking): boolean {
  return WAYS.some((way) => picking[way] !== undefined);
}

/** Whether the cells are described, and so may be any number, rather than named one by one. */
export function describesCells({ section, select }: Picking): boolean {
  return section !== undefined || select !== undefined;
}

/** Whether the way of picking can only ever give one cell. */
export function picksByOneName({ index, cell_id }: Picking): boolean {
  return index !== undefined || cell_id !== undefined;
}

export interface PickerOptions extends SectionOptions {
  readonly vocabulary?: Vocabulary;
  /** Told when `select` matches no cell, which is no error. */
  readonly onNoMatch?: (words: Words) => void;
}

/** Finds the cells of one notebook that calls pick. Every tool picks through it. */
export class Picker {
  constructor(readonly notebook: Notebook, readonly options: PickerOptions = {}) {}

  /** Positions: those of a list in the order asked, all others in the notebook's. */
  find(picking: Picking): number[] {
    const found = this.#find(picking);
    if (found.length === 0) {
      const select = picking.select?.trim() ?? "";
      const hint = /\s/.test(select) ? " All its words must hold at once; commas give alternatives." : "";
      this.options.onNoMatch?.(say`No cell matches ${argument("select", clip(select, 80))}.${hint}`);
    }
    return found;
  }

  /** Every cell, if none is picked. */
  findOrAll(picking: Picking): number[] {
    return picksCells(picking) ? this.find(picking) : this.notebook.cells.indices();
  }

  findOne(picking: Picking): number {
    const found = [...new Set(this.#find(picking))];
    if (found[0] !== undefined && found.length === 1) return found[0];
    throw this.#notOne("This takes exactly one cell, and the call", found, picking.select);
  }

  /** One cell, or one run of neighbours, as a place to go beside. None is an error unless `mayBeNone`. */
  findRun(select: string, lead: Words, { mayBeNone }: { readonly mayBeNone: boolean }): number[] {
    const found = this.#find({ select });
    if (found.length === 0 ? mayBeNone : found.at(-1)! - found[0]! < found.length) return found;
    throw this.#notOne([lead, " takes one cell or one run of neighbours, and"], found, select);
  }

  #notOne(lead: Words, found: readonly number[], select: string | undefined): NbEditError {
    if (found.length === 0) {
      const remedy = select?.includes("has:")
        ? say`has: minds case and spaces. ${toolCall("search_cells", { ignore_case: true })} may show the spelling.`
        : say`Name one by ${argument("index")} or ${argument("cell_id")}.`;
      return new NbEditError("not_one_cell", say`${lead} picks 0 cells.`, { remedy });
    }
    const { cells, ids } = this.notebook;
    const lines = found.length > MOST_DESCRIBED ? [] : found.map((index) => {
      return `\n  ${index} (${ids.idOf(index)}): ${clip(summaryOf(cells.at(index)).split("\n")[0]!, 60)}`;
    });
    const finding = say`${lead} picks ${counted(found.length, "cell")}: ${listRanges(found, 30)}.${lines}\n`;
    return new NbEditError("not_one_cell", finding, { remedy: "Name one by its id, or add a word." });
  }

  #find(picking: Picking): number[] {
    const { notebook } = this;
    const { index, cell_id, section, select } = picking;
    oneOf(section === undefined ? picking : { ...picking, select: undefined }, WAYS);

    const ids = cell_id === undefined ? picking.ids : [cell_id];
    if (ids) return findIds(notebook, ids);
    const indices = index === undefined ? picking.indices : [index];
    if (indices) {
      checkIndices(indices, notebook.cells.length, notebook.cells.length - 1);
      return [...indices];
    }
    const selector = select === undefined ? [] : parseSelect(select, this.options.vocabulary ?? BASIC_WORDS);
    const candidates = section === undefined ? notebook.cells.indices() : findSection(notebook, section, this.options);
    return selectAmong(notebook, selector, candidates, this.options);
  }
}
