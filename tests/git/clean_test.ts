// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { code, display, markdown, notebook, notebookData, ran, stream } from "../support/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";

const DIRTY = notebook([ran("x")]);
const CLEAN = notebook(["x"]);
const outputCounts = (box: Sandbox) => box.data().cells.map((cell: any) => cell.outputs.length);

Deno.test("clean drops the records of a run and a person, and keeps every other byte", async () => {
  const records = {
    ...{ collapsed: true, scrolled: true, hidden: true, heading_collapsed: true, execution: {}, ExecuteTime: {} },
    ...{ executionInfo: { user: { displayName: "A Person" } }, outputId: "1", colab: { base_uri: "u", height: 3 } },
    papermill: { start_time: "s", end_time: "e", duration: 1, status: "completed" },
  };
  const spelt = (cells: any[], metadata: object) =>
    "\ufeff" + JSON.stringify(notebookData(cells, { metadata }), null, 3).replaceAll("\n", "\r\n");
  using box = new Sandbox(spelt(
    [{ ...ran("x"), metadata: { id: "c", ...records } }, markdown("m", { metadata: { hidden: true } })],
    { title: "T", signature: "s", widgets: { state: {} } },
  ));
  const reply = await box.call("clean_notebook");
  const metadata = { id: "c" };
  assert.equal(box.read(), spelt([code("x", { metadata }), markdown("m")], { title: "T" }));
  assert.deepEqual([reply.cells_changed, reply.outputs_dropped], [2, 1]);
  assert.match(reply.note, /undo history/);
  assert.equal((await box.call("clean_notebook")).changed, false);
});

Deno.test("marks keep a cell's outputs, but not its counts", async () => {
  const result = { data: {}, execution_count: 3, metadata: {}, output_type: "execute_result" };
  const marks = [{ tags: ["keep_output"] }, { keep_output: true }, { init_cell: true }, { keep_output: false }, {}];
  const cells = marks.map((metadata) => ({ ...ran("x", result), metadata }));
  for (const [metadata, counts] of [[{}, [1, 1, 1, 0, 0]], [{ keep_output: true }, [1, 1, 1, 0, 1]]] as const) {
    using box = new Sandbox(notebook(cells, { metadata }));
    await box.call("clean_notebook");
    assert.deepEqual(outputCounts(box), counts);
    assert.doesNotMatch(box.read(), /"execution_count": \d/);
  }
});

Deno.test("a kept output keeps the widget state that it needs, and no more", async () => {
  const view = (model_id: string) => display({ "application/vnd.jupyter.widget-view+json": { model_id } });
  const widgets = (state: object) => ({ "application/vnd.jupyter.widget-state+json": { state, version_major: 2 } });
  const needed = { box: { state: { children: ["IPY_MODEL_bar"] } }, bar: { state: {} } };
  using box = new Sandbox(notebook(
    [{ ...ran("x", view("box")), metadata: { keep_output: true } }, ran("y", view("other"))],
    { metadata: { widgets: widgets({ ...needed, other: { state: {} } }) } },
  ));
  await box.call("clean_notebook");
  assert.deepEqual(box.data().metadata.widgets, widgets(needed));
});

Deno.test("keep_outputs, max_output_size and drop, as an op", async () => {
  const metadata = { "a/b.c": 1, deep: { x: 1, y: 2 } };
  using box = new Sandbox(
    notebook([{ ...ran("x", stream("small"), stream("x".repeat(999))), metadata }], { metadata }),
  );
  const clean = (args: object) => box.call("apply_edits", { edits: [{ op: "clean_notebook", ...args }] });
  await clean({ keep_outputs: true, drop: ["cell.metadata.a/b.c", "metadata.deep.x"] });
  assert.deepEqual(outputCounts(box), [2]);
  assert.deepEqual(box.data().cells[0].metadata, { deep: { x: 1, y: 2 } });
  assert.deepEqual(box.data().metadata, { "a/b.c": 1, deep: { y: 2 } });
  await clean({ max_output_size: 500 });
  assert.deepEqual(box.data().cells[0].outputs, [stream("small")]);
  await box.refuses("clean_notebook", { drop: ["cell.source"] }, "bad_argument", /cell\.metadata\.KEY/);
});

Deno.test("a folder is cleaned, and undone, as one", async () => {
  using box = new Sandbox(DIRTY);
  box.write(CLEAN, "sub/clean.ipynb");
  const { notebooks, warnings } = await box.call("clean_notebook", { path: "." });
  assert.deepEqual([notebooks.length, box.read()], [1, CLEAN]);
  assert.match(warnings.join(), /undo history/);
  await box.call("undo_edit", { path: "." });
  assert.equal(box.read(), DIRTY);
});

Deno.test("the command takes several paths, and --check writes nothing", () => {
  using box = new Sandbox(DIRTY);
  box.write(DIRTY, "sub/b c.ipynb");
  box.write("{", "broken.ipynb");
  const status = (...args: string[]) => box.cli(["clean-notebook", ...args]).status;
  assert.deepEqual([status("--check", "a.ipynb"), status("sub", "--check")], [1, 1]);
  assert.deepEqual([box.read(), box.files()], [DIRTY, ["a.ipynb", "broken.ipynb", "sub"]]);
  assert.equal(status("broken.ipynb", "a.ipynb", "sub"), 1);
  assert.deepEqual([box.read(), box.read("sub/b c.ipynb")], [CLEAN, CLEAN]);
  assert.equal(status("--check", "a.ipynb", "sub"), 0);
});

Deno.test("- goes from stdin to stdout, keeps version 3, and passes what is no notebook", () => {
  using box = new Sandbox();
  const pipe = (input: string, ...flags: string[]) => box.cli(["clean-notebook", "-", ...flags], input);
  assert.deepEqual(pipe(DIRTY.trim()), { status: 0, stdout: CLEAN.trim(), stderr: "" });
  const old = (more: object) =>
    JSON.stringify({ nbformat: 3, worksheets: [{ cells: [{ cell_type: "code", input: "x", ...more }] }] });
  assert.equal(pipe(old({ outputs: [{}], prompt_number: 1 })).stdout, old({ outputs: [], prompt_number: null }));
  const { status, stdout, stderr } = pipe("no notebook");
  assert.deepEqual([status, stdout], [0, "no notebook"]);
  assert.match(stderr, /warning: Not cleaned/);
  assert.deepEqual([pipe(DIRTY, "--check").status, pipe(CLEAN, "--check").status], [1, 0]);
});
