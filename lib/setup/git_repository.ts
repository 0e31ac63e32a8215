/** Finds a repository's files as git does, without starting git. */
import { dirname, join, resolve } from "node:path";
import { NbEditError } from "../base/error.ts";
import { lstatIfPresent } from "../store/files.ts";
import { isFolder } from "../store/paths.ts";

export interface Repository {
  readonly workTree: string;
  readonly config: string;
  /** `info/attributes`, which is never committed and outranks every `.gitattributes`. */
  readonly attributes: string;
}

/** The repository that holds `folder`. A linked worktree shares both files with the main one. */
export function findRepository(folder: string): Repository {
  for (let workTree = folder;; workTree = dirname(workTree)) {
    const gitFolder = gitFolderOf(workTree);
    if (gitFolder !== undefined) {
      const common = resolve(gitFolder, firstLineOf(join(gitFolder, "commondir")) ?? ".");
      return { workTree, config: join(common, "config"), attributes: join(common, "info", "attributes") };
    }
    if (dirname(workTree) === workTree) {
      throw new NbEditError("not_found", `${folder} is in no git repository. Run this inside one, or git init first.`);
    }
  }
}

/** In a linked worktree and in a submodule, `.git` is a file that names the folder. */
function gitFolderOf(workTree: string): string | undefined {
  const dotGit = join(workTree, ".git");
  if (isFolder(dotGit)) return lstatIfPresent(join(dotGit, "HEAD")) && dotGit;
  const line = firstLineOf(dotGit);
  if (line === undefined) return undefined;
  const named = resolve(workTree, line.replace(/^gitdir: /, ""));
  if (line.startsWith("gitdir: ") && isFolder(named)) return named;
  throw new NbEditError("not_found", `${dotGit} names no git folder. If the repository moved: git worktree repair`);
}

function firstLineOf(path: string): string | undefined {
  return lstatIfPresent(path) && Deno.readTextFileSync(path).split(/\r?\n/)[0];
}
