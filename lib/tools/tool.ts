/** What a tool is: one record, from which the MCP listing, the CLI, the help and the reference all come. */
import type { Change } from "../notebook/compare/diff.ts";
import type { Draft, Slot } from "../notebook/edit/draft.ts";
import type { Image } from "../notebook/outputs/images.ts";
import type { Notebook } from "../notebook/model/notebook.ts";
import type { Arguments, Page } from "./view/page.ts";
import { flag, optionalText, type Shape, text, type ValuesOf } from "./schema.ts";

export type Fields = Record<string, unknown>;

/** A tool's answer. Only the form that the caller asked for is worked out. */
export interface Reply {
  readonly json: () => Fields | readonly object[];
  readonly text: (page: Page) => void;
  readonly images?: readonly Image[];
  /** The call worked and its verdict is bad, which the CLI tells by its exit code. */
  readonly isNegative?: boolean;
}

export interface NotebookFile {
  /** The real path. */
  readonly path: string;
  readonly bytes: Uint8Array;
  readonly rev: string;
  /** Throws, naming the cause, if the bytes are no notebook. */
  readonly open: () => Notebook;
}

export interface WriteArguments {
  readonly path: string;
  readonly expected_rev?: string;
  readonly dry_run?: boolean;
}

export interface Written {
  /** The file's rev once the call is over; `undefined` if there is no file. */
  readonly rev: string | undefined;
  readonly changed: boolean;
  /** Set by a dry run: what the write would have changed. */
  readonly preview?: readonly Change[];
}

/** A notebook before and after a change; the same object if there is none. */
export interface Rewrite {
  readonly before: Notebook;
  readonly after: Notebook;
}

/** All that a tool can do to files. Guards, dry runs, backups and history happen behind it. */
export interface Workspace {
  /** `count` where replies go to a model, and no limit where they go to a terminal or a program. */
  most(count: number): number;
  warn(message: string): void;
  read(path: string): NotebookFile;
  readBackup(path: string): NotebookFile;
  isFolder(path: string): boolean;
  /** Visits each notebook below a folder, or the one file. A file is valid only during its visit. */
  eachNotebook(path: string, visit: (path: string, read: () => NotebookFile) => void): void;
  write(args: WriteArguments, change: (file: NotebookFile) => Rewrite): Promise<Written & { notebook: Notebook }>;
  create(args: WriteArguments, notebook: Notebook): Promise<Written & { path: string }>;
  undo(args: WriteArguments, steps: number, redo: boolean): Promise<Written & { steps: number }>;
  /** Writes a new file into a folder, never over another. Returns its path. */
  save(folder: string, name: string, bytes: Uint8Array): string;
}

/** The notebook after a batch, for the edits to tell where their cells ended up. */
export interface Outcome {
  /** Both are null for a cell that a later edit deleted. */
  readonly placeOf: (slot: Slot) => { index: number | null; id: string | null };
  readonly most: Workspace["most"];
}

/** What one edit has to say, once the batch is written. `note` holds even if nothing was changed. */
export type Report = (outcome: Outcome) => { fields: Fields; text: string; note?: string };

export interface Manual {
  readonly name: string;
  /** For a model's tool list, where every character counts. */
  readonly description: string;
  /** More for a person, in the help and the reference. */
  readonly details?: string;
  /** The reply's keys. */
  readonly returns: string;
  /** The arguments that the CLI takes without a flag, after the path. */
  readonly positionals?: readonly string[];
  /** A command line, after the command's name. */
  readonly example: string;
  /** Other names of arguments, and the names that they stand for. */
  readonly aliases?: Readonly<Record<string, string>>;
  /** Arguments that work but are not worth their room in the tool list. */
  readonly unlisted?: readonly string[];
  /** Schemas for the tool list, of arguments that the tool checks by itself. */
  readonly listedAs?: () => Shape;
  /** Arguments that only the CLI takes. */
  readonly cliArguments?: readonly string[];
  /** Arguments for which "" and [] are values, besides `source`, `new` and `summary`. */
  readonly emptyIsMeant?: readonly string[];
  /** Arguments that pick cells, where leaving them all out picks every cell. */
  readonly allCellsUnless?: readonly string[];
  /** "adds" writes without removing or replacing anything. */
  readonly effect: "reads" | "adds" | "changes";
  /** A command of the CLI alone, whose output is always text. */
  readonly isCommandOnly?: boolean;
}

export interface Tool extends Manual {
  readonly args: Shape;
  readonly run: (workspace: Workspace, args: Arguments) => Reply | Promise<Reply>;
  /** Set if the tool can be an edit in a batch. */
  readonly edit?: { readonly args: Shape; readonly apply: (draft: Draft, args: Arguments) => Report };
}

const PATH = text("The notebook's path");
const GUARDS = {
  expected_rev: optionalText("Refuse the write unless the file has this rev"),
  dry_run: flag("Return the diff and write nothing"),
};

/** Adds `path` to the arguments, and the guards to those of a tool that writes. */
export function defineTool<S extends Shape>(
  spec: Manual & {
    readonly args: S;
    readonly run: (workspace: Workspace, args: ValuesOf<S> & WriteArguments) => Reply | Promise<Reply>;
  },
): Tool {
  const { args, run, ...manual } = spec;
  return {
    ...manual,
    aliases: { file_path: "path", ...manual.aliases },
    args: { path: PATH, ...args, ...(manual.effect !== "reads" && GUARDS) },
    // The runner has parsed the arguments with this very shape.
    run: run as Tool["run"],
  };
}
