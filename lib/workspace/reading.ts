import { Content } from "../base/content.ts";
import { asRefusal, NbEditError } from "../base/error.ts";
import { argument, say, spell, type Words } from "../base/words.ts";
import { isBlankFile, type Notebook } from "../notebook/model/notebook.ts";
import { Picker } from "../notebook/pick/picker.ts";
import { BASIC_WORDS, type Vocabulary } from "../notebook/pick/words.ts";
import { backupPath } from "../store/commit.ts";
import { sha256 } from "../store/digest.ts";
import { attempt } from "../store/files.ts";
import { type Found, isFolder, isNotebookName, THIS_PLATFORM, toNativePath } from "../store/paths.ts";
import { Snapshot } from "../store/snapshot.ts";
import { explain } from "../store/system_errors.ts";
import { formatSize } from "../text/excerpts.ts";
import { Analysis } from "./analysis.ts";
import type { FoundNotebook, NotebookFile, ReadingWorkspace, Timeline } from "./workspace.ts";
import { type Known, NO_CACHE } from "./cache.ts";
import type { Call } from "./call.ts";
import { notebookFile } from "./notebook_file.ts";
import { emptyFileWarning, overwriteWarning, withWayBack } from "./overwrite.ts";
import { Past } from "./past.ts";
import { checkHistoryOn, listSteps, versionByRev } from "./revisions.ts";

/** A notebook's file as the runner knows it. */
export interface Loaded {
  readonly snapshot: Snapshot;
  readonly file: NotebookFile;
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
  /** A call sees one version of each file that it only reads, however many of its edits name it. */
  readonly #read = new Map<string, NotebookFile>();
  readonly #pasts = new WeakMap<Snapshot, Past>();

  constructor(readonly call: Call) {
    const options = { isAutomatic: call.settings.analysis ?? true, isForText: call.isForText };
    this.analysis = new Analysis(call.analyzer, options, (words) => this.warn(words));
    this.vocabulary = new Map([...BASIC_WORDS, ...this.analysis.words]);
  }

  get hasStdin(): boolean {
    return this.call.caller.readStdin !== undefined;
  }

  most(count: number): number {
    return this.call.caller.isBounded ? count : Infinity;
  }

  warn(words: Words): void {
    this.warnings.push(words);
  }

  spell(words: Words): string {
    return spell(words, this.call.caller.dialect);
  }

  picker(notebook: Notebook): Picker {
    return new Picker(notebook, { vocabulary: this.vocabulary, onNoMatch: (words) => this.warn(words) });
  }

  read(given: string, options?: Pick<LoadOptions, "isQuiet">): NotebookFile {
    const { readStdin } = this.call.caller;
    if (given === "-" && readStdin) {
      const bytes = readStdin();
      return notebookFile({ path: "standard input", bytes, digest: sha256(bytes), mayBeBlank: true });
    }
    const file = this.#read.get(given) ?? this.load(given, this.call.reach.resolve(given), options).file;
    this.#read.set(given, file);
    return file;
  }

  readBackup(given: string): NotebookFile {
    const path = backupPath(this.call.reach.resolve(given));
    if (attempt(() => Deno.statSync(path))) return this.read(path, { isQuiet: true });
    throw new NbEditError("not_found", `Backup not found: ${path}.`, {
      remedy: say`Name the older notebook as ${argument("other")}.`,
    });
  }

  readVersion(given: string, rev: string): NotebookFile {
    const past = this.#pastAt(given, { isQuiet: true });
    const { digest, content } = versionByRev(past, rev);
    return notebookFile({ path: past.file.path, bytes: content.joined(), digest, mayBeBlank: true });
  }

  history(given: string): Timeline {
    const past = this.#pastAt(given);
    return { rev: past.file.rev, ...listSteps(past) };
  }

