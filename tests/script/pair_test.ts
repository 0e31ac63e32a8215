/** Writes and reads of a paired notebook. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { notebook } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";
import { both, BY_HAND, CELLS, EDIT, EDITED, makeNewer, newerOf, pairedBox, SCRIPT } from "./pairs.ts";

const warningsOf = async (box: Sandbox, name: string, args = {}) =>
  (await box.text(name, args)).match(/^Warning: .*/gm) ?? [];

Deno.test("an edit changes both files, the script last, and undo and redo restore both", async () => {
  using box = pairedBox();
  const before = both(box);
  assert.equal((await box.call("edit_cell", { ...EDIT, dry_run: true })).paired, "a.py");
  assert.deepEqual(both(box), before);

  const reply = await box.call("edit_cell", EDIT);
  assert.deepEqual([reply.paired, reply.warnings, box.read("a.py"), newerOf(box)], ["a.py", undefined, EDITED, "a.py"]);
  assert.deepEqual(box.files(), [NAME, NAME + ".bak", "a.py"]);
  const after = both(box);
  assert.equal((await box.call("undo_edit")).paired, "a.py");
  assert.deepEqual([both(box), newerOf(box)], [before, "a.py"]);
  await box.call("undo_edit", { redo: true });
  assert.deepEqual(both(box), after);
  assert.deepEqual(await warningsOf(box, "list_cells"), []);
});

for (const newer of [NAME, "a.py"]) {
  Deno.test(`a script changed by hand is never lost, with ${newer} the newer`, async () => {
    using box = pairedBox(BY_HAND);
    makeNewer(box, newer);
    for (const read of ["list_cells", "read_cells", "check_notebook"]) {
      assert.match((await warningsOf(box, read)).join(), /a\.py differ, first at cell 2.*repair_notebook with pair/);
    }
    await box.refuses("edit_cell", EDIT, "pair_changed", /Nothing was written.*pair: "script"/);
    await box.refuses("edit_cell", { ...EDIT, dry_run: true }, "pair_changed");
    await box.refuses("tag_cells", { index: 0, add: ["t"] }, "pair_changed");

    for (const [name, args] of [["delete_outputs", {}], ["undo_edit", {}], ["repair_notebook", {}]] as const) {
      const reply = await box.call(name, args);
      assert.match(reply.warnings.join(), /differ/);
      assert.deepEqual([reply.paired, box.read("a.py"), newerOf(box)], [undefined, BY_HAND, newer]);
    }
  });
}

Deno.test("undo does not go over a change made in the script since", async () => {
  using box = pairedBox();
  await box.call("edit_cell", EDIT);
  box.write(EDITED + "z = 4\n", "a.py");
  await box.refuses("undo_edit", {}, "pair_changed");
});

Deno.test("an edit that repeats the script's change goes through", async () => {
  using box = pairedBox(EDITED);
  assert.equal((await box.call("edit_cell", EDIT)).warnings, undefined);
  await box.call("undo_edit");
  assert.deepEqual([box.read("a.py"), newerOf(box)], [EDITED, "a.py"]);
});

Deno.test("when the script wins, other cells keep their outputs, and undo brings the notebook back", async () => {
  using box = pairedBox(BY_HAND);
  makeNewer(box, NAME);
  const [before, cells] = [both(box), box.data().cells];
  assert.match(await box.text("repair_notebook", { pair: "script", dry_run: true }), /\+ +return x \+ 1/);
  await box.call("repair_notebook", { pair: "script" });
  assert.deepEqual(box.data().cells.slice(0, 2), cells.slice(0, 2));
  assert.deepEqual([box.sources()[2], box.data().cells[2].id], ["def f():\n    return x + 1", "c2"]);
  assert.deepEqual([box.read("a.py"), newerOf(box)], [BY_HAND, "a.py"]);
  assert.equal((await box.call("repair_notebook", { pair: "script" })).changed, false);
  await box.call("undo_edit");
  assert.deepEqual(both(box), before);
});

Deno.test("when the notebook wins, undo and a backup bring the script back", async () => {
  using box = pairedBox(BY_HAND);
  const before = both(box);
  assert.match(await box.text("repair_notebook", { pair: "notebook", dry_run: true }), /- +return x \+ 1/);
  const reply = await box.call("repair_notebook", { pair: "notebook" });
  assert.deepEqual([reply.changed, reply.paired, box.read("a.py.bak")], [true, "a.py", BY_HAND]);
  assert.deepEqual([both(box), newerOf(box)], [[before[0], SCRIPT], "a.py"]);
  assert.equal((await box.call("undo_edit")).changed, true);
  assert.deepEqual(both(box), before);
});

Deno.test("a side wins only if the other can be kept, and only in a pair", async () => {
  using box = pairedBox(BY_HAND, undefined, { backup: false, history: false });
  for (const pair of ["script", "notebook"]) await box.refuses("repair_notebook", { pair }, "cannot_keep");
  box.write("<<<<<<< ours\n" + SCRIPT + "=======\n>>>>>>> theirs\n", "a.py");
  await box.refuses("repair_notebook", { pair: "script" }, "conflict_markers");
  box.write(notebook(CELLS));
  await box.refuses("repair_notebook", { pair: "script" }, "not_paired");
});

