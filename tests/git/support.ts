// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { join } from "node:path";
import { decode, encode } from "../../lib/json/bytes.ts";
import { mergeFiles } from "../../lib/notebook/repair/merge_files.ts";
import { sourceOf } from "../support/fixtures.ts";
import { MERGES } from "../support/places.ts";

export function realMerges() {
  const names = [...Deno.readDirSync(MERGES!)].filter((entry) => entry.isDirectory).map(({ name }) => name).sort();
  return names.map((name) => {
    const read = (version: string) => decode(Deno.readFileSync(join(MERGES!, name, `${version}.ipynb`)));
    return { name, folder: join(MERGES!, name), base: read("base"), ours: read("ours"), theirs: read("theirs") };
  });
}

export function merge(base: string, ours: string, theirs: string) {
  const result = mergeFiles({ base: encode(base), ours: encode(ours), theirs: encode(theirs) });
  if (result.kind === "failed") assert.fail(result.cause);
  const text = decode(result.content.joined());
  const data = JSON.parse(text.replace(/^\ufeff/, ""));
  return {
    text,
    data,
    cells: data.cells as any[],
    /** Each source, after `<` or `>` if the cell is our or their version in a conflict. */
    shown: data.cells.map(shownCell) as string[],
    reasons: result.conflicts.map(({ reason }) => reason),
    losers: result.losers,
    notes: result.notes.join("\n"),
  };
}

export function shownCell(cell: any): string {
  const tags = cell.metadata?.tags ?? [];
  return (tags.includes("conflict-ours") ? "<" : tags.includes("conflict-theirs") ? ">" : "") + sourceOf(cell);
}

export function linesOf(text: string): Set<string> {
  return new Set(JSON.parse(text).cells.flatMap((cell: any) => sourceOf(cell).split(/\r?\n/)).filter(Boolean));
}

/** The lines that a side added and that the result lacks. */
export function lostLines(base: string, sides: string[], result: string): string[] {
  return sides.flatMap((side) => [...linesOf(side).difference(linesOf(base)).difference(linesOf(result))]);
}
