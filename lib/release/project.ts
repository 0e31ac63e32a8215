/** What the build scripts share. */
import { join } from "node:path";

export const ROOT: string = join(import.meta.dirname!, "..", "..");
export const DIST: string = join(ROOT, "dist");
export const BUNDLE: string = join(DIST, "nb-edit.js");

/** Runs a program in view of the user, and ends this one if it fails. */
export function run(command: string, args: readonly string[], options: Deno.CommandOptions = {}): void {
  const { code } = new Deno.Command(command, { ...options, args: [...args], stdout: "inherit", stderr: "inherit" })
    .outputSync();
  if (code !== 0) Deno.exit(code);
}