Deno.test("a script that is not there yet is written only when asked", async () => {
  using box = pairedBox(SCRIPT, "ipynb,scripts//py:percent");
  assert.deepEqual(await warningsOf(box, "list_cells"), []);
  assert.match((await box.call("edit_cell", EDIT)).warnings[0], /a\.py.*repair_notebook with pair: "notebook"/);
  await box.refuses("repair_notebook", { pair: "script" }, "not_found");
  assert.equal((await box.call("repair_notebook", { pair: "notebook" })).paired, join("scripts", "a.py"));
  assert.match(box.read("scripts/a.py"), /^# ---\n[^]*formats: ipynb,scripts\/\/py:percent\n[^]*y = 3/);
});

Deno.test("a file in another format, or one that cannot be read, is named and left alone", async () => {
  const cases = [
    ["ipynb,md", "a.md", "# Title\n"],
    ["ipynb,py:light", "a.py", "x = 1\n"],
    ["ipynb,py", "a.py", "x = 1\n"],
    ["ipynb,py:percent", "a.py", new Uint8Array([0x23, 0xe9, 0x0a])],
    ["ipynb,py:percent", "a.py", "# ---\n# jupyter:\n#   a: [\n# ---\n" + SCRIPT],
  ] as const;
  for (const [formats, name, content] of cases) {
    using box = pairedBox(SCRIPT, formats);
    box.write(content, name);
    makeNewer(box, name);
    const old = box.read(name);
    await box.call("delete_outputs");
    assert.equal(newerOf(box, name), name);
    await box.refuses("edit_cell", EDIT, "pair_changed", /Sync first/);
    makeNewer(box, NAME, name);
    const { warnings: [warning], paired } = await box.call("edit_cell", EDIT);
    assert(warning.includes(name) && !warning.includes("--sync"), warning);
    assert.deepEqual([paired, box.read(name), box.sources()[1]], [undefined, old, EDIT.source]);
  }
});

Deno.test("a config that cannot be used is named, and never run", async () => {
  const configs = {
    "jupytext.toml": "formats = ",
    "jupytext.yml": "formats: [",
    ".jupytext.json": '{"formats": 3}',
    "pyproject.toml": '[tool.jupytext]\nformats = "ipynb,what"',
    ".jupytext.py": 'c.formats = "ipynb,py:percent"',
  };
  for (const [name, text] of Object.entries(configs)) {
    using box = new Sandbox(notebook(CELLS));
    box.write(text, name);
    box.write(SCRIPT, "a.py");
    const { warnings } = await box.call("edit_cell", EDIT);
    assert(warnings.length === 1 && warnings[0].includes(name), warnings);
    assert.deepEqual([box.sources()[1], box.read("a.py")], [EDIT.source, SCRIPT]);
  }
});

Deno.test("the nearest config applies, the metadata goes before it, and a mere pyproject.toml is none", async () => {
  using box = new Sandbox();
  const path = "in/here/a.ipynb";
  const edit = async (source: string) => (await box.call("edit_cell", { path, index: 0, source })).paired;
  box.write(notebook(["a"]), path);
  for (const name of ["a.py", "a.nb.py"]) box.write("# %%\na\n", `in/here/${name}`);
  box.write('\ufeffformats = "ipynb,py:percent"\r\n', "jupytext.toml");
  box.write('dependencies = ["jupytext"', "in/pyproject.toml");
  assert.equal(await edit("b"), join("in", "here", "a.py"));
  box.write("", "in/.jupytext");
  assert.equal(await edit("c"), undefined);
  box.write(notebook(["a"], { metadata: { jupytext_formats: "ipynb,.nb.py:percent" } }), path);
  assert.equal(await edit("d"), join("in", "here", "a.nb.py"));
});

testWith(["posix"], "a script outside the roots is neither read nor written", async () => {
  using box = pairedBox();
  const outside = join(box.home, "a.py");
  Deno.renameSync(box.path("a.py"), outside);
  Deno.symlinkSync(outside, box.path("a.py"));
  assert.match((await box.call("edit_cell", EDIT)).warnings[0], /a\.py, which is outside/);
  await box.refuses("repair_notebook", { pair: "notebook" }, "outside_root");
  assert.equal(Deno.readTextFileSync(outside), SCRIPT);
});

testWith(["posix"], "the script keeps its mode, and a read-only one stops the edit", async () => {
  using box = pairedBox();
  Deno.chmodSync(box.path("a.py"), 0o444);
  await box.refuses("edit_cell", EDIT, "read_only_file", /a\.py/);
  Deno.chmodSync(box.path("a.py"), 0o750);
  await box.call("edit_cell", EDIT);
  assert.equal(Deno.statSync(box.path("a.py")).mode! & 0o777, 0o750);
});

Deno.test("a new source that the script cannot hold draws a warning", async () => {
  using box = pairedBox();
  const { warnings } = await box.call("edit_cell", { index: 1, source: "x = 1\n# %% more\ny = 2" });
  assert.match(warnings.join(), /Cell 1 will not come back.*new cell/);
  assert.equal((await box.call("edit_cell", { index: 0, source: "# Other" })).warnings, undefined);
});

Deno.test("a folder's write keeps each pair in step, and skips one that disagrees", async () => {
  using box = pairedBox();
  box.write(box.read(), "b.ipynb");
  box.write(BY_HAND, "b.py");
  for (const dry_run of [true, false]) {
    const reply = await box.call("replace_text", { path: ".", old: "y = 2", new: "y = 3", dry_run });
    assert.deepEqual([reply.notebooks[0].paired, reply.skipped[0].code], ["a.py", "pair_changed"]);
  }
  assert.deepEqual([box.read("a.py"), box.read("b.py")], [EDITED, BY_HAND]);
  await box.call("undo_edit", { path: "." });
  assert.equal(box.read("a.py"), SCRIPT);
});

Deno.test("a new notebook does not outdate the script that a config pairs it with", async () => {
  using box = new Sandbox();
  box.write('formats = "ipynb,py:percent"', "jupytext.toml");
  box.write(SCRIPT, "a.py");
  Deno.utimeSync(box.path("a.py"), 1e9, 1e9);
  assert.match((await box.call("create_notebook")).warnings[0], /differ/);
  assert.equal(newerOf(box), "a.py");
});
