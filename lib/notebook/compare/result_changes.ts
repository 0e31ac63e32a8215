/** What has changed in a cell's results, in brief: a short diff of the text, and which images differ. */
import { sharedEnds } from "../../base/shared_ends.ts";
import { clip, counted, listSome } from "../../text/excerpts.ts";
import { htmlToText } from "../../text/html_text.ts";
import { stretchesOf, unifiedDiff } from "../../text/line_diff.ts";
import type { Cell } from "../model/cell.ts";
import { type CellResult, resultsOfBoth } from "./results.ts";
import { steadyText } from "./run_noise.ts";

const CONTEXT_LINES = 1;
/** A hunk shows at most this many of its removed lines, and as many of its added ones. */
const MOST_LINES_A_RUN = 6;
const MOST_LINES = 30;
const LONGEST_LINE = 200;

export interface ResultChanges {
  /** "" if only images differ. */
  readonly diff: string;
  /** The positions, among the cell's images and from 0, of those that the other version lacks. */
  readonly oldImages: readonly number[];
  readonly newImages: readonly number[];
}

export function resultChanges(older: Cell | undefined, newer: Cell | undefined): ResultChanges {
  const [before, after] = resultsOfBoth(older, newer);
  const keepsTimes = older?.source !== newer?.source;
  const shown = (results: readonly CellResult[]): string => steadyText(textOf(results), keepsTimes);
  const [oldImages, newImages] = differingImages(before, after);
  const whole = unifiedDiff(shown(before), shown(after), CONTEXT_LINES) ||
    unifiedDiff(htmlTextOf(before), htmlTextOf(after), CONTEXT_LINES) ||
    otherFormsNote(before, after);
  return { diff: shortened(whole), oldImages, newImages };
}

/** An image's text only stands in for it, so it is left out. */
function textOf(results: readonly CellResult[]): string {
  return results.filter((result) => imageOf(result) === "").map(({ part }) => part.text).join("\n");
}

function htmlTextOf(results: readonly CellResult[]): string {
  return results.map(({ forms }) => htmlToText(forms.get("text/html") ?? "")).filter(Boolean).join("\n");
}

/** Names the forms that differ where no text shows it, as in a chart's data or a table's colours. */
function otherFormsNote(before: readonly CellResult[], after: readonly CellResult[]): string {
  const mimes = new Set([...before, ...after].flatMap(({ forms }) => [...forms.keys()]));
  const stored = (results: readonly CellResult[], mime: string): string =>
    results.filter((result) => imageOf(result) === "").flatMap(({ forms }) => forms.get(mime) ?? []).join("\0");
  const differing = [...mimes].filter((mime) => stored(before, mime) !== stored(after, mime));
  return differing.length > 0 ? `[differs in ${listSome(differing.map((mime) => clip(mime, 80)), 5)}]` : "";
}

function imageOf({ forms }: CellResult): string {
  return [...forms].filter(([mime]) => mime.startsWith("image/")).map(([, content]) => content).sort().join("\0");
}

function differingImages(before: readonly CellResult[], after: readonly CellResult[]): [number[], number[]] {
  const numbered = (results: readonly CellResult[]): { content: string; position: number }[] =>
    results.map(imageOf).filter(Boolean).map((content, position) => ({ content, position }));
  const differing = stretchesOf(numbered(before), numbered(after), ({ content }) => content)
    .filter(({ isSame }) => !isSame);
  return [
    differing.flatMap(({ older }) => older.map(({ position }) => position)),
    differing.flatMap(({ newer }) => newer.map(({ position }) => position)),
  ];
}

/** Keeps both ends of each long run of lines, since a log ends with its result, and then both ends of the whole. */
function shortened(diff: string): string {
  const runs: string[][] = [];
  for (const line of diff.split("\n")) {
    const open = runs.at(-1);
    if (open && open[0]![0] === line[0]) open.push(line);
    else runs.push([line]);
  }
  const lines = bothEnds(runs.flatMap((run) => bothEnds(run, MOST_LINES_A_RUN)), MOST_LINES);
  return lines.map((line) => clipped(line, lines)).join("\n");
}

/** Cuts a long line down to the part where it departs from the most similar line of the other version. */
function clipped(line: string, lines: readonly string[]): string {
  if (line.length <= LONGEST_LINE) return line;
  const opposite = line.startsWith("+") ? "-" : line.startsWith("-") ? "+" : undefined;
  const others = lines.filter((other) => other[0] === opposite);
  const shared = Math.max(0, ...others.map((other) => sharedEnds(line.slice(1), other.slice(1)).head));
  return clip(shared < LONGEST_LINE / 2 ? line : `${line[0]}…${line.slice(shared - LONGEST_LINE / 4)}`, LONGEST_LINE);
}

function bothEnds(lines: readonly string[], most: number): readonly string[] {
  if (lines.length <= most + 1) return lines;
  return [...lines.slice(0, most / 2), `[… ${counted(lines.length - most, "line")}]`, ...lines.slice(-most / 2)];
}
