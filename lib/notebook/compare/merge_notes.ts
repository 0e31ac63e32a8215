/** A merge's choices and conflicts, in words. */
import { listSome, quote } from "../../text/excerpts.ts";
import type { Decision } from "./merge_cell.ts";
import type { Dispute } from "./merge_insertions.ts";

export interface PlacedDecision {
  readonly decision: Decision;
  /** `undefined` for the notebook's own metadata. */
  readonly index: number | undefined;
}

export interface Conflict {
  readonly reason: Dispute["reason"];
  /** The tag that its cells share. */
  readonly tag: string;
  /** Its cells in the merged notebook. */
  readonly indices: readonly number[];
}

const CONFLICT_REASONS: Readonly<Record<Dispute["reason"], string>> = {
  source: "both sides changed the same or adjacent lines",
  type: "one side changed the cell's type, and the other changed it too or edited the cell",
  deleted: "one side deleted the cell, and the other edited it",
  inserted: "the sides inserted different cells at one place",
  moved: "the sides put the cell at different places",
  moved_lines: "one side moved lines, and the other has them elsewhere, or changed them or the lines around them",
  settled: "the sides settled an earlier conflict in different ways",
};

export function describeConflict({ tag, indices, reason }: Conflict): string {
  return `${tag} in cell ${listSome(indices)}: ${CONFLICT_REASONS[reason]}.`;
}

/** One sentence for each kind of decision, however many cells it concerns. */
export function describeDecisions(decisions: readonly PlacedDecision[]): string[] {
  const groups = Map.groupBy(decisions, ({ decision, index }) => `${decision.kind} ${index === undefined}`);
  return [...groups.values()].map((group) => {
    const indices = [...new Set(group.flatMap(({ index }) => index ?? []))];
    const place = indices.length > 0 ? `cell ${listSome(indices)}` : "the notebook";
    const names = listSome([
      ...new Set(group.flatMap(({ decision }) => "name" in decision ? quote(decision.name) : [])),
    ]);
    switch (group[0]!.decision.kind) {
      case "outputs":
        return `Both sides reran ${place}: kept our outputs.`;
      case "no_outputs":
        return `Neither side ran the merged source of ${place}: it has no outputs.`;
      case "metadata":
        return `Both sides changed ${names} of ${place}: kept ours.`;
      case "attachment":
        return `Both sides changed an attachment of ${place}: kept both, theirs as ${names}.`;
    }
  });
}
