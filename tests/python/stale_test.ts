import assert from "node:assert/strict";
import { code, display, failure, markdown, PNG, ran } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { STALE } from "../support/places.ts";
import { Sandbox } from "../support/sandbox.ts";
import { judgeChanges } from "./judged_changes.ts";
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

/** In each row the `§` is a 1 that becomes a 2. The row ends in the cells that are then stale, and those that may be. */
function marks(name: string, rows: [cells: Cells, stale: number[], maybe?: number[]][]) {
  Deno.test(name, async () => {
    for (const [cells, stale, maybe = []] of rows) {
      const index = cells.findIndex((cell) => typeof cell === "string" && cell.includes("§"));
      const spelt = (digit: string) => (cells[index] as string).replace("§", digit);
      const found = await outdated(cells.with(index, spelt("1")), edit(index, spelt("2")));
      assert.deepEqual(found.map((indices) => indices ?? []), [stale, maybe], JSON.stringify([cells, found]));
    }
  });
}

const shows = (source: string, data: object) => ran(source, display(data));

marks("a change reaches only the statements that read it, and only what a cell shows counts", [
  [["a = §\nb = 1", "print(a)", "print(b)"], [1]],
  [["a = §\nb = 1", "c = a\nd = b\nprint(d)", "print(c)", "print(d)"], [2]],
  [["%%time\na = §\nb = 1", "print(a)", "print(b)"], [1]],
  [["%%capture log\nprint(§)\nb = 1", "log.show()"], [1]],
  [["a = §", "for a in r:\n  print(a)"], []],
  [["a = §", "def f():\n  print(a)\nprint(0)", "b = f()\nprint(0)"], [2]],
  [["a = §", "lines = plt.plot(a)\nprint(0)", "history = m.fit(a, epochs=1)\nprint(0)"], [1, 2]],
  [["a = §", ran("b = 1 / a\nprint(0)", failure("ZeroDivisionError", ""))], [1]],
  [["a = §", "b = solve(a)\nc", shows("b = solve(a)\nc", { "text/plain": "0" })], [], [1]],
]);

marks("methods that only read change nothing, and any other may", [
  [["df = f()", "df.head(§)", "df"], []],
  [["df = f()", "df.plot(§); df['a'].str.pad(1); df.to_dict()", "df"], []],
  [["m = f()", "m.predict(§), m.score(1), m.mean()", "m"], []],
  [["df = f()", "df.unheard_of(§)", "df"], [], [2]],
  [["df = f()", "df.fillna(§, inplace=True)", "df"], [], [2]],
  [["figure, axes = plt.subplots(2)", "axes[0].plot(§)", "figure"], [], [2]],
  [["ax = plt.gca()", "df.plot(§, ax=ax)", "ax.figure"], [], [2]],
  [["class A:\n  def score(self, n):\n    self.n = n", "a = A()", "a.score(§)", "a.n"], [], [3]],
]);

marks("a change through one name is one to all that share the object", [
  [["a = [0]", "b = a", "b[0] = §", "a", "b"], [3, 4]],
  [["a = b = [0]", "a.append(§)", "b"], [], [2]],
  [["a = [0]", "b = a", "b += [§]", "a"], [], [3]],
  [["a = 0", "b = a", "b += §", "a"], []],
  [["a = [0]", "b = a.copy()", "b[0] = §", "a"], []],
  [["a = [0]", "b = a", "b = [0]", "b[0] = §", "a"], []],
  [["a, b = [0], [0]", "c = a", "a, b = b, a", "b[0] = §", "c", "a"], [4]],
  [["a = [0]", "box = {'k': a}", "a[0] = §", "box"], [], [3]],
  [["rows = f()", "for row in rows:\n  row.append(§)", "rows"], [], [2]],
  [["m, n = f(), f()", "for one in [m, n]:\n  one.fit(§)", "n"], [], [2]],
  [["df = f()", "some = df[df.a > 0]", "some['b'] = §", "df"], []],
]);

marks("a function of the notebook may change its argument", [
  [["def put(items, n):\n  items.append(n)", "a, b = [], []", "put(a, [b, §])", "a", "b"], [], [3]],
  [["def put(x):\n  x[0] = k\ndef outer(y):\n  put(x=y)", "a = [0]\nk = §", code("outer(a)"), "a"], [], [3]],
  [["def put(x, n):\n  x = x.copy()\n  x[0] = n", "a = [0]", "put(a, §)", "a"], []],
  [["a = [0]", "random.Random(§).shuffle(a)", "a"], [], [2]],
]);

marks("an object may come back from a function, stay in an instance, or be used up", [
  [["def same(v):\n  return v", "a = []", "b = same(a)", "b.append(§)", "a"], [], [4]],
  [["def new(v):\n  return list(v)", "a = []", "b = new(a)", "b.append(§)", "a"], []],
  [["class Trainer: pass", "m = M()\nt = Trainer(m)", "t.run(§)", "m"], [], [3]],
  [["rows = iter(r)", "first = list(islice(rows, §))", "list(rows)"], [], [2]],
]);

marks("a library's call that is made for its effect counts for the rest of its cell", [
  [["import lib\na = lib.get()\nlib.configure(§)\nb = lib.get()\nc = 1", "a", "b", "c", "lib.get()"], [], [2]],
  [["from lib import mp\nmp.digits = §\na = sqrt(2)", "a"], [], [1]],
  [["a = f()\nnormalise(a, §)\npass", "a"], [], [1]],
  [["a = f()\nplt.xlim(a, §)\nb = f()", "a", "b"], []],
  [["fig = plt.figure()\nplt.plot(§)", "fig"], [], [1]],
  [["plt.plot(§)\nfig = plt.gcf()", "fig"], [], [1]],
]);

