import { dirname, resolve } from "node:path";
import { runGitSync } from "./run.ts";

/** For the work tree that `path` lies in: the file that git writes at each change of branch, and not at a commit. */
export function headFileOf(path: string): string | undefined {
  const { code, stdout } = runGitSync(["rev-parse", "--git-path", "HEAD"], dirname(path));
  return code === 0 ? resolve(dirname(path), new TextDecoder().decode(stdout).replace(/\n$/, "")) : undefined;
}
