// deno-lint-ignore-file no-explicit-any
/** Someone else saves the notebook between our calls. */
import assert from "node:assert/strict";
import { asJupyter, code, markdown, notebook, ran, stream } from "../support/fixtures.ts";
import { NAME, revOf, Sandbox } from "../support/sandbox.ts";

const CELLS = [
  markdown("# Tides"),
  ran("import math"),
  ran("depth = 4\nspeed = 2\n\nprint(depth)"),
  ran("plot(depth)"),
];
const OVERWRITTEN = /overwritten.*recover.*checkout.*ask the user/s;

/** Loads the notebook as an editor does. The function saves that version, with the user's changes. */
function openInEditor(box: Sandbox): (change?: (cells: any[]) => void) => void {
  const data = box.data();
  return (change) => {
    change?.(data.cells);
    box.write(asJupyter(data));
  };
}

const retitle = (cells: any[]) => void (cells[0].source = ["# Tides of the user"]);
const rerun = (cells: any[]) => {
  for (const cell of cells.filter((cell) => cell.outputs)) {
    Object.assign(cell, { execution_count: 9, outputs: [stream("rerun\n")] });
  }
};

/** An edit of each kind. */
const EDITS: [string, object][] = [
  ["patch_cell", { index: 2, old: "depth = 4", new: "depth = 7" }],
  ["patch_cell", { index: 2, old: "print(depth)", new: "print(depth)\nprint(speed)" }],
  ["patch_cell", { index: 2, old: "speed = 2\n", new: "" }],
  ["insert_cell", { index: 2, cell_type: "code", source: "height = 1" }],
  ["insert_cell", { cell_type: "code", source: "import math" }],
  ["delete_cell", { index: 3 }],
  ["move_cell", { from_index: 3, to_index: 1 }],
  ["edit_cell", { index: 3, cell_type: "raw" }],
  ["split_cell", { index: 2, line: 4 }],
  ["merge_cells", { indices: [2, 3] }],
  ["tag_cells", { indices: [1], add: ["setup"] }],
  ["edit_notebook_metadata", { metadata: { title: "Tides" } }],
];

const gist = (box: Sandbox) => [
  box.data().metadata,
  box.sources().slice(1),
  box.data().cells.map((cell: any) => [cell.cell_type, cell.metadata]),
];

for (const minor of [4, 5]) {
  Deno.test(`in format 4.${minor}, each kind of edit is missed when it is overwritten, and recovered`, async () => {
    for (const [tool, args] of EDITS) {
      using box = new Sandbox(notebook(CELLS, { minor }));
      const save = openInEditor(box);
      const { rev } = await box.call(tool, args);
      const wanted = gist(box);
      save((cells) => [retitle, rerun].forEach((change) => change(cells)));
      const saved = box.read();
      assert.match(await box.text("list_cells"), OVERWRITTEN, tool);

      const { recovered, conflicts } = await box.call("undo_edit", { recover: true });
      assert.deepEqual([recovered, conflicts, gist(box), box.sources()[0]], [[rev], [], wanted, "# Tides of the user"]);
      assert.match(box.read(), /rerun/);
      assert.doesNotMatch(await box.text("list_cells"), /overwritten/);
      await box.refuses("undo_edit", { recover: true }, "nothing_to_recover");
      await box.call("undo_edit");
      assert.equal(box.read(), saved);
    }
  });

  Deno.test(`in format 4.${minor}, an ordinary save draws no warning`, async () => {
    const reword = (cells: any[]) =>
      cells.forEach((cell) => cell.source = cell.source.map((line: string) => line.replace(/\d/, "5")));
    const extend = (cells: any[]) => cells.forEach((cell) => cell.source.push("\n# noted"));
    for (const [tool, args] of [...EDITS, ["delete_outputs", {}] as const]) {
      for (
        const change of [
          retitle,
          rerun,
          reword,
          extend,
          (cells: any[]) => cells.push(code("", minor === 5 ? { id: "u" } : {})),
        ]
      ) {
        using box = new Sandbox(notebook(CELLS, { minor }));
        await box.call(tool, args);
        openInEditor(box)(change);
        assert.doesNotMatch(await box.text("list_cells"), /overwritten/, `${JSON.stringify(args)} ${change}`);
        await box.refuses("undo_edit", { recover: true }, "nothing_to_recover");
      }
    }
  });
}

