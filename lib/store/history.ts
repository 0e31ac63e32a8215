import { join } from "node:path";
import { Content } from "../base/content.ts";
import { NbEditError } from "../base/error.ts";
import { argument, say, toolCall } from "../base/words.ts";
import { applyDelta, deltasBetween } from "./delta.ts";
import { hashedName } from "./digest.ts";
import { attempt } from "./files.ts";
import { chargeStep, MAX_HISTORY_BYTES } from "./history_budget.ts";
import type { Snapshot } from "./snapshot.ts";
import { readStep, writeStep } from "./step_file.ts";
import { explain } from "./system_errors.ts";

export const MAX_STEPS = 50;
const STEP_NAME = /^\d{10}\.(done|undone)$/;

/** A way through the history that has been checked but not taken. */
export interface Journey {
  readonly steps: number;
  readonly content: Content;
  /** To be called once the content is on disk. */
  readonly settle: () => void;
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
  record(old: Snapshot, content: Content, digest: string): void {
    const names = this.#names();
    if (names.length === 0) Deno.mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    const kept = new Set(names.filter((name) => name.endsWith(".done")).slice(1 - MAX_STEPS));
    for (const name of names) if (!kept.has(name)) Deno.removeSync(join(this.#folder, name), { recursive: true });

    const number = parseInt(names.at(-1) ?? "0") + 1;
    const path = join(this.#folder, `${String(number).padStart(10, "0")}.done`);
    try {
      const size = writeStep(path, { before: old.digest.hex, after: digest, ...deltasBetween(old.bytes, content) });
      attempt(() => chargeStep(this.#root, path, size, this.limit));
    } catch (error) {
      attempt(() => Deno.removeSync(path));
      throw error;
    }
  }

  /** The content `wanted` steps back or, with `redo`, forward from `now`; fewer if the history has fewer. */
  plan(now: Snapshot, wanted: number, redo: boolean): Journey {
    const verb = redo ? "redo" : "undo";
    const candidates = this.#names().filter((name) => name.endsWith(redo ? ".undone" : ".done"));
    const names = (redo ? candidates : candidates.reverse()).slice(0, wanted);
    if (names.length === 0) {
      throw new NbEditError(
        `nothing_to_${verb}`,
        `Nothing to ${verb}: the history has no ${redo ? "undone " : ""}edit of ${this.path}. ` +
          "It holds only nb-edit's own last writes; make any other change by editing.",
      );
    }
    const content = this.#follow(now, names, redo);
    const settle = (): void => {
      for (const name of names) {
        const renamed = name.replace(/\w+$/, redo ? "done" : "undone");
        Deno.renameSync(join(this.#folder, name), join(this.#folder, renamed));
      }
    };
    return { steps: names.length, content, settle };
  }

  #follow(now: Snapshot, names: readonly string[], redo: boolean): Content {
    let content = Content.of(now.bytes);
    let digest = now.digest.hex;
    try {
      for (const [taken, name] of names.entries()) {
        const step = readStep(join(this.#folder, name));
        if (digest !== (redo ? step.before : step.after)) throw this.#foreignChange(taken, redo ? "redo" : "undo");
        content = applyDelta(content, redo ? step.forward : step.backward);
        digest = redo ? step.after : step.before;
      }
      if (now.digestOfEdited(content).hex === digest) return content;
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

  #foreignChange(stepsTaken: number, verb: string): NbEditError {
    const wayOn = stepsTaken > 0
      ? say`Only ${stepsTaken} step(s) are safe: pass ${argument("steps", stepsTaken)}.`
      : "Edit it instead.";
    return new NbEditError(
      "changed_on_disk",
      `Cannot ${verb}: ${this.path} was changed on disk by someone else since that edit, and their work would be ` +
        `lost. Nothing was written.`,
      { remedy: wayOn },
    );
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
