/** What a batch of edits did, in words, with enough of the result that nobody needs to read it again. */
import { structuredPatch } from "diff";
import type { Draft, Slot } from "../../notebook/edit/draft.ts";
import type { Cell } from "../../notebook/model/cell.ts";
import { clip, counted, listRanges, oneLine } from "../../text/excerpts.ts";
import { toLf } from "../../text/line_ends.ts";
import { excerptOf } from "../../text/matching_lines.ts";
import { sharedTextEnds } from "../../text/replacement.ts";
import type { Outcome } from "./cell_reports.ts";

/** More edits of one kind than this are counted, and not told one by one. */
const MOST_ALIKE = 4;
/** The characters that all the details of one reply may take. */
const DETAIL_ROOM = 420;
const MOST_LINES_OF_ONE = 5;
const LONGEST_FIRST_LINE = 50;
/** Past these, comparing a cell's lines would cost more than the edit. */
const LONGEST_COMPARED_SOURCE = 1_000_000;
const MOST_CHANGED_LINES = 200;

/** What one edit says of itself. */
export interface EditAccount {
  readonly text: string;
  /** A line that is shown even if nothing was changed. */
  readonly note?: string;
  /** The cells whose changed lines are worth showing. */
  readonly patched?: readonly Slot[];
  /** The cells, side by side, whose new neighbours are worth showing. */
  readonly placed?: readonly Slot[];
  /** For each gap that deleted cells left, the cells that then stood beside it. */
  readonly gaps?: readonly (readonly Slot[])[];
}

/** A generator, so that a JSON reply pays for none of it. */
export function* editLines(
  accounts: readonly (EditAccount & { readonly op: string })[],
  outcome: Outcome,
  { hasDetails }: { readonly hasDetails: boolean },
): Generator<string> {
  const byOp = Map.groupBy(accounts, ({ op }) => op);
  const isMany = (op: string): boolean => byOp.get(op)!.length > MOST_ALIKE;
  const shown = new Set<string>();
  let room = hasDetails ? DETAIL_ROOM : 0;
  for (const account of accounts.filter(({ op }) => !isMany(op))) {
    if (!shown.has(account.text) || !account.patched) yield account.text;
    shown.add(account.text);
    for (const detail of room > 0 ? detailsOf(account, outcome) : []) {
      if (shown.has(detail)) continue;
      shown.add(detail);
      yield room > 0 ? `  ${detail}` : "  …";
      if (room <= 0) break;
      room -= detail.length;
    }
  }
  const many = [...byOp.keys()].filter(isMany).map((op) => `${byOp.get(op)!.length} × ${op}`);
  if (many.length > 0) yield `Made ${many.join(", ")}. In all: ${netChanges(outcome)}.`;
  const cleared = [...outcome.draft.outputsCleared];
  const indices = listRanges(cleared.map(outcome.indexOf).filter((index) => index >= 0));
  if (cleared.length > 0) {
    yield `Cleared the outputs of ${counted(cleared.length, "cell")}${indices && `: ${indices}`}.`;
  }
}

/** The changed lines of one of a folder's notebooks, as far as they could fit a reply. */
export function changedLinesOf(draft: Draft): string[] {
  const positions = draft.positions();
  const lines: string[] = [];
  for (const slot of draft.changes.keys()) {
    if (lines.length >= MOST_LINES_OF_ONE) break;
    const index = positions[slot] ?? -1;
    if (slot >= draft.base.cells.length || index < 0) continue;
    const changed = numberedChanges(draft.base.cells.at(slot).source, draft.cell(slot).source);
    lines.push(...changed.take(MOST_LINES_OF_ONE - lines.length).map((line) => `cell ${index}, ${line}`));
  }
  return lines;
}

export function firstLineOf(cell: Cell): string {
  return clip(oneLine(/\S.{0,200}/.exec(cell.source)?.[0] ?? ""), LONGEST_FIRST_LINE) || "(empty)";
}

function* detailsOf({ patched = [], placed = [], gaps = [] }: EditAccount, outcome: Outcome): Generator<string> {
  const { draft: { base }, notebook: { cells }, indexOf } = outcome;
  const isThere = (index: number): boolean => index >= 0 && index < cells.length;
  for (const slot of patched) {
    if (slot >= base.cells.length || !isThere(indexOf(slot))) continue;
    const lead = patched.length > 1 ? `cell ${indexOf(slot)}, ` : "";
    for (const line of numberedChanges(base.cells.at(slot).source, cells.at(indexOf(slot)).source)) yield lead + line;
  }
  const run = placed.map(indexOf).filter(isThere);
  if (run.length > 0) {
    for (const [side, index] of [["above", run[0]! - 1], ["below", run.at(-1)! + 1]] as const) {
      if (isThere(index)) yield `${side}, cell ${index}: ${firstLineOf(cells.at(index))}`;
    }
  }
  for (const index of gaps.flat().map(indexOf).filter(isThere)) {
    yield `now cell ${index}: ${firstLineOf(cells.at(index))}`;
  }
}

/** The lines of `after` that differ, by number. Where lines only went, those that now meet. */
function* numberedChanges(before: string, after: string): Generator<string> {
  if (before === after || Math.max(before.length, after.length) > LONGEST_COMPARED_SOURCE) return;
  const options = { context: 0, maxEditLength: MOST_CHANGED_LINES };
  const patch = structuredPatch("", "", toLf(before) + "\n", toLf(after) + "\n", "", "", options);
  const lines = toLf(after).split("\n");
  for (const { newStart, newLines, lines: marked } of patch?.hunks ?? []) {
    const [first, last] = newLines > 0 ? [newStart, newStart + newLines - 1] : [newStart - 1, newStart];
    for (let number = Math.max(first, 1); number <= Math.min(last, lines.length); number++) {
      const line = lines[number - 1]!;
      const was = marked[number - first]?.startsWith("-") ? marked[number - first]!.slice(1) : "";
      yield `line ${number}: ${excerptOf(line, sharedTextEnds(was, line).head)}`;
    }
  }
}

function netChanges({ draft, indexOf, notebook }: Outcome): string {
  const kindOf = (slot: Slot): string =>
    slot >= draft.base.cells.length ? "added" : indexOf(slot) < 0 ? "deleted what was" : "changed";
  const lasting = [...draft.changes.keys()].filter((slot) => slot < draft.base.cells.length || indexOf(slot) >= 0);
  const parts = [...Map.groupBy(lasting, kindOf)].map(([kind, slots]) =>
    `${kind} cell ${listRanges(slots.map((slot) => indexOf(slot) < 0 ? slot : indexOf(slot)))}`
  );
  return [...parts, `${counted(notebook.cells.length, "cell")} now`].join("; ");
}
