// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { code, markdown, notebook } from "../support/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";

const idsIn = async (box: Sandbox): Promise<string[]> => (await box.call("list_cells")).map((cell: any) => cell.id);

Deno.test("a handle follows its cell, is the same in another process, and goes stale with the source", async () => {
  using box = new Sandbox(notebook(["a", markdown("a"), "b"], { minor: 4 }));
  const ids = await idsIn(box);
  assert.deepEqual(box.cliJson("list-cells", "a.ipynb").map((cell: any) => cell.id), ids);
  await box.call("delete_cell", { cell_id: ids[0] });
  const { id, index } = await box.call("edit_cell", { cell_id: ids[2], source: "c" });
  assert.deepEqual([index, await idsIn(box)], [1, [ids[1], id]]);
  await box.refuses("delete_cell", { cell_id: ids[2] }, "cell_not_found", /stale/);
  assert(!box.read().includes(id));
});

Deno.test("the handle of an identical twin goes stale at any change", async () => {
  using box = new Sandbox(notebook(["same", "same", "same"], { minor: 4 }));
  const ids = await idsIn(box);
  assert.equal((await box.call("delete_cell", { cell_id: ids[1] })).deleted_index, 1);
  await box.refuses("delete_cell", { cell_id: ids[0] }, "cell_not_found", /stale/);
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
