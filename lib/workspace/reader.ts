import { Content } from "../base/content.ts";
import { asRefusal, NbEditError, toNbEditError, unlessRefused } from "../base/error.ts";
import { spell, type Words } from "../base/words.ts";
import { holdsNotebook, notANotebook } from "../formats/other_file.ts";
import { isBlankFile, type Notebook } from "../notebook/model/notebook.ts";
import { Picker } from "../notebook/pick/picker.ts";
import { BASIC_WORDS, type Vocabulary } from "../notebook/pick/words.ts";
import { noMoreOpenThan } from "../store/access.ts";
import { sha256 } from "../store/digest.ts";
import { isTaken } from "../store/files.ts";
import { Locks } from "../store/lock.ts";
import { type Found, isNotebookName, isSurelyAbsent, THIS_PLATFORM, toNativePath } from "../store/paths.ts";
import { checkFile, readSmallFile, Snapshot } from "../store/snapshot.ts";
import { quote } from "../text/excerpts.ts";
import { Analysis } from "./analysis.ts";
import { type Known, NO_CACHE } from "./cache.ts";
import type { Call } from "./call.ts";
import { notebookFile } from "./notebook_file.ts";
import type { Progress } from "./progress.ts";
import { earlierVersionsOf } from "./timeline/earlier_versions.ts";
import { cellOfOldHandle } from "./timeline/handles.ts";
import { overwriteWarning } from "./timeline/overwrite.ts";
import { checkHistoryOn, listHistory } from "./timeline/revisions.ts";
import { type PresentFile, Timeline } from "./timeline/timeline.ts";
import { emptyFileWarning, wayBack, withWayBack } from "./timeline/wreck.ts";
import { VersionReader } from "./versions/version_reader.ts";
import type { FoundNotebook, HistoryListing, NotebookFile, ReadingWorkspace, WriteRequest } from "./workspace.ts";

/** A notebook as it was read, with its past. */
export interface Loaded extends PresentFile {
  readonly timeline: Timeline;
}

export interface LoadOptions {
  /** Refuse a file that we may not change. */
  readonly toWrite?: boolean;
  /** Say nothing of what others have done to the file. */
  readonly isQuiet?: boolean;
}

/** The reading half of one call's workspace. */
export class Reader implements ReadingWorkspace {
  readonly warnings: Words[] = [];
  readonly analysis: Analysis;
  readonly vocabulary: Vocabulary;
  readonly versions: VersionReader = new VersionReader(this);
  /** A call sees one version of each file that it only reads, however many of its edits name it. */
  readonly #read = new Map<string, NotebookFile>();
  /** The locks that the call's write has taken. */
  readonly locks: Locks;
  #modeOfCopies: number | undefined;

  constructor(readonly call: Call, locks?: Locks) {
    this.locks = locks ?? new Locks({ signal: call.caller.signal, warn: (warning) => this.warnOnce(warning) });
    const options = { isAutomatic: call.settings.analysis ?? true, isForText: call.isForText };
    this.analysis = new Analysis(call.analyzer, options, (words) => this.warn(words));
    this.vocabulary = new Map([...BASIC_WORDS, ...this.analysis.words]);
  }

  get progress(): Progress {
    return this.call.progress;
  }

  get hasStdin(): boolean {
    return this.call.caller.readStdin !== undefined;
  }

  get isForText(): boolean {
    return this.call.isForText;
  }

  most(count: number): number {
    return this.call.caller.isBounded ? count : Infinity;
  }

  warn(words: Words): void {
    this.warnings.push(words);
  }

  warnOnce(warning: string): void {
    if (!this.warnings.includes(warning)) this.warn(warning);
  }

  spell(words: Words): string {
    return spell(words, this.call.caller.dialect);
  }

  picker(notebook: Notebook): Picker {
    return new Picker(notebook, { vocabulary: this.vocabulary, onNoMatch: (words) => this.warn(words) });
  }

  read(given: string, options?: Pick<LoadOptions, "isQuiet">): NotebookFile {
    const pinned = this.versions.pinnedAt(given)?.file;
    if (pinned) return pinned;
    const { readStdin } = this.call.caller;
    if (given === "-" && readStdin) {
      const bytes = readStdin();
      return notebookFile({ path: "standard input", bytes, digest: sha256(bytes) });
    }
    const file = this.#read.get(given) ?? this.load(this.call.reach.resolve(given), options).file;
    this.#read.set(given, file);
    return file;
  }

  history(given: string): HistoryListing {
    const timeline = this.timelineOf(given);
    if (!timeline.now) this.warn([`${timeline.path} is gone. `, wayBack(timeline, this.call.settings) ?? ""]);
    return listHistory(timeline);
  }

  readBytes(given: string, limit: number): { path: string; bytes: Uint8Array } {
    const { info, bytes } = readSmallFile(this.call.reach.resolveOther(given), limit);
    this.#noteSource(info);
    return { path: toNativePath(given, THIS_PLATFORM), bytes };
  }

  lacks(given: string): boolean {
    const path = unlessRefused(() => this.call.reach.resolveOther(given));
    return path !== undefined && isSurelyAbsent(path);
  }

  isFolder(given: string): boolean {
    const pinned = this.versions.pinnedAt(given);
    if (pinned) return pinned.notebooks !== undefined;
    const { reach } = this.call;
    if (given === "-" || !reach.namesMany(given)) return false;
    // A deleted notebook's name stays its own, so that it can be brought back.
    return !reach.scopeOf(given).glob || !Timeline.ofDeleted(this.call, reach.resolve(given));
  }

