/** What a text format for notebooks is. `table.ts` lists them. */
import type { Json } from "../json/value.ts";
import type { Draft } from "../notebook/edit/draft.ts";
import type { Notebook } from "../notebook/model/notebook.ts";
import type { TextFile } from "./lines.ts";
import type { PlainCell } from "./plain_cell.ts";

export interface TextFormat {
  /** Completes "This file is ...". */
  readonly title: string;
  /** The table asks its formats in order, so each need only tell itself from those after it. */
  readonly recognise: (source: TextSource) => boolean;
  readonly read?: (source: TextSource) => Promise<ReadText>;
  readonly write?: (cells: readonly PlainCell[], around: Surroundings) => Promise<ScriptText>;
  /** Opens a file to keep it in step with a notebook. */
  readonly update?: (source: TextSource) => Promise<KeptText>;
  /** The command of another program that makes a notebook of it, where `read` is absent or finds no cells. */
  readonly converter?: (path: string, notebookPath: string) => string[];
}

/** What is known of a text file from outside it. */
export interface Surroundings {
  readonly extension: string;
  /** The format that the pair's declaration names. */
  readonly format?: string;
  /** The options in jupytext's config file. */
  readonly config?: Json;
  /** The notebook's metadata. */
  readonly metadata?: Json;
}

export interface TextSource {
  readonly file: TextFile;
  readonly around: Surroundings;
}

export interface ReadText {
  readonly cells: readonly PlainCell[];
  /** As jupytext names it. */
  readonly language: string;
  /** The notebook's metadata, if the file has a header for it. */
  readonly metadata?: Json;
  /** Its `#!` and encoding lines, under the keys that jupytext has for them. */
  readonly firstLines?: ReadonlyMap<string, Json>;
}

export interface ScriptText {
  readonly text: string;
  /** What the script cannot hold of the cells that were written. */
  readonly losses: readonly Loss[];
}

/** How a source would differ after jupytext has read it from the script. */
export interface Loss {
  readonly index: number;
  /** Whether it would change where cells start. */
  readonly movesBorders: boolean;
  readonly reason: string;
}

/** A text file and a notebook as two sides. No method changes the file: each gives what its text is to be. */
export interface KeptText {
  /** The index of the first cell in which the two differ; `undefined` if they agree. */
  firstDifference(notebook: Notebook): number | undefined;
  followEdit(before: Notebook, after: Notebook): Promise<Following>;
  takeNotebook(notebook: Notebook): Promise<ScriptText>;
  /** Gives the draft the file's content. */
  giveTo(draft: Draft): void;
}

/** What an edit of the notebook means for the file. */
export type Following =
  | ScriptText & { readonly kind: "follows" }
  /** The two differed, and the edit makes the change that the script had. */
  | { readonly kind: "caught_up" }
  /** The script differs from the notebook as it was before the edit. `index` is the first cell that differs. */
  | { readonly kind: "differs"; readonly index: number | undefined; readonly isAffected: boolean };
