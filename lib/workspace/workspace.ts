/** All that a tool can do to files. Guards, dry runs, locks, backups and history happen behind it. */
import type { Content } from "../base/content.ts";
import type { Words } from "../base/words.ts";
import type { Json } from "../json/value.ts";
import type { Change } from "../notebook/compare/diff.ts";
import type { Review, ReviewRequest } from "../notebook/compare/review.ts";
import type { Draft } from "../notebook/edit/draft.ts";
import type { Notebook } from "../notebook/model/notebook.ts";
import type { MergeSources } from "../notebook/repair/merge_files.ts";
import type { Picker } from "../notebook/pick/picker.ts";
import type { Vocabulary } from "../notebook/pick/words.ts";
import type { Analysis, Outdated } from "./analysis.ts";
import type { Progress } from "./progress.ts";
import type { Surroundings } from "../formats/format.ts";

/** Where to write, and under which guards. */
export interface WriteRequest {
  /** The notebook or, for some tools, a folder. */
  readonly path: string;
  /** Refuse the write unless the file has this rev. */
  readonly expected_rev?: string;
  /** Return the diff and write nothing. */
  readonly dry_run?: boolean;
}

export interface NotebookFile {
  /** The real path. */
  readonly path: string;
  readonly bytes: Uint8Array;
  readonly rev: string;
  /** Throws, naming the cause, if the bytes are no notebook. */
  readonly open: () => Notebook;
}

/** A notebook that a walk has found. */
export interface FoundNotebook {
  /** As it works in the next call. */
  readonly path: string;
  readonly read: () => NotebookFile;
}

/** What a write has done, in numbers that add up over a folder, such as `replacements`. */
export type Tally = Readonly<Record<string, number>>;

/** A notebook before and after a change; the same object if there is none. */
export interface Rewrite {
  readonly before: Notebook;
  readonly after: Notebook;
  /** For the history. The default is the tool's name. */
  readonly summary?: string;
  readonly tally?: Tally;
  /** A few lines for a folder's reply, which cannot look at the notebook afterwards. */
  readonly details?: readonly string[] | undefined;
  /** Its purpose is to remove something, which then must not live on in a `.bak`. */
  readonly isRemoval?: boolean;
  /** Tells which cell became which, if the change was made in one. */
  readonly draft?: Draft;
  /** The side of a jupytext pair that wins; or `mend` for a repair, which a pair that disagrees must not hold up. */
  readonly pair?: PairSide | "mend";
}

export const PAIR_SIDES = ["script", "notebook"] as const;
export type PairSide = (typeof PAIR_SIDES)[number];

export interface PairPaths {
  readonly notebook: string;
  readonly script: string;
}

/** What a dry run would change in one notebook, and in its script. */
export interface Preview {
  /** Set in a folder. */
  readonly path?: string;
  readonly changes: readonly Change[];
  /** `diff` has the hunks of a unified diff. */
  readonly script?: { readonly path: string; readonly diff: string };
}

export interface Written<Rev = string> {
  /** The file's rev once the call is over. */
  readonly rev: Rev;
  readonly changed: boolean;
  /** The paired script, if it changes too. */
  readonly paired?: string;
  /** Set by a dry run. */
  readonly preview?: Preview;
  readonly outdated?: Outdated;
}

/** What a change gave, and the notebook as it is afterwards. */
export interface Edited<Made> extends Written {
  readonly made: Made;
  readonly notebook: Notebook;
}

export interface FolderWritten {
  /** Those that changed, or would. */
  readonly notebooks:
    readonly (Pick<Written, "rev" | "paired" | "outdated"> & Pick<Rewrite, "details"> & { readonly path: string })[];
  readonly skipped: readonly { readonly path: string; readonly code: string }[];
  /** How many were opened and left as they were. */
  readonly unchanged: number;
  readonly tally: Tally;
  /** Set by a dry run. */
  readonly previews?: readonly Preview[];
}

/** Versions from the history or from git. */
export interface OlderVersions {
  /** For the rest of the call, reads of this notebook or folder give it as it was at `rev`. */
  pin(path: string, rev: string): Promise<void>;
  /** Fetches a version for {@link loaded}, since an edit cannot wait in its midst. */
  load(path: string, rev: string): Promise<void>;
  loaded(path: string, rev: string): NotebookFile;
  /** Finds the two sides of a diff. */
  review(request: ReviewRequest): Promise<Review>;
}

