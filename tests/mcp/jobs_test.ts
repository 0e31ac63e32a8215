// deno-lint-ignore-file no-explicit-any
/**
 * Everyday jobs, as a model does them with the core listing. Each starts from what the user said, which is its name,
 * and so knows no index and no id. It has a budget of calls, and of the characters that their replies may have.
 */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { code, display, failure, markdown, notebook, PNG, ran, sourceOf, stream } from "../support/fixtures.ts";
import { connect } from "../support/mcp_client.ts";
import { testWith } from "../support/needs.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

const ADDRESS = /"(index|indices|cell_id|ids|from_index|from_id|to_index)":|\b(c\d+|h[0-9a-f]{8})\b/;

const PYTHON = { kernelspec: { display_name: "Python 3", language: "python", name: "python3" } };
const LOG = stream(Array.from({ length: 50_000 }, (_, at) => `epoch ${at + 1}\n`).join(""));
const PICTURE = "![a.png](attachment:a.png)";
const BACKGROUND = Array.from(
  { length: 40 },
  (_, at) => markdown(`Remark ${at}: ${"a few words of prose. ".repeat(9)}`),
);
const LOAD = [
  markdown("# Sales study"),
  ran("import pandas as pd\nSEED = 1"),
  markdown("## 1. Load"),
  ran('df = pd.read_csv("df/sales.csv")\nprint(len(df))', stream("600\n")),
  code(""),
];
const TRAIN = [
  markdown("## 2. Train"),
  ran("def tidy(table):\n    return table.dropna()"),
  ran("model = tidy(df)\nmodel.fit(epochs=5)", LOG),
  ran("print(model.score())", stream("0.93\n")),
];
const PLOTS = [markdown("## 3. Plots"), ran("df.plot()", display({ "image/png": PNG })), markdown("Our logo:")];
const CHECKS = [markdown("## 4. Checks"), ran("df['totl']", failure("KeyError", "'totl'"))];
/** Without ids, as most notebooks are, and run from the top down. */
const CELLS = [...LOAD, ...TRAIN, ...PLOTS, ...CHECKS, markdown("## Background"), ...BACKGROUND]
  .map((cell, at) => cell.execution_count ? { ...cell, execution_count: at } : cell);
const STUDY = notebook(CELLS, { minor: 4, metadata: PYTHON });
const SOURCES = CELLS.map(sourceOf);
const replaced = (old: string | RegExp, text: string) => SOURCES.map((source) => source.replace(old, text));

interface Model {
  readonly call: (name: string, args?: object) => Promise<string>;
  readonly edit: (...edits: object[]) => Promise<string>;
  readonly images: any[];
  readonly box: Sandbox;
}

function job(said: string, [calls, characters]: [number, number], work: (model: Model) => Promise<void>) {
  Deno.test(said, async () => {
    using box = new Sandbox(STUDY);
    await using mcp = await connect(box, ["--tools", "core", "--format", "text"]);
    const { tools } = await mcp.client.listTools();
    const replies: string[] = [];
    const images: any[] = [];
    const call = async (name: string, args: any = {}) => {
      const { description, inputSchema: { properties } } = tools.find((tool: any) => tool.name === name);
      for (const key of Object.keys(args)) assert(key in properties, key);
      for (const edit of args.edits ?? []) {
        assert(description.includes(edit.op + "("));
        for (const key of Object.keys(edit)) assert(key in properties.edits.items.properties, key);
      }
      assert.doesNotMatch(JSON.stringify(args), ADDRESS);
      const { content: [{ text }, ...blocks] } = await mcp.call(name, args);
      images.push(...blocks);
      replies.push(text.replaceAll(box.folder, ""));
      return text;
    };
    await work({ call, edit: (...edits) => call("apply_edits", { edits }), images, box });
    assert(replies.length <= calls, `${replies.length} calls`);
    assert(replies.join("").length <= characters, `${replies.join("").length} characters:\n${replies.join("\n")}`);
  });
}

job("show me the code", [1, 700], async ({ call }) => {
  const text = await call("read_cells", { select: "code", outputs: false });
  for (const cell of CELLS.filter(sourceOf)) assert.equal(text.includes(sourceOf(cell)), cell.cell_type === "code");
});

job("what score did the model get?", [1, 200], async ({ call }) => {
  assert.match(await call("search_cells", { query: "score" }), /0\.93/);
});

job("how did the training log end?", [1, 8000], async ({ call }) => {
  assert.match(await call("read_output", { select: "has:.fit(", tail: true }), /epoch 49999\nepoch 50000\n/);
});

job("what does the plot show?", [1, 200], async ({ call, images }) => {
  await call("read_output", { select: "section:Plots output" });
  assert.deepEqual(images, [{ type: "image", data: PNG, mimeType: "image/png" }]);
});

