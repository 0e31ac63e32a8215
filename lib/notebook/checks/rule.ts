/** What a rule is, and what it is given to look at. */
import type { Program } from "../flow/program.ts";
import type { Cell } from "../model/cell.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import type { Notebook } from "../model/notebook.ts";

/**
 * `format` is how the notebook is stored, `content` what its reader would stumble over, `code` what Python would, and
 * `slip` what its writer is unlikely to have meant.
 */
export type RuleKind = "format" | "content" | "code" | "slip";

export interface Rule {
  readonly kind: RuleKind;
  /** What is wrong with a notebook as it stands. */
  readonly inNotebook?: (subject: CheckedNotebook) => Diagnostic[] | Promise<Diagnostic[]>;
  /** What is wrong with its Python, if that can be analysed. */
  readonly inProgram?: (program: Program) => Diagnostic[];
  /** What a write brings in. Each message is a whole sentence that names its cell. */
  readonly inWrite?: (write: CheckedWrite) => Diagnostic[] | Promise<Diagnostic[]>;
}

export interface CheckedNotebook {
  readonly notebook: Notebook;
  /** Whether there is surely nothing at a path that starts from the notebook's folder. */
  readonly lacksFile?: (path: string) => boolean;
}

export interface CheckedWrite {
  readonly before: Notebook;
  readonly after: Notebook;
  /** The cells that the write made or changed, as they now are. */
  readonly written: readonly Cell[];
  /**
   * The cells whose type or text changed. Opening the old cells costs most in a large write, so there the list is empty
   * if `signs` are given and the old file's bytes have none of them.
   */
  readonly changes: (signs?: readonly string[]) => readonly CellChange[];
}

/** What a write did to one cell. */
export interface CellChange {
  /** Its position after the write or, if it was deleted, before. */
  readonly index: number;
  /** `undefined` for a new cell. */
  readonly before: Cell | undefined;
  /** `undefined` for a deleted cell. */
  readonly after: Cell | undefined;
}
