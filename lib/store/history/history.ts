import { readCopy } from "../copies.ts";
import { ifReachable } from "../files.ts";
import { fatesOf, type TakenStep } from "./fates.ts";
import { readStepHeader, type StepHeader } from "./step_file.ts";
import { type FolderListing, isPending, listStepFolder, type StepFile, type StepState } from "./step_folder.ts";

/** Something that we did to the notebook. Where its `before` is not the last one's `after`, someone else saved. */
export interface HistoryEvent extends StepHeader {
  readonly state: StepState;
}

/** Stands for the folder of a history where there is no state folder yet. */
export const NO_FOLDER = "";

/** One notebook's steps, as they were when the folder was listed. */
export class History {
  /** The files as they are named. */
  readonly listing: FolderListing;
  /** What each file comes to be, if a crash has left a step pending. */
  readonly fates: Map<StepFile, StepState>;
  /** Oldest first, each with that state. */
  readonly steps: readonly StepFile[];
  /** The steps with a lower number are those of an earlier notebook. */
  readonly createdAt: number;
  readonly #headers = new Map<string, StepHeader | undefined>();

  /** A folder that cannot be reached has no steps. */
  constructor(readonly folder: string, readonly notebookPath?: string) {
    this.listing = (folder !== NO_FOLDER && ifReachable(() => listStepFolder(folder))) || { steps: [], copies: [] };
    const pending = this.listing.steps.find(isPending);
    this.fates = fatesOf(this.listing.steps, pending && this.#takenBy(pending));
    this.steps = Array.from(this.fates, ([step, state]) => ({ ...step, state }));
    this.createdAt = this.steps.findLast(({ state }) => state === "created")?.number ?? 0;
  }

  /** The writes in the order in which undo takes them. */
  get done(): StepFile[] {
    return this.steps.filter(({ state }) => state === "done").reverse();
  }

  /** The writes in the order in which redo takes them. */
  get undone(): StepFile[] {
    return this.steps.filter(({ state }) => state === "undone");
  }

  /** The newest step, if its write took effect but was killed before its end. */
  get interrupted(): StepFile | undefined {
    const pending = this.listing.steps.find(isPending);
    return pending && this.fates.has(pending) ? pending : undefined;
  }

  /** Of all steps that are sound, oldest first, those of an earlier notebook at this path too. */
  get headers(): StepHeader[] {
    return this.steps.flatMap((step) => this.headerOf(step) ?? []);
  }

  /** `undefined` if the step is damaged. */
  headerOf({ path }: StepFile): StepHeader | undefined {
    if (!this.#headers.has(path)) this.#headers.set(path, readStepHeader(path));
    return this.#headers.get(path);
  }

  /** Newest first, back to the notebook's creation or to a damaged step. */
  *events(): Generator<HistoryEvent> {
    const undo = this.unrecordedUndo();
    if (undo) yield undo;
    for (const step of this.steps.toReversed()) {
      if (step.state === "kept") continue;
      const header = step.number >= this.createdAt && this.headerOf(step);
      if (!header) return;
      yield { ...header, state: step.state };
    }
  }

  /** Its `after` is the version that we last left. */
  get lastEvent(): HistoryEvent | undefined {
    return this.events().next().value;
  }

  /** Earlier releases wrote no step for an undo, which shows in that the newest step is undone. */
  unrecordedUndo(): HistoryEvent | undefined {
    const newest = this.steps.findLast(({ state }) => state !== "kept");
    if (newest?.state !== "undone") return undefined;
    const [before, after] = [this.headerOf(newest)?.after, this.headerOf(this.undone[0]!)?.before];
    if (before === undefined || after === undefined) return undefined;
    return { state: "travel", kind: "undo", before, after, backward: [], forward: [] };
  }

  /** The notebook tells whether the swap came before the crash. If someone has saved it since, the step is kept. */
  #takenBy(pending: StepFile): TakenStep | undefined {
    const header = this.headerOf(pending);
    if (!header) return undefined;
    const path = header.path ?? this.notebookPath;
    const now = path === undefined ? undefined : readCopy(path)?.digest.hex;
    if (pending.state === "undoing") return now === header.before ? { lastDone: pending.number - 1 } : undefined;
    if (pending.state === "redoing") return now === header.after ? { lastDone: pending.number } : undefined;
    if (now === header.after) return header;
    return now === undefined || now === header.before ? undefined : header;
  }
}
