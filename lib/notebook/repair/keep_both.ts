import { Json } from "../../json/value.ts";
import { matchCells } from "../compare/match_cells.ts";
import { mergeCell } from "../compare/merge_cell.ts";
import { restyledWithOwnId, withDistinctIds } from "../compare/merge_ids.ts";
import { describeDecisions, type PlacedDecision } from "../compare/merge_notes.ts";
import { withConflictTags } from "../edit/conflict_tags.ts";
import { CellMaker } from "../edit/new_cell.ts";
import { type Cell, haveSameText } from "../model/cell.ts";
import { type BySide, conflictTag, type Side, THEIR_METADATA } from "../model/conflicts.ts";
import type { Notebook } from "../model/notebook.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import { shelter, Site } from "../schema/site.ts";

export interface BothKept {
  readonly notebook: Notebook;
  /** What had to be mended before a cell could be tagged. */
  readonly fixed: readonly Diagnostic[];
  readonly notes: readonly string[];
}

/**
 * One notebook from the two sides of git's markers, which do not tell who changed what. A cell with the same type and
 * source on both is merged. Any other is there in each version, tagged. The notebook's metadata is ours, and what
 * theirs has otherwise is kept beside it.
 */
export function keepBoth({ ours, theirs }: BySide<Notebook>): BothKept {
  const target = ours.with(undefined, shellOfBoth(ours, theirs));
  const maker = new CellMaker(target);
  const site = new Site(target.minor);
  const { twins, followers } = alignSides(ours, theirs);
  const cells: Cell[] = [];
  const homes: (Cell | undefined)[] = [];
  const decisions: PlacedDecision[] = [];
  const add = (cell: Cell, home: Cell | undefined, side?: Side): void => {
    cells.push(side ? withConflictTags(cell, [conflictTag(side)], site.inCell(cells.length)) : cell);
    homes.push(home);
  };
  const addFollowers = (at: number): void => {
    for (const cell of followers.get(at) ?? []) add(restyledWithOwnId(cell, maker), undefined, "theirs");
  };

  addFollowers(-1);
  ours.cells.forEach((cell, at) => {
    const twin = twins.get(at);
    const merged = twin && mergeCell({ base: undefined, ours: cell, theirs: twin });
    if (merged?.kind === "clean") {
      for (const decision of merged.decisions) decisions.push({ decision, index: cells.length });
      add(merged.cell, cell);
    } else {
      add(cell, cell, "ours");
      if (twin) add(restyledWithOwnId(twin, maker), undefined, "theirs");
    }
    addFollowers(at);
  });
  return {
    notebook: target.with(withDistinctIds(cells, homes, target.minor), target.shell),
    fixed: site.problems,
    notes: describeDecisions(decisions),
  };
}

/** Their cells, by the position of a cell of ours: the one that says the same, and the others that follow it. */
function alignSides(ours: Notebook, theirs: Notebook): { twins: Map<number, Cell>; followers: Map<number, Cell[]> } {
  const { oldOf, moved } = matchCells(ours.cells, theirs.cells);
  const twins = new Map<number, Cell>();
  const followers = new Map<number, Cell[]>();
  const partnered = new Set(oldOf);
  let previous = -1;
  theirs.cells.forEach((cell, at) => {
    const partner = oldOf[at]!;
    const mine = partner >= 0 ? ours.cells.at(partner) : undefined;
    if (mine && !moved.has(at)) previous = partner;
    if (mine && haveSameText(mine, cell)) return void twins.set(partner, cell);
    // Where both sides added cells at one place, ours come first.
    while (!mine && previous + 1 < ours.cells.length && !partnered.has(previous + 1)) previous++;
    const anchor = mine ? partner : previous;
    if (!followers.has(anchor)) followers.set(anchor, []);
    followers.get(anchor)?.push(cell);
  });
  return { twins, followers };
}

function shellOfBoth(ours: Notebook, theirs: Notebook): Json {
  let { shell } = ours;
  const differing = [...theirs.metadata?.members ?? []]
    .filter(([key, value]) => !value.equals(ours.metadata?.get(key)));
  if (differing.length > 0 && ours.metadata?.kind === "object") {
    shell = shell.with("metadata", shelter(ours.metadata, [[THEIR_METADATA, Json.object(differing)]]));
  }
  return theirs.minor > ours.minor ? shell.with("nbformat_minor", theirs.minor) : shell;
}
