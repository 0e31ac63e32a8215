/** Finds the two versions of one notebook that a diff compares. */
import { asRefusal, NbEditError } from "../../base/error.ts";
import { argument, say } from "../../base/words.ts";
import { rangeOf } from "../../git/commits.ts";
import { workTreeOf } from "../../git/work_tree.ts";
import { compareVersions, type Review, type ReviewRequest, type VersionName } from "../../notebook/compare/review.ts";
import { backupPath } from "../../store/copies.ts";
import { isNotebookName } from "../../store/paths.ts";
import { revOf } from "../notebook_file.ts";
import { versionAt, type VersionSources } from "./find.ts";
import type { NotebookFile } from "../workspace.ts";

interface ComparedSide {
  /** `undefined` if the notebook is not in this version. */
  readonly file: NotebookFile | undefined;
  readonly name: VersionName | undefined;
  readonly label: string;
}

export async function notebookReview(sources: VersionSources, request: ReviewRequest): Promise<Review> {
  const [older, newer] = await sidesOf(sources, request);
  const { path, ignore } = request;
  if (!older.file && !newer.file) {
    throw new NbEditError("not_found", `${path} is neither in ${older.label} nor in ${newer.label}. Check the path.`);
  }
  const comparison = compareVersions(older.file?.open(), newer.file?.open(), ignore);
  const status = !older.file ? "added" : !newer.file ? "deleted" : "changed";
  const [oldRev, newRev] = [older.name?.rev, newer.name?.rev ?? newer.file?.rev];
  return {
    path,
    isFolder: false,
    from: older.label,
    to: newer.label,
    lastingRev: oldRev && newRev && `${oldRev}..${newRev}`,
    notebooks: [{ path, status, older: older.name, newer: newer.name, comparison }],
  };
}

async function sidesOf(
  sources: VersionSources,
  { path, other, rev }: ReviewRequest,
): Promise<[ComparedSide, ComparedSide]> {
  if (rev === undefined) {
    const newer = asItIs(sources, path);
    return [other === undefined ? await beforeLastWrite(sources, path) : otherNotebook(sources, other), newer];
  }
  const { start, end } = rangeOf(rev);
  const older = await atRev(sources, path, start);
  if (end !== undefined) return [older, await atRev(sources, path, end)];
  const newer = ifFound(() => asItIs(sources, path));
  return [older, newer ?? { file: undefined, name: undefined, label: "the work tree" }];
}

/** Where the history has no write, the last commit is the likeliest wish, and outside git the `.bak`. */
async function beforeLastWrite(sources: VersionSources, path: string): Promise<ComparedSide> {
  const { settings, reach } = sources.call;
  const last = settings.history && path !== "-" && sources.timelineOf(path, { isQuiet: true }).history.lastEvent;
  if (last && last.kind === "created" && revOf(last.after) === sources.read(path).rev) {
    return { file: undefined, name: undefined, label: "nothing" };
  }
  if (last) {
    const side = await atRev(sources, path, revOf(last.before));
    return { ...side, label: `${side.label} (before the last write)` };
  }
  const realPath = reach.resolve(path);
  if (workTreeOf(realPath)) return await atRev(sources, path, "HEAD");
  const backup = ifFound(() => sources.read(backupPath(realPath), { isQuiet: true }));
  if (backup) return { file: backup, name: { path: backup.path }, label: `rev ${backup.rev} (the .bak)` };
  throw new NbEditError("not_found", `${path} has no write in its history and no .bak, and is in no git repository.`, {
    remedy: say`Name the older notebook as ${argument("other")}.`,
  });
}

function otherNotebook(sources: VersionSources, other: string): ComparedSide {
  const side = isNotebookName(other) ? asItIs(sources, other) : ifFound(() => asItIs(sources, other));
  if (side) return side;
  throw new NbEditError("not_found", `File not found: ${other}.`, {
    remedy: say`If it is a commit or a branch, pass ${argument("rev", other)}.`,
  });
}

function asItIs(sources: VersionSources, path: string): ComparedSide {
  const file = sources.read(path);
  return { file, name: path === "-" ? undefined : { path }, label: `rev ${file.rev}` };
}

async function atRev(sources: VersionSources, path: string, given: string): Promise<ComparedSide> {
  const { file, rev, label } = await versionAt(sources, path, given);
  return { file, name: { path, rev }, label };
}

function ifFound<Value>(find: () => Value): Value | undefined {
  try {
    return find();
  } catch (error) {
    if (asRefusal(error).code === "not_found") return undefined;
    throw error;
  }
}
