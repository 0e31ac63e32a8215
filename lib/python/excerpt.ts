import { partitionPoint } from "../base/sorted.ts";
import { applyReplacements, type Replacement } from "../text/replacement.ts";

/** Text that was cut or rewritten from a source, and still knows where each of its characters stood. */
export class Excerpt {
  constructor(
    readonly text: string,
    /** From an offset in `text` to the one in the source. New text stands where the text that it replaced began. */
    readonly origin: (offset: number) => number = (offset) => offset,
  ) {}

  slice(start: number, end?: number): Excerpt {
    return new Excerpt(this.text.slice(start, end), (offset) => this.origin(start + offset));
  }

  /** The replacements may come in any order, but do not overlap. */
  edit(replacements: readonly Replacement[]): Excerpt {
    if (replacements.length === 0) return this;
    const sorted = replacements.toSorted((a, b) => a.start - b.start || a.end - b.end);
    let growth = 0;
    const moved = sorted.map(({ start, end, text }) => {
      const newStart = start + growth;
      growth += text.length - (end - start);
      return { start, end, newStart, newEnd: end + growth };
    });
    return new Excerpt(applyReplacements(this.text, sorted), (offset) => {
      const last = moved[partitionPoint(0, moved.length, (at) => moved[at]!.newStart <= offset) - 1];
      if (!last) return this.origin(offset);
      return this.origin(offset < last.newEnd ? last.start : last.end + offset - last.newEnd);
    });
  }

  /** With `text` in place of every match of a global pattern. */
  replace(pattern: RegExp, text = ""): Excerpt {
    const matches = [...this.text.matchAll(pattern)];
    return this.edit(matches.map((match) => ({ start: match.index, end: match.index + match[0].length, text })));
  }
}
