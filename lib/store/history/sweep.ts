/**
 * Measures the whole history, and drops what is over its limits. Other processes add and remove steps meanwhile, so
 * every access may fail.
 * @module
 */
import { attempt, ifPossible, lstatIfPresent, removeIfPresent, writePrivate } from "../files.ts";
import { History } from "./history.ts";
import { indexPath, pathOf } from "./renames.ts";
import { readStepHeader } from "./step_file.ts";
import { copyFile, isPending, listStepFolder, notePath, type StepFile, stepFoldersIn } from "./step_folder.ts";
import { Versions } from "./versions.ts";

/** What most file systems give a folder, and the unit in which they give a file room. */
export const BLOCK_BYTES = 4096;
/** A sweep goes below the limit, or a full history would need one at every edit. */
const SWEEP_DOWN_TO = 0.9;
/** A step is large if it takes this share of the limit. */
const LARGE_SHARE = 1 / 256;
/** A missing notebook may be on another branch, or on a disk that is not mounted. */
const KEEP_FOR_MISSING_MS = 30 * 24 * 3600_000;
/** A folder that is empty or has a pending step is being written, unless it has been so for this long. */
const LONGEST_WRITE_MS = 3600_000;

/** In bytes. */
export interface DiskUse {
  readonly steps: number;
  readonly copies: number;
}

interface MeasuredHistory {
  readonly history: History;
  /** Oldest first. Those that are chosen to go are taken out. */
  steps: MeasuredStep[];
  /** Its notebook is no longer there. */
  readonly isOrphan: boolean;
  readonly isBeingWritten: boolean;
}

interface MeasuredStep extends StepFile {
  readonly owner: MeasuredHistory;
  readonly cost: number;
  readonly time: number;
}

export function onDisk(size: number): number {
  return Math.max(1, Math.ceil(size / BLOCK_BYTES)) * BLOCK_BYTES;
}

/** Returns the disk space that remains in use. */
export function sweep(root: string, limits: DiskUse): DiskUse {
  const measured = stepFoldersIn(root).flatMap((folder) => ifPossible(() => measure(folder)) ?? []);
  chooseSteps(measured, limits.steps);
  for (const each of measured) attempt(() => dropChosen(each));
  attempt(() => removeIfPresent(indexPath(root)));
  const remaining = measured.filter(({ steps }) => steps.length > 0);
  return { steps: costOf(remaining.flatMap(({ steps }) => steps)), copies: dropCopies(remaining, limits.copies) };
}

function measure(folder: string): MeasuredHistory {
  const history = new History(folder);
  const files = history.listing.steps;
  const notebook = pathOf(history);
  const isBusy = files.length === 0 || files.some(isPending);
  const owner: MeasuredHistory = {
    history,
    steps: [],
    isOrphan: notebook !== undefined && !attempt(() => Deno.lstatSync(notebook)),
    isBeingWritten: isBusy && Date.now() - Number(Deno.lstatSync(folder).mtime) < LONGEST_WRITE_MS,
  };
  for (const file of files) {
    const { size, mtime } = Deno.lstatSync(file.path);
    // The newest step takes the folder with it.
    const cost = onDisk(size) + (file === files.at(-1) ? BLOCK_BYTES : 0);
    owner.steps.push({ ...file, owner, cost, time: Number(mtime) });
  }
  return owner;
}

/**
 * In the order in which they go: the steps of deleted notebooks; large steps, as long as they fill over half of the
 * limit, except those of the latest write that made any; then the oldest.
 */
function chooseSteps(measured: readonly MeasuredHistory[], limit: number): void {
  const steps = measured.flatMap((each) => each.steps).sort((a, b) => a.time - b.time);
  const isLarge = (step: MeasuredStep): boolean => step.cost >= Math.max(limit * LARGE_SHARE, 3 * BLOCK_BYTES);
  const large = steps.filter(isLarge);
  let [total, largeTotal] = [costOf(steps), costOf(large)];
  const isOver = (): boolean => total > limit * SWEEP_DOWN_TO;
  const choose = ({ owner, number }: MeasuredStep): void => {
    if (owner.isBeingWritten) return;
    // What lies beyond a gap is of no use: the older steps and, for redo, the undone ones after an undone one.
    const cutsRedo = owner.steps.some((step) => step.number <= number && step.state === "undone");
    const goes = (step: MeasuredStep): boolean => step.number <= number || (cutsRedo && step.state === "undone");
    const going = owner.steps.filter(goes);
    owner.steps = owner.steps.filter((step) => !goes(step));
    total -= costOf(going);
    largeTotal -= costOf(going.filter(isLarge));
  };

  for (const step of steps) {
    if (step.owner.isOrphan && (isOver() || Date.now() - step.time > KEEP_FOR_MISSING_MS)) choose(step);
  }
  const writeOf = (step: MeasuredStep): string => readStepHeader(step.path)?.batch ?? step.path;
  const latest = large.at(-1);
  const spared = latest && isOver() && writeOf(latest);
  for (const step of large) if (isOver() && largeTotal > limit / 2 && writeOf(step) !== spared) choose(step);
  for (const step of steps.slice(0, -1)) if (isOver()) choose(step);
}

function dropChosen({ history, steps, isBeingWritten }: MeasuredHistory): void {
  const { folder, listing } = history;
  if (isBeingWritten || (steps.length > 0 && steps.length === listing.steps.length)) return;
  const staying = new Set(steps.map(({ number }) => number));
  const [newest, digest] = [steps.findLast(({ state }) => state !== "kept"), history.lastEvent?.after];
  const base = listing.copies.findLast(({ role }) => role === "base");
  if (newest && digest !== undefined && base && !staying.has(base.number)) {
    const content = new Versions(history).find(digest);
    if (content) writePrivate(copyFile(folder, { number: newest.number, digest, role: "base" }).path, content.pieces());
  }
  for (const { number, path } of [...listing.steps, ...listing.copies]) if (!staying.has(number)) removeIfPresent(path);
  if (steps.length > 0) return;
  removeIfPresent(notePath(folder));
  Deno.removeSync(folder);
}

/** The copies of the notebooks that were written longest ago go first. Returns what the others take. */
function dropCopies(measured: readonly MeasuredHistory[], limit: number): number {
  const lastUse = ({ steps }: MeasuredHistory): number => steps.at(-1)!.time;
  let total = 0;
  let isFull = false;
  for (const [rank, { history }] of measured.toSorted((a, b) => lastUse(b) - lastUse(a)).entries()) {
    for (const { path } of ifPossible(() => listStepFolder(history.folder))?.copies.toReversed() ?? []) {
      const cost = onDisk(ifPossible(() => lstatIfPresent(path))?.size ?? 0);
      isFull ||= total + cost > (rank === 0 ? limit : limit * SWEEP_DOWN_TO);
      if (isFull) attempt(() => removeIfPresent(path));
      else total += cost;
    }
  }
  return total;
}

function costOf(steps: readonly MeasuredStep[]): number {
  return steps.reduce((sum, step) => sum + step.cost, 0);
}
