/**
 * `deno task bench [edits] [scale] [startup]`: measures the bundle against its targets, and exits with 1 if one is
 * missed. docs/performance.md has the method.
 */
import { cpus } from "node:os";
import { join } from "node:path";
import { LineProcess } from "../support/line_process.ts";
import { PYTHON, ROOT } from "../support/places.ts";
import {
  env,
  folder,
  hold,
  LINEAR,
  median,
  missed,
  PROGRAM,
  row,
  startServer,
  table,
  timed,
  timedCall,
} from "./measure.ts";
import { editedSource, type Shape, writeNotebook } from "./notebooks.ts";
import { git } from "./git.ts";
import { growth } from "./growth.ts";
import { analysis } from "./python.ts";
import { several } from "./several.ts";

const EDITS = 15;
const NBFORMAT_RUNS = 5;
const STARTS = 21;

const SMALL: Shape = { label: "60 cells", cells: 60, sourceLines: 12, logLines: 20 };
const PLOTS: Shape = { label: "500 cells with plots", cells: 500, sourceLines: 6, plotBytes: 99_400 };
const MANY: Shape = { label: "20,000 cells", cells: 20_000, sourceLines: 5 };
/** Each with the most floors that an edit may cost. */
const FIVE: [Shape, number][] = [
  [SMALL, Infinity],
  [{ label: "200 cells with plots", cells: 200, sourceLines: 6, plotBytes: 24_400 }, 2],
  [PLOTS, 2],
  [{ label: "230 cells of 2,200 log lines", cells: 230, sourceLines: 6, logLines: 2200 }, 2],
  [MANY, 3],
];

/** Edits, outlines and the references take turns, each on a copy of its own. */
async function measure(shape: Shape, python: LineProcess, nbformatRuns: number) {
  const here = Deno.makeTempDirSync({ dir: folder });
  const [path, floorPath, nbformatPath] = ["ours", "floor", "nbformat"].map((name) => join(here, `${name}.ipynb`));
  const megabytes = writeNotebook(path!, shape) / 1e6;
  for (const copy of nbformatRuns > 0 ? [floorPath!, nbformatPath!] : [floorPath!]) Deno.copyFileSync(path!, copy);
  const flush = (name: string) => {
    using file = Deno.openSync(name, { write: true });
    file.syncSync();
  };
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
    // It does not sync, and what it leaves unwritten would slow whoever syncs next.
    for (const name of [nbformatPath!, nbformatPath + ".bak"]) flush(name);
  }
  const memory = server.peakMegabytes();
  Deno.removeSync(here, { recursive: true });
  const [edit, list, floor, nbformat] = Object.values(times).map(median) as [number, number, number, number];
  const name = `${megabytes.toFixed(megabytes < 1 ? 1 : 0)} MB, ${shape.label}`;
  const peak = hold(`memory, ${name}`, memory, 3 * megabytes + 150);
  return { name, first: times.edit[0]!, edit, list, floor, nbformat, peak };
}

async function edits(python: LineProcess) {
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
  const mean = speedUps.reduce((a, b) => a * b) ** (1 / speedUps.length);
  console.log(`\nGeometric mean over the first five: ${mean.toFixed(1)} times nbformat's speed (target: 8)`);
  if (mean < 8) missed.push(`geometric mean: ${mean.toFixed(1)}, under 8`);
}

async function scale(python: LineProcess) {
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

async function startup() {
  const [path, empty] = [join(folder, "small.ipynb"), join(folder, "empty.js")];
  writeNotebook(path, SMALL);
  Deno.writeTextFileSync(empty, "");
  const run = ([command, ...args]: string[]) =>
    timed(async () => {
      const { success, stderr } = await new Deno.Command(command!, { args, env }).output();
      if (!success) throw new Error(new TextDecoder().decode(stderr));
    });
  const times = { empty: [] as number[], command: [] as number[], server: [] as number[] };
  for (let round = 0; round < STARTS; round++) {
    times.empty.push(await run([Deno.execPath(), "run", "--no-config", empty]));
    times.command.push(await run([...PROGRAM, "list-cells", path]));
    let server!: LineProcess;
    times.server.push(await timed(async () => server = await startServer()));
    await server[Symbol.asyncDispose]();
  }
  const [base, command, server] = Object.values(times).map(median) as [number, number, number];
  table("Start-up", "ms", "Times an empty script");
  row("`deno run` of an empty script", base, "1");
  row("`list-cells` on 60 cells", command, hold("CLI start-up", command / base, 3.5));
  row("The server's first answer", server, hold("server start-up", server / base, 6));
}

if (!PYTHON) throw new Error("The references need a Python with nbformat. Set NB_EDIT_PYTHON to one.");
console.log(`${cpus().length} × ${cpus()[0]!.model}, ${Deno.build.target}, Deno ${Deno.version.deno}`);
try {
  await using python = new LineProcess([PYTHON, join(ROOT, "tests", "bench", "references.py")]);
  for (const part of [edits, scale, growth, several, analysis, git, startup]) {
    if (Deno.args.length === 0 || Deno.args.includes(part.name)) await part(python);
  }
} finally {
  Deno.removeSync(folder, { recursive: true });
}
console.log(missed.length === 0 ? "\nEvery target holds." : `\nMissed:\n${missed.join("\n")}`);
Deno.exit(missed.length === 0 ? 0 : 1);
