import { join } from "node:path";
import { Content } from "../base/content.ts";
import { NbEditError } from "../base/error.ts";
import { argument, say, toolCall } from "../base/words.ts";
import { applyDelta, deltasBetween } from "./delta.ts";
import { hashedName } from "./digest.ts";
import { attempt } from "./files.ts";
import { BLOCK_BYTES, chargeStep, MAX_HISTORY_BYTES, onDisk } from "./history_budget.ts";
import { sizeOf } from "./pieces.ts";
import { Snapshot } from "./snapshot.ts";
import {
  type Change,
  encodeStep,
  readStep,
  readStepHeader,
  type Step,
  type StepHeader,
  writeStep,
} from "./step_file.ts";
import { explain } from "./system_errors.ts";

export const MAX_STEPS = 50;
const STEP_NAME = /^\d{10}\.(done|undone)$/;

/** A file as it was read, and what replaces it. */
export interface Replacement {
  readonly old: Snapshot;
  readonly content: Content;
}

/** What a step holds besides the notebook's change. */
export interface StepExtras {
  /** A few words on what the write did. */
  readonly summary?: string;
  /** Shared by the steps of one write to many notebooks. */
  readonly batch?: string;
  /** A second file that the same write changed, which undo and redo restore too. */
  readonly companion?: Replacement;
}

/** A way through the history that has been checked but not taken. */
export interface Journey {
  readonly steps: number;
  readonly content: Content;
  /** The other files to replace, after the notebook. */
  readonly companions: readonly Replacement[];
  /** To be called once the content is on disk. */
  readonly settle: () => void;
}

/**
 * The most disk space that a step from `old` to `content` takes, with its notebook's folder. The steps of one write
 * are kept only if together they take no more than {@link MAX_WRITE_BYTES}.
 */
export function diskCostOf(old: Snapshot, content: Content, extras: StepExtras = {}): number {
  return onDisk(sizeOf(encodeStep(stepOf(old, content, old.digest.hex, extras)))) + BLOCK_BYTES;
}

function stepOf(old: Snapshot, content: Content, digest: string, { summary, batch, companion }: StepExtras): Step {
  const changeOf = ({ old, content }: Replacement, after: string): Change => ({
    before: old.digest.hex,
    after,
    ...deltasBetween(old.bytes, content),
  });
  return {
    time: new Date().toISOString(),
    summary,
    batch,
    ...changeOf({ old, content }, digest),
    companion: companion && {
      path: companion.old.path,
      ...changeOf(companion, companion.old.digestOfEdited(companion.content).hex),
    },
  };
}

/**
 * One notebook's undo history: a folder of numbered steps, each `.done` or `.undone`. It is written after the
 * notebook and under its lock. A crash between the two leaves digests that do not match, and undo then refuses.
 */
export class History {
  readonly #root: string;
  readonly #folder: string;

  constructor(stateFolder: string, readonly path: string, readonly limit: number = MAX_HISTORY_BYTES) {
    this.#root = join(stateFolder, "history-v1");
    this.#folder = join(this.#root, hashedName(path));
  }

