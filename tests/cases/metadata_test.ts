import assert from "node:assert/strict";
import { Judge } from "../support/corpus.ts";
import { code, markdown, notebook, PNG } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { seeded } from "../support/random.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("merged and split cells keep null metadata, at any depth", async () => {
  const metadata = { k: null, nested: { a: null, list: [null, { b: null }] }, marker: "<elided: 5 characters>" };
  using box = new Sandbox(notebook([code("a", { metadata: { own: null } }), code("b", { metadata })]));
  await box.call("merge_cells", { indices: [0, 1] });
  await box.call("split_cell", { index: 0, line: 2 });
  assert.equal(box.data().cells.length, 2);
  for (const cell of box.data().cells) assert.deepEqual(cell.metadata, { own: null, ...metadata });
});

Deno.test("a split and a merge pass on no record of a run, also where it is nested", async () => {
  const records = { base_uri: "https://localhost:8080/", height: 34, referenced_widgets: ["w"] };
  for (const chosen of [undefined, { name: "form" }]) {
    const metadata = { outputId: "run", colab: { ...records, ...chosen } };
    const passedOn = chosen ? { colab: chosen } : {};
    using box = new Sandbox(notebook([code("a"), code("b\nc", { metadata })]));
    await box.call("split_cell", { index: 1, line: 2 });
    await box.call("merge_cells", { indices: [0, 1] });
    for (const cell of box.data().cells) assert.deepEqual(cell.metadata, passedOn);
  }
});

Deno.test("a merge is refused where it would lose faulty metadata, tags or attachments", async () => {
  const attached = { attachments: { "a.png": { "image/png": PNG } } };
  const pairs = [
    [{ attachments: ["precious"] }, attached],
    [{}, { attachments: ["precious"] }],
    [{}, { metadata: "precious" }],
    [{}, { metadata: { tags: "precious" } }],
  ];
  for (const pair of pairs) {
    using box = new Sandbox(notebook(pair.map((more) => markdown("text", more))));
    await box.refuses("merge_cells", { indices: [0, 1] }, "needs_repair");
    await box.call("repair_notebook");
    await box.call("merge_cells", { indices: [0, 1] });
    assert.match(box.read(), /precious/);
  }
});

Deno.test("a number is no value for scrolled, and repair converts one", async () => {
  using box = new Sandbox(notebook(["a"]));
  await box.refuses("edit_cell_metadata", { index: 0, metadata: { scrolled: 1 } }, "invalid_result", /scrolled/);
  box.write(notebook([code("a", { metadata: { scrolled: 0 } })]));
  assert.equal((await box.call("check_notebook")).ok, false);
  await box.call("repair_notebook");
  assert.equal(box.data().cells[0].metadata.scrolled, false);
});

testWith(["nbformat"], "typed metadata is refused exactly where nbformat rejects it", async () => {
  using box = new Sandbox(undefined, { history: false, backup: false });
  await using judge = new Judge();
  const values = [0, 1, true, null, "", "auto", [], ["a"], [1], {}, { a: 1 }];
  const ofCells = ["scrolled", "collapsed", "name", "tags", "jupyter", "execution"];
  for (const key of [...ofCells, "orig_nbformat", "title", "authors", "kernelspec", "language_info"]) {
    for (const value of values) {
      const metadata = { [key]: value };
      const isCells = ofCells.includes(key);
      box.write(isCells ? notebook([code("a", { metadata })]) : notebook(["a"], { metadata }));
      const isRejected = await judge.tell("fault", box.path()) !== null;
      box.write(notebook(["a"]));
      const call = isCells
        ? box.call("edit_cell_metadata", { index: 0, metadata, dry_run: true })
        : box.call("edit_notebook_metadata", { metadata, dry_run: true });
      assert.equal(
        await call.then(() => false, ({ code }) => code === "invalid_result"),
        isRejected,
        JSON.stringify(metadata),
      );
    }
  }
});

Deno.test("merge patches in a batch give what they give one by one, refusals too", async () => {
  const { below, pick } = seeded(7);
  const valueOf = (depth: number): unknown =>
    depth < 2 && below(2) ? patchOf(depth + 1) : pick([null, null, 1, "x", [1]]);
  const patchOf = (depth: number) => ({
    [pick(depth === 0 ? ["a", "b", "kernelspec", "jupyter"] : ["a", "name", "display_name"])]: valueOf(depth),
  });
  const start = notebook(["x"], { metadata: { kernelspec: { name: "k", display_name: "K" } } });
  for (const [op, target] of [["edit_notebook_metadata", {}], ["edit_cell_metadata", { index: 0 }]] as const) {
    using single = new Sandbox(start, { history: false, backup: false });
    using batch = new Sandbox(start);
    const [edits, removed]: [object[], string[][]] = [[], []];
    for (let step = 0; step < 60; step++) {
      const edit = { ...target, metadata: patchOf(0), merge: true };
      const reply = await single.call(op, edit).catch(({ code }) => assert.equal(code, "invalid_result"));
      if (!reply) await batch.refuses("apply_edits", { edits: [...edits, { op, ...edit }] }, "invalid_result");
      else {
        edits.push({ op, ...edit });
        removed.push(reply.removed_keys);
        assert((await single.call("check_notebook")).ok);
      }
    }
    const { results } = await batch.call("apply_edits", { edits });
    assert.deepEqual(results.map((result: { removed_keys: string[] }) => result.removed_keys), removed);
    assert.equal(batch.read(), single.read());
  }
});
