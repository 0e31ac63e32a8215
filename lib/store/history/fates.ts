/** What becomes of a history's steps once it is known whether the pending one took effect. */
import { whileBusy } from "../busy.ts";
import { attempt, removeIfPresent } from "../files.ts";
import type { StepNotes } from "./step_file.ts";
import { type FolderListing, isPending, type StepFile, stepFile, type StepState } from "./step_folder.ts";

export const MAX_WRITES = 50;
/** With undos, redos, abandoned writes and kept versions. */
const MAX_STEPS = 4 * MAX_WRITES;

/** A pending step that took effect. */
export interface TakenStep extends Pick<StepNotes, "kind"> {
  readonly lastDone?: number;
}

/** The state that each step comes to have. One that is to go has none. */
export function fatesOf(steps: readonly StepFile[], taken: TakenStep | undefined): Map<StepFile, StepState> {
  const fates = new Map(steps.map((step) => [step, step.state]));
  const pending = steps.find(isPending);
  if (!pending) return fates;
  if (pending.state !== "doing") fates.set(pending, pending.state === "undoing" ? "done" : "undone");
  else if (taken) fates.set(pending, taken.kind === "undo" || taken.kind === "redo" ? "travel" : taken.kind ?? "done");
  else fates.delete(pending);
  if (!taken) return fates;

  for (const [step, state] of fates) {
    if (state !== "done" && state !== "undone") continue;
    if (taken.lastDone !== undefined) fates.set(step, step.number <= taken.lastDone ? "done" : "undone");
    else if (state === "undone" && taken.kind !== "kept") fates.set(step, "abandoned");
  }
  const isWrite = (step: StepFile): boolean => fates.get(step) === "done" || fates.get(step) === "undone";
  const lastDropped = steps.filter(isWrite).at(-1 - MAX_WRITES)?.number ?? 0;
  for (const step of steps) if (step.number <= lastDropped) fates.delete(step);
  // Much undoing and redoing must not push out the writes that it is about.
  for (const step of steps.slice(0, -MAX_STEPS)) if (!isWrite(step)) fates.delete(step);
  return fates;
}

/** Renames and removes files until they are as `fates` says. */
export function settle(folder: string, { steps, copies }: FolderListing, fates: Map<StepFile, StepState>): void {
  // The pending step comes last, so that a crash in between leaves the same fates to be found again.
  for (const step of steps.toSorted((a, b) => Number(isPending(a)) - Number(isPending(b)))) {
    const fate = fates.get(step);
    if (fate === undefined) removeIfPresent(step.path);
    else if (fate !== step.state) whileBusy(() => Deno.renameSync(step.path, stepFile(folder, step.number, fate).path));
  }
  const staying = new Set(Array.from(fates.keys(), ({ number }) => number));
  for (const { number, path } of copies) if (!staying.has(number)) attempt(() => removeIfPresent(path));
}
