/** Finding a literal text in a source. `\n` also matches a stored `\r\n`, and line ends stay as they were. */
import { distance } from "fastest-levenshtein";
import { NbEditError } from "../base/error.ts";
import { say, toolCall } from "../base/words.ts";
import { clip, listSome } from "./excerpts.ts";
import { offsetsWithCr, toLf, withLineEndsOf } from "./line_ends.ts";
import { lineAt } from "./lines.ts";
import { describeNearMiss, findNearMiss } from "./near_miss.ts";
import type { Replacement } from "./replacement.ts";

const MOST_MATCHES_COUNTED = 100;
const MOST_LINES_COMPARED = 20_000;
const LONGEST_COMPARED = 200;

/** The replacement that puts `text` in place of the one occurrence of `old`. `label` names the cell in errors. */
export function patchReplacement(source: string, old: string, text: string, label: string): Replacement {
  // A caller who spells out a carriage return that is there means the line ends exactly as given.
  const isExact = old.includes("\r") && source.includes(old);
  const haystack = isExact ? source : toLf(source);
  const needle = isExact ? old : toLf(old);
  const starts: number[] = [];
  for (let at = -1; starts.length < MOST_MATCHES_COUNTED && (at = haystack.indexOf(needle, at + 1)) >= 0;) {
    starts.push(at);
  }
  if (starts.length === 0) throw notFound(haystack, needle, label);
  if (starts.length > 1) {
    const lines = new Set(starts.map((start) => lineAt(haystack, start)));
    throw new NbEditError(
      "not_unique",
      `old is not unique in ${label}: ${starts.length === MOST_MATCHES_COUNTED ? "at least " : ""}${starts.length} ` +
        `matches, on line(s) ${listSome([...lines], 20)}.`,
      { remedy: say`Add text around it, or use ${toolCall("replace_text")} to change all.` },
    );
  }
  if (isExact) return { start: starts[0]!, end: starts[0]! + old.length, text };
  const stored = offsetsWithCr(source);
  const [start, end] = [stored(starts[0]!), stored(starts[0]! + needle.length)];
  return { start, end, text: withLineEndsOf(source, start, end, text) };
}

function notFound(source: string, old: string, label: string): NbEditError {
  const finding = `old was not found in ${label}.`;
  const nearMiss = findNearMiss([source], old);
  if (nearMiss) return new NbEditError("text_not_found", finding, { remedy: describeNearMiss(nearMiss, "the cell") });

  const lines = source.split("\n", MOST_LINES_COMPARED);
  // The line of `old` that is at fault says most; if each is there, only their order or spacing is wrong.
  const wanted = old.split("\n", 200).filter((line) => line.trim() !== "");
  const culprit = (wanted.find((line) => !source.includes(line)) ?? wanted[0] ?? "").trim().slice(0, LONGEST_COMPARED);
  const nearest = lines.map((line, at) => ({ at, line, score: unlikeness(culprit, line.trim()) }))
    .filter(({ line }) => line.trim() !== "").sort((a, b) => a.score - b.score).slice(0, 3).sort((a, b) => a.at - b.at);
  const shown = nearest.map(({ at, line }) => `${at + 1}: ${clip(line, LONGEST_COMPARED)}`).join("\n");
  const remedy = shown
    ? `Nearest lines:\n${shown}\nCopy the text exactly, spaces included.`
    : say`It is blank; use ${toolCall("edit_cell")}.`;
  return new NbEditError("text_not_found", finding, { remedy });
}

/** The edit distance, with what a longer line has in excess counted only lightly: `wanted` may be a part of it. */
function unlikeness(wanted: string, line: string): number {
  const compared = line.slice(0, LONGEST_COMPARED);
  return distance(wanted, compared) - 0.8 * Math.max(0, compared.length - wanted.length);
}
