// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { code, markdown, notebook, PNG, ran } from "../support/fixtures.ts";
import { NAME, revOf, Sandbox } from "../support/sandbox.ts";

Deno.test("cells with no place go to the end, and a place is an index or a neighbour", async () => {
  using box = new Sandbox(notebook(["A"]));
  const insert = (source: string, place = {}) => box.call("insert_cell", { cell_type: "code", source, ...place });
  for (const source of "XYZ") await insert(source);
  await insert("after", { after: "c0" });
  await insert("before", { before: "c0" });
  const reply = await insert("last", { index: 6 });
  assert.deepEqual(box.sources(), ["before", "A", "after", "X", "Y", "Z", "last"]);
  assert.deepEqual(reply, { index: 6, id: box.data().cells[6].id, rev: revOf(box.read()), changed: true });
  assert.match(reply.id, /^[0-9a-f]{8}$/);
  await box.refuses("insert_cell", { cell_type: "raw", source: "", index: 8 }, "bad_index", /notebook has 7 cell\(s\)/);
  await box.refuses("insert_cell", { cell_type: "raw", source: "", index: 0, after: "c0" }, "bad_argument");
});

Deno.test("an insert into 4.4 writes no id and keeps the version", async () => {
  using box = new Sandbox(notebook(["a"], { minor: 4 }));
  await box.call("add_cell", { file_path: NAME, path: undefined, cell_type: "code", source: "b" });
  assert.equal(box.read(), notebook(["a", "b"], { minor: 4 }));
});

Deno.test("users' text stays text", async () => {
  const source = 'print("a\\nb \\" $& $1 \u2028")\n\t\'é😀\' \\u0041\n';
  using box = new Sandbox(notebook(["x"]));
  await box.call("patch_cell", { index: 0, old: "x", new: source });
  assert.equal((await box.call("read_cells", { indices: [0] }))[0].source, source);
  assert((await box.text("read_cells", { indices: [0] })).includes(source));
  await box.refuses("edit_cell", { index: 0, source: "\ud83d" }, "lone_surrogate");
});

Deno.test("insert_cells names every bad cell, and inserts none", async () => {
  using box = new Sandbox(notebook([]));
  const cells = [{ cell_type: "python" }, { cell_type: "raw" }, { cell_type: "code", content: "x" }];
  await box.refuses("insert_cells", { cells }, "bad_item", /cells\[0\].*cells\[2\].*source/);
  const invalid = { cell_type: "code", metadata: { tags: "a" } };
  await box.refuses("insert_cells", { cells: [invalid, cells[1], invalid] }, "invalid_result", /\[0\].*\[2\]/s);
});

Deno.test("new code clears outputs, unless they are to be kept", async () => {
  using box = new Sandbox(notebook([ran("a"), ran("b"), ran("c"), ran("d")]));
  assert.equal((await box.call("edit_cell", { index: 0, source: "" })).outputs_cleared, 1);
  await box.call("edit_cell", { index: 1, source: "B", keep_outputs: true });
  await box.call("edit_cell_content", { index: 2, source: "C" });
  await box.call("edit_cell", { index: 3, summary: " about d " });
  const cells = box.data().cells;
  assert.deepEqual(cells.map((cell: any) => [cell.outputs.length, cell.execution_count]), [[0, null], [1, 1], [1, 1], [
    1,
    1,
  ]]);
  assert.deepEqual(cells[3].metadata, { summary: "about d" });
  await box.call("edit_cell", { index: 3, summary: "" });
  assert.deepEqual(box.data().cells[3].metadata, {});
});

Deno.test("a change of type keeps the id and metadata, and never drops attachments", async () => {
  const metadata = { tags: ["t"] };
  const pictured = markdown("p", { attachments: { "p.png": { "image/png": PNG } } });
  using box = new Sandbox(notebook([{ ...ran("a"), metadata }, pictured]));
  assert.equal((await box.call("edit_cell", { index: 0, cell_type: "markdown" })).outputs_cleared, 1);
  assert.equal(box.read(), notebook([markdown("a", { metadata }), pictured]));
  await box.call("edit_cell", { index: 0, cell_type: "code" });
  assert.equal(box.read(), notebook([code("a", { metadata }), pictured]));
  await box.refuses("edit_cell", { index: 1, cell_type: "code" }, "has_attachments", /p\.png/);
});

