/** Settles the conflicts that stand in a valid notebook as tagged cells. */
import type { Json } from "../../json/value.ts";
import { withoutConflictTags } from "../edit/conflict_tags.ts";
import type { Cell } from "../model/cell.ts";
import type { CellRef } from "../model/cell_list.ts";
import { conflictSide, findConflicts, type Side, THEIR_ID_SUFFIX, THEIR_METADATA } from "../model/conflicts.ts";
import type { Notebook } from "../model/notebook.ts";

export const CONFLICT_CHOICES = ["ours", "theirs", "both"] as const;
export type ConflictChoice = (typeof CONFLICT_CHOICES)[number];

/** A cell whose source is not in the result. */
export interface DroppedCell {
  readonly side: Side;
  readonly type: string;
  readonly source: string;
}

export interface Settled {
  /** The same notebook if there was nothing to settle. */
  readonly notebook: Notebook;
  /** Each conflict's cells, by their positions before. */
  readonly conflicts: readonly (readonly number[])[];
  readonly dropped: readonly DroppedCell[];
  /** The keys of the notebook's metadata for which a side was taken. */
  readonly keys: readonly string[];
}

/** With `picked`, settles only the conflicts that one of those cells is part of. */
export function settleConflicts(notebook: Notebook, choice: ConflictChoice, picked?: readonly number[]): Settled {
  const chosen = new Set(picked ?? notebook.cells.indices());
  const conflicts = findConflicts(notebook.cells).filter((indices) => indices.some((index) => chosen.has(index)));
  const aside = picked || choice === "both" ? undefined : notebook.metadata?.get(THEIR_METADATA);
  if (conflicts.length === 0 && aside?.kind !== "object") return { notebook, conflicts, dropped: [], keys: [] };

  const disputed = new Map(conflicts.flat().map((index) => [index, notebook.cells.at(index)]));
  const losers = new Map([...disputed].filter(([, cell]) => choice !== "both" && conflictSide(cell) !== choice));
  const staying = notebook.cells.indices().filter((index) => !losers.has(index));
  const ids = new Set(
    staying.flatMap((at) => [notebook.cells.idAt(at, "storedId"), notebook.cells.idAt(at, "colabId")]),
  );
  const refs = staying.map((index): CellRef => {
    const cell = disputed.get(index);
    return cell ? withOwnIds(withoutConflictTags(cell), ids) : notebook.cells.refAt(index);
  });
  const winners = [...disputed].flatMap(([index, cell]) => losers.has(index) ? [] : cell);
  return {
    notebook: notebook.with(refs, aside ? withSettledMetadata(notebook.shell, aside, choice) : notebook.shell),
    conflicts,
    dropped: droppedCells([...losers.values()], winners, choice === "ours" ? "theirs" : "ours"),
    keys: [...aside?.members.keys() ?? []],
  };
}

/** Those of `losers`, which are one side's, that no cell of `winners` stands in for. */
export function droppedCells(losers: readonly Cell[], winners: readonly Cell[], side: Side): DroppedCell[] {
  const bySource = Map.groupBy(winners, ({ source }) => source);
  return losers.filter(({ source, isBlank }) => !bySource.get(source)?.pop() && !isBlank)
    .map(({ type, source }) => ({ side, type, source }));
}

/** Their version of a cell gets the cell's id back, once ours is gone. */
function withOwnIds(cell: Cell, taken: Set<string>): Cell {
  const restored = (holder: Json): Json => {
    const id = holder.get("id")?.text ?? "";
    const own = id.slice(0, -THEIR_ID_SUFFIX.length);
    return id.endsWith(THEIR_ID_SUFFIX) && own !== "" && !taken.has(own) ? holder.with("id", own) : holder;
  };
  const json = restored(cell.json);
  return cell.become(cell.metadata ? json.with("metadata", restored(cell.metadata)) : json);
}

function withSettledMetadata(shell: Json, aside: Json, choice: ConflictChoice): Json {
  let metadata = shell.get("metadata")!.without(THEIR_METADATA);
  for (const [key, value] of choice === "theirs" ? aside.members : []) metadata = metadata.with(key, value.reflowed());
  return shell.with("metadata", metadata);
}
