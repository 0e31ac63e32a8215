/** A finished draft, as the rules see it. */
import { asBuffer } from "../../json/bytes.ts";
import { hasSameSource } from "../edit/cell_edits.ts";
import type { Draft } from "../edit/draft.ts";
import type { Cell } from "../model/cell.ts";
import type { CellChange, CheckedWrite } from "./rule.ts";

/** With this few changed cells, a search of the file would cost more than opening them. */
const MOST_CELLS_OPENED_ANYWAY = 100;

export function writeOf(draft: Draft): CheckedWrite {
  let changes: CellChange[] | undefined;
  const isWorthLooking = (signs: readonly string[]): boolean =>
    draft.changes.size <= MOST_CELLS_OPENED_ANYWAY ||
    signs.some((sign) => asBuffer(draft.base.storage.root.bytes).includes(sign));
  return {
    before: draft.base,
    after: draft.finish(),
    written: [...draft.changes.values()].filter((cell) => cell !== undefined),
    changes: (signs) => signs && !isWorthLooking(signs) ? [] : changes ??= textChangesOf(draft),
  };
}

function textChangesOf(draft: Draft): CellChange[] {
  const positions = draft.positions();
  const changes: CellChange[] = [];
  for (const [slot, after] of draft.changes) {
    const before = draft.original(slot);
    if (!hasSameText(before, after)) changes.push({ index: after ? positions[slot]! : slot, before, after });
  }
  return changes;
}

function hasSameText(before: Cell | undefined, after: Cell | undefined): boolean {
  if (!before || !after) return before === after;
  return before.type === after.type && hasSameSource(before, after);
}
