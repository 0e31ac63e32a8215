/** Tells whose work a merge leaves out without a conflict. Sources never are, but outputs and metadata may be. */
import type { Cell } from "../model/cell.ts";
import { type BySide, type Side, SIDES } from "../model/conflicts.ts";
import type { Decision, MergedCell } from "./merge_cell.ts";
import { haveSameOutputs } from "./same_outputs.ts";

/** Whether a side ran the cell, and got other outputs than the base has. */
export function hasNewOutputs(base: Cell | undefined, cell: Cell): boolean {
  return cell.outputs.length > 0 && !(base && haveSameOutputs(base, cell));
}

/** The sides whose outputs are in no version of the merged cell, though the other side did not just replace old ones. */
export function losersOfOutputs(base: Cell | undefined, sides: BySide<Cell>, merged: MergedCell): Side[] {
  const results = merged.kind === "clean" ? [merged.cell] : Object.values(merged.cells);
  const replaced = merged.decisions.some(({ kind }) => kind === "no_outputs") ? undefined : base;
  return SIDES.filter((side) =>
    !results.some((result) => result === sides[side] || haveSameOutputs(result, sides[side])) &&
    hasNewOutputs(replaced, sides[side])
  );
}

/** Whether the decision kept our value where both sides had changed one thing. */
export function overrulesTheirs({ kind }: Decision): boolean {
  return kind === "outputs" || kind === "metadata";
}
