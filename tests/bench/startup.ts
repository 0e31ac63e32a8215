/** What a new process costs: a command, and a server's first call. */
import { join } from "node:path";
import type { LineProcess } from "../support/line_process.ts";
import { setTimeout as sleep } from "node:timers/promises";
import { PYTHON } from "../support/places.ts";
import {
  env,
  flush,
  folder,
  geometricMean,
  hold,
  holdAtLeast,
  median,
  PROGRAM,
  REFERENCES,
  row,
  startServer,
  table,
  timed,
  timedCall,
} from "./measure.ts";
import { editedSource, FIVE, type Shape, SMALL, writeNotebook } from "./notebooks.ts";

const STARTS = 21;
const ROUNDS = 7;
/** A model needs longer than this between the tool list and its first call. */
const IDLE_MS = 500;

export async function startup() {
  await starts();
  table("Notebook", "Command ms", "Python ms", "Speed-up", "First call ms", "Later ms", "Ratio");
  const [speedUps, ratios]: number[][] = [[], []];
  for (const [shape] of FIVE) {
    const { command, python } = await commands(shape);
    const { first, later } = await firstCalls(shape);
    speedUps.push(python / command);
    ratios.push(first / later);
    row(shape.label, command, python, python / command, first, later, first / later);
  }
  console.log(
    `\nGeometric mean of the speed-up: ${holdAtLeast("mean speed-up of a command", geometricMean(speedUps), 2)}`,
  );
  console.log(`Geometric mean of the first call's ratio: ${hold("first call", geometricMean(ratios), 5)}`);
}

function run([command, ...args]: string[]): Promise<number> {
  return timed(async () => {
    const { success, stderr } = await new Deno.Command(command!, { args, env }).output();
    if (!success) throw new Error(new TextDecoder().decode(stderr));
  });
}

async function commands(shape: Shape) {
  const here = Deno.makeTempDirSync({ dir: folder });
  const [ours, theirs] = [join(here, "ours.ipynb"), join(here, "theirs.ipynb")];
  for (const path of [ours, theirs]) {
    writeNotebook(path, shape);
    flush(path);
  }
  const times = { command: [] as number[], python: [] as number[] };
  for (let round = 0; round < ROUNDS; round++) {
    const index = (shape.cells >> 1) + round;
    times.command.push(
      await run([...PROGRAM, "edit-cell", ours, editedSource(shape, index, round), "--index", `${index}`]),
    );
    times.python.push(await run([PYTHON!, REFERENCES, theirs]));
    for (const path of [theirs, theirs + ".bak"]) flush(path);
  }
  Deno.removeSync(here, { recursive: true });
  return { command: median(times.command), python: median(times.python) };
}

async function firstCalls(shape: Shape) {
  const here = Deno.makeTempDirSync({ dir: folder });
  const path = join(here, "ours.ipynb");
  writeNotebook(path, shape);
  flush(path);
  const times = { first: [] as number[], later: [] as number[] };
  for (let start = 0, round = 0; start < 5; start++) {
    await using server = await startServer();
    await sleep(IDLE_MS);
    for (let call = 0; call < 6; call++, round++) {
      const index = (shape.cells >> 1) + round % 20;
      const time = await timedCall(server, "edit_cell", { path, index, source: editedSource(shape, index, round) });
      times[call === 0 ? "first" : "later"].push(time);
    }
  }
  Deno.removeSync(here, { recursive: true });
  return { first: median(times.first), later: median(times.later) };
}

async function starts() {
  const [path, empty] = [join(folder, "small.ipynb"), join(folder, "empty.js")];
  writeNotebook(path, SMALL);
  Deno.writeTextFileSync(empty, "");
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
  row("`list-cells` on 60 cells", command, hold("CLI start-up", command / base, 4.5));
  row("The server's first answer", server, hold("server start-up", server / base, 6));
}
