/** The three versions that git's index holds of a file that it could not merge. */
import { basename, dirname, join } from "node:path";
import { gitFailure, runGit } from "./run.ts";

export interface Stages {
  /** Empty if both sides added the file. */
  readonly base: Uint8Array;
  readonly ours: Uint8Array;
  readonly theirs: Uint8Array;
}

/** `git merge-file` exits with the number of conflicts, up to this, and with more for a failure. */
const MOST_CONFLICTS_COUNTED = 127;

/** `undefined` unless the file is unmerged, and both sides have it. */
export async function readStages(path: string): Promise<Stages | undefined> {
  const [base, ours, theirs] = await Promise.all([":1", ":2", ":3"].map((stage) => readBlob(stage, path)));
  return ours && theirs && { base: base ?? new Uint8Array(), ours, theirs };
}

/**
 * What git may have left in the work tree, markers and all. A merge records that as `AUTO_MERGE`. Older versions and
 * `git checkout --merge` do not, but those use the algorithm of `git merge-file`.
 */
export async function* lineMergesOf(path: string, stages: Stages): AsyncGenerator<Uint8Array> {
  const recorded = await readBlob("AUTO_MERGE", path);
  if (recorded) yield recorded;
  yield await mergeByLine(stages);
}

async function readBlob(tree: string, path: string): Promise<Uint8Array | undefined> {
  const { code, stdout } = await runGit(["cat-file", "blob", `${tree}:./${basename(path)}`], { folder: dirname(path) });
  return code === 0 ? stdout : undefined;
}

async function mergeByLine(stages: Stages): Promise<Uint8Array> {
  const folder = Deno.makeTempDirSync({ prefix: "nb-edit-stages-" });
  try {
    const versions = ["ours", "base", "theirs"] as const;
    for (const version of versions) Deno.writeFileSync(join(folder, version), stages[version]);
    const result = await runGit(["merge-file", "--stdout", ...versions], { folder });
    if (result.code > MOST_CONFLICTS_COUNTED) throw gitFailure(result, folder);
    return result.stdout;
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}
