/** Which cells a merge has, in which order, and which of them stand in a conflict. */
import type { LineDispute } from "../../text/merge_lines.ts";
import { CellMaker } from "../edit/new_cell.ts";
import { Cell } from "../model/cell.ts";
import { type BySide, bySide, findConflicts, isInConflict, type Side, SIDES } from "../model/conflicts.ts";
import type { Notebook } from "../model/notebook.ts";
import { checkCell, IdRegister } from "../schema/cells.ts";
import { Site } from "../schema/site.ts";
import { type CellMatching, matchCells, newPositionsOf } from "./match_cells.ts";
import { type Decision, isEdited, mergeCell, type MergedCell } from "./merge_cell.ts";
import { restyledWithOwnId } from "./merge_ids.ts";
import { type Arrival, type Dispute, mergeInsertions } from "./merge_insertions.ts";
import { hasNewOutputs, losersOfOutputs } from "./merge_losses.ts";
import { MovedLines, tellingLines } from "./merge_moved_lines.ts";
import { mergeOrder, type OldCell } from "./merge_order.ts";
import { type CellInMerge, type CellsByVersion, findTornLines, withMovesJoined } from "./merge_torn_lines.ts";

/** A longer chain of moves, each into the hunk of the next, stays torn. */
const MOST_ROUNDS = 8;

export interface NotebookVersions extends BySide<Notebook> {
  /** `Notebook.empty()` if both sides made the notebook anew. */
  readonly base: Notebook;
}

/** A cell of the result. */
export interface Placed extends CellInMerge {
  /** The position of the cell of ours that it is a version of. */
  readonly home: number | undefined;
  readonly decisions?: readonly Decision[];
}

export class CellMerger {
  readonly cells: CellsByVersion;
  /** The sides whose outputs were left out, as far as cells have been placed. */
  readonly losers = new Set<Side>();
  readonly #matchings: BySide<CellMatching>;
  /** For each cell of the base, its position on each side, or -1. */
  readonly #positions: BySide<Int32Array>;
  readonly #maker: CellMaker;
  readonly #moves = new Map<number, Dispute>();
  readonly #movedLines: MovedLines;
  /** Lines that are a conflict wherever a side puts them in or takes them out. */
  readonly #torn = new Set<string>();
  /** The cells of the base that stood in a conflict which both sides have settled since, as after a criss-cross. */
  readonly #settledTwice = new Map<number, Dispute>();

