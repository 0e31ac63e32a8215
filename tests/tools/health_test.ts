// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { asJupyter, code, markdown, notebook, notebookData, ran, stream } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { Sandbox } from "../support/sandbox.ts";

const GOOD = notebook(["first", "a = 1\nb = 2"]);

const UNREADABLE: [string, string | Uint8Array, RegExp][] = [
  [
    "conflict_markers",
    GOOD.replace('    "first"\n', '<<<<<<< a\n"x"\n=======\n"y"\n>>>>>>> b\n'),
    /line 10.*repair_notebook/,
  ],
  ["lfs_pointer", "version https://git-lfs.github.com/spec/v1\noid sha256:00\n", /git lfs pull/],
  ["html_page", "\n<!DOCTYPE html><html></html>", /web page/],
  ["not_utf8", Buffer.from("\ufeff" + GOOD, "utf16le"), /UTF-16/],
  ["not_utf8", Buffer.from(GOOD.replace("first", "é"), "latin1"), /not UTF-8/],
  ["cut_off", GOOD.slice(0, GOOD.indexOf("b = 2") + 2), /cut off.*cell 1/],
  ["extra_data", GOOD + GOOD, /after the end/],
  ["syntax_error", GOOD.replace('1\\n",', '1\\n"'), /line 21, column 5, in cell 1.*b = 2/],
  ["unsupported_version", '{"nbformat": 2, "worksheets": []}', /version 2/],
  ["future_version", GOOD.replace('"nbformat": 4', '"nbformat": 5'), /version 5/],
  ["not_a_notebook", '{"name": "package"}', /no "cells"/],
  ["not_a_notebook", "[1]", /a list/],
];

for (const [cause, content, message] of UNREADABLE) {
  Deno.test(`every tool names the cause ${cause} (${message.source}), and none writes`, async () => {
    using box = new Sandbox(content);
    await box.refuses("list_cells", {}, cause, message);
    await box.refuses("insert_cell", { cell_type: "raw", source: "" }, cause, message);
    const { ok, problems } = await box.call("check_notebook");
    assert.deepEqual([ok, problems[0].code], [false, cause]);
  });
}

const MENDABLE = {
  missing_comma: GOOD.replace('1\\n",', '1\\n"'),
  trailing_comma: GOOD.replace('"first"', '"first",'),
  control_character: GOOD.replace("1\\n", "1\n"),
  stray_bracket: GOOD.trimEnd() + "]}\n",
  bom: "\ufeff" + GOOD,
  missing_key: GOOD.replace('   "outputs": [],\n', ""),
  wrong_type: GOOD.replace('"nbformat": 4', '"nbformat": "4"'),
  unknown_key: GOOD.replace('"id": "c0",', '"id": "c0",\n   "attachments": {},'),
};

for (const [fault, damaged] of Object.entries(MENDABLE)) {
  Deno.test(`repair mends ${fault} by the smallest splice, and undo brings it back`, async () => {
    using box = new Sandbox(damaged);
    assert((await box.call("check_notebook")).problems[0].fixable);
    await box.call("repair_notebook", { dry_run: true });
    assert.equal(box.read(), damaged);
    const { fixed, remaining } = await box.call("repair_notebook");
    assert.deepEqual([fixed[0].code, remaining, box.read(), box.read("a.ipynb.bak")], [fault, [], GOOD, damaged]);
    await box.call("undo_edit");
    assert.equal(box.read(), damaged);
  });
}

Deno.test("repair does not guess", async () => {
  using box = new Sandbox(GOOD.replace("first", 'print(" ")'));
  await box.refuses("repair_notebook", {}, "syntax_error", /more than one reading/);
});

Deno.test("a missing id is named and added, and nothing else", async () => {
  using box = new Sandbox(GOOD.replace('   "id": "c1",\n', ""));
  const [problem] = (await box.call("check_notebook")).problems;
  assert.deepEqual([problem.code, problem.severity, problem.index], ["missing_id", "error", 1]);
  await box.call("repair_notebook");
  assert.equal(box.read().replace(box.data().cells[1].id, "c1"), GOOD);
});

Deno.test("ids in 4.4 raise the version, and an upgrade keeps usable ids", async () => {
  using box = new Sandbox(GOOD.replace('"nbformat_minor": 5', '"nbformat_minor": 4'));
  await box.call("repair_notebook");
  assert.equal(box.read(), GOOD);
  box.write(notebook([code("a", { metadata: { id: "colab" } })], { minor: 0 }));
  assert.equal((await box.call("repair_notebook")).changed, false);
  await box.call("repair_notebook", { upgrade: true });
  assert.equal(box.read(), notebook([code("a", { id: "colab", metadata: { id: "colab" } })]));
});

