import { NbEditError } from "../../base/error.ts";
import { quote } from "../../text/excerpts.ts";
import { isBlank, parseArguments } from "../arguments.ts";
import { runEdits } from "../edit_tool.ts";
import { anyObject, list, optional, record, type Schema, text } from "../schema.ts";
import { didYouMean } from "../suggest.ts";
import { defineTool, type Fields, type Tool } from "../tool.ts";
import { someOf } from "../view/bounds.ts";
import type { Arguments } from "../view/page.ts";
import { deleteOutputs, editCellMetadata, editNotebookMetadata, tagCells } from "./annotate.ts";
import { deleteCell, mergeCells, moveCell, splitCell } from "./arrange.ts";
import { editCell, editCellContent, patchCell, replaceText } from "./edit_source.ts";
import { addCell, insertCell, insertCells } from "./insert.ts";

const MAX_EDITS = 10_000;
const MOST_RESULTS = 1000;

/** The ops that the listing names. A run of insert_cell does what insert_cells does. */
const LISTED_OPS = [
  ...[insertCell, editCell, patchCell, replaceText, deleteCell, moveCell, splitCell, mergeCells, tagCells],
  ...[deleteOutputs, editCellMetadata, editNotebookMetadata],
];
const OPS = [...LISTED_OPS, insertCells, addCell, editCellContent];

export const applyEdits: Tool = defineTool({
  name: "apply_edits",
  description: "Many edits in one write, all or none. Indices and ids mean the notebook before the batch. " +
    "CELL = index|cell_id; section = a heading's text; after/before = a cell id. Ops: " +
    "insert_cell(cell_type,source,index|after|before), edit_cell(CELL,source,cell_type), " +
    "patch_cell(CELL,old,new), replace_text(old,new,whole_word,regex: $1 in new,cell_type,ids; all matches), " +
    "delete_cell(CELL|section), move_cell(from_index|from_id|section,to_index|after|before), " +
    "split_cell(CELL,line: 2nd cell's first, from 1), merge_cells(ids|indices), tag_cells(ids|indices,add,remove), " +
    "delete_outputs(CELL|section|none), edit_cell_metadata(CELL,metadata,merge), " +
    "edit_notebook_metadata(metadata,merge: true keeps other keys; the kernel is metadata.kernelspec{name,display_name,language}). " +
    "Any change to code clears its outputs unless keep_outputs.",
  details: "An op is the name of any tool that edits cells, outputs or metadata, and takes that tool's arguments. " +
    "Edits apply in order. A place is beside its cell wherever that stands by then, and inserts at one place stay " +
    "in the order given; to_index counts in the order at that moment. Results give final positions and ids.",
  returns: "{results, rev, outputs_cleared?}",
  positionals: ["edits"],
  example: `analysis.ipynb '[{"op": "delete_cell", "index": 1}, {"op": "merge_cells", "indices": [2, 3]}]'`,
  effect: "changes",
  args: { edits: list(anyObject(), "A list of {op, ...}") },
  listedAs: () => ({ edits: { type: "array", items: editSchema() } }),
  run(workspace, args) {
    if (args.edits.length > MAX_EDITS) {
      throw new NbEditError(
        "too_many_edits",
        `${args.edits.length} edits are over the limit of 10,000 in a batch. Send several batches.`,
      );
    }
    const edits = args.edits.map((edit, at) => naming(at, edit, () => parseEdit(edit, args.path)));
    return runEdits(
      workspace,
      args,
      (draft) =>
        edits.map(({ tool, parsed }, at) => naming(at, args.edits[at]!, () => tool.edit!.apply(draft, parsed))),
      (results) => ({ results: someOf(results, workspace.most(MOST_RESULTS)) }),
    );
  },
});

/** One flat object with the arguments of all ops, since not every model's API takes a union. */
function editSchema(): Schema {
  const properties: Record<string, Schema> = { op: text() };
  for (const { edit, cliArguments } of LISTED_OPS) {
    for (const [name, schema] of Object.entries(edit!.args)) {
      if (!cliArguments?.includes(name)) properties[name] = optional(schema);
    }
  }
  return record(properties);
}

function parseEdit({ op, ...given }: Fields, path: string): { tool: Tool; parsed: Arguments } {
  const tool = OPS.find(({ name }) => name === op);
  if (!tool) {
    const names = LISTED_OPS.map(({ name }) => name);
    const found = typeof op === "string" ? `Unknown op ${quote(op)}.${didYouMean(op, names)}` : "It has no op.";
    throw new NbEditError("bad_item", `${found} The ops: ${names.join(", ")}.`);
  }
  // Some models fill in every property of the flat schema, with an empty value for those of other ops.
  const isFiller = ([name, value]: [string, unknown]): boolean =>
    !Object.hasOwn(tool.edit!.args, name) && (isBlank(value) || value === false) &&
    OPS.some(({ edit }) => Object.hasOwn(edit!.args, name));
  const isOwnPath = ([name, value]: [string, unknown]): boolean => /^(file_)?path$/.test(name) && value === path;
  const own = Object.entries(given).filter((member) => !isFiller(member) && !isOwnPath(member));
  const misplaced = own.find(([name]) => /^((file_)?path|expected_rev|dry_run)$/.test(name));
  if (misplaced) throw new NbEditError("bad_item", `${misplaced[0]} belongs to the whole batch. Put it beside edits.`);
  return { tool, parsed: parseArguments(tool, tool.edit!.args, Object.fromEntries(own), tool.cliArguments) };
}

function naming<T>(at: number, { op }: Fields, step: () => T): T {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof NbEditError)) throw error;
    const name = OPS.some((tool) => tool.name === op) ? ` (${op})` : "";
    const code = error.code === "bad_argument" ? "bad_item" : error.code;
    throw error.within(`edits[${at}]${name} failed, so nothing was written: `, code);
  }
}
