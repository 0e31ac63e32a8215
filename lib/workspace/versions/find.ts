/** A notebook or a folder as it was at a rev: one of the undo history, or one of git's. */
import { relative, sep } from "node:path";
import { asRefusal, badArgument, NbEditError, unlessRefused } from "../../base/error.ts";
import { argument, say } from "../../base/words.ts";
import { holdsNotebook, notANotebook } from "../../formats/other_file.ts";
import { readBlobs } from "../../git/blobs.ts";
import { type Commit, type CommittedFile, committedNotebooks, rangeOf, resolveRev } from "../../git/commits.ts";
import { workTreeOf } from "../../git/work_tree.ts";
import { sha256 } from "../../store/digest.ts";
import { type FolderScope, isFolder, isNotebookName, pathBelow } from "../../store/paths.ts";
import { quote } from "../../text/excerpts.ts";
import type { Call } from "../call.ts";
import { versionByRev } from "../timeline/revisions.ts";
import type { Timeline } from "../timeline/timeline.ts";
import { notebookFile } from "../notebook_file.ts";
import type { FoundNotebook, NotebookFile, ReadingWorkspace } from "../workspace.ts";

const HISTORY_REV = /^[0-9a-f]{12}$/i;
/** Not 12, so that a commit's id is never taken for a rev of the history. */
const COMMIT_DIGITS = 10;
const MOST_FOLDER_BYTES = 2 ** 29;
/** So many files are asked of one git. */
const FILES_A_BATCH = 25;

/** Where the versions come from. */
export interface VersionSources extends Pick<ReadingWorkspace, "read" | "isFolder"> {
  readonly call: Call;
  timelineOf(path: string, options: { readonly isQuiet: boolean }): Timeline;
  /** For one of a folder's many notebooks. */
  inPassing(): Pick<ReadingWorkspace, "read">;
}

export interface OlderVersion {
  /** `undefined` if the commit has no such file. */
  readonly file: NotebookFile | undefined;
  /** Names this version also after later edits and commits. */
  readonly rev: string;
  readonly label: string;
}

/** The history is asked first, and git only if the path lies in a work tree. */
export async function versionAt(sources: VersionSources, given: string, rev: string): Promise<OlderVersion> {
  if (given === "-") throw badArgument("Standard input has no older versions.", "Name the notebook's file.");
  const path = sources.call.reach.resolve(given);
  const top = workTreeOf(path);
  if (top && !HISTORY_REV.test(rev)) return await committedVersion(await commitNamed(path, rev), path, rev);
  try {
    const file = fromHistory(sources, given, rev);
    return { file, rev: file.rev, label: `rev ${file.rev}` };
  } catch (error) {
    const refusal = asRefusal(error);
    if (!HISTORY_REV.test(rev)) throw refusal.within(`${path} is in no git repository. `, "rev_not_found");
    const commit = top && await resolveRev(top, rev).catch((failure) => void asRefusal(failure));
    if (!commit) throw refusal;
    return await committedVersion(commit, path, rev);
  }
}

/** For a read, which needs one version, and a file in it. */
export async function notebookAt(sources: VersionSources, given: string, rev: string): Promise<NotebookFile> {
  const { file, label } = await versionAt(sources, given, oneVersion(rev));
  if (file) return file;
  throw new NbEditError("not_found", `${given} is not in ${label}.`, {
    remedy: "Check the path, and the name that the notebook had then.",
  });
}

export async function folderAt(sources: VersionSources, given: string, rev: string): Promise<FoundNotebook[]> {
  const scope = sources.call.reach.scopeOf(given);
  const files = await notebooksIn(scope, await commitNamed(scope.real, oneVersion(rev)));
  const found: FoundNotebook[] = [];
  let size = 0;
  for (const batch of inBatches(files)) {
    await sources.call.progress.checkpoint();
    for (const [file, bytes] of await readBlobs(batch)) {
      found.push({ path: shownPath(scope, file.path), read: () => committedFile(file, bytes) });
      size += bytes.length;
    }
    if (size > MOST_FOLDER_BYTES) {
      throw new NbEditError("too_large", `At ${rev}, the notebooks in ${given} are over the limit of 512 MiB in all.`, {
        remedy: "Name a folder further down.",
      });
    }
  }
  return found;
}

export function* inBatches<Item>(items: readonly Item[]): Generator<Item[]> {
  for (let at = 0; at < items.length; at += FILES_A_BATCH) yield items.slice(at, at + FILES_A_BATCH);
}

/** A misspelt folder must not pass for one in which nothing has changed. */
export async function notebooksIn(scope: FolderScope, commit: Commit): Promise<CommittedFile[]> {
  const folder = scope.real;
  const files = await committedNotebooks(commit, folder);
  if (files.length > 0 || isFolder(folder)) return files.filter(({ path }) => isInScope(scope, path));
  throw new NbEditError("not_found", `${folder} is neither on the disk nor in commit ${shortId(commit)}.`, {
    remedy: "Check the path. A notebook's ends in .ipynb.",
  });
}

export function isInScope({ real, glob }: FolderScope, path: string): boolean {
  return glob?.matches(relative(real, path).replaceAll(sep, "/")) ?? true;
}

/** As the path works in the next call. */
export function shownPath({ real, shown }: FolderScope, path: string): string {
  return pathBelow(shown, relative(real, path));
}

/** In the repository that the real path lies in. */
export async function commitNamed(path: string, rev: string): Promise<Commit> {
  const top = workTreeOf(path);
  if (!top) {
    throw new NbEditError("rev_not_found", `${path} is in no git repository, so as a folder it has no versions.`, {
      remedy: "Name one notebook.",
    });
  }
  const commit = await resolveRev(top, rev);
  if (commit) return commit;
  throw new NbEditError("rev_not_found", `The repository at ${top} has no commit ${quote(rev)}.`, {
    remedy: "Give a branch, a tag or a commit, such as HEAD~2, or main... for where this branch left main. " +
      "A shallow clone lacks older commits.",
  });
}

export function shortId({ id }: Commit): string {
  return id.slice(0, COMMIT_DIGITS);
}

export function commitLabel(commit: Commit, rev: string): string {
  return commit.id.startsWith(rev) ? `commit ${shortId(commit)}` : `${rev} (${shortId(commit)})`;
}

export function committedFile({ path, commit }: CommittedFile, bytes: Uint8Array): NotebookFile {
  if (!isNotebookName(path) && !holdsNotebook(bytes)) throw notANotebook(path, bytes, () => false);
  return notebookFile({ path: `${path} at ${shortId(commit)}`, bytes, digest: sha256(bytes) });
}

function fromHistory(sources: VersionSources, given: string, rev: string): NotebookFile {
  const present = unlessRefused(() => sources.read(given, { isQuiet: true }));
  if (present?.rev === rev) return present;
  const timeline = sources.timelineOf(given, { isQuiet: true });
  const { digest, content } = versionByRev(timeline, rev);
  return notebookFile({ path: timeline.path, bytes: content.joined(), digest });
}

async function committedVersion(commit: Commit, path: string, rev: string): Promise<OlderVersion> {
  // On macOS, git composes the accents in a name, and the disk may not.
  const files = (await committedNotebooks(commit, path)).filter((file) => file.path.normalize() === path.normalize());
  const [found] = await readBlobs(files);
  return { file: found && committedFile(...found), rev: shortId(commit), label: commitLabel(commit, rev) };
}

function oneVersion(rev: string): string {
  const { start, end } = rangeOf(rev);
  if (end === undefined || start === rev) return start;
  throw badArgument(say`${argument("rev", rev)} names two versions, and a read takes one.`);
}