  constructor(readonly versions: NotebookVersions) {
    const { base, ours } = versions;
    this.cells = { base: base.cells.toArray(), ...bySide((side) => versions[side].cells.toArray()) };
    const olds = base.cells.rearranged(this.cells.base);
    this.#matchings = bySide((side) => matchCells(olds, versions[side].cells.rearranged(this.cells[side])));
    this.#positions = bySide((side) => newPositionsOf(olds, this.#matchings[side]));
    this.#maker = new CellMaker(ours);
    this.#movedLines = new MovedLines(
      this.cells.base,
      bySide((side) => ({
        cells: this.cells[side],
        oldOf: this.#matchings[side].oldOf,
        positions: this.#positions[side],
      })),
    );
    for (const conflict of findConflicts(olds)) {
      if (!SIDES.every((side) => this.#hasSettled(side, conflict))) continue;
      const dispute: Dispute = { reason: "settled" };
      for (const old of conflict) this.#settledTwice.set(old, dispute);
    }
  }

  /** Making both ends of a torn move a conflict can tear a further one, so this takes rounds. */
  placeAll(): Placed[] {
    let placed = this.#place();
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const torn = findTornLines(placed, this.cells).filter((line) => !this.#torn.has(line));
      if (torn.length === 0) break;
      for (const line of torn) this.#torn.add(line);
      placed = this.#place();
    }
    return this.#torn.size > 0 ? withMovesJoined(placed, this.#torn) : placed;
  }

  #place(): Placed[] {
    this.losers.clear();
    for (const [old, base] of this.cells.base.entries()) {
      const [keeper] = this.#keepers(old);
      if (!keeper || this.#survives(old)) continue;
      if (hasNewOutputs(base, this.cells[keeper][this.#positions[keeper][old]!]!)) this.losers.add(keeper);
    }
    const lists = bySide((side) => this.versions[side].cells);
    return mergeOrder(this.cells.base.length, this.#matchings, (old) => this.#survives(old)).flatMap((step) =>
      step.kind === "old"
        ? this.#placeOld(step)
        : mergeInsertions(step.insertions, lists).flatMap((arrival) => this.#placeNew(arrival))
    );
  }

  #keepers(old: number): Side[] {
    return SIDES.filter((side) => this.#positions[side][old]! >= 0);
  }

  /** A side settles a conflict by taking its tags off, or just by deleting one of its versions. */
  #hasSettled(side: Side, conflict: readonly number[]): boolean {
    return conflict.some((old) => {
      const cell = this.cells[side][this.#positions[side][old]!];
      return !cell || !isInConflict(cell);
    });
  }

  #survives(old: number): boolean {
    const [keeper, second] = this.#keepers(old);
    if (!keeper) return false;
    if (second || this.#settledTwice.has(old)) return true;
    const position = this.#positions[keeper][old]!;
    return isEdited(this.cells.base[old]!, this.cells[keeper][position]!) || this.#holdsTornLine(keeper, position);
  }

  #placeOld({ position: old, mover }: OldCell): Placed[] {
    const positions = bySide((side) => this.#positions[side][old]!);
    const settled = this.#settledTwice.get(old);
    const [keeper, second] = this.#keepers(old);
    if (keeper && !second) {
      return [this.#oneSided(keeper, positions[keeper], settled ?? { reason: "deleted" })];
    }
    const isDisputed = settled ? () => true : this.#lineDispute(positions);
    const merged = this.#merge(this.cells.base[old], positions, isDisputed);
    if (!mover) {
      const dispute = settled ?? (isDisputed && { reason: "moved_lines" });
      return placeMerged(merged, positions.ours, dispute);
    }

    const dispute = this.#moves.get(old) ?? { reason: "moved" };
    this.#moves.set(old, dispute);
    return [placeVersion(merged, positions.ours, mover, dispute)];
  }

  #lineDispute(positions: BySide<number>): LineDispute | undefined {
    const lines = bySide((side) => this.#movedLines.disputedIn(side, positions[side]));
    if (SIDES.every((side) => lines[side].size === 0 && !this.#holdsTornLine(side, positions[side]))) return undefined;
    return (side, line) => lines[side].has(line.trim()) || this.#torn.has(line.trim());
  }

  #holdsTornLine(side: Side, position: number): boolean {
    return this.#torn.size > 0 && tellingLines(this.cells[side][position]!).some((line) => this.#torn.has(line));
  }

  #placeNew(arrival: Arrival): Placed[] {
    if (arrival.kind === "both") return placeMerged(this.#merge(undefined, arrival.positions), arrival.positions.ours);
    const { side, position, dispute } = arrival;
    const holdsMovedLines = this.#movedLines.disputedIn(side, position).size > 0 || this.#holdsTornLine(side, position);
    return [this.#oneSided(side, position, dispute ?? (holdsMovedLines ? { reason: "moved_lines" } : undefined))];
  }

  #oneSided(side: Side, position: number, dispute: Dispute | undefined): Placed {
    const cell = this.cells[side][position]!;
    const conflict = dispute && { dispute, side };
    if (side === "ours") return { cell, home: position, conflict };
    const restyled = restyledWithOwnId(cell, this.#maker);
    return { cell: this.#keptValid(restyled, { theirs: cell }), home: undefined, conflict };
  }

  #merge(base: Cell | undefined, positions: BySide<number>, isDisputed?: LineDispute): MergedCell {
    const sides = bySide((side) => this.cells[side][positions[side]]!);
    const merged = mergeCell({ base, ...sides }, isDisputed);
    for (const side of losersOfOutputs(base, sides, merged)) this.losers.add(side);
    if (merged.kind !== "clean") {
      return { ...merged, cells: bySide((side) => this.#keptValid(merged.cells[side], sides)) };
    }
    return merged.cell === sides.ours ? merged : { ...merged, cell: this.#keptValid(merged.cell, sides) };
  }

  /** What is valid in their version of the format, or in a cell of another type, need not be valid here. */
  #keptValid(cell: Cell, sources: Partial<BySide<Cell>>): Cell {
    const { ours, theirs } = this.versions;
    if (ours.minor === theirs.minor && (sources.ours ?? cell).type === sources.theirs?.type) return cell;
    const hadFaults = SIDES.some((side) => sources[side] && mendedIfFaulty(sources[side], this.versions[side].minor));
    return hadFaults ? cell : mendedIfFaulty(cell, ours.minor) ?? cell;
  }
}

/** `undefined` if the cell is sound but for its id, which is seen to later. */
function mendedIfFaulty(cell: Cell, minor: number): Cell | undefined {
  const site = new Site(minor);
  const json = checkCell(cell.json, site, new IdRegister());
  const hasFaults = site.errors.some(({ at }) => at !== "id");
  if (!hasFaults || !json) return undefined;
  return cell.become(json.get("id") ? json.with("id", cell.storedId) : json);
}

function placeMerged(merged: MergedCell, home: number, known?: Dispute): Placed[] {
  if (merged.kind === "clean") return [{ cell: merged.cell, home, decisions: merged.decisions }];
  const dispute = known ?? { reason: merged.kind };
  return SIDES.map((side) => placeVersion(merged, home, side, dispute));
}

function placeVersion(merged: MergedCell, home: number, side: Side, dispute: Dispute): Placed {
  const cell = merged.kind === "clean" ? merged.cell : merged.cells[side];
  const conflict = { dispute, side };
  if (side === "ours") return { cell, home, conflict, decisions: merged.decisions };
  return { cell: new Cell(cell.json), home: undefined, conflict };
}
