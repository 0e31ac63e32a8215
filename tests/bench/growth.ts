/** Work whose cost could grow faster than its size: the longest batch on one target, and plain text in bulk. */
import { join } from "node:path";
import { notebook, ran, stream } from "../support/fixtures.ts";
import { folder, median, row, startServer, table, timedCall } from "./measure.ts";

/** A new file each time: writing over one that was edited would look like an editor's stale save. */
function saved(text: string): string {
  const path = join(folder, `${crypto.randomUUID()}.ipynb`);
  Deno.writeTextFileSync(path, text);
  return path;
}

const numbered = <T>(count: number, make: (at: number) => T): T[] => Array.from({ length: count }, (_, at) => make(at));
const patch = (old: string, text: string) => ({ op: "patch_cell", index: 0, old, new: text });
const merge = (metadata: object) => ({ op: "edit_notebook_metadata", metadata, merge: true });

/** The cell's source for so many edits, and each edit. */
const BATCHES: Record<string, [(count: number) => string, (at: number) => object]> = {
  "Patches, the cell staying small": [() => "n = 0;", (at) => patch(`n = ${at};`, `n = ${at + 1};`)],
  "Patches, each adding a line": [() => "# end", (at) => patch("# end", `value_${at} = ${at}\n# end`)],
  "Patches, one to each line": [
    (count) => numbered(count, (at) => `value_${at} = 0`).join("\n"),
    (at) => patch(`value_${at} = 0`, `value_${at} = 1`),
  ],
  "Merges, of one key": [() => "x", (at) => merge({ key: at })],
  "Merges, each adding a key": [() => "x", (at) => merge({ [`key${at}`]: at })],
  "Merges, each adding a nested key": [() => "x", (at) => merge({ runs: { [`key${at}`]: at } })],
  "Merges into a cell's metadata": [
    () => "x",
    (at) => ({ op: "edit_cell_metadata", index: 0, metadata: { [`key${at}`]: at }, merge: true }),
  ],
};

export async function growth(): Promise<void> {
  await longBatches();
  await plainText();
}

async function longBatches(): Promise<void> {
  table("1,000 edits of one target", "ms");
  await using server = await startServer();
  for (const [name, [sourceFor, editAt]] of Object.entries(BATCHES)) {
    const times = [];
    for (let run = 0; run < 3; run++) {
      const path = saved(notebook([sourceFor(1000)]));
      times.push(await timedCall(server, "apply_edits", { path, edits: numbered(1000, editAt) }));
    }
    row(name, median(times));
  }
}

/** A timeout would be an error, which ends the benchmark. */
async function plainText(): Promise<void> {
  table("Plain text", "ms");
  await using server = await startServer();
  const log = numbered(25_000, (at) => `epoch ${at}: loss 0.25, accuracy 0.75`.padEnd(39) + "\n").join("");
  const logs = saved(notebook(numbered(100, () => ran("train()", stream(log)))));
  const search = { path: logs, query: "LOSS", outputs: true, ignore_case: true, whole_word: true };
  row("A word on every line of 100 MB of logs", await timedCall(server, "search_cells", search));

  const path = saved(notebook(numbered(5000, (at) => `name_${at % 500}_old = load(${at})\n`.repeat(5))));
  const edits = numbered(500, (at) => ({ op: "replace_text", old: `name_${at}_old`, new: `name_${at}_new` }));
  row("500 replacements in 5,000 cells", await timedCall(server, "apply_edits", { path, edits }));
}
