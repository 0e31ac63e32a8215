// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { code, markdown, notebook } from "../support/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";

const idsIn = async (box: Sandbox): Promise<string[]> => (await box.call("list_cells")).map((cell: any) => cell.id);

Deno.test("a handle follows its cell through our own writes, in any process, until the cell is deleted", async () => {
  using box = new Sandbox(notebook(["a", markdown("a"), "b"], { minor: 4 }));
  const ids = await idsIn(box);
  assert.deepEqual(box.cliJson("list-cells", "a.ipynb").map((cell: any) => cell.id), ids);
  box.cliJson("delete-cell", "a.ipynb", "--id", ids[0]!);
  const { id } = box.cliJson("edit-cell", "a.ipynb", "# c", "--id", ids[2]!);
  assert.deepEqual(await idsIn(box), [ids[1], id]);
  box.cliJson("edit-cell", "a.ipynb", "--cell-type", "markdown", "--id", ids[2]!);
  box.cliJson("move-cell", "a.ipynb", "--section", ids[2]!, "--before", ids[1]!);
  box.cliJson("edit-cell", "a.ipynb", "d", "--select", `id:${id}`);
  assert.deepEqual(box.sources(), ["d", "a"]);
  assert.match(box.cli(["delete-cell", "a.ipynb", "--id", ids[0]!]).stderr, /stale.*cell_not_found/);
  assert(!box.read().includes(id));
});

Deno.test("the handles of identical twins follow too, also of a cell that gets a twin", async () => {
  using box = new Sandbox(notebook(["same", "same", "same", "one"], { minor: 4 }));
  const ids = await idsIn(box);
  assert.equal((await box.call("delete_cell", { cell_id: ids[1] })).deleted_index, 1);
  await box.refuses("delete_cell", { cell_id: ids[1] }, "cell_not_found", /stale/);
  await box.call("insert_cell", { cell_type: "code", source: "one", index: 0 });
  for (const at of [2, 0, 3]) await box.call("edit_cell", { cell_id: ids[at], source: `was ${at}` });
  assert.deepEqual(box.sources(), ["one", "was 0", "was 2", "was 3"]);
});

Deno.test("a current handle wins, and one that has meant two cells means neither", async () => {
  using box = new Sandbox(notebook(["a", "b"], { minor: 4 }));
  const [a] = await idsIn(box);
  await box.call("edit_cell", { index: 0, source: "x" });
  await box.call("edit_cell", { index: 1, source: "a" });
  assert.equal((await box.call("edit_cell", { cell_id: a, source: "y" })).index, 1);
  await box.refuses("edit_cell", { cell_id: a, source: "z" }, "cell_not_found");
});

Deno.test("after someone else's save an old handle is an error, and expected_hash still guards", async () => {
  using box = new Sandbox(notebook(["a", "b"], { minor: 4 }));
  const [{ id, hash }] = await box.call("read_cells");
  await box.call("edit_cell", { cell_id: id, source: "x" });
  await box.refuses("edit_cell", { cell_id: id, source: "y", expected_hash: hash }, "changed_on_disk");
  box.write(notebook(["new", "x", "b"], { minor: 4 }));
  await box.refuses("edit_cell", { cell_id: id, source: "y" }, "cell_not_found");
  await box.call("edit_cell", { index: 2, source: "c" });
  await box.refuses("edit_cell", { cell_id: id, source: "y" }, "cell_not_found");
});

Deno.test("a handle follows through an undo, a redo and a folder's write, but not without a history", async () => {
  using box = new Sandbox(notebook(["a", "b"], { minor: 4 }));
  const [, first] = await idsIn(box);
  const { id: second } = await box.call("edit_cell", { cell_id: first, source: "c" });
  const sourceOf = async (cell_id: string) => (await box.call("read_cells", { cell_id }))[0].source;
  await box.call("undo_edit");
  assert.equal(await sourceOf(second), "b");
  await box.call("undo_edit", { redo: true });
  await box.call("replace_text", { path: ".", old: "c", new: "d" });
  assert.deepEqual([await sourceOf(first!), await sourceOf(second)], ["d", "d"]);

  using bare = new Sandbox(notebook(["b"], { minor: 4 }), { history: false });
  await bare.call("edit_cell", { cell_id: first, source: "c" });
  await bare.refuses("edit_cell", { cell_id: first, source: "d" }, "cell_not_found");
});

Deno.test("Colab's id serves where there is no other", async () => {
  using box = new Sandbox(notebook([code("a", { metadata: { id: "Xy-1" } })], { minor: 0 }));
  assert.equal((await box.call("edit_cell", { cell_id: "Xy-1", source: "b" })).id, "Xy-1");
});

Deno.test("a stored id that two cells share is refused, naming their handles", async () => {
  using box = new Sandbox(notebook([code("a", { id: "x" }), code("b", { id: "x" })]));
  const ids = await idsIn(box);
  await box.refuses("delete_cell", { cell_id: "x" }, "ambiguous_id", new RegExp(`not unique.*${ids[0]}.*${ids[1]}`));
  await box.call("delete_cell", { cell_id: ids[1] });
  assert.deepEqual(await idsIn(box), ["x"]);
});

Deno.test("text shortens a UUID to its start, unless another cell could be meant by that", async () => {
  const uuid = (start: string, end = 0) => `${start}-0000-4000-8000-00000000000${end}`;
  const ids = [uuid("aaaaaaaa"), uuid("bbbbbbbb"), uuid("bbbbbbbb", 1), uuid("cccccccc"), "cccccccc"];
  using box = new Sandbox(notebook(ids.map((id) => code("x", { id }))));
  const shown = (await box.text("list_cells")).split("\n").slice(1).map((line) => line.split(" ")[1]);
  assert.deepEqual([shown, await idsIn(box)], [ids.with(0, "aaaaaaaa"), ids]);
  assert.deepEqual((await box.call("read_cells", { ids: shown })).map((cell: any) => cell.id), ids);
  await box.refuses("delete_cell", { cell_id: "bbbbbbbb" }, "cell_not_found");
});
