/** export_notebook, and create_notebook from a script. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { basename } from "node:path";
import { code, display, markdown, notebook, PNG, ran } from "../support/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";
import { KERNEL } from "./awkward.ts";
import { CELLS, EDIT, newerOf, pairedBox, SCRIPT } from "./pairs.ts";

const SVG = '<svg xmlns="http://www.w3.org/2000/svg"/>';
const PLOTS = [
  markdown("![](attachment:../../evil.png)", { attachments: { "../../evil.png": { "image/png": PNG } } }),
  ran("plot()", display({ "image/png": PNG, "text/plain": "Figure" }), display({ "image/svg+xml": SVG })),
  ran("broken()", display({ "image/png": "AAAA" })),
];
const body = (script: string) => script.replace(/^# ---\n[^]*?# ---\n\n/, "");

Deno.test("an export is a new file, in folders made for it", async () => {
  using box = new Sandbox(notebook(CELLS, { metadata: { kernelspec: KERNEL, widgets: {} } }));
  const to = "src/all.py";
  assert.deepEqual((await box.call("export_notebook", { to, dry_run: true })).saved, [box.path(to)]);
  assert.deepEqual(box.files(), ["a.ipynb"]);
  assert.deepEqual((await box.call("export_notebook", { to })).saved, [box.path(to)]);
  assert.equal(body(box.read(to)), SCRIPT);
  assert.doesNotMatch(box.read(to), /widgets/);

  await box.refuses("export_notebook", { to }, "already_exists");
  await box.refuses("export_notebook", { to: "b.ipynb" }, "bad_argument", /neither a script nor a folder/);
  await box.refuses("export_notebook", { to: "../b.py" }, "outside_root");
  await box.refuses("export_notebook", { to: "b.py", expected_rev: "0" }, "changed_on_disk");
  await box.refuses("export_notebook", { to: "b.py", select: " " }, "bad_argument");
  assert.deepEqual((await box.call("export_notebook", { to: "b.py", select: "raw" })).saved, []);
  assert.match((await box.call("export_notebook", { to: "b.R" })).warnings[0], /language/);
});

Deno.test("--read-only forbids an export", async () => {
  using box = new Sandbox(notebook(CELLS), { readOnly: true });
  await box.refuses("export_notebook", { to: "b.py" }, "read_only");
});

Deno.test("only the pair's own script says that it is paired, and it holds every cell", async () => {
  using box = pairedBox();
  await box.call("export_notebook", { to: "copy.py" });
  assert.doesNotMatch(box.read("copy.py"), /formats/);
  Deno.removeSync(box.path("a.py"));
  await box.refuses("export_notebook", { to: "a.py", select: "code" }, "bad_argument", /whole notebook/);
  await box.call("export_notebook", { to: "a.py" });
  assert.match(box.read("a.py"), /formats: ipynb,py:percent/);

  await box.call("create_notebook", { path: "copy.ipynb", from_path: "a.py" });
  assert.equal(box.data("copy.ipynb").metadata.jupytext, undefined);
  Deno.removeSync(box.path());
  assert.equal((await box.call("create_notebook", { from_path: "a.py" })).warnings, undefined);
  assert.equal(newerOf(box), "a.py");
  assert.equal((await box.call("edit_cell", EDIT)).paired, "a.py");
});

Deno.test("images go into a folder under our names, never over a file", async () => {
  using box = new Sandbox(notebook(PLOTS));
  const names = async (args: object) =>
    (await box.call("export_notebook", args)).saved.map((path: string) => basename(path));
  assert.deepEqual(await names({ to: "plots", dry_run: true }), ["a-0-1.png", "a-1-1.png", "a-1-2.svg"]);
  assert.deepEqual(box.files(), ["a.ipynb"]);
  assert.match((await box.call("export_notebook", { to: "plots" })).warnings[0], /cell 2 output 0/);
  assert.equal(Buffer.from(Deno.readFileSync(box.path("plots/a-0-1.png"))).toString("base64"), PNG);
  assert.equal(box.read("plots/a-1-2.svg"), SVG);
  assert.deepEqual(await names({ to: "plots", select: "0" }), ["a-0-1_2.png"]);
  assert.deepEqual(await names({ to: "v1.py/", select: "0" }), ["a-0-1.png"]);
});

Deno.test("a script becomes a notebook, however it was saved", async () => {
  using box = new Sandbox();
  const spellings = [SCRIPT, "\ufeff" + SCRIPT.replaceAll("\n", "\r\n"), SCRIPT.replaceAll("# %%", "#%%").trimEnd()];
  for (const [at, text] of spellings.entries()) {
    box.write(text, "in.py");
    await box.call("create_notebook", { path: `${at}.ipynb`, from_path: "in.py" });
    const { cells, metadata } = box.data(`${at}.ipynb`);
    assert.deepEqual(cells.map(({ id: _, ...cell }: { id: string }) => cell), [
      markdown("# Title"),
      code("%time x = 1\ny = 2"),
      code("def f():\n    return x"),
    ]);
    assert.deepEqual(metadata, { kernelspec: KERNEL });
  }
  await box.call("create_notebook", {
    from_path: "in.py",
    select: "last",
    cells: [{ cell_type: "code", source: "f()" }],
  });
  assert.deepEqual(box.sources(), ["def f():\n    return x", "f()"]);
});

Deno.test("the kernel is the header's, or else the language's", async () => {
  using box = new Sandbox();
  const kernelOf = async (name: string, text: string, more = {}) => {
    box.write(text, name);
    await box.call("create_notebook", { path: `${name}.ipynb`, from_path: name, ...more });
    const { name: kernel, language } = box.data(`${name}.ipynb`).metadata.kernelspec;
    return `${kernel} ${language}`;
  };
  const header = "# ---\n# jupyter:\n#   kernelspec: {name: mine, display_name: Mine, language: python}\n# ---\n";
  assert.equal(await kernelOf("a.R", "# %%\nx <- 1\n"), "ir R");
  assert.equal(await kernelOf("a.jl", "x = 1\n"), "julia julia");
  assert.equal(await kernelOf("a.py", header + SCRIPT), "mine python");
  assert.equal(await kernelOf("b.py", header + SCRIPT, { kernel: "python3" }), "python3 python");
});

Deno.test("without markers a script is one cell, whose comments stay comments", async () => {
  using box = new Sandbox();
  const text = "#!/usr/bin/env python\n# cat the files\nimport os\n\n\ndef f():\n    pass";
  box.write(text + "\n", "plain.py");
  await box.call("create_notebook", { from_path: "plain.py" });
  assert.deepEqual(box.sources(), [text]);
  box.write("", "empty.py");
  assert.equal((await box.call("create_notebook", { path: "b.ipynb", from_path: "empty.py" })).num_cells, 0);
});

Deno.test("a script that cannot be read is refused with the cause", async () => {
  using box = new Sandbox();
  box.write(new Uint8Array([0xff, 0xfe, 0x23, 0]), "wide.py");
  box.write("# ---\n# jupyter: \n#   a: [\n# ---\n", "header.py");
  box.write('# %% tags="a"\n', "tags.py");
  await box.refuses("create_notebook", { from_path: "wide.py" }, "not_utf8", /wide\.py.*UTF-8/);
  await box.refuses("create_notebook", { from_path: "header.py" }, "syntax_error", /header\.py.*YAML/);
  await box.refuses("create_notebook", { from_path: "tags.py" }, "invalid_result", /tags\.py.*tags/);
  await box.refuses("create_notebook", { from_path: "none.py" }, "not_found");
});

Deno.test("no notebook is made of a selection that matches nothing, unless cells are given", async () => {
  using box = new Sandbox(notebook(CELLS));
  box.write(SCRIPT, "in.py");
  const args = { path: "b.ipynb", select: "raw" };
  for (const from_path of ["a.ipynb", "in.py"]) {
    const { changed, rev, warnings } = await box.call("create_notebook", { ...args, from_path });
    assert.deepEqual([changed, rev, warnings.length], [false, null, 1]);
  }
  assert.deepEqual(box.files(), ["a.ipynb", "in.py"]);
  await box.call("create_notebook", { ...args, from_path: "in.py", cells: [{ cell_type: "code", source: "1" }] });
  assert.deepEqual(box.sources("b.ipynb"), ["1"]);
});
