import { badArgument } from "../../base/error.ts";
import { say, toolCall } from "../../base/words.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import { type Picking, picksCells } from "../../notebook/pick/picker.ts";
import { flag } from "../schema.ts";
import { defineRead, type ReadTool } from "../tool.ts";
import { codeOutline } from "../view/code_outline.ts";
import { FOLDER_OUTLINE_VIEW, type FolderEntry, folderEntryOf, MOST_NOTEBOOKS } from "../view/folder_outline.ts";
import { OUTLINE_LIMIT, OUTLINE_VIEW, type OutlineEntry } from "../view/outline_view.ts";
import type { Paged } from "../view/paging.ts";
import { type Reply, replyWith } from "../view/reply.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { picking, START } from "./shared.ts";

interface OutlineArguments extends Picking {
  readonly start?: number;
  readonly headings_only?: boolean;
  readonly names?: boolean;
}

export const listCells: ReadTool<OutlineArguments, Paged<OutlineEntry> | Paged<FolderEntry>> = defineRead({
  name: "list_cells",
  description: "Outline a notebook (a line per cell) or a folder.",
  details: "Over MCP the outline is cut after 500 cells; the CLI prints it whole. As text it has a line per cell: " +
    "index, id, type, number of lines, then in brackets any error, tags, outputs (with their size if large) and image, and for " +
    "Python a stale mark and the functions and classes that the cell defines.",
  returns:
    "a list of {index, id, type, summary, num_lines, has_outputs, has_error, defines?, uses?}; for a folder, of " +
    "{path, num_cells, title, has_error}",
  example: "analysis.ipynb --headings-only",
  replyLimit: OUTLINE_LIMIT,
  args: {
    ...picking("select"),
    start: START,
    headings_only: flag("Only the cells with a Markdown heading"),
    names: flag("Add the Python globals that each code cell defines and uses"),
  },
  run(workspace, args) {
    if (!workspace.isFolder(args.path)) return outlineOf(workspace.read(args.path).open(), args, workspace);
    if (picksCells(args) || args.names) {
      throw badArgument(
        "A folder's outline lists notebooks, not cells.",
        say`${toolCall("search_cells")} finds text in its cells, and ${toolCall("check_notebook")} stale outputs.`,
      );
    }
    return folderOutlineOf(args.path, args.start ?? 0, workspace);
  },
});

async function folderOutlineOf(path: string, start: number, workspace: Workspace): Promise<Reply<Paged<FolderEntry>>> {
  const found = [...workspace.notebooksIn(path, { ownOnly: true })];
  const onPage = found.slice(start, start + workspace.most(MOST_NOTEBOOKS));
  const entries = await Array.fromAsync(workspace.progress.over(onPage), folderEntryOf);
  return replyWith(FOLDER_OUTLINE_VIEW, { total: found.length, start, show: (at) => entries[at - start] });
}

/** Here `start` is a cell's index, and not a position among those that are shown. */
async function outlineOf(
  notebook: Notebook,
  args: OutlineArguments,
  workspace: Workspace,
): Promise<Reply<Paged<OutlineEntry>>> {
  const { start = 0, headings_only } = args;
  const picked = workspace.picker(notebook).findOrAll(args);
  const indices = (args.indices || args.ids ? [...new Set(picked)].sort((a, b) => a - b) : picked)
    .filter((index) => index >= start && (!headings_only || notebook.cells.at(index).headings.length > 0));
  const code = headings_only ? undefined : await codeOutline(workspace.analysis, notebook, { withNames: !!args.names });
  return replyWith(OUTLINE_VIEW, { notebook, indices, code, isHeadingsOnly: headings_only ?? false });
}
