/** The little of Markdown that structure depends on: what is code, and what is a heading. */

export interface Heading {
  readonly level: number;
  readonly text: string;
}

/** A fence may open on the line that starts a list item. */
const FENCE = /^\s*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}|~{3,})(.*)$/s;
/** The HTML blocks in which Markdown is not read. */
const RAW_HTML = /^ {0,3}<(?:!--|(pre|script|style|textarea)(?=[\s>]|$))/i;
const HTML_HEADING = /^ {0,3}(?:<[^<>]*>\s*){0,8}?<h([1-6])(?:\s[^<>]*)?>/i;

/** The source's lines, with those of fenced code, HTML comments and preformatted HTML made empty. */
export function proseLines(source: string): string[] {
  let [fence, closingTag] = ["", ""];
  return source.split(/\r?\n/).map((line) => {
    const raw = fence || closingTag ? null : RAW_HTML.exec(line);
    if (raw) closingTag = raw[1] ? `</${raw[1].toLowerCase()}>` : "-->";
    if (closingTag) {
      if (line.toLowerCase().includes(closingTag)) closingTag = "";
      return "";
    }
    const [, marks = "", rest = ""] = FENCE.exec(line) ?? [];
    const wasInside = fence !== "";
    if (wasInside && marks.startsWith(fence) && line.trim() === marks) fence = "";
    else if (!wasInside && !(marks[0] === "`" && rest.includes("`"))) fence = marks;
    return wasInside || fence ? "" : line;
  });
}

export function headingsIn(source: string): Heading[] {
  const lines = proseLines(source);
  return lines.flatMap((line, at) => {
    const hashes = /^ {0,3}(#{1,6})(?=\s|$)/.exec(line);
    if (hashes) {
      return { level: hashes[1]!.length, text: line.slice(hashes[0].length).trim().replace(/\s#+$/, "").trim() };
    }
    const tag = HTML_HEADING.exec(line);
    if (tag) {
      const inner = lines.slice(at, at + 5).join(" ").slice(tag[0].length).split(/<\/h\d/i)[0]!;
      return { level: Number(tag[1]), text: inner.replace(/<[^<>]*>/g, "").replace(/\s+/g, " ").trim() };
    }
    // A lone line of text with a line of = or - under it.
    const underline = /^ {0,3}(=+|-{2,}) *$/.exec(lines[at + 1] ?? "");
    const standsAlone = /^ {0,3}[^\s<>|*+=_-]/.test(line) && !lines[at - 1]?.trim();
    return underline && standsAlone ? { level: underline[1]![0] === "=" ? 1 : 2, text: line.trim() } : [];
  });
}
