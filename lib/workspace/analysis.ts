/** What one call may learn from a notebook's Python. Whatever cannot be analysed is a warning, and fails nothing. */
import type { Words } from "../base/words.ts";
import type { Draft } from "../notebook/edit/draft.ts";
import type { Analyzer } from "../notebook/flow/analyzer.ts";
import { changesCode, impactOf } from "../notebook/flow/impact.ts";
import { isPython } from "../notebook/model/language.ts";
import { skipWarning, warningsOf } from "../notebook/flow/problems.ts";
import { type Program, TooMuchCode } from "../notebook/flow/program.ts";
import type { Renaming } from "../notebook/flow/rename.ts";
import { mayChangeCode, revisionOf, type Versions } from "../notebook/flow/revision.ts";
import { pythonWords } from "../notebook/flow/select_words.ts";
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
  readonly words: Vocabulary = pythonWords((notebook, question) => {
    if (!isPython(notebook)) this.warn(NOT_PYTHON);
    return this.ask(notebook, question);
  });

  constructor(readonly analyzer: Analyzer, readonly options: AnalysisOptions, readonly warn: (words: Words) => void) {}

  /** `undefined` if the notebook is not Python, or is past a limit. `path` names it among several. */
  ask<Answer>(notebook: Notebook, question: (program: Program) => Answer, path?: string): Answer | undefined {
    return isPython(notebook) ? this.#attempt(() => question(this.analyzer.programOf(notebook)), path) : undefined;
  }

  noteRename(draft: Draft, renaming: Renaming): void {
    this.#renamings.set(draft, [...this.#renamings.get(draft) ?? [], renaming]);
  }

  /** Warns of the faults that a write has caused. */
  async review(versions: Versions): Promise<Outdated | undefined> {
    const { after, draft } = versions;
    if (!this.options.isAutomatic || !isPython(after) || (draft && !mayChangeCode(draft))) return undefined;
    const renamings = (draft && this.#renamings.get(draft)) ?? [];
    const revision = this.#attempt(() => revisionOf(versions, renamings, this.analyzer));
    if (!revision || !changesCode(revision)) return undefined;
    try {
      await this.analyzer.load();
    } catch (error) {
      return this.#skip(error);
    }
    const impact = this.#attempt(() => impactOf(revision));
    if (impact) [...warningsOf(impact.faults), ...impact.skipped.map(skipWarning)].forEach(this.warn);
    return impact;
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
