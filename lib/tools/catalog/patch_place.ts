/** Which cell a patch is for, when the text that it replaces has to tell. */
import { NbEditError } from "../../base/error.ts";
import { say, toolCall } from "../../base/words.ts";
import type { Draft, Slot } from "../../notebook/edit/draft.ts";
import { type Picking, picksByOneName } from "../../notebook/pick/picker.ts";
import { counted, quote } from "../../text/excerpts.ts";
import { toLf } from "../../text/line_ends.ts";
import { matchingLines } from "../../text/matching_lines.ts";
import { describeNearMiss, findNearMiss } from "../../text/near_miss.ts";
import { Pattern } from "../../text/pattern.ts";

/** So many hits are shown with their text. The others have only their place. */
const MOST_HITS_QUOTED = 8;
const MOST_HITS_LISTED = 60;

/** The one cell that is picked or, among several or all, the only one that has `old`. */
export function cellToPatch(draft: Draft, picked: Picking, old: string): Slot {
  const slots = picksByOneName(picked) ? [] : draft.findOrAll(picked);
  if (slots.length === 1) return slots[0]!;
  if (slots.length === 0 && draft.order.length > 0) return draft.findOne(picked);
  const wanted = toLf(old);
  const holders = slots.filter((slot) => toLf(draft.source(slot)).includes(wanted));
  if (holders.length === 1) return holders[0]!;
  throw holders.length === 0 ? textNotFound(draft, slots, { old }) : notInOneCell(draft, holders, wanted);
}

export function textNotFound(
  draft: Draft,
  slots: readonly Slot[],
  { old, regex }: { readonly old: string; readonly regex?: boolean },
): NbEditError {
  const nearMiss = regex ? undefined : findNearMiss(slots.map((slot) => draft.source(slot)), old);
  const remedy = nearMiss
    ? describeNearMiss(nearMiss, `cell ${slots[nearMiss.source]}`)
    : say`${toolCall("search_cells", { ignore_case: true })} may show how it is spelt.`;
  const finding = `${quote(old)} was not found in the ${counted(slots.length, "cell")} searched.`;
  return new NbEditError("text_not_found", finding, { remedy });
}

function notInOneCell(draft: Draft, holders: readonly Slot[], old: string): NbEditError {
  const pattern = new Pattern(old, {});
  const hits = holders.flatMap((slot) =>
    Array.from(matchingLines(draft.source(slot), pattern), (hit) => ({ slot, ...hit }))
  );
  const lines = hits.slice(0, MOST_HITS_LISTED).map(({ slot, line, excerpt }) => {
    const cell = slot < draft.base.cells.length ? `cell ${slot}` : "a new cell";
    return `\n  ${cell}, line ${line}${hits.length <= MOST_HITS_QUOTED ? `: ${excerpt().trim()}` : ""}`;
  });
  const more = hits.length > lines.length ? `\n  and ${hits.length - lines.length} more` : "";
  return new NbEditError("not_unique", `old is in ${counted(holders.length, "cell")}:${lines.join("")}${more}\n`, {
    remedy: say`Name the cell, or add text around it. ${toolCall("replace_text")} changes all.`,
  });
}
