// Python's `splitlines` knows more line ends than LF and CR, and Jupyter splits sources with it.
const BREAKS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029";

/** The lines as Jupyter stores them: each with its terminator. */
export function splitLines(text: string): string[] {
  const lines: string[] = [];
  const breaks = new RegExp(`\r\n|[${BREAKS}]`, "g");
  let start = 0;
  while (breaks.test(text)) lines.push(text.slice(start, start = breaks.lastIndex));
  if (start < text.length) lines.push(text.slice(start));
  return lines;
}

/** Whether `splitLines` would give more than `most`, without making them. */
export function hasMoreLinesThan(text: string, most: number): boolean {
  const breaks = new RegExp(`\r\n|[${BREAKS}]`, "g");
  for (let count = 0; count < most; count++) if (!breaks.test(text)) return false;
  return breaks.lastIndex < text.length;
}

export function endsLine(text: string): boolean {
  return text !== "" && BREAKS.includes(text.at(-1)!);
}

export function withoutLineEnd(line: string): string {
  return line.endsWith("\r\n") ? line.slice(0, -2) : endsLine(line) ? line.slice(0, -1) : line;
}

export function countNewlines(text: string, start = 0, end: number = text.length): number {
  let count = 0;
  for (let at = text.indexOf("\n", start); at >= 0 && at < end; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

export function countLines(text: string): number {
  return text === "" ? 0 : countNewlines(text) + 1;
}

/** The number, from 1, of the line that holds `offset`. */
export function lineAt(text: string, offset: number): number {
  return countNewlines(text, 0, offset) + 1;
}

/** The offset of the first LF from `from` on, or the text's length if there is none. */
export function endOfLine(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end < 0 ? text.length : end;
}
