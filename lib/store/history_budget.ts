/**
 * Holds the undo history of all notebooks to one limit without listing them all at each edit. Each new step appends
 * its cost to a ledger, whose sum is thus at least the disk space in use. Only a sum past the limit, or a week's time,
 * starts a sweep, which the following writes carry on in slices.
 * @module
 */
import { join } from "node:path";
import { attempt, linesIn } from "./files.ts";
import { continueSweep } from "./sweep.ts";

export const MAX_HISTORY_BYTES = 256 * 2 ** 20;
/** The most that the steps of one write may take, so that it leaves room for those of others. */
export const MAX_WRITE_BYTES = MAX_HISTORY_BYTES * 0.75;
const MAX_LEDGER_LINES = 200;
const SWEEP_EVERY_MS = 7 * 24 * 3600_000;

export interface Budget {
  readonly limit: number;
  readonly mostPerWrite: number;
  /** How long one write works on a sweep. */
  readonly sliceMs: number;
}

export const HISTORY_BUDGET: Budget = { limit: MAX_HISTORY_BYTES, mostPerWrite: MAX_WRITE_BYTES, sliceMs: 200 };

/** The file's first line is `due`, and the others are costs. */
interface Ledger {
  /** When the next sweep starts, or 0 while one is under way. */
  readonly due: number;
  readonly sum: number;
  readonly lineCount: number;
}

/** Accounts for a step that has been written, and drops old ones if need be. */
export function charge(root: string, cost: number, budget: Budget): void {
  const path = join(root, "usage");
  attempt(() => Deno.writeTextFileSync(path, `${cost}\n`, { append: true, create: false }));
  const isInOrder = ({ due, sum }: Ledger): boolean => Date.now() < due && sum <= budget.limit;
  let ledger = readLedger(path);
  if (isInOrder(ledger) && ledger.lineCount <= MAX_LEDGER_LINES) return;

  // One process at a time sweeps, and nobody waits for it. On a disk without locks all do, which only wastes work.
  using lock = Deno.openSync(join(root, "sweep.lock"), { write: true, create: true, mode: 0o600 });
  let isTaken = false;
  attempt(() => isTaken = !lock.tryLockSync(true));
  if (isTaken) return;

  const write = (due: number, sum: number): void => Deno.writeTextFileSync(path, `${due}\n${sum}\n`, { mode: 0o600 });
  ledger = readLedger(path);
  if (isInOrder(ledger)) return write(ledger.due, ledger.sum);
  const isNew = ledger.due !== 0;
  if (isNew) write(0, 0);
  const remaining = continueSweep(root, { ...budget, isNew });
  if (remaining !== undefined) write(Date.now() + SWEEP_EVERY_MS, remaining + readLedger(path).sum);
}

/** One that is missing or damaged is overdue. */
function readLedger(path: string): Ledger {
  const [due = NaN, ...costs] = linesIn(path).map(Number);
  return { due, sum: costs.reduce((sum, cost) => sum + cost, 0), lineCount: costs.length };
}
