/** The little of Markdown that structure depends on: what is code, and what is a heading. */
import type { Cell } from "./cell.ts";

export interface Heading {
  readonly level: number;
  readonly text: string;
}

/** The source's lines, with those of fenced code blocks made empty. */
export function proseLines(source: string): string[] {
  let fence = "";
  return source.split(/\r?\n/).map((line) => {
    const [, marks = "", rest = ""] = /^\s*(`{3,}|~{3,})(.*)$/s.exec(line) ?? [];
    const wasInside = fence !== "";
    if (wasInside && marks.startsWith(fence) && rest.trim() === "") fence = "";
    else if (!wasInside && !(marks[0] === "`" && rest.includes("`"))) fence = marks;
    return wasInside || fence ? "" : line;
  });
}

export function headingsOf(cell: Cell): Heading[] {
  if (cell.type !== "markdown") return [];
  const lines = proseLines(cell.source);
  return lines.flatMap((line, at) => {
    const hashes = /^ {0,3}(#{1,6})(?=\s|$)/.exec(line);
    if (hashes) {
      return { level: hashes[1]!.length, text: line.slice(hashes[0].length).trim().replace(/\s#+$/, "").trim() };
    }
    // A lone line of text with a line of = or - under it.
    const underline = /^ {0,3}(=+|-{2,}) *$/.exec(lines[at + 1] ?? "");
    const standsAlone = /^ {0,3}[^\s<>|*+=_-]/.test(line) && !lines[at - 1]?.trim();
    return underline && standsAlone ? { level: underline[1]![0] === "=" ? 1 : 2, text: line.trim() } : [];
  });
}
