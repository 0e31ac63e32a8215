// deno-lint-ignore-file no-explicit-any
/** What check finds besides faults of format: saved errors, broken links and damaged LaTeX, and what it leaves out. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { code, display, failure, markdown, notebook, PNG, ran } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

const PYTHON = { metadata: { language_info: { name: "python" } } };
const R = { metadata: { kernelspec: { name: "ir", display_name: "R" } } };

async function found(box: Sandbox, wanted: string, args: object = {}): Promise<any[]> {
  return (await box.call("check_notebook", args)).problems.filter(({ code }: any) => code === wanted);
}

async function brokenTargets(box: Sandbox, args: object = {}): Promise<string[]> {
  return (await found(box, "broken_link", args)).map(({ message }) => JSON.parse(/".*"/.exec(message)![0]));
}

Deno.test("a saved error is named, in any language, unless the cell is meant to fail", async () => {
  const meant = { ...ran("stop()", failure("E", "x")), metadata: { tags: ["raises-exception"] } };
  const nameless = ran("f()", { ...failure("", ""), traceback: ["\x1b[31mno such thing\x1b[0m"] });
  using box = new Sandbox(notebook([ran("1"), ran("x", failure("ERROR", "no object 'x'\nmore")), meant, nameless], R));
  const errors = await found(box, "saved_error");
  assert.deepEqual(errors.map(({ index, severity, message }) => [index, severity, message]), [
    [1, "warning", "Its last run failed with ERROR: no object 'x'"],
    [3, "warning", "Its last run failed with no such thing"],
  ]);
  assert.match(await box.text("check_notebook"), /^found 2 warnings\nwarning saved_error in cell 1: /);
});

Deno.test("check says what it did not analyse, and not among the problems", async () => {
  const gapsOf = async (...given: Parameters<typeof notebook>) => {
    using box = new Sandbox(notebook(...given));
    const { ok, problems, not_analysed } = await box.call("check_notebook");
    assert.deepEqual([ok, problems], [true, []]);
    assert.equal(/^not analysed/m.test(await box.text("check_notebook")), not_analysed !== undefined);
    return not_analysed;
  };
  assert.deepEqual(await gapsOf(["x <- 1"], R), [{
    reason: "It is in another language, and only Python is analysed.",
  }]);
  assert.match((await gapsOf(["x"]))[0].reason, /names no language/);
  const [gap] = await gapsOf(["x = 1", "from m import *", "y"], PYTHON);
  assert.deepEqual([gap.index, /star import/.test(gap.reason)], [1, true]);
  assert.equal(await gapsOf(["x = 1"], PYTHON), undefined);
  assert.equal(await gapsOf([markdown("No code")], R), undefined);
});

Deno.test("the faults come first, never below an ok, and stale outputs are one line of ranges", async () => {
  const users = Array.from({ length: 150 }, () => ran("print(x)"));
  using box = new Sandbox(notebook([{ ...ran("x = 1"), execution_count: null }, ...users, "missing"], PYTHON));
  assert.deepEqual((await box.text("check_notebook")).split("\n").map((line) => line.slice(0, 44)), [
    "found 1 code problem, 150 stale outputs",
    "undefined_name in cell 151, line 1: `missing",
    "stale_output in cell 1-150. The first: It ne",
  ]);
  assert.equal((await box.call("check_notebook")).code_problems[0].code, "undefined_name");
  assert.equal((await box.text("check_notebook", { strict: true })).split("\n").length, 3);
});

Deno.test("a link to a heading is whole in Jupyter's spelling, in GitHub's, and by an id", async () => {
  const anchors = [
    markdown("# 1. Load *the* `data` (raw) & more\n## Again\n## Again\nÜber $\\alpha$\n---"),
    markdown('<a name="old"></a>\n<h2 id="own">In HTML</h2>\n\n## Quarto {#sec-q}\n\n(myst)=\n```\n# In code\n```'),
    ran("show()", display({ "text/markdown": "## Made", "text/html": '<div id="table"></div>' })),
  ];
  const whole = [
    ...["#1.-Load-the-data-(raw)-&-more", "#1-load-the-data-raw--more", "#1.-Load-the-data-%28raw%29-%26-more"],
    ...["#Again", "#again-1", "#Über-$\\alpha$", "#über-alpha", "#old", "#own", "#In-HTML", "#sec-q", "#myst"],
    ...["#Made", "#table", "#", "#top", "#scrollTo=abc"],
  ];
  const broken = ["#again-2", "#In-code", "#Load", "#nowhere"];
  const links = [...whole, ...broken].map((target) => `- [a](${target})`).join("\n");
  using box = new Sandbox(notebook([markdown(links + '\n\n<a href="#html">a</a> [b]\n\n[b]: #defined'), ...anchors]));
  assert.deepEqual(await brokenTargets(box), [...broken, "#html", "#defined"]);
  assert.equal((await box.call("check_notebook")).ok, true);
});

Deno.test("code, math, comments and URLs hold no broken link", async () => {
  const sources = [
    "`[a](gone.png)` and ``[a](#gone)``",
    "```\n[a](gone.png)\n```\n\n    [a](#gone)",
    "$f[x](y.z)$ and\n$$\ng[0](a/b)\n$$\n\\begin{align}h[1](c.d)\\end{align}",
    "<!-- ![a](gone.png) -->",
    "[a](https://example.invalid/gone.png#gone) <mailto:a@example.invalid> [b](//host/x.png) [c](www.example.invalid)",
    `![a](data:image/png;base64,${PNG.replace(/=/g, "").repeat(2000)}) [b](/from/the/root.png) [c]({{site}}/x.png)`,
    "\\[a](gone.png) and [unused]\n\n[other]: gone.png",
  ];
  using box = new Sandbox(notebook([...sources.map((source) => markdown(source)), code("# [a](gone.png)")]));
  assert.deepEqual(await brokenTargets(box), []);
});

Deno.test("a link to a file starts from the notebook's folder", async () => {
  const whole = ["my%20plot.png", "<my plot.png>", "../data/a.csv?raw=1", "../data/", "b.ipynb#any", "b.html", "./"];
  const links = whole.map((target) => `[a](${target})`).join(" ");
  using box = new Sandbox();
  box.write(notebook([markdown(`${links} ![a](plot.png) <img src="img/a.svg"> [c](data/a.csv)`)]), "nbs/a.ipynb");
  box.write(notebook([]), "nbs/b.ipynb");
  for (const name of ["nbs/my plot.png", "data/a.csv", "plot.png"]) box.write("x", name);
  for (const path of ["nbs/a.ipynb", "."]) {
    assert.deepEqual(await brokenTargets(box, { path }), ["plot.png", "img/a.svg", "data/a.csv"]);
  }
  assert.deepEqual(JSON.parse(box.cli(["check-notebook", "-"], box.read("nbs/a.ipynb")).stdout).problems, []);
});

testWith(["posix"], "links tell nothing of what is outside the roots", async () => {
  const targets = [
    "../there.txt",
    "../gone.txt",
    "out/there.txt",
    "out/gone.txt",
    "dangling.txt",
    "gone/../../gone.txt",
  ];
  using box = new Sandbox(notebook([markdown(targets.map((target) => `[a](${target})`).join(" "))]));
  Deno.writeTextFileSync(join(box.home, "there.txt"), "x");
  Deno.symlinkSync(box.home, box.path("out"));
  Deno.symlinkSync(join(box.home, "gone.txt"), box.path("dangling.txt"));
  assert.deepEqual(await brokenTargets(box), []);
});

Deno.test("Markdown past the parser's limits raises no alarm", async () => {
  for (const source of [">".repeat(20_000) + " [a](#x)", "# Here\n" + "word ".repeat(100_000)]) {
    using box = new Sandbox(notebook([markdown(source), markdown("[a](#Here)")]));
    assert.deepEqual(await brokenTargets(box), []);
  }
});

Deno.test("an edit of a heading that a link points to warns", async () => {
  const cells = [markdown("[a](#Load-data) [b](#never)"), markdown("# Load data\nText"), markdown("# Other")];
  const warningsOf = async (tool: string, args: object) => {
    using box = new Sandbox(notebook(cells));
    return ((await box.call(tool, args)).warnings ?? []).join("\n");
  };
  const lost = /^Cell 0 links to "#Load-data", a heading or anchor that this edit changed or removed[^\n]*$/;
  assert.match(await warningsOf("patch_cell", { index: 1, old: "Load", new: "Read" }), lost);
  assert.match(await warningsOf("delete_cell", { index: 1 }), lost);
  assert.match(await warningsOf("replace_text", { old: "# Load", new: "# Read", dry_run: true }), lost);
  assert.equal(await warningsOf("replace_text", { old: "Load", new: "Read" }), "");
  assert.equal(await warningsOf("patch_cell", { index: 1, old: "# Load", new: "## Load" }), "");
  assert.equal(await warningsOf("patch_cell", { index: 2, old: "Other", new: "More" }), "");
  assert.equal(await warningsOf("split_cell", { index: 1, line: 2 }), "");
});

Deno.test("LaTeX whose backslash became a control character is found", async () => {
  const damaged = [
    "$\theta$",
    "a\n$$\frac{1}{2}$$",
    "$\beta_1$",
    "$a \times b$",
    "$x \to y$",
    "\begin{align}x\\end{align}",
  ];
  const sound = [
    "$\\theta \\frac \\beta$",
    "A stray\b backspace, a page\fbreak",
    "| $5\tan apple | $6 |",
    "$a$,\tan $b$",
    "$$\nx +\n\tu\n$$ and $a +\nu$",
  ];
  const cells = [...damaged, ...sound].map((source) => markdown(source));
  using box = new Sandbox(notebook([...cells, code("a$b\top$c"), code('title(r"$\theta$")')]));
  const problems = await found(box, "damaged_latex");
  assert.deepEqual(problems.map(({ index }) => index), [...damaged.keys(), cells.length + 1]);
  assert.deepEqual([problems[1].line, /U\+000C.*\\frac/.test(problems[1].message)], [2, true]);
});

Deno.test("repair doubles a lone backslash, and names the LaTeX that JSON has swallowed", async () => {
  const sound = notebook([markdown(String.raw`$\sigma \underline{x}$ "é" C:\users\ \(a\)`), markdown("$\theta$")]);
  using box = new Sandbox(sound.replaceAll("\\\\", "\\"));
  await box.refuses("list_cells", {}, "syntax_error", /lone backslashes/);
  assert.equal((await box.call("check_notebook")).problems[0].fixable, true);
  const { fixed, remaining } = await box.call("repair_notebook");
  assert.deepEqual(new Set(fixed.map(({ code }: any) => code)), new Set(["lone_backslash"]));
  assert.deepEqual(remaining.map(({ code, index }: any) => [code, index]), [["damaged_latex", 1]]);
  assert.equal(box.read(NAME), sound);
});

Deno.test("repair takes the folder for which check advises it, and one undo takes it back", async () => {
  const files = {
    "comma.ipynb": notebook(["x"]).replace('"x"', '"x",'),
    "sub/ids.ipynb": notebook([code("a", { id: "same" }), code("b", { id: "same" })]),
    "cut.ipynb": notebook(["x"]).slice(0, 50),
    "sound.ipynb": notebook(["x"]),
  };
  using box = new Sandbox();
  for (const [name, text] of Object.entries(files)) box.write(text, name);
  const areAsBefore = () => Object.entries(files).every(([name, text]) => box.read(name) === text);
  assert.match(await box.text("check_notebook", { path: "." }), /^not ok: 3 errors.*repair_notebook fixes 2/);
  await box.refuses("repair_notebook", { path: ".", pair: "script" }, "bad_argument", /one notebook at a time/);
  assert.equal((await box.call("repair_notebook", { path: ".", dry_run: true })).count, 2);
  assert(areAsBefore());

  const { count, totals, skipped } = await box.call("repair_notebook", { path: "." });
  assert.deepEqual([count, totals], [2, { trailing_comma: 1, duplicate_id: 1 }]);
  assert.deepEqual(skipped.map(({ code }: any) => code), ["cut_off"]);
  const { problems } = await box.call("check_notebook", { path: "." });
  assert.deepEqual(problems.map(({ code }: any) => code), ["cut_off"]);
  await box.call("undo_edit", { path: "." });
  assert(areAsBefore());
});

Deno.test("a write of many cells warns of a linked heading too", async () => {
  const headings = Array.from({ length: 150 }, (_, at) => markdown(`# Step ${at}`));
  for (const link of ["[a](#Step-7)", '<a href="#Step-7">a</a>']) {
    using box = new Sandbox(notebook([markdown(link), ...headings]));
    const { warnings } = await box.call("replace_text", { old: "# Step", new: "# Part" });
    assert.match(warnings.join(), /Cell 0 links to "#Step-7"/);
  }
});