/** The part that reads. An edit in a batch gets no more than this. */
export interface ReadingWorkspace {
  /** The words that `select` knows. */
  readonly vocabulary: Vocabulary;
  readonly analysis: Analysis;
  readonly versions: OlderVersions;
  /** A loop over many notebooks goes through this. */
  readonly progress: Progress;
  /** Whether the path `-` means standard input, as it does on the command line. */
  readonly hasStdin: boolean;
  /** Whether the reply will be text, for which it can pay to find more than was asked for. */
  readonly isForText: boolean;
  /** `count` where replies go to a model, and no limit where they go to a terminal or a program. */
  most(count: number): number;
  warn(words: Words): void;
  /** With tools and arguments named as this caller knows them. */
  spell(words: Words): string;
  /** Unless `isQuiet`, it warns if someone has emptied the file or overwritten our edits. */
  read(path: string, options?: { readonly isQuiet?: boolean }): NotebookFile;
  history(path: string): HistoryListing;
  /** A file that is no notebook, of at most `limit` bytes. `path` is the given one as the system spells it, links unresolved. */
  readBytes(path: string, limit: number): { path: string; bytes: Uint8Array };
  /** Whether there is surely nothing at the path. It is false wherever the caller may not look, and so tells nothing. */
  lacks(path: string): boolean;
  isFolder(path: string): boolean;
  /** Each notebook below a folder, or the one file. `ownOnly` keeps to what a folder write reaches. */
  notebooksIn(path: string, options?: { readonly ownOnly?: boolean }): Iterable<FoundNotebook>;
  /** It warns where `select` matches nothing. */
  picker(notebook: Notebook): Picker;
}

export interface Workspace extends ReadingWorkspace {
  /** `change` runs under the notebook's lock. */
  write<Made extends Rewrite>(args: WriteRequest, change: (file: NotebookFile) => Made): Promise<Edited<Made>>;
  /** Changes every notebook of a folder, or none. `more_paths` are further notebooks or folders, each a write of its own. */
  writeFolder(
    args: WriteRequest & { readonly more_paths?: readonly string[] },
    change: (file: NotebookFile) => Rewrite,
  ): Promise<FolderWritten>;
  /** Replaces any file, with no backup, history or pair, as git wants of its driver. */
  writeBare<Made extends { readonly content: Content }>(
    path: string,
    change: (bytes: Uint8Array) => Made,
  ): Promise<Made>;
  /** The rev is null after a dry run. */
  create(args: WriteRequest, notebook: Notebook): Promise<Written<string | null> & { path: string }>;
  undo(args: WriteRequest, travel: Travel): Promise<Written & { steps: number }>;
  /** Goes to the version with this rev as a new write or, without one, brings back what others' saves took away. */
  restore(args: WriteRequest, rev: string | undefined): Promise<Restored>;
  /** Takes back the last write to this folder, in every notebook or in none. */
  undoFolder(args: WriteRequest, travel: Travel): Promise<FolderWritten>;
  /** Puts a version where `to_rev` reaches it. Returns its rev, or `undefined` if the history is off. */
  keep(version: VersionToKeep): Promise<string | undefined>;
  /** The notebooks at or below a path that are between markers, just as a merge of git's left them. */
  unmergedIn(path: string): Promise<UnmergedNotebook[]>;
  /** Reads a notebook that must have the expected rev. */
  readGuarded(args: WriteRequest): NotebookFile;
  /** How jupytext treats the script, if it pairs it with a notebook that has this metadata. */
  pairing(paths: PairPaths, metadata: Json | undefined): Promise<Surroundings | undefined>;
  /**
   * Writes a new file of this very name, never over another. Returns its real path. A notebook's own pair may be
   * wherever a notebook may.
   */
  saveAs(args: WriteRequest, bytes: Uint8Array, options?: { readonly isPair?: boolean }): Promise<string>;
  /** Writes new files into a folder, all or none. A name that is taken gets a number. Returns their real paths. */
  saveInto(folder: WriteRequest, files: readonly NamedBytes[]): Promise<string[]>;
}

/** A version of the notebook at `path` that the file itself may never have held. */
export interface VersionToKeep {
  readonly path: string;
  readonly bytes: Uint8Array;
  /** What `list_history` says of it. */
  readonly summary: string;
}

export interface UnmergedNotebook extends Pick<NotebookFile, "path" | "rev"> {
  readonly sources: MergeSources;
}

export interface NamedBytes {
  readonly name: string;
  readonly bytes: Uint8Array;
}

export interface Travel {
  readonly steps: number;
  readonly redo: boolean;
}

export interface Restored extends Written {
  /** The revs whose work came back. */
  readonly recovered: readonly string[];
  /** The cells that are left in conflict. */
  readonly conflicts: readonly number[];
}

/** One write in a notebook's history. */
export interface HistoryStep {
  /** The file's rev after it. */
  readonly rev: string;
  /** The rev that it replaced. Where that is not the next older step's, someone else saved in between. */
  readonly before: string;
  /** In ISO 8601. */
  readonly time: string;
  readonly summary: string;
}

/** Each list is newest first. */
export interface HistoryListing {
  readonly rev: string;
  readonly done: readonly HistoryStep[];
  readonly undone: readonly HistoryStep[];
  /** The versions that no step above names, and that can be gone to all the same. */
  readonly kept: readonly Omit<HistoryStep, "before">[];
}
