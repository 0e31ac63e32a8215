/** Work on several notebooks: edits that take turns, and a folder in one call. */
import { join } from "node:path";
import { folder, hold, LINEAR, median, row, startServer, table, timedCall } from "./measure.ts";
import { editedSource, type Shape, writeNotebook } from "./notebooks.ts";

const FIVE_MB: Shape = { label: "", cells: 200, sourceLines: 6, plotBytes: 24_400 };
const TYPICAL: Shape = { label: "", cells: 40, sourceLines: 6, plotBytes: 10_000 };

export async function several() {
  await takingTurns();
  await folders();
}

function copies(count: number, shape: Shape): { here: string; paths: string[] } {
  const here = Deno.makeTempDirSync({ dir: folder });
  const paths = Array.from({ length: count }, (_, at) => join(here, `${at}.ipynb`));
  writeNotebook(paths[0]!, shape);
  for (const path of paths.slice(1)) Deno.copyFileSync(paths[0]!, path);
  return { here, paths };
}

async function takingTurns() {
  const { here, paths: [alone, ...four] } = copies(5, FIVE_MB);
  await using forOne = await startServer();
  await using forFour = await startServer();
  const times = { one: [] as number[], four: [] as number[] };
  for (let round = 0; round < 44; round++) {
    const edit = { index: 100 + round, source: editedSource(FIVE_MB, 100 + round, round) };
    times.one.push(await timedCall(forOne, "edit_cell", { path: alone, ...edit }));
    times.four.push(await timedCall(forFour, "edit_cell", { path: four[round % 4], ...edit }));
  }
  const [one, turns] = [median(times.one.slice(4)), median(times.four.slice(4))];
  table("Edits of 5 MB notebooks", "ms", "Beside", "ms", "Ratio");
  row("Taking turns among four", turns, "one alone", one, hold("taking turns", turns / one, 1.3));
  Deno.removeSync(here, { recursive: true });
}

async function folders() {
  table("A folder of 0.4 MB notebooks", "Edit s", "Times the tenth's", "Undo s", "Peak MB", "Peak MB, reading each");
  let tenth = NaN;
  for (const count of [100, 1000]) {
    const { here, paths } = copies(count, TYPICAL);
    await using server = await startServer();
    const edit = await timedCall(server, "delete_outputs", { path: here, select: "20-21" });
    const undo = await timedCall(server, "undo_edit", { path: here });
    await using reader = await startServer();
    for (const path of paths) await timedCall(reader, "list_cells", { path });
    row(
      `${count.toLocaleString("en")} notebooks`,
      edit / 1000,
      Number.isNaN(tenth) ? "" : hold("folder growth", edit / tenth, LINEAR),
      undo / 1000,
      hold("memory, folder edit", server.peakMegabytes(), 300),
      hold("memory, reading each", reader.peakMegabytes(), 300),
    );
    tenth = edit;
    Deno.removeSync(here, { recursive: true });
  }
}
