import { atMostOneOf } from "../../base/choice.ts";
import { NbEditError } from "../../base/error.ts";
import type { Json } from "../../json/value.ts";
import { MatchClock } from "../../text/match_clock.ts";
import type { Cell } from "../model/cell.ts";
import type { Notebook } from "../model/notebook.ts";
import { shownModels, withNeededWidgets } from "../outputs/widgets.ts";
import { describesCells, Picker, type PickerOptions, type Picking, picksCells } from "../pick/picker.ts";
import { checkIndices } from "../pick/positions.ts";
import type { SourceChange } from "./cell_edits.ts";
import { CellMaker } from "./new_cell.ts";
import { admitCell, refuseNewCellFaults, refuseNewMetadataFaults } from "./validate.ts";

/** Each edit costs by the size of its cell, so the time for many edits that grow one cell rises by their square. */
const MOST_EDITS_OF_ONE_TARGET = 1000;

/** Follows one cell through a batch. The cells that were there at the start have their index; new ones count on. */
export type Slot = number;

/** Beside a cell of the notebook as it was; at the end if nothing is given. */
export interface Place {
  readonly index?: number;
  readonly after?: string;
  readonly before?: string;
}

export type DraftOptions = PickerOptions & Pick<SourceChange, "outputsSurvive">;

/** A notebook in the course of a batch of edits. Addresses mean the notebook as it was when the batch began. */
export class Draft {
  readonly clock: MatchClock = new MatchClock();
  /** The cells that lost their outputs to a change of source or type. */
  readonly outputsCleared: Set<Slot> = new Set();
  /** What edits have counted, by the name that a folder's reply gives the sum. */
  readonly tally: Record<string, number> = {};
  #root: Json;
  readonly #changed = new Map<Slot, Cell | undefined>();
  #slotCount: number;
  #order: Slot[];
  /** The new cells that were put after each one, down the page, so that the next goes after those. */
  readonly #followers = new Map<Slot, Slot[]>();
  /** What was split off each cell. It stays in that cell's section. */
  readonly #splitOff = new Map<Slot, Slot[]>();
  readonly #editCounts = new Map<Slot | "root", number>();
  /** The sources of the base's cells that have been read so far. */
  readonly #baseSources = new Map<Slot, string>();
  #maker: CellMaker | undefined;
  readonly #picker: Picker;
  readonly #outputsSurvive: SourceChange["outputsSurvive"];

  constructor(readonly base: Notebook, options: DraftOptions = {}) {
    this.#picker = new Picker(base, options);
    this.#outputsSurvive = options.outputsSurvive;
    this.#root = base.shell;
    this.#slotCount = base.cells.length;
    this.#order = base.cells.indices();
  }

  get root(): Json {
    return this.#root;
  }

  get maker(): CellMaker {
    return this.#maker ??= new CellMaker(this.base);
  }

  /** The cells as they stand now. */
  get order(): readonly Slot[] {
    return this.#order;
  }

  /** The cells that were changed or added, and as `undefined` those that were deleted. */
  get changes(): ReadonlyMap<Slot, Cell | undefined> {
    return this.#changed;
  }

  cell(slot: Slot): Cell {
    const cell = this.#changed.has(slot) ? this.#changed.get(slot) : this.base.cells.at(slot);
    if (cell) return cell;
    throw new NbEditError(
      "cell_deleted",
      `Cell ${slot} (${this.base.ids.idOf(slot)}) was deleted or merged away earlier in this batch. ` +
        "Indices and ids mean the notebook as it was before the batch; reorder the edits or pick another cell.",
    );
  }

  /** The cell as it was before the batch; `undefined` for a new one. */
  original(slot: Slot): Cell | undefined {
    return slot < this.base.cells.length ? this.base.cells.at(slot) : undefined;
  }