  *notebooksIn(given: string, options?: { readonly ownOnly?: boolean }): Generator<FoundNotebook> {
    const pinned = this.versions.pinnedAt(given)?.notebooks;
    if (pinned) return yield* pinned;
    const isFolder = this.isFolder(given);
    const found: Iterable<Pick<Found, "path" | "error">> = isFolder
      ? this.call.reach.notebooksIn(given, options)
      : [{ path: given }];
    for (const { path, error } of found) {
      const read = (): NotebookFile => {
        try {
          if (error) throw error;
          return isFolder ? this.inPassing().read(path, { isQuiet: true }) : this.read(path);
        } catch (failure) {
          throw toNbEditError(failure);
        }
      };
      yield { path, read };
    }
  }

  /** Takes the notebook's lock unless this is a dry run, reads it, and holds it to the expected rev. */
  async loadToWrite(request: WriteRequest, options: LoadOptions = {}): Promise<Loaded> {
    const path = this.call.reach.resolve(request.path);
    if (!request.dry_run) {
      // A wrong path should be told as such, and not as a lock that cannot be made.
      this.#withWayBack(path, () => checkFile(path, true));
      await this.locks.take(path);
    }
    const loaded = this.load(path, { ...options, toWrite: !request.dry_run });
    checkRev(request, loaded.file.rev);
    return loaded;
  }

  /** Reads the notebook at a real path. */
  load(path: string, { toWrite = false, isQuiet = false }: LoadOptions = {}): Loaded {
    const { cache, settings } = this.call;
    const likely = cache.get(path);
    const snapshot = this.#withWayBack(path, () => Snapshot.read(path, { toWrite, likely }));
    const { bytes, digest, info } = snapshot;
    // The real name counts, since a link that is named as a notebook may lead to any file.
    if (!isNotebookName(path) && !holdsNotebook(bytes)) throw notANotebook(path, bytes, isTaken);
    this.#noteSource(info);
    let known: Known = { ...likely?.digest === digest && likely, content: Content.of(bytes), digest };
    const keep = (more: Partial<Known>): void => cache.set(path, known = { ...known, ...more });
    keep({});
    const file = notebookFile({
      path,
      bytes,
      digest: digest.hex,
      memo: known.memo,
      keepMemo: (memo) => keep({ memo }),
    });
    const timeline = new Timeline(this.call, path, { snapshot, file });
    // Any write, even one that ends in the same bytes, gives the file another identity or time.
    const stamp = `${info.ino} ${Number(info.mtime)} ${Number(info.ctime)}`;
    if (!isQuiet && known.unremarkableAt !== stamp) {
      const warning = isBlankFile(bytes) ? emptyFileWarning(timeline, settings) : overwriteWarning(timeline, settings);
      if (warning) this.warn(warning);
      else keep({ unremarkableAt: stamp });
    }
    const open = (): Notebook => {
      try {
        const notebook = file.open();
        if (settings.history) notebook.ids.followOldHandles((handle) => cellOfOldHandle(handle, timeline));
        this.analysis.noteHistory(notebook, () => earlierVersionsOf(timeline, cache));
        return notebook;
      } catch (error) {
        throw withWayBack(asRefusal(error), timeline, settings);
      }
    };
    return { snapshot, timeline, file: { ...file, open } };
  }

  /** A notebook that has been deleted still has a timeline. */
  timelineOf(given: string, options?: LoadOptions): Timeline {
    checkHistoryOn(this.call.settings);
    const path = this.call.reach.resolve(given);
    return Timeline.ofDeleted(this.call, path) ?? this.load(path, options).timeline;
  }

  /** The reader for one of a folder's many notebooks, which must not push those in use out of the cache. */
  inPassing(): Reader {
    return new Reader({ ...this.call, cache: NO_CACHE }, this.locks);
  }

  /** The mode for a new file: no more open than any file that this call has read. `undefined` if it has read none. */
  get modeOfCopies(): number | undefined {
    return this.#modeOfCopies;
  }

  #noteSource({ mode }: Deno.FileInfo): void {
    this.#modeOfCopies = (this.#modeOfCopies ?? 0o666) & noMoreOpenThan(mode);
  }

  #withWayBack<T>(path: string, look: () => T): T {
    try {
      return look();
    } catch (error) {
      const refusal = asRefusal(error);
      const deleted = refusal.code === "not_found" && Timeline.ofDeleted(this.call, path);
      if (deleted) throw withWayBack(refusal, deleted, this.call.settings);
      throw refusal.code === "not_found" ? this.#asGlob(path) ?? refusal : refusal;
    }
  }

  /** The refusal of a missing file's path, if that is a glob. */
  #asGlob(path: string): NbEditError | undefined {
    const { reach } = this.call;
    if (!reach.scopeOf(path).glob) return undefined;
    const some = [...reach.notebooksIn(path).take(3)].map((found) => found.path);
    return some.length === 0
      ? new NbEditError("not_found", `No notebook matches ${path}, as a name or as a glob. Check the path.`)
      : new NbEditError("not_a_file", `${path} is a glob, and this takes one notebook.`, {
        remedy: `Give its path. Among the matches: ${some.join(", ")}.`,
      });
  }
}

export function checkRev({ path, expected_rev }: WriteRequest, rev: string): void {
  if (expected_rev === undefined || expected_rev === rev) return;
  throw new NbEditError(
    "changed_on_disk",
    `${path} changed on disk since you read it: expected rev ${
      quote(expected_rev)
    }, found ${rev}. Nothing was written.`,
    { remedy: "Read it again, then repeat the edit." },
  );
}
