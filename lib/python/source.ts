import type { Parser } from "./parser.ts";
import { type Reading, readPython } from "./reading.ts";
import { bindableWordsOf, wordsOf } from "./words.ts";

/** A piece of Python. What is asked of it is worked out once. */
export class Source {
  #words: ReadonlySet<string> | undefined;
  #bindableWords: ReadonlySet<string> | undefined;
  #reading: Reading | undefined;
  readonly #parser: () => Parser;

  /** `parser` is not called before a reading is asked for. */
  constructor(readonly text: string, parser: () => Parser) {
    this.#parser = parser;
  }

  get words(): ReadonlySet<string> {
    return this.#words ??= wordsOf(this.text);
  }

  get bindableWords(): ReadonlySet<string> {
    return this.#bindableWords ??= bindableWordsOf(this.text);
  }

  get reading(): Reading {
    return this.#reading ??= readPython(this.text, this.#parser());
  }
}
