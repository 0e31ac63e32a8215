import { Json } from "../../json/value.ts";
import { Cell } from "../model/cell.ts";
import { withTags } from "../edit/cell_edits.ts";
import { matchCells } from "../compare/match_cells.ts";
import type { Notebook } from "../model/notebook.ts";
import { shelter } from "../rules/site.ts";

/**
 * One notebook from the two sides of a conflict. A cell that differs, or that only one side has, is there in each
 * version, tagged. Notebook metadata is ours, and what theirs has otherwise is kept under `conflict_theirs`.
 */
export function keepBoth(ours: Notebook, theirs: Notebook): Notebook {
  const { oldOf, moved } = matchCells(ours.cells, theirs.cells);
  const same = new Set<number>();
  /** Their differing cells, by the position of the cell of ours that they follow. */
  const followers = new Map<number, Cell[]>();
  const partnered = new Set(oldOf);
  let previous = -1;
  theirs.cells.forEach((cell, at) => {
    const partner = oldOf[at]!;
    if (partner >= 0 && !moved.has(at)) previous = partner;
    if (partner >= 0 && withoutId(cell).equals(withoutId(ours.cells.at(partner)))) return void same.add(partner);
    // Where both sides added cells at one place, ours come first.
    while (partner < 0 && previous + 1 < ours.cells.length && !partnered.has(previous + 1)) previous++;
    const anchor = partner >= 0 ? partner : previous;
    if (!followers.has(anchor)) followers.set(anchor, []);
    followers.get(anchor)!.push(tagged(new Cell(cell.json), "conflict-theirs"));
  });
  const cells = [
    ...followers.get(-1) ?? [],
    ...ours.cells.map((cell, at) => [same.has(at) ? cell : tagged(cell, "conflict-ours"), ...followers.get(at) ?? []])
      .flat(),
  ];

  let root = ours.shell;
  const differing = [...theirs.metadata?.members ?? []].filter(([key, value]) =>
    !value.equals(ours.metadata?.get(key))
  );
  if (differing.length > 0 && ours.metadata?.kind === "object") {
    root = root.with("metadata", shelter(ours.metadata, [["conflict_theirs", Json.object(differing)]]));
  }
  if (theirs.minor > ours.minor) root = root.with("nbformat_minor", theirs.minor);
  return ours.with(cells, root);
}

/** Two upgrades of one cell give it two random ids, which is no difference worth a second copy. */
function withoutId({ json }: Cell): Json {
  return json.kind === "object" ? json.without("id") : json;
}

function tagged(cell: Cell, tag: string): Cell {
  return cell.json.kind === "object" ? withTags(cell, [tag], []) : cell;
}
