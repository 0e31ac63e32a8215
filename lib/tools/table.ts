/** The one table of tools, and what `tools/list` shows of it. */
import { badArgument, NbEditError } from "../base/error.ts";
import { type Dialect, say, toolCall, toolDialect, type Words } from "../base/words.ts";
import { quote } from "../text/excerpts.ts";
import { deleteOutputs, editCellMetadata, editNotebookMetadata, tagCells } from "./catalog/annotate.ts";
import { deleteCell, mergeCells, moveCell, splitCell } from "./catalog/arrange.ts";
import { attachFile } from "./catalog/attach.ts";
import { type BatchTool, defineBatch } from "./catalog/batch.ts";
import { checkNotebook } from "./catalog/check.ts";
import { cleanNotebook } from "./catalog/clean.ts";
import { diffNotebook } from "./catalog/compare.ts";
import { createNotebook } from "./catalog/create.ts";
import { editCell, editCellContent, patchCell } from "./catalog/edit_source.ts";
import { exportNotebook } from "./catalog/export.ts";
import { addCell, copyCells, insertCell, insertCells } from "./catalog/insert.ts";
import { mergeNotebooks } from "./catalog/merge.ts";
import { listCells } from "./catalog/outline.ts";
import { notebookRev, readCells, readNotebook } from "./catalog/read.ts";
import { readOutput } from "./catalog/read_output.ts";
import { renameSymbol } from "./catalog/rename.ts";
import { repairNotebook } from "./catalog/repair.ts";
import { replaceText } from "./catalog/replace_text.ts";
import { searchCells } from "./catalog/search.ts";
import { listHistory, undoEdit } from "./catalog/undo.ts";
import { portable, type PortableSchema } from "./schema.ts";
import { didYouMean } from "./suggest.ts";
import { textconv } from "./textconv.ts";
import type { AnyTool } from "./tool.ts";

/** The tools that are also ops of `apply_edits`, in the order in which its listing names them. */
const OPS = {
  insert_cell: insertCell,
  edit_cell: editCell,
  patch_cell: patchCell,
  replace_text: replaceText,
  rename_symbol: renameSymbol,
  delete_cell: deleteCell,
  move_cell: moveCell,
  split_cell: splitCell,
  merge_cells: mergeCells,
  copy_cells: copyCells,
  attach_file: attachFile,
  tag_cells: tagCells,
  delete_outputs: deleteOutputs,
  clean_notebook: cleanNotebook,
  edit_cell_metadata: editCellMetadata,
  edit_notebook_metadata: editNotebookMetadata,
  insert_cells: insertCells,
  add_cell: addCell,
  edit_cell_content: editCellContent,
};

const applyEdits: BatchTool = defineBatch(Object.values(OPS));

const OTHER_TOOLS = {
  list_cells: listCells,
  read_cells: readCells,
  read_notebook: readNotebook,
  notebook_rev: notebookRev,
  search_cells: searchCells,
  read_output: readOutput,
  create_notebook: createNotebook,
  apply_edits: applyEdits,
  undo_edit: undoEdit,
  list_history: listHistory,
  check_notebook: checkNotebook,
  repair_notebook: repairNotebook,
  diff_notebook: diffNotebook,
  export_notebook: exportNotebook,
};

/** Each tool's record by its name, from which the library has its types. */
export type Table = typeof OPS & typeof OTHER_TOOLS;

/** The tools of the two older servers come first, since Trae silently drops all past 8,000 characters. */
const STANDARD: readonly AnyTool[] = [
  ...[listCells, readCells, patchCell, editCell, insertCell, insertCells, deleteCell, moveCell, createNotebook],
  ...[deleteOutputs, editCellMetadata, editNotebookMetadata, readNotebook, notebookRev],
  ...[searchCells, readOutput, undoEdit, applyEdits, checkNotebook, repairNotebook, diffNotebook],
  ...[exportNotebook, listHistory],
];
const CORE: readonly AnyTool[] = [
  ...[listCells, readCells, searchCells, readOutput, applyEdits, createNotebook, undoEdit, repairNotebook],
  ...[checkNotebook, diffNotebook, exportNotebook],
];

/** What MCP clients and the library can call. */
export const TOOLS: readonly AnyTool[] = [...new Set([...STANDARD, ...Object.values({ ...OTHER_TOOLS, ...OPS })])];
/** What the CLI can run. */
export const COMMANDS: readonly AnyTool[] = [...TOOLS, textconv, mergeNotebooks];

const SETS = new Map([["core", CORE], ["standard", STANDARD], ["all", TOOLS]]);

/** Some clients show a model no more than the first 250 characters. */
export const INSTRUCTIONS: Words = [
  "Use these tools, never text edits or scripts, to read or change .ipynb files. ",
  say`Put all changes in one ${
    toolCall("apply_edits")
  }, and do not look first: name cells by a likely text or heading (after: 'has:"read_csv"', section: "Results"). `,
  "A guess that fits no cell or several writes nothing, and lists the candidates. ",
  "A write's reply shows the result, so do not read it back. ",
  say`To answer a question, try ${toolCall("search_cells")} first. `,
  say`${toolCall("list_cells")} gives an outline. `,
  say`Nothing runs code, and ${toolCall("undo_edit")} takes any write back. `,
  "Indices shift; an id keeps working through your edits.",
];

/** How a server that lists these tools names one in its advice. */
export function dialectOf(listed: readonly AnyTool[]): Dialect {
  const names = new Set(listed.map(({ name }) => name));
  return (mention) => {
    if (mention.kind === "argument" || names.has(mention.name)) return toolDialect(mention);
    const isOp = names.has(applyEdits.name) && Object.hasOwn(OPS, mention.name);
    return isOp ? toolDialect(toolCall(applyEdits.name, { op: mention.name, ...mention.args })) : undefined;
  };
}

export interface Listing {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: PortableSchema;
  readonly annotations: Readonly<Record<string, boolean>>;
}

export function unknownTool(name: string): NbEditError {
  const names = TOOLS.map((tool) => tool.name);
  return new NbEditError("unknown_tool", `Unknown tool ${quote(name)}.${didYouMean(name, names)} See the tool list.`);
}

/** The tools that the value of `--tools` names. */
export function selectTools(names: string): AnyTool[] {
  const selected = names.split(",").map((name) => name.trim().replaceAll("-", "_")).flatMap((name) => {
    const found = SETS.get(name) ?? TOOLS.find((tool) => tool.name === name);
    if (found) return found;
    const known = [...SETS.keys(), ...TOOLS.map((tool) => tool.name)];
    throw badArgument(
      `--tools names the unknown ${quote(name)}.${didYouMean(name, known)} Use core, standard, all or tools' names.`,
    );
  });
  return [...new Set(selected)];
}

export function listingOf(tool: AnyTool): Listing {
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: portable({ type: "object", properties: tool.args }),
    annotations: {
      readOnlyHint: tool.effect === "reads",
      destructiveHint: tool.effect === "changes",
      openWorldHint: false,
    },
  };
}
