import { asRefusal, NbEditError } from "../../base/error.ts";
import { quote } from "../../text/excerpts.ts";
import { isBlank, parseArguments } from "../arguments.ts";
import { type AnyOp, type BatchEdit, editFolder, editNotebook, type EditReply } from "../edit_tool.ts";
import { type Arguments, list, optional, type Schema, type Shape, text, unlisted } from "../schema.ts";
import { didYouMean } from "../suggest.ts";
import { COMMON_ALIASES, defineWrite, WRITE_ARGUMENTS, type WriteTool } from "../tool.ts";
import type { FolderResult } from "../view/folder_reply.ts";
import { type Paged, someOf } from "../view/paging.ts";

const MAX_EDITS = 10_000;
const MOST_RESULTS = 1000;
const SELECT_WORDS =
  'has:"TEXT" section:"HEADING" code markdown 7 10-20 40- last output error empty conflict tag:NAME ' +
  "meta:KEY.SUB=VALUE stale defines:NAME uses:NAME upstream:ID downstream:ID, not WORD";
/** These work in a batch, but are seldom needed or have another spelling, and are not worth their room in its listing. */
const UNLISTED = ["summary", "expected_hash", "from_index", "from_id", "max_output_size", "drop"];

/** `results` has each edit's reply. */
export type BatchResult = EditReply<{ results: Paged<object> }>;
export type BatchTool = WriteTool<{ readonly edits: readonly Arguments[] }, BatchResult | FolderResult>;

/** `apply_edits`. Its ops, their arguments and its listing all come from the records in `ops`. */
export function defineBatch(ops: readonly AnyOp[]): BatchTool {
  const signatures = ops.flatMap(({ name, op }) => op.signature === undefined ? [] : `${name}(${op.signature})`);
  const schema = editSchema(ops);
  return defineWrite({
    name: "apply_edits",
    description:
      "Many edits in one write, all or none; picks mean the notebook before it. path may be a folder or glob. " +
      `select = words that all hold, commas for or: ${SELECT_WORDS}. CELL(S) = select|section|index|cell_id|indices|ids. ` +
      "PLACE = after|before (a select with a colon, or an id)|index|none (end). " +
      `Ops: ${signatures.join(", ")}. New code clears outputs unless keep_outputs.`,
    details: "An op is the name of any tool that edits cells, outputs or metadata, and takes that tool's arguments. " +
      "Edits apply in order. A place is beside its cell wherever that stands by then, and inserts at one place stay " +
      "in the order given; to_index counts in the order at that moment. Results give final positions and ids.",
    returns: "{results, rev, outputs_cleared?}; for a folder {notebooks, skipped, count, totals}",
    positionals: ["edits"],
    example:
      `analysis.ipynb '[{"op": "patch_cell", "old": "n=5", "new": "n=9"}, {"op": "delete_cell", "select": "empty"}]'`,
    effect: "changes",
    args: { edits: list(schema, "A list of {op, ...}") },
    run(workspace, args) {
      if (args.edits.length > MAX_EDITS) {
        throw new NbEditError("too_many_edits", `${args.edits.length} edits are over the limit of 10,000 in a batch.`, {
          remedy: "Send several batches.",
        });
      }
      const edits = args.edits.map((given, at): BatchEdit<object> => {
        const tool = blamingEdit(at, undefined, () => opOf(given.op, ops));
        const parsed = blamingEdit(at, tool, () => parseEdit(tool, given, schema.properties, args.path));
        const apply: BatchEdit<object>["apply"] = (draft, context) =>
          blamingEdit(at, tool, () => tool.op.apply(draft, parsed as never, context));
        return { tool, args: parsed, apply };
      });
      if (workspace.isFolder(args.path)) return editFolder(workspace, args, edits);
      return editNotebook(
        workspace,
        args,
        edits,
        (results) => ({ results: someOf(results, workspace.most(MOST_RESULTS)) }),
      );
    },
  });
}

/** One flat object with the arguments of all ops, since not every model's API takes a union. */
function editSchema(ops: readonly AnyOp[]): Schema<Arguments> & { properties: Shape } {
  const readsCode = (name: unknown): boolean =>
    ops.some((tool) => tool.name === name && Object.values(tool.op.args).some((schema) => schema.readsCode === true));
  const properties: Record<string, Schema> = { op: { ...text(), readsCode } };
  for (const { op } of ops) {
    for (const [name, schema] of Object.entries(op.args)) {
      const isListed = op.signature !== undefined && !schema.offer && !UNLISTED.includes(name);
      // Other ops have arguments of the same name, so what one op always does is marked on `op`.
      const shared = optional(schema.readsCode === true ? { ...schema, readsCode: undefined } : schema);
      if (isListed) properties[name] = shared;
      else properties[name] ??= unlisted(shared);
    }
  }
  return { type: "object", properties, isCheckedByTool: true };
}

function opOf(op: unknown, ops: readonly AnyOp[]): AnyOp {
  const tool = ops.find(({ name }) => name === op);
  if (tool) return tool;
  const names = ops.filter((each) => each.op.signature !== undefined).map(({ name }) => name);
  const found = typeof op === "string" ? `Unknown op ${quote(op)}.${didYouMean(op, names)}` : "It has no op.";
  throw new NbEditError("bad_item", found, { remedy: `The ops: ${names.join(", ")}.` });
}

function parseEdit(tool: AnyOp, { op: _, ...given }: Arguments, ofAllOps: Shape, path: string): Arguments {
  const own: [string, unknown][] = [];
  for (const [name, value] of Object.entries(given)) {
    const isOwn = Object.hasOwn(tool.op.args, name);
    // Some models fill in every property of the flat schema, with an empty value for those of other ops.
    if (!isOwn && Object.hasOwn(ofAllOps, name) && (isBlank(value) || value === false)) continue;
    const common = COMMON_ALIASES[name] ?? name;
    if (common === "path" && value === path) continue;
    if (!isOwn && Object.hasOwn(WRITE_ARGUMENTS, common)) {
      throw new NbEditError("bad_item", `${name} belongs to the whole batch.`, { remedy: "Put it beside edits." });
    }
    own.push([name, value]);
  }
  return parseArguments(tool, tool.op.args, Object.fromEntries(own));
}

/** Runs `work`. A refusal then says which edit of the batch it is about. */
function blamingEdit<T>(at: number, tool: AnyOp | undefined, work: () => T): T {
  try {
    return work();
  } catch (thrown) {
    const error = asRefusal(thrown);
    const lead = `edits[${at}]${tool ? ` (${tool.name})` : ""} failed, so nothing was written: `;
    throw error.within(lead, error.code === "bad_argument" ? "bad_item" : error.code);
  }
}