job("fix the failing cell", [2, 400], async ({ call, edit, box }) => {
  assert.match(await call("read_cells", { select: "error" }), /df\['totl'\].*KeyError: 'totl'/s);
  await edit({ op: "patch_cell", old: "totl", new: "total" });
  assert.deepEqual(box.sources(), replaced("totl", "total"));
});

job("train for 20 epochs instead of 5; what must I rerun?", [1, 300], async ({ edit, box }) => {
  const text = await edit({ op: "patch_cell", old: "epochs=5", new: "epochs=20" });
  assert.match(text, /stale: cell 8\b.*model\.fit\(epochs=20\)/s);
  assert.deepEqual(box.sources(), replaced("epochs=5", "epochs=20"));
});

job("show the first rows after the cell that loads the data", [1, 300], async ({ edit, box }) => {
  await edit({ op: "insert_cell", cell_type: "code", source: "df.head()", after: "code has:read_csv(" });
  assert.deepEqual(box.sources(), SOURCES.toSpliced(4, 0, "df.head()"));
});

job("rename df to sales", [1, 400], async ({ edit, box }) => {
  await edit({ op: "rename_symbol", old: "df", new: "sales" });
  assert.equal(box.read(), STUDY.replace(/\bdf\b(?!\/)/g, "sales"));
});

job("does it run from top to bottom?", [1, 400], async ({ call, box }) => {
  box.write(STUDY.replace("def tidy", "def clean"));
  assert.match(await call("check_notebook"), /undefined_name.*tidy/);
});

job("put what the plot needs into a notebook of its own", [1, 200], async ({ call, box }) => {
  await call("create_notebook", { path: "b.ipynb", from_path: NAME, select: "defines:pd,defines:df,has:.plot(" });
  assert.deepEqual(box.sources("b.ipynb"), [1, 3, 10].map((at) => SOURCES[at]));
});

job("clean it for publishing", [1, 300], async ({ edit, box }) => {
  await edit({ op: "clean_notebook" });
  assert.deepEqual(box.data().cells.filter((cell: any) => cell.outputs?.length || cell.execution_count), []);
});

