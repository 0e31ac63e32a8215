import { basename, dirname } from "node:path";
import { differOnlyInLineEnds } from "./line_ends.ts";
import { runGitSync } from "./run.ts";

/** Whether git's index has these bytes for the file at `path`, as it does after a checkout. */
export function isInIndex(path: string, bytes: Uint8Array): boolean {
  const { code, stdout } = runGitSync(["cat-file", "blob", `:0:./${basename(path)}`], dirname(path));
  return code === 0 && differOnlyInLineEnds(stdout, bytes);
}
