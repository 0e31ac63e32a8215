/** Undo, recovery and the `.bak` where renames, saves, pairs and kills come between our writes. */
import assert from "node:assert/strict";
import { SYSTEM_ERRORS } from "../support/disk_events.ts";
import { programWith } from "../support/disk_fault.ts";
import { asJupyter, code, markdown, notebook, ran, stream } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { NAME, revOf, Sandbox } from "../support/sandbox.ts";

const PAIRED = { jupytext: { formats: "ipynb,py:percent" } };
const PATCH = { index: 1, old: "a = 1", new: "a = 5" };
const BACKUP = NAME + ".bak";

/** Each differs from the others, so that no history follows another test's notebook. */
function start(metadata = {}): string {
  const cells = [markdown(crypto.randomUUID()), ran("a = 1", stream("1\n")), ran("key", stream("SECRET\n"))];
  return notebook(cells, { metadata });
}

const leaksIn = (box: Sandbox) => box.files().filter((name) => box.read(name).includes("SECRET"));

Deno.test("a removal that recover, to_rev or their redo makes again leaves no backup", async () => {
  for (const isByRev of [false, true]) {
    using box = new Sandbox(start());
    const inEditor = box.data();
    const { rev } = await box.call("delete_outputs");
    inEditor.cells[0].source.push(" and more");
    box.write(asJupyter(inEditor));
    await box.call("undo_edit", isByRev ? { to_rev: rev } : { recover: true });
    assert.deepEqual(leaksIn(box), []);
    await box.call("undo_edit");
    await box.call("undo_edit", { redo: true });
    assert.deepEqual(leaksIn(box), []);

    const cleared = revOf(box.read());
    await box.call("patch_cell", PATCH);
    const patched = box.read();
    await box.call("undo_edit", { to_rev: cleared });
    assert.equal(box.read(BACKUP), patched);
  }
});

Deno.test("a removal deletes the backup that we left before a rename, or for an earlier notebook", async () => {
  using box = new Sandbox(start());
  await box.call("patch_cell", PATCH);
  Deno.renameSync(box.path(), box.path("b.ipynb"));
  await box.call("delete_outputs", { path: "b.ipynb" });
  assert.deepEqual(box.files(), ["b.ipynb"]);
  box.write("the user's own", BACKUP);
  assert.match(await box.text("clean_notebook", { path: "b.ipynb" }), /remains in .*a\.ipynb\.bak/);

  await box.call("patch_cell", { path: "b.ipynb", index: 2, old: "key", new: "door" });
  Deno.removeSync(box.path("b.ipynb"));
  await box.call("create_notebook", { path: "b.ipynb" });
  await box.refuses("undo_edit", { path: "b.ipynb" }, "changed_on_disk", /made anew/);
  await box.call("delete_outputs", { path: "b.ipynb" });
  assert.deepEqual(box.files(), [BACKUP, "b.ipynb"]);
});

Deno.test("a history returns with its notebook to an earlier name, and raises no alarm", async () => {
  using box = new Sandbox(start());
  await box.call("patch_cell", PATCH);
  const patched = box.read();
  Deno.renameSync(box.path(), box.path("b.ipynb"));
  await box.call("undo_edit", { path: "b.ipynb" });
  Deno.renameSync(box.path("b.ipynb"), box.path());
  assert.doesNotMatch(await box.text("list_cells"), /overwritten/);
  await box.call("undo_edit", { redo: true });
  assert.equal(box.read(), patched);
});

Deno.test("a newer .bak that does not build on our last version is not what recover restores", async () => {
  const other = notebook([markdown("Quite another"), ran("thing()")]);
  for (const backupOf of [() => "some notes", () => other, (old: string) => old.replace("key", "keys")]) {
    using box = new Sandbox(start());
    const old = box.read();
    await box.call("patch_cell", PATCH);
    const ours = box.read();
    box.write(backupOf(old), BACKUP);
    Deno.utimeSync(box.path(BACKUP), new Date(), new Date(Date.now() + 5000));
    Deno.removeSync(box.path());
    await box.call("undo_edit", { recover: true });
    assert.equal(box.read(), ours);
  }
});

Deno.test("a script that was written after an edit follows its undo and redo", async () => {
  using box = new Sandbox(start(PAIRED));
  await box.call("patch_cell", PATCH);
  await box.call("repair_notebook", { pair: "notebook" });
  const script = box.read("a.py");
  assert.doesNotMatch(await box.text("undo_edit"), /differ/);
  assert.match(box.read("a.py"), /a = 1/);
  await box.call("undo_edit", { redo: true });
  assert.equal(box.read("a.py"), script);
});

