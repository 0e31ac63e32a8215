import { resolve } from "node:path";
import { NbEditError } from "../base/error.ts";
import { gitFailure, runGit } from "./run.ts";

/** Where git says that a repository's files are. A linked worktree shares the last three with the main one. */
export interface Repository {
  readonly workTree: string;
  readonly gitFolder: string;
  /** `sha1` or `sha256`. */
  readonly objectFormat: string;
  readonly objects: string;
  readonly config: string;
  /** `info/attributes`, which is never committed and outranks every `.gitattributes`. */
  readonly attributes: string;
}

/** The repository whose work tree holds `folder`. */
export async function findRepository(folder: string): Promise<Repository> {
  const shared = ["objects", "config", "info/attributes"].flatMap((name) => ["--git-path", name]);
  const result = await runGit(["rev-parse", "--show-object-format", "--show-toplevel", "--git-dir", ...shared], {
    folder,
  });
  if (result.stderr.includes("not a git repository (or any")) {
    throw new NbEditError("not_found", `${folder} is in no git repository. Run this inside one, or git init first.`);
  }
  if (result.code !== 0) throw gitFailure(result, folder);

  const [objectFormat = "", ...paths] = new TextDecoder().decode(result.stdout).split("\n").slice(0, -1);
  if (paths.length !== 5) throw new NbEditError("bad_path", `Cannot use ${folder}: its path has a line break.`);
  const path = (at: number): string => resolve(folder, paths[at]!);
  return {
    workTree: path(0),
    gitFolder: path(1),
    objectFormat,
    objects: path(2),
    config: path(3),
    attributes: path(4),
  };
}
