/**
 * `deno task compile:offline`: the bundle as a standalone executable, on a machine that cannot download the current
 * compile runtime. Deno 1.41 is its own runtime. This is a check; releases come from `deno task compile`.
 */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PERMISSIONS, QUIET } from "../setup/launch.ts";
import { BUNDLE, DIST, ROOT, run } from "./project.ts";

const oldDeno = join(ROOT, ".cache", "old-deno", "bin", "deno");
if (!existsSync(oldDeno)) run("bash", [join(ROOT, ".ci", "tools")]);

// Outside the project, since the old Deno cannot read our lock file.
const folder = Deno.makeTempDirSync();
Deno.writeTextFileSync(
  join(folder, "bundle.js"),
  Deno.readTextFileSync(BUNDLE).replaceAll('from"node:buffer"', 'from"./old_runtime.js"'),
);
run("npm", ["install", "--silent", "--prefix", "sqlite", "node-sqlite3-wasm@0.8.62"], { cwd: folder });
const sqlite = join(folder, "sqlite", "node_modules", "node-sqlite3-wasm", "dist", "node-sqlite3-wasm");
const sqliteFiles = { source: readFileSync(`${sqlite}.js`, "utf8"), wasm: readFileSync(`${sqlite}.wasm`, "base64") };
Deno.writeTextFileSync(
  join(folder, "old_runtime.js"),
  `const SQLITE_FILES = ${JSON.stringify(sqliteFiles)};\n` +
    Deno.readTextFileSync(join(ROOT, "lib", "release", "old_runtime.js")),
);
// The old engine lacks `using`, and has the methods of sets and iterators only on request.
const lowering = [
  "bundle.js",
  "--target=es2023",
  "--format=esm",
  "--minify",
  "--log-level=error",
  "--outfile=nb-edit.js",
];
run(Deno.execPath(), ["run", "--quiet", "--no-config", "-A", "npm:esbuild@0.28.2", ...lowering], { cwd: folder });
const engine = "--v8-flags=--harmony-set-methods,--harmony-iterator-helpers";
const flags = [QUIET, "--no-config", "--no-check", "--unstable-fs", engine, ...PERMISSIONS];
run(oldDeno, ["compile", ...flags, "--output", join(DIST, "nb-edit-offline"), "nb-edit.js"], {
  cwd: folder,
  env: { DENORT_BIN: oldDeno, DENO_TLS_CA_STORE: "system", DENO_DIR: folder, DENO_NO_UPDATE_CHECK: "1" },
});
Deno.removeSync(folder, { recursive: true });
