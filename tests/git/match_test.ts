// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { encode } from "../../lib/json/bytes.ts";
import { matchCells } from "../../lib/notebook/compare/match_cells.ts";
import { Notebook } from "../../lib/notebook/model/notebook.ts";
import { code, markdown, notebook } from "../support/fixtures.ts";

function match(older: any[], newer: any[], minor = 4) {
  const cellsOf = (cells: any[]) => Notebook.open(encode(notebook(cells, { minor })), "").cells;
  const { oldOf, moved } = matchCells(cellsOf(older), cellsOf(newer));
  return { oldOf: [...oldOf], moved: [...moved] };
}

const withIds = (ids: string, ...sources: string[]) => sources.map((source, at) => code(source, { id: ids[at] }));
const FIT = "model.fit(train, epochs=5)\nsave(model)";

const CASES: [string, any[], any[], number[], number[]][] = [
  ["nothing", [], [], [], []],
  ["an insert and a delete", ["a", "b", "c"], ["new", "a", "c"], [-1, 0, 2], []],
  ["a move is one cell's, not all the others'", ["a", "b", "c", "d"], ["b", "c", "d", "a"], [1, 2, 3, 0], [3]],
  ["twins keep their order", ["a", "t", "b", "t", "c", "t"], ["a", "t", "b", "c", "t"], [0, 1, 2, 4, 5], []],
  ["an edit beside an insert", ["a", FIT], ["a", "import os", FIT.replace("5", "9")], [0, -1, 1], []],
  ["an edit and a move", [FIT, "a", "b"], ["a", "b", FIT.replace("5", "9")], [1, 2, 0], [2]],
  ["a rewrite in place", ["a", "old", "c"], ["a", "new", "c"], [0, 1, 2], []],
  ["another text and type is another cell", ["a", "old"], ["a", markdown("new")], [0, -1], []],
  ["a change of type", ["a", "b"], ["a", "new", markdown("b")], [0, -1, 1], []],
  ["an empty cell that was filled", ["a", "", "b"], ["a", "filled", "b", ""], [0, 1, 2, -1], []],
];

for (const [name, older, newer, oldOf, moved] of CASES) {
  Deno.test(`matching without ids: ${name}`, () => assert.deepEqual(match(older, newer), { oldOf, moved }));
}

Deno.test("an id decides where content cannot", () => {
  assert.deepEqual(match(withIds("pqr", "a", "t", "t"), withIds("pr", "a", "t"), 5).oldOf, [0, 2]);
  assert.deepEqual(match(withIds("pq", "a", "old"), withIds("pxq", "a", "new", "newer"), 5).oldOf, [0, -1, 1]);
  assert.deepEqual(match(withIds("pq", "a", "old"), withIds("px", "a", "new"), 5).oldOf, [0, -1]);
  assert.deepEqual(match(withIds("pq", "a", "f(x, 1)"), withIds("xp", "f(x, 2)", "a"), 5).oldOf, [-1, 0]);
});

Deno.test("content decides where ids were dealt out anew", () => {
  for (const ids of ["01234", "pqrst"]) {
    const [older, newer] = [withIds(ids, "a", "t", "t", "b"), withIds(ids, "new", "a", "t", "t", "b")];
    assert.deepEqual(match(older, newer, 5), { oldOf: [-1, 0, 1, 2, 3], moved: [] });
    const edited = withIds(ids, "a", "import os", FIT.replace("5", "9"));
    assert.deepEqual(match(withIds(ids, "a", FIT), edited, 5).oldOf, [0, -1, 1]);
  }
});