Deno.test("a patch needs exactly one match, which may span lines", async () => {
  using box = new Sandbox(notebook(["total = 1\nprint(total)\naaa"]));
  const patch = (old: string) => ({ index: 0, old, new: "" });
  await box.refuses("patch_cell", patch("print(totl)"), "text_not_found", /not found.*2: print\(total\)/s);
  await box.refuses("patch_cell", patch("total"), "not_unique", /not unique.*1, 2/);
  await box.refuses("patch_cell", patch("aa"), "not_unique");
  await box.refuses("patch_cell", patch(""), "bad_argument");
  assert.equal((await box.call("patch_cell", patch(" = 1\nprint"))).replacements, 1);
  assert.deepEqual(box.sources(), ["total(total)\naaa"]);
});

Deno.test("move and delete tell what they did", async () => {
  using box = new Sandbox(notebook(["A", "B", "C"]));
  const { from, to, id } = await box.call("move_cell", { from: 0, to: 2 });
  assert.deepEqual([from, to, id, box.sources()], [0, 2, "c0", ["B", "C", "A"]]);
  await box.call("move_cell", { from_id: "c2", before: "c1" });
  const reply = await box.call("delete_cell", { cell_id: "c1" });
  assert.deepEqual(reply, { deleted_index: 1, id: "c1", type: "code", rev: revOf(box.read()), changed: true });
  assert.deepEqual(box.sources(), ["C", "A"]);
  await box.refuses("move_cell", { from_index: 0, to_index: 2 }, "bad_index");
  await box.refuses("delete_cell", { index: 0, cell_id: "c0" }, "bad_argument", /exactly one/);
});

Deno.test("clearing all outputs spares keep_output, and an empty pick is not all", async () => {
  const marked = [{ tags: ["keep_output"] }, { keep_output: true }].map((metadata) => ({ ...ran("k"), metadata }));
  using box = new Sandbox(notebook([ran("a"), ...marked, "never run"]));
  await box.refuses("delete_outputs", { cell_id: "" }, "bad_argument", /empty/);
  await box.refuses("replace_text", { old: "a", new: "b", ids: [] }, "bad_argument", /empty/);
  const { cleared, spared } = await box.call("delete_outputs");
  assert.deepEqual([cleared, spared], [1, ["c1", "c2"]]);
  assert.equal(box.read(), notebook(["a", ...marked, "never run"]));
  assert.equal((await box.call("delete_outputs", { index: 1 })).cleared, 1);
});

Deno.test("metadata is replaced or merged, and an elided value can be written back", async () => {
  const widgets = "w".repeat(5000);
  using box = new Sandbox(notebook([], { metadata: { a: { b: 1, c: 2 }, gone: 1, widgets } }));
  const { metadata } = await box.call("read_notebook");
  assert.match(metadata.widgets, /elided: 5002/);
  const { removed_keys } = await box.call("edit_notebook_metadata", {
    metadata: { a: metadata.a, widgets: metadata.widgets },
  });
  assert.deepEqual(removed_keys, ["gone"]);
  await box.call("edit_notebook_metadata", { metadata: '{"a": {"b": null, "d": [1]}}', merge: "true" });
  assert.equal(box.read(), notebook([], { metadata: { a: { c: 2, d: [1] }, widgets } }));
  await box.refuses("edit_notebook_metadata", { metadata: { other: metadata.widgets } }, "stale_marker");
});

