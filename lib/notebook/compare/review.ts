/** What the diff's reply and the review page both show. */
import type { NbEditError } from "../../base/error.ts";
import { Notebook } from "../model/notebook.ts";
import { type Aspect, compareNotebooks, type Comparison } from "./diff.ts";

/** A version of a notebook, as a read would name it. */
export interface VersionName {
  readonly path: string;
  /** Absent for the file as it is. */
  readonly rev?: string;
}

export type ReviewStatus = "changed" | "added" | "deleted" | "renamed";

export interface NotebookReview {
  readonly path: string;
  readonly status: ReviewStatus;
  /** Each is absent where there is no such version, or no call can read it again. */
  readonly older: VersionName | undefined;
  readonly newer: VersionName | undefined;
  readonly comparison: Comparison;
}

/** A notebook of a folder, of which a version does not open. */
export interface SkippedReview {
  readonly path: string;
  readonly error: NbEditError;
}

export interface Review {
  /** The notebook or the folder, as it was given. */
  readonly path: string;
  readonly isFolder: boolean;
  /** The two sides in words, such as `main (1a2b3c4d5e)`. */
  readonly from: string;
  readonly to: string;
  /** A rev that names these two sides also after later edits, if there is one. */
  readonly lastingRev?: string;
  /** One after the other, so that a large folder is never in memory at once. */
  readonly notebooks: AsyncIterable<NotebookReview | SkippedReview> | Iterable<NotebookReview>;
}

/** What to compare. */
export interface ReviewRequest {
  /** A notebook or a folder. */
  readonly path: string;
  /** The older notebook. */
  readonly other?: string;
  /** An older version, from the history or from git, in place of `other`. `A..B` names both sides. */
  readonly rev?: string;
  /** What to leave out. */
  readonly ignore?: readonly Aspect[];
}

/** A notebook that was added or deleted is compared with an empty one, and then only its cells are told. */
export function compareVersions(
  older: Notebook | undefined,
  newer: Notebook | undefined,
  ignore: readonly Aspect[] | undefined,
): Comparison {
  const comparison = compareNotebooks(older ?? Notebook.empty(), newer ?? Notebook.empty(), ignore);
  return older && newer ? comparison : { ...comparison, ownChanges: [] };
}
