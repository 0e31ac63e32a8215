/** From the path that a client sent to a real path that we may touch. */
import * as nodePath from "node:path";
import { NbEditError } from "../base/error.ts";
import { ifReachable, IS_WINDOWS, isTaken } from "./files.ts";
import { Glob, hasWildcard } from "./glob.ts";
import { misspelling } from "./misspelt_paths.ts";
import { checkShareOpen } from "./shares.ts";
import { explain } from "./system_errors.ts";

const SKIPPED_FOLDERS = new Set([".ipynb_checkpoints", ".git", "node_modules"]);
/** Folders whose notebooks belong to a tool or to an installed package. */
const FOREIGN_FOLDER = /^(\.|(site|dist)-packages$|node_modules$)/;

/** Where homes usually are, for a server that was started with an empty environment. */
const HOME_FOLDERS = /^(\/root|\/(home|Users)(\/[^/]+)?|[a-z]:\\Users(\\[^\\]+)?)$/i;

export interface Platform {
  readonly windows: boolean;
  readonly env: (name: string) => string | undefined;
}

export const THIS_PLATFORM: Platform = {
  windows: IS_WINDOWS,
  // Asking first keeps a run without the permission from failing or prompting.
  env: (variable) =>
    Deno.permissions.querySync({ name: "env", variable }).state === "granted"
      ? Deno.env.get(variable) || undefined
      : undefined,
};

export function homeOf({ windows, env }: Platform): string | undefined {
  return windows ? env("USERPROFILE") ?? env("HOME") : env("HOME");
}

