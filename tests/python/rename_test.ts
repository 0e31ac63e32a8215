import assert from "node:assert/strict";
import { code, markdown } from "../support/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";
import { pythonNotebook } from "./support.ts";

/** `§` marks each place that must be renamed, and every `x` must stay. */
async function renames(...marked: string[]) {
  const spelt = (name: string) => pythonNotebook(marked.map((source) => source.replaceAll("§", name)));
  using box = new Sandbox(spelt("x"));
  const { replacements, stale, warnings } = await box.call("rename_symbol", { old: "x", new: "größe" });
  assert.equal(box.read(), spelt("größe"));
  assert.deepEqual([replacements, stale, warnings], [marked.join().split("§").length - 1, undefined, undefined]);
}

async function refuses(
  cells: (string | object)[],
  old: string,
  wanted: string,
  message: RegExp,
  code = "unsafe_rename",
) {
  using box = new Sandbox(pythonNotebook(cells));
  await box.refuses("rename_symbol", { old, new: wanted }, code, message);
}

Deno.test("a rename changes the global wherever it is meant, and no other byte", async () => {
  await renames(
    "§ = 1  # x",
    "o = dict(x=§, y='x')\no.x = §.x",
    "'é😀'; § += 1\r\nprint(f'x {§!r:{§}} {{x}}')\r\ndel §",
  );
  await renames("def §(a):\n  return §(a)", "class §: pass", "@§\nasync def \\\n §(): pass", "type § = int");
  await renames("for § in []: pass", "with open('') as §: pass", "try: pass\nexcept (OSError  # x\n) as §: §");
  await renames("match 1, 2:\n  case [§, *_] | {'x': 1, **§} | int(x=§) | [*§] | (1 as §): pass", "(§ := 1)");
  await renames("import a as §", "from x import (x as  # x\n §)", "§: int = 1", "  §\n  §", ">>> §");
});

Deno.test("a rename leaves locals", async () => {
  await renames(
    "§ = 1",
    "def f(x=§):\n  return x, lambda: x",
    "def g():\n  global a, §\n  § = 2",
    "def h():\n  x = 1\n  def inner():\n    nonlocal x\n    x += 1",
    "[x for x in §], [§ for i in §], lambda x: x",
    "class A:\n  x = §\n  y = x\n  def m(self):\n    return §, self.x",
    "def t[x](a: x): pass",
  );
});

Deno.test("a rename reaches into magics", async () => {
  await renames(
    "%time § = 1",
    "%%time\n§ = §\n!echo x $§ {§.x} ${§} $$x $xy",
    "%timeit -n 1 f(§)",
    "%%timeit\nx = 1\nx",
    "%%capture §\n§",
    "%%bash --out §\necho $x",
    "§ = !ls x",
    "§?",
    "%cd $§",
  );
});

Deno.test("an import gains an as", async () => {
  using box = new Sandbox(pythonNotebook(["import os, json", "from m import (a, json)\njson.f"]));
  await box.call("rename_symbol", { old: "json", new: "js" });
  assert.deepEqual(box.sources(), ["import os, json as js", "from m import (a, json as js)\njs.f"]);
});

Deno.test("the reply lists the strings, comments and Markdown that it left", async () => {
  const cells = [
    markdown("# Data\nSee `df`, not pdf."),
    "df = get('df.csv')\no.df(df=1)\n# df, df",
    "!cat df.csv",
    "df",
  ];
  using box = new Sandbox(pythonNotebook(["get = o = 0", ...cells]));
  assert.match(await box.text("rename_symbol", { old: "df", new: "a", dry_run: true }), /Dry run/);
  const { replacements, ids, mentions } = await box.call("rename_symbol", { old: "df", new: "sales" });
  assert.deepEqual([replacements, ids], [2, ["c2", "c4"]]);
  assert.deepEqual(mentions, [
    { index: 1, line: 2, text: "See `df`, not pdf." },
    { index: 2, line: 1, text: "sales = get('df.csv')" },
    { index: 2, line: 3, text: "# df, df" },
    { index: 3, line: 1, text: "!cat df.csv" },
  ]);
});

