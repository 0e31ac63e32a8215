import { dirname, join, posix, resolve, win32 } from "node:path";
import { attempt, IS_WINDOWS } from "./files.ts";
import { homeOf, type Platform, THIS_PLATFORM } from "./paths.ts";

/** The environment variables that the program reads, and so all that it needs permission for. */
export const ENVIRONMENT_VARIABLES: readonly string[] = [
  "NB_EDIT_STATE_DIR",
  "HOME",
  "USERPROFILE",
  "LOCALAPPDATA",
  "XDG_STATE_HOME",
];

/** Where the system keeps a user's program state, if the environment tells. */
export function usualStateFolder(os: string, env: Platform["env"]): string | undefined {
  const home = homeOf({ windows: os === "windows", env });
  if (os === "windows") {
    const local = env("LOCALAPPDATA") ?? (home && win32.join(home, "AppData", "Local"));
    return local && win32.join(local, "nb-edit");
  }
  if (os === "darwin") return home && posix.join(home, "Library", "Application Support", "nb-edit");
  const xdg = env("XDG_STATE_HOME");
  if (xdg && posix.isAbsolute(xdg)) return posix.join(xdg, "nb-edit");
  return home && posix.join(home, ".local", "state", "nb-edit");
}

export function stateFolder(): string {
  const chosen = THIS_PLATFORM.env("NB_EDIT_STATE_DIR");
  return chosen ? resolve(chosen) : usualStateFolder(Deno.build.os, THIS_PLATFORM.env) ?? privateTempFolder();
}

/** For a process that was started with an empty environment. A file of our own tells who we are. */
function privateTempFolder(): string {
  const probe = Deno.makeTempFileSync();
  const { uid } = Deno.statSync(probe);
  Deno.removeSync(probe);
  const folder = join(dirname(probe), `nb-edit-${uid ?? "state"}`);
  attempt(() => Deno.mkdirSync(folder, { mode: 0o700 }));
  const info = Deno.lstatSync(folder);
  if (info.isDirectory && (IS_WINDOWS || (info.uid === uid && (info.mode! & 0o077) === 0))) return folder;
  throw new Error(`${folder} is not private`);
}
