/** Lines as a script has them. */
import { stretchesOf } from "../text/line_diff.ts";
import { endsLine, splitLines, withoutLineEnd } from "../text/lines.ts";

export interface Line {
  readonly text: string;
  /** "" if it has none yet. */
  readonly end: string;
}

export function newLine(text: string): Line {
  return { text, end: "" };
}

export function textsOf(lines: readonly Line[]): string[] {
  return lines.map((line) => line.text);
}

/** The lines come without their ends. An empty source has one line, and an empty line follows a final line end. */
export function sourceLines(source: string): string[] {
  const lines = splitLines(source).map(withoutLineEnd);
  return source === "" || source.endsWith("\n") ? [...lines, ""] : lines;
}

export function isBlank(line: string | undefined): boolean {
  return line?.trim() === "";
}

/** How many of the last lines are blank. */
export function blankTail(lines: readonly string[]): number {
  return lines.length - 1 - lines.findLastIndex((line) => !isBlank(line));
}

export function areSame(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((line, at) => line === b[at]);
}

/** `wanted`, with the stored spelling of each line that it shares with `old`. Line for line, `stored` stands for `old`. */
export function carryLines(stored: readonly Line[], old: readonly string[], wanted: readonly string[]): Line[] {
  const lines: Line[] = [];
  let start = 0;
  for (const { isSame, older, newer } of stretchesOf(old, wanted, (line) => line)) {
    for (const [at, text] of newer.entries()) lines.push((isSame ? stored[start + at] : undefined) ?? newLine(text));
    start += older.length;
  }
  return lines;
}

/** A file's lines, and the habits that new lines follow. */
export class TextFile {
  readonly lines: readonly Line[];
  readonly texts: readonly string[];
  readonly #bom: string;
  readonly #usualEnd: string;
  readonly #lacksLastEnd: boolean;

  constructor(text: string) {
    this.#bom = text.startsWith("\ufeff") ? "\ufeff" : "";
    this.lines = splitLines(text.slice(this.#bom.length)).map((line) => {
      const text = withoutLineEnd(line);
      return { text, end: line.slice(text.length) };
    });
    this.texts = textsOf(this.lines);
    const count = (end: string): number => this.lines.filter((line) => line.end === end).length;
    this.#usualEnd = ["\r\n", "\r"].find((end) => count(end) > count("\n")) ?? "\n";
    this.#lacksLastEnd = this.lines.length > 0 && !endsLine(text);
  }

  /** The text of this file with other lines. */
  print(lines: readonly Line[]): string {
    const isOpen = (at: number): boolean => this.#lacksLastEnd && at === lines.length - 1 && lines[at]!.text !== "";
    return this.#bom + lines.map(({ text, end }, at) => isOpen(at) ? text : text + (end || this.#usualEnd)).join("");
  }
}
