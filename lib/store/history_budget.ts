/**
 * Holds the undo history of all notebooks to one size limit without listing them all at each edit. Each new step
 * appends its size to a ledger, whose sum is thus at least the true size. Only a sum past the limit starts a sweep.
 * @module
 */
import { join } from "node:path";
import { attempt } from "./files.ts";

export const MAX_HISTORY_BYTES = 256 * 2 ** 20;
/** The most that the steps of one write may take, so that it leaves room for those of others. */
export const MAX_WRITE_BYTES = MAX_HISTORY_BYTES * 0.75;
/** What most file systems give a folder, and the unit in which they give a file room. */
export const BLOCK_BYTES = 4096;
const MAX_LEDGER_LINES = 1000;
/** A sweep goes below the limit, or a full history would need one at every edit. */
const SWEEP_DOWN_TO = 0.95;

export function onDisk(size: number): number {
  return Math.max(1, Math.ceil(size / BLOCK_BYTES)) * BLOCK_BYTES;
}

/** Accounts for the step just written at `newest`, which always stays, and drops the oldest if need be. */
export function chargeStep(root: string, newest: string, size: number, limit: number): void {
  const ledger = join(root, "ledger");
  let lines: string[] = [];
  attempt(() => {
    Deno.writeTextFileSync(ledger, `${size}\n`, { append: true, create: false });
    lines = Deno.readTextFileSync(ledger).split("\n");
  });
  const sum = lines.reduce((total, line) => total + Number(line), 0);
  if (lines.length > 0 && lines.length <= MAX_LEDGER_LINES && sum <= limit) return;
  Deno.writeTextFileSync(ledger, `${sweep(root, newest, limit)}\n`, { mode: 0o600 });
}

/** Returns the size that remains. Other processes may remove files meanwhile, so every step may fail. */
function sweep(root: string, newest: string, limit: number): number {
  const steps: { path: string; folder: string; size: number; time: number }[] = [];
  for (const notebook of Deno.readDirSync(root)) {
    const folder = join(root, notebook.name);
    attempt(() => {
      for (const { name } of Deno.readDirSync(folder)) {
        const { size, mtime } = Deno.lstatSync(join(folder, name));
        steps.push({ path: join(folder, name), folder, size, time: mtime?.getTime() ?? 0 });
      }
    });
  }
  let total = steps.reduce((sum, step) => sum + step.size, 0);
  if (total <= limit) return total;
  for (const { path, folder, size } of steps.sort((a, b) => a.time - b.time || (a.path < b.path ? -1 : 1))) {
    if (total <= limit * SWEEP_DOWN_TO) break;
    if (path === newest) continue;
    if (attempt(() => Deno.removeSync(path))) total -= size;
    attempt(() => Deno.removeSync(folder));
  }
  return total;
}
