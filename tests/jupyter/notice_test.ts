import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { notebook } from "../support/fixtures.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";
import { ownJupyterFolder } from "./support.ts";

const NOTICE = /seems? to be open in Jupyter.*reload/;
const TWO_HOURS_AGO = new Date(Date.now() - 7_200_000);

/** Returns the runtime folder. */
function withRuntimeFiles(box: Sandbox, files: Record<string, object | string>): string {
  const runtime = join(ownJupyterFolder(box), "runtime");
  for (const [name, content] of Object.entries(files)) {
    Deno.writeTextFileSync(join(runtime, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  return runtime;
}

const server = (root_dir: string) => ({ "jpserver-1.json": { root_dir, token: "SECRET" } });
const kernel = (jupyter_session: unknown) => ({ "kernel-1.json": { jupyter_session, key: "SECRET" } });

/** All that a write prints. */
function write(box: Sandbox, path = NAME, ...flags: string[]): string {
  const { status, stdout, stderr } = box.cli(["replace-text", path, "x", "xy", ...flags]);
  assert.equal(status, 0, stderr);
  assert.doesNotMatch(stdout + stderr, /SECRET/);
  return stdout + stderr;
}

Deno.test("a write says that the notebook is open, once an hour over all processes", () => {
  using box = new Sandbox(notebook(["x = 1"]));
  withRuntimeFiles(box, { ...server(box.folder), ...kernel(box.path()) });
  assert.doesNotMatch(write(box, NAME, "--dry-run"), NOTICE);
  assert.match(write(box), NOTICE);
  assert.doesNotMatch(write(box), NOTICE);
  const stamps = join(box.env.NB_EDIT_STATE_DIR!, "open_in_jupyter");
  for (const name of readdirSync(stamps)) Deno.utimeSync(join(stamps, name), TWO_HOURS_AGO, TWO_HOURS_AGO);
  assert.match(JSON.stringify(box.cliJson("undo-edit", NAME)), NOTICE);
});

Deno.test("a folder's write names the open notebook, also by an older server's relative path", () => {
  using box = new Sandbox(notebook(["x = 1"]));
  box.write(notebook(["x = 2"]), "b.ipynb");
  withRuntimeFiles(box, { ...server(box.home), ...kernel("work/b.ipynb") });
  assert.match(write(box, "."), /"[^",]*b\.ipynb seems to be open/);
});

Deno.test("without both a server and its kernel for this notebook, nothing is said", () => {
  using box = new Sandbox(notebook(["x = 1"]));
  const cases = [
    kernel(box.path()),
    { ...server(box.folder), ...kernel(box.path("other.ipynb")) },
    { ...server(box.path("elsewhere")), ...kernel(box.path()) },
    { ...server(box.folder), ...kernel(7), "kernel-2.json": '{"key": "SECRET", ', "kernel-3.json": "null" },
  ];
  for (const files of cases) {
    const runtime = withRuntimeFiles(box, files);
    assert.doesNotMatch(write(box), NOTICE);
    Deno.removeSync(runtime, { recursive: true });
  }
  const runtime = withRuntimeFiles(box, { ...server(box.folder), ...kernel(box.path()) });
  Deno.utimeSync(join(runtime, "kernel-1.json"), TWO_HOURS_AGO, TWO_HOURS_AGO);
  assert.doesNotMatch(write(box), NOTICE, "a kernel from before the server's start");
});
