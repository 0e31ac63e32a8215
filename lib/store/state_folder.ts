import { dirname, join, posix, resolve, win32 } from "node:path";
import { attempt, ifPossible, IS_WINDOWS } from "./files.ts";
import { homeOf, type Platform, THIS_PLATFORM } from "./paths.ts";

/** The environment variables that the program reads, and so all that it needs permission for. */
export const ENVIRONMENT_VARIABLES: readonly string[] = [
  "NB_EDIT_STATE_DIR",
  "HOME",
  "USERPROFILE",
  "LOCALAPPDATA",
  "XDG_STATE_HOME",
  "JUPYTER_DATA_DIR",
  "JUPYTER_RUNTIME_DIR",
  "XDG_DATA_HOME",
  "APPDATA",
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

/** Where state belongs. It need not exist. */
export function stateFolder(): string {
  const [folder] = stateFolders({ toWrite: true });
  if (folder === undefined) throw new Deno.errors.NotFound("there is no home folder, and no private temporary one");
  return folder;
}

/** That folder, and then the temporary one, which serves where the first is unknown or cannot be written. */
export function* stateFolders({ toWrite }: { readonly toWrite: boolean }): Generator<string> {
  const chosen = THIS_PLATFORM.env("NB_EDIT_STATE_DIR");
  const usual = chosen ? resolve(chosen) : usualStateFolder(Deno.build.os, THIS_PLATFORM.env);
  if (usual) yield usual;
  const temporary = ifPossible(() => privateTemporaryFolder(toWrite));
  if (temporary) yield temporary;
}

let temporaryPlace: { readonly parent: string; readonly uid: number | null } | undefined;

/** Anyone can take a name in the temporary folder first, so ours counts only if it is private. */
function privateTemporaryFolder(toWrite: boolean): string | undefined {
  const { parent, uid } = temporaryPlace ??= findTemporaryPlace();
  const folder = join(parent, `nb-edit-${uid ?? "state"}`);
  if (toWrite) attempt(() => Deno.mkdirSync(folder, { mode: 0o700 }));
  const info = Deno.lstatSync(folder);
  return info.isDirectory && (IS_WINDOWS || (info.uid === uid && (info.mode! & 0o077) === 0)) ? folder : undefined;
}

/** A file of our own tells where the temporary folder is and who we are, with no further permission. */
function findTemporaryPlace(): NonNullable<typeof temporaryPlace> {
  const probe = Deno.makeTempFileSync();
  const { uid } = Deno.statSync(probe);
  Deno.removeSync(probe);
  return { parent: dirname(probe), uid };
}
