import { dirname, join } from "node:path";

/**
 * The top of the work tree that a real path lies in, whether or not a file is at that path. Only the disk is asked, so
 * that outside a repository git is never started.
 */
export function workTreeOf(path: string): string | undefined {
  for (let folder = path;; folder = dirname(folder)) {
    if (isWorkTree(folder)) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}

/** In a linked worktree and in a submodule, `.git` is a file. */
export function isWorkTree(folder: string): boolean {
  try {
    Deno.lstatSync(join(folder, ".git"));
    return true;
  } catch (error) {
    const { NotADirectory, NotCapable, NotFound, PermissionDenied } = Deno.errors;
    if ([NotADirectory, NotCapable, NotFound, PermissionDenied].some((kind) => error instanceof kind)) return false;
    throw error;
  }
}
