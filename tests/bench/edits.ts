/** Edits through a running server, beside the floor and nbformat, and how they grow. */
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { LineProcess } from "../support/line_process.ts";
import {
  flush,
  folder,
  geometricMean,
  hold,
  holdAtLeast,
  LINEAR,
  median,
  row,
  startServer,
  table,
  timedCall,
} from "./measure.ts";
import { editedSource, FIVE, MANY, PLOTS, type Shape, writeNotebook } from "./notebooks.ts";

const EDITS = 15;
const NBFORMAT_RUNS = 5;

/** Edits, outlines and the references take turns, each on a copy of its own. */
async function measure(shape: Shape, python: LineProcess, nbformatRuns: number, parent = folder) {
  const here = Deno.makeTempDirSync({ dir: parent });
  const [path, floorPath, nbformatPath] = ["ours", "floor", "nbformat"].map((name) => join(here, `${name}.ipynb`));
  const megabytes = writeNotebook(path!, shape) / 1e6;
  for (const copy of nbformatRuns > 0 ? [floorPath!, nbformatPath!] : [floorPath!]) Deno.copyFileSync(path!, copy);
  for (const { name } of Deno.readDirSync(here)) flush(join(here, name));

  await using server = await startServer();
  const times = { edit: [] as number[], list: [] as number[], floor: [] as number[], nbformat: [] as number[] };
  for (let round = 0; round < EDITS; round++) {
    const index = (shape.cells >> 1) + round;
    times.edit.push(await timedCall(server, "edit_cell", { path, index, source: editedSource(shape, index, round) }));
    times.list.push(await timedCall(server, "list_cells", { path }));
    times.floor.push(await python.ask(`floor ${floorPath}`));
    if (round >= nbformatRuns) continue;
    times.nbformat.push(await python.ask(`nbformat ${nbformatPath}`));
    for (const name of [nbformatPath!, nbformatPath + ".bak"]) flush(name);
  }
  const memory = server.peakMegabytes();
  Deno.removeSync(here, { recursive: true });
  const [edit, list, floor, nbformat] = Object.values(times).map(median) as [number, number, number, number];
  const name = `${megabytes.toFixed(megabytes < 1 ? 1 : 0)} MB, ${shape.label}`;
  const peak = hold(`memory, ${name}`, memory, 3 * megabytes + 150);
  return { name, first: times.edit[0]!, edit, list, floor, nbformat, peak };
}

export async function edits(python: LineProcess) {
  table(
    "Notebook",
    "Edit ms",
    "Floor ms",
    "Floors",
    "nbformat ms",
    "Speed-up",
    "First edit ms",
    "Outline ms",
    "Peak MB",
  );
  const speedUps = [];
  for (const [shape, most] of [...FIVE, [{ ...MANY, label: "20,000 cells, no ids", withoutIds: true }, 3] as const]) {
    const { name, first, edit, list, floor, nbformat, peak } = await measure(shape, python, NBFORMAT_RUNS);
    if (!shape.withoutIds) speedUps.push(nbformat / edit);
    row(name, edit, floor, hold(`floors, ${name}`, edit / floor, most), nbformat, nbformat / edit, first, list, peak);
  }
  const mean = holdAtLeast("mean speed-up of a server", geometricMean(speedUps), 8);
  console.log(`\nGeometric mean of the speed-up over the first five: ${mean}`);

  const workTree = Deno.makeTempDirSync({ dir: folder });
  execFileSync("git", ["init", "--quiet", workTree]);
  const inWorkTree = [];
  for (const [shape] of FIVE) {
    const { edit, nbformat } = await measure(shape, python, NBFORMAT_RUNS, workTree);
    inWorkTree.push(nbformat / edit);
  }
  console.log(`The same in a git work tree: ${holdAtLeast("speed-up in a work tree", geometricMean(inWorkTree), 8)}`);
}

export async function scale(python: LineProcess) {
  table("Notebook", "Edit ms", "Floors", "Times the tenth's edit", "First edit ms", "Peak MB");
  for (const shape of [PLOTS, MANY]) {
    const tenth = await measure(shape, python, 0);
    const cells = shape.cells * 10;
    const label = shape.label.replace(/^[\d,]+/, cells.toLocaleString("en"));
    const { name, first, edit, floor, peak } = await measure({ ...shape, cells, label }, python, 0);
    row(name, edit, edit / floor, hold(`growth, ${name}`, edit / tenth.edit, LINEAR), first, peak);
  }

  const [path, other] = [join(folder, "batch.ipynb"), join(folder, "other.ipynb")];
  writeNotebook(path, MANY);
  await using server = await startServer();
  let round = 0;
  const batch = (count: number) => {
    const source = `edited = ${round++}`;
    const edits = Array.from({ length: count }, (_, at) => ({ op: "edit_cell", index: at * 19, source }));
    return timedCall(server, "apply_edits", { path, edits });
  };
  const times = { hundred: [] as number[], thousand: [] as number[], diff: [] as number[], read: [] as number[] };
  for (let turn = 0; turn < 5; turn++) {
    times.hundred.push(await batch(100));
    times.thousand.push(await batch(1000));
  }
  Deno.copyFileSync(path, other);
  await batch(5);
  for (let turn = 0; turn < 5; turn++) {
    times.diff.push(await timedCall(server, "diff_notebook", { path, other }));
    const read = (path: string) => timedCall(server, "list_cells", { path });
    times.read.push(await read(path) + await read(other));
  }
  const [hundred, thousand, diff, read] = Object.values(times).map(median) as [number, number, number, number];
  table("On 20,000 cells", "ms", "Beside", "ms", "Ratio");
  row("A batch of 1,000 edits", thousand, "one of 100", hundred, hold("batch", thousand / hundred, LINEAR));
  row("A diff with 5 changed cells", diff, "outlining both", read, hold("diff", diff / read, 2));
}
