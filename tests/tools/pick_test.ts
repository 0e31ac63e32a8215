// deno-lint-ignore-file no-explicit-any
/** Every tool picks cells in the same ways. */
import assert from "node:assert/strict";
import { code, failure, markdown, notebook, PNG, ran } from "../support/fixtures.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

const CELLS = [
  markdown("# Load"),
  code("n = 1", { metadata: { tags: ["parameters", "two words"] } }),
  ran("load(n)"),
  code(" \n"),
  markdown("# Fit"),
  ran("fit(n)", failure("KeyError", "'z'")),
  markdown("", { attachments: { "a.png": { "image/png": PNG } } }),
  { cell_type: "raw", metadata: { tags: ["notes"] }, source: [] },
];
const ALL = notebook(CELLS);
const indicesOf = (views: any[]) => views.map(({ index }) => index);

Deno.test("the words of select pick the cells that they name", async () => {
  using box = new Sandbox(ALL);
  const expected: Record<string, number[]> = {
    "2": [2],
    "1-3": [1, 2, 3],
    "6-": [6, 7],
    "6-99": [6, 7],
    "last": [7],
    "all": [0, 1, 2, 3, 4, 5, 6, 7],
    "5,0-2 code": [1, 2, 5],
    " 5 , 0 ": [0, 5],
    "markdown,raw": [0, 4, 6, 7],
    "id:c3": [3],
    "tag:parameters,tag:notes": [1, 7],
    "tag:parameters,notes": [1, 7],
    'tag:"two words"': [1],
    "output": [2, 5],
    "error": [5],
    "empty": [3, 7],
  };
  for (const [select, indices] of Object.entries(expected)) {
    assert.deepEqual(indicesOf(await box.call("read_cells", { select })), indices, select);
    assert.deepEqual(indicesOf(await box.call("list_cells", { select })), indices, select);
  }
  assert.deepEqual(indicesOf(await box.call("read_cells", { section: "“fit”:", select: "code" })), [5]);
  assert.deepEqual(indicesOf((await box.call("search_cells", { query: "(n)", select: "error" })).matches), [5]);
  assert.equal((await box.call("read_cells")).length, CELLS.length);
});

Deno.test("a bad select is refused, and the word is named", async () => {
  using box = new Sandbox(ALL);
  const refuses = (select: string, code: string, message: RegExp) =>
    box.refuses("delete_cell", { select }, code, message);
  await refuses("1-3 cod", "bad_argument", /"cod"\. Did you mean code\?/);
  await refuses("md", "bad_argument", /Did you mean markdown\?/);
  await refuses("tags:a", "bad_argument", /Did you mean tag:NAME\?/);
  await refuses("-1", "bad_argument", /Did you mean last\?/);
  await refuses("5-2", "bad_argument", /"5-2", which runs backwards/);
  await refuses("tag:", "bad_argument", /without a value/);
  await refuses("code:x", "bad_argument", /takes no value/);
  await refuses(",", "bad_argument", /comma/);
  await refuses("constructor", "bad_argument", /unknown word/);
  await refuses("raw 8", "bad_index", /Index 8/);
  await refuses("id:nope", "cell_not_found", /"nope"/);
  await box.refuses("delete_cell", { select: "code", index: 1 }, "bad_argument", /exactly one/);
});

Deno.test("a blank select never means all cells to a write", async () => {
  using box = new Sandbox(ALL);
  for (const select of ["", " \t"]) {
    await box.refuses("delete_cell", { select }, "bad_argument");
    await box.refuses("delete_outputs", { select }, "bad_argument", /select is empty/);
    await box.refuses("replace_text", { select, old: "n", new: "m" }, "bad_argument", /select is empty/);
    await box.refuses("copy_cells", { select, from_path: NAME }, "bad_argument", /select is empty/);
    await box.refuses("create_notebook", { select, path: "b.ipynb", from_path: NAME }, "bad_argument");
    await box.refuses("apply_edits", { edits: [{ op: "delete_outputs", select }] }, "bad_item");
  }
  assert.equal((await box.call("read_cells", { select: " " })).length, CELLS.length);
  await box.refuses("read_cells", { indices: [] }, "bad_argument", /indices is empty/);
  assert.equal((await box.call("delete_cell", { index: 0, select: "" })).changed, true);
});

Deno.test("where nothing matches, a read is empty, a write changes nothing, and both say so", async () => {
  using box = new Sandbox(ALL);
  const select = "tag:none";
  const { content, warnings } = await box.run("read_cells", { select });
  assert.deepEqual([content, warnings], [[], ['No cell matches select: "tag:none".']]);
  const writes = {
    delete_cell: {},
    delete_outputs: {},
    move_cell: { to_index: 0 },
    merge_cells: {},
    tag_cells: { add: ["a"] },
    edit_cell_metadata: { metadata: {} },
    replace_text: { old: "n", new: "m" },
    copy_cells: { from_path: NAME },
  };
  for (const [name, args] of Object.entries(writes)) {
    assert.match(await box.text(name, { select, ...args }), /No cell matches.*\nNothing to change/, name);
  }
  assert.deepEqual([box.read(), box.files()], [ALL, [NAME]]);
});

