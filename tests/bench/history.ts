/** The history's limit, and what watching for overwrites costs. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { hashedName } from "../../lib/store/digest.ts";
import { MAX_HISTORY_BYTES } from "../../lib/store/history/budget.ts";
import { display, notebook, ran } from "../support/fixtures.ts";
import { LineProcess } from "../support/line_process.ts";
import { env, folder, hold, median, PROGRAM, row, startServer, table, timedCall } from "./measure.ts";

const INHERITED_STEPS = 100_000;
const LONGEST_EDIT_MS = 1000;
const MIB = 2 ** 20;

export async function history(): Promise<void> {
  table("Inherited history", "MiB before", "Edits until it fits", "Slowest edit, ms", "MiB after");
  for (const perNotebook of [50, 5]) await measureInherited(perNotebook);
  await measureReadsAfterSave();
}

/** Steps as the first release left them: small files, counted by their bytes. */
async function measureInherited(perNotebook: number): Promise<void> {
  const state = join(folder, `inherited-${perNotebook}`);
  const root = join(state, "history-v1");
  for (let made = 0; made < INHERITED_STEPS; made++) {
    const steps = join(root, hashedName(String(Math.floor(made / perNotebook))));
    if (made % perNotebook === 0) Deno.mkdirSync(steps, { recursive: true });
    Deno.writeTextFileSync(join(steps, `${String(made % perNotebook + 1).padStart(10, "0")}.done`), "{}\n".padEnd(400));
  }
  Deno.writeTextFileSync(join(root, "ledger"), `${INHERITED_STEPS * 400}\n`);
  const before = diskSpace(root);

  const path = join(folder, "small.ipynb");
  Deno.writeTextFileSync(path, notebook(["x"]));
  await using server = new LineProcess(PROGRAM, { env: { ...env, NB_EDIT_STATE_DIR: state } });
  await timedCall(server, "list_cells", { path });
  const times: number[] = [];
  do times.push(await timedCall(server, "edit_cell", { path, index: 0, source: `x = ${times.length}` })); while (
    Deno.readTextFileSync(join(root, "usage")).startsWith("0\n")
  );

  const name = `${INHERITED_STEPS} steps, ${perNotebook} to a notebook`;
  const slowest = hold(`${name}, slowest edit`, Math.max(...times), LONGEST_EDIT_MS);
  row(
    name,
    before / MIB,
    String(times.length),
    slowest,
    hold(`${name}, MiB`, diskSpace(root) / MIB, MAX_HISTORY_BYTES / MIB),
  );
  Deno.removeSync(state, { recursive: true });
}

function diskSpace(root: string): number {
  const names = readdirSync(root, { recursive: true }) as string[];
  return names.reduce((sum, name) => sum + (Deno.lstatSync(join(root, name)).blocks ?? 8) * 512, 0);
}

async function measureReadsAfterSave(): Promise<void> {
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
