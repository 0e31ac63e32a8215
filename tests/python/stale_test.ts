import assert from "node:assert/strict";
import { code, markdown, ran } from "../support/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";
import { pythonNotebook, ranAs } from "./support.ts";

type Cells = (string | object)[];

/** The `stale` and `maybe_stale` of a batch. */
async function outdated(cells: Cells, ...edits: object[]) {
  using box = new Sandbox(pythonNotebook(cells));
  const { stale, maybe_stale } = await box.call("apply_edits", { edits });
  return [stale, maybe_stale];
}

const edit = (index: number, source: string, more = {}) => ({ op: "edit_cell", index, source, ...more });
const NOTHING = [undefined, undefined];

Deno.test("a write makes stale the outputs that depend on its names, directly or not", async () => {
  const cells = ["n = 1", "other = 1", code("m = n * 2"), "print(m)", "print(other)", "n = 5", "print(n)"];
  assert.deepEqual(await outdated(cells, edit(0, "n = 2")), [[3], undefined]);
  assert.deepEqual(await outdated(cells, edit(1, "m = 0")), [[4], undefined], "the old code's names count");
  assert.deepEqual(await outdated(cells, edit(6, "print(n, n)")), NOTHING);
  assert.deepEqual(await outdated(cells, edit(0, "n = 2"), edit(3, "m", { keep_outputs: true })), NOTHING);
});

Deno.test("a binding in a branch, a loop or a try hides no earlier one", async () => {
  for (const rebind of ["if c:\n  x = 5", "for x in r: pass", "try:\n  x = 5\nexcept E: pass", "c and (x := 5)"]) {
    assert.deepEqual(await outdated(["x = 1", code(rebind), "x"], edit(0, "x = 2")), [[2], undefined], rebind);
  }
  assert.deepEqual(await outdated(["x = 1", code("with c as x: pass"), "x"], edit(0, "x = 2")), NOTHING);
});

Deno.test("stores and deletions are sure, and a method call on what is not imported is a maybe", async () => {
  const after = (source: string) => outdated(["import os\nx = f()", "pass", "y = x", "y", "os.sep"], edit(1, source));
  for (const source of ["x[0] = 1", "x.a.b = 1", "x.a += 1", "del x", "del x[0]"]) {
    assert.deepEqual(await after(source), [[2, 3], undefined], source);
  }
  assert.deepEqual(await after("x.a[0].fit()"), [undefined, [2, 3]]);
  assert.deepEqual(await after("os.chdir('..')"), NOTHING);
  assert.deepEqual(await after("%timeit x[0] = 1"), NOTHING);
  const fitted = ["data = 1", "model = M()", "model.fit(data)", "model.score()"];
  assert.deepEqual(await outdated(fitted, edit(0, "data = 2")), [[2], [3]]);
});

Deno.test("functions read and write their globals when they are called", async () => {
  const reading = ["def f():\n  return k", "def g():\n  return f()", "k = 1", "g()", "list(map(f, []))", "1"];
  assert.deepEqual(await outdated(reading, edit(2, "k = 2")), [[3, 4], undefined]);
  assert.deepEqual(await outdated(["k = 0", "def f():\n  return k", "k = 1", "f()"], edit(0, "k = 2")), NOTHING);
  const writing = ["def put(v):\n  global k\n  k = v", "k = 0", "put(1)", "k"];
  assert.deepEqual(await outdated(writing, edit(2, "put(2)")), [[3], undefined]);
  const method = ["class A:\n  def f(self):\n    return k", "class B(A): pass", "b = B()", "k = 1", "b.f()"];
  assert.deepEqual(await outdated(method, edit(3, "k = 2")), [[4], undefined]);
});

