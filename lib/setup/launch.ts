import { dirname, join } from "node:path";
import { THIS_PLATFORM, toNativePath } from "../store/paths.ts";
import { ENVIRONMENT_VARIABLES } from "../store/state_folder.ts";
import { PACKAGE_NAME, VERSION } from "../tools/version.ts";

/** All that the program needs: files and five environment variables. No network, no subprocesses, no prompts. */
export const PERMISSIONS: readonly string[] = [
  "--no-prompt",
  "--allow-read",
  "--allow-write",
  `--allow-env=${ENVIRONMENT_VARIABLES.join(",")}`,
];

export interface Launch {
  readonly command: string;
  readonly args: readonly string[];
}

/** How to start the program the way it is running now, by absolute path: editors start servers with a bare PATH. */
export function currentLaunch(): Launch {
  const command = Deno.execPath();
  if (Deno.build.standalone) return { command, args: [] };
  if (!Deno.mainModule.startsWith("file:")) return denoLaunch(command, `jsr:${PACKAGE_NAME}@${VERSION}`);
  const script = toNativePath(Deno.mainModule, THIS_PLATFORM);
  return denoLaunch(command, script, script.endsWith(".ts") ? join(dirname(script), "deno.json") : undefined);
}

/** Without a config of our own, Deno must not pick up the one of the user's project. */
export function denoLaunch(deno: string, module: string, config?: string): Launch {
  return { command: deno, args: ["run", ...config ? ["--config", config] : ["--no-config"], ...PERMISSIONS, module] };
}
