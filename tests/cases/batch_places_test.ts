import assert from "node:assert/strict";
import { markdown, notebook, sourceOf } from "../support/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";

const START = notebook(["top", markdown("# Part\ntext", { id: "part" }), markdown("# Next")]);
const insert = (source: string, more: object = {}) => ({
  op: "insert_cell",
  cell_type: "code",
  after: "part",
  source,
  ...more,
});

async function sourcesAfter(...edits: object[]): Promise<string[]> {
  using box = new Sandbox(START);
  await box.call("apply_edits", { edits });
  return box.data().cells.map(sourceOf);
}

Deno.test("a cell goes after its anchor when what was split off that has been merged back", async () => {
  const edits = [{ op: "split_cell", index: 1, line: 2 }, { op: "merge_cells", section: "Part" }, insert("new")];
  assert.deepEqual(await sourcesAfter(...edits), ["top", "# Part\n\ntext", "new", "# Next"]);
});

Deno.test("a cell goes after the earlier ones at its anchor when the latest has been cleaned away", async () => {
  const injected = insert("n = 1", { metadata: { tags: ["injected-parameters"] } });
  const edits = [insert("first"), injected, { op: "clean_notebook" }, insert("new")];
  assert.deepEqual(await sourcesAfter(...edits), ["top", "# Part\ntext", "first", "new", "# Next"]);
});

Deno.test("a cell does not come between the halves of its anchor after their section has moved", async () => {
  const move = { op: "move_cell", section: "Part", to_index: 0 };
  const edits = [{ op: "split_cell", index: 1, line: 2 }, insert("first"), move, insert("new")];
  assert.deepEqual(await sourcesAfter(...edits), ["# Part", "text", "new", "top", "first", "# Next"]);
});
