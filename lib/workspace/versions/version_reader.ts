import { badArgument } from "../../base/error.ts";
import { argument, say } from "../../base/words.ts";
import { workTreeOf } from "../../git/work_tree.ts";
import type { Review, ReviewRequest } from "../../notebook/compare/review.ts";
import { lstatIfPresent } from "../../store/files.ts";
import { isNotebookName } from "../../store/paths.ts";
import type { FoundNotebook, NotebookFile, OlderVersions } from "../workspace.ts";
import { folderAt, notebookAt, type VersionSources } from "./find.ts";
import { folderReview } from "./folder_review.ts";
import { notebookReview } from "./notebook_review.ts";

/** What a call's path stands for once it has a rev. */
export interface PinnedVersion {
  readonly file?: NotebookFile;
  readonly notebooks?: readonly FoundNotebook[];
}

/** One call's way to older versions. Git is asked ahead of time, so that reads and edits need not wait in their midst. */
export class VersionReader implements OlderVersions {
  readonly #pinned = new Map<string, PinnedVersion>();
  readonly #loaded = new Map<string, NotebookFile>();

  constructor(private readonly sources: VersionSources) {}

  pinnedAt(given: string): PinnedVersion | undefined {
    return this.#pinned.get(given);
  }

  async pin(given: string, rev: string): Promise<void> {
    const version = this.#isOrWasFolder(given)
      ? { notebooks: await folderAt(this.sources, given, rev) }
      : { file: await notebookAt(this.sources, given, rev) };
    this.#pinned.set(given, version);
  }

  async load(given: string, rev: string): Promise<void> {
    const key = keyOf(given, rev);
    if (!this.#loaded.has(key)) this.#loaded.set(key, await notebookAt(this.sources, given, rev));
  }

  loaded(given: string, rev: string): NotebookFile {
    return this.#loaded.get(keyOf(given, rev))!;
  }

  review(request: ReviewRequest): Promise<Review> {
    if (!this.#isOrWasFolder(request.path)) return notebookReview(this.sources, request);
    if (request.other === undefined) return folderReview(this.sources, request);
    throw badArgument(say`${argument("other")} goes with one notebook, and ${request.path} is none.`, "Give its path.");
  }

  /** In a repository, a path that is gone and has no extension of a notebook's can only have been a folder. */
  #isOrWasFolder(given: string): boolean {
    if (given === "-") return false;
    const path = this.sources.call.reach.resolve(given);
    return this.sources.isFolder(given) || (!isNotebookName(path) && !lstatIfPresent(path) && !!workTreeOf(path));
  }
}

function keyOf(given: string, rev: string): string {
  return JSON.stringify([given, rev]);
}
