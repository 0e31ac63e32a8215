/** The places that still have the old name after a rename, in words. */

import type { LeftMention } from "../../notebook/flow/mentions.ts";
import { counted, oneLine } from "../../text/excerpts.ts";

/** In characters of a text reply. */
const ROOM_FOR_STRINGS = 750;

/** A string may be a column's or a file's name that the reader must judge, so only those are shown. */
export function mentionLines(mentions: readonly (LeftMention & { index: number })[]): string[] {
  if (mentions.length === 0) return ["No string, comment or Markdown has the old name."];
  const { string = [], comment = [], prose = [] } = Object.groupBy(mentions, ({ within }) => within);
  const lines = string.length > 0 ? [`Still in strings, on ${counted(string.length, "line")}:`] : [];
  let room = ROOM_FOR_STRINGS;
  for (const [shown, { index, line, text }] of string.entries()) {
    const row = `  cell ${index}, line ${line}: ${oneLine(text)}`;
    room -= row.length + 1;
    lines.push(room < 0 ? `  and ${string.length - shown} more.` : row);
    if (room < 0) break;
  }
  const counts = [
    ...comment.length > 0 ? [counted(comment.length, "comment")] : [],
    ...prose.length > 0 ? [`${counted(prose.length, "line")} of Markdown`] : [],
  ];
  return counts.length > 0 ? [...lines, `Still in ${counts.join(" and ")}.`] : lines;
}
