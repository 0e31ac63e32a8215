// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { code, display, markdown, notebook, PNG, ran } from "../support/fixtures.ts";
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
  assert.deepEqual(await box.call("diff_notebook", { other: "b.ipynb" }), { changes: [] });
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
  assert.deepEqual(box.cliJson("diff-notebook", "a.ipynb", "old.ipynb", "--ignore", "outputs", "counts", "metadata"), {
    changes: [],
  });
  await box.refuses("diff_notebook", { other: "old.ipynb", ignore: ["output"] }, "bad_argument", /outputs/);
});
