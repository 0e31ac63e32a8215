/**
 * Finds a notebook's cells in a script. The format loses things, so a cell counts as being there if the lines read
 * as that cell, or as what would come back if it were written.
 * @module
 */
import { sharedEnds } from "../../base/shared_ends.ts";
import { areEqual } from "../../json/members.ts";
import { Json } from "../../json/value.ts";
import { matchCells } from "../../notebook/compare/match_cells.ts";
import { haveSameText } from "../../notebook/model/cell.ts";
import { CellList } from "../../notebook/model/cell_list.ts";
import { frontMatterIn, isOnlySpace } from "./convert.ts";
import { shownOnMarker } from "../jupytext/filter.ts";
import { fencedHeader, findHeader, frontMatterCell, frontMatterOf } from "./header.ts";
import { areSame, isBlank } from "../lines.ts";
import { contentKey, type PlainCell } from "../plain_cell.ts";
import { nextMarker, readCell, readCells, type ScriptCell } from "./read_cell.ts";
import type { Script } from "./script.ts";
import { writeCell } from "./write_cell.ts";

/** How many cells that start alike are tried at one place. */
const MOST_CANDIDATES = 20;

/** The lines of one cell, with the gap below. Front matter is in the header, and has none. */
export interface Stretch {
  /** The notebook's own where the two agree, and otherwise what the script says. */
  readonly cell: PlainCell;
  readonly start: number;
  readonly end: number;
}

export class Alignment {
  readonly stretches: readonly Stretch[];
  /** Whether the first stretch is the header's front matter. */
  readonly hasFrontMatter: boolean;
  readonly #lines: readonly string[];
  #byStart: Map<string, number[]> | undefined;
  #keysInUse: Set<string> | undefined;

  constructor(readonly script: Script, readonly cells: readonly PlainCell[]) {
    this.#lines = script.file.texts;
    const start = this.#firstStart();
    const front = this.#frontMatter(start);
    const stretches: Stretch[] = front ? [{ cell: front, start, end: start }] : [];
    let expected = Number(front !== undefined && frontMatterOf(cells[0], script.style) !== undefined);
    for (let at = start; at < this.#lines.length; at = stretches.at(-1)!.end) {
      const found = this.#find(at, expected);
      stretches.push(found.stretch);
      expected = found.index + 1;
    }
    this.stretches = stretches;
    this.hasFrontMatter = front !== undefined;
  }

  /** The index of the first cell in which the two differ; `undefined` if they agree. */
  get firstDifference(): number | undefined {
    const at = this.cells.findIndex((cell, at) => this.stretches[at]?.cell !== cell);
    return at >= 0 ? at : this.stretches.length > this.cells.length ? this.cells.length : undefined;
  }

  /** Whether the stretch has this cell's type and source. */
  holdsContent(stretch: Stretch, cell: PlainCell): boolean {
    if (stretch.start === stretch.end) return stretch.cell.source === cell.source;
    return this.#endOf(cell, stretch.start) === stretch.end;
  }

  /** The keys of metadata in which the marker at `start` differs from this cell. */
  differingKeys(start: number, cell: PlainCell): string[] {
    const { style } = this.script;
    const stated = this.#readMarker(this.#lines[start]!).metadata;
    const expected = this.#readMarker(writeCell(cell, style)[0]!).metadata;
    const shown = shownOnMarker(cell.metadata, style.filter("cell_metadata_filter"));
    return [...new Set([...stated.keys(), ...expected.keys()])].filter((key) => {
      const value = stated.get(key);
      if (!value) return shown.has(key) && this.#wouldShow(key);
      return !areEqual(value, expected.get(key)) && !areEqual(value, cell.metadata.get(key));
    });
  }

