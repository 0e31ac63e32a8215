/** What a jupytext pair adds to a read and to an edit, and how that grows; and the memory of an import. */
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
  await imports();
}

/** Scripts at the limits of an import. */
async function imports() {
  table("Import of a script", "ms", "Peak memory, MB");
  const cellsOf = (count: number, lines: number, width: number) =>
    Array.from({ length: count }, (_, at) => "# %%\n" + `v${at} = 1 #`.padEnd(width, "-").concat("\n").repeat(lines));
  const cases = {
    "10,000 cells, 8 MB": cellsOf(10_000, 9, 88),
    "10,000 cells that are analysed": cellsOf(10_000, 9, 20),
    "One cell of 100,000 lines, 8 MB": cellsOf(1, 99_999, 80),
  };
  for (const [name, cells] of Object.entries(cases)) {
    const here = Deno.makeTempDirSync({ dir: folder });
    const args = { path: join(here, "a.ipynb"), from_path: join(here, "a.py") };
    Deno.writeTextFileSync(args.from_path, cells.join(""));
    await using server = await startServer("--root", here);
    row(name, await timedCall(server, "create_notebook", args), hold(name, server.peakMegabytes(), 400));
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
