/** What the analysis of Python adds to an edit, in a running server and in a single command. */
import { join } from "node:path";
import { env, folder, hold, median, PROGRAM, row, startServer, table, timed, timedCall } from "./measure.ts";
import { editedSource, type Shape, writeNotebook } from "./notebooks.ts";

const EDITS = 21;
const COMMANDS = 7;
const SHAPES: Shape[] = [
  { label: "60 cells", cells: 60, sourceLines: 12, logLines: 20 },
  { label: "200 cells with plots", cells: 200, sourceLines: 6, plotBytes: 24_400 },
  { label: "500 cells with plots", cells: 500, sourceLines: 6, plotBytes: 99_400 },
  { label: "1,000 cells", cells: 1000, sourceLines: 6, logLines: 20 },
  { label: "20,000 cells, past the limit", cells: 20_000, sourceLines: 5 },
];

export async function analysis() {
  table("Notebook", "Edit ms", "With --no-analysis", "Ratio", "Command ms", "With --no-analysis");
  for (const shape of SHAPES) {
    await using reading = await startServer();
    await using plain = await startServer("--no-analysis");
    const sides = [{ server: reading, flags: [] }, { server: plain, flags: ["--no-analysis"] }].map((side, at) => ({
      ...side,
      path: join(folder, `analysis-${shape.cells}-${at}.ipynb`),
      edits: [] as number[],
      commands: [] as number[],
    }));
    for (const { path } of sides) writeNotebook(path, shape);
    for (let round = 0; round < EDITS + COMMANDS; round++) {
      const index = (shape.cells >> 1) + round;
      const source = editedSource(shape, index, round);
      for (const { server, flags, path, edits, commands } of sides) {
        if (round < EDITS) edits.push(await timedCall(server, "edit_cell", { path, index, source }));
        else commands.push(await timedCommand("edit-cell", path, "--index", `${index}`, "--source", source, ...flags));
      }
    }
    const [on, off] = sides.map(({ edits }) => median(edits)) as [number, number];
    row(shape.label, on, off, hold(`analysis, ${shape.label}`, on / off, 2), ...sides.map((s) => median(s.commands)));
    for (const { path } of sides) Deno.removeSync(path);
  }
}

function timedCommand(...words: string[]): Promise<number> {
  return timed(async () => {
    const { success, stderr } = await new Deno.Command(PROGRAM[0]!, { args: [...PROGRAM.slice(1), ...words], env })
      .output();
    if (!success) throw new Error(new TextDecoder().decode(stderr));
  });
}
