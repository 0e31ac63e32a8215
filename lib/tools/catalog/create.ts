import { badArgument } from "../../base/error.ts";
import { argument, say } from "../../base/words.ts";
import { Json } from "../../json/value.ts";
import { metadataOfWholeCopy } from "../../notebook/edit/copied_metadata.ts";
import { Draft } from "../../notebook/edit/draft.ts";
import { slipWarnings } from "../../notebook/checks/rules.ts";
import type { Cell } from "../../notebook/model/cell.ts";
import { Notebook } from "../../notebook/model/notebook.ts";
import { IDS_MINOR } from "../../notebook/model/version.ts";
import { type Picking, picksCells } from "../../notebook/pick/picker.ts";
import { checkNotebookMetadata } from "../../notebook/schema/metadata.ts";
import { Site } from "../../notebook/schema/site.ts";
import { clip, counted, quote } from "../../text/excerpts.ts";
import { optional, optionalText, pathTo, unlisted } from "../schema.ts";
import { defineWrite, type Fields, type Target, WRITE_ARGUMENTS, type WriteTool } from "../tool.ts";
import { MOST_IDS_IN_WORDS } from "../view/cell_reports.ts";
import { firstLineOf } from "../view/edit_text.ts";
import { type Paged, someOf } from "../view/paging.ts";
import { writeReply, type WriteResult } from "../view/write_reply.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { importScript, isScriptName } from "./from_script.ts";
import { copiesOf } from "./insert.ts";
import { makeCells, NEW_CELLS, type NewCell } from "./new_cells.ts";
import { pickingElsewhere } from "./shared.ts";

/** Kernels whose name tells their language. Editors choose their highlighting by it before any kernel runs. */
const KERNELS = new Map<string, Fields>([
  ["python3", { display_name: "Python 3", language: "python" }],
  ["ir", { display_name: "R", language: "R" }],
  ["deno", { display_name: "Deno", language: "typescript" }],
]);

interface CreateArguments extends Picking {
  readonly cells?: readonly NewCell[];
  readonly kernel?: string;
  readonly from_path?: string;
}

interface Created extends WriteResult<string | null> {
  path: string;
  num_cells: number;
  ids: Paged<string>;
}

export const createNotebook: WriteTool<CreateArguments, Created> = defineWrite({
  name: "create_notebook",
  description: "Create a .ipynb (never overwrites) from cells, or from_path (a notebook or script).",
  details: "It writes format 4.5, spelt as Jupyter would. The folder must exist. With from_path it has that " +
    "notebook's metadata or, if cells are picked, only its kernel and language; any cells come after the copies. A script is known by its extension and " +
    "divided at its # %% markers; without any it is one cell.",
  returns: "{path, num_cells, ids, rev}",
  example: `new.ipynb --json '[{"cell_type": "markdown", "source": "# Title"}]'`,
  effect: "adds",
  meansAllCells: (args) => args.from_path !== undefined,
  args: {
    cells: optional(NEW_CELLS),
    kernel: optionalText("The kernel's name; default: python3"),
    from_path: optional(pathTo("read", "The notebook or script to start from")),
    ...pickingElsewhere("section", "select"),
    expected_rev: unlisted(WRITE_ARGUMENTS.expected_rev),
  },
  async run(workspace, args) {
    const { cells = [], kernel, from_path } = args;
    if (from_path === undefined && picksCells(args)) {
      throw badArgument("There is no notebook to pick cells from.", say`Pass ${argument("from_path")}.`);
    }
    const draft = new Draft(Notebook.empty());
    const start = await startOf(workspace, args, draft);
    const metadata = kernel === undefined
      ? start.metadata
      : withKernel(start.metadata.without("language_info"), kernel);
    draft.replaceRoot(draft.root.with("metadata", metadata));
    draft.insert([...start.cells, ...makeCells(draft, cells)], {});

    const notebook = draft.finish();
    if (notebook.cells.length === 0 && picksCells(args)) {
      const fields = { path: args.path, num_cells: 0, ids: [] };
      return writeReply(args, { rev: null, changed: false }, { fields, notes: ["No file was made."] });
    }
    const written = await workspace.create(args, notebook);
    for (const words of await slipWarnings(draft)) workspace.warn(words);
    const ids = notebook.cells.map((cell) => cell.storedId);
    const names = ids.length > 0 && ids.length <= MOST_IDS_IN_WORDS ? `: ${ids.join(", ")}` : "";
    return writeReply(args, written, {
      fields: { path: args.path, num_cells: ids.length, ids: someOf(ids, workspace.most(1000)) },
      done: [
        `Created ${written.path} with ${counted(ids.length, "cell")}${names}.`,
        ...from_path ? [describeCopy(notebook)] : [],
      ],
    });
  },
});

/** Says enough about the copied cells that the caller need not ask for an outline. */
function describeCopy({ cells, metadata }: Notebook): string {
  const kernel = clip(metadata?.get("kernelspec")?.get("name")?.text ?? "none", 60);
  const withOutputs = cells.indices().filter((index) => cells.at(index).outputs.length > 0).length;
  const ends = cells.length > 0
    ? `; from ${quote(firstLineOf(cells.at(0)))} to ${quote(firstLineOf(cells.at(cells.length - 1)))}`
    : "";
  return `Kernel ${kernel}; ${withOutputs} with outputs${ends}`;
}

/** The cells and the metadata that come from `from_path`. */
async function startOf(
  workspace: Workspace,
  args: CreateArguments & Target,
  draft: Draft,
): Promise<{ cells: Cell[]; metadata: Json }> {
  const { path, from_path } = args;
  if (from_path === undefined) return { cells: [], metadata: withKernel(Json.of({}), "python3") };
  if (!isScriptName(from_path)) {
    const { from, cells } = copiesOf(workspace, from_path, args, draft);
    if (!picksCells(args) && from.metadata?.kind === "object") {
      return { cells, metadata: mendedMetadata(metadataOfWholeCopy(from.metadata, cells)) };
    }
    const members = [...from.metadata?.members ?? []].filter(([key]) => ["kernelspec", "language_info"].includes(key));
    return { cells, metadata: mendedMetadata(Json.object(members)) };
  }
  const { notebook, language, metadata } = await importScript(workspace, { notebook: path, script: from_path });
  const indices = new Set(workspace.picker(notebook).findOrAll(args));
  const [name, usual] = [...KERNELS].find(([, kernel]) => kernel.language === language) ?? [language];
  const kernelspec = metadata.get("kernelspec") ?? { name, display_name: name, language, ...usual };
  return {
    cells: Array.from(indices, (index) => draft.adopt(notebook.cells.at(index), notebook)),
    metadata: mendedMetadata(metadata.with("kernelspec", kernelspec)),
  };
}

function withKernel(metadata: Json, name: string): Json {
  return metadata.with("kernelspec", { name, display_name: name, ...KERNELS.get(name) });
}

/** A fault in the old file's kernel is no reason to refuse a new one. */
function mendedMetadata(metadata: Json): Json {
  return checkNotebookMetadata(metadata, new Site(IDS_MINOR));
}
