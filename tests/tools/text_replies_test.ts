/** A text reply answers the next question too, and leaves out what nobody reads. */
import assert from "node:assert/strict";
import { code, markdown, notebook, ran, stream } from "../support/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";

const PYTHON = { metadata: { kernelspec: { display_name: "Python 3", language: "python", name: "python3" } } };
const numbered = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at + 1));
const body = (text: string) => text.split("\n").slice(1);

Deno.test("a search with few hits shows their surroundings and the start of the output", async () => {
  const source = numbered(9, (at) => `step${at}()`).join("\n");
  using box = new Sandbox(notebook([ran(source, stream("0.93\n" + "log\n".repeat(999))), ...Array(5).fill("many")]));
  const text = await box.text("search_cells", { query: "step5" });
  assert.match(
    text,
    /\n--- cell 0, id c0, code\n3-step3\(\)\n4-step4\(\)\n5:step5\(\)\n6-.*\n7-.*\n\(of 9 lines\)\n--- output\n0\.93\n/,
  );
  assert(text.length < 400);
  assert.deepEqual(
    body(await box.text("search_cells", { query: "many" })),
    numbered(5, (at) => `cell ${at} (c${at}) line 1: many`),
  );
});

Deno.test("a folder's search that fills pages first says which notebooks have the text", async () => {
  using box = new Sandbox(notebook(Array(60).fill("x")));
  box.write(notebook(["x"]), "z.ipynb");
  assert.match(
    await box.text("search_cells", { path: ".", query: "x" }),
    /^61 matching lines in 2 notebooks\nIn a.ipynb \(60\), z.ipynb \(1\)\n/,
  );
});

Deno.test("a patch shows its lines as they are after the whole batch", async () => {
  using box = new Sandbox(notebook(["a = 1\r\nb = 2\r\nc = 3\r\nd = 4", `s = "${"x".repeat(900)} old"`]));
  const edits = [{ op: "patch_cell", old: "d = 4", new: "d = 5" }, {
    op: "patch_cell",
    old: "a = 1",
    new: "a = 0\nz = 0",
  }];
  assert.match(await box.text("apply_edits", { edits }), /\n {2}line 1: a = 0\n {2}line 2: z = 0\n {2}line 5: d = 5$/);
  assert.match(await box.text("patch_cell", { old: "b = 2\n", new: "" }), /\n {2}line 2: z = 0\n {2}line 3: c = 3$/);
  assert.match(await box.text("patch_cell", { old: "old", new: "new" }), /line 1: …x{100,160} new"$/);
});

Deno.test("an insert, a move and a delete show the new neighbours", async () => {
  using box = new Sandbox(notebook([markdown("\n# Title\nprose"), "load()\nmore()", "fit()", ""]));
  const inserted = await box.text("insert_cell", { cell_type: "code", source: "x", index: 1 });
  assert.deepEqual(body(inserted).slice(1), ["  above, cell 0: # Title", "  below, cell 2: load()"]);
  assert.deepEqual(body(await box.text("move_cell", { from_index: 1, to_index: 4 })).slice(1), [
    "  above, cell 3: (empty)",
  ]);
  assert.deepEqual(body(await box.text("delete_cell", { index: 1 })), [
    "Deleted code cell 1: load()",
    "  now cell 0: # Title",
    "  now cell 1: fit()",
  ]);
});

Deno.test("a write of Python says that no name went missing, and only then", async () => {
  using box = new Sandbox(notebook(["n = 1", "print(n)", markdown("prose")], PYTHON));
  assert.match(await box.text("patch_cell", { old: "1", new: "2" }), /No name went missing/);
  assert.doesNotMatch(await box.text("patch_cell", { old: "prose", new: "text" }), /missing/);
  assert.doesNotMatch(await box.text("patch_cell", { old: "n = ", new: "m = " }), /No name went missing/);
});

Deno.test("a write of many cells is told in counts and ranges", async () => {
  using box = new Sandbox(notebook(numbered(300, (at) => `v${at} = old`).map((source) => ran(source))));
  const patches = numbered(100, String).map((at) => ({ op: "patch_cell", old: `v${at} `, new: `w${at} ` }));
  for (
    const [tool, args, wanted] of [
      ["apply_edits", { edits: patches }, /100 × patch_cell.*changed cell 0-99/],
      ["replace_text", { old: "old", new: "new" }, /300 replacements in 300 cells \(0-299\)/],
      ["tag_cells", { select: "0-9,20-", add: ["t"] }, /290 cells \(0-9, 20-299\)/],
      ["delete_cell", { select: "100-" }, /200 cells: 100-299/],
      ["create_notebook", { path: "b.ipynb", from_path: "a.ipynb" }, /100 cells/],
    ] as const
  ) {
    const text = await box.text(tool, args);
    assert.match(text, wanted);
    assert(text.length < 700, text);
  }
});

Deno.test("a dry run has the write's summary, then changed lines alone, to about 3,000 characters", async () => {
  using box = new Sandbox(notebook(numbered(200, (at) => `context\nvalue${at} = old`)));
  const text = await box.text("replace_text", { old: "old", new: "new", dry_run: true });
  assert.match(
    text,
    /^Dry run.*\nMade 200 replacements.*\ncell 0 c0: source changed\n-value1 = old\n\+value1 = new\n[^]*"start":\d+/,
  );
  assert(!text.includes("context") && text.length <= 3000);
});

Deno.test("a read leaves out the records of a run, which JSON keeps", async () => {
  const metadata = {
    ExecuteTime: { end_time: "2020" },
    papermill: { duration: 1, status: "completed" },
    colab: { height: 1 },
    tags: [],
  };
  using box = new Sandbox(
    notebook([code("a", { metadata }), code("b", { metadata: { ...metadata, editable: false } })]),
  );
  assert.deepEqual((await box.text("read_cells")).match(/--- metadata\n.*/g), ['--- metadata\n{"editable":false}']);
  assert.deepEqual((await box.call("read_cells"))[0].metadata, metadata);
});

for (
  const frame of [
    "Cell In[8], line 2",
    "Input In [8], in <cell line: 2>()",
    "<ipython-input-8-1a2b> in <module>()",
    "/tmp/ipykernel_7/99.py in <module>",
  ]
) {
  Deno.test(`a long traceback is the error and the frame in the user's cell: ${frame}`, async () => {
    const library = numbered(30, (at) => `File ~/lib/m${at}.py:9, in f(x)\n      8 inner()\n----> 9 deeper(x)\n`);
    const own = `\x1b[0;32m${frame}\x1b[0m\n      1 x = 1\n----> 2 fit(x)\n`;
    const traceback = [
      "-".repeat(75),
      "KeyError     Traceback (most recent call last)",
      own,
      ...library,
      "KeyError: 'z'",
    ];
    using box = new Sandbox(
      notebook([ran("fit(x)", { output_type: "error", ename: "KeyError", evalue: "'z'", traceback })]),
    );
    assert.equal(
      (await box.text("read_cells")).split("--- output\n")[1],
      `KeyError: 'z'\n${frame}\n      1 x = 1\n----> 2 fit(x)\n[… 30 frames left out; read_output has all …]`,
    );
    assert.match(await box.text("read_output", { index: 0 }), /m30\.py/);
  });
}
