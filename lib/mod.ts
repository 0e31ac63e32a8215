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
import type { OutlineEntry } from "./tools/view/outline_view.ts";
import { Runner } from "./tools/runner.ts";
import { type Table, TOOLS, unknownTool } from "./tools/table.ts";
import type { Tool } from "./tools/tool.ts";
import type { CellView } from "./tools/view/cell_views.ts";

export { NbEditError } from "./base/error.ts";
export type { ErrorCode } from "./base/error_codes.ts";
export type { CellView, OutlineEntry };

/** The name of a tool. */
export type ToolName = keyof Table;

/** What a tool takes. */
export type ArgumentsOf<Name extends ToolName> = Table[Name] extends Tool<infer Args, unknown> ? Args : never;

/** A tool's JSON reply. One that is an object may have `warnings`. */
export type ResultOf<Name extends ToolName> = Table[Name] extends Tool<never, infer Result>
  ? Result extends unknown[] ? Result : Result & { warnings?: string[] }
  : never;

/** The library's form of the global flags. */
export interface EditorOptions {
  /** Refuse every path outside these folders. Relative paths start at the first. */
  roots?: readonly string[];
  /** Refuse every write. Default: false. */
  readOnly?: boolean;
  /** Keep the previous bytes as a `.bak`: always, or never. The default is to keep one where it leaks nothing. */
  backup?: boolean;
  /** Keep the undo history. Default: true. */
  history?: boolean;
  /** Tell what each write made stale or broke in a Python notebook. Default: true. */
  analysis?: boolean;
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
  constructor({ roots = [], readOnly = false, backup, history = true, analysis = true }: EditorOptions = {}) {
    this.#runner = new Runner({ roots, readOnly, backup, history, analysis });
  }

  /** The whole outline of a notebook. */
  listCells(path: string): Promise<OutlineEntry[]> {
    return this.#run("list_cells", { path });
  }

  /** The picked cells, or all. */
  readCells(path: string, cells: Omit<ArgumentsOf<"read_cells">, "path"> = {}): Promise<CellView[]> {
    return this.#run("read_cells", { ...cells, path });
  }

  /** Makes the edits of a notebook in one write, or none of them. */
  applyEdits(
    path: string,
    edits: readonly Edit[],
    guards: { expected_rev?: string; dry_run?: boolean } = {},
  ): Promise<EditResult> {
    return this.#run("apply_edits", { ...guards, path, edits });
  }

  /** Runs any tool of the reference by its name, and returns its JSON reply. */
  call<Name extends ToolName>(name: Name, args: ArgumentsOf<Name>): Promise<ResultOf<Name>>;
  /** The same, for a name or arguments that are known only at run time. */
  call(name: string, args: Readonly<Record<string, unknown>>): Promise<unknown>;
  call(name: string, args: object): Promise<unknown> {
    return this.#run(name, args);
  }

  async #run<Result>(name: string, args: object): Promise<Result> {
    const tool = TOOLS.find((each) => each.name === name);
    if (!tool) throw unknownTool(name);
    return (await this.#runner.call(tool, args, { isBounded: false })).content as Result;
  }
}