/** Undoes the forms in which clients send a path: `~/x`, `file:///x`, and Cursor's `/c%3A/x`. */
export function toNativePath(given: string, platform: Platform): string {
  const { windows } = platform;
  if (/^file:\//i.test(given)) return globalThis.process.getBuiltinModule("node:url").fileURLToPath(given);
  const drive = /^\/[a-z](%3A|:)[/\\]/i.exec(given);
  if (drive) return (drive[1] === ":" ? given : decodeURIComponent(given)).slice(windows ? 1 : 0);
  if (!(windows ? /^~($|[/\\])/ : /^~($|\/)/).test(given)) return given;
  const home = homeOf(platform);
  if (!home) throw new NbEditError("bad_path", `Cannot expand ${given}: no home folder is set. Give the full path.`);
  return home + given.slice(1);
}

export function isInside(folder: string, path: string, windows: boolean): boolean {
  const { relative, isAbsolute, sep } = windows ? nodePath.win32 : nodePath.posix;
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(".." + sep) && !isAbsolute(way);
}

export function isNotebookName(path: string): boolean {
  return /\.ipynb$/i.test(path);
}

/** A file that a walk found, or a folder that it could not list. */
export interface Found {
  /** The given folder plus the way from there, so it works as a path in the next call. */
  readonly path: string;
  readonly real: string;
  readonly error?: NbEditError;
}

/** A folder, or the part of one that a glob takes in. */
export interface FolderScope {
  /** As the caller spells it, without the glob. */
  readonly shown: string;
  readonly real: string;
  readonly glob?: Glob;
}

interface Walk {
  readonly glob: Glob | undefined;
  readonly seen: Set<string>;
  readonly mayEnter: (folder: string) => boolean;
}

export interface WalkOptions {
  /** Stay out of hidden folders, installed packages, and links that lead there or out of the folder. */
  readonly ownOnly?: boolean;
}

/** The folders that calls may reach: all, unless roots are given. */
export class Reach {
  readonly #roots: readonly string[];

  /** A server does what a model tells it to. Without roots, it keeps to its own folder for all but notebooks. */
  constructor(roots: readonly string[], readonly isServer = false) {
    this.#roots = roots.map((root) => {
      const { path, isDeadEnd } = follow(absolutePath(root));
      if (!isDeadEnd && isFolder(path)) return path;
      checkShareOpen(path);
      throw new NbEditError(
        "bad_root",
        `--root ${root} is not a folder. ${misspelling(path) ?? "Give one that exists."}`,
      );
    });
  }

  /** The real path, whether or not a file is there yet. Refuses one outside the roots. */
  resolve(given: string): string {
    const { path, isDeadEnd } = follow(absolutePath(given, this.#roots[0]));
    if (this.allows(path)) {
      checkShareOpen(path);
      if (!isDeadEnd) return path;
      throw new NbEditError("not_found", `Folder not found: ${path}, so ${given} leads nowhere. Check the path.`);
    }
    throw new NbEditError(
      "outside_root",
      `${given} is outside the allowed folders (--root ${this.#roots.join(", ")}), links resolved. ` +
        "Use a path inside them.",
    );
  }

  /** The same for a file that is no notebook, such as an image or a script. */
  resolveOther(given: string): string {
    const path = this.resolve(given);
    if (!this.isServer || this.#roots.length > 0) return path;
    const folder = realPath(Deno.cwd());
    const home = homeOf(THIS_PLATFORM);
    const isTooWide = nodePath.dirname(folder) === folder || HOME_FOLDERS.test(folder) ||
      (home !== undefined && isInside(folder, realPath(home), IS_WINDOWS));
    if (!isTooWide && isInside(folder, path, IS_WINDOWS)) return path;
    const reach = isTooWide ? `no other file, as it runs in ${folder}` : `other files only below ${folder}`;
    throw new NbEditError("outside_root", `${given} is no notebook, and this server uses ${reach}.`, {
      remedy: `${isTooWide ? "Ask" : "Use a path there, or ask"} the user to start it with --root and the folder.`,
    });
  }

  /** The absolute path with its links unresolved, but for those before a `..`. It is not held to the roots. */
  unresolved(given: string): string {
    const path = absolutePath(given, this.#roots[0]);
    const lastUp = goesUp(path) ? path.lastIndexOf("/../") : -1;
    if (lastUp < 0) return path;
    const end = lastUp + "/..".length;
    return nodePath.join(follow(path.slice(0, end)).path, path.slice(end));
  }

  /** What exists is never a glob, so a glob starts below the deepest folder that does. */
  scopeOf(given: string): FolderScope {
    const whole = { shown: toNativePath(given, THIS_PLATFORM), real: this.resolve(given) };
    if (!hasWildcard(given) || isTaken(whole.real)) return whole;
    let { shown, real } = whole;
    const names: string[] = [];
    while (!isFolder(real) && nodePath.dirname(shown) !== shown) {
      names.unshift(nodePath.basename(shown));
      shown = nodePath.dirname(shown);
      real = this.resolve(shown);
    }
    const pattern = names.join("/");
    return hasWildcard(pattern) ? { shown, real, glob: new Glob(pattern) } : whole;
  }

  /** Whether the path is a folder, or a glob that matches a notebook. */
  namesMany(given: string): boolean {
    const { real, glob } = this.scopeOf(given);
    return glob ? !this.notebooksIn(given).next().done : isFolder(real);
  }

  /** Every notebook below a folder, or that a glob matches, once, in order of name. */
  *notebooksIn(given: string, { ownOnly = false }: WalkOptions = {}): Generator<Found> {
    const { shown, real: top, glob } = this.scopeOf(given);
    const isOwn = (folder: string): boolean =>
      isInside(top, folder, IS_WINDOWS) &&
      !nodePath.relative(top, folder).split(nodePath.sep).some((name) => FOREIGN_FOLDER.test(name));
    yield* this.#walk(top, shown, "", { glob, seen: new Set(), mayEnter: ownOnly ? isOwn : () => true });
  }

  /** `above` is the way from the top to the folder, and ends in a slash unless it is empty. */
  *#walk(folder: string, shown: string, above: string, walk: Walk): Generator<Found> {
    const { glob, seen, mayEnter } = walk;
    seen.add(folder);
    let entries: Deno.DirEntry[];
    try {
      entries = [...Deno.readDirSync(folder)];
    } catch (error) {
      return yield { path: shown, real: folder, error: explain(error, "list this folder") };
    }
    // Links come last, so that a notebook is known by its own name rather than by a link's beside it.
    entries.sort((a, b) => Number(a.isSymlink) - Number(b.isSymlink) || (a.name < b.name ? -1 : 1));
    for (const { name, isDirectory, isSymlink } of entries) {
      if (SKIPPED_FOLDERS.has(name)) continue;
      const real = isSymlink ? realPath(nodePath.join(folder, name)) : nodePath.join(folder, name);
      const way = above + name;
      if (seen.has(real) || (isSymlink && !this.allows(real))) continue;
      if (isDirectory || (isSymlink && isFolder(real))) {
        if (mayEnter(real) && (!glob || glob.reachesInto(way))) {
          yield* this.#walk(real, pathBelow(shown, name), way + "/", walk);
        }
      } else if (isNotebookName(name) && (!isSymlink || mayEnter(nodePath.dirname(real)))) {
        if (glob && !glob.matches(way)) continue;
        seen.add(real);
        yield { path: pathBelow(shown, name), real };
      }
    }
  }

  allows(path: string): boolean {
    return this.#roots.length === 0 || this.#roots.some((root) => isInside(root, path, IS_WINDOWS));
  }
}

/** For a real path. A link that leads nowhere is not absent: its target may be out of reach. */
export function isSurelyAbsent(path: string): boolean {
  const parent = nodePath.dirname(path);
  if (parent === path || isTaken(path)) return false;
  if (!isFolder(parent)) return isSurelyAbsent(parent);
  // In a folder that we may not enter, even `.` cannot be looked at.
  return ifReachable(() => Deno.statSync(parent + nodePath.sep + ".")) !== undefined;
}

export function isFolder(path: string): boolean {
  return ifReachable(() => Deno.statSync(path))?.isDirectory ?? false;
}

/** Like `join`, which would shorten `link/..` to the wrong folder. */
export function pathBelow(folder: string, name: string): string {
  return goesUp(folder) ? `${folder.replace(/\/+$/, "")}/${name}` : nodePath.join(folder, name);
}

/** Whether the system has to be asked what the path means. Windows itself shortens `..` before it looks at the disk. */
function goesUp(path: string): boolean {
  return !IS_WINDOWS && /(^|\/)\.\.(\/|$)/.test(path);
}

/** Keeps each `..` that depends on links. */
function absolutePath(given: string, base?: string): string {
  try {
    if (given.includes("\0") || given.length > 4096) throw new Error("it holds a NUL or is over 4,096 characters");
    const path = toNativePath(given, THIS_PLATFORM);
    if (goesUp(path)) return nodePath.isAbsolute(path) ? path : `${base ?? Deno.cwd()}/${path}`;
    // Left to find the working folder itself, `resolve` loads all of `node:process`, a tenth of a command's time.
    return nodePath.resolve(base ?? (nodePath.isAbsolute(path) ? "" : Deno.cwd()), path);
  } catch (error) {
    if (error instanceof NbEditError) throw error;
    throw new NbEditError("bad_path", `Cannot use this path: ${(error as Error).message}. Give a plain file path.`);
  }
}

/**
 * The real path of what the system would open: `..` leads to the parent of where a link points. The runtime shortens
 * it instead, so it is followed here. A dead end is a `..` after what is no folder, and `path` is then that name.
 */
function follow(absolute: string): { readonly path: string; readonly isDeadEnd: boolean } {
  if (!goesUp(absolute)) return { path: realPath(absolute), isDeadEnd: false };
  let path = "/";
  for (const name of absolute.split("/")) {
    if (name === "..") {
      path = realPath(path);
      if (!isFolder(path)) return { path, isDeadEnd: true };
    }
    path = nodePath.join(path, name);
  }
  return { path: realPath(path), isDeadEnd: false };
}

/** Resolves the links in as much of the path as can be resolved. Using the rest fails with its own cause. */
function realPath(path: string): string {
  const parent = nodePath.dirname(path);
  return ifReachable(() => Deno.realPathSync(path)) ??
    (parent === path ? path : nodePath.join(realPath(parent), nodePath.basename(path)));
}