Deno.test("in a batch it sees the edits before it, and only the others make outputs stale", async () => {
  using box = new Sandbox(pythonNotebook(["a = 1", "b = 1", "a", "b"]));
  const { stale, warnings } = await box.call("apply_edits", {
    edits: [
      { op: "insert_cell", index: 0, cell_type: "code", source: "a = 0" },
      { op: "rename_symbol", old: "a", new: "t" },
      { op: "rename_symbol", old: "b", new: "a" },
      { op: "edit_cell", index: 1, source: "a = 2" },
    ],
  });
  assert.deepEqual(box.sources(), ["t = 0", "t = 1", "a = 2", "t", "a"]);
  assert.deepEqual([stale, warnings], [[4], undefined]);
});

Deno.test("a new name that is none, is in use, or would be captured is refused", async () => {
  await refuses(["x = 1"], "x", "class", /keyword/, "bad_argument");
  await refuses(["x = 1"], "x", "a.b", /must be a Python name/, "bad_argument");
  await refuses(["x = 1"], "x", "x", /has that name/);
  await refuses(["x = 1"], "x", "len", /builtin/);
  await refuses(["x = 1", "class A:\n  def f(self): return x"], "x", "__y", /private name/);
  await refuses(["x = 1", "\ny = 1"], "x", "y", /line 2 of cell 1 already has a global y/);
  await refuses(["x = 1", "def f():\n  return y"], "x", "y", /already has/);
  for (const local of ["def f(y):\n  return x", "[x for y in []]", "def f(y):\n  global x", "class A:\n  y = 1\n  x"]) {
    await refuses(["x = 1", local], "x", "y", /local y/);
  }
});

Deno.test("an old name that may mean something else is refused", async () => {
  await refuses(["max = max([1])"], "max", "top", /cell 0 may mean the builtin/);
  await refuses(["def f():\n  return max([1])", "max = 1"], "max", "top", /builtin/);
  await refuses(["from m import *", "x = x + 1"], "x", "y", /cell 1 may mean what a star import/);
  await refuses(["x = 1", "%run a.py", "x"], "x", "y", /star import/);
  await refuses(["import os.path"], "os", "y", /no "as" can rename/);
  await refuses(["%store -r x", "x"], "x", "y", /%store/);
  await refuses(["x = 1", "print(x"], "x", "y", /cell 1 has the word x and does not parse/);
  await refuses(["x = 1", "%%R -i x\n1"], "x", "y", /not understood/);
  await refuses(["x = 1", code("SELECT {{x}}", { metadata: { language: "sql" } })], "x", "y", /not Python/);
  await refuses(["def f(x): return x"], "x", "y", /No cell defines/, "name_not_found");
  await refuses(["x"], "x", "y", /No cell defines/, "name_not_found");
});

Deno.test("a builtin's name, a star import and a broken cell are no obstacle where they cannot be meant", async () => {
  using box = new Sandbox(pythonNotebook(["from m import *", "max = 1", "print(", "max"]));
  await box.call("rename_symbol", { old: "max", new: "top" });
  assert.deepEqual(box.sources(), ["from m import *", "top = 1", "print(", "top"]);
});

Deno.test("it works where no language is named, and not on another language", async () => {
  using box = new Sandbox(pythonNotebook(["x = 1"], {}));
  assert.equal((await box.call("rename_symbol", { old: "x", new: "y" })).replacements, 1);
  box.write(pythonNotebook(["x = 1"], { kernelspec: { name: "ir", display_name: "R", language: "R" } }));
  await box.refuses("rename_symbol", { old: "x", new: "y" }, "no_analysis");
});

