import { badArgument } from "../../base/error.ts";
import { say, toolCall } from "../../base/words.ts";
import type { Cell } from "../../notebook/model/cell.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import { summaryOf } from "../../notebook/model/summary.ts";
import { errorName } from "../../notebook/outputs/outputs.ts";
import { type Picking, picksCells } from "../../notebook/pick/picker.ts";
import { clip } from "../../text/excerpts.ts";
import { countLines } from "../../text/lines.ts";
import { flag } from "../schema.ts";
import { defineRead, type ReadTool, type Reply } from "../tool.ts";
import { codeOutline, type NameFields } from "../view/code_outline.ts";
import { type FolderEntry, folderOutline } from "../view/folder_outline.ts";
import { REPLY_LIMIT } from "../view/limits.ts";
import { headerOf, headingsText, outlineLine } from "../view/outline_text.ts";
import { LIST_ROOM, type Paged, paginate } from "../view/paging.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { picking, START } from "./shared.ts";

const MOST_CELLS = 500;
/** 500 entries with the longest id and summary that one can have. */
const OUTLINE_LIMIT = 350_000;
const MOST_NOTEBOOKS = 200;

interface OutlineArguments extends Picking {
  readonly start?: number;
  readonly headings_only?: boolean;
  readonly names?: boolean;
}

/** One cell in an outline. */
export interface OutlineEntry extends Partial<NameFields> {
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

export const listCells: ReadTool<OutlineArguments, Paged<OutlineEntry> | Paged<FolderEntry>> = defineRead({
  name: "list_cells",
  description: "Outline a notebook (each cell's index, id, type, summary, errors) or a folder. Start here.",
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
    return folderOutline(
      [...workspace.notebooksIn(args.path, { ownOnly: true })],
      args.start ?? 0,
      workspace.most(MOST_NOTEBOOKS),
    );
  },
});

/** Here `start` is a cell's index, and not a position among those that are shown. */
async function outlineOf(
  notebook: Notebook,
  args: OutlineArguments,
  workspace: Workspace,
): Promise<Reply<Paged<OutlineEntry>>> {
  const { start = 0, headings_only } = args;
  const { cells, ids } = notebook;
  const picked = workspace.picker(notebook).findOrAll(args);
  const indices = (args.indices || args.ids ? [...new Set(picked)].sort((a, b) => a - b) : picked)
    .filter((index) => index >= start && (!headings_only || cells.at(index).headings.length > 0));
  const code = headings_only ? undefined : await codeOutline(workspace.analysis, notebook, { withNames: !!args.names });
  const summary = (cell: Cell): string => headings_only ? headingsText(cell) : summaryOf(cell);
  const entryOf = (index: number): OutlineEntry => {
    const cell = cells.at(index);
    return {
      index,
      id: ids.idOf(index),
      type: clip(cell.type, 40),
      summary: summary(cell),
      num_lines: countLines(cell.source),
      has_outputs: cell.outputs.length > 0,
      has_error: errorName(cell) !== undefined,
      ...code?.names.get(index),
    };
  };
  function* lines(): Generator<string> {
    for (const index of indices) {
      const cell = cells.at(index);
      yield `${index} ${ids.idOf(index)} ${outlineLine(cell, summary(cell), code?.marks.get(index))}`;
    }
  }
  return {
    json: () =>
      paginate({
        total: indices.length,
        start: 0,
        most: workspace.most(MOST_CELLS),
        room: OUTLINE_LIMIT - (REPLY_LIMIT - LIST_ROOM),
        show: (position) => entryOf(indices[position]!),
        startOf: (position) => indices[position],
      }),
    text(page) {
      page.add(headerOf(notebook), "heading");
      const shown = page.addWhileRoom(lines(), (line) => /^\S+ \S+ \S+ \S+ \[error/.test(line) ? "bad" : undefined);
      if (shown < indices.length) page.continueWith({ start: indices[shown] }, `${indices.length - shown} more`);
    },
  };
}
