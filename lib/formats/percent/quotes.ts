import { commentOf } from "../languages.ts";

/**
 * Tells which lines start inside a triple-quoted string, where nothing is a marker or a magic. It is no tokenizer on
 * purpose: a script must divide into the cells that jupytext finds, so `"\\"` fools it just as it does jupytext.
 */
export class QuoteTracker {
  readonly #comment: string | undefined;
  readonly #hasTripleQuotes: boolean;
  #triple = "";

  constructor(language: string) {
    this.#comment = commentOf(language);
    this.#hasTripleQuotes = language !== "R";
  }

  /** Takes the next line, and returns whether it starts outside any string. */
  startsInCode(line: string): boolean {
    const isCode = this.#triple === "";
    if (this.#hasTripleQuotes && (line.includes('"""') || line.includes("'''"))) this.#follow(line);
    return isCode;
  }

  #follow(line: string): void {
    let single = "";
    let lastTriple = -1;
    for (let at = 0; at < line.length; at++) {
      const character = line[at]!;
      if (!single && !this.#triple && this.#comment && line.startsWith(this.#comment, at)) return;
      if ((character !== '"' && character !== "'") || line[at - 1] === "\\") continue;
      const isThird = at >= lastTriple + 3 && line[at - 1] === character && line[at - 2] === character;
      if (single) {
        if (single === character) single = "";
      } else if (isThird && (this.#triple === "" || this.#triple === character)) {
        this.#triple = this.#triple ? "" : character;
        lastTriple = at;
      } else if (!this.#triple) single = character;
    }
  }
}
