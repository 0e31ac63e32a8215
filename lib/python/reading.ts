/** Source in; what it does to global names, and where they stand, out. */
import { withCommas } from "../text/excerpts.ts";
import { countNewlines } from "../text/lines.ts";
import { fingerprint } from "../text/fingerprint.ts";
import { DATA, type Effect } from "./effects.ts";
import { Excerpt } from "./excerpt.ts";
import { type Parsed, parseIPython, parsePlainLine } from "./ipython.ts";
import { DEEPEST_MAGICS, LONGEST_SOURCE, PythonSyntaxError, Unreadable } from "./limits.ts";
import type { Action } from "./magics.ts";
import type { Parser } from "./parser.ts";
import { type Occurrence, Recorder } from "./recorder.ts";
import { shapeOf } from "./shape.ts";
import { Walker } from "./walker.ts";
import { isIdentifier, normalName, wordsOf } from "./words.ts";

export type Reading = Understood | Invalid | Skipped;

export interface Understood {
  readonly kind: "understood";
  readonly effects: readonly Effect[];
  /** Of globals, in no order. One place may be there twice. */
  readonly occurrences: readonly Occurrence[];
  /** The words of magics that are not understood. */
  readonly foreignWords: ReadonlySet<string>;
  /** The same for sources that differ only in comments and layout. Those of two sources join to that of both. */
  readonly shape: string;
}

export interface Invalid {
  readonly kind: "invalid";
  readonly message: string;
  /** From 1. */
  readonly line: number;
}

export interface Skipped {
  readonly kind: "skipped";
  /** A clause about the source: "nests too deeply". */
  readonly reason: string;
}

/** Never throws: a failure of the parser is a source that is skipped. */
export function readPython(source: string, parser: Parser): Reading {
  if (source.length > LONGEST_SOURCE) {
    return { kind: "skipped", reason: `is past the limit of ${withCommas(LONGEST_SOURCE)} characters` };
  }
  try {
    return new Reader(parser).read(source);
  } catch (error) {
    if (error instanceof PythonSyntaxError) {
      return { kind: "invalid", message: error.message, line: lineAt(source, error.offset) };
    }
    if (error instanceof Unreadable) return { kind: "skipped", reason: error.message };
    return { kind: "skipped", reason: error instanceof RangeError ? "nests too deeply" : "is beyond the parser" };
  }
}

/** From 1. */
export function lineAt(source: string, offset: number): number {
  return countNewlines(source, 0, offset) + 1;
}

/** Follows the code of one source into the magics that hold more of it. */
class Reader {
  readonly #names = new Recorder();
  readonly #foreignWords = new Set<string>();
  #shape = "";
  #depth = 0;

  constructor(readonly parser: Parser) {}

  read(source: string): Understood {
    this.#run(new Excerpt(source));
    return { kind: "understood", ...this.#names.finish(), foreignWords: this.#foreignWords, shape: this.#shape };
  }

  #run(code: Excerpt): void {
    this.#walk(parseIPython(code, this.parser));
  }

  #walk({ tree, magics }: Parsed): void {
    if (++this.#depth > DEEPEST_MAGICS) throw new Unreadable(`nests past the limit of ${DEEPEST_MAGICS} magics`);
    const walker = new Walker(tree, this.#names, (offset) => {
      const magic = magics.get(offset);
      if (!magic) return;
      this.#shape += fingerprint(magic.text);
      for (const action of magic.actions) this.#act(action);
    });
    for (const statement of tree.statements) {
      this.#shape += shapeOf(statement, tree);
      walker.walk(statement);
    }
    this.#depth--;
  }

  #act(action: Action): void {
    const names = this.#names;
    switch (action.kind) {
      case "run":
        return this.#run(action.code);
      case "measure":
        return names.measuring(() => action.codes.forEach((code) => this.#run(code)));
      case "expand":
        return this.#expand(action.code);
      case "unknown":
        return names.addAtTopLevel(action);
      case "guess":
        for (const name of wordsOf(action.text)) {
          this.#foreignWords.add(name);
          names.addAtTopLevel({ kind: "guess", name });
        }
        return;
      default: {
        if (!isIdentifier(action.name.text)) return;
        const [name, offset] = [normalName(action.name.text), action.name.origin(0)];
        if (action.kind === "save") names.needing("never", () => names.read(name, offset, { form: "stored" }));
        else names.bind(name, offset, DATA, action.kind === "restore" ? "stored" : "plain");
      }
    }
  }

  #expand(code: Excerpt): void {
    const tree = parsePlainLine(code, this.parser);
    if (!tree?.statements.every(({ nodeType }) => nodeType === "Expr")) return;
    this.#names.needing("never", () => this.#walk({ tree, magics: new Map() }));
  }
}
