import assert from "node:assert/strict";
import { codeProblemsIn } from "../../lib/notebook/flow/problems.ts";
import { code } from "../support/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";
import { KERNEL, programOf, pythonNotebook } from "./support.ts";

/** Each row is some cells, and last their problems as "code index line name". */
function finds(name: string, rows: (string | object)[][], metadata?: object) {
  Deno.test(name, () => {
    for (const row of rows) {
      const found = codeProblemsIn(programOf(row.slice(0, -1), metadata))
        .map(({ code, index, line, name = "" }) => `${code} ${index} ${line} ${name}`.trim());
      assert.equal(found.join(", "), row.at(-1), JSON.stringify(row));
    }
  });
}

finds("a name must be defined above its use", [
  ["a = 1\nprint(a, b)\nb", "undefined_name 0 2 b"],
  ["b", "b = 1", "defined_later 0 1 b"],
  ["print(b)\nb = 1", "defined_later 0 1 b"],
  ["n = n + 1", "undefined_name 0 1 n"],
  ["for i in range(3):\n  if i:\n    n += i", "undefined_name 0 3 n"],
  ["x = 1", "del x", "x", "undefined_name 2 1 x"],
  ["x = 1", "if x:\n  del x", "x", ""],
  ["if input():\n  x = 1", "x", ""],
  ["for i in range(3):\n  if i:\n    print(previous)\n  previous = i", ""],
  ["try: pass\nexcept OSError as e:\n  print(e)", "e", "undefined_name 1 1 e"],
  ["[i for i in []]", "i", "undefined_name 1 1 i"],
  ["class A:\n  k = 1\n  def f(self):\n    return k, __class__", "undefined_name 0 4 k"],
  ["'é😀'\r\n\r\nf'{\"é\"}{x}'", "undefined_name 0 3 x"],
]);

finds("a function needs its globals only when it is called", [
  ["def f():\n  return k", "k = 1", "f()", ""],
  ["def f():\n  return k", "f()", "undefined_name 0 2 k"],
  ["def f():\n  return k", "pass\nf()", "k = 1", "defined_later 1 2 k"],
  ["def f(a):\n  if a:\n    return 0\n  return k", "f(1)", "k = 1", ""],
  ["def f():\n  yield k", "g = f()", "k = 1", ""],
  ["def f():\n  return k", "print(f, lambda: k)", "k = 1", ""],
  ["def f():\n  global g\n  g = 1", "f()", "g", ""],
  ['def f(x: "Missing", y: list["batch dim"], z: Later): pass', "class Later: pass", ""],
]);

finds("a function never evaluates the annotations of its variables", [
  ["def f():\n  x: Missing = 1\n  y: Missing", "f()", ""],
  ["class A:\n  def __init__(self):\n    self.x: Missing = 1", "A()", ""],
  ["def f():\n  x: Missing = k", "undefined_name 0 2 k"],
  ["x: Missing = 1", "undefined_name 0 1 Missing"],
  ["def f():\n  class A:\n    x: Missing", "undefined_name 0 3 Missing"],
]);

finds("magics define names, and a shell line's are never undefined", [
  ["%time a = 1", "%%capture b\nc = 1", "d = !ls", "%store -r e", "%%bash --out f\nls", "a, b, c, d, e, f", ""],
  ["%%timeit\nx = 1", "x", "undefined_name 1 1 x"],
  ["%%time\npass\nprint(x)", "undefined_name 0 3 x"],
  ["%%writefile a.py\nx = y", "x", "undefined_name 1 1 x"],
  ["!echo $HOME {nothing}", "missing?", "pip install x", "cd ..", "ls", "ls -la", "cd /tmp", "cat a.txt", "pwd", ""],
  ["%%cython\ndef fast(): pass", "%R -o frame", "%sql rows << SELECT 1", "fast(frame, rows)", ""],
]);

finds("below an unknown definer no name is undefined", [
  ...["from m import *", "%run a.py", "%pylab inline", "exec('')", "%store -r", "globals()['x'] = 1"]
    .map((definer) => ["before", definer, "after", "undefined_name 0 1 before"]),
  ["def f():\n  return k", "%run a.py", ""],
  ["x = (", "y", "python_syntax 0 1"],
  [code("SELECT 1 FROM t", { metadata: { language: "sql" } }), "t", ""],
  ["display(spark, dbutils, get_ipython(), In, Out, _, _3, _i2, __name__, sql(''))", ""],
  ["table", "undefined_name 0 1 table"],
  ["import builtins\nbuiltins.foo = 1", "foo", "bar", "undefined_name 2 1 bar"],
  ["%alias show echo", "show", "echo", "undefined_name 2 1 echo"],
  ["try:\n  x\nexcept NameError:\n  pass", "if 'y' in globals():\n  y", ""],
]);

