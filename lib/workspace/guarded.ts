import { NbEditError } from "../base/error.ts";
import { withLock } from "../store/lock.ts";
import { checkFile } from "../store/snapshot.ts";
import { quote } from "../text/excerpts.ts";
import type { WriteRequest } from "./workspace.ts";
import type { Loaded, LoadOptions, Reader } from "./reading.ts";

/** Runs `work` on the notebook as it is, if it has the expected rev; under its lock, unless this is a dry run. */
export function guarded<T>(
  reader: Reader,
  args: WriteRequest,
  work: (loaded: Loaded) => Promise<T>,
  { isQuiet }: Pick<LoadOptions, "isQuiet"> = {},
): Promise<T> {
  const path = reader.call.reach.resolve(args.path);
  const run = (): Promise<T> => {
    const loaded = reader.load(args.path, path, { toWrite: !args.dry_run, isQuiet });
    checkRev(args, loaded.file.rev);
    return work(loaded);
  };
  if (args.dry_run) return run();
  // A wrong path should be told as such, and not as a lock that cannot be made.
  checkFile(path, true);
  return withLock(path, run, { signal: reader.call.caller.signal, warn: (warning) => reader.warn(warning) });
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
