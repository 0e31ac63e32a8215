/** What the build scripts share. */
import { dirname, join } from "node:path";
import { PERMISSIONS, runFlags, SHARE_PERMISSIONS } from "../setup/launch.ts";
import { SHARES_VARIABLE } from "../store/shares.ts";

export const ROOT: string = join(import.meta.dirname!, "..", "..");
export const DIST: string = join(ROOT, "dist");
export const BUNDLE: string = join(DIST, "nb-edit.js");

/** Deno's arguments for the packer and validator of MCP bundles. */
export const MCPB_TOOL: readonly string[] = ["run", "--quiet", "--no-config", "-A", "npm:@anthropic-ai/mcpb@2.1.2"];

/** Runs a program in view of the user, and ends this one if it fails. */
export function run(command: string, args: readonly string[], options: Deno.CommandOptions = {}): void {
  const { code } = new Deno.Command(command, { ...options, args: [...args], stdout: "inherit", stderr: "inherit" })
    .outputSync();
  if (code !== 0) Deno.exit(code);
}

/** Writes a file, and the folders above it. Anything but a string is written as JSON. */
export function writeFile(path: string, content: string | object): void {
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(path, typeof content === "string" ? content : JSON.stringify(content, null, 2) + "\n");
}

/** Fills a folder with the program, the launcher that starts it from Node, and Deno's flags for that launcher. */
export function copyProgram(folder: string, launcher: string): void {
  const launch = { usual: runFlags(PERMISSIONS), shares: runFlags(SHARE_PERMISSIONS), sharesVariable: SHARES_VARIABLE };
  writeFile(join(folder, "launch.json"), launch);
  Deno.copyFileSync(join(ROOT, "lib", "release", launcher), join(folder, "launcher.cjs"));
  // Within node_modules, Deno would take a .js file for CommonJS.
  Deno.copyFileSync(BUNDLE, join(folder, "nb-edit.mjs"));
  for (const name of ["README.md", "LICENSE"]) Deno.copyFileSync(join(ROOT, name), join(folder, name));
}