testWith(["posix"], "a script gets its inode back after a kill, also from a write that leaves it alone", () => {
  using box = new Sandbox(start(PAIRED));
  box.cliJson("repair-notebook", NAME, "--pair", "notebook");
  Deno.linkSync(box.path("a.py"), box.path("link.py"));
  box.cli(["patch-cell", NAME, "a = 1", "a = 5"], "", programWith({ matching: "^openSync .*py.nb-edit-old" }));
  assert.match(box.read("link.py"), /a = 1/);
  box.cliJson("delete-outputs", NAME);
  assert.deepEqual(box.files(), [NAME, "a.py", "link.py"]);
  assert.match(box.read("link.py"), /a = 5/);
});

testWith(
  ["posix"],
  "a killed write to a folder is undone though it missed a notebook with a full history",
  async () => {
    using box = new Sandbox(start());
    const first = box.read();
    box.write(start(), "b.ipynb");
    for (let n = 0; n < 50; n++) await box.call("edit_cell", { path: "b.ipynb", index: 0, source: `n = ${n}` });
    box.env.NB_EDIT_STATE_DIR = Deno.env.get("NB_EDIT_STATE_DIR")!;
    box.cli(
      ["replace-text", ".", "a = 1", "a = 5"],
      "",
      programWith({ matching: "^renameSync .*b.ipynb.nb-edit-new" }),
    );
    assert.notEqual(box.read(), first);
    await box.call("undo_edit", { path: "." });
    assert.equal(box.read(), first);
    assert.equal(box.sources("b.ipynb")[0], "n = 49");
  },
);

Deno.test("recover tells a notebook that was begun anew from a stale save of cells that we replaced", async () => {
  const old = ["import tides", "x = load()", "plot(x)", "# The end"];
  const ours = ["import tides", "Quite new", "and so is this", "as well as that one"];
  const saves = [
    { saved: ["import tides", "fresh"], wanted: [...ours, "import tides", "fresh"] },
    { saved: ["added", ...old], wanted: ["added", ...ours] },
  ];
  for (const { saved, wanted } of saves) {
    using box = new Sandbox(notebook(old, { minor: 4 }));
    await box.call("apply_edits", { edits: ours.map((source, index) => ({ op: "edit_cell", index, source })) });
    box.write(notebook(saved, { minor: 4 }));
    await box.call("undo_edit", { recover: true });
    assert.deepEqual(box.sources(), wanted);
    await box.call("undo_edit");
    await box.call("edit_notebook_metadata", { metadata: { title: "Tides" } });
    await box.call("undo_edit", { recover: true });
    assert.deepEqual(box.sources(), wanted);
    await box.refuses("undo_edit", { recover: true }, "nothing_to_recover");
  }
});

Deno.test("a path's versions are still there when another notebook is renamed to it", async () => {
  using box = new Sandbox(start());
  const first = box.read();
  box.write(start(), "b.ipynb");
  for (const path of [NAME, "b.ipynb"]) await box.call("patch_cell", { path, ...PATCH });
  Deno.renameSync(box.path("b.ipynb"), box.path());
  await box.call("undo_edit", { to_rev: revOf(first) });
  assert.equal(box.read(), first);
});

Deno.test("a newer .bak that recover does not restore gets a copy of its own", async () => {
  using box = new Sandbox(start());
  await box.call("patch_cell", PATCH);
  const [ours, other] = [box.read(), notebook([markdown("Quite another"), ran("thing()")])];
  box.write(other, BACKUP);
  Deno.utimeSync(box.path(BACKUP), new Date(), new Date(Date.now() + 5000));
  box.write("");
  await box.call("undo_edit", { recover: true });
  assert.deepEqual([box.read(), box.read(`a.good-${revOf(other)}.ipynb.bak`)], [ours, other]);
});

testWith(["posix"], "a removal that cannot write its step names the backup that stays", () => {
  using box = new Sandbox(notebook([ran("a = 1"), code("b = 2", { execution_count: 2 })]));
  box.cliJson("patch-cell", NAME, "a = 1", "a = 5");
  box.env.TMPDIR = box.path();
  const full = programWith({ matching: "^openSync .*doing", message: SYSTEM_ERRORS.full });
  assert.match(box.cli(["delete-outputs", NAME], "", full).stdout, /undo is unavailable.*\n.*remains in .*bak/);
});

Deno.test("a removal that changes the script deletes our backup of it, and names the user's", async () => {
  for (const isOurs of [true, false]) {
    using box = new Sandbox(start(PAIRED));
    await box.call("patch_cell", { ...PATCH, new: "a = 'SECRET'" });
    await box.call("repair_notebook", { pair: "notebook" });
    box.write(box.read("a.py") + "\n# %%\nmore\n", "a.py");
    if (!isOurs) box.write("SECRET of the user's", "a.py.bak");
    await box.call("repair_notebook", { pair: "notebook" });
    const reply = await box.text("replace_text", { old: "SECRET", new: "x", outputs: true });
    assert.deepEqual([leaksIn(box), /remains in .*py\.bak/.test(reply)], [isOurs ? [] : ["a.py.bak"], !isOurs]);
  }
});
