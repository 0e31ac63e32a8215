/** Finds the notebooks of a folder that differ from a commit's, or between two commits. */
import { asRefusal, unlessRefused } from "../../base/error.ts";
import { hasContent, readBlobs } from "../../git/blobs.ts";
import { type Commit, type CommittedFile, committedNotebooks, rangeOf, workingNotebooks } from "../../git/commits.ts";
import type { Aspect } from "../../notebook/compare/diff.ts";
import {
  compareVersions,
  type NotebookReview,
  type Review,
  type ReviewRequest,
  type SkippedReview,
} from "../../notebook/compare/review.ts";
import { lstatIfPresent } from "../../store/files.ts";
import type { FolderScope } from "../../store/paths.ts";
import {
  commitLabel,
  commitNamed,
  committedFile,
  inBatches,
  isInScope,
  notebooksIn,
  shortId,
  shownPath,
  type VersionSources,
} from "./find.ts";
import type { NotebookFile } from "../workspace.ts";

/** A deleted and an added notebook are one that was renamed if they share so much of their cells. */
const LEAST_SHARED = 0.5;

/** A file of a commit or, with only a path, one on the disk. */
type ListedFile = CommittedFile | { readonly path: string };

interface FilePair {
  readonly older?: CommittedFile;
  readonly newer?: ListedFile;
}

type FileReader = (file: ListedFile) => NotebookFile;

export async function folderReview(sources: VersionSources, request: ReviewRequest): Promise<Review> {
  const { path, rev = "HEAD", ignore } = request;
  const scope = sources.call.reach.scopeOf(path);
  const { start, end } = rangeOf(rev);
  const from = await commitNamed(scope.real, start);
  const to = end === undefined ? undefined : await commitNamed(scope.real, end);
  return {
    path,
    isFolder: true,
    from: commitLabel(from, start),
    to: to && end ? commitLabel(to, end) : "the work tree",
    notebooks: new FolderComparer(sources, scope, ignore).compare(from, to),
  };
}

class FolderComparer {
  constructor(
    private readonly sources: VersionSources,
    private readonly scope: FolderScope,
    private readonly ignore: readonly Aspect[] | undefined,
  ) {}

  /** Without `to`, the newer side is what lies on the disk. */
  async *compare(from: Commit, to: Commit | undefined): AsyncGenerator<NotebookReview | SkippedReview> {
    const pairs = await this.#withRenames(await this.#pairsByPath(from, to));
    pairs.sort((a, b) => pathOf(a) < pathOf(b) ? -1 : 1);
    for (const batch of inBatches(pairs)) {
      const read = await this.#readerOf(batch.flatMap(({ older, newer }) => [older ?? [], newer ?? []].flat()));
      for (const pair of batch) {
        const review = this.#reviewOf(pair, read);
        if (review) yield review;
        await this.sources.call.progress.advance();
      }
    }
  }

  /** Leaves out those whose bytes are the same. */
  async #pairsByPath(from: Commit, to: Commit | undefined): Promise<FilePair[]> {
    const older = new Map((await notebooksIn(this.scope, from)).map((file) => [file.path, file]));
    const listed: (ListedFile & { isLeftOut?: boolean })[] = to
      ? await committedNotebooks(to, this.scope.real)
      : await workingNotebooks(from.top, this.scope.real);
    const newer = new Map<string, ListedFile>();
    for (const file of listed.filter(({ path }) => isInScope(this.scope, path))) {
      if (to || lstatIfPresent(file.path)) newer.set(file.path, file);
      else if (file.isLeftOut) older.delete(file.path);
    }
    const pairs: FilePair[] = [];
    const paths = new Set([...older.keys(), ...newer.keys()]);
    const { progress } = this.sources.call;
    await progress.expect(paths.size);
    for (const path of paths) {
      await progress.checkpoint();
      const pair = { older: older.get(path), newer: newer.get(path) };
      if (await this.#hasSameBytes(pair)) await progress.advance();
      else pairs.push(pair);
    }
    return pairs;
  }

  async #hasSameBytes({ older, newer }: FilePair): Promise<boolean> {
    if (!older || !newer) return false;
    if ("blob" in newer) return newer.blob === older.blob;
    const file = unlessRefused(() => this.#fromDisk(newer.path));
    return file !== undefined && await hasContent(older, file.bytes);
  }

  async #withRenames(pairs: FilePair[]): Promise<FilePair[]> {
    const deleted = pairs.flatMap(({ older, newer }) => older && !newer ? older : []);
    const added = pairs.flatMap(({ older, newer }) => newer && !older ? newer : []);
    if (deleted.length === 0 || added.length === 0) return pairs;
    const unpaired = await this.#cellsOf(deleted);
    const result = pairs.filter(({ older, newer }) => older && newer);
    for (const [newer, cells] of await this.#cellsOf(added)) {
      let [older, mostShared]: [CommittedFile | undefined, number] = [undefined, 0];
      for (const [candidate, oldCells] of unpaired) {
        const shared = cells.intersection(oldCells).size / Math.max(cells.size, oldCells.size);
        if (shared >= LEAST_SHARED && shared > mostShared) [older, mostShared] = [candidate, shared];
      }
      if (older) unpaired.delete(older);
      result.push({ older, newer });
    }
    return [...result, ...Array.from(unpaired.keys(), (older) => ({ older }))];
  }

  /** The handles of each file's cells; none if it does not open. */
  async #cellsOf<File extends ListedFile>(files: readonly File[]): Promise<Map<File, Set<string>>> {
    const cells = new Map<File, Set<string>>();
    for (const batch of inBatches(files)) {
      const read = await this.#readerOf(batch);
      for (const file of batch) {
        await this.sources.call.progress.checkpoint();
        cells.set(file, new Set(unlessRefused(() => read(file).open().cells.map(({ handle }) => handle))));
      }
    }
    return cells;
  }

  async #readerOf(files: readonly ListedFile[]): Promise<FileReader> {
    const blobs = await readBlobs(files.filter((file) => "blob" in file));
    return (file) => "blob" in file ? committedFile(file, blobs.get(file)!) : this.#fromDisk(file.path);
  }

  /** `undefined` if only the file's spelling differs, as with other line ends, or only what is to be ignored. */
  #reviewOf(pair: FilePair, read: FileReader): NotebookReview | SkippedReview | undefined {
    const { older, newer } = pair;
    const path = shownPath(this.scope, pathOf(pair));
    try {
      const comparison = compareVersions(older && read(older).open(), newer && read(newer).open(), this.ignore);
      const status = !older ? "added" : !newer ? "deleted" : older.path === newer.path ? "changed" : "renamed";
      const differs = comparison.ownChanges.length > 0 || comparison.pairs.some(({ changes }) => changes.length > 0);
      if (status === "changed" && !differs) return undefined;
      const nameOf = (file: ListedFile | undefined) =>
        file && { path: shownPath(this.scope, file.path), ...("commit" in file && { rev: shortId(file.commit) }) };
      return { path, status, older: nameOf(older), newer: nameOf(newer), comparison };
    } catch (error) {
      return { path, error: asRefusal(error) };
    }
  }

  #fromDisk(path: string): NotebookFile {
    return this.sources.inPassing().read(path, { isQuiet: true });
  }
}

function pathOf({ older, newer }: FilePair): string {
  return (newer ?? older)!.path;
}
