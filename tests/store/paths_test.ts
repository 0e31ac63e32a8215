import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { spawnSync } from "node:child_process";
import { Reach } from "../../lib/store/paths.ts";
import { notebook } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { Sandbox } from "../support/sandbox.ts";

/** `proj/link` points to `data/sub`, so that `proj/link/..` is `data`. */
function withLink(): Sandbox {
  const box = new Sandbox();
  for (const folder of ["proj", "data", "data/sub"]) box.write(notebook([`in ${folder}`]), `${folder}/a.ipynb`);
  Deno.symlinkSync("../data/sub", box.path("proj/link"));
  return box;
}

testWith(["posix"], "a path with .. means the file that the system opens", () => {
  using box = withLink();
  Deno.symlinkSync("nowhere", box.path("proj/dangling"));
  const reach = new Reach([box.folder]);
  const ways = ["link/..", "link/./../", "link/../sub/..", "link/../../proj/link", "..//data", "link/../../proj"];
  for (const way of [...ways, "missing/..", "dangling/..", "a.ipynb/.."]) {
    const path = `proj/${way}/a.ipynb`;
    const { status, stdout } = spawnSync("cat", [path], { cwd: box.folder, encoding: "utf8" });
    assert.equal(status === 0, ways.includes(way));
    for (const given of [path, `${box.folder}/${path}`]) {
      if (status === 0) assert.equal(readFileSync(reach.resolve(given), "utf8"), stdout, given);
      else assert.throws(() => reach.resolve(given), { code: "not_found" });
    }
  }
});

testWith(["posix"], "edits, new files and reported paths follow a link before its ..", async () => {
  using box = withLink();
  box.cliJson("edit-cell", "proj/link/../a.ipynb", "edited", "--index", "0");
  assert.deepEqual([box.sources("proj/a.ipynb"), box.sources("data/a.ipynb")], [["in proj"], ["edited"]]);
  await box.call("create_notebook", { path: "proj/link/../b.ipynb" });
  assert.deepEqual(box.sources("data/b.ipynb"), []);
  assert.match(await box.text("search_cells", { path: "proj/link/..", query: "edited" }), /proj\/link\/\.\.\/a\.ipynb/);
});

testWith(["posix"], "a root, and what is inside it, follow a link before its ..", () => {
  using box = withLink();
  assert.throws(() => new Reach([box.path("proj")]).resolve("link/../a.ipynb"), { code: "outside_root" });
  assert.equal(new Reach([box.path("proj/link") + "/.."]).resolve("a.ipynb"), box.path("data/a.ipynb"));
  assert.throws(() => new Reach([box.path("missing") + "/.."]), { code: "bad_root" });
});

testWith(["posix"], "a walk over a folder's own notebooks stays out of hidden, installed and linked ones", () => {
  using box = withLink();
  const others = [".venv/a.ipynb", "env/lib/site-packages/a.ipynb"];
  for (const name of [...others, "sub/a.ipynb"]) box.write(notebook([]), `proj/${name}`);
  Deno.symlinkSync("../data/a.ipynb", box.path("proj/out.ipynb"));
  Deno.symlinkSync(".venv", box.path("proj/shown"));
  const reach = new Reach([box.folder]);
  const own = ["proj/a.ipynb", "proj/sub/a.ipynb"].map((path) => ({ path, real: box.path(path) }));
  assert.deepEqual([...reach.notebooksIn("proj", { ownOnly: true })], own);
  assert.equal([...reach.notebooksIn("proj")].length, 6);
  assert.equal([...reach.notebooksIn("proj/.venv", { ownOnly: true })].length, 1);
});

testWith(["posix"], "a Windows path makes no file, and a name that exists with a backslash works", async () => {
  using box = new Sandbox();
  const causes = {
    "sub\\new.ipynb": /backslash.*sub\/new/,
    "C:\\p\\a.ipynb": /no drive C:/,
    "\\\\nas\\a.ipynb": /network/,
  };
  for (const [path, cause] of Object.entries(causes)) {
    await box.refuses("create_notebook", { path }, "bad_path", cause);
    await box.refuses("create_notebook", { path, dry_run: true }, "bad_path", cause);
    await box.refuses("list_cells", { path }, "not_found", cause);
  }
  await box.refuses("list_cells", { path: "C:/p/a.ipynb" }, "not_found", /no drive C:/);
  box.write(notebook(["a"]), "odd\\name/x\\y.ipynb");
  await box.call("delete_cell", { path: "odd\\name/x\\y.ipynb", index: 0 });
  await box.call("create_notebook", { path: "odd\\name/new.ipynb" });
});

Deno.test("a missing path that is URL-encoded is told so", async () => {
  using box = new Sandbox();
  box.write(notebook([]), "my work/a b.ipynb");
  await box.refuses("list_cells", { path: "my%20work/a%20b.ipynb" }, "not_found", /%20.*my work\/a b\.ipynb/);
  await box.refuses("list_cells", { path: "100%.ipynb" }, "not_found", /Check the path/);
});