Deno.test("comments, layout, splitting and merging make nothing stale", async () => {
  const cells = ["x = f('a', 1)\ny = 2", "z = x", "x, y, z"];
  assert.deepEqual(await outdated(cells, edit(0, '# Load\nx = f(\n  "a",\n  (1),\n)  # it\n\ny=2;')), NOTHING);
  assert.deepEqual(await outdated(cells, { op: "split_cell", index: 0, line: 2 }), NOTHING);
  assert.deepEqual(await outdated(cells, { op: "merge_cells", indices: [0, 1] }), NOTHING);
  for (const source of ["x = f('a', 1.0)\ny = 2", "x = f(b'a', 1)\ny = 2", "x = f('a ', 1)\ny = 2"]) {
    assert.deepEqual(await outdated(cells, edit(0, source)), [[1, 2], undefined], source);
  }
  assert.deepEqual(await outdated(["x = !ls a", "x"], edit(0, "x = !ls b")), [[1], undefined]);
});

Deno.test("an import that stays the same makes nothing stale", async () => {
  const cells = ["import numpy as np", "np.pi"];
  assert.deepEqual(await outdated(cells, edit(0, "import os\nimport numpy as np")), NOTHING);
  assert.deepEqual(await outdated(cells, edit(0, "import jax.numpy as np")), [[1], undefined]);
});

Deno.test("deleting, inserting, moving and retyping count, and indices are those afterwards", async () => {
  const cells = [markdown("# Title"), "x = 1", "x = 2", "x", "y = 0", "y"];
  assert.deepEqual(await outdated(cells, { op: "delete_cell", index: 2 }), [[2], undefined]);
  assert.deepEqual(await outdated(cells, { op: "delete_cell", index: 1 }), NOTHING);
  const inserted = { op: "insert_cell", index: 3, cell_type: "code", source: "x = 3" };
  assert.deepEqual(await outdated(cells, inserted), [[4], undefined]);
  assert.deepEqual(await outdated(cells, { op: "move_cell", from_index: 1, to_index: 2 }), [[3], undefined]);
  assert.deepEqual(await outdated(cells, { op: "move_cell", from_index: 4, to_index: 0 }), NOTHING);
  assert.deepEqual(await outdated(cells, edit(2, "x = 2", { cell_type: "markdown" })), [[3], undefined]);
});

Deno.test("what is not understood gives at most a maybe", async () => {
  assert.deepEqual(await outdated(["%run a.py", "helper()", "len([])"], edit(0, "%run b.py")), [undefined, [1]]);
  assert.deepEqual(await outdated(["df = 1", "%%R -i df\nplot(df)"], edit(0, "df = 2")), [undefined, [1]]);
});

Deno.test("a dry run tells it too, and so does text", async () => {
  using box = new Sandbox(pythonNotebook(["x = 1", "x.f()", "y = 1", "y.f(x)", "y"]));
  const args = { index: 0, source: "x = 2", dry_run: true };
  assert.deepEqual((await box.call("edit_cell", args)).stale, [1, 3]);
  assert.match(await box.text("edit_cell", args), /stale: cell 1, 3\.\n.*maybe stale: cell 4\./);
});

Deno.test("in the file, an output is stale if a cell that it needs has no count or a higher one", async () => {
  using box = new Sandbox(pythonNotebook([
    ranAs(null, "import os"),
    ranAs(9, "a = 1"),
    ranAs(null, "b = 1"),
    ranAs(2, "c = a"),
    ranAs(3, "c"),
    ranAs(10, "a, os"),
    ranAs(11, "b"),
    ranAs(20, "a.sort()"),
    ranAs(12, "a"),
    code("a", { execution_count: 1 }),
    { ...ran("b"), execution_count: null },
  ]));
  const indices = (list: { index: number }[]) => list.map(({ index }) => index);
  assert.deepEqual(indices(await box.call("list_cells", { select: "stale" })), [3, 4, 6]);
  const { code_problems } = await box.call("check_notebook");
  assert.deepEqual(code_problems, [
    { code: "stale_output", index: 3, message: "It needs cell 1, which ran after it." },
    { code: "stale_output", index: 4, message: "It needs cell 1, which ran after it." },
    { code: "stale_output", index: 6, message: "It needs cell 2, which has not run." },
  ]);
  assert.deepEqual((await box.text("list_cells")).match(/^\d+(?=.*stale\])/gm), ["3", "4", "6"]);
});