  /** The source is remembered, because a batch may have hundreds of edits that each read every cell. */
  source(slot: Slot): string {
    if (this.#changed.has(slot)) return this.cell(slot).source;
    const source = this.#baseSources.get(slot) ?? this.cell(slot).source;
    this.#baseSources.set(slot, source);
    return source;
  }

  /** The picked cells, each once. Of a section or a selection, those that are still there, in their present order. */
  find(picking: Picking): Slot[] {
    const slots = [...new Set(this.#picker.find(picking))];
    // A cell that is named, as a section's heading is, must still be there.
    const named = picking.select !== undefined ? [] : picking.section !== undefined ? slots.slice(0, 1) : slots;
    for (const slot of named) this.#refuseDeleted(slot);
    if (!describesCells(picking)) return slots;
    const members = new Set(slots);
    if (picking.select === undefined) {
      for (const slot of slots) this.#splitOff.get(slot)?.forEach((rest) => members.add(rest));
    }
    return this.#order.filter((slot) => members.has(slot));
  }

  /** Every cell that is there now, if none is picked. */
  findOrAll(picking: Picking): readonly Slot[] {
    return picksCells(picking) ? this.find(picking) : this.#order;
  }

  findOne(picking: Picking): Slot {
    const slot = this.#picker.findOne(picking);
    this.#refuseDeleted(slot);
    return slot;
  }

  /** A cell of any notebook, fit to be inserted here: in this file's style, with a valid id, and checked. */
  adopt(cell: Cell, from: Notebook): Cell {
    return admitCell(this.maker.restyle(cell), from.minor, this.base.minor);
  }

  /** `sources` are the cells whose content the new version has, and so whose faults it may have too. */
  replace(slot: Slot, cell: Cell, sources: readonly Cell[] = [this.cell(slot)]): void {
    if (cell.json.isSameAs(this.cell(slot).json)) return;
    this.#countEdit(slot);
    refuseNewCellFaults(cell, sources, this.base.minor);
    this.#changed.set(slot, cell);
  }

  /** How an edit of a source here treats the cell's outputs. */
  sourceChange(keepOutputs = false): SourceChange {
    return { keepOutputs, outputsSurvive: this.#outputsSurvive };
  }

  /** Like `replace`, for an edit in which outputs are lost as a side effect, which the caller must be told. */
  rewrite(slot: Slot, cell: Cell): void {
    if (this.cell(slot).outputs.length > cell.outputs.length) this.outputsCleared.add(slot);
    this.replace(slot, cell);
  }

  count(name: string, amount: number): void {
    this.tally[name] = (this.tally[name] ?? 0) + amount;
  }

  replaceRoot(root: Json): void {
    if (root === this.#root) return;
    this.#countEdit("root");
    refuseNewMetadataFaults(root, this.root, this.base.minor);
    this.#root = root;
  }

  insert(cells: readonly Cell[], place: Place): Slot[] {
    atMostOneOf(place, ["index", "after", "before"]);
    const { index, after, before } = place;
    const count = this.base.cells.length;
    if (index !== undefined) checkIndices([index], count, count);
    const anchor = index === count || (index ?? after ?? before) === undefined
      ? undefined
      : this.findOne({ index, cell_id: after ?? before });

    const slots = cells.map((cell) => this.#add(cell, []));
    if (anchor === undefined) this.#place(slots, this.#order.length);
    else if (after === undefined) this.#place(slots, this.#order.indexOf(anchor));
    else {
      const followers = this.#followers.get(anchor) ?? [];
      this.#place(slots, this.#order.indexOf(followers.at(-1) ?? anchor) + 1);
      for (const slot of slots) followers.push(slot);
      this.#followers.set(anchor, followers);
    }
    return slots;
  }

  /** Puts `rest`, which was part of the cell in `slot`, right after it. */
  insertSplitOff(slot: Slot, rest: Cell): Slot {
    const added = this.#add(rest, [this.cell(slot)]);
    this.#place([added], this.#order.indexOf(slot) + 1);
    this.#splitOff.set(slot, [...this.#splitOff.get(slot) ?? [], added]);
    this.#followers.set(slot, [added, ...this.#followers.get(slot) ?? []]);
    return added;
  }

  remove(slots: readonly Slot[]): void {
    this.#takeOut(slots);
    for (const slot of slots) this.#changed.set(slot, undefined);
  }

  /** Moves the cells so that the first has position `to`, or so that they stand beside another. */
  move(slots: readonly Slot[], to: number | { readonly beside: Slot; readonly isAfter: boolean }): void {
    if (slots.length === 0) return;
    if (typeof to === "number") checkIndices([to], this.#order.length, this.#order.length - slots.length);
    else if (slots.includes(to.beside)) {
      throw new NbEditError("bad_place", "Cannot move cells beside one of themselves. Name a cell that stays.");
    }
    this.#takeOut(slots);
    this.#place(slots, typeof to === "number" ? to : this.#order.indexOf(to.beside) + Number(to.isAfter));
  }

  /** Drops all widget state that no output needs, also what was left over before this batch. */
  dropUnneededWidgets(): void {
    if (this.#hasWidgets) this.#root = withNeededWidgets(this.#root, this.#shownModels());
  }

  /** The base itself, if nothing was changed. */
  finish(): Notebook {
    this.#dropFreedWidgets();
    const { base, root, changes } = this;
    const isSame = changes.size === 0 && this.#order.every((slot, position) => slot === position);
    if (isSame) return root === base.shell ? base : base.with(undefined, root);
    return base.with(this.#order.map((slot) => changes.get(slot) ?? base.cells.refAt(slot)), root);
  }

  /** Where the cells stand now, in ascending order. */
  positionsOf(slots: readonly Slot[]): number[] {
    const wanted = new Set(slots);
    const positions: number[] = [];
    for (let position = 0; position < this.#order.length && positions.length < wanted.size; position++) {
      if (wanted.has(this.#order[position]!)) positions.push(position);
    }
    return positions;
  }

  /** Each slot's position now; -1 for a deleted cell. */
  positions(): Int32Array {
    const positions = new Int32Array(this.#slotCount).fill(-1);
    this.#order.forEach((slot, position) => positions[slot] = position);
    return positions;
  }

  get #hasWidgets(): boolean {
    return this.#root.get("metadata")?.get("widgets") !== undefined;
  }

  #shownModels(): string[] {
    return this.#order.flatMap((slot) => shownModels(this.cell(slot).outputs));
  }

  /** An Output widget keeps its text in the notebook's metadata, where it would outlive the output that showed it. */
  #dropFreedWidgets(): void {
    if (this.#changed.size === 0 || !this.#hasWidgets) return;
    const freed: string[] = [];
    for (const [slot, cell] of this.#changed) {
      const kept = new Set(shownModels(cell?.outputs ?? []));
      const before = shownModels(this.original(slot)?.outputs ?? []);
      freed.push(...before.filter((model) => !kept.has(model)));
    }
    if (freed.length > 0) this.#root = withNeededWidgets(this.#root, this.#shownModels(), freed);
  }

  #refuseDeleted(slot: Slot): void {
    this.cell(slot);
  }

  #countEdit(target: Slot | "root"): void {
    const count = (this.#editCounts.get(target) ?? 0) + 1;
    this.#editCounts.set(target, count);
    if (count <= MOST_EDITS_OF_ONE_TARGET) return;
    const name = target === "root" ? "the notebook's metadata" : `cell ${target}`;
    throw new NbEditError("too_many_edits", `One batch may change ${name} at most 1,000 times.`, {
      remedy: "Join these edits into fewer, or send several batches.",
    });
  }

  #add(cell: Cell, sources: readonly Cell[]): Slot {
    refuseNewCellFaults(cell, sources, this.base.minor);
    this.#changed.set(this.#slotCount, cell);
    return this.#slotCount++;
  }

  #place(slots: readonly Slot[], position: number): void {
    if (slots.length === 1) this.#order.splice(position, 0, slots[0]!);
    else this.#order = this.#order.slice(0, position).concat(slots, this.#order.slice(position));
  }

  #takeOut(slots: readonly Slot[]): void {
    const leaving = new Set(slots);
    if (slots.length === 1) this.#order.splice(this.#order.indexOf(slots[0]!), 1);
    else this.#order = this.#order.filter((slot) => !leaving.has(slot));
    // A cell follows its anchor only while both stay or both go. Any anchor may lose one when a new cell goes.
    const hasNewCell = slots.some((slot) => slot >= this.base.cells.length);
    for (const anchor of hasNewCell ? this.#followers.keys() : slots) {
      const followers = this.#followers.get(anchor)?.filter((slot) => leaving.has(slot) === leaving.has(anchor));
      if (followers) this.#followers.set(anchor, followers);
    }
  }
}
