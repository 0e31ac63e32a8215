/** What watching for overwrites costs. */
import { join } from "node:path";
import { display, notebook, ran } from "../support/fixtures.ts";
import { folder, hold, median, row, startServer, table, timedCall } from "./measure.ts";

export async function history(): Promise<void> {
  const path = join(folder, "saved.ipynb");
  const plot = display({ "image/png": "A".repeat(50_000) });
  Deno.writeTextFileSync(path, notebook(Array.from({ length: 100 }, (_, at) => ran(`plot(${at})`, plot))));
  await using server = await startServer();
  const read = () => timedCall(server, "read_cells", { path, index: 0 });
  const [own, first, later]: [number[], number[], number[]] = [[], [], []];
  for (let round = 0; round < 15; round++) {
    await timedCall(server, "edit_cell", { path, index: 50, source: `ours = ${round}` });
    await read();
    own.push(await read());
    Deno.writeTextFileSync(path, Deno.readTextFileSync(path).replace(/plot\(7\d\)/, "theirs()"));
    Deno.writeTextFileSync(path, "\n", { append: true });
    first.push(await read());
    later.push(await read());
  }
  table("A read of 5 MB, ms", "After our write", "First after another's save", "Later ones, times the former");
  row("Median", median(own), median(first), hold("Reads after a save", median(later) / median(own), 1.3));
}