Deno.test("a tool that needs one cell takes every way of picking, and refuses any other number", async () => {
  using box = new Sandbox(ALL);
  for (const pick of [{ select: "error" }, { indices: [5] }, { ids: ["c5"] }, { section: "Fit", select: "code" }]) {
    assert.match((await box.call("read_output", pick)).text, /KeyError/);
    assert.equal((await box.call("patch_cell", { ...pick, old: "fit", new: "go", dry_run: true })).index, 5);
  }
  await box.refuses("edit_cell", { select: "output", source: "" }, "not_one_cell", /2 cells: 2, 5/);
  await box.refuses("split_cell", { select: "tag:none", line: 2 }, "not_one_cell", /0 cells/);
  await box.refuses("delete_cell", { indices: [1, 2], expected_hash: "0" }, "not_one_cell");
});

Deno.test("many cells are deleted, moved, cleared and annotated in one call", async () => {
  using box = new Sandbox(ALL);
  const ids = () => box.data().cells.map((cell: any) => cell.id).join(" ");
  const deleted = await box.call("delete_cell", { select: "empty" });
  assert.deepEqual([deleted.count, deleted.indices, deleted.ids], [2, [3, 7], ["c3", "c7"]]);
  await box.call("move_cell", { select: "output", to_index: 0 });
  assert.equal(ids(), "c2 c5 c0 c1 c4 c6");
  await box.call("move_cell", { ids: ["c0", "c2"], after: "c6" });
  assert.equal(ids(), "c5 c1 c4 c6 c0 c2");
  assert.equal((await box.call("move_cell", { cell_id: "c1", to_index: 1 })).changed, false);
  assert.equal((await box.call("delete_outputs", { select: "3-" })).cleared, 1);
  const annotated = await box.call("edit_cell_metadata", {
    select: "code",
    metadata: { tags: null, a: 1 },
    merge: true,
  });
  assert.deepEqual([annotated.indices, annotated.removed_keys], [[0, 1, 5], ["tags"]]);
  assert.deepEqual((await box.call("tag_cells", { cell_id: "c4", add: ["x"] })).ids, ["c4"]);
});

Deno.test("in a batch, select means the notebook before the batch", async () => {
  using box = new Sandbox(notebook(["a", "", "b", ""]));
  await box.call("apply_edits", {
    edits: [
      { op: "edit_cell", index: 0, source: "" },
      { op: "insert_cell", cell_type: "code", source: "" },
      { op: "delete_cell", index: 1 },
      { op: "delete_cell", select: "empty" },
    ],
  });
  assert.deepEqual(box.sources(), ["", "b", ""]);
});

Deno.test("reading by select goes on with select, and without outputs shows none", async () => {
  using box = new Sandbox(
    notebook(Array.from({ length: 300 }, (_, at) => at % 2 ? markdown("m") : ran(`x${at} `.repeat(50)))),
  );
  const seen: number[] = [];
  for (let args: object | undefined = { select: "code", outputs: false }; args;) {
    const text: string = await box.text("read_cells", args);
    assert.doesNotMatch(text, /done|indices/);
    seen.push(...Array.from(text.matchAll(/^--- cell (\d+)/gm), ([, index]) => Number(index)));
    args = JSON.parse(/Continue: read_cells (.*)$/.exec(text)?.[1] ?? "null");
  }
  assert.deepEqual(seen, Array.from({ length: 150 }, (_, at) => at * 2));
  const views = await box.call("read_cells", { select: "code", outputs: false });
  assert(views.slice(0, -1).every((view: any) => view.source && !("outputs_text" in view)));
  assert.deepEqual(views.at(-1), { omitted: 151 - views.length, next_start: views.length - 1 });
});

Deno.test("the command line picks in the same ways, and its --id and --index still take lists where they did", () => {
  using box = new Sandbox(ALL);
  assert.deepEqual(indicesOf(box.cliJson("read-cells", NAME, "--id", "c1", "c2")), [1, 2]);
  assert.deepEqual(indicesOf(box.cliJson("read-cells", NAME, "--index", "2", "0")), [2, 0]);
  assert.equal(box.cliJson("delete-cell", NAME, "--select", "empty").count, 2);
});

Deno.test("a heading can be named without its closing aside, unless that makes two alike", async () => {
  using box = new Sandbox(
    notebook(["# 6. Cleanup (Optional)", "# Fit (fast)", "# Fit (slow)"].map((text) => markdown(text))),
  );
  assert.equal((await box.call("read_cells", { section: "Cleanup" })).length, 1);
  await box.refuses("delete_cell", { section: "Fit" }, "ambiguous_section");
});

Deno.test("an id of digits alone can follow a comma, and last is a place", async () => {
  using box = new Sandbox(notebook(["a", code("b", { id: "87654321" }), "c"]));
  await box.call("delete_cell", { select: "id:c0,87654321" });
  await box.call("insert_cell", { cell_type: "code", source: "d", before: "last" });
  assert.deepEqual(box.sources(), ["d", "c"]);
});