marks("columns and entries are told apart by their names", [
  [["df = f()", "df['a'] = §", "df['a']", "df['b']", "df", "df[['b', 'c']]", "df.groupby('a')['b'].sum()"], [2, 4, 6]],
  [["df = f()", "df.loc[rows, 'a'] = §", "df['b'] = df['a']", "df['b']", "df.loc[rows, 'c']"], [2, 3]],
  [["df = f()", "df['a'] = §", "df.a.mean()", "df.b.mean()", "df.shape", "df.mean()", "df.iloc[0]"], [2, 4, 5, 6]],
  [["df = f()", "df[key] = §", "df['b']"], [2]],
]);

marks("a display setting may change the later outputs of its kind", [
  [["plt.rc('font', size=§)", "plt.plot(a)", shows("draw()", { "image/png": PNG }), "print(0)"], [], [1, 2]],
  [["import matplotlib.pyplot as plt", "plt.rcParams['font.size'] = §", "plt.plot(a)", "print(plt.cm)"], [], [2]],
  [["import pandas as pd\npd.set_option('a', §)\ndf = pd.read_csv(p)", "print(df)", "print(0)", "plt.plot(df)"], [], [
    1,
  ]],
  [["pd.options.display.max_rows = §", shows("f()", { "text/html": '<table class="dataframe">' })], [], [1]],
  [["import numpy as np\nnp.set_printoptions(§)", "np.ones(3)", shows("np.pi", { "text/plain": "3.14" })], [], [1]],
  [["plt.plot(a)", "with plt.rc_context(§):\n  plt.plot(a)", "plt.plot(a)"], []],
]);

marks("files are followed by their names, and a seed within its cell", [
  [["frame(§).to_csv('a.csv')", "read_csv('./a.csv')", "read_csv('b.csv')", "!head a.csv"], [], [1, 3]],
  [["with open(path, 'w') as f:\n  f.write('§')", "open(path).read()"], [], [1]],
  [["%%writefile m.py\nk = §", code("import m"), "m.k"], [], [2]],
  [["b = f()\nnp.random.seed(§)\na = f()", "a", "b", "np.random.rand()"], [], [1]],
  [["a = np.random.rand(§)\nb = np.random.rand(3)\nc = f()", "b", "c"], [], [1]],
  [["limit = §", "df.query('a > @limit')", "eval('limit')"], [], [1, 2]],
]);

Deno.test("a statement that moves to another cell, or goes while its twin stays, makes nothing stale", async () => {
  const cells = ["a = f()", "b = 2", "c = g(a)", "c = g(a)", "a, b, c"];
  assert.deepEqual(await outdated(cells, edit(0, "a = f()\nb = 2"), edit(1, "pass")), NOTHING);
  assert.deepEqual(await outdated(cells, { op: "delete_cell", index: 3 }), NOTHING);
  const changedBetween = ["a = f()", "c = g(a)", "a[0] = 1", "c = g(a)", "c"];
  assert.deepEqual(await outdated(changedBetween, { op: "delete_cell", index: 3 }), [[3], undefined]);
});

testWith(["stale"], "on real notebooks that were run again, what is named has mostly changed", async () => {
  const { missed, wrong, ...tally } = await judgeChanges(STALE!);
  console.log(tally);
  assert(tally.changed > 0);
  assert.deepEqual(missed, []);
  assert(tally.rightly * 3 >= tally.named * 2, wrong.join("\n"));
  assert(tally.alarms * 20 <= tally.harmless, wrong.join("\n"));
});

Deno.test("a change reaches whatever may be the same object, by any chain of parts and views", async () => {
  const same = "def same(v):\n  return v\na = [1]\nb = [2]";
  for (
    const [setUp, change] of [
      ["c = same(a)", "for row in (a, b):\n  row[0] = 7"],
      ["m = [a, b]\nc = same(a)", "m[-1][0] = 7"],
      ["m = [a, b]\nc = m[0]", "n = [a]\n[row.append(7) for row in n]"],
    ]
  ) {
    assert.deepEqual(await outdated([same, setUp!, "pass", "print(c)"], edit(2, change!)), [undefined, [3]], change);
  }
  const slices = ["x = load()\ntrain = x[:8]\ntest = x[8:]", "pass", "print(test)", "print(x)"];
  assert.deepEqual(await outdated(slices, edit(1, "train[0] = 1")), [undefined, [3]]);
});

Deno.test("drawing on another name for a figure changes that figure", async () => {
  const cells = ["import matplotlib.pyplot as plt\nfig = plt.figure()", "pass", "fig"];
  assert.deepEqual(await outdated(cells, edit(1, "other = fig\nplt.title('a')")), [undefined, [2]]);
});

Deno.test("a line that goes above the star import which it needs has lost its name", async () => {
  using box = new Sandbox(pythonNotebook(["a = 1", "from m import *", "draw(a)"]));
  const edits = [{ op: "insert_cell", index: 1, cell_type: "code", source: "draw(a)" }, {
    op: "delete_cell",
    index: 2,
  }];
  assert.match((await box.call("apply_edits", { edits })).warnings.join(), /`draw` is undefined/);
});

Deno.test("a function that calls itself does otherwise under an alias, once its name is rebound", async () => {
  const cells = ["def f(n):\n  return n and f(n - 1)", "g = f", "pass", "g(3)"];
  assert.deepEqual(await outdated(cells, edit(2, "f = abs")), [[3], undefined]);
});