job("export tidy as a module", [1, 200], async ({ call, box }) => {
  await call("export_notebook", { to: "helpers.py", select: "defines:tidy" });
  assert.match(box.read("helpers.py"), /# %%\ndef tidy\(table\):\n {4}return table.dropna\(\)\n$/);
});

job("make a notebook of this script", [1, 200], async ({ call, box }) => {
  box.write("# %% [markdown]\n# Title\n\n# %%\nx = 1\n", "script.py");
  await call("create_notebook", { path: "b.ipynb", from_path: "script.py" });
  assert.deepEqual(box.sources("b.ipynb"), ["Title", "x = 1"]);
});

job("copy the plots into the report, before its summary", [1, 500], async ({ call, box }) => {
  box.write(notebook([markdown("# Report"), markdown("## Summary")], { minor: 4 }), "b.ipynb");
  const edits = [{ op: "copy_cells", from_path: NAME, section: "Plots", before: "section:Summary" }];
  await call("apply_edits", { path: "b.ipynb", edits });
  assert.deepEqual(box.data("b.ipynb").cells.slice(1, -1), CELLS.slice(9, 12));
});

job("move the background into a notebook of its own", [2, 400], async ({ call, edit, box }) => {
  await call("create_notebook", { path: "b.ipynb", from_path: NAME, section: "Background" });
  await edit({ op: "delete_cell", section: "Background" });
  assert.deepEqual([box.sources(), box.sources("b.ipynb")], [SOURCES.slice(0, 14), SOURCES.slice(14)]);
});

job("attach a.png where it says Our logo", [1, 200], async ({ edit, box }) => {
  box.write(Buffer.from(PNG, "base64"), "a.png");
  await edit({ op: "attach_file", select: 'has:"Our logo"', file: "a.png" });
  const { source, attachments } = box.data().cells[11];
  assert.deepEqual([source.at(-1), attachments], [PICTURE, { "a.png": { "image/png": PNG } }]);
});

job("save the plots", [1, 200], async ({ call, box }) => {
  await call("export_notebook", { to: "plots" });
  assert.equal(Buffer.from(Deno.readFileSync(box.path("plots/a-10-1.png"))).toString("base64"), PNG);
});

job("delete the empty cells, and clear all outputs but the plots", [1, 300], async ({ edit, box }) => {
  await edit({ op: "delete_cell", select: "empty" }, { op: "delete_outputs", select: "not section:Plots" });
  assert.deepEqual(box.sources(), SOURCES.filter(Boolean));
  assert.deepEqual(box.data().cells.filter((cell: any) => cell.outputs?.length).map(sourceOf), ["df.plot()"]);
});

job("use polars in all notebooks; no, take that back", [2, 400], async ({ call, box }) => {
  box.write(STUDY, "sub/b.ipynb");
  await call("apply_edits", { path: ".", edits: [{ op: "replace_text", old: "import pandas", new: "import polars" }] });
  for (const name of [NAME, "sub/b.ipynb"]) assert.deepEqual(box.sources(name), replaced("pandas", "polars"));
  await call("undo_edit", { path: "." });
  assert.deepEqual([box.read(), box.read("sub/b.ipynb")], [STUDY, STUDY]);
});

job("what has changed in the code since old.ipynb?", [1, 300], async ({ call, box }) => {
  box.write(STUDY.replace("SEED = 1", "SEED = 0").replace("0.93", "0.91"), "old.ipynb");
  const text = await call("diff_notebook", { other: "old.ipynb", ignore: ["outputs", "counts"] });
  assert.match(text, /^1 change.*\n-SEED = 0\n\+SEED = 1$/s);
});

job("set n to 2, in a notebook that is paired with a script", [1, 300], async ({ edit, box }) => {
  box.write(notebook(["n = 1", "print(n)"], { metadata: { ...PYTHON, jupytext: { formats: "ipynb,py:percent" } } }));
  box.write("# %%\nn = 1\n\n# %%\nprint(n)\n", "a.py");
  await edit({ op: "patch_cell", old: "n = 1", new: "n = 2" });
  assert.deepEqual([box.sources()[0], box.read("a.py")], ["n = 2", "# %%\nn = 2\n\n# %%\nprint(n)\n"]);
});

job("my editor has saved over your change", [1, 400], async ({ call, box }) => {
  box.cliJson("patch-cell", NAME, "SEED = 1", "SEED = 2");
  box.write(STUDY.replace("Our logo", "Your logo"));
  await call("undo_edit", { recover: true });
  assert.deepEqual(box.sources(), replaced("SEED = 1", "SEED = 2").with(11, "Your logo:"));
});

job("put the checks before the training", [1, 300], async ({ edit, box }) => {
  await edit({ op: "move_cell", section: "Checks", before: "section:Train" });
  assert.deepEqual(box.sources().slice(0, 14), [...LOAD, ...CHECKS, ...TRAIN, ...PLOTS].map(sourceOf));
});

job("give the import a cell of its own, and merge the code of the training", [1, 400], async ({ edit, box }) => {
  await edit({ op: "split_cell", select: 'has:"import pandas"', line: 2 }, {
    op: "merge_cells",
    select: "section:Train code",
  });
  const sources = box.sources();
  assert.deepEqual(sources.slice(1, 3), ["import pandas as pd", "SEED = 1"]);
  assert.equal(sources[7], SOURCES.slice(6, 9).join("\n"));
});

job("make the seed a papermill parameter, and use the kernel ml", [1, 300], async ({ edit, box }) => {
  const kernelspec = { name: "ml", display_name: "ML" };
  await edit(
    { op: "tag_cells", select: "defines:SEED", add: ["parameters"] },
    { op: "edit_notebook_metadata", metadata: { kernelspec }, merge: true },
  );
  assert.deepEqual(box.data().cells[1].metadata, { tags: ["parameters"] });
  assert.deepEqual(box.data().metadata.kernelspec, { ...kernelspec, language: "python" });
});

job("which of these 90 notebooks defines clean?", [1, 200], async ({ call, box }) => {
  for (let at = 1; at < 90; at++) {
    box.write(notebook(["clean(df)", at === 57 ? "def clean(df):\n  pass" : ""]), `n/${at}.ipynb`);
  }
  assert.match(await call("search_cells", { path: ".", query: "def clean" }), /^1 matching line\n--- n.57\.ipynb/);
});

job("undo the three commands that I just ran", [1, 300], async ({ call, box }) => {
  box.cliJson("patch-cell", NAME, "epochs=5", "epochs=6");
  box.cliJson("delete-outputs", NAME);
  box.cliJson("delete-cell", NAME, "--section", "Plots");
  await call("undo_edit", { steps: 3 });
  assert.equal(box.read(), STUDY);
});

testWith(["git"], "merge branches that both changed and reran a notebook", () => {
  using box = new Sandbox();
  const commit = (count: number, ...sources: string[]) => {
    box.write(notebook(sources.map((source) => ({ ...ran(source), execution_count: count }))));
    box.git("add", NAME);
    box.git("commit", "-m", "change");
  };
  box.git("init", "-b", "main");
  commit(1, "a = 1", "b = 1");
  box.git("checkout", "-b", "side");
  commit(2, "a = 1", "b = 2");
  box.git("checkout", "main");
  commit(3, "a = 3", "b = 1");
  assert.equal(box.cli(["setup", "git"]).status, 0);
  box.git("merge", "side");
  assert.deepEqual([box.sources(), box.git("status", "--short")], [["a = 3", "b = 2"], ""]);
});
