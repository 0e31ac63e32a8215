/** Does ahead of time, in memory, what would otherwise make a server's first call several times as slow as its later ones. */
import { encode } from "../json/bytes.ts";
import { withSource } from "../notebook/edit/cell_edits.ts";
import { Draft } from "../notebook/edit/draft.ts";
import type { Analyzer } from "../notebook/flow/analyzer.ts";
import { Notebook } from "../notebook/model/notebook.ts";
import { digestOf, MARK_BYTES } from "../store/digest.ts";
import { Analysis } from "../workspace/analysis.ts";

const CELLS = 20;

export async function warmUp(analyzer: Analyzer, isAutomatic: boolean): Promise<void> {
  const cells = Array.from({ length: CELLS }, (_, at) => ({
    cell_type: "code",
    execution_count: at + 1,
    metadata: {},
    outputs: [{ name: "stdout", output_type: "stream", text: "x".repeat(MARK_BYTES / CELLS) }],
    source: ["import a\n", `b${at + 1} = a.f([c * 2 for c in b${at}], d="e")[0]\n`],
  }));
  const metadata = { language_info: { name: "python" } };
  const before = Notebook.open(encode(JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 4 })), "");
  const draft = new Draft(before);
  draft.rewrite(0, withSource(draft.cell(0), "b1 = 1", { keepOutputs: false }));
  const after = draft.finish();
  digestOf(after.print());
  await new Analysis(analyzer, { isAutomatic, isForText: false }, () => {}).review({ before, after, draft });
}
