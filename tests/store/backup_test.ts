/** The `.bak` is written where it leaks nothing, and a user's own is never lost. */
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { notebook, ran, stream } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { NAME, revOf, Sandbox } from "../support/sandbox.ts";

const BAK = NAME + ".bak";
const SECRET = notebook([ran("print(key)", stream("sk-123\n")), "x = 1"]);
const EDIT = { index: 1, source: "x = 2" };
const REMOVALS: [string, object][] = [
  ["delete_outputs", {}],
  ["clean_notebook", {}],
  ["replace_text", { old: "sk-123", new: "***", outputs: true }],
  ["apply_edits", { edits: [{ op: "delete_outputs" }, { op: "delete_cell", index: 1 }] }],
  ["delete_outputs", { path: "." }],
];

testWith(["git"], "none is written in a work tree, unless it is forced or there is no history", () => {
  using box = new Sandbox();
  box.git("init");
  const backups = (...flags: string[]) => {
    box.write(SECRET, "deep/a.ipynb");
    box.cliJson("delete-cell", "deep/a.ipynb", "0", ...flags);
    const count = readdirSync(box.path("deep")).length - 1;
    Deno.removeSync(box.path("deep"), { recursive: true });
    return count;
  };
  assert.deepEqual(
    [[], ["--backup"], ["--no-history"], ["--no-history", "--no-backup"]].map((flags) => backups(...flags)),
    [0, 1, 1, 0],
  );
});

Deno.test("none is written by a folder's write or its undo, or for a notebook that was made from another", async () => {
  using box = new Sandbox(SECRET);
  await box.call("create_notebook", { path: "students.ipynb", from_path: NAME });
  for (let n = 0; n < 52; n++) await box.call("edit_cell", { path: "students.ipynb", index: 0, source: `# ${n}` });
  await box.call("replace_text", { path: ".", old: "x", new: "y" });
  await box.call("undo_edit", { path: "." });
  assert.deepEqual(box.files(), [NAME, "students.ipynb"]);
});

Deno.test("a removal writes none and deletes ours, also when it is redone, and the history has it all", async () => {
  for (const [tool, args] of REMOVALS) {
    using box = new Sandbox(SECRET);
    await box.call("edit_cell", EDIT);
    await box.call(tool, { ...args, dry_run: true });
    assert.deepEqual(box.files(), [NAME, BAK]);
    await box.call(tool, args);
    assert.deepEqual(box.files(), [NAME], tool);
    for (const redo of [false, true]) await box.call("undo_edit", { redo });
    assert.deepEqual(box.files(), [NAME], tool);
    await box.call("undo_edit", { steps: 2 });
    assert.equal(box.read(), SECRET);
  }
});

Deno.test("a removal that finds the notebook clean still deletes the backup that has the secret", async () => {
  using box = new Sandbox(SECRET);
  await box.call("edit_cell", { index: 0, source: "pass" });
  assert.equal((await box.call("delete_outputs")).changed, false);
  assert.deepEqual(box.files(), [NAME]);
});

Deno.test("a removal leaves the user's own backup and a last good copy, and names them", async () => {
  using box = new Sandbox(SECRET);
  await box.call("edit_cell", EDIT);
  Deno.writeTextFileSync(box.path(BAK), SECRET);
  Deno.utimeSync(box.path(BAK), 5000, 5000);
  box.write(SECRET, "a.good-0123456789ab.ipynb.bak");
  assert.match((await box.call("delete_outputs")).warnings.join(), /remains in .*a\.ipynb\.bak, .*a\.good-0123/);
  assert.equal(box.files().length, 3);
});

Deno.test("the user's own backup goes into the history before ours replaces it", async () => {
  using box = new Sandbox(SECRET);
  for (const own of [notebook(["before any write"]), notebook(["between two"])]) {
    box.write(own, BAK);
    const before = box.read();
    const { warnings } = await box.call("insert_cell", { cell_type: "raw", source: "" });
    assert.match(warnings.join(), new RegExp(`not ours.*${revOf(own)}`));
    assert.equal(box.read(BAK), before);
    assert.equal((await box.call("list_history")).kept[0].rev, revOf(own));
    assert.equal((await box.call("undo_edit", { to_rev: revOf(own) })).warnings, undefined);
    assert.equal(box.read(), own);
  }
});

testWith(
  ["posix"],
  "cleaning a folder with a broken or read-only notebook exits with 1, with or without --check",
  () => {
    for (const isBroken of [true, false]) {
      using box = new Sandbox(isBroken ? "{" : SECRET);
      if (!isBroken) Deno.chmodSync(box.path(), 0o444);
      box.write(notebook(["clean"]), "b.ipynb");
      assert.deepEqual([["--check"], []].map((flags) => box.cli(["clean-notebook", ".", ...flags]).status), [1, 1]);
    }
  },
);

Deno.test("a folder's removal names the backup of a notebook that is gone", async () => {
  using box = new Sandbox(SECRET);
  box.write(SECRET, "b.ipynb");
  await box.call("edit_cell", EDIT);
  Deno.removeSync(box.path());
  const { warnings } = await box.call("replace_text", { path: ".", old: "sk-123", new: "***", outputs: true });
  assert.match(warnings.join(), /remains in .*a\.ipynb\.bak\./);
});

Deno.test("a removal deletes the backup that a paired script had under its earlier name", async () => {
  using box = new Sandbox(notebook(["key = 'sk-123'"], { metadata: { jupytext: { formats: "ipynb,py:percent" } } }));
  box.write("# %%\nkey = 'sk-123'\n\n# %%\nz = 1\n", "a.py");
  await box.call("repair_notebook", { pair: "notebook" });
  assert(box.files().includes("a.py.bak"));
  for (const ending of ["ipynb", "py"]) Deno.renameSync(box.path(`a.${ending}`), box.path(`b.${ending}`));
  await box.call("replace_text", { path: "b.ipynb", old: "sk-123", new: "***", outputs: true });
  assert.deepEqual(box.files(), ["b.ipynb", "b.py"]);
});
