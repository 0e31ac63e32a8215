/** The three-way merge of notebooks, by cell. The result is ours, edited: its layout, version and other bytes stay. */
import { withConflictTags } from "../edit/conflict_tags.ts";
import { conflictNumberTag, conflictTag, type Side, SIDES } from "../model/conflicts.ts";
import type { Notebook } from "../model/notebook.ts";
import { checkNotebookMetadata } from "../schema/metadata.ts";
import { checkMember, Site } from "../schema/site.ts";
import { withDistinctIds } from "./merge_ids.ts";
import type { Dispute } from "./merge_insertions.ts";
import { overrulesTheirs } from "./merge_losses.ts";
import { mergeMembers } from "./merge_metadata.ts";
import { type Conflict, describeDecisions, type PlacedDecision } from "./merge_notes.ts";
import { CellMerger, type NotebookVersions, type Placed } from "./merge_placing.ts";

export interface Merged {
  /** Ours itself, if theirs brings nothing. Like any edit of version 3, it has yet to be converted. */
  readonly notebook: Notebook;
  readonly conflicts: readonly Conflict[];
  /** A sentence for each kind of choice that was made without a conflict. */
  readonly notes: readonly string[];
  /** The sides that have outputs or metadata of their own which the result lacks. */
  readonly losers: readonly Side[];
}

export function mergeNotebooks(versions: NotebookVersions): Merged {
  const { ours } = versions;
  const merger = new CellMerger(versions);
  const placed = merger.placeAll();
  const conflicts = numberConflicts(placed);

  const tagged = placed.map(({ cell, conflict }) => {
    if (!conflict) return cell;
    const tags = [conflictTag(conflict.side), conflicts.get(conflict.dispute)!.tag];
    return withConflictTags(cell, tags, new Site(ours.minor));
  });
  const homes = placed.map(({ home }) => home === undefined ? undefined : merger.cells.ours[home]);
  const cells = withDistinctIds(tagged, homes, ours.minor);
  const refs = cells.map((cell, at) => cell === homes[at] ? ours.cells.refAt(placed[at]!.home!) : cell);
  const isSame = cells.length === ours.cells.length && cells.every((cell, at) => cell === merger.cells.ours[at]);

  const decisions: PlacedDecision[] = placed.flatMap(({ decisions = [] }, index) =>
    decisions.map((decision) => ({ decision, index }))
  );
  const shell = mergeShells(versions, decisions);
  const isOverruled = decisions.some(({ decision }) => overrulesTheirs(decision));
  return {
    notebook: isSame && shell === ours.shell ? ours : ours.with(isSame ? undefined : refs, shell),
    conflicts: [...conflicts.values()],
    notes: describeDecisions(decisions),
    losers: SIDES.filter((side) => merger.losers.has(side) || (side === "theirs" && isOverruled)),
  };
}

/** The numbers of conflicts that a side still holds from an earlier merge are not used again. */
function numberConflicts(placed: readonly Placed[]): Map<Dispute, Conflict> {
  const conflicts = new Map<Dispute, Conflict & { indices: number[] }>();
  if (!placed.some(({ conflict }) => conflict)) return conflicts;
  const taken = new Set(placed.map(({ cell }) => conflictNumberTag(cell)));
  let number = 0;
  for (const [index, { conflict }] of placed.entries()) {
    if (!conflict) continue;
    const { dispute } = conflict;
    if (!conflicts.has(dispute)) {
      do number++; while (taken.has(conflictTag(number)));
      conflicts.set(dispute, { reason: dispute.reason, tag: conflictTag(number), indices: [] });
    }
    conflicts.get(dispute)?.indices.push(index);
  }
  return conflicts;
}

function mergeShells({ base, ours, theirs }: NotebookVersions, decisions: PlacedDecision[]): Notebook["shell"] {
  const shell = mergeMembers({ base: base.shell, ours: ours.shell, theirs: theirs.shell }, (path) => {
    decisions.push({ decision: { kind: "metadata", name: path.join(".") }, index: undefined });
    return "ours";
  }, { except: ["cells", "nbformat", "nbformat_minor"] });
  if (shell === ours.shell || ours.minor <= theirs.minor) return shell;
  // Our later version has rules for keys that theirs leaves free.
  const site = new Site(ours.minor);
  const checked = checkMember(shell, "metadata", site, checkNotebookMetadata);
  return site.errors.length > 0 ? checked : shell;
}
