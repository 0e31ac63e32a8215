/**
 * `deno task install`: puts `nb-edit` and `nb-edit-mcp` where `deno install -g` would. That command's launchers point
 * into the clone; these point at a copy of the bundle, so the clone can go.
 */
import { homedir } from "node:os";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { isPassing, keepDeno } from "../setup/lasting.ts";
import { IS_WINDOWS } from "../store/files.ts";
import { batchFile, shellScript } from "./launchers.ts";
import { BUNDLE } from "./project.ts";

const root = resolve(Deno.env.get("DENO_INSTALL_ROOT") || join(homedir(), ".deno"));
const bin = basename(root) === "bin" ? root : join(root, "bin");
const bundle = join(bin, ".nb-edit", "nb-edit.js");

/** A name that is taken may be another tool's link, which must not be written through. */
function put(path: string, content: string): void {
  Deno.writeTextFileSync(path + ".new", content, { mode: 0o755 });
  Deno.renameSync(path + ".new", path);
}

Deno.mkdirSync(dirname(bundle), { recursive: true });
put(bundle, Deno.readTextFileSync(BUNDLE));
// A batch file cannot spell a path outside ASCII, but it can name what lies beside it.
const needsOwnDeno = isPassing(Deno.execPath()) || (IS_WINDOWS && /[^ -~]/.test(Deno.execPath()));
const deno = needsOwnDeno ? keepDeno(dirname(bundle)) : Deno.execPath();
for (const [name, words] of [["nb-edit", []], ["nb-edit-mcp", ["mcp"]]] as const) {
  put(join(bin, name), shellScript({ bin, deno, bundle, words }));
  if (IS_WINDOWS) put(join(bin, name + ".cmd"), batchFile({ bin, deno, bundle, words }));
}
console.log(`Installed nb-edit and nb-edit-mcp in ${bin}`);
if (!Deno.env.get("PATH")?.split(delimiter).includes(bin)) {
  console.log(`Add that folder to your PATH${IS_WINDOWS ? "." : `: export PATH="${bin}:$PATH"`}`);
}
