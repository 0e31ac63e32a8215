// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { code, display, markdown, notebook, PNG, ran, stream } from "../support/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";

for (const minor of [5, 4]) {
  Deno.test(`a diff tells each kind of change, ${minor === 5 ? "with" : "without"} stored ids`, async () => {
    const plot = ran("plot()", display({ "image/png": PNG }));
    const cells = ["moves", "import os", "fit(model, epochs=5)\nsave(model)", "stays", "goes", plot, "notes", "tagged"];
    using box = new Sandbox(notebook(cells, { minor }));
    await box.call("apply_edits", {
      edits: [
        { op: "move_cell", from_index: 0, to_index: 7 },
        { op: "insert_cell", index: 1, cell_type: "markdown", source: "# New" },
        { op: "patch_cell", index: 2, old: "5", new: "20" },
        { op: "delete_cell", index: 4 },
        { op: "delete_outputs", index: 5 },
        { op: "edit_cell", index: 6, cell_type: "raw" },
        { op: "tag_cells", indices: [7], add: ["t"] },
        { op: "edit_notebook_metadata", metadata: { title: "T" } },
      ],
    });
    const { changes } = await box.call("diff_notebook");
    const kinds = ["notebook_metadata", "added", "source", "removed", "outputs", "type", "metadata", "moved"];
    assert.deepEqual(changes.map((change: any) => change.kind), kinds);
    assert.equal(changes[2].diff, "@@ -1,2 +1,2 @@\n-fit(model, epochs=5)\n+fit(model, epochs=20)\n save(model)");
    assert(!(await box.text("diff_notebook")).includes(PNG));
  });
}

Deno.test("spelling is no change, and without a backup the diff asks for the other side", async () => {
  using box = new Sandbox(notebook([ran("a\nb"), markdown("c")]));
  box.write(
    JSON.stringify(box.data(), (key, value) => key === "source" || key === "text" ? value.join("") : value),
    "b.ipynb",
  );
  assert.deepEqual((await box.call("diff_notebook", { other: "b.ipynb" })).changes, []);
  await box.refuses("diff_notebook", {}, "not_found", /other/);
});

Deno.test("among 20,000 cells, many of them twins, a diff finds just the few that differ", async () => {
  const cells = Array.from({ length: 20_000 }, (_, at) => code(at % 2 ? "show()" : `step(${at})`));
  using box = new Sandbox(notebook(cells.with(9000, code("step(9000, fast)")).toSpliced(15_001, 1), { minor: 4 }));
  box.write(notebook(cells, { minor: 4 }), "old.ipynb");
  const { changes } = await box.call("diff_notebook", { other: "old.ipynb" });
  assert.deepEqual(changes.map((change: any) => [change.kind, change.index]), [["source", 9000], ["removed", 15_001]]);
});

Deno.test("after a renumbering of the ids, one added cell is one change", async () => {
  const numbered = (...sources: string[]) => notebook(sources.map((source, at) => code(source, { id: String(at) })));
  using box = new Sandbox(numbered("a", "new", "b", "c"));
  box.write(numbered("a", "b", "c"), "old.ipynb");
  const { changes } = await box.call("diff_notebook", { other: "old.ipynb" });
  assert.deepEqual(changes.map((change: any) => [change.kind, change.index]), [["added", 1]]);
});

Deno.test("a diff can ignore outputs, counts and metadata, each by itself", async () => {
  const version = (count: number, text: string) => {
    const result = (shown: string) => ({
      ...display({ "text/plain": shown }),
      output_type: "execute_result",
      execution_count: count,
    });
    return notebook([
      code("counted", { execution_count: count, outputs: [result("same")] }),
      ran("shown", display({ "text/plain": text })),
      code("noted", { metadata: { text } }),
    ], { metadata: { text } });
  };
  using box = new Sandbox(version(2, "new"));
  box.write(version(1, "old"), "old.ipynb");
  const changed = async (...ignore: string[]) =>
    (await box.call("diff_notebook", { other: "old.ipynb", ignore })).changes.map((change: any) => change.index);
  assert.deepEqual(await changed("counts"), [undefined, 1, 2]);
  assert.deepEqual(await changed("outputs"), [undefined, 0, 2]);
  assert.deepEqual(await changed("metadata"), [0, 1]);
  const { changes } = box.cliJson("diff-notebook", "a.ipynb", "old.ipynb", "--ignore", "outputs", "counts", "metadata");
  assert.deepEqual(changes, []);
  await box.refuses("diff_notebook", { other: "old.ipynb", ignore: ["output"] }, "bad_argument", /outputs/);
});

