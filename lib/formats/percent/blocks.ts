/** Cells as lines, put one below the other. */
import { quote } from "../../text/excerpts.ts";
import type { Loss } from "../format.ts";
import { type Line, newLine, sourceLines, textsOf } from "../lines.ts";
import type { PlainCell } from "../plain_cell.ts";
import { readCells } from "./read_cell.ts";
import { usualGap } from "./spacing.ts";
import type { Style } from "./style.ts";

export interface Block {
  readonly cell: PlainCell;
  readonly lines: readonly Line[];
  /** The blank lines below it; `undefined` for the usual ones. */
  readonly gap: readonly Line[] | undefined;
}

const WIDEST_GAP = 100;

export function joinBlocks(blocks: readonly Block[], style: Style): Line[] {
  const gaps: (readonly Line[])[] = new Array(blocks.length);
  function* below(index: number): Generator<string> {
    for (let at = index + 1; at < blocks.length; at++) {
      for (const line of blocks[at]!.lines) yield line.text;
      for (const line of gaps[at]!) yield line.text;
    }
  }
  // The blocks are taken from the last to the first, because a gap depends on what is below it.
  for (let at = blocks.length - 1; at >= 0; at--) {
    const { cell, lines, gap } = blocks[at]!;
    const wish = cell.metadata.get("lines_to_next_cell")?.integer;
    const count = (): number =>
      at === blocks.length - 1 ? (wish ?? 1) - 1 : wish ?? usualGap(textsOf(lines), () => below(at), style);
    gaps[at] = gap ?? Array.from({ length: Math.min(count(), WIDEST_GAP) }, () => newLine(""));
  }
  return blocks.flatMap((block, at) => block.lines.concat(gaps[at]!));
}

export function lossIn({ cell, lines }: Block, index: number, style: Style): Loss | undefined {
  const texts = textsOf(lines);
  const read = readCells([...texts, "", style.markerLine("")], style);
  const [back] = read;
  if (!back || read.at(-1)!.start <= texts.length) {
    return { index, movesBorders: true, reason: "it leaves a triple quote open, which swallows the cells below" };
  }
  if (read.length > 2) {
    return { index, movesBorders: true, reason: `the line ${quote(texts[back.end]!, 40)} would start a new cell` };
  }
  if (back.type !== cell.type) return { index, movesBorders: false, reason: `it would become a ${back.type} cell` };
  return back.source === cell.source ? undefined : { index, movesBorders: false, reason: howChanged(cell, back) };
}

function howChanged({ source }: PlainCell, back: PlainCell): string {
  const [mine, theirs] = [sourceLines(source), sourceLines(back.source)];
  const at = mine.findIndex((line, at) => line.trim() !== "" && line !== theirs[at]);
  if (at >= 0) return `line ${at + 1} would become ${quote(theirs[at] ?? "", 40)}`;
  return mine.join("\n") === source ? "the newline at its end would go" : "its line ends would become LF";
}
