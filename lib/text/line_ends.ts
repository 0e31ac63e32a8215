/** Text is matched as if every line ended in LF, and a cell's own line ends are then put back. */
import { sharedTextEnds } from "./replacement.ts";

export function toLf(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

/** A function from offsets in `toLf(text)`, asked in ascending order, to those in `text`. */
export function offsetsWithCr(text: string): (offset: number) => number {
  let passed = 0;
  let next = text.indexOf("\r\n");
  return (offset) => {
    for (; next >= 0 && next < offset + passed; next = text.indexOf("\r\n", next + 2)) passed++;
    return offset + passed;
  };
}

/** `text`, which is to replace a span of `source`, with the line ends that are in use there. */
export function withLineEndsOf(source: string, start: number, end: number, text: string): string {
  if (!text.includes("\n") || !source.includes("\r\n")) return text;
  const old = source.slice(start, end);
  const wanted = toLf(text);
  const { head, tail } = sharedTextEnds(toLf(old), wanted);
  const stored = offsetsWithCr(old);
  const [from, to] = [stored(head), stored(toLf(old).length - tail)];
  const ends = old.slice(from, to).match(/\r?\n/g) ?? [];
  const next = source.indexOf("\n", start + from);
  const usual = source[(next < 0 ? source.lastIndexOf("\n") : next) - 1] === "\r" ? "\r\n" : "\n";
  let line = 0;
  const middle = wanted.slice(head, wanted.length - tail).replace(/\n/g, () => ends[line++] ?? usual);
  return old.slice(0, from) + middle + old.slice(to);
}