Deno.test("the warning lasts up to our next write, and recovery works after it, from any process", async () => {
  using box = new Sandbox(notebook(CELLS));
  const save = openInEditor(box);
  await using server = box.start();
  const call = async (tool: string, args = {}) => JSON.stringify(await server.callTool(tool, { path: NAME, ...args }));
  await call("edit_cell", { index: 1, source: "import cmath" });
  await call("insert_cell", { index: 2, cell_type: "code", source: "height = 1" });
  save(retitle);
  assert.match(await call("read_cells"), OVERWRITTEN);
  assert.match(await call("search_cells", { query: "depth" }), OVERWRITTEN);
  assert.match(await call("undo_edit"), /recover.*changed_on_disk/);
  assert.doesNotMatch(box.cli(["textconv", NAME]).stdout, /overwritten/);
  assert.match(
    box.cliJson("edit-cell", NAME, "show(depth)", "--index", "3").warnings.join(),
    /nb-edit undo-edit --recover/,
  );
  assert.doesNotMatch(await call("edit_cell", { index: 3, source: "draw(depth)" }), /overwritten/);

  const before = box.read();
  assert.match(box.cliJson("undo-edit", NAME, "--recover", "--dry-run").diff, /cmath/);
  assert.equal(box.read(), before);
  box.cliJson("undo-edit", NAME, "--recover");
  assert.deepEqual(box.sources().toSpliced(3, 1), ["# Tides of the user", "import cmath", "height = 1", "draw(depth)"]);
});

Deno.test("only the edits that the editor missed come back, and an editor may overwrite twice", async () => {
  using box = new Sandbox(notebook(["a = 0", "b = 0", "c = 0", "d = 0", "e = 0"]));
  await box.call("edit_cell", { index: 0, source: "a = 1" });
  const save = openInEditor(box);
  await box.call("edit_cell", { index: 1, source: "b = 1" });
  save((cells) => cells[0].source = ["a = 1\n", "more = 1"]);
  await box.call("edit_cell", { index: 2, source: "c = 1" });
  save((cells) => cells[3].source = ["d = 2"]);
  assert.equal((await box.call("undo_edit", { recover: true })).recovered.length, 2);
  const wanted = ["a = 1\nmore = 1", "b = 1", "c = 1", "d = 2", "e = 0"];
  assert.deepEqual(box.sources(), wanted);
  save();
  await box.call("undo_edit", { recover: true });
  assert.deepEqual(box.sources(), wanted);
});

Deno.test("where the user changed the same line, recovery keeps both and says so", async () => {
  using box = new Sandbox(notebook(["a = 0", "b = 0"]));
  const save = openInEditor(box);
  await box.call("edit_cell", { index: 0, source: "a = 1" });
  await box.call("edit_cell", { index: 1, source: "b = 1" });
  save((cells) => cells[0].source = ["a = 2"]);
  const { conflicts, warnings } = await box.call("undo_edit", { recover: true });
  assert.deepEqual([conflicts, box.sources()], [[0, 1], ["a = 2", "a = 1", "b = 1"]]);
  assert.match(warnings.join(), /conflict.*repair_notebook/);
});

Deno.test("an undo can be overwritten too, and a new notebook under an old name has lost nothing", async () => {
  using box = new Sandbox(notebook(CELLS));
  await box.call("insert_cell", { cell_type: "code", source: "mistake()" });
  const save = openInEditor(box);
  await box.call("undo_edit");
  save(retitle);
  await box.call("undo_edit", { recover: true });
  assert.deepEqual([box.sources().length, box.sources()[0]], [4, "# Tides of the user"]);

  await box.call("insert_cell", { cell_type: "code", source: "last()" });
  Deno.removeSync(box.path());
  await box.call("create_notebook");
  assert.doesNotMatch(await box.text("list_cells"), /overwritten/);
});

