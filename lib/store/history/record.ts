/** Adds a step to a notebook's history. The caller holds the notebook's lock. */
import { dirname } from "node:path";
import type { Content } from "../../base/content.ts";
import type { FileChange } from "../file_change.ts";
import { attempt, isSystemError, writePrivate } from "../files.ts";
import { type Pieces, sizeOf } from "../pieces.ts";
import { stateFolders } from "../state_folder.ts";
import { charge, MAX_WRITE_BYTES } from "./budget.ts";
import { deltasBetween } from "./delta.ts";
import { fatesOf, settle } from "./fates.ts";
import { History, NO_FOLDER } from "./history.ts";
import { bringHistory } from "./moving.ts";
import { PendingStep } from "./pending_step.ts";
import { encodeStep, type FileDeltas, NO_DELTA, type StepNotes, type StoredStep } from "./step_file.ts";
import { type CopyFile, copyFile, historyRoot, isPending, stepFile, stepFolderOf } from "./step_folder.ts";
import { BLOCK_BYTES, onDisk } from "./sweep.ts";

export interface NewStep {
  /** The notebook's, which may leave it as it is. */
  readonly change: Pick<FileChange, "path" | "old" | "content" | "digest">;
  readonly notes: StepNotes;
  /** The paired script's. */
  readonly companion?: FileChange | undefined;
  /** The steps that are there already lead from the old version to the new one. */
  readonly isRetraced?: boolean | undefined;
  /** The version that we last left, if the file is no longer that. */
  readonly previous?: { readonly digest: string; readonly content: Content } | undefined;
}

/** If the history cannot be written where it is, it moves to the temporary folder. */
export function recordStep(history: History, step: NewStep, mostBytes: number = MAX_WRITE_BYTES): PendingStep {
  let failure: unknown;
  for (const root of rootsFor(history)) {
    const folder = stepFolderOf(root, step.change.path);
    try {
      Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
      return begin(tidied(folder === history.folder ? history : bringHistory(history, folder)), step, mostBytes);
    } catch (error) {
      if (!isSystemError(error)) throw error;
      failure ??= error;
    }
  }
  throw failure ?? new Deno.errors.NotFound("there is no state folder");
}

/** Keeps a version that is no write of ours, where `to_rev` reaches it. Returns the history as it is then. */
export function keepVersion(history: History, step: NewStep): History {
  const pending = recordStep(history, step);
  pending.confirm();
  attempt(() => charge(pending.root, [pending.use]));
  return new History(pending.folder, step.change.path);
}

function* rootsFor(history: History): Generator<string> {
  const own = dirname(history.folder);
  if (history.folder !== NO_FOLDER) yield own;
  for (const state of stateFolders({ toWrite: true })) if (historyRoot(state) !== own) yield historyRoot(state);
}

/** Concludes what a crash left pending, and writes down the undo of an earlier release. */
function tidied(history: History): History {
  const { folder, listing, fates, steps, notebookPath } = history;
  const undo = history.unrecordedUndo();
  if (!undo && !listing.steps.some(isPending)) return history;
  settle(folder, listing, fates);
  if (undo) {
    const { kind, before, after } = undo;
    const encoded = encodeStep({ kind, before, after, backward: NO_DELTA, forward: NO_DELTA, path: notebookPath });
    writePrivate(stepFile(folder, steps.at(-1)!.number + 1, "travel").path, encoded);
  }
  return new History(folder, notebookPath);
}

function begin(history: History, step: NewStep, mostBytes: number): PendingStep {
  const { folder, listing } = history;
  const { change, notes: { kind } } = step;
  const number = Math.max(listing.steps.at(-1)?.number ?? 0, listing.copies.at(-1)?.number ?? 0) + 1;
  const file = stepFile(folder, number, "doing");
  const steps = [...listing.steps, file];
  const lastDone = lastDoneAfter(history, step.notes);
  const fates = fatesOf(steps, { kind, lastDone });
  const { encoded, wholes } = encodeWithin(mostBytes, step, lastDone);

  // Deltas run both ways, so the base can stay for as long as an unbroken chain of them leads from it.
  const bases = listing.copies.filter((copy) => copy.role === "base" && copy.number >= history.createdAt);
  const followsLast = history.lastEvent?.after === (change.old?.digest.hex ?? change.digest.hex);
  const staysLinked = steps.some((each) => each.number === bases.at(-1)?.number && fates.has(each));
  const needsBase = kind !== "kept" && !(kind === undefined && followsLast && staysLinked && wholes.size === 0);
  const copies = new Map<CopyFile, Pieces>();
  for (const [digest, pieces] of wholes) copies.set(copyFile(folder, { number, digest, role: "whole" }), pieces);
  if (needsBase) {
    copies.set(copyFile(folder, { number, digest: change.digest.hex, role: "base" }), change.content.pieces());
  }

  const use = { steps: onDisk(sizeOf(encoded)) + (listing.steps.length === 0 ? BLOCK_BYTES : 0), copies: 0 };
  for (const pieces of copies.values()) use.copies += onDisk(sizeOf(pieces));
  const pending = new PendingStep(folder, use, {
    listing: { steps, copies: [...listing.copies, ...copies.keys()] },
    fates,
    oldBases: needsBase && (followsLast || step.previous) ? bases : [],
    left: kind === "kept" ? undefined : change.digest.hex,
  });
  try {
    for (const [{ path }, pieces] of copies) writePrivate(path, pieces);
    writePrivate(file.path, encoded);
  } catch (error) {
    attempt(() => pending.withdraw());
    throw error;
  }
  return pending;
}

function lastDoneAfter({ done, undone }: History, { kind, count = 0 }: StepNotes): number | undefined {
  if (kind === "undo") return done[count]?.number ?? 0;
  if (kind === "redo") return (undone[count - 1] ?? done[0])?.number ?? 0;
  return undefined;
}

/** What would make the step too large is kept as whole copies, by digest. */
function encodeWithin(
  mostBytes: number,
  { change, notes, companion, isRetraced, previous }: NewStep,
  lastDone: number | undefined,
): { encoded: Pieces; wholes: Map<string, Pieces> } {
  const wholes = new Map<string, Pieces>();
  const oldBytes = change.old?.bytes ?? change.content.joined();
  let step: StoredStep = {
    time: new Date().toISOString(),
    ...notes,
    lastDone,
    path: change.path,
    ...deltasOf(change, isRetraced),
    companion: companion && { path: companion.path, ...deltasOf(companion) },
    previous: previous && { digest: previous.digest, backward: deltasBetween(oldBytes, previous.content).forward },
  };
  let encoded = encodeStep(step);
  if (previous && sizeOf(encoded) > mostBytes) {
    wholes.set(previous.digest, previous.content.pieces());
    encoded = encodeStep(step = { ...step, previous: undefined });
  }
  if (sizeOf(encoded) > mostBytes) {
    wholes.set(step.before, [oldBytes]);
    encoded = encodeStep({ ...step, backward: NO_DELTA, forward: NO_DELTA, isTooLarge: true });
  }
  if (notes.kind === "kept") wholes.set(step.after, change.content.pieces());
  return { encoded, wholes };
}

/** A new file has no earlier version, and so no deltas. */
function deltasOf({ old, content, digest }: NewStep["change"], isRetraced = false): FileDeltas {
  const deltas = old && !isRetraced ? deltasBetween(old.bytes, content) : { backward: NO_DELTA, forward: NO_DELTA };
  return { before: (old?.digest ?? digest).hex, after: digest.hex, ...deltas };
}
