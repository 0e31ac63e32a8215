/** The analysis as select, the outline, check, the command line and the server give it. */
import assert from "node:assert/strict";
import { markdown } from "../support/fixtures.ts";
import { connect } from "../support/mcp_client.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";
import { KERNEL, pythonNotebook } from "./support.ts";

const CELLS = [
  markdown("# Title"),
  "import os\nimport re",
  "rate = 1",
  "def scale(v):\n  return v * rate\nclass Box: pass",
  "data = [os.sep]",
  "data.append(1)",
  "scale(data)",
  "re.compile('')",
];

Deno.test("select picks by names and by dependence", async () => {
  using box = new Sandbox(pythonNotebook(CELLS));
  const picked = async (select: string) =>
    (await box.call("list_cells", { select })).map(({ index }: { index: number }) => index);
  assert.deepEqual(await picked("defines:rate,data"), [2, 4]);
  assert.deepEqual(await picked("uses:rate"), [3]);
  assert.deepEqual(await picked("upstream:6"), [1, 2, 3, 4, 5, 6]);
  assert.deepEqual(await picked("upstream:c3"), [2, 3]);
  assert.deepEqual(await picked("upstream:0"), [0]);
  assert.deepEqual(await picked("downstream:2"), [2, 3, 6]);
  assert.deepEqual(await picked("downstream:c5"), [5, 6]);
  assert.deepEqual(await picked("downstream:1 uses:data"), [5, 6]);
  await box.refuses("list_cells", { select: "upstream:8" }, "bad_index");
  await box.refuses("list_cells", { select: "downstream:gone" }, "cell_not_found");
  await box.refuses("delete_cell", { select: "uses:a.b" }, "bad_argument", /no Python name/);
});

Deno.test("the outline has names when asked, and as text the functions and classes", async () => {
  using box = new Sandbox(pythonNotebook([...CELLS, "x = ("]));
  const outline = await box.call("list_cells", { names: true });
  assert.deepEqual([outline[3].defines, outline[3].uses], [["Box", "scale"], ["rate"]]);
  assert(!("defines" in outline[0]) && !("defines" in (await box.call("list_cells"))[3]));
  assert.deepEqual([outline[8].defines, outline[8].unreadable], [[], "The cell has a syntax error on line 1."]);
  assert.match(await box.text("list_cells"), /^3 c3 .*\[def scale; class Box\] .* → done$/m);
  assert.match(await box.text("list_cells", { names: true }), /^4 c4 .*defines data; uses os\]/m);
});

Deno.test("code problems fail a check only if it is strict, in a folder too", async () => {
  using box = new Sandbox(pythonNotebook(["\nmissing"]));
  const problem = { code: "undefined_name", index: 0, line: 2, name: "missing", message: "`missing` is undefined." };
  assert.deepEqual(await box.call("check_notebook"), { ok: true, problems: [], code_problems: [problem] });
  assert.equal((await box.call("check_notebook", { path: "." })).code_problems[0].path.endsWith(NAME), true);
  assert.equal((await box.call("check_notebook", { strict: true })).ok, false);
  assert.match(await box.text("check_notebook"), /1 code problem\nundefined_name in cell 0, line 2/);
  assert.deepEqual([[], ["--strict"]].map((flags) => box.cli(["check-notebook", NAME, ...flags]).status), [0, 1]);
});

Deno.test("a long list of code problems is paged", async () => {
  using box = new Sandbox(pythonNotebook(Array.from({ length: 250 }, (_, at) => `missing_${at}`)));
  const names = [];
  for (let start = 0; start !== undefined;) {
    const { code_problems } = await box.call("check_notebook", { start });
    start = code_problems.at(-1).next_start;
    names.push(...code_problems.flatMap(({ name }: { name?: string }) => name ?? []));
  }
  assert.deepEqual(names, Array.from({ length: 250 }, (_, at) => `missing_${at}`));
});

