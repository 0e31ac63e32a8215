/** A folder's diff against a commit. */
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { env, folder, hold, median, PROGRAM, row, table } from "./measure.ts";
import { type Shape, SMALL, writeNotebook } from "./notebooks.ts";

const NOTEBOOKS = 50;
const MOST_MS = 3000;
const WITH_PLOTS: Shape = { label: "30 cells with plots", cells: 30, sourceLines: 12, plotBytes: 30_000 };

export function review(): void {
  const cwd = Deno.makeTempDirSync({ dir: folder });
  const run = ([command, ...args]: string[]) => {
    const started = performance.now();
    const { status, stdout, stderr } = spawnSync(command!, args, { cwd, env, encoding: "utf8", maxBuffer: Infinity });
    if (status !== 0) throw new Error(stderr);
    return { stdout, time: performance.now() - started };
  };
  const paths = Array.from({ length: NOTEBOOKS }, (_, at) => join(cwd, `${at}.ipynb`));
  let bytes = 0;
  for (const [at, path] of paths.entries()) {
    const shape = at % 2 ? SMALL : WITH_PLOTS;
    bytes += writeNotebook(path, { ...shape, cells: shape.cells + (at >> 1) % 25 });
  }
  run(["git", "init"]);
  run(["git", "add", "."]);
  run(["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "commit", "-m", "first"]);
  paths.forEach(editAndRerun);

  table(`${NOTEBOOKS} notebooks against a commit, ${(bytes / 1e6).toFixed(0)} MB`, "The command, ms");
  for (const format of ["text", "html"]) {
    const runs = [1, 2, 3].map(() => run([...PROGRAM, "diff-notebook", ".", "--rev", "HEAD", "--format", format]));
    if (!runs[0]!.stdout.includes(`${NOTEBOOKS} notebooks changed`)) throw new Error("The diff misses notebooks.");
    const time = median(runs.map(({ time }) => time));
    row(`\`--format ${format}\``, hold(`a folder's diff as ${format}`, time, format === "text" ? MOST_MS : Infinity));
  }
}

/** Every cell gets another count and a timing, and every tenth another source and another result. */
function editAndRerun(path: string): void {
  const data = JSON.parse(Deno.readTextFileSync(path));
  const outputs = data.cells.map((cell: { outputs: unknown }) => cell.outputs);
  for (const [at, cell] of data.cells.entries()) {
    cell.execution_count += 100;
    cell.metadata.execution = { "iopub.execute_input": "2026-01-01T00:00:00Z" };
    if (at % 10 !== 1) continue;
    cell.source.push("edited = True");
    cell.outputs = outputs[at - 1];
  }
  Deno.writeTextFileSync(path, JSON.stringify(data, null, 1));
}
