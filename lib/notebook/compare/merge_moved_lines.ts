/**
 * Follows lines from cell to cell, as they go in a join or a split. Cells are merged one by one, and that alone would
 * miss it if one side moves lines that the other deletes: both take them out of their cell, and they turn up elsewhere.
 * @module
 */
import { changedLines, type LineChanges } from "../../text/merge_lines.ts";
import type { Cell } from "../model/cell.ts";
import { type BySide, bySide, type Side } from "../model/conflicts.ts";

const WORD = /[\p{L}\p{N}]/u;

/** One side's cells, and how they answer to those of the base. */
export interface MatchedSide {
  readonly cells: readonly Cell[];
  /** For each of `cells`, its position in the base, or -1. */
  readonly oldOf: Int32Array;
  /** For each cell of the base, its position in `cells`, or -1. */
  readonly positions: Int32Array;
}

export class MovedLines {
  readonly #base: readonly Cell[];
  readonly #sides: BySide<MatchedSide>;
  readonly #changes = bySide(() => new Map<number, LineChanges>());
  /** For a line that both sides took out of a cell, all that they both took out of that cell. */
  readonly #goneWith = new Map<string, string[][]>();
  #timesInBase: Map<string, number> | undefined;

  constructor(base: readonly Cell[], sides: BySide<MatchedSide>) {
    this.#base = base;
    this.#sides = sides;
    for (const old of base.keys()) {
      const gone = this.#takenOutByBoth(old);
      for (const line of new Set(gone)) {
        if (!this.#goneWith.has(line)) this.#goneWith.set(line, []);
        this.#goneWith.get(line)?.push(gone);
      }
    }
  }

  /**
   * The lines, trimmed, that a side moved into its cell at `position` from a place where the other side removed them
   * too. A line that the base has many times, such as `plt.show()`, counts only together with all that went with it.
   */
  disputedIn(side: Side, position: number): Set<string> {
    if (this.#goneWith.size === 0) return new Set();
    const added = this.#addedTo(side, position);
    const isMoved = (line: string, gone: readonly string[]): boolean =>
      this.#isUnique(line) || gone.every((each) => added.has(each));
    return new Set([...added].filter((line) => this.#goneWith.get(line)?.some((gone) => isMoved(line, gone))));
  }

  #takenOutByBoth(old: number): string[] {
    const { source } = this.#base[old]!;
    const positions = bySide((side) => this.#sides[side].positions[old]!);
    const isKept = (side: Side): boolean => this.#sides[side].cells[positions[side]]?.source === source;
    if (isKept("ours") || isKept("theirs")) return [];
    const removed = bySide((side) => positions[side] < 0 ? undefined : this.#changesOf(side, positions[side]).removed);
    const isRemoved = (side: Side, at: number): boolean => removed[side]?.has(at) ?? true;
    return tellingLines(this.#base[old]!, (at) => isRemoved("ours", at) && isRemoved("theirs", at));
  }

  #addedTo(side: Side, position: number): Set<string> {
    return new Set(this.#changesOf(side, position).added.map((line) => line.trim()));
  }

  #changesOf(side: Side, position: number): LineChanges {
    const { cells, oldOf } = this.#sides[side];
    const changes = this.#changes[side].get(position) ??
      changedLines(this.#base[oldOf[position]!]?.source ?? "", cells[position]!.source);
    this.#changes[side].set(position, changes);
    return changes;
  }

  #isUnique(line: string): boolean {
    this.#timesInBase ??= timesOfEachLine(this.#base);
    return this.#timesInBase.get(line) === 1;
  }
}

/**
 * A cell's lines, trimmed, since indentation changes in a move. A line without a word, such as a closing bracket, is
 * no sign of where a text came from, unless the cell has nothing else.
 */
export function tellingLines({ source }: Cell, isWanted: (at: number) => boolean = () => true): string[] {
  const sign = WORD.test(source) ? WORD : /\S/;
  return source.split("\n").filter((line, at) => sign.test(line) && isWanted(at)).map((line) => line.trim());
}

export function timesOfEachLine(cells: readonly Cell[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of cells.flatMap((cell) => tellingLines(cell))) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}
