/** Picks the cells that can matter to a change by their words, so that the others need not be parsed. */
import { type Bind, bodyOf, type Effect, FILE_PREFIX, STATES } from "../../python/effects.ts";
import { mayHoldFunctions, wordsOf } from "../../python/words.ts";
import type { Code, CodeCell, Program } from "./program.ts";

/**
 * Of `cells`, picks those that may depend on what the `changed` cells write, and those that say what the names in all
 * of these are. Cells above the index `from` run before every change. A trace of the picked cells finds the same
 * dependents as a trace of all, but it may miss definitions.
 */
export function cellsAround(
  changed: readonly Code[],
  { cells, words }: Pick<Program, "cells" | "words">,
  from: number,
): Set<CodeCell> {
  const slice = new Slice(changed, words.among(cells), from);
  const picked = slice.complete();
  return slice.affectsAll ? new Set(cells) : picked;
}

/**
 * Why a name is looked up. Its `value` may differ. Its `object` may be changed, and other names may share that. Its
 * `code` may behave otherwise, which matters above the change too. Or it is used, and its `meaning` must be known: an
 * import, a function or data.
 */
type Concern = "value" | "object" | "code" | "meaning";

const DISPLAY_SETTINGS: readonly string[] = [STATES.figures, STATES.tables, STATES.arrays];

