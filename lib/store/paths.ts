/** From the path that a client sent to a real path that we may touch. */
import * as nodePath from "node:path";
import { NbEditError } from "../base/error.ts";
import { IS_WINDOWS } from "./files.ts";
import { explain } from "./system_errors.ts";

const SKIPPED_FOLDERS = new Set([".ipynb_checkpoints", ".git", "node_modules"]);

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
  readonly error?: NbEditError;
}

/** The folders that calls may reach: all, unless roots are given. */
export class Reach {
  readonly #roots: readonly string[];

  constructor(roots: readonly string[]) {
    this.#roots = roots.map((root) => {
      const path = realPath(absolutePath(root));
      if (isFolder(path)) return path;
      throw new NbEditError("bad_root", `--root ${root} is not a folder. Give one that exists.`);
    });
  }

  /** The real path, whether or not a file is there yet. Refuses one outside the roots. */
  resolve(given: string): string {
    const path = realPath(absolutePath(given, this.#roots[0]));
    if (this.#allows(path)) return path;
    throw new NbEditError(
      "outside_root",
      `${given} is outside the allowed folders (--root ${this.#roots.join(", ")}), links resolved. ` +
        "Use a path inside them.",
    );
  }

  /** Every notebook below a folder, once, in order of name. */
  *notebooksIn(given: string): Generator<Found> {
    yield* this.#walk(this.resolve(given), toNativePath(given, THIS_PLATFORM), new Set());
  }

  *#walk(folder: string, shown: string, seen: Set<string>): Generator<Found> {
    seen.add(folder);
    let entries: Deno.DirEntry[];
    try {
      entries = [...Deno.readDirSync(folder)];
    } catch (error) {
      return yield { path: shown, error: explain(error, "list this folder") };
    }
    // Links come last, so that a notebook is known by its own name rather than by a link's beside it.
    entries.sort((a, b) => Number(a.isSymlink) - Number(b.isSymlink) || (a.name < b.name ? -1 : 1));
    for (const { name, isDirectory, isSymlink } of entries) {
      if (SKIPPED_FOLDERS.has(name)) continue;
      const real = isSymlink ? realPath(nodePath.join(folder, name)) : nodePath.join(folder, name);
      if (seen.has(real) || (isSymlink && !this.#allows(real))) continue;
      if (isDirectory || (isSymlink && isFolder(real))) yield* this.#walk(real, nodePath.join(shown, name), seen);
      else if (isNotebookName(name)) {
        seen.add(real);
        yield { path: nodePath.join(shown, name) };
      }
    }
  }

  #allows(path: string): boolean {
    return this.#roots.length === 0 || this.#roots.some((root) => isInside(root, path, IS_WINDOWS));
  }
}

export function isFolder(path: string): boolean {
  try {
    return Deno.statSync(path).isDirectory;
  } catch {
    return false;
  }
}

function absolutePath(given: string, base?: string): string {
  try {
    if (given.includes("\0") || given.length > 4096) throw new Error("it holds a NUL or is over 4,096 characters");
    const path = toNativePath(given, THIS_PLATFORM);
    // Left to find the working folder itself, `resolve` loads all of `node:process`, a tenth of a command's time.
    return nodePath.resolve(base ?? (nodePath.isAbsolute(path) ? "" : Deno.cwd()), path);
  } catch (error) {
    if (error instanceof NbEditError) throw error;
    throw new NbEditError("bad_path", `Cannot use this path: ${(error as Error).message}. Give a plain file path.`);
  }
}

/** Resolves the links in as much of the path as can be resolved. Using the rest fails with its own cause. */
function realPath(path: string): string {
  try {
    return Deno.realPathSync(path);
  } catch {
    const parent = nodePath.dirname(path);
    return parent === path ? path : nodePath.join(realPath(parent), nodePath.basename(path));
  }
}
