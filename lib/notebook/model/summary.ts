import type { Cell } from "./cell.ts";
import { clip } from "../../text/excerpts.ts";

const MOST_LINES = 3;
const LONGEST_LINE = 100;

/** What an outline says of a cell: its stored summary, else a code cell's leading comment, else how it starts. */
export function summaryOf(cell: Cell): string {
  const stored = cell.metadata?.get("summary")?.text?.trim();
  const isCode = !stored && cell.type === "code";
  const lines: string[] = [];
  for (const line of linesOf(stored || cell.source)) {
    if (line === "" && (!isCode || lines.length === 0)) continue;
    if (isCode && lines.length > 0 && !(line.startsWith("#") && lines[0]!.startsWith("#"))) break;
    if (lines.push(clip(line, LONGEST_LINE)) === MOST_LINES) break;
  }
  return lines.join("\n");
}

function* linesOf(text: string): Generator<string> {
  for (let start = 0, end; start < text.length; start = end) {
    end = text.indexOf("\n", start) + 1 || text.length;
    yield text.slice(start, end).trim();
  }
}
