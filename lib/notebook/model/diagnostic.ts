import type { Words } from "../../base/words.ts";

/** One finding about a notebook, of any rule: of its format, of its code, or of a write. */
export interface Diagnostic {
  readonly code: string;
  /** An error is what Jupyter's reader or validator rejects. */
  readonly severity: "error" | "warning";
  readonly message: string;
  /** The index of the cell. */
  readonly index?: number;
  /** From 1: in the cell's source or, for a fault in the JSON, in the file. */
  readonly line?: number;
  /** The way from the cell, or from the root, to the value. */
  readonly at?: string;
  /** The text that it is about, such as a Python name or a link's target. */
  readonly name?: string;
  /** What repair does about it; absent if repair cannot. */
  readonly fix?: string;
  /** How to go on, where that names a tool or an argument. */
  readonly remedy?: Words;
}
