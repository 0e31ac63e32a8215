/** The names in the folder of one notebook's history: numbered steps, and the whole copies that belong to them. */
import { join, sep } from "node:path";
import { hashedName } from "../digest.ts";
import { namesIn } from "../files.ts";

const STEP_NAME = /^(\d{10})\.(done|undone|abandoned|travel|created|kept|doing|undoing|redoing)$/;
const COPY_NAME = /^(\d{10})\.([\da-f]{64})\.(base|whole)$/;

/**
 * A write is `done`, `undone`, or `abandoned` once another write has followed its undo. `travel` is an undo or a redo.
 * Before `created`, the steps are an earlier notebook's. A step is `doing` while the file is replaced; earlier
 * releases marked the write itself as `undoing` or `redoing`.
 */
export type StepState = "done" | "undone" | "abandoned" | "travel" | "created" | "kept" | PendingState;
type PendingState = "doing" | "undoing" | "redoing";

export interface StepFile {
  readonly number: number;
  readonly state: StepState;
  readonly path: string;
}

/** A `base` is there so that the history needs no other file. A `whole` holds what no delta does. */
export interface CopyFile {
  /** That of the step with which it goes. */
  readonly number: number;
  readonly digest: string;
  readonly role: "base" | "whole";
  readonly path: string;
}

/** Each list is oldest first. */
export interface FolderListing {
  readonly steps: readonly StepFile[];
  readonly copies: readonly CopyFile[];
}

export function historyRoot(stateFolder: string): string {
  return join(stateFolder, "history-v1");
}

export function stepFolderOf(root: string, notebookPath: string): string {
  return root + sep + hashedName(notebookPath);
}

export function stepFoldersIn(root: string): string[] {
  return namesIn(root).filter((name) => /^[\da-f]{32}$/.test(name)).map((name) => root + sep + name);
}

export function listStepFolder(folder: string): FolderListing {
  const steps: StepFile[] = [];
  const copies: CopyFile[] = [];
  for (const name of namesIn(folder).sort()) {
    const [step, copy, path] = [STEP_NAME.exec(name), COPY_NAME.exec(name), folder + sep + name];
    if (step) steps.push({ number: Number(step[1]), state: step[2] as StepState, path });
    if (copy) copies.push({ number: Number(copy[1]), digest: copy[2]!, role: copy[3] as CopyFile["role"], path });
  }
  return { steps, copies };
}

export function stepFile(folder: string, number: number, state: StepState): StepFile {
  return { number, state, path: `${numbered(folder, number)}.${state}` };
}

export function copyFile(folder: string, { number, digest, role }: Omit<CopyFile, "path">): CopyFile {
  return { number, digest, role, path: `${numbered(folder, number)}.${digest}.${role}` };
}

/** A finding that is remembered beside the steps. */
export function notePath(folder: string): string {
  return `${numbered(folder, 0)}.note`;
}

export function isPending({ state }: StepFile): boolean {
  return state.endsWith("doing");
}

function numbered(folder: string, number: number): string {
  return folder + sep + String(number).padStart(10, "0");
}
