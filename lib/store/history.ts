import { join } from "node:path";
import type { Content } from "../base/content.ts";
import { NbEditError } from "../base/error.ts";
import { type Delta, deltasBetween } from "./delta.ts";
import { hashedName } from "./digest.ts";
import { attempt, linesIn } from "./files.ts";
import { type Budget, charge, HISTORY_BUDGET } from "./history_budget.ts";
import { followSteps, type Replacement } from "./journey.ts";
import { type Pieces, sizeOf } from "./pieces.ts";
import type { Snapshot } from "./snapshot.ts";
import { type Change, encodeStep, headerIfReadable, type Step, type StepNotes } from "./step_file.ts";
import { type Conclude, type Entry, StepFolder, type Steps } from "./step_folder.ts";
import { BLOCK_BYTES, onDisk } from "./sweep.ts";
import { Versions } from "./versions.ts";

export type { Replacement };

/** It sorts before the steps, and so goes with the first of them that a sweep drops. */
const NOTE_NAME = "0000000000.note";
const NO_DELTA: Delta = { recipe: [], literals: [] };

/** What a step holds besides the notebook's change. */
export interface StepExtras extends Pick<StepNotes, "summary" | "batch" | "lastGood" | "recovered"> {
  /** A second file that the same write changed, which undo and redo restore too. */
  readonly companion?: Replacement;
}

/** A step that is on disk, ahead of the write that it tells of. */
export interface BegunStep {
  /** If so, the step holds no more than the digests. */
  readonly isTooLarge: boolean;
  readonly conclude: Conclude;
}

/** A way through the history that has been checked but not taken. */
export interface Journey {
  readonly steps: number;
  readonly content: Content;
  /** The other files to replace, after the notebook. */
  readonly companions: readonly Replacement[];
  /** To be called just before the notebook is replaced. */
  readonly begin: () => Conclude;
}

/** One notebook's undo history. It is changed only under the notebook's lock. */
export class History {
  readonly #root: string;
  readonly #folder: StepFolder;

  constructor(stateFolder: string, readonly path: string, readonly budget: Budget = HISTORY_BUDGET) {
    this.#root = join(stateFolder, "history-v1");
    this.#folder = new StepFolder(join(this.#root, hashedName(path)), path);
  }

  steps(): Steps {
    return this.#folder.steps();
  }

  versions(now: Snapshot, { done, undone }: Steps = this.steps()): Versions {
    return new Versions(now, [...done, ...undone]);
  }

  /**
   * Writes the step from `old` to `content`, before the notebook and its backup are replaced. So a kill leaves no
   * write that cannot be undone, and the backup is still there to lead to the version that our last write left.
   */
  begin(old: Snapshot, content: Content, digest: string, extras: StepExtras = {}): BegunStep {
    const whole = this.#stepOf(old, content, digest, extras);
    const fits = (encoded: Pieces): boolean => costOf(encoded) <= this.budget.mostPerWrite;
    let encoded = encodeStep(whole);
    if (!fits(encoded)) encoded = encodeStep({ ...whole, previous: undefined });
    const isTooLarge = !fits(encoded);
    if (isTooLarge) {
      encoded = encodeStep({ ...whole, previous: undefined, backward: NO_DELTA, forward: NO_DELTA, isTooLarge });
    }
    const { isFirst, conclude } = this.#folder.beginNew(encoded);
    return {
      isTooLarge,
      conclude: (outcome) => {
        conclude(outcome);
        const cost = costOf(encoded) - (isFirst ? 0 : BLOCK_BYTES);
        if (outcome === "written") attempt(() => charge(this.#root, cost, this.budget));
      },
    };
  }

  /** The most disk space that a step would take. Those of one write must stay within the budget's `mostPerWrite`. */
  diskCostOf(old: Snapshot, content: Content, extras: StepExtras = {}): number {
    return costOf(encodeStep(this.#stepOf(old, content, old.digest.hex, extras)));
  }

  /** Notes that the file is a new notebook, so that it is not taken for one that has lost the edits of the old. */
  markCreated(): void {
    this.#folder.markCreated();
  }

  /** Remembers one finding, which costs only time if it is lost. It needs no lock. */
  leaveNote(note: string): void {
    Deno.writeTextFileSync(join(this.#folder.path, NOTE_NAME), note + "\n", { mode: 0o600 });
  }

  hasNote(note: string): boolean {
    return linesIn(join(this.#folder.path, NOTE_NAME))[0] === note;
  }

  /** The other files that so many steps would restore, for the caller to check and lock before it plans. */
  companionPaths(wanted: number, { redo }: { readonly redo: boolean }): string[] {
    return [...new Set(this.#ahead(wanted, redo).flatMap(({ path }) => headerIfReadable(path)?.companion?.path ?? []))];
  }

  /** The content `wanted` steps back or, with `redo`, forward from `now`; fewer if the history has fewer. */
  plan(now: Snapshot, wanted: number, redo: boolean): Journey {
    const verb = redo ? "redo" : "undo";
    const entries = this.#ahead(wanted, redo);
    const farthest = entries.at(-1);
    if (!farthest) {
      throw new NbEditError(
        `nothing_to_${verb}`,
        `Nothing to ${verb}: the history has no ${redo ? "undone " : ""}edit of ${this.path}. ` +
          "It holds only nb-edit's own last writes; make any other change by editing.",
      );
    }
    const begin = (): Conclude => this.#folder.beginTravel(farthest.number, `${verb}ing`);
    return { steps: entries.length, ...followSteps(now, entries, verb), begin };
  }

  #ahead(wanted: number, redo: boolean): readonly Entry[] {
    return this.steps()[redo ? "undone" : "done"].slice(0, wanted);
  }

  #stepOf(old: Snapshot, content: Content, digest: string, { companion, ...notes }: StepExtras): Step {
    return {
      time: new Date().toISOString(),
      ...notes,
      path: this.path,
      ...changeOf({ old, content }, digest),
      companion: companion && {
        path: companion.old.path,
        ...changeOf(companion, companion.old.digestOfEdited(companion.content).hex),
      },
      previous: this.#wayToPrevious(old),
    };
  }

  /** After someone else's save, only the backup leads to our earlier versions, and this write replaces it. */
  #wayToPrevious(old: Snapshot): Step["previous"] {
    const steps = this.steps();
    const digest = steps.done[0] && headerIfReadable(steps.done[0].path)?.after;
    if (digest === undefined || digest === old.digest.hex) return undefined;
    const previous = this.versions(old, steps).find(digest);
    return previous && { digest, backward: deltasBetween(old.bytes, previous).forward };
  }
}

function changeOf({ old, content }: Replacement, after: string): Change {
  return { before: old.digest.hex, after, ...deltasBetween(old.bytes, content) };
}

/** With a folder, in case it is its notebook's first step. */
function costOf(encoded: Pieces): number {
  return onDisk(sizeOf(encoded)) + BLOCK_BYTES;
}
