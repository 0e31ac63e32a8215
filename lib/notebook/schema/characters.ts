/** A source stored one character to an item, as Python's `list(text)` or `lines += text` leaves it. */
import { Json, newEntry } from "../../json/value.ts";
import { lengthOf } from "../../text/excerpts.ts";
import { endsLine, splitLines } from "../../text/lines.ts";
import { isListOfStrings, readMultiline } from "../model/multiline.ts";
import type { Site } from "./site.ts";

/** Fewer may as well be short lines that lack their newlines. */
const FEWEST_AS_WHOLE_SOURCE = 3;
const FEWEST_AMONG_LINES = 8;

export function isSplitIntoCharacters(source: Json | undefined): boolean {
  const items = source?.items ?? [];
  if (items.length < FEWEST_AS_WHOLE_SOURCE) return false;
  const enough = Math.min(items.length, FEWEST_AMONG_LINES);
  let run = 0;
  let cutsALine = false;
  let previous = "\n";
  for (const { text = "" } of items) {
    const isCharacter = text.length <= 2 && lengthOf(text) === 1;
    run = isCharacter ? run + 1 : 0;
    cutsALine = run > 1 && (cutsALine || !endsLine(previous));
    if (run >= enough && cutsALine) return true;
    previous = text;
  }
  return false;
}

export function checkCharacters(cell: Json, site: Site): Json {
  const source = cell.get("source");
  if (!source || !isSplitIntoCharacters(source) || !isListOfStrings(source)) return cell;
  const complaint = "is stored one character to an item, which bloats the file and its diffs.";
  site.in("source").report("warning", "split_characters", complaint, "regrouped the same text into lines");
  const lines = splitLines(readMultiline(source));
  return cell.with("source", source.withEntries(lines.map((line) => newEntry(Json.of(line)))));
}
