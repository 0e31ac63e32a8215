/** A dry run's diff, as lines that are read in pages. */
import { type Change, changeText, isOfContent } from "../../notebook/compare/diff.ts";
import type { Preview } from "../../workspace/workspace.ts";
import type { Audience, Page, Tone } from "./page.ts";
import { isCut, nextStartOf, paginate, sequenceOf } from "./paging.ts";

const DIFF_ROOM = 20_000;
/** As text, a diff is there to be glanced at. */
const DIFF_ROOM_IN_TEXT = 2500;
/** For a model, a longer line is broken, so that each part fits a page. */
const LONGEST_LINE = 1500;

export interface DiffPosition {
  /** The line of a dry run's diff to go on at. */
  readonly start?: number;
}

/** The keys that a dry run adds to a write's reply. */
export interface DryRunResult {
  /** Nothing was written. */
  dry_run?: true;
  /** What would change. */
  diff?: string;
  /** The `start` for the rest of a diff that was cut. */
  next_start?: number;
}

export function diffTone(line: string): Tone | undefined {
  if (line.startsWith("+")) return "good";
  if (line.startsWith("-")) return "bad";
  return line.startsWith("@@") ? "dim" : line.startsWith(" ") ? undefined : "heading";
}

export function previewFields(audience: Audience, previews: readonly Preview[], start = 0): DryRunResult {
  const lines = linesOf(audience, previews);
  const most = audience.most(lines.length);
  const page = paginate({ ...sequenceOf(lines, start), most, room: DIFF_ROOM });
  const shown = page.map((line) =>
    isCut(line) ? `[… ${line.omitted} more lines: repeat with start: ${line.next_start}]` : line
  );
  return { dry_run: true, diff: shown.join("\n"), ...nextStartOf(page) };
}

export function addPreview(page: Page, previews: readonly Preview[], start = 0): void {
  const lines = linesOf(page, previews, (line) => !line.startsWith(" ") && !line.startsWith("@@"));
  page.addSequence(sequenceOf(lines, start), diffTone, page.most(DIFF_ROOM_IN_TEXT));
}

function linesOf(audience: Audience, previews: readonly Preview[], isShown = (_line: string) => true): string[] {
  // What the caller asked for comes before what follows from it, such as cleared outputs.
  const rank = (change: Change): number => isOfContent(change) ? 0 : 1;
  const lines = previews.flatMap(({ path, changes, script }) => [
    ...path === undefined ? [] : [`=== ${path}`],
    ...changes.toSorted((a, b) => rank(a) - rank(b)).flatMap((change) => changeText(change).split("\n")),
    ...script ? [`=== ${script.path}`, ...script.diff.split("\n")] : [],
  ]).filter(isShown);
  if (audience.most(LONGEST_LINE) === Infinity) return lines;
  const parts = new RegExp(`[^]{1,${LONGEST_LINE}}`, "gu");
  return lines.flatMap((line) => line.length > LONGEST_LINE ? line.match(parts) ?? [] : line);
}
