import { ListIndex } from "../../json/list_index.ts";
import { type Entry, type Json, newEntry, Stored } from "../../json/value.ts";
import { Cell, type CellFacts, type IdKind } from "./cell.ts";

/** A cell, or the position of one in the stored list. */
export type CellRef = Cell | number;

/**
 * A notebook's cells. A stored cell is only a position until it is asked for, and is made anew each time, so that
 * an edit among 200,000 cells neither makes nor keeps an object for each.
 */
export class CellList {
  private constructor(
    readonly stored: ListIndex | undefined,
    /** By stored position. */
    readonly storedFacts: readonly CellFacts[],
    /** `undefined` while the cells are the stored ones, in their order. */
    readonly refs: readonly CellRef[] | undefined,
  ) {}

  /** `facts` are those of the same list, from an earlier call. */
  static of(list: Json | undefined, facts?: readonly CellFacts[]): CellList {
    if (list?.kind !== "list") return new CellList(undefined, [], []);
    if (!(list instanceof Stored)) {
      return new CellList(
        undefined,
        [],
        list.entries.map((entry) => new Cell(entry.value, entry)),
      );
    }
    const stored = new ListIndex(list);
    return new CellList(stored, facts ?? Array.from({ length: stored.length }, Cell.unknownFacts), undefined);
  }

  get length(): number {
    return (this.refs ?? this.stored!).length;
  }

  get facts(): readonly CellFacts[] {
    return this.refs?.map((ref) => this.#factsOf(ref)) ?? this.storedFacts;
  }

  at(index: number): Cell {
    const ref = this.refAt(index);
    if (typeof ref !== "number") return ref;
    const entry = this.stored!.entry(ref);
    return new Cell(entry.value, entry, this.storedFacts[ref]);
  }

  refAt(index: number): CellRef {
    return this.refs?.[index] ?? index;
  }

  /** One of the cell's ids, without opening the cell if it is known. */
  idAt(index: number, kind: IdKind): string {
    return this.#factsOf(this.refAt(index))[kind] ?? this.at(index)[kind];
  }

  /** Whether more than `most` of the cells are code. It opens none of them. */
  hasMoreCodeThan(most: number): boolean {
    if (this.length <= most) return false;
    let count = 0;
    for (let index = 0; index < this.length && count <= most; index++) {
      if (this.#factsOf(this.refAt(index)).isCode ?? this.at(index).isCode) count++;
    }
    return count > most;
  }

  indices(): number[] {
    const indices = new Array<number>(this.length);
    for (let index = 0; index < indices.length; index++) indices[index] = index;
    return indices;
  }

  /** The cells as objects: all, or the first `most`. */
  toArray(most: number = this.length): Cell[] {
    return Array.from({ length: Math.min(most, this.length) }, (_, index) => this.at(index));
  }

  map<T>(use: (cell: Cell, index: number) => T): T[] {
    return this.indices().map((index) => use(this.at(index), index));
  }

  forEach(use: (cell: Cell, index: number) => void): void {
    for (let index = 0; index < this.length; index++) use(this.at(index), index);
  }

  /** Other cells over the same stored list. */
  rearranged(refs: readonly CellRef[]): CellList {
    return new CellList(this.stored, this.storedFacts, refs);
  }

  /** The entries of the list. With `inRuns`, stored neighbours share one, which serves only to print them. */
  entries(inRuns: boolean): Entry[] {
    const entries: Entry[] = [];
    for (let index = 0; index < this.length; index++) {
      const ref = this.refAt(index);
      if (typeof ref !== "number") {
        entries.push(ref.entry ? { ...ref.entry, value: ref.json } : newEntry(ref.json));
        continue;
      }
      let last = ref;
      for (; inRuns && index + 1 < this.length && this.refAt(index + 1) === last + 1; index++) last++;
      entries.push(this.stored!.entry(ref, last));
    }
    return entries;
  }

  #factsOf(ref: CellRef): CellFacts {
    return typeof ref === "number" ? this.storedFacts[ref]! : ref.facts;
  }
}