Deno.test("only a notebook whose metadata says Python is analysed", async () => {
  const kernel = (kernelspec: object) => ({ kernelspec: { name: "k", display_name: "K", ...kernelspec } });
  const info = { language_info: { name: "python" } };
  for (
    const [metadata, isPython] of [
      [KERNEL, true],
      [info, true],
      [kernel({ name: "python3" }), true],
      [kernel({ language: "Python" }), true],
      [{}, false],
      [{ ...kernel({ name: "ir" }), ...info }, false],
    ] as const
  ) {
    using box = new Sandbox(pythonNotebook(["x = 1", "x"], metadata));
    assert.equal("code_problems" in await box.call("check_notebook"), isPython);
    assert.equal((await box.call("list_cells", { select: "uses:x" })).length, Number(isPython));
    assert.equal("stale" in await box.call("edit_cell", { index: 0, source: "x = 2" }), isPython);
  }
});

Deno.test("a new notebook is told what its cells lack", async () => {
  using box = new Sandbox(pythonNotebook(CELLS));
  const created = (path: string, select: string) => box.call("create_notebook", { path, from_path: NAME, select });
  assert.match((await created("b.ipynb", "4")).warnings.join(), /`os` is undefined/);
  assert.equal((await created("c.ipynb", "upstream:6")).warnings, undefined);
});

Deno.test("commands analyse, unless --no-analysis, which leaves what is asked for", () => {
  using box = new Sandbox(pythonNotebook(CELLS));
  const edited = (source: string, ...flags: string[]) =>
    box.cliJson("edit-cell", NAME, "--index", "2", "--source", source, ...flags);
  assert.deepEqual(edited("rate = 2").stale, [6]);
  const { stale, warnings } = edited("rate = (", "--no-analysis");
  assert.deepEqual([stale, warnings], [undefined, undefined]);
  assert.doesNotMatch(box.cli(["list-cells", NAME, "--format", "text", "--no-analysis"]).stdout, /class Box\]/);
  assert.equal(box.cliJson("rename-symbol", NAME, "data", "rows", "--no-analysis").replacements, 3);
});

Deno.test("a server's first call can be a batch that selects and renames, and it follows outside saves", async () => {
  using box = new Sandbox(pythonNotebook(CELLS));
  await using mcp = await connect(box, ["--tools", "core"]);
  const edits = [{ op: "rename_symbol", old: "rate", new: "factor" }, { op: "delete_cell", select: "defines:data" }];
  const { stale, warnings } = await mcp.json("apply_edits", { edits });
  assert.deepEqual([stale, warnings], [[4, 5], ["Cell 4, line 1: `data` is undefined. Also used in cell 5."]]);
  box.write(pythonNotebook(["a = 1", "b = 1", "b"]));
  assert.deepEqual((await mcp.json("apply_edits", { edits: [{ op: "edit_cell", index: 1, source: "b = 2" }] })).stale, [
    2,
  ]);
});

Deno.test("upstream leaves out what only looks, and says what each cell supplies", async () => {
  using box = new Sandbox(pythonNotebook([
    "import pandas as pd\nimport matplotlib.pyplot as plt",
    "plt.style.use('ggplot')",
    "pd.set_option('display.width', 50)",
    "%cd data",
    "pd.DataFrame().to_csv('a.csv')",
    "df = pd.read_csv('a.csv')",
    "df.info()",
    "import matplotlib.pyplot as plt\ndf.plot()",
    "df['a'] = 1",
    "df['b'] = 2",
    "plt.plot(df['a'])",
  ]));
  const outline = await box.text("list_cells", { select: "upstream:10" });
  const rows = [...outline.matchAll(/^(\d+) c\d+ .*?(?:for ([^;\]]+).*)?$/gm)];
  assert.deepEqual(
    rows.map(([, index, reason = ""]) => `${index} ${reason}`),
    ["0 pd", "1 plot settings", "3 set-up", "4 a.csv", "5 df", "8 df", "10 "],
  );
  assert.equal((await box.call("list_cells", { select: "upstream:10" }))[4].needed_for, "df");
});
