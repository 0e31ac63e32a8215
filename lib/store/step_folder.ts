/**
 * One notebook's steps: numbered files, each `.done` or `.undone`. While the notebook is being replaced, one step is
 * `.doing`, `.undoing` or `.redoing`. If a crash leaves it so, the notebook's digest tells which way it went.
 * @module
 */
import { sep } from "node:path";
import { whileBusy } from "./busy.ts";
import { attempt, namesIn } from "./files.ts";
import type { Pieces } from "./pieces.ts";
import { Snapshot } from "./snapshot.ts";
import { readStepHeader, writeStep } from "./step_file.ts";
import { explain } from "./system_errors.ts";

export const MAX_STEPS = 50;
const ENTRY_NAME = /^(\d{10})\.(done|undone|doing|undoing|redoing|created)$/;

/** `created` is an empty file: a new notebook was made at this path, and the steps before it are an earlier one's. */
type State = "done" | "undone" | "doing" | "undoing" | "redoing" | "created";

export interface Entry {
  readonly number: number;
  readonly state: State;
  readonly path: string;
}

export interface Steps {
  /** Each list is in the order in which undo, or redo, takes it. */
  readonly done: readonly Entry[];
  readonly undone: readonly Entry[];
  /** The steps with a lower number are those of an earlier notebook. */
  readonly createdAt: number;
}

/** To be called once the notebook has been replaced, or that has failed. */
export type Conclude = (outcome: "written" | "failed") => void;

/** Whoever changes the folder holds the notebook's lock. An object serves one call, and lists the folder once. */
export class StepFolder {
  #listed: Entry[] | undefined;

  constructor(readonly path: string, readonly notebookPath: string) {}

  steps(): Steps {
    const entries = this.#entries();
    const fates = fatesOf(entries, this.#wasWritten(entries));
    const having = (state: State): Entry[] => entries.filter((entry) => fates.get(entry) === state);
    return { done: having("done").reverse(), undone: having("undone"), createdAt: having("created")[0]?.number ?? 0 };
  }

  /** Writes a step that is about to be taken. Taking it forgets what could have been redone. */
  beginNew(encoded: Pieces): { readonly isFirst: boolean; readonly conclude: Conclude } {
    const entries = this.#tidy();
    const step = this.#entry((entries.at(-1)?.number ?? 0) + 1, "doing");
    try {
      // Another process's sweep may have removed the folder since it was listed.
      Deno.mkdirSync(this.path, { recursive: true, mode: 0o700 });
      writeStep(step.path, encoded);
    } catch (error) {
      attempt(() => Deno.removeSync(step.path));
      throw error;
    }
    return {
      isFirst: entries.length === 0,
      conclude: (outcome) => this.#settle([...entries, step], outcome === "written"),
    };
  }

  /** Marks the way up to the step numbered `farthest` as about to be taken. */
  beginTravel(farthest: number, state: "undoing" | "redoing"): Conclude {
    const entries = this.#tidy().map((entry) => entry.number === farthest ? this.#rename(entry, state) : entry);
    return (outcome) => this.#settle(entries, outcome === "written");
  }

  markCreated(): void {
    const entries = this.#tidy();
    const last = entries.at(-1);
    if (!last) return;
    Deno.writeTextFileSync(this.#entry(last.number + 1, "created").path, "", { mode: 0o600 });
    for (const { state, path } of entries) if (state === "created") Deno.removeSync(path);
  }

  /** Comes before each change, and concludes what a crash left open. */
  #tidy(): Entry[] {
    const entries = this.#entries();
    this.#listed = undefined;
    if (!entries.some(isUnderWay)) return entries;
    this.#settle(entries, this.#wasWritten(entries));
    return this.#list();
  }

  #settle(entries: readonly Entry[], wasWritten: boolean): void {
    this.#listed = undefined;
    const fates = fatesOf(entries, wasWritten);
    // The step under way comes last, so that a crash in between leaves the same fates to be found again.
    for (const entry of entries.toSorted((a, b) => Number(isUnderWay(a)) - Number(isUnderWay(b)))) {
      const fate = fates.get(entry);
      if (fate === undefined) attempt(() => Deno.removeSync(entry.path, { recursive: true }));
      else if (fate !== entry.state) this.#rename(entry, fate);
    }
  }

  #wasWritten(entries: readonly Entry[]): boolean {
    const step = entries.find(isUnderWay);
    if (!step) return false;
    try {
      const { before, after } = readStepHeader(step.path);
      return Snapshot.read(this.notebookPath).digest.hex === (step.state === "undoing" ? before : after);
    } catch {
      return false;
    }
  }

  #rename({ number, path }: Entry, state: State): Entry {
    const renamed = this.#entry(number, state);
    whileBusy(() => Deno.renameSync(path, renamed.path));
    return renamed;
  }

  #entry(number: number, state: State): Entry {
    return { number, state, path: `${this.path}${sep}${String(number).padStart(10, "0")}.${state}` };
  }

  #entries(): Entry[] {
    return this.#listed ??= this.#list();
  }

  /** Oldest first. */
  #list(): Entry[] {
    try {
      return namesIn(this.path).sort().flatMap((name) => {
        const [, number, state] = ENTRY_NAME.exec(name) ?? [];
        return number ? { number: Number(number), state: state as State, path: this.path + sep + name } : [];
      });
    } catch (error) {
      throw explain(error, `read the undo history in ${this.path}`);
    }
  }
}

function isUnderWay({ state }: Entry): boolean {
  return state.endsWith("doing");
}

/** The state that each entry comes to have. One that is to go has none. */
function fatesOf(entries: readonly Entry[], wasWritten: boolean): Map<Entry, State> {
  const fates = new Map(entries.map((entry) => [entry, entry.state]));
  const step = entries.find(isUnderWay);
  if (!step) return fates;
  const steps = entries.filter(({ state }) => state !== "created");
  if (!wasWritten) {
    if (step.state === "doing") fates.delete(step);
    else fates.set(step, step.state === "undoing" ? "done" : "undone");
  } else if (step.state === "doing") {
    const kept = new Set(steps.filter(({ state }) => state === "done").slice(1 - MAX_STEPS));
    for (const entry of steps) if (!kept.has(entry)) fates.delete(entry);
    fates.set(step, "done");
  } else {
    const lastDone = step.state === "undoing" ? step.number - 1 : step.number;
    for (const entry of steps) fates.set(entry, entry.number <= lastDone ? "done" : "undone");
  }
  return fates;
}
