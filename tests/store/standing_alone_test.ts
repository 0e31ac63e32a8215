// deno-lint-ignore-file no-explicit-any
/** The history gets work back with no `.bak`, through later saves, renames and deletions. */
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { asJupyter, code, markdown, notebook, ran, stream } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { NAME, PROGRAM, revOf, Sandbox } from "../support/sandbox.ts";

const CELLS = [markdown("A note"), ran("a = 1\n\nb = 2", stream("first\n")), ran("print(a)", stream("1\n"))];
const START = notebook(CELLS);
const PATCH = { index: 1, old: "a = 1", new: "a = 5" };
const withoutBackup = (text = START) => new Sandbox(text, { backup: false });

function save(box: Sandbox, change: (cells: any[]) => unknown, data = box.data()): string {
  change(data.cells);
  box.write(asJupyter(data));
  return box.read();
}

function rerunAndEditNote(cells: any[]) {
  for (const [at, cell] of cells.entries()) {
    if (cell.outputs) Object.assign(cell, { execution_count: 10 + at, outputs: [stream("rerun\n")] });
  }
  cells[0].source = ["The user's note"];
}

for (const minor of [4, 5]) {
  Deno.test(`in format 4.${minor}, undo goes through a later save, on to the write before, and back`, async () => {
    using box = withoutBackup(notebook(CELLS, { minor }));
    const old = box.data().cells[1];
    await box.call("insert_cell", { cell_type: "markdown", source: "Ours" });
    await box.call("patch_cell", PATCH);
    const saved = save(box, rerunAndEditNote);
    const theirs = box.data().cells;
    assert.equal((await box.call("undo_edit")).steps, 1);
    assert.deepEqual(box.data().cells, theirs.with(1, old));
    await box.call("undo_edit", { redo: true });
    assert.equal(box.read(), saved);

    for (let step = 0; step < 2; step++) await box.call("undo_edit");
    assert.deepEqual(box.data().cells, theirs.with(1, old).slice(0, 3));
    assert.doesNotMatch(await box.text("list_cells"), /overwritten/);
    await box.refuses("undo_edit", {}, "nothing_to_undo");
    await box.refuses("undo_edit", { recover: true }, "nothing_to_recover");
    await box.call("undo_edit", { redo: true, steps: 2 });
    assert.deepEqual(box.sources(), ["The user's note", "a = 5\n\nb = 2", "print(a)", "Ours"]);
  });
}

Deno.test("undo refuses where the user changed the same lines, and says how many steps are safe", async () => {
  using box = withoutBackup();
  await box.call("patch_cell", PATCH);
  save(box, (cells) => cells[1].source[0] = "a = 7\n");
  await box.refuses("undo_edit", {}, "changed_on_disk", /same lines.*to_rev/);
  await box.call("patch_cell", { index: 2, old: "(a)", new: "(b)" });
  await box.refuses("undo_edit", { steps: 2 }, "changed_on_disk", /steps: 1/);
});