  /** Adds the step from `old` to `content`, and forgets what could have been redone. */
  record(old: Snapshot, content: Content, digest: string, extras: StepExtras = {}): void {
    const names = this.#names();
    if (names.length === 0) Deno.mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    const kept = new Set(names.filter((name) => name.endsWith(".done")).slice(1 - MAX_STEPS));
    for (const name of names) if (!kept.has(name)) Deno.removeSync(join(this.#folder, name), { recursive: true });

    const number = parseInt(names.at(-1) ?? "0") + 1;
    const path = join(this.#folder, `${String(number).padStart(10, "0")}.done`);
    try {
      const encoded = encodeStep(stepOf(old, content, digest, extras));
      writeStep(path, encoded);
      attempt(() => chargeStep(this.#root, path, sizeOf(encoded), this.limit));
    } catch (error) {
      attempt(() => Deno.removeSync(path));
      throw error;
    }
  }

  /** The batch of the step that an undo, or a redo, would take next, if there is such a step and it has one. */
  nextBatch({ redo }: { readonly redo: boolean }): string | undefined {
    return this.#headersAhead(1, redo)[0]?.batch;
  }

  /** The other files that so many steps would restore, for the caller to check and lock before it plans. */
  companionPaths(wanted: number, { redo }: { readonly redo: boolean }): string[] {
    return [...new Set(this.#headersAhead(wanted, redo).flatMap((header) => header?.companion?.path ?? []))];
  }

  /** The content `wanted` steps back or, with `redo`, forward from `now`; fewer if the history has fewer. */
  plan(now: Snapshot, wanted: number, redo: boolean): Journey {
    const verb = redo ? "redo" : "undo";
    const names = this.#namesAhead(wanted, redo);
    if (names.length === 0) {
      throw new NbEditError(
        `nothing_to_${verb}`,
        `Nothing to ${verb}: the history has no ${redo ? "undone " : ""}edit of ${this.path}. ` +
          "It holds only nb-edit's own last writes; make any other change by editing.",
      );
    }
    const { content, companions } = this.#follow(now, names, redo);
    const settle = (): void => {
      for (const name of names) {
        const renamed = name.replace(/\w+$/, redo ? "done" : "undone");
        Deno.renameSync(join(this.#folder, name), join(this.#folder, renamed));
      }
    };
    return { steps: names.length, content, companions, settle };
  }

  #follow(now: Snapshot, names: readonly string[], redo: boolean): Pick<Journey, "content" | "companions"> {
    const start = (old: Snapshot): Replacement & { digest: string } => ({
      old,
      content: Content.of(old.bytes),
      digest: old.digest.hex,
    });
    const files = new Map([[this.path, start(now)]]);
    try {
      for (const [taken, name] of names.entries()) {
        const step = readStep(join(this.#folder, name));
        for (const change of [{ ...step, path: this.path }, ...step.companion ? [step.companion] : []]) {
          const { old, content, digest } = files.get(change.path) ??
            start(Snapshot.read(change.path, { toWrite: true }));
          const [from, to] = redo ? [change.before, change.after] : [change.after, change.before];
          if (digest !== from) throw this.#foreignChange(change.path, taken, redo ? "redo" : "undo");
          files.set(change.path, {
            old,
            content: applyDelta(content, redo ? change.forward : change.backward),
            digest: to,
          });
        }
      }
      const [notebook, ...companions] = files.values();
      const isWhole = files.values().every(({ old, content, digest }) => old.digestOfEdited(content).hex === digest);
      if (notebook && isWhole) return { content: notebook.content, companions };
    } catch (error) {
      if (error instanceof NbEditError) throw error;
    }
    throw new NbEditError(
      "history_damaged",
      `Undo is unavailable: the history of ${this.path} is damaged, so nothing was written.`,
      {
        remedy: say`${
          toolCall("diff_notebook")
        } shows what to change back by editing. Later edits can be undone again.`,
      },
    );
  }

  #foreignChange(path: string, stepsTaken: number, verb: string): NbEditError {
    const wayOn = stepsTaken > 0
      ? say`Only ${stepsTaken} step(s) are safe: pass ${argument("steps", stepsTaken)}.`
      : "Edit it instead.";
    return new NbEditError(
      "changed_on_disk",
      `Cannot ${verb}: ${path} was changed on disk by someone else since that edit, and their work would be ` +
        `lost. Nothing was written.`,
      { remedy: wayOn },
    );
  }

  #namesAhead(wanted: number, redo: boolean): string[] {
    const candidates = this.#names().filter((name) => name.endsWith(redo ? ".undone" : ".done"));
    return (redo ? candidates : candidates.reverse()).slice(0, wanted);
  }

  /** `undefined` stands for a damaged step. */
  #headersAhead(wanted: number, redo: boolean): (StepHeader | undefined)[] {
    return this.#namesAhead(wanted, redo).map((name) => {
      try {
        return readStepHeader(join(this.#folder, name));
      } catch {
        return undefined;
      }
    });
  }

  /** Oldest first. */
  #names(): string[] {
    try {
      return Array.from(Deno.readDirSync(this.#folder), ({ name }) => name).filter((name) => STEP_NAME.test(name))
        .sort();
    } catch (error) {
      if (error instanceof Deno.errors.NotFound) return [];
      throw explain(error, `read the undo history in ${this.#root}`);
    }
  }
}
