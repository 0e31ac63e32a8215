/** Source in; what it does to global names, and where they stand, out. */
import { withCommas } from "../text/excerpts.ts";
import { lineAt } from "../text/lines.ts";
import { CALLS, DATA, type Effect, type Statement } from "./effects.ts";
import { Excerpt } from "./excerpt.ts";
import { type Parsed, parseIPython, parsePlainLine } from "./ipython.ts";
import { DEEPEST_MAGICS, LONGEST_SOURCE, PythonSyntaxError, Unreadable } from "./limits.ts";
import type { Action } from "./magics.ts";
import type { Node, Parser } from "./parser.ts";
import { type Occurrence, Recorder } from "./recorder.ts";
import { spellingOf } from "./shape.ts";
import { Walker } from "./walker.ts";
import { isIdentifier, normalName, wordsOf } from "./words.ts";

export type Reading = Understood | Invalid | Skipped;

export interface Understood {
  readonly kind: "understood";
  readonly statements: readonly Statement[];
  /** Those of all the statements. */
  readonly effects: readonly Effect[];
  /** Where global names occur, in no order. One place may be there twice. */
  readonly occurrences: readonly Occurrence[];
  /** The words of magics that are not understood. */
  readonly foreignWords: ReadonlySet<string>;
  /** It ends in a `;`, which hides its last value. */
  readonly isQuiet: boolean;
  /** The first magic that IPython would refuse. The code is read as it was meant. */
  readonly refusal: RefusedMagic | undefined;
}

export interface RefusedMagic {
  readonly message: string;
  /** From 1. */
  readonly line: number;
  readonly suitsColab: boolean;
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

/** Never throws, since no edit may fail over its analysis. A bug of ours skips the source too, and is named as one. */
export function readPython(source: string, parser: Parser): Reading {
  if (source.length > LONGEST_SOURCE) {
    return { kind: "skipped", reason: `is past the limit of ${withCommas(LONGEST_SOURCE)} characters` };
  }
  try {
    return new SourceReader(source, parser).read();
  } catch (error) {
    if (error instanceof PythonSyntaxError) {
      return { kind: "invalid", message: error.message, line: lineAt(source, error.offset) };
    }
    if (error instanceof Unreadable) return { kind: "skipped", reason: error.message };
    if (error instanceof RangeError) return { kind: "skipped", reason: "nests too deeply" };
    return { kind: "skipped", reason: `made nb-edit fail unexpectedly (${error})` };
  }
}

/** Follows the code of one source into the magics that hold more of it. */
class SourceReader {
  readonly #names = new Recorder();
  readonly #foreignWords = new Set<string>();
  #isQuiet = false;
  #refusal: RefusedMagic | undefined;
  #depth = 0;

  constructor(readonly source: string, readonly parser: Parser) {}

  read(): Understood {
    this.#run(new Excerpt(this.source), true);
    return {
      kind: "understood",
      ...this.#names.finish(),
      foreignWords: this.#foreignWords,
      isQuiet: this.#isQuiet,
      refusal: this.#refusal,
    };
  }

  /** `isTop` says that its statements stand by themselves, and are not part of the one that holds the magic. */
  #run(code: Excerpt, isTop = false): void {
    this.#walk(parseIPython(code, this.parser), isTop);
  }

  #walk({ tree, magics }: Parsed, isTop = false): void {
    if (++this.#depth > DEEPEST_MAGICS) throw new Unreadable(`nests past the limit of ${DEEPEST_MAGICS} magics`);
    const names = this.#names;
    let isWholeStatement = false;
    const walker = new Walker(tree, names, (offset) => {
      const magic = magics.get(offset);
      if (!magic) return;
      names.spell(magic.text);
      // What `%%capture` binds comes from all of its statements together.
      const staysTop = isTop && isWholeStatement && magic.actions.every(({ kind }) => kind !== "bind");
      for (const action of magic.actions) this.#act(action, staysTop);
    });
    const endsInSemicolon = tree.code.text.trimEnd().endsWith(";");
    if (isTop) this.#isQuiet = endsInSemicolon;
    for (const statement of tree.statements) {
      if (isTop) names.beginStatement();
      names.spell(spellingOf(statement, tree));
      isWholeStatement = isBareZero(statement);
      const isShown = statement === tree.statements.at(-1) && statement.nodeType === "Expr" && !endsInSemicolon;
      if (isShown && !isWholeStatement) names.add(CALLS.anything);
      walker.walk(statement);
    }
    this.#depth--;
  }

  #act(action: Action, isTop: boolean): void {
    const names = this.#names;
    switch (action.kind) {
      case "run":
        return this.#run(action.code, isTop);
      case "measure":
        return names.measuring(() => action.codes.forEach((code) => this.#run(code)));
      case "expand":
        return this.#expand(action.code);
      case "effect":
        return action.effect.kind === "unknown" ? names.addAtTopLevel(action.effect) : names.add(action.effect);
      case "refuse": {
        const { message, offset, suitsColab = false } = action;
        if (this.#refusal && !this.#refusal.suitsColab) return;
        this.#refusal = { message, line: lineAt(this.source, offset), suitsColab };
        return;
      }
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
        else if (action.kind === "import") {
          names.bind(name, offset, { kind: "import", what: name, loads: name }, "package");
        } else names.bind(name, offset, DATA, action.kind === "restore" ? "stored" : "plain");
      }
    }
  }

  #expand(code: Excerpt): void {
    const tree = parsePlainLine(code, this.parser);
    if (!tree?.statements.every(({ nodeType }) => nodeType === "Expr")) return;
    this.#names.needing("never", () => this.#walk({ tree, magics: new Map() }));
  }
}

/** A magic that is a whole statement is masked as a bare `0`. */
function isBareZero(statement: Node): boolean {
  return statement.nodeType === "Expr" && statement.value.nodeType === "Constant" && statement.value.value === 0;
}
