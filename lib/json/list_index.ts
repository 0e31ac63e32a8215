import { skipSpace } from "./bytes.ts";
import { IntList } from "./int_list.ts";
import { type Document, type Entry, Stored } from "./value.ts";

/** Where the items of a stored list are. Unlike `entries`, it makes no object for an item until that is asked for. */
export class ListIndex {
  readonly #document: Document;
  readonly #starts = new IntList();
  readonly #ends = new IntList();

  constructor(list: Stored) {
    const { bytes, jumps } = this.#document = list.document;
    for (let at = skipSpace(bytes, list.start + 1); at < list.end - 1;) {
      const end = jumps.skipValue(bytes, at);
      this.#starts.push(at);
      this.#ends.push(end);
      at = skipSpace(bytes, skipSpace(bytes, end) + 1);
    }
  }

  get length(): number {
    return this.#starts.length;
  }

  /** The entry of one item. With `last`, one entry for a run of items, which is good for printing and nothing else. */
  entry(first: number, last: number = first): Entry {
    const label = this.#starts.values[first]!;
    const value = new Stored(this.#document, label, this.#ends.values[last]);
    const gap = this.#ends.values[first - 1] ?? label;
    return { key: "", value, document: this.#document, gap, label, labelEnd: label };
  }
}
