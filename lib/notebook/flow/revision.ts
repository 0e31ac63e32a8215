/** Pairs the code cells of a notebook before and after a write. */
import type { Renaming } from "../../python/rename.ts";
import { matchCells } from "../compare/match_cells.ts";
import type { Draft } from "../edit/draft.ts";
import type { Cell } from "../model/cell.ts";
import type { Notebook } from "../model/notebook.ts";
import type { Analyzer } from "./analyzer.ts";
import type { CodeCell, Program, Revision } from "./program.ts";
import { renamingsBetween, withRenames } from "./rename.ts";

export interface WriteVersions {
  readonly before: Notebook;
  readonly after: Notebook;
  /** Tells which cell became which. Without it, their content does. */
  readonly draft?: Draft;
}

/** Without `renamings`, they are told from the code, which needs the parser. */
export function revisionOf(
  { before, after, draft }: WriteVersions,
  renamings: readonly Renaming[] | undefined,
  analyzer: Analyzer,
): Revision {
  const oldOf = draft?.order ?? matchCells(before.cells, after.cells).oldOf;
  return revisionBetween(analyzer.programOf(before), analyzer.programOf(after), oldOf, renamings, analyzer);
}

/** `oldOf` has each cell's old index. Renamings count as made before, since they change nothing that the code does. */
export function revisionBetween(
  original: Program,
  after: Program,
  oldOf: ArrayLike<number>,
  renamings: readonly Renaming[] | undefined,
  analyzer: Analyzer,
): Revision {
  const made = renamings ?? renamingsBetween(original, after, originsIn(original, after, oldOf));
  const { program: before, relabelled } = withRenames(original, made, analyzer);
  return { before, after, origins: originsIn(before, after, oldOf), relabelled };
}

function originsIn(before: Program, after: Program, oldOf: ArrayLike<number>): Map<CodeCell, CodeCell> {
  const oldCells = new Map(before.cells.map((cell) => [cell.index, cell]));
  const origins = new Map<CodeCell, CodeCell>();
  for (const cell of after.cells) {
    const origin = oldCells.get(oldOf[cell.index]!);
    if (origin) origins.set(cell, origin);
  }
  return origins;
}

/** Looks only at the cells that the draft has touched. */
export function mayChangeCode(draft: Draft): boolean {
  const { cells } = draft.base;
  const codeOf = (cell: Cell | undefined): string | undefined => cell?.type === "code" ? cell.source : undefined;
  for (const [slot, cell] of draft.changes) {
    if (codeOf(cell) !== codeOf(draft.original(slot))) return true;
  }
  return draft.order.filter((slot) => slot < cells.length).some((slot, at, kept) => at > 0 && slot < kept[at - 1]!);
}
