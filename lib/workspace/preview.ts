/** What a dry run shows of a plan. */
import { decode } from "../json/bytes.ts";
import { type Change, diffNotebooks } from "../notebook/compare/diff.ts";
import { Notebook } from "../notebook/model/notebook.ts";
import { unifiedDiff } from "../text/line_diff.ts";
import { DRY_RUN_REV } from "./notebook_file.ts";
import type { Plan, PlannedNotebook } from "./plan.ts";
import type { Preview } from "./workspace.ts";

const CONTEXT_LINES = 2;

export function preview({ notebook, script }: Plan): Preview {
  const changes = notebook ? changesOf(notebook) : [];
  if (!script) return { changes };
  const { old, content } = script.change;
  const [before, after] = [old?.bytes ?? new Uint8Array(), content.joined()].map((bytes) => decode(bytes));
  return { changes, script: { path: script.name, diff: unifiedDiff(before!, after!, CONTEXT_LINES) } };
}

/** Undoing a repair leads back to bytes that are no notebook. */
function changesOf({ before = Notebook.empty(), after }: PlannedNotebook): Change[] {
  if (after) return diffNotebooks(before, after.withRev(DRY_RUN_REV));
  return [{ kind: "format", summary: "the result is not a readable notebook" }];
}
