import { dirname, join } from "node:path";
import { IS_WINDOWS } from "../store/files.ts";
import { THIS_PLATFORM, toNativePath } from "../store/paths.ts";
import { SHARES_VARIABLE } from "../store/shares.ts";
import { ENVIRONMENT_VARIABLES } from "../store/state_folder.ts";
import { PACKAGE_NAME, VERSION } from "../tools/version.ts";
import { isPassing, keepCopy, keepDeno, lastingFolder } from "./lasting.ts";

/** All that the program needs: files, a few environment variables and git. No network, no other program, no prompts. */
export const PERMISSIONS: readonly string[] = [
  "--no-prompt",
  "--allow-read",
  "--allow-write",
  `--allow-env=${ENVIRONMENT_VARIABLES.join(",")}`,
  "--allow-run=git",
];

/** Without it, Deno prints a line at every start where git is missing. */
export const QUIET = "--quiet";

/** Deno opens a network share on Windows only with all permissions. */
export const SHARE_PERMISSIONS: readonly string[] = ["--no-prompt", "--allow-all"];

export interface Launch {
  readonly command: string;
  readonly args: readonly string[];
}

/**
 * How to start the program the way it is running now, by absolute path: editors start servers with a bare PATH.
 * Files that lie in a cache such as npx's are first copied to {@link lastingFolder}.
 */
export function currentLaunch(): Launch {
  const running = Deno.execPath();
  if (Deno.build.standalone) return { command: running, args: [] };
  const deno = isPassing(running) ? keepDeno(lastingFolder()) : running;
  const { module, config } = currentProgram();
  return { command: deno, args: [...runFlags(areSharesChosen() ? SHARE_PERMISSIONS : PERMISSIONS, config), module] };
}

/** Deno's arguments before the module. Without a config of our own, it must not pick up that of the user's project. */
export function runFlags(permissions: readonly string[], config?: string): string[] {
  return ["run", QUIET, ...config ? ["--config", config] : ["--no-config"], ...permissions];
}

export function areSharesChosen(): boolean {
  // In cmd.exe, `set NAME=1 && nb-edit` puts the space into the value.
  return IS_WINDOWS && THIS_PLATFORM.env(SHARES_VARIABLE)?.trim() === "1";
}

function currentProgram(): { module: string; config?: string } {
  if (!Deno.mainModule.startsWith("file:")) return { module: `jsr:${PACKAGE_NAME}@${VERSION}` };
  const script = toNativePath(Deno.mainModule, THIS_PLATFORM);
  if (script.endsWith(".ts")) return { module: script, config: join(dirname(script), "deno.json") };
  return { module: isPassing(script) ? keepCopy(script, join(lastingFolder(), `nb-edit-${VERSION}.mjs`)) : script };
}
