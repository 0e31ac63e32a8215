/** The scripts that `deno task install` puts on the PATH. Each turns to the PATH's Deno if its own is gone. */
import { relative } from "node:path";
import { shellCommand } from "../base/shell.ts";
import { PERMISSIONS, runFlags, SHARE_PERMISSIONS } from "../setup/launch.ts";
import { IS_WINDOWS } from "../store/files.ts";
import { isInside } from "../store/paths.ts";
import { SHARES_VARIABLE } from "../store/shares.ts";

export interface Installed {
  /** The folder of the script. */
  readonly bin: string;
  readonly deno: string;
  readonly bundle: string;
  /** What goes before the user's arguments. */
  readonly words: readonly string[];
}

/** On Windows this one serves Git Bash. */
export function shellScript({ deno, bundle, words }: Installed): string {
  const start = (permissions: readonly string[]): string =>
    `exec "$deno" ${shellCommand([...runFlags(permissions), bundle, ...words])} "$@"`;
  return [
    "#!/bin/sh",
    `deno=${shellCommand([deno])}`,
    '[ -x "$deno" ] || deno=deno',
    ...IS_WINDOWS ? [`[ "$${SHARES_VARIABLE}" = 1 ] && ${start(SHARE_PERMISSIONS)}`] : [],
    start(PERMISSIONS),
    "",
  ].join("\n");
}

/**
 * All ASCII, because cmd.exe reads a batch file in the console's code page. So `deno` must be ASCII or lie in `bin`.
 * The folder is found in a subroutine: elsewhere `%~dp0` is the working folder when the command's name was quoted.
 */
export function batchFile({ bin, deno, bundle, words }: Installed): string {
  const spelt = (path: string): string =>
    isInside(bin, path, true) ? `%nb_edit_bin%${relative(bin, path)}` : path.replaceAll("%", "%%");
  const start = [...runFlags(["%nb_edit_permissions%"]), `"${spelt(bundle)}"`, ...words].join(" ");
  return [
    "@echo off",
    "setlocal DisableDelayedExpansion",
    "call :find_bin",
    `set "nb_edit_deno=${spelt(deno)}"`,
    'if not exist "%nb_edit_deno%" set "nb_edit_deno=deno"',
    `set "nb_edit_permissions=${PERMISSIONS.join(" ")}"`,
    // `set NAME=1 && nb-edit` puts the space into the value.
    ...["1", "1 "].map((value) =>
      `if "%${SHARES_VARIABLE}%"=="${value}" set "nb_edit_permissions=${SHARE_PERMISSIONS.join(" ")}"`
    ),
    `"%nb_edit_deno%" ${start} %*`,
    "exit /b %errorlevel%",
    ":find_bin",
    'set "nb_edit_bin=%~dp0"',
    "exit /b",
    "",
  ].join("\r\n");
}