/** The diff of two notebooks, as text and as JSON. */
async function diffOf(older: any[], newer: any[]) {
  using box = new Sandbox(notebook(newer));
  box.write(notebook(older), "old.ipynb");
  const args = { other: "old.ipynb" };
  return { text: await box.text("diff_notebook", args), changes: (await box.call("diff_notebook", args)).changes };
}

/** {@link PNG} with one more chunk before its end. */
function pngWith(type: string, content: string): string {
  const bytes = atob(PNG);
  return btoa(
    `${bytes.slice(0, -12)}\0\0\0${String.fromCharCode(content.length)}${type}${content}sums${bytes.slice(-12)}`,
  );
}

Deno.test("a rerun of 40 cells with one new result takes a few hundred characters", async () => {
  const run = (round: number) =>
    Array.from({ length: 40 }, (_, at) => ({
      ...ran(`step(${at})`, stream(at === 17 ? `rows 100\naccuracy 0.9${round}\n` : `done ${at}\n`)),
      execution_count: round * 40 + at,
      metadata: { execution: { "iopub.execute_input": `2026-01-0${round}` } },
    }));
  const { text, changes } = await diffOf(run(1), run(2));
  assert.match(text, /^1 change .*39 unchanged; not shown: 39 execution counts, 40 timings/);
  assert.match(text, /\ncell 17 c17: .*\n@@ .*\n rows 100\n-accuracy 0.91\n\+accuracy 0.92$/);
  assert(text.length < 400, text);
  assert.equal(changes.filter((change: any) => change.incidental).length, 79);
});

Deno.test("times, addresses and random ids in outputs are no new result, and their cells are named", async () => {
  const run = (n: number) => [
    ran("plot()", display({ "text/plain": `[<matplotlib.lines.Line2D at 0x7f${n}00000>]` })),
    ran("%time fit()", stream(`CPU times: user ${n} s\nWall time: ${n} s\n`)),
    ran("bar()", stream(`100%|██| 3/3 [00:0${n}<00:00, ${n}.5it/s]\n3/3 - ${n}s ${n}ms/step - loss: 0.5\n`)),
    ran("styled", display({ "text/html": `<table id="T_abcd${n}"><tr><td>1</td></tr></table>` })),
    ran("show()", display({ "image/png": pngWith("tEXt", `Matplotlib 3.${n}`) })),
    ran("svg()", display({ "image/svg+xml": `<svg><dc:date>202${n}</dc:date><g id="p012345678${n}"/></svg>` })),
    ran("cut()", ...n === 1 ? [stream("a"), stream("b\n")] : [stream("ab\n")]),
  ];
  const { text } = await diffOf(run(1), run(2));
  assert.match(
    text,
    /^0 changes .*7 cells unchanged; not shown: times, addresses or ids .* cells 0-6\.$/,
  );
});

Deno.test("a time is a result where the code changed, or was run to be timed", async () => {
  const { text } = await diffOf(
    [ran("%time slow(a, b)", stream("Wall time: 9 s")), ran("%timeit f()", stream("9 ms ± 1 ms per loop"))],
    [ran("%time fast(a, b)", stream("Wall time: 1 s")), ran("%timeit f()", stream("2 ms ± 1 ms per loop"))],
  );
  assert.match(text, /\+Wall time: 1 s[^]*\+2 ms/);
});

Deno.test("a tag is shown though a timing changed beside it", async () => {
  const cell = (tags: string[], at: number) => code("a", { metadata: { tags, colab: { height: at } } });
  const { text } = await diffOf([cell([], 1)], [cell(["slow"], 2)]);
  assert.match(text, /1 timing.*\ncell 0 c0: metadata changed: tags \[\] → \["slow"\]$/);
});

