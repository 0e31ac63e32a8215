/** Which commit a rev names, and which notebooks git knows in a commit and in the work tree. */
import { join, relative, sep } from "node:path";
import { gitFailure, gitText, runGit } from "./run.ts";
import { isWorkTree } from "./work_tree.ts";

const OBJECT_ID = /^[0-9a-f]{40,64}$/;
const RANGE = /^(?!:)(.*?)(\.\.\.?)(.*)$/s;
const SUBMODULE_MODE = "160000";
const LINK_MODE = "120000";
/** Jupyter's own copies, which some repositories hold by accident. */
const CHECKPOINTS = ".ipynb_checkpoints";

export interface Commit {
  /** The top of its repository's work tree. */
  readonly top: string;
  readonly id: string;
}

export interface CommittedFile {
  /** Where it would lie in the work tree. */
  readonly path: string;
  /** In a submodule, this is the submodule's. */
  readonly commit: Commit;
  readonly blob: string;
}

export interface RevRange {
  /** A rev of one version. */
  readonly start: string;
  /** Set if the range names its end. */
  readonly end: string | undefined;
}

/** As `git diff` reads them: `A..B` starts at A, and `A...B` at the merge base of the two. */
export function rangeOf(rev: string): RevRange {
  const [, first, dots, last] = RANGE.exec(rev) ?? [];
  return { start: dots === ".." ? first || "HEAD" : rev, end: last || undefined };
}

/** `A...B` names the merge base, and a side that is left out is `HEAD`. `undefined` if the rev names no commit. */
export async function resolveRev(top: string, rev: string): Promise<Commit | undefined> {
  const [, first, dots, last] = RANGE.exec(rev) ?? [];
  if (dots !== "...") return await resolveCommit(top, rev);
  const [one, other] = await Promise.all([resolveCommit(top, first || "HEAD"), resolveCommit(top, last || "HEAD")]);
  return one && other && await askForCommit(top, ["merge-base", one.id, other.id]);
}

/** The notebooks at or below `path`, also in the submodules that are checked out. */
export async function committedNotebooks(commit: Commit, path: string): Promise<CommittedFile[]> {
  const files: CommittedFile[] = [];
  for (const entry of await listedEntries(commit.top, ["ls-tree", "-r", "-z", commit.id], path)) {
    const [mode, , id] = entry.fields as [string, string, string];
    if (mode === SUBMODULE_MODE) {
      if (isCheckedOut(entry.path)) files.push(...await committedNotebooks({ top: entry.path, id }, entry.path));
    } else if (mode !== LINK_MODE && (entry.path === path || isNotebook(entry.path))) {
      files.push({ path: entry.path, commit, blob: id });
    }
  }
  return files;
}

export interface WorkingFile {
  readonly path: string;
  /** A sparse checkout leaves it out, so its absence is no deletion. */
  readonly isLeftOut: boolean;
}

/** The notebooks below a folder that are tracked, or new and not ignored. A tracked one may be gone from the disk. */
export async function workingNotebooks(top: string, folder: string): Promise<WorkingFile[]> {
  const files: WorkingFile[] = [];
  for (const { path, fields: [tag, mode] } of await listedEntries(top, ["ls-files", "-z", "-t", "--stage"], folder)) {
    if (mode === SUBMODULE_MODE) {
      if (isCheckedOut(path)) files.push(...await workingNotebooks(path, path));
    } else if (mode !== LINK_MODE && isNotebook(path)) files.push({ path, isLeftOut: tag === "S" });
  }
  const untracked = await listedLines(top, ["ls-files", "-z", "--others", "--exclude-standard"], folder);
  for (const path of untracked.map((name) => join(top, name)).filter(isNotebook)) {
    files.push({ path, isLeftOut: false });
  }
  return files;
}

/** In two steps, since a suffix on the user's own text could become part of a path or of a pattern. */
async function resolveCommit(top: string, rev: string): Promise<Commit | undefined> {
  if (rev.includes("\0")) return undefined;
  const verify = ["rev-parse", "--verify", "--quiet", "--end-of-options"];
  const object = await askForCommit(top, [...verify, rev]);
  return object && await askForCommit(top, [...verify, `${object.id}^{commit}`]);
}

/** Git says "there is none" by exit code 1, and a broken or distrusted repository by another. */
async function askForCommit(top: string, args: readonly string[]): Promise<Commit | undefined> {
  const result = await runGit(args, { folder: top });
  if (result.code > 1 && result.stderr !== "") throw gitFailure(result, top);
  const id = new TextDecoder().decode(result.stdout).trim();
  return OBJECT_ID.test(id) ? { top, id } : undefined;
}

/** Lines of the form `FIELD FIELD ...<tab>NAME`. */
async function listedEntries(
  top: string,
  args: readonly string[],
  path: string,
): Promise<{ fields: string[]; path: string }[]> {
  return (await listedLines(top, args, path)).flatMap((line) => {
    const name = line.slice(line.indexOf("\t") + 1);
    // A crafted tree can hold such a name, which would lead out of the folder.
    if (name.split(/[\\/]/).includes("..")) return [];
    return { fields: line.slice(0, line.indexOf("\t")).split(" "), path: join(top, name) };
  });
}

async function listedLines(top: string, args: readonly string[], path: string): Promise<string[]> {
  const name = relative(top, path).replaceAll(sep, "/") || ".";
  const text = await gitText(["--literal-pathspecs", ...args, "--", name], { folder: top });
  return text.split("\0").filter(Boolean);
}

function isNotebook(path: string): boolean {
  return /\.ipynb$/i.test(path) && !path.split(sep).includes(CHECKPOINTS);
}

/** A link in a submodule's place could lead to any other repository. */
function isCheckedOut(folder: string): boolean {
  return isWorkTree(folder) && Deno.realPathSync(folder) === folder;
}