Deno.test("in a folder it leaves alone what is not Python or lacks the global, and an unsafe one stops all", async () => {
  using box = new Sandbox(pythonNotebook(["x = 1", "x"]));
  const others = {
    "r.ipynb": pythonNotebook(["x = 1"], { kernelspec: { name: "ir", display_name: "R", language: "R" } }),
    "done.ipynb": pythonNotebook(["y = 1", "def f(x): return x"]),
    "undefined.ipynb": pythonNotebook(["x"]),
  };
  for (const [name, text] of Object.entries(others)) box.write(text, name);
  const args = { path: ".", edits: [{ op: "rename_symbol", old: "x", new: "y" }] };
  box.write(pythonNotebook(["x = y = 1"]), "both.ipynb");
  await box.refuses("apply_edits", args, "unsafe_rename", /both\.ipynb/);
  Deno.removeSync(box.path("both.ipynb"));

  assert.equal((await box.call("apply_edits", args)).totals.replacements, 2);
  assert.deepEqual(box.sources(), ["y = 1", "y"]);
  for (const [name, text] of Object.entries(others)) assert.equal(box.read(name), text);
});

Deno.test("a class body that may read either the global or its own name is refused", async () => {
  for (
    const body of [
      "x += 1",
      "if c:\n    x = 2\n  y = x",
      "for i in r:\n    y = x\n    x = 2",
      "x = 2\n  del x\n  y = x",
    ]
  ) {
    await refuses(["x = 1", `class A:\n  ${body}`], "x", "z", /class body that binds it too/);
  }
  await renames("§ = 1", "def f(x):\n  class A:\n    x = §\n  class B:\n    y = x");
});

Deno.test("a name that code looks up by a string is refused", async () => {
  for (
    const lookup of [
      "eval('x + 1')",
      "exec('''\nprint(x)''')",
      "globals()['x']",
      "locals().get('x')",
      "vars()['x']",
      "'x' in globals()",
      "eval('z')",
      "'{x}'.format(**locals())",
      "for name in ['x']:\n  print(globals()[name])",
      "from __main__ import x",
      "from __main__ import (a,\n  x as b)",
      "import __main__\n__main__.x",
      "timeit('f(x)', 'from __main__ import f, x')",
      "timeit('f(x)', globals=globals())",
      "get_ipython().user_ns['x']",
      "df.query('a > @x')",
      "pd.eval('x + 1')",
      "%config A.b = x",
      "%pycat x",
      "%aimport x",
    ]
  ) await refuses(["x = 1", lookup], "x", "z", /cell 1/);
  await refuses(["x = 1", "code = 'x'", "eval(code)"], "x", "z", /cell 1 may give it x/);
  await refuses(["df_1 = 1", "globals()[f'df_{n}']"], "df_1", "z", /through globals\(\)/);
  await renames("§ = 'x'", "eval('1'), globals()['y'], model.eval(), vars(§)", "if __name__ == '__main__': §");
  await renames("§ = 1", "%config A.x = 'x'", "df.query('x > 1')");
});

Deno.test("a lookup that goes on past a line end is refused, with LF and with CRLF", async () => {
  for (const lookup of ["from __main__ import a, \\\n  x as b", "eval('1 + \\\n x')", 'c = "1 + \\\n x"\neval(c)']) {
    for (const end of ["\n", "\r\n"]) await refuses(["x = 1", lookup.replaceAll("\n", end)], "x", "z", /cell 1/);
  }
});

Deno.test("outputs that print the name are stale", async () => {
  const cells = [
    "x = 1",
    "print(f'{x=}')",
    code("def f():\n  print(f'{x + 1 = :3}')"),
    "f()",
    "print(f'{x} {x == 1}')",
  ];
  using box = new Sandbox(pythonNotebook(cells));
  assert.deepEqual((await box.call("rename_symbol", { old: "x", new: "y" })).stale, [1, 3]);
  assert.equal(box.sources()[1], "print(f'{y=}')");
});

Deno.test("as text, the reply shows the strings, and counts comments and Markdown", async () => {
  const strings = Array.from({ length: 200 }, (_, at) => `df = read("df ${at}")\n# df`);
  using box = new Sandbox(pythonNotebook([markdown("df\ndf"), "read = 1", ...strings]));
  const text = await box.text("rename_symbol", { old: "df", new: "sales" });
  assert.match(
    text,
    /200 replacements.*\nStill in strings, on 200 lines:\n {2}cell 2, line 1: sales = read\("df 0"\)\n/,
  );
  assert.match(text, /and \d+ more\.\nStill in 200 comments and 2 lines of Markdown\./);
  assert(text.length < 1200, text);
});
