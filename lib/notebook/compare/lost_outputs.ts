/** Puts outputs back from a version that had them. */
import { withMember } from "../../json/members.ts";
import type { Cell } from "../model/cell.ts";
import type { Notebook } from "../model/notebook.ts";
import { matchCells } from "./match_cells.ts";
import { isSameOutput } from "./same_outputs.ts";

export interface OutputsPutBack {
  /** The given one, if no cell got any. */
  readonly notebook: Notebook;
  readonly indices: readonly number[];
}

/** A cell gets its outputs back if its source is the same, and it has not been run to another result since. */
export function withOutputsOf(older: Notebook, notebook: Notebook): OutputsPutBack {
  const { oldOf } = matchCells(older.cells, notebook.cells);
  const indices: number[] = [];
  const refs = notebook.cells.map((cell, at) => {
    const old = oldOf[at]! < 0 ? undefined : older.cells.at(oldOf[at]!);
    if (!old || !hasLostOutputs(old, cell)) return notebook.cells.refAt(at);
    indices.push(at);
    const json = withMember(cell.json, "outputs", old.json.get("outputs"));
    return cell.become(json.with("execution_count", old.json.get("execution_count") ?? null));
  });
  if (indices.length === 0) return { notebook, indices };

  // An output that shows a widget needs its state, which is stripped along with it.
  const { shell, metadata } = notebook;
  const widgets = older.metadata?.get("widgets");
  const lacksWidgets = widgets && metadata?.kind === "object" && !metadata.get("widgets");
  const newShell = lacksWidgets ? shell.with("metadata", metadata.with("widgets", widgets)) : shell;
  return { notebook: notebook.with(refs, newShell), indices };
}

export function countOutputs({ cells }: Notebook): number {
  return cells.map(({ outputs }) => outputs.length).reduce((sum, count) => sum + count, 0);
}

/** The cell may still have some of the old outputs, since a filter with a limit on size leaves the small ones. */
function hasLostOutputs(old: Cell, cell: Cell): boolean {
  return cell.type === "code" && cell.outputs.length < old.outputs.length && cell.source === old.source &&
    cell.outputs.every((output) => old.outputs.some((other) => isSameOutput(output, other)));
}
