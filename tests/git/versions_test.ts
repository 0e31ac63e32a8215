// deno-lint-ignore-file no-explicit-any
/** Reads, copies and diffs of older versions, with real git. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { display, markdown, notebook, PNG, ran, stream } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { revOf, Sandbox } from "../support/sandbox.ts";
import { FILE, Repository, testEverywhere } from "./repository.ts";

/** Cells with ids that follow from their sources, as real ones stay with their cells. */
const withCells = (...sources: string[]) =>
  notebook(sources.map((source) => ({ ...ran(source), id: source.replace(/\W/g, "-") })));
const statuses = ({ notebooks }: any) =>
  notebooks.map(({ path, status }: any) => `${path.replaceAll("\\", "/").split("/").at(-1)} ${status}`);

function callsIn({ box, name }: Repository) {
  const path = join(name, FILE);
  return {
    path,
    call: (tool: string, args: object = {}) => box.call(tool, { path, ...args }),
    text: (tool: string, args: object = {}) => box.text(tool, { path, ...args }),
  };
}

testEverywhere("one call tells what changed in a folder since main", async (repository) => {
  const { call, text } = callsIn(repository);
  for (const name of ["gone", "same", "rerun", "old name"]) {
    repository.write(withCells(name, `${name}()`), `${name}.ipynb`);
  }
  repository.write("ignored.ipynb\n", ".gitignore");
  repository.commit(withCells("rate = 1", "fit()"));
  repository.git("checkout", "-b", "work");
  repository.git("mv", "old name.ipynb", "née.ipynb");
  repository.commit(withCells("rate = 2", "fit()"));
  Deno.removeSync(repository.path("gone.ipynb"));
  for (const name of ["new.ipynb", "ignored.ipynb", ".ipynb_checkpoints/a.ipynb"]) {
    repository.write(withCells("n"), name);
  }
  repository.write(repository.read("rerun.ipynb").replace("done", "other"), "rerun.ipynb");
  repository.write(repository.read("same.ipynb").replaceAll("\n", "\r\n"), "same.ipynb");

  const args = { path: repository.name, rev: "main" };
  const reply = await call("diff_notebook", args);
  const expected = ["gone.ipynb deleted", "an analysis.ipynb changed", "new.ipynb added", "née.ipynb renamed"];
  assert.deepEqual(statuses(reply), [...expected, "rerun.ipynb changed"]);
  assert.match(await text("diff_notebook", args), /^5 notebooks changed from main[^]*\+rate = 2[^]*\+other$/);
  assert.deepEqual(statuses(await call("diff_notebook", { ...args, rev: "main..work" })), [expected[1], expected[3]]);
  assert.equal((await call("diff_notebook", { path: repository.name })).notebooks.length, 3);
});

testEverywhere("one call brings back the cell that was deleted two commits ago", async (repository) => {
  const { call } = callsIn(repository);
  repository.commit(withCells("load()", "clean(data)", "fit()"));
  repository.commit(withCells("load()", "fit()"));
  repository.commit(withCells("import os", "load()", "fit()"));
  await call("apply_edits", { edits: [{ op: "copy_cells", from_rev: "HEAD~2" }] });
  assert.equal(repository.read(), withCells("import os", "load()", "clean(data)", "fit()"));
});

testEverywhere("one call shows a plot as it was at HEAD", async (repository) => {
  const { path, call } = callsIn(repository);
  repository.commit(notebook([ran("plot()", display({ "image/png": PNG }))]));
  repository.write(notebook(["first", ran("plot()", display({ "image/svg+xml": "<svg/>" }))]));
  const shown = async (args: object) => (await repository.box.run("read_output", args)).images[0]!.bytes.toBase64();
  assert.equal(await shown({ path, select: "has:plot(", rev: "HEAD" }), PNG);
  assert.equal(await shown((await call("diff_notebook")).changes.at(-1).show_old), PNG);
});