class Slice {
  /** A star import or a display setting may run otherwise, and no word tells which cells depend on that. */
  affectsAll = false;
  readonly #picked = new Set<CodeCell>();
  readonly #affected = new Set<Code>();
  /** The names whose methods have been seen called. */
  readonly #receivers = new Set<string>();
  /** The names that are passed to functions, until a function or a figure is seen that makes this a change. */
  #passed: string[] | undefined = [];
  /** The names that are bound to another's object or a part of it, until something is seen to draw. */
  #linked: string[] | undefined = [];
  readonly #known: Record<Concern, Set<string>> = {
    value: new Set(),
    object: new Set(),
    code: new Set(),
    meaning: new Set(),
  };
  readonly #queue: [Concern, string][] = [];

  constructor(
    readonly changed: readonly Code[],
    readonly mentioning: (word: string) => readonly CodeCell[],
    readonly from: number,
  ) {
    for (const cell of changed) this.#affect(cell);
  }

  complete(): Set<CodeCell> {
    for (const [concern, name] of this.#queue) {
      if (concern === "object") {
        for (const cell of this.changed) this.#followLinks(name, cell);
      }
      const word = name.startsWith(FILE_PREFIX) ? [...wordsOf(name)][1] ?? name : name;
      for (const cell of this.mentioning(word)) {
        if (concern === "meaning") this.#explain(name, cell);
        else if (concern !== "object") this.#follow(concern, name, cell);
        else {
          this.#picked.add(cell);
          this.#followLinks(name, cell);
        }
      }
    }
    return this.#picked;
  }

  /** The cell may now run otherwise. */
  #affect(cell: Code): void {
    if (this.#affected.has(cell)) return;
    this.#affected.add(cell);
    this.#mayRunOtherwise(cell.source.allEffects);
  }

  #mayRunOtherwise(effects: readonly Effect[]): void {
    for (const effect of effects) {
      if (effect.kind === "unknown") this.affectsAll = true;
      const mayChangeArgument = effect.kind === "argument" && effect.use !== "return";
      const bindsFigure = effect.kind === "bind" && effect.value.kind === "figure";
      if (mayChangeArgument || bindsFigure) this.#takePassesAsChanges();
      if (!("name" in effect)) continue;
      const { kind, name } = effect;
      if (kind === "state") {
        this.affectsAll ||= DISPLAY_SETTINGS.includes(name);
        if (name === STATES.canvas) this.#takeLinksAsDrawnOn();
        if (effect.use !== "read" && name.startsWith(FILE_PREFIX)) this.#add("value", name);
        continue;
      }
      this.#add("meaning", name);
      if (kind === "blind") {
        if (effect.subject) this.#mayChange(effect.subject);
      } else if (bindsFigure) this.#change(name);
      else if (kind === "link" && effect.awaitsBind) this.#mayBeDrawnOn(name);
      else if (kind === "pass") this.#pass(name);
      else if (kind === "method") this.#mayChange(name);
      else if (kind === "store") this.#change(name);
      else if (kind !== "read") this.#add("value", name);
    }
  }

  /** pyplot draws on the figure that was bound last, which may be another name for one. */
  #mayBeDrawnOn(name: string): void {
    if (this.#linked) this.#linked.push(name);
    else this.#pass(name);
  }

  #takeLinksAsDrawnOn(): void {
    const linked = this.#linked ?? [];
    this.#linked = undefined;
    for (const name of linked) this.#pass(name);
  }

  #pass(name: string): void {
    if (this.#passed) this.#passed.push(name);
    else this.#mayChange(name);
  }

  #takePassesAsChanges(): void {
    const passed = this.#passed ?? [];
    this.#passed = undefined;
    for (const name of passed) this.#mayChange(name);
  }

  #mayChange(name: string): void {
    if (this.#isNewReceiver(name)) this.#change(name);
  }

  #change(name: string): void {
    this.#add("value", name);
    this.#add("object", name);
  }

  #followLinks(name: string, { source }: Code): void {
    for (const effect of source.words.has(name) ? source.allEffects : []) {
      if (effect.kind !== "link" || (effect.name !== name && effect.other !== name)) continue;
      if (effect.through) this.#add("meaning", effect.through.callee);
      for (const end of [effect.name, effect.other]) {
        this.#add("meaning", end);
        this.#mayChange(end);
      }
    }
  }

  /** A method call changes nothing in a name that is imported above the change, and only ever imported. */
  #isNewReceiver(name: string): boolean {
    if (this.#receivers.has(name)) return false;
    this.#receivers.add(name);
    let isImported = false;
    for (const cell of this.mentioning(name)) {
      if (!cell.source.bindableWords.has(name)) continue;
      for (const { value, name: bound } of this.#bindsOf(name, cell)) {
        if (bound !== name || value.kind !== "import") return true;
        isImported ||= cell.index < this.from;
      }
    }
    return !isImported;
  }

  #follow(concern: "value" | "code", name: string, cell: CodeCell): void {
    const runsAfter = cell.index >= this.from;
    if (!runsAfter && concern === "value" && !mayHoldFunctions(cell.source.words)) return;
    const effects = this.#pick(cell, name);
    if (effects.length > 0 && runsAfter) return this.#affect(cell);
    for (const effect of effects) {
      if (effect.kind !== "bind") continue;
      // A function that calls itself by name may live on under another one.
      const usesName = effect.name !== name || bodyOf(effect)?.some((inner) => "name" in inner && inner.name === name);
      if (!usesName) continue;
      if (concern === "code" || bodyOf(effect)) this.#add("code", effect.name);
    }
  }

  /** If the name is a function's, whatever has used it may have called it. */
  #explain(name: string, cell: CodeCell): void {
    if (!cell.source.bindableWords.has(name)) return;
    for (const bind of this.#bindsOf(name, cell)) {
      if ("of" in bind.value) this.#add("meaning", bind.value.of);
      if (bind.value.kind === "figure") this.#takePassesAsChanges();
      if (bind.value.kind === "iterator") this.#change(name);
      this.#mayRunOtherwise(bodyOf(bind) ?? []);
    }
    for (const effect of cell.source.effectsOn(name)) {
      if (effect.kind === "link" && effect.awaitsBind && !effect.through) this.#add("meaning", effect.other);
    }
  }

  /** The bindings of the name, and of the functions that bind it. */
  #bindsOf(name: string, cell: CodeCell): Bind[] {
    const isOfName = (effect: Effect): boolean => effect.kind === "bind" && effect.name === name;
    return this.#pick(cell, name).filter((effect): effect is Bind =>
      effect.kind === "bind" && (effect.name === name || !!bodyOf(effect)?.some(isOfName))
    );
  }

  /** Returns its effects on the name. */
  #pick(cell: CodeCell, name: string): readonly Effect[] {
    this.#picked.add(cell);
    return cell.source.effectsOn(name);
  }

  #add(concern: Concern, name: string): void {
    if (this.#known[concern].has(name)) return;
    this.#known[concern].add(name);
    this.#queue.push([concern, name]);
  }
}
