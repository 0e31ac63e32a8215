/** Picks the cells that can matter to a change by their words, so that the others need not be parsed. */
import { type Bind, bodyOf, type Effect } from "../../python/effects.ts";
import { mayHoldFunctions } from "../../python/words.ts";
import type { Code, CodeCell } from "./program.ts";

/**
 * Of `cells`, those that may depend on what `changed` write, and those that say what the names in all of these are.
 * No cell above the index `from` runs after a change. A trace of the result finds what one of all cells would about
 * who depends on the change; it may miss definitions.
 */
export function cellsAround(changed: readonly Code[], cells: readonly CodeCell[], from: number): Set<CodeCell> {
  const slice = new Slice(cells, from);
  for (const cell of changed) slice.affect(cell);
  const picked = slice.complete();
  return slice.affectsUnknownNames ? new Set(cells) : picked;
}

/**
 * Why a name is looked up: its value may differ; it is a function or a class that may behave otherwise, which
 * matters above the change too; or it is used, and must be known for an import, a function or data.
 */
type Concern = "value" | "code" | "meaning";

class Slice {
  /** A star import or the like may run otherwise, and no word tells who depends on that. */
  affectsUnknownNames = false;
  readonly #mentioning = new Map<string, CodeCell[]>();
  readonly #picked = new Set<CodeCell>();
  readonly #affected = new Set<Code>();
  /** The names whose methods have been seen called. */
  readonly #receivers = new Set<string>();
  readonly #known: Record<Concern, Set<string>> = { value: new Set(), code: new Set(), meaning: new Set() };
  readonly #queue: [Concern, string][] = [];

  constructor(cells: readonly CodeCell[], readonly from: number) {
    for (const cell of cells) for (const word of cell.source.words) append(this.#mentioning, word, cell);
  }

  /** The cell may now run otherwise. */
  affect(cell: Code): void {
    if (this.#affected.has(cell)) return;
    this.#affected.add(cell);
    this.#mayRunOtherwise(cell.source.allEffects);
  }

  complete(): Set<CodeCell> {
    for (const [concern, name] of this.#queue) {
      for (const cell of this.#mentioning.get(name) ?? []) {
        if (concern === "meaning") this.#explain(name, cell);
        else this.#follow(concern, name, cell);
      }
    }
    return this.#picked;
  }

  #mayRunOtherwise(effects: readonly Effect[]): void {
    for (const effect of effects) {
      if (effect.kind === "unknown") this.affectsUnknownNames = true;
      if (!("name" in effect)) continue;
      this.#add("meaning", effect.name);
      const writes = effect.kind === "method" ? this.#isNewReceiver(effect.name) : effect.kind !== "read";
      if (writes) this.#add("value", effect.name);
    }
  }

  /** A method call changes nothing in a name that is imported above the change, and only ever imported. */
  #isNewReceiver(name: string): boolean {
    if (this.#receivers.has(name)) return false;
    this.#receivers.add(name);
    let isImported = false;
    for (const cell of this.#mentioning.get(name) ?? []) {
      for (const { value, name: bound } of this.#bindsOf(name, cell)) {
        if (bound !== name || value.kind !== "import") return true;
        isImported ||= cell.index < this.from;
      }
    }
    return !isImported;
  }

  #follow(concern: Concern, name: string, cell: CodeCell): void {
    const runsAfter = cell.index >= this.from;
    if (!runsAfter && concern === "value" && !mayHoldFunctions(cell.source.words)) return;
    const effects = this.#pick(cell, name);
    if (effects.length > 0 && runsAfter) return this.affect(cell);
    for (const effect of effects) {
      if (effect.kind !== "bind" || effect.name === name) continue;
      if (concern === "code" || bodyOf(effect)) this.#add("code", effect.name);
    }
  }

  /** If the name is a function's, whatever has used it may have called it. */
  #explain(name: string, cell: CodeCell): void {
    for (const bind of this.#bindsOf(name, cell)) {
      if ("of" in bind.value) this.#add("meaning", bind.value.of);
      this.#mayRunOtherwise(bodyOf(bind) ?? []);
    }
  }

  /** The bindings of the name, and of the functions that bind it. */
  #bindsOf(name: string, cell: CodeCell): Bind[] {
    if (!cell.source.bindableWords.has(name)) return [];
    const isOfName = (effect: Effect): boolean => effect.kind === "bind" && effect.name === name;
    return this.#pick(cell, name).filter((effect) => effect.kind === "bind")
      .filter((bind) => isOfName(bind) || bodyOf(bind)?.some(isOfName));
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

function append<Item>(lists: Map<string, Item[]>, key: string, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