testWith(["git"], "every read takes a rev, also of a notebook or a folder that is gone", async () => {
  using box = new Sandbox();
  const repository = Repository.create(box);
  const { path, call, text } = callsIn(repository);
  const old = notebook([markdown("# Former title"), ran("former = 1", stream("former output"))]);
  repository.commit(old);
  repository.git("tag", "-a", "v1", "-m", "first");
  repository.git("rm", "-r", "my notes");
  const commit = repository.git("rev-parse", "HEAD").slice(0, 12);
  const reads: [string, object][] = [
    ["list_cells", {}],
    ["read_cells", { select: "all" }],
    ["read_notebook", {}],
    ["read_output", { index: 1 }],
    ["search_cells", { query: "former" }],
    ["search_cells", { query: "former", path: join(repository.name, "my notes") }],
    ["list_cells", { path: repository.name }],
  ];
  for (const [tool, args] of reads) {
    for (const rev of ["v1", commit]) {
      assert.match(await text(tool, { ...args, rev }), /[Ff]ormer (title|output|=)/, tool);
    }
  }
  assert.equal((await call("notebook_rev", { rev: "HEAD" })).rev, revOf(old));
  assert.equal((await call("check_notebook", { rev: "HEAD" })).ok, true);
  await call("export_notebook", { rev: "HEAD", to: "former.py" });
  assert.match(box.read("former.py"), /former = 1/);
  assert.match(await text("diff_notebook", { rev: "HEAD" }), /2 cells removed\. The notebook was deleted/);
  assert.deepEqual(statuses(await call("diff_notebook", { path: join(path, "..") })), ["an analysis.ipynb deleted"]);
});

