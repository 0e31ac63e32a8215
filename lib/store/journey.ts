/** Takes steps of the history in memory, and checks that they discard nobody's work. */
import { Content } from "../base/content.ts";
import { NbEditError } from "../base/error.ts";
import { argument, say, toolCall, type Words } from "../base/words.ts";
import { backupPath } from "./commit.ts";
import { readCopy } from "./copies.ts";
import { applyDelta } from "./delta.ts";
import { Snapshot } from "./snapshot.ts";
import { type Change, readStep } from "./step_file.ts";
import type { Entry } from "./step_folder.ts";

type Verb = "undo" | "redo";

/** A file as it was read, and what replaces it. */
export interface Replacement {
  readonly old: Snapshot;
  readonly content: Content;
}

/** A file partway, with the digest that the steps say it has. */
interface Traveller extends Replacement {
  readonly digest: string;
}

export function followSteps(
  now: Snapshot,
  entries: readonly Entry[],
  verb: Verb,
): { readonly content: Content; readonly companions: readonly Replacement[] } {
  let notebook = setOut(now);
  const companions = new Map<string, Traveller>();
  try {
    for (const [taken, { path }] of entries.entries()) {
      const { companion, isTooLarge, ...change } = readStep(path);
      if (notebook.digest !== endsOf(change, verb).from) throw foreignChange(now.path, taken, verb);
      notebook = isTooLarge ? takeFromBackup(now, endsOf(change, verb).to, taken, verb) : take(notebook, change, verb);
      if (!companion) continue;
      const file = companions.get(companion.path) ?? setOut(Snapshot.read(companion.path, { toWrite: true }));
      const { from, to } = endsOf(companion, verb);
      // A crash between the two writes leaves the companion where this step is to take it.
      if (file.digest === to) continue;
      if (file.digest !== from) throw changedCompanion(companion.path, taken, verb);
      companions.set(companion.path, take(file, companion, verb));
    }
    if (
      [notebook, ...companions.values()].every(({ old, content, digest }) => old.digestOfEdited(content).hex === digest)
    ) {
      return { content: notebook.content, companions: [...companions.values()] };
    }
  } catch (error) {
    if (error instanceof NbEditError) throw error;
  }
  throw new NbEditError(
    "history_damaged",
    `Undo is unavailable: the history of ${now.path} is damaged, so nothing was written.`,
    {
      remedy: say`${toolCall("diff_notebook")} shows what to change back by editing. Later edits can be undone again.`,
    },
  );
}

function setOut(old: Snapshot): Traveller {
  return { old, content: Content.of(old.bytes), digest: old.digest.hex };
}

function endsOf({ before, after }: Change, verb: Verb): { readonly from: string; readonly to: string } {
  return verb === "redo" ? { from: before, to: after } : { from: after, to: before };
}

function take({ old, content }: Traveller, change: Change, verb: Verb): Traveller {
  const delta = verb === "redo" ? change.forward : change.backward;
  return { old, content: applyDelta(content, delta), digest: endsOf(change, verb).to };
}

/** A step that was too large to keep can be taken as long as the backup is its other end. */
function takeFromBackup(old: Snapshot, digest: string, stepsTaken: number, verb: Verb): Traveller {
  const backup = readCopy(backupPath(old.path));
  if (backup?.digest.hex === digest) return { old, content: Content.of(backup.bytes), digest };
  throw new NbEditError(
    "cannot_keep",
    `Cannot ${verb}: that edit of ${old.path} was too large for the history, and no backup holds that version. ` +
      "Nothing was written.",
    { remedy: fewerSteps(stepsTaken) ?? "Edit it instead, or restore it from git." },
  );
}

function foreignChange(path: string, stepsTaken: number, verb: Verb): NbEditError {
  const goBack = say`Edit it instead, or pick a rev from ${toolCall("list_history")} for ${argument("to_rev")}.`;
  return new NbEditError(
    "changed_on_disk",
    `Cannot ${verb}: ${path} was changed on disk by someone else since that edit, and their work would be lost. ` +
      "Nothing was written.",
    { remedy: fewerSteps(stepsTaken) ?? goBack },
  );
}

function changedCompanion(path: string, stepsTaken: number, verb: Verb): NbEditError {
  const settle = say`Run ${toolCall("repair_notebook", { pair: "script" })} to take that change, then edit.`;
  return new NbEditError("pair_changed", foreignChange(path, stepsTaken, verb).finding, {
    remedy: fewerSteps(stepsTaken) ?? settle,
  });
}

function fewerSteps(count: number): Words | undefined {
  return count > 0 ? say`Only ${count} step(s) are safe: pass ${argument("steps", count)}.` : undefined;
}