Deno.test("a forbidden key moves into the nearest metadata", async () => {
  using box = new Sandbox(asJupyter({ ...notebookData([markdown("a", { outputs: [stream("kept")] })]), owner: "x" }));
  await box.call("repair_notebook");
  assert.equal(
    box.read(),
    notebook([markdown("a", { metadata: { outputs: [stream("kept")] } })], { metadata: { owner: "x" } }),
  );
});

Deno.test("what hurts elsewhere is a warning, and widget state is wrapped", async () => {
  const mime = "application/vnd.jupyter.widget-state+json";
  const cells = [{ ...ran("a"), execution_count: 5 }, ran("b"), markdown("![](attachment:gone.png)")];
  const metadata = { loss: "NAN", widgets: { [mime]: { model: { model_name: "Box" } } } };
  using box = new Sandbox(notebook(cells, { metadata }).replace('"NAN"', "NaN"));
  const { ok, problems } = await box.call("check_notebook");
  assert(ok);
  assert.deepEqual(problems.map((problem: any) => [problem.code, problem.fixable]), [
    ["widget_state", true],
    ["non_finite_number", false],
    ["out_of_order", false],
    ["missing_attachment", false],
  ]);
  assert.equal((await box.call("repair_notebook")).remaining.length, 3);
  assert.deepEqual((await box.call("read_notebook")).metadata.widgets[mime].state, metadata.widgets[mime]);
});

Deno.test("version 3 reads as version 4, and the first edit converts it and says so", async () => {
  const outputs = [{ output_type: "pyout", prompt_number: 2, metadata: {}, text: ["3"] }];
  const cells = [
    { cell_type: "heading", level: 2, metadata: {}, source: ["Sum"] },
    { cell_type: "code", collapsed: false, input: ["a = 1", "a + 2"], language: "python", outputs, prompt_number: 2 },
  ];
  const text = asJupyter({ metadata: { name: "old" }, nbformat: 3, nbformat_minor: 0, worksheets: [{ cells }] });
  using box = new Sandbox(text);
  const [heading, sum] = await box.call("read_cells", { indices: [0, 1] });
  assert.deepEqual([heading.source, sum.source, sum.outputs_text, box.read()], ["## Sum", "a = 1\na + 2", "3", text]);
  assert.match(
    (await box.call("edit_cell", { cell_id: heading.id, source: "# Total" })).warnings[0],
    /converted.*4\.5/,
  );
  assert.deepEqual([box.data().nbformat_minor, (await box.call("check_notebook")).problems], [5, []]);
  assert.equal((await box.call("read_cells", { ids: [sum.id] }))[0].execution_count, 2);
});

for (const style of ["merge", "diff3"]) {
  testWith(["git"], `a real conflict with ${style} markers is repaired all three ways`, async () => {
    const version = (second: string, last: string) => notebook(["same", second, "same too", "x", "y", last]);
    using box = new Sandbox(version("n = 1", "end"));
    const commit = (text: string) => (box.write(text), box.git("commit", "-am", "change"));
    box.git("init", "-b", "main");
    box.git("add", ".");
    commit(version("n = 1", "end"));
    box.git("checkout", "-b", "other");
    commit(version("n = 3", "merged cleanly"));
    box.git("checkout", "main");
    commit(version("n = 2", "end"));
    assert.match(box.git("-c", `merge.conflictStyle=${style}`, "merge", "other"), /CONFLICT/);
    // Git now forgets its three versions, so that the markers are all there is.
    box.git("add", ".");

    await box.refuses("repair_notebook", {}, "conflict_markers", /"both"/);
    for (const [conflicts, second] of [["ours", "n = 2"], ["theirs", "n = 3"]]) {
      await box.call("repair_notebook", { conflicts });
      assert.equal(box.read(), version(second!, "merged cleanly"));
      await box.call("undo_edit");
    }
    await box.call("repair_notebook", { conflicts: "both" });
    assert.deepEqual(box.sources(), ["same", "n = 2", "n = 3", "same too", "x", "y", "merged cleanly"]);
    assert.deepEqual(box.data().cells.flatMap((cell: any) => cell.metadata.tags ?? []), [
      "conflict-ours",
      "conflict-theirs",
    ]);
    assert((await box.call("check_notebook")).ok);
  });
}

Deno.test("as text, a fault that every cell has is told once", async () => {
  using box = new Sandbox(notebook(Array.from({ length: 30 }, () => code("x", { outputs: undefined }))));
  const [, ...fixes] = (await box.text("repair_notebook")).split("\n");
  assert.equal(fixes.length, 1);
  assert.match(fixes[0]!, /missing_key in cell 0, 1, .* and 20 more: outputs/);
});

Deno.test("two cells that lost the braces between them get a warning", async () => {
  using box = new Sandbox(GOOD.replace(/\s*\},\s*\{(?=\s*"cell_type")/, ","));
  const { ok, problems } = await box.call("check_notebook");
  assert.deepEqual([ok, problems.map((problem: any) => problem.code)], [true, ["repeated_key"]]);
});
