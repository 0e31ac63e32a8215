// deno-lint-ignore-file no-explicit-any
/** What import and export make of scripts beyond plain percent cells, and what a file that is no notebook is told. */
import assert from "node:assert/strict";
import { markdown, notebook } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { Sandbox } from "../support/sandbox.ts";
import { Jupytext } from "./support.ts";

const PYTHON = { metadata: { language_info: { name: "python" } } };
const MARIMO = "import marimo\n\napp = marimo.App()\n\n\n@app.cell\ndef _():\n    x = 1\n    return (x,)\n";
const FENCED = "# Title\n\n```python\nx = 1\n```\n";

async function imported(box: Sandbox, name: string, text: string) {
  box.write(text, name);
  const { warnings } = await box.call("create_notebook", { path: `${name}.ipynb`, from_path: name });
  const { cells, metadata } = box.data(`${name}.ipynb`);
  const sources = box.sources(`${name}.ipynb`);
  return { cells, metadata, warnings, typed: cells.map((cell: any, at: number) => [cell.cell_type, sources[at]]) };
}

testWith(["nbformat"], "the #! and encoding lines are kept where jupytext keeps them, and come back", async () => {
  await using jupytext = new Jupytext();
  using box = new Sandbox();
  const top = "#!/usr/bin/env python3\n# -*- coding: utf-8 -*-\n";
  const { metadata, typed } = await imported(box, "s.py", top + "# %%\nx = 1\n");
  await jupytext.must("run", box.path("s.py"), "--output", box.path("theirs.ipynb"));
  const { executable, encoding } = box.data("theirs.ipynb").metadata.jupytext;
  assert.deepEqual([metadata.jupytext, typed], [{ executable, encoding }, [["code", "x = 1"]]]);
  await box.call("export_notebook", { path: "s.py.ipynb", to: "back.py" });
  await jupytext.must("run", box.path("s.py.ipynb"), "--to", "py:percent", "--output", box.path("their_back.py"));
  for (const name of ["back.py", "their_back.py"]) assert(box.read(name).startsWith(top), name);
});

