/**
 * Reads and edits Jupyter notebooks from a program, with the guarantees of the command line and the server.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { NotebookEditor } from "@notebook-edit/nb-edit/lib";
 *
 * const folder = await Deno.makeTempDir();
 * const editor = new NotebookEditor({ roots: [folder], history: false });
 * await editor.call("create_notebook", { path: "a.ipynb", cells: [{ cell_type: "code", source: "epochs = 5" }] });
 *
 * const [cell] = await editor.listCells("a.ipynb");
 * await editor.applyEdits("a.ipynb", [{ op: "patch_cell", cell_id: cell!.id, old: "5", new: "20" }]);
 *
 * const [view] = await editor.readCells("a.ipynb", { indices: [0] });
 * assert.equal(view!.source, "epochs = 20");
 * await Deno.remove(folder, { recursive: true });
 * ```
 *
 * @module
 */
import { NbEditError } from "./base/error.ts";
import { Runner } from "./tools/runner/runner.ts";
import { TOOLS, unknownTool } from "./tools/table.ts";

export { NbEditError };

/** The library's form of the global flags. */
export interface EditorOptions {
  /** Refuse every path outside these folders. Relative paths start at the first. */
  roots?: readonly string[];
  /** Refuse every write. Default: false. */
  readOnly?: boolean;
  /** Keep the previous bytes as a `.bak`. Default: true. */
  backup?: boolean;
  /** Keep the undo history. Default: true. */
  history?: boolean;
}

/** One cell in an outline. */
export interface OutlineEntry {
  /** The position, from 0. */
  index: number;
  /** The stored id, or a handle where the notebook stores none. */
  id: string;
  /** `code`, `markdown` or `raw`, in a valid notebook. */
  type: string;
  /** At most three short lines. */
  summary: string;
  /** Of the source. */
  num_lines: number;
  /** Whether it has any output. */
  has_outputs: boolean;
  /** Whether an output is an error. */
  has_error: boolean;
}

/** A cell as `read_cells` gives it. The tool reference has the other keys. */
export interface CellView {
  /** The position, from 0. */
  index: number;
  /** The stored id, or a handle where the notebook stores none. */
  id: string;
  /** `code`, `markdown` or `raw`, in a valid notebook. */
  type: string;
  /** Up to 8,000 characters from `offset`. Absent if `content_omitted` is set. */
  source?: string;
  /** Set if `source` is not the whole. Do not write such a source back. */
  source_truncated?: true;
  /** Set if the reply's budget ran out before this cell. */
  content_omitted?: true;
  /** Of the source, for `expected_hash`. */
  hash?: string;
  /** A code cell's outputs, cut to 2,000 characters. */
  outputs_text?: string;
}

/** One edit of a batch: the name of an editing tool, with that tool's arguments. */
export interface Edit {
  /** Such as `patch_cell`. */
  op: string;
  /** The tool's arguments, without `path`. */
  [argument: string]: unknown;
}

/** What a batch did. */
export interface EditResult {
  /** Each edit's reply. */
  results: Record<string, unknown>[];
  /** The file's rev afterwards. */
  rev: string;
  /** False if the edits changed nothing. */
  changed: boolean;
  /** What a dry run would change. */
  diff?: string;
  /** How many cells lost their outputs. */
  outputs_cleared?: number;
  /** What else the caller should know. */
  warnings?: string[];
}

/**
 * Runs nb-edit's tools in this process. A failure rejects with an {@link NbEditError}.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { NotebookEditor } from "@notebook-edit/nb-edit/lib";
 *
 * await assert.rejects(new NotebookEditor().listCells("missing.ipynb"), { name: "NbEditError", code: "not_found" });
 * ```
 */
export class NotebookEditor {
  readonly #runner: Runner;

  /** Throws if a root is not a folder. */
  constructor({ roots = [], readOnly = false, backup = true, history = true }: EditorOptions = {}) {
    this.#runner = new Runner({ roots, readOnly, backup, history });
  }

  /** The whole outline. */
  async listCells(path: string): Promise<OutlineEntry[]> {
    return await this.call("list_cells", { path }) as OutlineEntry[];
  }

  /** The cells that exactly one of `indices`, `ids` and `section` picks. */
  async readCells(
    path: string,
    cells: { indices?: readonly number[]; ids?: readonly string[]; section?: string; offset?: number },
  ): Promise<CellView[]> {
    return await this.call("read_cells", { ...cells, path }) as CellView[];
  }

  /** Makes the edits in one write, or none of them. */
  async applyEdits(
    path: string,
    edits: readonly Edit[],
    guards: { expected_rev?: string; dry_run?: boolean } = {},
  ): Promise<EditResult> {
    return await this.call("apply_edits", { ...guards, path, edits }) as EditResult;
  }

  /** Runs any tool of the reference by its name, and returns its JSON reply. */
  async call(name: string, args: Readonly<Record<string, unknown>>): Promise<unknown> {
    const tool = TOOLS.find((each) => each.name === name);
    if (!tool) throw unknownTool(name);
    const { content } = await this.#runner.call(tool, args, { isBounded: false });
    // The same data as the other front ends send: absent keys are absent, and nothing is shared with the editor.
    return JSON.parse(JSON.stringify(content));
  }
}