  /** Blank lines above the first marker are a cell only if the notebook took them for one. */
  #firstStart(): number {
    const { header: { bodyStart }, style } = this.script;
    if (!isBlank(this.#lines[bodyStart])) return bodyStart;
    const first = readCell(this.#lines, bodyStart, style);
    if (!isOnlySpace(first)) return bodyStart;
    const cell = this.cells[Number(frontMatterIn(this.script).length > 0)];
    const isTaken = cell && this.#endOf(cell, bodyStart) !== undefined && this.#endOf(cell, first.end) === undefined;
    return isTaken ? bodyStart : first.end;
  }

  #frontMatter(bodyStart: number): PlainCell | undefined {
    const { style } = this.script;
    const stated = frontMatterIn(this.script);
    const [first] = this.cells;
    const own = frontMatterOf(first, style);
    if (first && own) {
      const back = findHeader(fencedHeader(own, style), style).frontMatter.map((at) => own[at - 1]!);
      if (areSame(back, stated) && (stated.length > 0 || this.#endOf(first, bodyStart) === undefined)) return first;
    }
    return stated.length > 0 ? frontMatterCell(stated) : undefined;
  }

  /** The stretch at `start`, and the index of the cell that it is or stands in for. */
  #find(start: number, expected: number): { stretch: Stretch; index: number } {
    const { style } = this.script;
    for (const index of this.#candidates(start, expected)) {
      const cell = this.cells[index]!;
      const own = writeCell(cell, style);
      const end = this.#endOf(cell, start, own);
      if (end === undefined) continue;
      const isMarkedAlike = own[0] === this.#lines[start] || this.differingKeys(start, cell).length === 0;
      const held = isMarkedAlike ? cell : { ...this.#readMarker(this.#lines[start]!), source: cell.source };
      // Other metadata may comment a line out that looks like a marker, and the cell then ends elsewhere.
      if (isMarkedAlike || this.#endOf(held, start) === end) return { stretch: { cell: held, start, end }, index };
    }
    const cell = readCell(this.#lines, start, style);
    return { stretch: { cell, start, end: cell.end }, index: expected };
  }

  /** The next cell in order and, once notebook and script disagree, the cells that start like these lines. */
  *#candidates(start: number, expected: number): Generator<number> {
    if (expected < this.cells.length) yield expected;
    const { style } = this.script;
    const keyAt = (lines: readonly string[], at: number): string =>
      contentKey(readCell(lines.slice(at, nextMarker(lines, at, style)), 0, style));
    this.#byStart ??= Map.groupBy(this.cells.keys(), (index) => keyAt(writeCell(this.cells[index]!, style), 0));
    yield* this.#byStart.get(keyAt(this.#lines, start))?.slice(0, MOST_CANDIDATES) ?? [];
  }

  /** Where the next cell starts, if the lines from `start` have this cell's type and source. */
  #endOf(cell: PlainCell, start: number, own = writeCell(cell, this.script.style)): number | undefined {
    const { style } = this.script;
    if (start >= this.#lines.length) return undefined;
    // A source may hold lines that look like markers. Its stretch then has as many.
    let end = start;
    for (let at = 0; at < own.length; at = nextMarker(own, at, style)) end = nextMarker(this.#lines, end, style);
    const stated = this.#lines.slice(start, end);
    if (areSame(stated.slice(0, own.length), own) && stated.slice(own.length).every(isBlank)) return end;

    const keys = (cells: readonly ScriptCell[]): string[] => cells.map(contentKey);
    const laterMarkers = (lines: readonly string[]): string[] =>
      lines.slice(1).filter((line) => style.isMarker(line)).map((line) => style.markerText(line).trim());
    const readsAlike = areSame(keys(readCells(stated, style)), keys(readCells(own, style)));
    if (readsAlike && areSame(laterMarkers(stated), laterMarkers(own))) return end;
    const read = readCell(this.#lines, start, style);
    return contentKey(read) === contentKey(cell) ? read.end : undefined;
  }

  #readMarker(line: string): PlainCell {
    return readCell([line], 0, this.script.style);
  }

  /** A script that jupytext never wrote has only the kinds of metadata that its author cares for. */
  #wouldShow(key: string): boolean {
    const { metadata, style } = this.script;
    if (metadata || style.option("cell_metadata_filter") || key === "tags") return true;
    this.#keysInUse ??= new Set(readCells(this.#lines, style).flatMap((cell) => cell.form.keys));
    return this.#keysInUse.has(key);
  }
}

/** For each of `newer`, the position of the cell in `older` that it is or was made from; -1 if it is new. */
export function originsOf(newer: readonly PlainCell[], older: readonly PlainCell[]): number[] {
  const { head, tail } = sharedEnds(newer, older, haveSameText);
  const middle = (cells: readonly PlainCell[]): CellList =>
    CellList.of(
      Json.of(cells.slice(head, cells.length - tail).map(({ type, source }) => ({ cell_type: type, source }))),
    );
  const { oldOf } = matchCells(middle(older), middle(newer));
  return newer.map((_, at) => {
    if (at < head) return at;
    if (at >= newer.length - tail) return at - newer.length + older.length;
    return oldOf[at - head]! < 0 ? -1 : oldOf[at - head]! + head;
  });
}