testWith(["git"], "main... is where the branch left main, and a range names both sides", async () => {
  using box = new Sandbox();
  const repository = Repository.create(box);
  const { text } = callsIn(repository);
  repository.diverge(withCells("x = 'base'"), withCells("x = 'main'"), withCells("x = 'other'"));
  repository.git("checkout", "other");
  repository.write(withCells("x = 'disk'"));
  const sides = async (rev: string) => (await text("diff_notebook", { rev })).match(/(?<=^[-+]x = ')\w+/gm);
  assert.deepEqual(await sides("main"), ["main", "disk"]);
  assert.deepEqual(await sides("main..."), ["base", "disk"]);
  assert.deepEqual(await sides("main...other"), ["base", "other"]);
  assert.deepEqual(await sides("main..other"), ["main", "other"]);
  assert.match(await text("read_cells", { rev: "main...", index: 0 }), /base/);
  await assert.rejects(text("read_cells", { rev: "main..other", index: 0 }), { code: "bad_argument" });
});

testWith(["git"], "a rev is text that names a commit, and nothing else", async () => {
  using box = new Sandbox();
  const repository = Repository.create(box);
  repository.write(withCells("secret"), "outside/an analysis.ipynb");
  repository.commit(withCells("a"));
  const tree = repository.git("rev-parse", "HEAD:outside").trim();
  const revs = [
    "HEAD:outside",
    "HEAD:outside/an analysis.ipynb",
    tree,
    "--output=made",
    "^HEAD",
    "HEAD~9",
    "a\nb",
    "a\0",
  ];
  for (const rev of [...revs, "HEAD@{99}", "nowhere...", "123456789abc"]) {
    await box.refuses("read_cells", { path: callsIn(repository).path, index: 0, rev }, "rev_not_found");
  }
  await box.refuses("list_cells", { path: join(repository.name, "b.ipynb"), rev: "HEAD" }, "not_found", /not in HEAD/);
  await box.refuses("list_cells", { path: join("..", "a.ipynb"), rev: "HEAD" }, "outside_root");
  assert.equal(repository.git("status", "--porcelain"), "");
});

testWith(["git"], "a folder's diff goes into submodules, past a broken notebook and a sparse checkout", async () => {
  using box = new Sandbox();
  const origin = Repository.create(box, "origin");
  origin.commit(withCells("inner = 1"), "inner.ipynb");
  const outer = Repository.create(box, "outer");
  outer.git("submodule", "add", origin.path(""), "module");
  outer.write(withCells("left out"), "sparse.ipynb");
  outer.commit(withCells("a"), "broken.ipynb");
  outer.git("update-index", "--skip-worktree", "sparse.ipynb");
  Deno.removeSync(outer.path("sparse.ipynb"));
  outer.write("{", "broken.ipynb");
  new Repository(box, "outer/module").commit(withCells("inner = 2"), "inner.ipynb");
  const reply = await box.call("diff_notebook", { path: "outer" });
  assert.deepEqual(statuses(reply), ["inner.ipynb changed"]);
  assert.deepEqual(reply.skipped, [{ path: join("outer", "broken.ipynb"), code: "cut_off" }]);
  assert.match(outer.cli("diff-notebook", ".", "--format", "html"), /not compared[^]*<mark>2<\/mark>/);
});

testWith(["git", "posix"], "reading a version runs nothing that the repository's config names", async () => {
  using box = new Sandbox();
  const repository = Repository.create(box);
  repository.commit(withCells("a = 1"));
  repository.write("* filter=x diff=x\n", ".gitattributes");
  for (const key of ["core.fsmonitor", "filter.x.clean", "filter.x.smudge", "diff.x.textconv", "core.pager"]) {
    repository.git("config", key, `touch '${box.path("ran")}' #`);
  }
  repository.write(withCells("a = 2"));
  assert.equal((await box.call("diff_notebook", { path: repository.name })).notebooks.length, 1);
  assert.match(await callsIn(repository).text("read_cells", { rev: "HEAD", index: 0 }), /a = 1/);
  assert(!existsSync(box.path("ran")));
});

testWith(["git", "posix"], "a call that needs no git starts none, and one that does says when it is missing", () => {
  using box = new Sandbox();
  const repository = Repository.create(box);
  const first = withCells("a = 1", "b");
  repository.commit(first);
  box.write(`#!/bin/sh\necho started >> '${box.path("log")}'\nexit 128\n`, "bin/git");
  Deno.chmodSync(box.path("bin/git"), 0o755);
  box.env.PATH = box.path("bin") + delimiter + box.env.PATH;
  repository.cli("delete-cell", FILE, "1");
  repository.cli("list-cells", ".");
  assert.match(repository.cli("diff-notebook", FILE), /"removed"/);
  assert.match(repository.cli("read-cells", FILE, "--index", "1", "--rev", revOf(first)), /"b"/);
  repository.cli("copy-cells", FILE, "--from-rev", revOf(first));
  assert.equal(repository.read(), first);
  assert(!existsSync(box.path("log")));
  repository.tryCli("list-cells", FILE, "--rev", "HEAD");
  assert(existsSync(box.path("log")));

  box.env.PATH = box.home;
  assert.match(repository.tryCli("list-cells", FILE, "--rev", "HEAD").stderr, /^error: This needs git.*\[no_git\]/);
});

Deno.test("cells come back from the history: those that are gone, a picked one, or into another notebook", async () => {
  const first = withCells("a", "b", "c", "d", "e");
  using box = new Sandbox(first);
  const from_rev = revOf(first);
  await box.call("delete_cell", { select: "0,2,3" });
  await box.call("copy_cells", { from_rev, select: "has:d" });
  assert.deepEqual(box.sources(), ["b", "d", "e"]);
  await box.call("copy_cells", { from_rev });
  assert.equal(box.read(), first);
  await box.refuses("copy_cells", { from_rev }, "cell_not_found", /select/);
  await box.refuses("copy_cells", {}, "bad_argument", /from_path.*from_rev/);
  await box.refuses("apply_edits", { path: ".", edits: [{ op: "copy_cells", from_rev }] }, "bad_argument");
  await box.refuses("copy_cells", { from_rev: "HEAD" }, "rev_not_found", /no git repository/);

  await box.call("edit_cell", { index: 0, source: "changed" });
  box.write(withCells("z"), "b.ipynb");
  await box.call("copy_cells", { path: "b.ipynb", from_path: "a.ipynb", from_rev, select: "0", index: 0 });
  assert.deepEqual(box.sources("b.ipynb"), ["a", "z"]);
});

Deno.test("one batch puts a cell back as it was", async () => {
  const first = withCells("first(1)", "second(2)");
  using box = new Sandbox(first);
  for (const index of [0, 1]) {
    await box.call("patch_cell", { index, old: ")", new: ", more)" });
    const edits = [{ op: "delete_cell", index }, { op: "copy_cells", from_rev: revOf(first), select: `${index}` }];
    await box.call("apply_edits", { edits });
    assert.deepEqual(box.data().cells.map(({ id: _, ...cell }: any) => cell), [ran("first(1)"), ran("second(2)")]);
  }
});

Deno.test("by default a diff shows an undo, and a new notebook as added", async () => {
  using box = new Sandbox();
  await box.call("create_notebook", { cells: [{ cell_type: "code", source: "a = 1" }] });
  assert.match(await box.text("diff_notebook"), /The notebook was added[^]*\+a = 1$/);
  await box.call("edit_cell", { index: 0, source: "a = 2" });
  await box.call("undo_edit");
  assert.match(await box.text("diff_notebook"), /-a = 2\n\+a = 1$/);
  await box.refuses("diff_notebook", { other: "main" }, "not_found", /rev: "main"/);
});

testWith(["git"], "a rev holds for each path of a check, and for a glob", async () => {
  using box = new Sandbox();
  const repository = Repository.create(box);
  repository.write("{", "broken.ipynb");
  repository.commit(withCells("a"), "sound.ipynb");
  for (const name of ["broken.ipynb", "sound.ipynb"]) repository.write(withCells("b"), name);
  assert.equal(repository.tryCli("check-notebook", "sound.ipynb", "broken.ipynb", "--rev", "HEAD").status, 1);
  const path = join(repository.name, "s*.ipynb");
  const reply = await box.call("diff_notebook", { path });
  assert.deepEqual([statuses(reply), reply.skipped], [["sound.ipynb changed"], []]);
  assert.equal((await box.call("list_cells", { path, rev: "HEAD" })).length, 1);
});