  readBytes(given: string, limit: number): { path: string; bytes: Uint8Array } {
    const path = this.call.reach.resolve(given);
    try {
      const { isFile, size } = Deno.statSync(path);
      if (!isFile) throw new NbEditError("not_a_file", `${path} is not a regular file.`, { remedy: "Check the path." });
      if (size <= limit) return { path: toNativePath(given, THIS_PLATFORM), bytes: Deno.readFileSync(path) };
      throw new NbEditError("too_large", `${path} has ${formatSize(size)}, over the limit of ${limit / 2 ** 20} MiB.`, {
        remedy: "Use a smaller file.",
      });
    } catch (error) {
      throw explain(error, `read ${path}`);
    }
  }

  isFolder(given: string): boolean {
    return given !== "-" && isFolder(this.call.reach.resolve(given));
  }

  *notebooksIn(given: string, options?: { readonly ownOnly?: boolean }): Generator<FoundNotebook> {
    const isFolder = this.isFolder(given);
    const found: Iterable<Pick<Found, "path" | "error">> = isFolder
      ? this.call.reach.notebooksIn(given, options)
      : [{ path: given }];
    for (const { path, error } of found) {
      const read = (): NotebookFile => {
        try {
          if (error) throw error;
          return isFolder ? new Reader(inPassing(this.call)).read(path, { isQuiet: true }) : this.read(path);
        } catch (failure) {
          throw toNbEditError(failure);
        }
      };
      yield { path, read };
    }
  }

  /** Reads the notebook at the real path `path`, which the caller gave as `given`. */
  load(given: string, path: string, { toWrite = false, isQuiet = false }: LoadOptions = {}): Loaded {
    const { cache, settings } = this.call;
    const likely = cache.get(path);
    const snapshot = Snapshot.read(path, { toWrite, likely });
    const { bytes, digest } = snapshot;
    let known: Known = { ...likely?.digest === digest && likely, content: Content.of(bytes), digest };
    const keep = (more: Partial<Known>): void => cache.set(path, known = { ...known, ...more });
    keep({});
    const file = notebookFile({
      path,
      bytes,
      digest: digest.hex,
      mayBeBlank: isNotebookName(given) || isNotebookName(path),
      memo: known.memo,
      keepMemo: (memo) => keep({ memo }),
    });
    const past = new Past(snapshot, file);
    this.#pasts.set(snapshot, past);
    // Any write, even one that ends in the same bytes, gives the file another identity or time.
    const stamp = `${snapshot.info.ino} ${Number(snapshot.info.mtime)} ${Number(snapshot.info.ctime)}`;
    if (!isQuiet && known.unremarkableAt !== stamp) {
      const warning = (isBlankFile(bytes) ? emptyFileWarning : overwriteWarning)(past, settings);
      if (warning) this.warn(warning);
      else keep({ unremarkableAt: stamp });
    }
    const open = (): Notebook => {
      try {
        return file.open();
      } catch (error) {
        throw withWayBack(asRefusal(error), past, settings);
      }
    };
    return { snapshot, file: { ...file, open } };
  }

  /** Of a notebook that this reader has loaded. */
  pastOf(snapshot: Snapshot): Past {
    return this.#pasts.get(snapshot)!;
  }

  #pastAt(given: string, options?: LoadOptions): Past {
    checkHistoryOn(this.call.settings);
    return this.pastOf(this.load(given, this.call.reach.resolve(given), options).snapshot);
  }
}

/** The call for one of a folder's many notebooks, which must not push those in use out of the cache. */
export function inPassing(call: Call): Call {
  return { ...call, cache: NO_CACHE };
}

/** Whatever was thrown, callers see one kind of error. */
export function toNbEditError(error: unknown): NbEditError {
  if (error instanceof NbEditError) return error;
  const message = error instanceof Error ? error.message : String(error);
  if (/Invalid string length|string longer than|maximum length|allocation failed/i.test(message)) {
    return new NbEditError(
      "too_large",
      "One text is over the limit of 512 MiB. Clear that cell's outputs, or ask for less.",
    );
  }
  return new NbEditError("internal_error", `nb-edit failed unexpectedly: ${message}. Please report this.`);
}
