import { mentionsOf } from "../../python/rename.ts";
import { placesOf } from "../../python/words.ts";
import { clip } from "../../text/excerpts.ts";
import { countNewlines, endOfLine } from "../../text/lines.ts";
import type { Cell } from "../model/cell.ts";

const LONGEST_TEXT = 120;
/** How much of a long line is shown before the word. */
const LEAD = 40;

export interface LeftMention {
  /** From 1. */
  readonly line: number;
  readonly text: string;
  /** A `string` may also be a shell command, and `prose` is a cell that is not code. */
  readonly within: "string" | "comment" | "prose";
}

/** The lines where `name` stands outside code: in a string, a comment, a shell command, or a cell of text. */
export function mentionsIn(cell: Cell, name: string): LeftMention[] {
  const { source } = cell;
  if (!source.includes(name)) return [];
  const isCode = cell.type === "code";
  const places = isCode
    ? mentionsOf(name, source)
    : [...placesOf(name, source)].map(({ start }) => ({ offset: start, isComment: false }));
  const mentions: LeftMention[] = [];
  let [line, end] = [1, 0];
  for (const { offset, isComment } of places) {
    if (offset < end) continue;
    line += countNewlines(source, end, offset);
    const start = source.lastIndexOf("\n", offset) + 1;
    end = endOfLine(source, offset);
    const isFar = offset + name.length - start > LONGEST_TEXT;
    const text = (isFar ? "…" + source.slice(offset - LEAD, end) : source.slice(start, end)).trim();
    const within = !isCode ? "prose" : isComment ? "comment" : "string";
    mentions.push({ line, text: clip(text, LONGEST_TEXT).toWellFormed(), within });
  }
  return mentions;
}