Deno.test("a change that only the HTML or a chart's data holds is told", async () => {
  const version = (n: number) => [
    ran("df", display({ "text/plain": "a ... z", "text/html": `<table><tr><td>m</td><td>${n}</td></tr></table>` })),
    ran("fig", display({ "application/vnd.plotly.v1+json": { data: [{ y: [n] }] } })),
  ];
  const { text } = await diffOf(version(1), version(2));
  assert.match(text, /\n-m \| 1\n\+m \| 2\n[^]*\[differs in application.vnd.plotly/);
});

Deno.test("a long output's diff keeps both ends, and a new cell shows its result", async () => {
  const log = (name: string) => stream(Array.from({ length: 5000 }, (_, at) => `${name} ${at}\n`).join(""));
  const { text } = await diffOf([ran("fit()", log("old"))], [ran("fit()", log("new")), ran("score", stream("0.5"))]);
  assert.match(text, /-old 2\n\[… 4994 lines\]\n-old 4997[^]*\+new 4999\n[^]*\+score\nits output:\n\+0.5$/);
  assert(text.length < 600, text);
});

Deno.test("a changed image is named, with the calls that show each version", async () => {
  const plots = (second: string) => ran("plot()", display({ "image/png": PNG }), display({ "image/png": second }));
  const [before, after] = [pngWith("IDAT", "a"), pngWith("IDAT", "b")];
  using box = new Sandbox(notebook(["new", plots(after)]));
  box.write(notebook([plots(before)]), "old.ipynb");
  const { changes: [, change] } = await box.call("diff_notebook", { other: "old.ipynb" });
  assert.deepEqual(change.images, { old: [1], new: [1] });
  for (const [call, expected] of [[change.show_old, before], [change.show_new, after]]) {
    assert.equal((await box.run("read_output", call)).images[0]!.bytes.toBase64(), expected);
  }
  const text = await box.text("diff_notebook", { other: "old.ipynb" });
  assert.match(text, /old image 1: read_output .*old.ipynb.*\n new image 1: read_output /);
});

Deno.test("by default the diff shows the last write, whatever the backup holds", async () => {
  using box = new Sandbox(notebook(["a = 1"]), { backup: false });
  box.write(notebook(["stale"]), "a.ipynb.bak");
  for (const source of ["a = 2", "a = 3"]) await box.call("edit_cell", { index: 0, source });
  assert.match(await box.text("diff_notebook"), /\n-a = 2\n\+a = 3$/);
});

Deno.test("textconv hides a rerun's timings, and shows a change that is only in the HTML", () => {
  const textOf = (time: number, html: string) => {
    const outputs = [stream(`Wall time: ${time} s\n`), display({ "text/plain": "a ... z", "text/html": html })];
    const metadata = { ExecuteTime: { end_time: time }, papermill: { duration: time }, tags: ["kept"] };
    using box = new Sandbox(notebook([{ ...ran("df", ...outputs), metadata }]));
    return box.cli(["textconv", "a.ipynb"]).stdout;
  };
  const first = textOf(1, "<b>middle</b>");
  assert.match(first, /kept[^]*middle/);
  assert.equal(textOf(2, "<b>middle</b>"), first);
  assert.notEqual(textOf(1, "<i>middle</i>"), first);
});

Deno.test("what a tool did to many cells takes one line, and the JSON has each", async () => {
  const names = ["a", "b", "c", "d"];
  const { text, changes } = await diffOf(
    names.map((name) => ({ ...ran(name), metadata: { editable: true } })),
    names.map((name) => code(name)),
  );
  assert.deepEqual(text.split("\n").slice(1), [
    "cells 0-3: metadata changed: editable removed",
    "cells 0-3: outputs cleared",
  ]);
  assert.equal(changes.length, 8);
});

Deno.test("a change far into a long line is shown", async () => {
  const version = (end: string) => [ran("f()", stream("word ".repeat(500) + end))];
  assert.match((await diffOf(version("first"), version("second"))).text, /\n-….{50,60}first\n\+….{50,60}second$/);
});

Deno.test("an id that a table shows, or an address in a sentence, is a result", async () => {
  const run = (n: number) => [
    ran("users", display({ "text/html": `<table><tr><td>3f2a1b4c-1111-4222-8333-123456789ab${n}</td></tr></table>` })),
    ran("elf()", stream(`entry point at 0x0040${n}000\n`)),
    ran("chart", display({ "text/html": `<div id="3f2a1b4c-1111-4222-8333-123456789ab${n}">chart</div>` })),
    ran("rng", display({ "text/plain": `Generator(PCG64) at 0x7F${n}000000` })),
  ];
  const { changes } = await diffOf(run(1), run(2));
  assert.deepEqual(changes.filter((change: any) => !change.incidental).map((change: any) => change.index), [0, 1]);
});

Deno.test("the order of keys is no change to textconv", () => {
  const textOf = (members: object) => {
    const cells = [ran("a", display({ "application/json": members }))];
    using box = new Sandbox(JSON.stringify({ ...JSON.parse(notebook([])), cells, metadata: { mine: members } }));
    return box.cli(["textconv", "a.ipynb"]).stdout;
  };
  for (const a of ["short", "long".repeat(100)]) {
    assert.equal(textOf({ a, b: 2 }), textOf({ b: 2, a }));
    assert.notEqual(textOf({ a, b: 2 }), textOf({ a, b: 3 }));
  }
});
