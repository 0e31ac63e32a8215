/** Finds the cells that have a word. It outlasts a write, which changes few of a notebook's sources. */
import type { Source } from "../../python/source.ts";

const SPARE_SOURCES = 500;

export class WordIndex {
  readonly #indexed = new Set<Source>();
  readonly #sources = new Map<string, Source[]>();

  /** Gives a search among these cells. */
  among<Cell extends { readonly source: Source }>(cells: readonly Cell[]): (word: string) => readonly Cell[] {
    // The sources of other notebooks and older versions would slow each search.
    if (this.#indexed.size > cells.length * 2 + SPARE_SOURCES) {
      this.#indexed.clear();
      this.#sources.clear();
    }
    for (const { source } of cells) this.#add(source);
    const bySource = Map.groupBy(cells, ({ source }) => source);
    return (word) => {
      const found: Cell[] = [];
      for (const source of this.#sources.get(word) ?? []) {
        for (const cell of bySource.get(source) ?? []) found.push(cell);
      }
      return found;
    };
  }

  #add(source: Source): void {
    if (this.#indexed.has(source)) return;
    this.#indexed.add(source);
    for (const word of source.words) {
      const sources = this.#sources.get(word);
      if (sources) sources.push(source);
      else this.#sources.set(word, [source]);
    }
  }
}
