/** Merging against nbdime, the filter against nbstripout, and how a merge grows. */
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { mergeFiles } from "../../lib/notebook/repair/merge_files.ts";
import { realMerges } from "../git/support.ts";
import { LineProcess } from "../support/line_process.ts";
import { MERGES, PYTHON, ROOT } from "../support/places.ts";
import { env, folder, hold, holdAtLeast, LINEAR, median, PROGRAM, row, table } from "./measure.ts";
import { writeNotebook } from "./notebooks.ts";

const NBDIME_PYTHON = join(ROOT, ".cache", "nbdime", "bin", "python");
const TIMES_AS_FAST = 10;
const RUNS = 3;
const ADDED_NOTEBOOKS = 40;

export async function git(): Promise<void> {
  if (MERGES && existsSync(NBDIME_PYTHON)) await againstNbdime();
  else console.log("\nSkipped the real merges: they need NB_EDIT_MERGES, and nbdime from `.ci/tools bench`.");
  if (PYTHON) againstNbstripout(join(dirname(PYTHON), "nbstripout"));
  else console.log("\nSkipped git add: it needs nbstripout from `.ci/tools`.");
  growth();
}

function clocked(work: () => unknown): number {
  const started = performance.now();
  work();
  return performance.now() - started;
}

function run(cwd: string, words: string[], highestStatus = 0): void {
  const { status, stderr } = spawnSync(words[0]!, words.slice(1), { cwd, env, encoding: "utf8" });
  if (status === null || status > highestStatus || stderr.includes("error")) throw new Error(`${words}: ${stderr}`);
}

/** From the three files to the merged bytes. */
function inProcess(from: string): number {
  return clocked(() => {
    const read = (name: string) => Deno.readFileSync(join(from, `${name}.ipynb`));
    const merged = mergeFiles({ base: read("base"), ours: read("ours"), theirs: read("theirs") });
    if (merged.kind === "failed") throw merged.cause;
    merged.content.joined();
  });
}

function asCommand(from: string): number {
  Deno.writeFileSync(join(folder, "ours.ipynb"), Deno.readFileSync(join(from, "ours.ipynb")));
  const files = [join(from, "base.ipynb"), "ours.ipynb", join(from, "theirs.ipynb")];
  return clocked(() => run(folder, [...PROGRAM, "merge-notebooks", ...files], 1));
}

async function againstNbdime(): Promise<void> {
  await using nbdime = new LineProcess([NBDIME_PYTHON, join(ROOT, "tests", "bench", "nbdime_merge.py")], { env });
  const merges = realMerges();
  const mean = { nbdime: 0, inProcess: 0, command: 0 };
  for (const { folder } of merges) {
    const reference = await nbdime.ask(folder);
    if (typeof reference !== "number") throw new Error(nbdime.stderr);
    mean.nbdime += reference / merges.length;
    mean.inProcess += inProcess(folder) / merges.length;
    mean.command += asCommand(folder) / merges.length;
  }
  table("Mean of", "nbdime in process, ms", "In process, ms", "Times as fast", "The command, ms");
  const ratio = holdAtLeast("merge against nbdime", mean.nbdime / mean.inProcess, TIMES_AS_FAST);
  row(`${merges.length} real merges`, mean.nbdime, mean.inProcess, ratio, mean.command);
}

function againstNbstripout(nbstripout: string): void {
  const timeAdding = (setUp: string[]) =>
    median(Array.from({ length: RUNS }, () => {
      const repository = Deno.makeTempDirSync({ dir: folder });
      run(repository, ["git", "init", "--quiet"]);
      run(repository, setUp);
      for (let at = 0; at < ADDED_NOTEBOOKS; at++) {
        writeNotebook(join(repository, `${at}.ipynb`), { label: "", cells: 40 + at, sourceLines: 6, plotBytes: 5000 });
      }
      const time = clocked(() => run(repository, ["git", "add", "."]));
      if (spawnSync("git", ["grep", "--cached", "-q", "image/png"], { cwd: repository }).status !== 1) {
        throw new Error(`${setUp} left outputs in the index.`);
      }
      return time;
    }));
  const [reference, ours] = [
    timeAdding([nbstripout, "--install"]),
    timeAdding([...PROGRAM, "setup", "git", "--clean"]),
  ];
  table("git add", "nbstripout, ms", "nb-edit, ms", "Times as fast");
  const ratio = holdAtLeast("git add against nbstripout", reference / ours, TIMES_AS_FAST);
  row(`${ADDED_NOTEBOOKS} notebooks`, reference, ours, ratio);
}

/** Both sides rerun every cell, and each edits, adds and deletes some. */
function writeMerge(cells: number, withoutIds: boolean): string {
  const to = Deno.makeTempDirSync({ dir: folder });
  writeNotebook(join(to, "base.ipynb"), { label: "", cells, sourceLines: 5, withoutIds });
  for (const [side, shift] of [["ours", 0], ["theirs", 10]] as const) {
    const data = JSON.parse(Deno.readTextFileSync(join(to, "base.ipynb")));
    data.cells = data.cells.flatMap((cell: { id?: string; source: string[] }, at: number) => {
      const rerun = { ...cell, execution_count: at + shift + 2 };
      const turn = (at + shift) % 20;
      if (turn === 0) return { ...rerun, source: [...cell.source, `print("${side}")`] };
      if (turn === 3) return [rerun, { ...rerun, id: cell.id && `${side}${at}`, source: [`${side}_${at} = 0`] }];
      return turn === 6 ? [] : rerun;
    });
    Deno.writeTextFileSync(join(to, `${side}.ipynb`), JSON.stringify(data, null, 1));
  }
  return to;
}

function growth(): void {
  table("Merge", "2,000 cells, ms", "20,000 cells, ms", "Ratio");
  for (const withoutIds of [false, true]) {
    const [small, large] = [2000, 20_000].map((cells) => {
      const from = writeMerge(cells, withoutIds);
      return median(Array.from({ length: RUNS }, () => asCommand(from)));
    }) as [number, number];
    const label = withoutIds ? "without ids" : "with ids";
    row(label, small, large, hold(`merge ${label}`, large / small, LINEAR));
  }
}
