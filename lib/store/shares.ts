/**
 * Network shares on Windows: `\\nas\share`, `\\wsl$` and mapped drives. Deno opens them only for a program that has
 * every permission (denoland/deno#24703), so the user has to choose that.
 * @module
 */
import { NbEditError } from "../base/error.ts";
import { IS_WINDOWS } from "./files.ts";

/** Set to 1, it makes the launchers and `setup` grant every permission on Windows. */
export const SHARES_VARIABLE = "NB_EDIT_ALLOW_SHARES";

/** Ends the name of the Windows executable that has every permission; the usual one's are fixed, and narrow. */
export const SHARES_EXECUTABLE_SUFFIX = "-shares.exe";

const REMEDY = Deno.build.standalone
  ? `To allow that, use the release's executable that ends in ${SHARES_EXECUTABLE_SUFFIX}, and run its setup again.`
  : `To allow that, set the environment variable ${SHARES_VARIABLE}=1, then repeat the command, or for an MCP client ` +
    "or git run nb-edit setup again. If you start deno yourself, also give it --allow-all for its other --allow flags.";

/** What to report, if `error` is Deno's refusal of a share; `doing` completes "Cannot ...". */
export function shareRefusal(error: unknown, doing: string): NbEditError | undefined {
  if (!IS_WINDOWS || !/^NotCapable: Requires all access/.test(String(error))) return undefined;
  return new NbEditError(
    "share_not_allowed",
    `Cannot ${doing}: it is on a network share, which Deno opens only if nb-edit has every permission, ` +
      "network and subprocesses included.",
    { remedy: REMEDY },
  );
}

/** Throws if `path` is on a share that is closed to us, which would otherwise pass for a path with nothing there. */
export function checkShareOpen(path: string): void {
  if (!IS_WINDOWS) return;
  try {
    Deno.statSync(path);
  } catch (error) {
    const refusal = shareRefusal(error, `use ${path}`);
    if (refusal) throw refusal;
  }
}
