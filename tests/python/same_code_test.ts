/** An edit that leaves the code as it was keeps its outputs and count. */
import assert from "node:assert/strict";
import { code, failure, ran, stream } from "../support/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";
import { KERNEL, pythonNotebook } from "./support.ts";

const runsIn = (box: Sandbox) =>
  box.data().cells.map((
    cell: { execution_count: number; outputs: object[] },
  ) => [cell.execution_count, cell.outputs.length]);

async function keeps(before: string | object, source: string, metadata: object = KERNEL): Promise<boolean> {
  using box = new Sandbox(pythonNotebook([before], metadata));
  const { changed, outputs_cleared } = await box.call("edit_cell", { index: 0, source });
  assert(changed);
  assert.deepEqual(runsIn(box), outputs_cleared ? [[null, 0]] : [[1, 1]]);
  return !outputs_cleared;
}

Deno.test("comments, spacing, blank lines and quotes are no change", async () => {
  for (
    const [before, after] of [
      ["x = f(1)  # teh rate\nx", "x = f(1)  # the rate\nx"],
      ["x=f('a',1)\nx", '# Load\n\nx = f(\n    "a",\n    1,\n)\n\nx\n'],
      ["if a:\n  b", "if a:\n    b  # why"],
      ["a; b", "a\nb"],
      ["x;", "x ;  # quiet"],
      ["%%time\nx = 1", "%%time\n# Slow\nx = 1"],
      ["%matplotlib inline\n!ls", "# Set up\n%matplotlib inline\n\n!ls"],
      ["x = 1\r\nx", "x = 1\nx"],
    ]
  ) assert(await keeps(before!, after!), after);
});

Deno.test("a final semicolon is a change, and so is whatever alters a value, a block or a magic", async () => {
  for (
    const [before, after] of [
      ["x", "x;"],
      ["%%time\nx;", "%%time\nx"],
      ["f('# a')", "f('# b')"],
      ["f('a b')", "f('a  b')"],
      ["f('\\d')", "f('d')"],
      ["f('\\\\n')", "f('\\n')"],
      ["f(12345678901234567890)", "f(12345678901234567891)"],
      ["f(1.5)", "f(15)"],
      ["f'{x=}'", "f'{x = }'"],
      ["f'{x:5}'", "f'{x: 5}'"],
      ["(a)", "(a,)"],
      ["x[1,]", "x[1]"],
      ["a - b", "a + b"],
      ["a = b", "a == b"],
      ["(a + b) * c", "a + b * c"],
      ["if a:\n  b\nc", "if a:\n  b\n  c"],
      ["print(1)", "# print(1)"],
      ["!echo a # b", "!echo a # c"],
      ["%%bash\n# a\nls", "%%bash\n# b\nls"],
      ["%%writefile a.py\nx=1", "%%writefile a.py\nx = 1"],
      ["%%time\nx", "# Slow\n%%time\nx"],
      ["%%time\nx", "%%time # Slow\nx"],
      ["%time x", "%%time\nx"],
      ["print 'a'  # teh", "print 'a'  # the"],
    ]
  ) assert(!await keeps(before!, after!), after);
});

Deno.test("code in another language is never known to be the same", async () => {
  assert(!await keeps("x # a", "x # b", { kernelspec: { name: "ir", display_name: "R", language: "R" } }));
  assert(!await keeps({ ...ran("x # a"), metadata: { language: "sql" } }, "x # b"));
});

Deno.test("outputs that quote the old text are cleared", async () => {
  const [before, after] = ["login()  # key sk-123", "login()"];
  const traceback = ["\x1b[32m----> 1\x1b[39m \x1b[43mlogin\x1b[49m()  \x1b[38;5;66m# key sk-123\x1b[39m"];
  const warning = { ...stream("a.py:1: UserWarning: old\n  login()  # key sk-123\n"), name: "stderr" };
  assert(!await keeps(ran(before, { ...failure("E", "no"), traceback }), after));
  assert(!await keeps(ran(before, warning), after));
  assert(!await keeps(ran(before, stream("def f():\n  # key sk-123\n")), after));
  assert(await keeps(ran(before, failure("E", "no")), after));
});

Deno.test("every op that changes a source keeps them, in a folder and without the analysis too", async () => {
  const cells = ["x = 1  # teh\n# end", "print(x)"];
  for (
    const [tool, args] of [
      ["patch_cell", { index: 0, old: "teh", new: "the" }],
      ["replace_text", { old: "teh", new: "the" }],
      ["replace_text", { path: ".", old: "teh", new: "the" }],
      ["apply_edits", {
        edits: [{ op: "patch_cell", old: "teh", new: "a" }, { op: "patch_cell", index: 0, old: "end", new: "b" }],
      }],
    ] as const
  ) {
    using box = new Sandbox(pythonNotebook(cells));
    const { stale, outputs_cleared } = await box.call(tool, args);
    assert.notEqual(box.sources()[0], cells[0]);
    assert.deepEqual([stale, outputs_cleared, runsIn(box)], [undefined, undefined, [[1, 1], [2, 1]]], tool);
    assert.deepEqual((await box.call("check_notebook")).code_problems, []);
  }
  using box = new Sandbox(pythonNotebook(cells));
  box.cliJson("patch-cell", "a.ipynb", "teh", "the", "--no-analysis");
  assert.deepEqual(runsIn(box), [[1, 1], [2, 1]]);
});

Deno.test("outputs stay with the code when comments are split off or merged in", async () => {
  const after = async (cells: (string | object)[], tool: string, args: object) => {
    using box = new Sandbox(pythonNotebook(cells));
    return [(await box.call(tool, args)).outputs_cleared, ...runsIn(box)];
  };
  const [split, both] = [{ index: 0, line: 2 }, { indices: [0, 1] }];
  assert.deepEqual(await after(["1\n# end"], "split_cell", split), [undefined, [1, 1], [null, 0]]);
  assert.deepEqual(await after(["# top\n1"], "split_cell", split), [undefined, [null, 0], [1, 1]]);
  assert.deepEqual(await after(["1\n2"], "split_cell", split), [1, [null, 0], [null, 0]]);
  assert.deepEqual(await after(["1", code("# end")], "merge_cells", both), [undefined, [1, 1]]);
  assert.deepEqual(await after([code("# top"), "1"], "merge_cells", both), [undefined, [2, 1]]);
  assert.deepEqual(await after(["1", "2"], "merge_cells", both), [2, [null, 0]]);
});

Deno.test("outputs that a batch deletes stay deleted", async () => {
  using box = new Sandbox(pythonNotebook(["1  # a"]));
  await box.call("apply_edits", {
    edits: [{ op: "patch_cell", old: "a", new: "b" }, { op: "delete_outputs", index: 0 }],
  });
  assert.equal(box.data().cells[0].outputs.length, 0);
});

Deno.test("an edit of a paired script keeps the outputs of the cells whose code stays", async () => {
  const jupytext = { formats: "ipynb,py:percent", notebook_metadata_filter: "-all" };
  using box = new Sandbox(pythonNotebook(["a = 1  # teh", "b = 1"], { ...KERNEL, jupytext }));
  box.write("# %%\na = 1  # the\n\n# %%\nb = 2\n", "a.py");
  await box.call("repair_notebook", { pair: "script" });
  assert.deepEqual([box.sources(), runsIn(box)], [["a = 1  # the", "b = 2"], [[1, 1], [null, 0]]]);
});
