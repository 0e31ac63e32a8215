// deno-lint-ignore-file no-explicit-any
/** A glob as the path, wherever a folder is taken. */
import assert from "node:assert/strict";
import { notebook } from "../support/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";

const NAMES = ["exp1.ipynb", "exp2.ipynb", "other (1).ipynb", "sub/deep/exp4.ipynb", "sub/exp3.ipynb"];

function project(): Sandbox {
  const box = new Sandbox();
  for (const name of [...NAMES, ".venv/exp5.ipynb", "sub/.ipynb_checkpoints/exp3.ipynb"]) {
    box.write(notebook(["old"]), name);
  }
  box.write("old", "exp1.txt");
  return box;
}

const pathsOf = (entries: any[]) => entries.map(({ path }) => path.replaceAll("\\", "/"));

Deno.test("a glob reads the notebooks that it matches, and those in the folders that it matches", async () => {
  using box = project();
  const cases: [string, number[]][] = [
    ["exp*", [0, 1]],
    ["*.ipynb", [0, 1, 2]],
    ["./exp[!1].ipynb", [1]],
    ["exp?.ipynb", [0, 1]],
    ["other (*).ipynb", [2]],
    ["**/exp*.ipynb", [0, 1, 3, 4]],
    ["sub/*.ipynb", [4]],
    ["s*/", [3, 4]],
    ["{exp1,sub/exp3}.ipynb", [0, 4]],
  ];
  for (const [path, wanted] of cases) {
    const names = wanted.map((at) => NAMES[at]);
    assert.deepEqual(pathsOf(await box.call("list_cells", { path })), names, path);
    assert.deepEqual(pathsOf((await box.call("search_cells", { path, query: "old" })).matches), names, path);
    assert.equal((await box.call("check_notebook", { path })).checked, names.length, path);
  }
  assert.equal((await box.call("list_cells", { path: box.path("sub/*.ipynb") })).length, 1);
});

Deno.test("a write to a glob changes only its matches, and the same glob undoes it", async () => {
  using box = project();
  const sources = () => NAMES.map((name) => box.sources(name)[0]);
  await box.call("replace_text", { path: "**/exp[13].ipynb", old: "old", new: "new" });
  assert.deepEqual(sources(), ["new", "old", "old", "old", "new"]);
  await box.call("replace_text", { path: "other*", old: "old", new: "newer" });
  await box.refuses("undo_edit", { path: "exp*" }, "bad_argument", /also reached sub.exp3/);
  await box.call("undo_edit", { path: "**/exp[13].ipynb" });
  assert.deepEqual(sources(), ["old", "old", "newer", "old", "old"]);
  await box.call("undo_edit", { path: "." });
  assert.deepEqual(new Set(sources()), new Set(["old"]));
});

Deno.test("a path that exists is never a glob, and a new notebook's name is none either", async () => {
  using box = project();
  await box.call("create_notebook", { path: "exp[12].ipynb", cells: [{ cell_type: "code", source: "old" }] });
  await box.call("replace_text", { path: "exp[12].ipynb", old: "old", new: "new" });
  assert.deepEqual(["exp[12].ipynb", "exp1.ipynb"].map((name) => box.sources(name)[0]), ["new", "old"]);
  box.write(notebook(["old"]), "runs [a]/x.ipynb");
  assert.deepEqual(pathsOf(await box.call("list_cells", { path: "runs [a]/*.ipynb" })), ["runs [a]/x.ipynb"]);
});

Deno.test("a glob that matches nothing, leaves the root or is given for one notebook is refused", async () => {
  using box = project();
  const edit = { old: "old", new: "new" };
  await box.refuses("replace_text", { path: "absent*.ipynb", ...edit }, "not_found", /No notebook matches/);
  await box.refuses("search_cells", { path: "absent/*.ipynb", query: "old" }, "not_found");
  await box.refuses("replace_text", { path: "../*/exp1.ipynb", ...edit }, "outside_root");
  await box.refuses("replace_text", { path: "*a".repeat(9), ...edit }, "bad_path", /at most/);
  await box.refuses("patch_cell", { path: "exp*.ipynb", ...edit }, "not_a_file", /glob/);
  await box.refuses("read_cells", { path: "exp1*.ipynb" }, "not_a_file", /glob/);
});
