/**
 * Measures the whole history and drops what is over its limit, a slice at a time. Between slices the work is in three
 * files: the folders still to be measured, the steps found so far, and then the steps still to be dropped. Other
 * processes add and remove steps meanwhile, so every access may fail.
 * @module
 */
import { join, sep } from "node:path";
import { attempt, linesIn, lstatIfPresent, namesIn } from "./files.ts";
import { headerIfReadable } from "./step_file.ts";

/** What most file systems give a folder, and the unit in which they give a file room. */
export const BLOCK_BYTES = 4096;
/** A sweep goes below the limit, or a full history would need one at every edit. */
const SWEEP_DOWN_TO = 0.9;
/** A step is large if it takes this share of the limit. */
const LARGE_SHARE = 1 / 256;
/** A missing notebook may be on another branch, or on a disk that is not mounted. */
const KEEP_FOR_MISSING_MS = 30 * 24 * 3600_000;
const FOLDER_NAME = /^[\da-f]{32}$/;

export interface SweepOptions {
  readonly limit: number;
  readonly sliceMs: number;
  /** Forget what an earlier sweep left unfinished. */
  readonly isNew: boolean;
}

interface Found {
  readonly folder: string;
  readonly name: string;
  readonly cost: number;
  readonly time: number;
  /** Its notebook is no longer there. */
  readonly isOrphan: boolean;
  /** It is its notebook's newest, and so takes the folder with it. */
  readonly isLast: boolean;
}

export function onDisk(size: number): number {
  return Math.max(1, Math.ceil(size / BLOCK_BYTES)) * BLOCK_BYTES;
}

/** Returns the disk space that remains in use, once the sweep is complete. */
export function continueSweep(root: string, { limit, sliceMs, isNew }: SweepOptions): number | undefined {
  const deadline = performance.now() + sliceMs;
  const [toMeasure, found, toDrop] = [join(root, "sweep.measure"), join(root, "sweep.found"), join(root, "sweep.drop")];
  const write = (path: string, lines: readonly string[], append = false): void =>
    Deno.writeTextFileSync(path, lines.map((line) => line + "\n").join(""), { append, mode: 0o600 });
  const remove = (...paths: string[]): void => paths.forEach((path) => attempt(() => Deno.removeSync(path)));
  /** Takes lines off the end, at least one. Returns whether any are left. */
  const workThrough = (lines: string[], work: (line: string) => void): boolean => {
    for (let line; (line = lines.pop()) !== undefined;) {
      attempt(() => work(line));
      if (performance.now() >= deadline) break;
    }
    return lines.length > 0;
  };

  // `ledger` is where earlier releases count. They start afresh without it.
  if (isNew) remove(toMeasure, found, toDrop, join(root, "ledger"));
  let doomed = linesIn(toDrop);
  let remaining = doomed.shift();
  if (remaining === undefined) {
    let folders = linesIn(toMeasure);
    if (folders.length === 0) {
      remove(found);
      folders = namesIn(root).filter((name) => FOLDER_NAME.test(name));
    }
    const steps: Found[] = [];
    const isUnfinished = workThrough(folders, (folder) => steps.push(...measure(root, folder)));
    if (isUnfinished) {
      write(toMeasure, folders);
      write(found, steps.map(toLine), true);
      return undefined;
    }
    const all = steps.concat(linesIn(found).map(fromLine));
    const chosen = chooseDoomed(root, all, limit);
    remaining = String(costOf(all) - costOf(chosen));
    doomed = chosen.reverse().map(toLine);
    remove(toMeasure, found);
  }
  if (workThrough(doomed, (line) => drop(root, fromLine(line)))) return void write(toDrop, [remaining, ...doomed]);
  remove(toDrop);
  return Number(remaining);
}

function measure(root: string, folder: string): Found[] {
  const path = root + sep + folder;
  const names = namesIn(path).sort();
  const newest = names.at(-1);
  if (newest === undefined) {
    // A folder that is new is about to get its first step.
    if (Date.now() - Number(Deno.lstatSync(path).mtime) > 60_000) Deno.removeSync(path);
    return [];
  }
  const notebook = headerIfReadable(path + sep + newest)?.path;
  const isOrphan = notebook !== undefined && !attempt(() => Deno.lstatSync(notebook));
  return names.flatMap((name) => {
    const info = lstatIfPresent(path + sep + name);
    if (!info) return [];
    const isLast = name === newest;
    const cost = onDisk(info.size) + (isLast ? BLOCK_BYTES : 0);
    return { folder, name, cost, time: info.mtime?.getTime() ?? 0, isOrphan, isLast };
  });
}

/**
 * In the order in which they go: the steps of deleted notebooks; large steps, as long as they fill over half of the
 * limit, except those of the latest write that made any; then the oldest.
 */
function chooseDoomed(root: string, steps: Found[], limit: number): Found[] {
  // Each folder's steps were measured in the order of their numbers, which the sort keeps among equals.
  const byFolder = Map.groupBy(steps, (step) => step.folder);
  steps.sort((a, b) => a.time - b.time);
  const isLarge = (step: Found): boolean => step.cost >= Math.max(limit * LARGE_SHARE, 3 * BLOCK_BYTES);
  const large = steps.filter(isLarge);
  const doomed = new Set<Found>();
  let [total, largeTotal] = [costOf(steps), costOf(large)];
  const isOver = (): boolean => total > limit * SWEEP_DOWN_TO;
  const doom = (step: Found): void => {
    if (doomed.has(step)) return;
    // Undo takes the numbers downward and redo upward. What lies beyond a gap is of no use.
    const siblings = byFolder.get(step.folder) ?? [];
    const at = siblings.indexOf(step);
    for (const each of step.name.endsWith(".undone") ? siblings.splice(at) : siblings.splice(0, at + 1)) {
      doomed.add(each);
      total -= each.cost;
      if (isLarge(each)) largeTotal -= each.cost;
    }
  };

  for (const step of steps) if (step.isOrphan && (isOver() || Date.now() - step.time > KEEP_FOR_MISSING_MS)) doom(step);
  const writeOf = (step: Found): string | Found => headerIfReadable(join(root, step.folder, step.name))?.batch ?? step;
  const latest = large.at(-1);
  const spared = latest && isOver() && writeOf(latest);
  for (const step of large) if (isOver() && largeTotal > limit / 2 && writeOf(step) !== spared) doom(step);
  for (const step of steps.slice(0, -1)) if (isOver()) doom(step);
  return [...doomed];
}

function drop(root: string, { folder, name, time, isLast }: Found): void {
  const path = root + sep + folder + sep + name;
  // The name may have been given to a new step since it was measured.
  if (Number(Deno.lstatSync(path).mtime) !== time) return;
  Deno.removeSync(path);
  if (isLast) Deno.removeSync(root + sep + folder);
}

function costOf(steps: readonly Found[]): number {
  return steps.reduce((sum, step) => sum + step.cost, 0);
}

function toLine({ folder, name, cost, time, isOrphan, isLast }: Found): string {
  return `${folder}/${name}/${cost}/${time}/${Number(isOrphan)}/${Number(isLast)}`;
}

function fromLine(line: string): Found {
  const [folder = "", name = "", cost, time, isOrphan, isLast] = line.split("/");
  return {
    folder,
    name,
    cost: Number(cost) || 0,
    time: Number(time) || 0,
    isOrphan: isOrphan === "1",
    isLast: isLast === "1",
  };
}