Deno.test("a folder's undo, and a pair's script, go through a later save too", async () => {
  using box = withoutBackup(notebook(CELLS, { metadata: { jupytext: { formats: "ipynb,py:percent" } } }));
  await box.call("repair_notebook", { pair: "notebook" });
  await box.call("replace_text", { path: ".", old: "a = 1", new: "a = 5" });
  save(box, rerunAndEditNote);
  box.write(box.read("a.py").replace("A note", "The user's note"), "a.py");
  await box.call("undo_edit", { path: "." });
  assert.deepEqual(box.sources().slice(0, 2), ["The user's note", "a = 1\n\nb = 2"]);
  assert.match(box.read("a.py"), /The user's note[^]*a = 1/);
});

Deno.test("older versions are there after a save, through 120 writes, and after an undo that a write followed", async () => {
  using box = withoutBackup();
  for (let n = 0; n < 120; n++) {
    const before = box.read();
    await box.call("edit_cell", { index: 2, source: `n = ${n}` });
    const ours = box.read();
    box.write("{}");
    for (const version of [before, ours]) await box.call("undo_edit", { to_rev: revOf(version), dry_run: true });
    box.write(ours);
  }
  const undone = box.read();
  await box.call("undo_edit");
  await box.call("patch_cell", PATCH);
  save(box, rerunAndEditNote);
  assert.equal((await box.call("list_history")).kept.at(-1).rev, revOf(undone));
  assert.match(await box.text("diff_notebook", { rev: revOf(undone) }), /n = 119/);
  await box.call("undo_edit", { to_rev: revOf(undone) });
  assert.equal(box.read(), undone);
});

Deno.test("a deleted notebook comes back, with its folder and its history, also one that was only created", async () => {
  using box = withoutBackup();
  const path = join("d", "b.ipynb");
  box.write(START, path);
  await box.call("patch_cell", { path, ...PATCH });
  const ours = box.read(path);
  Deno.removeSync(box.path("d"), { recursive: true });
  for (const tool of ["list_cells", "undo_edit"]) await box.refuses(tool, { path }, "not_found", /recover/);
  assert.equal((await box.call("list_history", { path })).steps.length, 1);
  assert.deepEqual((await box.call("undo_edit", { path, recover: true })).recovered, [revOf(ours)]);
  assert.equal(box.read(path), ours);
  await box.call("undo_edit", { path });
  assert.equal(box.read(path), START);

  const { rev } = await box.call("create_notebook", { path: "new.ipynb", cells: [{ cell_type: "raw", source: "x" }] });
  Deno.removeSync(box.path("new.ipynb"));
  await box.call("undo_edit", { path: "new.ipynb", recover: true });
  assert.equal(revOf(box.read("new.ipynb")), rev);
  await box.refuses("undo_edit", { path: "never.ipynb", recover: true }, "not_found");
});

Deno.test("a history follows its notebook from name to name, and the old path can still be recovered", async () => {
  using box = withoutBackup(notebook([...CELLS, crypto.randomUUID()]));
  const start = box.read();
  await box.call("patch_cell", PATCH);
  const patched = box.read();
  box.write(patched, "copy.ipynb");
  await box.refuses("undo_edit", { path: "copy.ipynb" }, "nothing_to_undo");
  Deno.removeSync(box.path("copy.ipynb"));

  Deno.renameSync(box.path(), box.path("b.ipynb"));
  await box.call("delete_cell", { path: "b.ipynb", index: 0 });
  await box.call("undo_edit", { path: "b.ipynb" });
  Deno.renameSync(box.path("b.ipynb"), box.path("c.ipynb"));
  await box.call("undo_edit", { path: "c.ipynb" });
  assert.equal(box.read("c.ipynb"), start);
  await box.call("undo_edit", { recover: true });
  assert.equal(box.read(), patched);
});

Deno.test("no history follows if two match, or from outside the roots", () => {
  using box = new Sandbox();
  for (const name of ["a.ipynb", "b.ipynb", "in/x.ipynb"]) box.write(START, name);
  for (const name of ["a.ipynb", "b.ipynb"]) box.cliJson("patch-cell", name, "a = 1", "a = 5");
  Deno.renameSync(box.path("a.ipynb"), box.path("in/c.ipynb"));
  const steps = (...flags: string[]) => box.cliJson("list-history", box.path("in/c.ipynb"), ...flags).steps.length;
  assert.deepEqual([steps(), steps("--root", "in")], [1, 0]);
  Deno.removeSync(box.path("b.ipynb"));
  assert.equal(steps(), 0);
});

testWith(
  ["posix"],
  "without its state folder the history goes on in the temporary one, and without both it refuses losses",
  () => {
    using box = new Sandbox(START);
    box.env.TMPDIR = join(box.home, "tmp");
    Deno.mkdirSync(box.env.TMPDIR);
    // Root passes every permission check by its capabilities, so it gives those up.
    const program = Deno.uid() === 0 ? ["setpriv", "--bounding-set=-all", "--inh-caps=-all", ...PROGRAM] : PROGRAM;
    const run = (...args: string[]) => box.cli(args, "", program);
    const state = box.env.NB_EDIT_STATE_DIR!;
    const setFolders = (mode: number) => {
      for (const name of ["", ...readdirSync(state, { recursive: true }) as string[]]) {
        if (Deno.statSync(join(state, name)).isDirectory) Deno.chmodSync(join(state, name), mode);
      }
    };
    run("delete-cell", NAME, "0");
    setFolders(0o500);
    assert.doesNotMatch(run("delete-cell", NAME, "0").stdout, /unavailable/);
    assert.equal(JSON.parse(run("undo-edit", NAME, "2").stdout).steps, 2);
    assert.equal(box.read(), START);
    setFolders(0o700);

    box.env.NB_EDIT_STATE_DIR = box.env.TMPDIR = join(box.path(), "nowhere");
    for (const edit of [["delete-cell", NAME, "0"], ["delete-outputs", NAME], ["patch-cell", NAME, "note", "word"]]) {
      assert.match(run(...edit).stderr, /Make room.*cannot_keep/);
    }
    assert.equal(box.read(), START);
    box.write("the user's own", NAME + ".bak");
    assert.match(run("insert-cell", NAME, "raw", "new").stdout, /undo is unavailable/);
    assert.deepEqual([box.sources().at(-1), box.read(NAME + ".bak")], ["new", "the user's own"]);
    box.write(START.slice(0, -40));
    assert.match(run("undo-edit", NAME, "--recover", "--no-history").stderr, /no_history/);
  },
);

Deno.test("an overwrite is one even if it shares a change with our last write", async () => {
  for (const second of [{ index: 2, old: "(a)", new: "(b)" }, { index: 1, old: "b = 2", new: "b = 3" }]) {
    using box = withoutBackup();
    const inEditor = box.data();
    await box.call("apply_edits", { edits: [PATCH, second].map((edit) => ({ op: "patch_cell", ...edit })) });
    const wanted = box.sources();
    save(box, (cells) => cells[1].source[0] = "a = 5\n", inEditor);
    assert.match(await box.text("list_cells"), /overwritten/);
    await box.call("undo_edit", { recover: true });
    assert.deepEqual(box.sources(), wanted);
  }
});

Deno.test("the very outputs that we cleared are an overwrite, and a rerun is none", async () => {
  const timed = (start_time: string) => ({ papermill: { start_time, status: "completed" } });
  const cells = [
    markdown("A note"),
    ...[1, 2, 7].map((n) =>
      code(`print(${n})`, { execution_count: n, outputs: [stream(`${n}\n`)], metadata: timed("9:00") })
    ),
  ];
  const saves: [boolean, (cells: any[]) => unknown][] = [
    [true, (cells) => cells[0].source = ["Another note"]],
    [true, (cells) => cells[3].execution_count = 8],
    [false, (cells) => cells[3].execution_count = 3],
    [false, (cells) => cells.slice(1).forEach((cell) => cell.metadata = timed("10:00"))],
  ];
  for (const tool of ["delete_outputs", "clean_notebook"]) {
    for (const [isOverwrite, change] of saves) {
      using box = withoutBackup(notebook(cells));
      const inEditor = box.data();
      await box.call(tool);
      save(box, change, inEditor);
      assert.equal(/overwritten/.test(await box.text("list_cells")), isOverwrite, `${tool} ${change}`);
      if (!isOverwrite) continue;
      await box.call("undo_edit", { recover: true });
      assert.deepEqual([box.data().cells[1].outputs, box.sources()[0]], [[], inEditor.cells[0].source[0]]);
    }
  }
});

Deno.test("the very cell of papermill's that we deleted is an overwrite, and one from a new run is none", async () => {
  for (const isNewRun of [false, true]) {
    using box = withoutBackup();
    const injected = code("seed = 1", { id: "0d7af2fe", metadata: { tags: ["injected-parameters"] } });
    save(box, (cells) => cells.splice(1, 0, injected));
    const inEditor = box.data();
    await box.call("delete_cell", { index: 1 });
    if (isNewRun) inEditor.cells[1].id = "a5d4ad3f";
    save(box, (cells) => cells[0].source = ["Another note"], inEditor);
    assert.equal(/overwritten/.test(await box.text("list_cells")), !isNewRun);
  }
});

Deno.test("lost work is found behind an edit and its undo, and in Colab's metadata", async () => {
  using box = withoutBackup();
  let inEditor = box.data();
  await box.call("patch_cell", PATCH);
  save(box, (cells) => cells[0].source = ["Theirs"], inEditor);
  await box.call("delete_cell", { index: 2 });
  await box.call("undo_edit");
  await box.call("undo_edit", { recover: true });
  assert.deepEqual(box.sources(), ["Theirs", "a = 5\n\nb = 2", "print(a)"]);

  inEditor = box.data();
  await box.call("edit_notebook_metadata", { metadata: { colab: { name: "Tides" } } });
  save(box, (cells) => cells[0].source = ["Theirs again"], inEditor);
  await box.call("undo_edit", { recover: true });
  assert.deepEqual([box.data().metadata, box.sources()[0]], [{ colab: { name: "Tides" } }, "Theirs again"]);
});

Deno.test("recovering an emptied file drops no new cell, even one that equals an old one", async () => {
  for (const isOurs of [true, false]) {
    using box = withoutBackup();
    await box.call("patch_cell", PATCH);
    const [ours, added] = [box.sources(), isOurs ? ["print(a)", "fresh"] : ["quite another thing"]];
    box.write(isOurs ? "" : notebook(added.map((source) => code(source, { id: "new" }))));
    if (isOurs) { for (const source of added) await box.call("insert_cell", { cell_type: "code", source }); }
    await box.call("undo_edit", { recover: true });
    assert.deepEqual(box.sources(), [...ours, ...added]);
  }
});

Deno.test("recovering a file that was cut off after newer work keeps the whole cells before the cut", async () => {
  for (const minor of [4, 5]) {
    for (const isStale of [false, true]) {
      using box = withoutBackup(notebook(CELLS, { minor }));
      const stale = box.data();
      await box.call("patch_cell", PATCH);
      const saved = save(box, (cells) => {
        cells[0].source = ['A note on "}]"'];
        cells.splice(1, 0, { ...ran("newer()"), ...minor === 5 && { id: "n" } });
      }, isStale ? stale : box.data());
      box.write(saved.slice(0, saved.indexOf("print(a)")));
      await box.call("undo_edit", { recover: true });
      assert.deepEqual(box.sources(), ['A note on "}]"', "newer()", "a = 5\n\nb = 2", "print(a)"]);
      assert.equal(box.read(), asJupyter(box.data()));
      assert.deepEqual(box.data().cells[1].outputs, [stream("done\n")]);
    }
  }
});
