/** A growing list of 32-bit integers. It lies outside the garbage-collected heap, which is slow to give memory back. */
export class IntList {
  /** Only the first `length` items mean anything. */
  values: Int32Array;
  length = 0;

  constructor(capacity = 64) {
    this.values = new Int32Array(capacity);
  }

  push(value: number): void {
    if (this.length === this.values.length) {
      const grown = new Int32Array(this.length * 2 + 64);
      grown.set(this.values);
      this.values = grown;
    }
    this.values[this.length++] = value;
  }
}