finds("a syntax error has its line", [
  ["a = 1\nif a\n  pass", "python_syntax 0 2"],
  ["%matplotlib inline\n!ls \\\n -l\nx = [1,\n2", "python_syntax 0 4"],
  ["%%time\npass\nprint 'a'", "python_syntax 0 3"],
  ["if 1:\n  pass\n pass", "python_syntax 0 3"],
  ["x = 'a\ny = 1", "python_syntax 0 1"],
  ["def f():", "python_syntax 0 1"],
  ["time = = 1", "python_syntax 0 1"],
]);

finds("of Python 2, only what is a fault there too", [
  ["print 'a'", ""],
  ["[i for i in xrange(3)]", "i, unicode", "try: pass\nexcept OSError, e: pass", ""],
  ["print(missing)", "if 1:\npass", "undefined_name 0 1 missing, python_syntax 1 2"],
], { kernelspec: { name: "python2", display_name: "Python 2" } });

async function warningsAfter(cells: string[], ...edits: object[]): Promise<string[] | undefined> {
  using box = new Sandbox(pythonNotebook(cells));
  const { changed, warnings } = await box.call("apply_edits", { edits });
  assert(changed);
  return warnings;
}

const edit = (index: number, source: string) => ({ op: "edit_cell", index, source });

Deno.test("a write warns once of each name and syntax error that it caused", async () => {
  assert.deepEqual(await warningsAfter(["import pandas as pd", "pd.a", "1\npd.b"], { op: "delete_cell", index: 0 }), [
    "Cell 0, line 1: `pd` is undefined. Also used in cell 1.",
  ]);
  assert.deepEqual(await warningsAfter(["x = 1", "x"], { op: "move_cell", from_index: 0, to_index: 1 }), [
    "Cell 0, line 1: `x` is undefined here, and defined later, in cell 1.",
  ]);
  assert.deepEqual(await warningsAfter(["x = 1", "x"], edit(0, "x = (1")), [
    "Cell 0, line 1: Python syntax error: '(' was never closed.",
  ]);
});

Deno.test("a write is silent about faults that were there, or that it only uncovers", async () => {
  assert.equal(await warningsAfter(["old", "x = 1"], edit(0, "1\nold"), edit(1, "x = 2")), undefined);
  assert.equal(await warningsAfter(["x = ("], edit(0, "y = 1\nx = (")), undefined);
  assert.equal(await warningsAfter(["x = (", "old"], edit(0, "x = 1")), undefined);
  assert.equal(await warningsAfter(["from m import *", "pass"], edit(1, "anything")), undefined);
});

finds("IPython refuses a cell magic that is not first, and a comment on the line of some", [
  ["# Slow\n%%time\nx = 1", "x", "python_syntax 0 2"],
  ["x = 1\n%%time\ny = x", "y", "python_syntax 0 2"],
  ["%%time\n# Quiet\n%%capture\nx = 1", "python_syntax 0 3"],
  ...["%%time # slow", "%%time x = 1", "%%capture out  # quiet", "%%writefile a.py # new"]
    .map((line): string[] => [`${line}\npass`, "python_syntax 0 1"]),
  ["\n\n%%time\npass", "%%time\n%%capture\npass", "%%timeit -n 1 # fast\npass", "1\n%%time?", "'''\n%%time\n'''", ""],
  ["%%time --no-raise-error\npass", "# Query\n%sql\nSELECT 1", ""],
]);

finds("Colab takes a cell magic below comments", [
  ["#@title Install\n%%capture\nx = 1", "x\n%%time", "python_syntax 1 2"],
], { ...KERNEL, colab: {} });

finds("%aimport defines its modules, and noqa excuses a name", [
  ["%aimport m", "%aimport a.b, c", "m.f(a, c)", ""],
  ["%aimport -m", "m", "undefined_name 1 1 m"],
  ["a  # noqa", "b  # noqa: F821", "c  # NOQA:E501,F821", "def f():\n  return d  # noqa: F821 (set by the runner)", ""],
  ["a  # noqa: E501", "b  # noqa\nb", "undefined_name 0 1 a, undefined_name 1 2 b"],
  ["a", "# ruff: noqa: F821", ""],
  ["x = (  # noqa", "python_syntax 0 1"],
]);

Deno.test("a merge that puts a cell magic below code is told, and a split repeats no old fault", async () => {
  assert.deepEqual(await warningsAfter(["x = 1", "%%time\ny = x"], { op: "merge_cells", indices: [0, 1] }), [
    "Cell 0, line 2: Python syntax error: IPython refuses %%time below code; it must be the cell's first line.",
  ]);
  assert.equal(await warningsAfter(["x = 1\nold"], { op: "split_cell", index: 0, line: 2 }), undefined);
});

Deno.test("a write says that no name went missing only where it can tell", async () => {
  const says = async (cells: string[], source: string) => {
    using box = new Sandbox(pythonNotebook(cells));
    return (await box.text("edit_cell", { index: 1, source })).includes("No name went missing");
  };
  assert(await says(["x = 1", "pass"], "print(x)"));
  assert(!await says(["x = 1", "pass"], "print(y)"));
  assert(!await says(["x = 1", "y"], "print(y)"));
  assert(!await says(["from m import *", "pass"], "print(y)"));
});
