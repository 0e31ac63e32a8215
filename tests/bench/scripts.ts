/** What a jupytext pair adds to a read and to an edit, and how that grows. */
import { join } from "node:path";
import { folder, hold, LINEAR, median, row, startServer, table, timedCall } from "./measure.ts";
import { writeNotebook } from "./notebooks.ts";

export async function scripts() {
  table("Cells", "Edit ms", "Paired", "Times the tenth's", "Read ms", "Paired");
  let tenth = NaN;
  for (const cells of [60, 600, 6000]) {
    const [alone, paired] = [await measure(cells, { isPaired: false }), await measure(cells, { isPaired: true })];
    const growth = Number.isNaN(tenth) ? "" : hold(`paired edit of ${cells} cells`, paired.edit / tenth, LINEAR);
    row(String(cells), alone.edit, paired.edit, growth, alone.read, paired.read);
    tenth = paired.edit;
  }
}

async function measure(cells: number, { isPaired }: { isPaired: boolean }) {
  const here = Deno.makeTempDirSync({ dir: folder });
  const path = join(here, "a.ipynb");
  writeNotebook(path, { label: "", cells, sourceLines: 6 });
  await using server = await startServer("--no-analysis");
  if (isPaired) {
    Deno.writeTextFileSync(join(here, "jupytext.toml"), 'formats = "ipynb,py:percent"');
    await server.callTool("export_notebook", { path, to: join(here, "a.py") });
  }
  const times = { edit: [] as number[], read: [] as number[] };
  for (let round = 0; round < 15; round++) {
    times.edit.push(await timedCall(server, "edit_cell", { path, index: cells >> 1, source: `edited = ${round}` }));
    times.read.push(await timedCall(server, "read_cells", { path, index: 0 }));
  }
  if (isPaired && !Deno.readTextFileSync(join(here, "a.py")).includes("edited = 14")) throw new Error("Not in step.");
  Deno.removeSync(here, { recursive: true });
  return { edit: median(times.edit), read: median(times.read) };
}
