/**
 * `deno task install`: puts `nb-edit` and `nb-edit-mcp` where `deno install -g` would. That command's launchers point
 * into the clone; these point at a copy of the bundle, so the clone can go.
 */
import { homedir } from "node:os";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { denoLaunch } from "../lib/setup/launch.ts";
import { IS_WINDOWS } from "../lib/store/files.ts";
import { BUNDLE } from "./project.ts";

const root = resolve(Deno.env.get("DENO_INSTALL_ROOT") || join(homedir(), ".deno"));
const bin = basename(root) === "bin" ? root : join(root, "bin");
const bundle = join(bin, ".nb-edit", "nb-edit.js");

/** A name that is taken may be another tool's link, which must not be written through. */
function put(path: string, content: string): void {
  Deno.writeTextFileSync(path + ".new", content, { mode: 0o755 });
  Deno.renameSync(path + ".new", path);
}

/** The Deno that installs may not be on the PATH, as with npx; but it may also be gone one day. */
function shellScript(deno: string, args: readonly string[]): string {
  const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;
  return `#!/bin/sh\ndeno=${quoted(deno)}\n[ -x "$deno" ] || deno=deno\nexec "$deno" ${
    args.map(quoted).join(" ")
  } "$@"\n`;
}

function batchFile(deno: string, args: readonly string[]): string {
  return `@${[deno, ...args].map((word) => `"${word.replaceAll("%", "%%")}"`).join(" ")} %*\r\n`;
}

Deno.mkdirSync(dirname(bundle), { recursive: true });
put(bundle, Deno.readTextFileSync(BUNDLE));
const { command, args } = denoLaunch(Deno.execPath(), bundle);
for (const [name, words] of [["nb-edit", args], ["nb-edit-mcp", [...args, "mcp"]]] as const) {
  put(join(bin, name), shellScript(command, words));
  if (IS_WINDOWS) put(join(bin, name + ".cmd"), batchFile(command, words));
}
console.log(`Installed nb-edit and nb-edit-mcp in ${bin}`);
if (!Deno.env.get("PATH")?.split(delimiter).includes(bin)) {
  console.log(`Add that folder to your PATH${IS_WINDOWS ? "." : `: export PATH="${bin}:$PATH"`}`);
}
