/**
 * Holds the history of all notebooks to its limits without listing them all at each edit. Each write appends what it
 * took to a ledger, whose sums are thus at least the disk space in use. Only a sum past its limit, or a week's time,
 * starts a sweep.
 * @module
 */
import { join } from "node:path";
import { attempt, ifPossible, linesIn } from "../files.ts";
import { type DiskUse, sweep } from "./sweep.ts";

export const HISTORY_LIMITS: DiskUse = { steps: 256 * 2 ** 20, copies: 4 * 2 ** 30 };
/** The most that the steps of one write may take, so that it leaves room for those of others. */
export const MAX_WRITE_BYTES: number = HISTORY_LIMITS.steps * 0.75;
const MAX_LEDGER_LINES = 200;
const SWEEP_EVERY_MS = 7 * 24 * 3600_000;

/** The file's first line is `due`, and each of the others has the bytes of steps and those of copies. */
interface Ledger extends DiskUse {
  /** When the next sweep starts. */
  readonly due: number;
  readonly lineCount: number;
}

/** Accounts for steps that have been written, and drops old ones if need be. */
export function charge(root: string, uses: readonly DiskUse[], limits: DiskUse = HISTORY_LIMITS): void {
  const path = join(root, "usage");
  const lineOf = ({ steps, copies }: DiskUse): string => `${steps} ${copies}\n`;
  attempt(() => Deno.writeTextFileSync(path, uses.map(lineOf).join(""), { append: true, create: false }));
  const isInOrder = ({ due, steps, copies }: Ledger): boolean =>
    Date.now() < due && steps <= limits.steps && copies <= limits.copies;
  const seen = readLedger(path);
  if (isInOrder(seen) && seen.lineCount <= MAX_LEDGER_LINES) return;

  // One process at a time sweeps, and nobody waits for it. On a disk without locks all do, which only wastes work.
  using lock = Deno.openSync(join(root, "sweep.lock"), { write: true, create: true, mode: 0o600 });
  if (ifPossible(() => lock.tryLockSync(true)) === false) return;
  const restart = (due: number, use: DiskUse): void =>
    Deno.writeTextFileSync(path, `${due}\n${lineOf(use)}`, { mode: 0o600 });
  const ledger = readLedger(path);
  if (isInOrder(ledger)) return restart(ledger.due, ledger);
  restart(0, { steps: 0, copies: 0 });
  const remaining = sweep(root, limits);
  const meanwhile = readLedger(path);
  restart(Date.now() + SWEEP_EVERY_MS, {
    steps: remaining.steps + meanwhile.steps,
    copies: remaining.copies + meanwhile.copies,
  });
}

/** One that is missing or damaged is overdue. */
function readLedger(path: string): Ledger {
  const [due, ...lines] = linesIn(path);
  const ledger = { due: Number(due), steps: 0, copies: 0, lineCount: lines.length };
  for (const line of lines) {
    const [steps, copies = 0] = line.split(" ");
    ledger.steps += Number(steps);
    ledger.copies += Number(copies);
  }
  return ledger;
}