Deno.test("an edit may not add a fault, and an old fault blocks nothing", async () => {
  using box = new Sandbox(
    notebook([code("a", { stray: 1, metadata: { collapsed: "no" } })], { metadata: { kernelspec: {} } }),
  );
  await box.call("edit_cell", { index: 0, source: "b", summary: "s" });
  await box.call("edit_notebook_metadata", { metadata: { title: "T" }, merge: true });
  assert.equal(box.data().cells[0].stray, 1);
  await box.refuses("edit_cell_metadata", { index: 0, metadata: { tags: ["a", "a"] } }, "invalid_result", /tags/);
  await box.refuses("edit_notebook_metadata", { metadata: { language_info: {} } }, "invalid_result", /name/);
});

Deno.test("after the user changes cell A, a guarded write to A fails and one to B keeps their work", async () => {
  using box = new Sandbox(notebook(["A", "B"]));
  const [a, b] = await box.call("read_cells", { indices: [0, 1] });
  const { rev } = await box.call("notebook_rev");
  box.write(notebook(["U", "B"]));
  await box.refuses("edit_cell", { index: 1, source: "x", expected_rev: rev }, "changed_on_disk", /changed on disk/);
  await box.refuses("edit_cell", { index: 0, source: "x", expected_hash: a.hash }, "changed_on_disk");
  await box.refuses("delete_cell", { index: 0, expected_hash: a.hash }, "changed_on_disk");
  await box.call("edit_cell", { index: 1, source: "x", expected_hash: b.hash });
  assert.deepEqual(box.sources(), ["U", "x"]);
});

Deno.test("a dry run returns the diff and writes nothing", async () => {
  const text = notebook(["a\nb"]);
  using box = new Sandbox(text);
  const { diff, rev } = await box.call("patch_cell", { index: 0, old: "b", new: "c", dry_run: true });
  assert.deepEqual([diff, rev], ["cell 0 c0: source changed\n@@ -1,2 +1,2 @@\n a\n-b\n+c", revOf(text)]);
  await box.call("create_notebook", { path: "new.ipynb", dry_run: true });
  assert.deepEqual([box.files(), box.read()], [[NAME], text]);
});

Deno.test("create_notebook needs a free name that ends in .ipynb, in a folder that exists", async () => {
  using box = new Sandbox();
  const reply = await box.call("create_notebook", { cells: [{ cell_type: "markdown", source: "# T" }] });
  assert.deepEqual([reply.num_cells, reply.ids, reply.rev], [1, [box.data().cells[0].id], revOf(box.read())]);
  assert.deepEqual([box.data().metadata.kernelspec.name, box.files()], ["python3", [NAME]]);
  await box.refuses("create_notebook", {}, "already_exists");
  await box.refuses("create_notebook", { path: "b.py" }, "bad_path");
  await box.refuses("create_notebook", { path: "no/b.ipynb" }, "not_found");
});

Deno.test("an edit to a paired notebook warns that the pair needs a sync", async () => {
  using box = new Sandbox(notebook(["a"], { metadata: { jupytext: { formats: "ipynb,py:percent" } } }));
  assert.match((await box.call("edit_cell", { index: 0, source: "b" })).warnings[0], /jupytext.*sync/);
  assert.match(await box.text("edit_cell", { index: 0, source: "c" }), /^Warning: .*sync/);
  assert.match(await box.text("undo_edit"), /^Warning: .*sync/);
});

Deno.test("untidy arguments are understood, and unknown ones are refused with the likely name", async () => {
  using box = new Sandbox(notebook(["a", "b"]));
  await box.call("edit_cell", {
    index: "1",
    cell_id: "",
    source: "c",
    dry_run: "false",
    expected_rev: null,
    wait_for_previous: true,
  });
  assert.equal((await box.call("read_cells", { indices: "[1]", ids: [] }))[0].source, "c");
  await box.refuses("edit_cell", { index: 0, content: "x" }, "bad_argument", /Did you mean source/);
  await box.refuses("delete_cell", { index: 0, expectedRev: "x" }, "bad_argument", /Did you mean expected_rev/);
  await box.refuses("delete_cell", { index: 0.5 }, "bad_argument", /whole number/);
  await box.refuses("delete_cell", { index: 0, dry_run: "maybe" }, "bad_argument", /true or false/);
});
