import { fingerprintNumber } from "../text/fingerprint.ts";
import { CALLS, type Effect, type Statement, withBodies } from "./effects.ts";
import type { Parser } from "./parser.ts";
import { type Reading, readPython } from "./reading.ts";
import { assignedWordsOf, bindableWordsOf, wordsOf } from "./words.ts";

/** A piece of code. What is asked of it is worked out once. */
export class Source {
  /** Not called before a reading is needed. Absent if the code is in another language. */
  readonly #parser: (() => Parser) | undefined;
  #words: ReadonlySet<string> | undefined;
  #bindableWords: ReadonlySet<string> | undefined;
  #reading: Reading | undefined;
  #guessed: [Statement] | undefined;
  #allEffects: readonly Effect[] | undefined;
  #touches: ReadonlyMap<string, readonly Effect[]> | undefined;

  constructor(readonly text: string, parser: (() => Parser) | undefined) {
    this.#parser = parser;
  }

  /** Code in another language, of which only the words are known. */
  static foreign(text: string): Source {
    return new Source(text, undefined);
  }

  get isForeign(): boolean {
    return this.#parser === undefined;
  }

  get words(): ReadonlySet<string> {
    return this.#words ??= wordsOf(this.text);
  }

  get bindableWords(): ReadonlySet<string> {
    return this.#bindableWords ??= bindableWordsOf(this.text);
  }

  get reading(): Reading {
    return this.#reading ??= this.#parser
      ? readPython(this.text, this.#parser())
      : { kind: "skipped", reason: "is not Python" };
  }

  /** Whether the two differ only in comments and layout. Code that cannot be read is the same only as its own text. */
  isSameCodeAs(other: Source): boolean {
    if (this.text === other.text && this.isForeign === other.isForeign) return true;
    const [mine, theirs] = [this.reading, other.reading];
    if (mine.kind !== "understood" || theirs.kind !== "understood") return false;
    return mine.isQuiet === theirs.isQuiet && mine.statements.length === theirs.statements.length &&
      mine.statements.every(({ shape }, at) => shape === theirs.statements[at]!.shape);
  }

  /** Code that cannot be read is one guess: it may read any of its words, and change those that it seems to assign. */
  get statements(): readonly Statement[] {
    if (this.reading.kind === "understood") return this.reading.statements;
    return this.#guessed ??= [{
      shape: fingerprintNumber(this.text) | 0,
      effects: [
        CALLS.text,
        ...[...this.words].map((name): Effect => ({ kind: "guess", name })),
        ...[...assignedWordsOf(this.text)].map((name): Effect => ({ kind: "method", name, isSure: false })),
      ],
    }];
  }

  get effects(): readonly Effect[] {
    return this.reading.kind === "understood" ? this.reading.effects : this.statements[0]!.effects;
  }

  /** The effects of the cell and of the functions that it defines. */
  get allEffects(): readonly Effect[] {
    return this.#allEffects ??= withBodies(this.effects);
  }

  /** Works out now what is most often asked. */
  prepare(): void {
    this.#touches ??= byName(this.effects);
  }

  /** The effects on a name, and the bindings of functions that touch it and of names that are made from it. */
  effectsOn(name: string): readonly Effect[] {
    return (this.#touches ??= byName(this.effects)).get(name) ?? [];
  }
}

function byName(effects: readonly Effect[]): Map<string, Effect[]> {
  const touches = new Map<string, Effect[]>();
  const note = (name: string, effect: Effect): void => {
    const list = touches.get(name);
    if (!list) touches.set(name, [effect]);
    else if (list.at(-1) !== effect) list.push(effect);
  };
  for (const effect of effects) {
    for (const one of withBodies([effect])) if ("name" in one) note(one.name, effect);
    if (effect.kind === "bind" && "of" in effect.value) note(effect.value.of, effect);
  }
  return touches;
}
