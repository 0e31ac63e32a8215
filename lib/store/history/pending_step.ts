import { dirname } from "node:path";
import { attempt, removeIfPresent } from "../files.ts";
import { fatesOf, settle } from "./fates.ts";
import { noteLastVersion } from "./renames.ts";
import type { CopyFile, FolderListing, StepFile, StepState } from "./step_folder.ts";
import type { DiskUse } from "./sweep.ts";

interface StepEffects {
  /** With the step and its copies. */
  readonly listing: FolderListing;
  readonly fates: Map<StepFile, StepState>;
  /** Those that the step's own base makes needless. */
  readonly oldBases: readonly CopyFile[];
  /** The digest that the notebook has afterwards, if the step is about the notebook's own file. */
  readonly left: string | undefined;
}

/** A step that is on disk ahead of its write, so that no kill leaves a write that cannot be undone. It holds no content. */
export class PendingStep {
  constructor(readonly folder: string, readonly use: DiskUse, readonly effects: StepEffects) {}

  get root(): string {
    return dirname(this.folder);
  }

  /** The write was made. */
  confirm(): void {
    const { listing, fates, oldBases, left } = this.effects;
    settle(this.folder, listing, fates);
    for (const { path } of oldBases) attempt(() => removeIfPresent(path));
    if (left !== undefined) noteLastVersion(this.folder, left);
  }

  /** The write was not made. */
  withdraw(): void {
    const { listing } = this.effects;
    settle(this.folder, listing, fatesOf(listing.steps, undefined));
    if (listing.steps.length === 1) attempt(() => Deno.removeSync(this.folder));
  }
}
