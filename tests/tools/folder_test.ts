// deno-lint-ignore-file no-explicit-any
/** A folder as the target of a read, an edit and an undo. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { code, failure, markdown, notebook, ran } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { revOf, Sandbox } from "../support/sandbox.ts";

const using = (name: string) => notebook([markdown("# Title"), ran(`import ${name}`)]);
const OLD = using("old");
const NEW = using("new");
const REPLACE = { path: "d", old: "import old", new: "import new", keep_outputs: true };
const [A, B, C] = [join("d", "a.ipynb"), join("d", "b.ipynb"), join("d", "sub", "c.ipynb")];
const OTHER = join("d", "other.ipynb");

function folder(settings = {}): Sandbox {
  const box = new Sandbox(undefined, settings);
  for (const name of [A, B, C]) box.write(OLD, name);
  box.write(notebook([ran("x", failure("E", "e"))]), OTHER);
  return box;
}
const contents = (box: Sandbox) => [A, B, C].map((name) => box.read(name));

Deno.test("a folder's outline has a line for each notebook", async () => {
  using box = folder();
  box.write("{", "d/z.ipynb");
  const entries = await box.call("list_cells", { path: "d" });
  assert.deepEqual(entries.slice(1, 3), [
    { path: B, num_cells: 2, title: "Title", has_error: false },
    { path: OTHER, num_cells: 1, title: "", has_error: true },
  ]);
  assert.equal(entries.at(-1).code, "cut_off");
  assert.match(await box.text("list_cells", { path: "d" }), /^5 notebooks\n.*a\.ipynb: 2 cells Title\n/);
});

Deno.test("one call edits every notebook, counts what changed, and one undo takes it all back", async () => {
  using box = folder();
  box.write("{", "d/cut.ipynb");
  const reply = await box.call("replace_text", REPLACE);
  assert.deepEqual(reply.notebooks, [A, B, C].map((path) => ({ path, rev: revOf(NEW) })));
  assert.deepEqual(reply.skipped, [{ path: join("d", "cut.ipynb"), code: "cut_off" }]);
  assert.deepEqual([reply.count, reply.totals], [3, { cells_changed: 3, replacements: 3 }]);
  assert.deepEqual(contents(box), [NEW, NEW, NEW]);

  assert.match(await box.text("delete_outputs", { path: "d" }), /Saved 4 notebooks/);
  await box.call("undo_edit", { path: "d" });
  assert.deepEqual(contents(box), [NEW, NEW, NEW]);
  assert.equal((await box.call("undo_edit", { path: "d" })).notebooks.length, 3);
  assert.deepEqual(contents(box), [OLD, OLD, OLD]);
  await box.refuses("undo_edit", { path: "d" }, "nothing_to_undo");
  await box.call("undo_edit", { path: "d", redo: true });
  assert.deepEqual(contents(box), [NEW, NEW, NEW]);
});

Deno.test("a dry run shows each notebook's diff, and writes nothing", async () => {
  using box = folder();
  const { diff, count, dry_run } = await box.call("replace_text", { ...REPLACE, dry_run: true });
  assert.deepEqual([count, dry_run, diff.match(/^\+import new$/gm).length], [3, true, 3]);
  assert(diff.startsWith(`=== ${A}\n`));
  assert.deepEqual(contents(box), [OLD, OLD, OLD]);
});

Deno.test("an op that finds nothing in a notebook does not keep the batch's others from it", async () => {
  using box = folder();
  const edits = [
    { op: "insert_cell", index: 0, cell_type: "raw", source: "licence" },
    { op: "replace_text", old: "old", new: "new" },
    { op: "delete_cell", section: "Title", select: "markdown" },
    { op: "tag_cells", select: "error", add: ["fails"] },
  ];
  await box.call("apply_edits", { path: "d", edits });
  assert.deepEqual([box.sources(A), box.data(OTHER).cells[1].metadata], [["licence", "import new"], {
    tags: ["fails"],
  }]);
  const { changed, notebooks, warnings } = await box.call("replace_text", REPLACE);
  assert.deepEqual([changed, notebooks], [false, []]);
  assert.match(warnings[0], /nothing to change in the 4 notebooks/);
});

Deno.test("an edit that needs a particular cell, or fails in one notebook, writes none", async () => {
  using box = folder();
  const refuses = (edit: object, code: string, message: RegExp) =>
    box.refuses("apply_edits", { path: "d", edits: [{ op: "delete_outputs" }, edit] }, code, message);
  await refuses({ op: "edit_cell", select: "code", source: "" }, "bad_argument", /edit_cell needs a particular cell/);
  await refuses({ op: "delete_cell", index: 0 }, "bad_argument", /index names a particular cell/);
  await refuses({ op: "delete_cell", select: "id:c0" }, "bad_argument", /select names a particular cell/);
  await refuses({ op: "move_cell", select: "code", to_index: 1 }, "bad_argument", /to_index names a particular cell/);
  await box.refuses("delete_cell", { path: "d", select: "empty" }, "not_a_file", /op of apply_edits/);
  await refuses({ op: "delete_cell", select: "cod" }, "bad_argument", /"cod"/);
  await box.refuses("replace_text", { ...REPLACE, expected_rev: "0" }, "bad_argument", /no rev/);
  box.write(notebook([code("x", { metadata: { tags: "a" } })]), "d/z.ipynb");
  await refuses(
    { op: "tag_cells", select: "code", add: ["b"] },
    "needs_repair",
    /z\.ipynb, so no notebook was written/,
  );
  assert.deepEqual(contents(box), [OLD, OLD, OLD]);
});

testWith(["posix"], "it stays out of what is not the folder's own, and skips a read-only notebook", async () => {
  using box = folder();
  const foreign = ["d/.venv/a.ipynb", "d/node_modules/a.ipynb", "d/env/site-packages/a.ipynb", "e/a.ipynb"];
  for (const name of foreign) box.write(OLD, name);
  Deno.symlinkSync(box.path("e"), box.path("d/linked"));
  Deno.symlinkSync(box.path("e/a.ipynb"), box.path("d/link.ipynb"));
  Deno.chmodSync(box.path(B), 0o444);
  assert.deepEqual((await box.call("replace_text", REPLACE)).skipped, [{ path: B, code: "read_only_file" }]);
  assert.deepEqual([...foreign.map((name) => box.read(name)), ...contents(box)], [OLD, OLD, OLD, OLD, NEW, OLD, NEW]);
  await box.call("undo_edit", { path: "d" });
  assert.deepEqual(contents(box), [OLD, OLD, OLD]);
});

Deno.test("the folder's undo names the notebooks that changed since, and the others can be undone alone", async () => {
  using box = folder();
  await box.call("replace_text", REPLACE);
  const saved = NEW.replace("import new", "import theirs");
  box.write(saved, B);
  await box.call("delete_outputs", { path: C });
  await box.refuses(
    "undo_edit",
    { path: "d" },
    "changed_on_disk",
    /2 notebooks changed since: d.b\.ipynb, d.sub.c\.ipynb\./,
  );
  assert.deepEqual(contents(box).slice(0, 2), [NEW, saved]);

  await box.call("undo_edit", { path: A });
  await box.call("undo_edit", { path: C });
  box.write(NEW, B);
  assert.deepEqual((await box.call("undo_edit", { path: "d" })).notebooks.map(({ path }: any) => path), [B, C]);
  assert.deepEqual(contents(box), [OLD, OLD, OLD]);
});

Deno.test("a write too large for the history is refused beforehand, unless there is no history", async () => {
  using box = new Sandbox();
  box.write(notebook([ran("a", { name: "stdout", output_type: "stream", text: "x".repeat(51e6) })]), "d/0.ipynb");
  for (const name of [1, 2, 3]) Deno.copyFileSync(box.path("d/0.ipynb"), box.path(`d/${name}.ipynb`));
  await assert.rejects(box.call("delete_outputs", { path: "d" }), { code: "too_large", message: /--no-history/ });
  assert(Deno.statSync(box.path("d/0.ipynb")).size > 51e6);
  assert.equal(box.cliJson("delete-outputs", "d", "--no-history", "--no-backup").count, 4);
});
