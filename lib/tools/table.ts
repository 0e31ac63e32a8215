/** The one table of tools, and what `tools/list` shows of it. */
import { badArgument, NbEditError } from "../base/error.ts";
import { quote } from "../text/excerpts.ts";
import { deleteOutputs, editCellMetadata, editNotebookMetadata, tagCells } from "./catalog/annotate.ts";
import { deleteCell, mergeCells, moveCell, splitCell } from "./catalog/arrange.ts";
import { applyEdits } from "./catalog/batch.ts";
import { diffNotebook, textconv } from "./catalog/compare.ts";
import { editCell, editCellContent, patchCell, replaceText } from "./catalog/edit_source.ts";
import { checkNotebook, repairNotebook } from "./catalog/health.ts";
import { addCell, createNotebook, insertCell, insertCells } from "./catalog/insert.ts";
import { listCells } from "./catalog/outline.ts";
import { notebookRev, readCells, readNotebook } from "./catalog/read.ts";
import { readOutput } from "./catalog/read_output.ts";
import { searchCells } from "./catalog/search.ts";
import { undoEdit } from "./catalog/undo.ts";
import { portable, type PortableSchema, record } from "./schema.ts";
import { didYouMean } from "./suggest.ts";
import type { Tool } from "./tool.ts";

/** The older tools' come first: Trae silently drops what lies past the first 8,000 characters. */
const STANDARD = [
  ...[listCells, readCells, patchCell, editCell, insertCell, insertCells, deleteCell, moveCell, createNotebook],
  ...[deleteOutputs, editCellMetadata, editNotebookMetadata, readNotebook, notebookRev],
  ...[searchCells, readOutput, undoEdit, applyEdits, checkNotebook, repairNotebook, diffNotebook],
];
const CORE = [listCells, readCells, searchCells, readOutput, applyEdits, createNotebook, undoEdit, repairNotebook];

/** What MCP clients and the library can call. */
export const TOOLS: readonly Tool[] = [
  ...STANDARD,
  ...[replaceText, splitCell, mergeCells, tagCells, addCell, editCellContent],
];
/** What the CLI can run. */
export const COMMANDS: readonly Tool[] = [...TOOLS, textconv];

const SETS = new Map<string, readonly Tool[]>([["core", CORE], ["standard", STANDARD], ["all", TOOLS]]);

export const INSTRUCTIONS: string =
  "Use these tools, not text edits, for .ipynb files. They never run code. Start with " +
  "list_cells or search_cells. Address cells by id (an index shifts); writes return the new id. Put several edits in " +
  "one apply_edits. Any write takes dry_run and expected_rev, and undo_edit takes it back.";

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
export function selectTools(names: string): Tool[] {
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

export function listingOf(tool: Tool): Listing {
  const hidden = [...tool.unlisted ?? [], ...tool.cliArguments ?? []];
  const listed = Object.entries({ ...tool.args, ...tool.listedAs?.() }).filter(([name]) => !hidden.includes(name));
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: portable(record(Object.fromEntries(listed))),
    annotations: {
      readOnlyHint: tool.effect === "reads",
      destructiveHint: tool.effect === "changes",
      openWorldHint: false,
    },
  };
}
