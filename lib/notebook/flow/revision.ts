/** Pairs the code cells of a notebook before and after a write. */
import type { Renaming } from "../../python/rename.ts";
import { matchCells } from "../compare/match_cells.ts";
import type { Draft } from "../edit/draft.ts";
import type { Cell } from "../model/cell.ts";
import type { Notebook } from "../model/notebook.ts";
import type { Analyzer } from "./analyzer.ts";
import type { Revision } from "./impact.ts";
import type { CodeCell } from "./program.ts";
import { withRenames } from "./rename.ts";

export interface Versions {
  readonly before: Notebook;
  readonly after: Notebook;
  /** Tells which cell became which. Without it, their content does. */
  readonly draft?: Draft;
}

/** The `renamings` that the write made count as made before it, since they change nothing that the code does. */
export function revisionOf(versions: Versions, renamings: readonly Renaming[], analyzer: Analyzer): Revision {
  const before = withRenames(analyzer.programOf(versions.before), renamings, analyzer);
  const after = analyzer.programOf(versions.after);
  const oldOf = versions.draft?.order ?? matchCells(versions.before.cells, versions.after.cells).oldOf;
  const oldCells = new Map(before.cells.map((cell) => [cell.index, cell]));
  const origins = new Map<CodeCell, CodeCell>();
  for (const cell of after.cells) {
    const origin = oldCells.get(oldOf[cell.index]!);
    if (origin) origins.set(cell, origin);
  }
  return { before, after, origins };
}

/** Looks only at the cells that the draft has touched. */
export function mayChangeCode(draft: Draft): boolean {
  const { cells } = draft.base;
  const codeOf = (cell: Cell | undefined): string | undefined => cell?.type === "code" ? cell.source : undefined;
  for (const [slot, cell] of draft.changes) {
    if (codeOf(cell) !== codeOf(slot < cells.length ? cells.at(slot) : undefined)) return true;
  }
  return draft.order.filter((slot) => slot < cells.length).some((slot, at, kept) => at > 0 && slot < kept[at - 1]!);
}
