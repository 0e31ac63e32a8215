/** What every part of the benchmark measures and reports with. */
import { join } from "node:path";
import { PERMISSIONS } from "../../lib/setup/launch.ts";
import { LineProcess } from "../support/line_process.ts";
import { ROOT } from "../support/places.ts";

/** Ten times the work may take this many times as long and still count as linear. */
export const LINEAR = 15;

export const folder = Deno.makeTempDirSync();
export const PROGRAM = [Deno.execPath(), "run", "--no-config", ...PERMISSIONS, join(ROOT, "dist", "nb-edit.js")];
export const env = {
  ...Deno.env.toObject(),
  NB_EDIT_STATE_DIR: join(folder, "state"),
  JUPYTER_DATA_DIR: join(folder, "jupyter"),
  JUPYTER_RUNTIME_DIR: join(folder, "jupyter", "runtime"),
};
export const missed: string[] = [];

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!;
export const row = (...cells: (string | number)[]) =>
  console.log(
    `| ${cells.map((cell) => typeof cell === "number" ? cell.toFixed(cell < 100 ? 1 : 0) : cell).join(" | ")} |`,
  );

export function table(...headings: string[]) {
  console.log();
  row(...headings);
  row(...headings.map(() => "---"));
}

export function hold(name: string, value: number, most: number): string {
  if (value > most) missed.push(`${name}: ${value.toFixed(2)}, over ${most.toFixed(2)}`);
  return value.toFixed(value < 100 ? 2 : 0) +
    (Number.isFinite(most) ? ` (≤ ${+most.toFixed(most < 100 ? 1 : 0)})` : "");
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export function timedCall(server: LineProcess, name: string, args: object): Promise<number> {
  return timed(async () => {
    const result = await server.callTool(name, args);
    const text = result?.content[0].text;
    // The notebooks with the most cells have more code than is analysed, and say so.
    const isAmiss = /"warnings":(?!\["Python analysis skipped[^"]*limit[^"]*"\])|"changed":false/.test(text);
    if (!result || result.isError || isAmiss) throw new Error(text ?? server.stderr);
  });
}

export async function startServer(...flags: string[]): Promise<LineProcess> {
  const server = new LineProcess([...PROGRAM, ...flags], { env });
  if (!await server.ask('{"jsonrpc":"2.0","id":0,"method":"tools/list"}')) throw new Error(server.stderr);
  return server;
}

export function holdAtLeast(name: string, value: number, least: number): string {
  if (value < least) missed.push(`${name}: ${value.toFixed(2)}, under ${least}`);
  return `${value.toFixed(value < 100 ? 1 : 0)} (≥ ${least})`;
}

export const REFERENCES = join(ROOT, "tests", "bench", "references.py");

export const geometricMean = (values: number[]) => values.reduce((a, b) => a * b) ** (1 / values.length);

/** What is left unwritten would slow whoever syncs next. */
export function flush(path: string) {
  using file = Deno.openSync(path, { write: true });
  file.syncSync();
}
