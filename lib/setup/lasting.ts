/** Copies of the program's files for entries to name, when the files themselves lie in a cache that gets emptied. */
import { dirname, join } from "node:path";
import { attempt, IS_WINDOWS, lstatIfPresent } from "../store/files.ts";
import { homeOf, THIS_PLATFORM } from "../store/paths.ts";
import { stateFolder } from "../store/state_folder.ts";
import { explain } from "../store/system_errors.ts";

/** Where npx, `pnpm dlx` and bunx unpack a package. */
const PASSING_FOLDER = /[\\/](_npx|dlx|bunx-[^\\/]+)[\\/](.+[\\/])?node_modules[\\/]/;

/** Whether the path lies in a cache that a package runner may empty. */
export function isPassing(path: string): boolean {
  return PASSING_FOLDER.test(path);
}

/** Apart from the state folder, which users empty to drop the history, and which on macOS has a space in its name. */
export function lastingFolder(): string {
  return join(homeOf(THIS_PLATFORM) ?? stateFolder(), ".nb-edit");
}

/** Makes `copy` hold what `original` does, and returns it. Whoever runs it meanwhile gets a whole file. */
export function keepCopy(original: string, copy: string): string {
  const partial = `${copy}.${Deno.pid}.new`;
  try {
    Deno.mkdirSync(dirname(copy), { recursive: true });
    // A link saves Deno's 90 MB, where both names are on one disk.
    if (!attempt(() => Deno.linkSync(original, partial))) Deno.copyFileSync(original, partial);
    Deno.renameSync(partial, copy);
    return copy;
  } catch (error) {
    throw explain(error, `keep a copy of the program as ${copy}`);
  } finally {
    attempt(() => Deno.removeSync(partial));
  }
}

/** A copy of the running Deno in `folder`. One that is there stays, since Windows cannot replace a running program. */
export function keepDeno(folder: string): string {
  const copy = join(folder, `deno-${Deno.version.deno}${IS_WINDOWS ? ".exe" : ""}`);
  return lstatIfPresent(copy) ? copy : keepCopy(Deno.execPath(), copy);
}
