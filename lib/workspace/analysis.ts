/** What one call may learn from a notebook's Python. Whatever cannot be analysed is a warning, and fails nothing. */
import type { Words } from "../base/words.ts";
import type { Draft } from "../notebook/edit/draft.ts";
import type { Analyzer } from "../notebook/flow/analyzer.ts";
import { baselinesOf, type EarlierVersion } from "../notebook/flow/baselines.ts";
import { changesCode, impactOf, isFirstEdit } from "../notebook/flow/impact.ts";
import { isPython } from "../notebook/model/language.ts";
import { skipWarning, warningsOf } from "../notebook/flow/problems.ts";
import { type Program, type Revision, TooMuchCode } from "../notebook/flow/program.ts";
import type { Renaming } from "../notebook/flow/rename.ts";
import { mayChangeCode, revisionOf, type WriteVersions } from "../notebook/flow/revision.ts";
import { outputsSurvive } from "../notebook/flow/same_code.ts";
import type { Cell } from "../notebook/model/cell.ts";
import { pythonWords } from "../notebook/flow/select_words.ts";
import { staleByEdits } from "../notebook/flow/staleness.ts";
import type { Notebook } from "../notebook/model/notebook.ts";
import type { Vocabulary } from "../notebook/pick/words.ts";

export const NOT_PYTHON = "The notebook's metadata does not say Python, the only language whose code is analysed.";

/** The cells whose outputs a write has put out of date, by index. */
export interface Outdated {
  readonly stale: readonly number[];
  readonly maybeStale: readonly number[];
  /** The changed code was read in full, every name that it uses is defined, and no other cell has lost one. */
  readonly isSound: boolean;
}

export interface AnalysisOptions {
  /** Whether writes and outlines are analysed without being asked. */
  readonly isAutomatic: boolean;
  /** Whether the reply will be text, in which an outline tells more. */
  readonly isForText: boolean;
}

export class Analysis {
  readonly #renamings = new WeakMap<Draft, Renaming[]>();
  readonly #histories = new WeakMap<Notebook, () => Iterable<EarlierVersion> | undefined>();
  /** By index, what each cell that `upstream:` has picked in this call supplies. */
  readonly reasons: Map<number, string> = new Map();
  readonly words: Vocabulary = pythonWords((notebook, question) => {
    if (!isPython(notebook)) this.warn(NOT_PYTHON);
    return this.ask(notebook, question);
  }, this.reasons);

  constructor(readonly analyzer: Analyzer, readonly options: AnalysisOptions, readonly warn: (words: Words) => void) {}

  /** `undefined` if the notebook is not Python, or is past a limit. `path` names it among several. */
  ask<Answer>(notebook: Notebook, question: (program: Program) => Answer, path?: string): Answer | undefined {
    return isPython(notebook) ? this.#attempt(() => question(this.#programOf(notebook)), path) : undefined;
  }

  /** Tells the edits of this notebook's cells that leave their outputs true. The analyzer must have been loaded. */
  survivalIn(notebook: Notebook): (cell: Cell, source: string) => boolean {
    return (cell, source) => outputsSurvive(cell, source, notebook, this.analyzer);
  }

  noteRename(draft: Draft, renaming: Renaming): void {
    this.#renamings.set(draft, [...this.#renamings.get(draft) ?? [], renaming]);
  }

  /** `versions` gives the older ones, newest first, if we have written the notebook. It is called only when needed. */
  noteHistory(notebook: Notebook, versions: () => Iterable<EarlierVersion> | undefined): void {
    this.#histories.set(notebook, versions);
  }

  /** Warns of the faults that a write has caused. */
  async review(versions: WriteVersions): Promise<Outdated | undefined> {
    const { after, draft } = versions;
    if (!this.options.isAutomatic || !isPython(after) || (draft && !mayChangeCode(draft))) return undefined;
    if (!this.#attempt(() => this.analyzer.programOf(after))) return undefined;
    try {
      await this.analyzer.load();
    } catch (error) {
      return this.#skip(error);
    }
    return this.#attempt(() => {
      const revision = revisionOf(versions, draft && (this.#renamings.get(draft) ?? []), this.analyzer);
      if (!changesCode(revision)) return undefined;
      const { outdated, faults, skipped, isSound } = impactOf(revision);
      [...warningsOf(faults), ...skipped.map(skipWarning)].forEach(this.warn);
      for (const index of outdated.size > 0 ? this.#restoredBy(versions, revision) : []) outdated.delete(index);
      const { sure: stale = [], maybe: maybeStale = [] } = Object.groupBy(outdated.keys(), (at) => outdated.get(at)!);
      return { stale, maybeStale, isSound };
    });
  }

  #programOf(notebook: Notebook): Program {
    const program = this.analyzer.programOf(notebook);
    const history = this.#histories.get(notebook);
    if (!history) return program;
    return {
      ...program,
      hasHistory: () => history() !== undefined,
      baselines: () => baselinesOf(notebook, program, history() ?? [], this.analyzer),
    };
  }

  /**
   * The cells that all edits since their run, taken together, leave as they were: this write takes back an earlier one.
   * One that only changes cells which had run as they stood cannot, and needs no history.
   */
  #restoredBy({ before, after, draft }: WriteVersions, revision: Revision): Set<number> {
    const earlier = draft && isFirstEdit(revision) ? undefined : this.#histories.get(before)?.();
    const restored = new Set<number>();
    for (const baseline of baselinesOf(after, revision.after, earlier ?? [], this.analyzer)) {
      for (const index of baseline.indices) restored.add(index);
      for (const { index } of staleByEdits(baseline)) restored.delete(index);
    }
    return restored;
  }

  #attempt<Answer>(analyse: () => Answer, path?: string): Answer | undefined {
    try {
      return analyse();
    } catch (error) {
      return this.#skip(error, path);
    }
  }

  #skip(error: unknown, path = "the notebook"): undefined {
    const reason = error instanceof TooMuchCode ? error.message : `it failed unexpectedly (${error})`;
    this.warn(`Python analysis skipped ${path}: ${reason}.`);
  }
}