Deno.test("a Databricks source file is split at its commands, with its magics undone", async () => {
  const commands = [
    "# MAGIC %md\n# MAGIC # Sales\n# MAGIC\n# MAGIC     indented",
    '# DBTITLE 1,Load\n# a comment\n# %% no marker\ndf = spark.table("t")\n\n\nprint(df)',
    "# MAGIC %sql\n# MAGIC SELECT 1",
    "# MAGIC %md ## On its line",
    "",
    "# MAGIC %mdx",
  ];
  const text = `# Databricks notebook source\n${commands.join("\n\n# COMMAND ----------\n\n")}\n`;
  const wanted = [
    ["markdown", "# Sales\n\n    indented"],
    ["code", '# a comment\n# %% no marker\ndf = spark.table("t")\n\n\nprint(df)'],
    ["code", "%sql\nSELECT 1"],
    ["markdown", "## On its line"],
    ["code", ""],
    ["code", "%mdx"],
  ];
  using box = new Sandbox();
  const { cells, typed, metadata } = await imported(box, "a.py", text);
  assert.deepEqual([typed, metadata.kernelspec.name], [wanted, "python3"]);
  assert.deepEqual(cells[1].metadata, { "application/vnd.databricks.v1+cell": { showTitle: true, title: "Load" } });
  assert.deepEqual((await imported(box, "b.py", "\ufeff" + text.replaceAll("\n", "\r\n"))).typed, wanted);
  const others = [["c.scala", "//", "scala"], ["d.sql", "--", "sql"], ["e.r", "#", "R"]] as const;
  for (const [name, sign, language] of others) {
    const other = await imported(box, name, text.replace(/^#(?= (Databricks|MAGIC|COMMAND|DBTITLE))/gm, sign));
    assert.deepEqual([other.typed, other.metadata.kernelspec.language], [wanted, language]);
  }
});

Deno.test("an export of some cells names what they need from the others", async () => {
  using box = new Sandbox(notebook(["import os\nrate = 5", markdown("Text"), "print(os.sep, rate)", "y = 1"], PYTHON));
  const warningsOf = async (select: string) =>
    (await box.call("export_notebook", { to: "a.py", select, dry_run: true })).warnings?.join();
  assert.match(await warningsOf("2"), /left out: `os` \(cell 0\), `rate` \(cell 0\)\./);
  for (const select of ["0,2", "3", "0-3"]) assert.equal(await warningsOf(select), undefined);
});

Deno.test("a script is told what it is, and the call that it is given imports it", async () => {
  const scripts = [
    ["cells.py", "# %%\nx = 1\n\n# %%\ny = 2\n", /is a script with # %% cells/, 2],
    ["LOUD.PY", "# %%\nx = 1\n\n# %%\ny = 2\n", /is a script with # %% cells/, 2],
    ["plain.R", "x <- 1\n", /is a script,/, 1],
    ["bricks.py", "# Databricks notebook source\nx\n\n# COMMAND ----------\n\ny\n", /Databricks/, 2],
  ] as const;
  for (const [name, text, told, count] of scripts) {
    using box = new Sandbox();
    box.write(text, name);
    for (const tool of ["list_cells", "repair_notebook"]) {
      await box.refuses(tool, { path: name }, "not_a_notebook", told);
    }
    const { message } = await box.call("list_cells", { path: name }).catch((error) => error);
    const [, path, from_path] = /create_notebook with path: (".*"), from_path: (".*")\.$/.exec(message)!;
    const created = await box.call("create_notebook", { path: JSON.parse(path!), from_path: JSON.parse(from_path!) });
    assert.equal(created.num_cells, count);
  }
  using box = new Sandbox(notebook(["x = 1"], PYTHON));
  assert.equal((await box.call("export_notebook", { to: "OUT.PY" })).warnings, undefined);
  assert.match(box.read("OUT.PY"), /^# %%\nx = 1$/m);
});

Deno.test("a text notebook that is named .ipynb is not sent to repair", async () => {
  for (const text of ["# %%\nx = 1\n", MARIMO, "---\ntitle: T\n---\n" + FENCED]) {
    using box = new Sandbox(text);
    await box.refuses("list_cells", {}, "not_a_notebook", /a script or Markdown.*Rename it/);
  }
});

Deno.test("Markdown, Quarto and marimo are told the command that converts them", async () => {
  const files = [
    ["a.md", FENCED, /is a Markdown document.* run: jupytext .*a\.md'? --output .*a\.ipynb'?$/],
    ["a.Rmd", FENCED, /is a Markdown document.* run: jupytext /],
    ["a.qmd", FENCED, /is a Quarto document.* run: quarto convert /],
    ["m.py", MARIMO, /is a marimo notebook.* run: marimo export ipynb /],
  ] as const;
  using box = new Sandbox();
  for (const [path, text, told] of files) {
    box.write(text, path);
    await box.refuses("read_cells", { path, index: 0 }, "not_a_notebook", told);
  }
  await box.refuses("create_notebook", { from_path: "a.qmd" }, "not_a_notebook", /quarto convert/);
  box.write(notebook([]));
  await box.refuses("list_cells", { path: "a.md" }, "not_a_notebook", /a\.ipynb may be its notebook.*a_2\.ipynb'?$/);
  assert.match(
    (await imported(box, "m.py", MARIMO)).warnings.join(),
    /marimo notebook. It became one cell.*export ipynb/,
  );
});

testWith(["nbformat"], "the jupytext command that a Markdown notebook is told makes its notebook", async () => {
  await using jupytext = new Jupytext();
  using box = new Sandbox();
  box.write(FENCED, "a.md");
  const { message } = await box.call("list_cells", { path: "a.md" }).catch((error) => error);
  await jupytext.must("run", ...message.split("run: jupytext ")[1].replaceAll("'", "").split(" "));
  assert.deepEqual(box.sources(), ["# Title", "x = 1"]);
});

Deno.test("no error quotes a file that is not named as a notebook and holds none", async () => {
  const files = {
    ".env": "TOKEN=hunter2\n",
    "keys.json": '{"hunter2": "hunter2"}',
    "cut.json": '{"token": "hunter2',
    "cells.json": '{"cells": [{"cell_type": "neuron", "hunter2": "hunter2"},]}',
    "dump.json": '{"hunter2": {"cells": [], "nbformat": 4}}',
    "dump2.json": '{"notebook": {"cells": [], "nbformat": 4}, "token": "hunter2" x}',
    "settings.py": 'TOKEN = "hunter2"\nSHAPE = {"nbformat": 4}\n',
    "notes.md": "hunter2\n",
    "merge.txt": "<<<<<<< ours\nhunter2\n=======\nhunter2\n>>>>>>> theirs\n",
  };
  using box = new Sandbox(notebook(["x"]));
  for (const [path, text] of Object.entries(files)) {
    box.write(text, path);
    const calls: [string, object][] = [
      ["list_cells", { path }],
      ["check_notebook", { path }],
      ["repair_notebook", { path, conflicts: "ours" }],
      ["edit_cell", { path, index: 0, source: "y" }],
      ["diff_notebook", { other: path }],
      ["copy_cells", { from_path: path, select: "0", index: 0 }],
    ];
    for (const [tool, args] of calls) await box.refuses(tool, args, "not_a_notebook", /^(?![^]*hunter2)/);
  }
});

testWith(["posix"], "a link that is named as a notebook is judged by the name of its target", async () => {
  using box = new Sandbox();
  box.write("TOKEN=hunter2\n", ".env");
  Deno.symlinkSync(".env", box.path("a.ipynb"));
  await box.refuses("list_cells", {}, "not_a_notebook", /^(?![^]*hunter2)/);
  assert.doesNotMatch(await box.text("check_notebook", { path: "." }), /hunter2/);
});

Deno.test("a damaged notebook under another name is still told its fault, and repaired", async () => {
  using box = new Sandbox();
  box.write(notebook(["x"]).replace('"x"', '"x",'), "a.json");
  await box.refuses("list_cells", { path: "a.json" }, "syntax_error");
  await box.call("repair_notebook", { path: "a.json" });
  assert.deepEqual(box.sources("a.json"), ["x"]);
});

Deno.test("a script past a limit of import is refused", async () => {
  using box = new Sandbox();
  const cases = [
    ["x".repeat(8 * 2 ** 20 + 1), /limit of 8 MiB/],
    ["x\n".repeat(100_001), /limit of 100,000 lines/],
    ["\f".repeat(100_001), /limit of 100,000 lines/],
    ["# %%\n".repeat(10_001), /limit of 10,000 cells/],
  ] as const;
  for (const [text, told] of cases) {
    box.write(text, "big.py");
    await box.refuses("create_notebook", { from_path: "big.py" }, "too_large", told);
  }
});

Deno.test("a conflict at the top of a notebook under another name is told as one, with either line end", async () => {
  const lines = ["{", "<<<<<<< ours", ' "cells": [],', "=======", ">>>>>>> theirs", ' "nbformat": 4', "}"];
  using box = new Sandbox();
  for (const end of ["\n", "\r\n"]) {
    box.write(lines.join(end), "a.json");
    await box.refuses("list_cells", { path: "a.json" }, "conflict_markers");
  }
});