Deno.test("every rev in the history can be compared with and gone to, across others' saves", async () => {
  using box = new Sandbox(notebook(["start"]));
  const versions = [box.read()];
  for (const round of [1, 2, 3]) {
    await box.call("insert_cell", { cell_type: "code", source: `ours = ${round}` });
    versions.push(box.read());
    box.write(notebook([`theirs = ${round}`]));
    versions.push(box.read());
  }
  const { rev, steps } = await box.call("list_history");
  assert.equal(rev, revOf(box.read()));
  assert.deepEqual(steps.flatMap((step: any) => [step.rev, step.before]), versions.slice(0, -1).map(revOf).reverse());
  assert(steps.every(({ time, summary }: any) => Date.now() - Date.parse(time) < 600_000 && summary === "insert_cell"));
  assert.match(await box.text("diff_notebook", { rev: revOf(versions[1]!) }), /ours = 1/);

  for (const version of versions.slice(0, -1)) {
    const before = box.read();
    await box.call("undo_edit", { to_rev: revOf(version) });
    assert.equal(box.read(), version);
    await box.call("undo_edit");
    assert.equal(box.read(), before);
  }
  await box.refuses("undo_edit", { to_rev: "123456789abc" }, "rev_not_found", /list_history/);
  await box.refuses("diff_notebook", { rev: "nonsense" }, "rev_not_found");
  await box.refuses("undo_edit", { to_rev: rev, recover: true }, "bad_argument");
  await box.refuses("undo_edit", { path: ".", recover: true }, "bad_argument", /folder/);
});

Deno.test("an unknown rev is answered with the recent ones", async () => {
  using box = new Sandbox(notebook(CELLS));
  await box.refuses("undo_edit", { to_rev: "abc" }, "rev_not_found", /No write/);
  const first = revOf(box.read());
  const { rev } = await box.call("delete_cell", { index: 0 });
  const offers = new RegExp(`${rev} .after delete_cell.*${first} .before delete_cell`);
  await box.refuses("diff_notebook", { rev: "abc" }, "rev_not_found", offers);
});

Deno.test("another notebook at the path is no overwrite, even with the same ids", async () => {
  for (const [tool, args] of EDITS) {
    using box = new Sandbox(notebook(CELLS));
    await box.call(tool, args);
    box.write(notebook([markdown("## Sales by region"), "rows = load()", "rows.sum()", "save(rows, 'out.csv')"]));
    assert.doesNotMatch(await box.text("list_cells"), /overwritten/, tool);
  }
});

Deno.test("a paired script follows a recovery, or is left as it is if it already has the edits", async () => {
  for (const savesScript of [true, false]) {
    using box = new Sandbox(notebook(["a = 0", "b = 0"], { metadata: { jupytext: { formats: "ipynb,py:percent" } } }));
    await box.call("repair_notebook", { pair: "notebook" });
    const [save, oldScript] = [openInEditor(box), box.read("a.py")];
    await box.call("edit_cell", { index: 0, source: "a = 1" });
    const script = box.read("a.py");
    save(rerun);
    if (savesScript) box.write(oldScript, "a.py");
    assert.equal((await box.call("undo_edit", { recover: true })).warnings, undefined);
    assert.deepEqual([box.sources(), box.read("a.py")], [["a = 1", "b = 0"], script]);
  }
});

Deno.test("an editor whose save crashed, and that saves again after our recovery, loses no edit", async () => {
  for (const length of [0, 200]) {
    for (const editsAgain of [false, true]) {
      using box = new Sandbox(notebook(CELLS));
      const save = openInEditor(box);
      await box.call("patch_cell", { old: "depth = 4", new: "depth = 7" });
      box.write(box.read().slice(0, length));
      await box.call("undo_edit", { recover: true });
      if (editsAgain) await box.call("patch_cell", { old: "plot(depth)", new: "plot(speed)" });
      const [, ...ours] = box.sources();
      save(retitle);
      assert.match(await box.text("list_cells"), OVERWRITTEN);
      await box.call("undo_edit", { recover: true });
      assert.deepEqual(box.sources(), ["# Tides of the user", ...ours]);
    }
  }
});

Deno.test("settling a recovery's conflict in the editor is no overwrite, whichever side stays", async () => {
  for (const minor of [0, 5]) {
    for (const [staying, going] of [[2, 3], [3, 2]]) {
      using box = new Sandbox(notebook(["a = 1", "b = 1", "c = 1"], { minor }));
      const save = openInEditor(box);
      await box.call("replace_text", { old: "= 1", new: "= 2" });
      save((cells) => cells[2].source = ["c = 9"]);
      assert.deepEqual((await box.call("undo_edit", { recover: true })).conflicts, [2, 3]);
      openInEditor(box)((cells) => {
        cells[staying!].metadata = {};
        cells.splice(going!, 1);
      });
      assert.doesNotMatch(await box.text("list_cells"), OVERWRITTEN);
    }
  }
});
