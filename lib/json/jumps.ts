import { lengthOfPart, type Part } from "../base/content.ts";
import { partitionPoint } from "../base/sorted.ts";
import { CLOSE_LIST, CLOSE_OBJECT, OPEN_LIST, OPEN_OBJECT, QUOTE, skipString, skipWord } from "./bytes.ts";
import { IntList } from "./int_list.ts";

/**
 * Where a document's larger values end, so that they are stepped over without being read again.
 * A value that is missing from the table is walked instead: the table decides speed, never the result.
 */
export class Jumps {
  /** These offsets ascend. */
  readonly #starts: IntList;
  readonly #ends: IntList;
  /** Lookups come in file order, so the last position usually answers the next one. */
  #cursor = 0;

  constructor(capacity?: number) {
    this.#starts = new IntList(capacity);
    this.#ends = new IntList(capacity);
  }

  /** Returns the new entry. Values are added in the order in which they start. */
  add(start: number, end: number): number {
    this.#starts.push(start);
    this.#ends.push(end);
    return this.#ends.length - 1;
  }

  setEnd(entry: number, end: number): void {
    this.#ends.values[entry] = end;
  }

  dropLast(): void {
    this.#starts.length--;
    this.#ends.length--;
  }

  /** The offset after the value that starts at `at`, in bytes that have passed the scanner. */
  skipValue(bytes: Uint8Array, at: number): number {
    let depth = 0;
    do {
      const byte = bytes[at];
      if (byte === QUOTE || byte === OPEN_LIST || byte === OPEN_OBJECT) {
        const entry = this.#firstFrom(at);
        if (entry < this.#starts.length && this.#starts.values[entry] === at) at = this.#ends.values[entry]!;
        else if (byte === QUOTE) at = skipString(bytes, at);
        else {
          depth++;
          at++;
        }
      } else if (depth === 0) return skipWord(bytes, at);
      else {
        if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--;
        at++;
      }
    } while (depth > 0 && at < bytes.length);
    return at;
  }

  /** The table for a changed version of the document: values that were copied whole keep their entries. */
  carriedTo(parts: readonly Part[]): Jumps {
    const [starts, ends, count] = [this.#starts.values, this.#ends.values, this.#starts.length];
    const carried = new Jumps(count);
    let position = 0;
    for (const part of parts) {
      if (part.kind === "copy") {
        const shift = position - part.start;
        for (let entry = this.#firstFrom(part.start); entry < count && starts[entry]! < part.end; entry++) {
          if (ends[entry]! <= part.end) carried.add(starts[entry]! + shift, ends[entry]! + shift);
        }
      }
      position += lengthOfPart(part);
    }
    return carried;
  }

  /** The first entry that starts at or after `offset`. */
  #firstFrom(offset: number): number {
    const { values: starts, length } = this.#starts;
    let low = this.#cursor;
    if (low > 0 && starts[low - 1]! >= offset) low = 0;
    let high = low;
    for (let stride = 1; high < length && starts[high]! < offset; stride *= 2) {
      low = high + 1;
      high += stride;
    }
    return this.#cursor = partitionPoint(low, Math.min(high, length), (entry) => starts[entry]! < offset);
  }
}
