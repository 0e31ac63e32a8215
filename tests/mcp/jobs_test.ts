// deno-lint-ignore-file no-explicit-any
/** Everyday jobs, as a model in Trae does them: at most two calls, with only what the core listing offers, or one command. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { code, display, failure, markdown, notebook, PNG, ran, stream } from "../support/fixtures.ts";
import { connect } from "../support/mcp_client.ts";
import { testWith } from "../support/needs.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

function job(
  name: string,
  content: string,
  work: (call: (...given: any[]) => Promise<any>, box: Sandbox) => Promise<void>,
) {
  Deno.test(name, async () => {
    using box = new Sandbox(content);
    await using mcp = await connect(box, ["--tools", "core", "--format", "text"]);
    const { tools } = await mcp.client.listTools();
    let calls = 0;
    await work(async (name: string, args: any = {}) => {
      const { description, inputSchema: { properties } } = tools.find((tool: any) => tool.name === name);
      for (const key of Object.keys(args)) assert(key in properties, key);
      for (const edit of args.edits ?? []) {
        assert(description.includes(edit.op + "("));
        for (const key of Object.keys(edit)) assert(key in properties.edits.items.properties, key);
      }
      assert(++calls <= 2);
      const { content: [{ text }, ...images] } = await mcp.call(name, args);
      return { text, images };
    }, box);
  });
}

const LOG = stream(Array.from({ length: 50_000 }, (_, at) => `epoch ${at + 1}\n`).join(""));

const PYTHON = { metadata: { kernelspec: { display_name: "Python 3", language: "python", name: "python3" } } };
const PLOT_DATA = display({ "image/png": PNG });
/** Cells that were run from the top down. */
const inOrder = (...sources: string[]) => sources.map((source, at) => ({ ...ran(source), execution_count: at + 1 }));

job("read the code", notebook([markdown("prose"), ran("a = 1", LOG), ran("b = 2")]), async (call) => {
  const { text } = await call("read_cells", { select: "code", outputs: false });
  assert.match(text, /^rev \w+\n--- cell 1, id c1, code\na = 1\n--- cell 2, id c2, code\nb = 2$/);
});

job("fix the failing cell", notebook(["a", ran("df['z']", LOG, failure("KeyError", "'z'"))]), async (call, box) => {
  const { text } = await call("read_cells", { select: "error" });
  assert.match(text, /df\['z'\].*KeyError: 'z'/s);
  await call("apply_edits", {
    edits: [{ op: "patch_cell", cell_id: /id (\w+)/.exec(text)![1], old: "'z'", new: "'y'" }],
  });
  assert.deepEqual(box.sources(), ["a", "df['y']"]);
});

job("read the last lines of a 50,000-line log", notebook([ran("fit()", LOG)]), async (call) => {
  assert.match((await call("read_output", { index: 0, tail: true })).text, /epoch 49999\nepoch 50000\n/);
});

job("see a plot", notebook([ran("plot()", display({ "image/png": PNG + "\n" }))]), async (call) => {
  assert.deepEqual((await call("read_output", { index: 0 })).images, [{
    type: "image",
    data: PNG,
    mimeType: "image/png",
  }]);
});

const using = (name: string) =>
  notebook(Array.from({ length: 100 }, (_, at) => ran(`${name} = open("df/${at}.csv")\n${name}.df`)), PYTHON);

job("rename a variable in 100 cells, and keep strings, attributes and outputs", using("df"), async (call, box) => {
  await call("apply_edits", { edits: [{ op: "rename_symbol", old: "df", new: "sales" }] });
  assert.equal(box.read(), using("sales"));
});

job("find stale outputs", notebook(inOrder("n = 1", "m = 2", "print(n)"), PYTHON), async (call) => {
  const edited = await call("apply_edits", { edits: [{ op: "edit_cell", index: 0, source: "n = 5" }] });
  assert.match(edited.text, /stale.* 2\b/i);
  assert.deepEqual((await call("list_cells", { select: "stale" })).text.match(/^\d+ /gm), ["2 "]);
});

job("check that it runs top to bottom", notebook(["print(n)", "n = 1", "pd.read_csv(n)"], PYTHON), async (call) => {
  assert.match((await call("check_notebook")).text, /defined_later.*cell 0.*\n.*undefined_name.*cell 2/);
});

job(
  "extract one plot's cells",
  notebook(inOrder("x = [1]", "other = 2", "y = x * 2", "print(y)"), PYTHON),
  async (call, box) => {
    await call("create_notebook", { path: "plot.ipynb", from_path: NAME, select: "upstream:c3" });
    assert.deepEqual(box.sources("plot.ipynb"), ["x = [1]", "y = x * 2", "print(y)"]);
  },
);

const SIGNED = { ...ran("a"), metadata: { executionInfo: { user: { displayName: "Someone" } } } };

job("clean for publishing", notebook([SIGNED]), async (call, box) => {
  await call("apply_edits", { edits: [{ op: "clean_notebook" }] });
  assert.equal(box.read(), notebook(["a"]));
});

job("export a module", notebook(["def tidy(df):\n    return df", "tidy(1)"], PYTHON), async (call, box) => {
  await call("export_notebook", { to: "helpers.py", select: "defines:tidy" });
  assert.match(box.read("helpers.py"), /# %%\ndef tidy\(df\):\n {4}return df\n$/);
});

job("import a script", notebook([]), async (call, box) => {
  box.write("# %% [markdown]\n# Title\n\n# %%\nx = 1\n", "script.py");
  await call("create_notebook", { path: "b.ipynb", from_path: "script.py" });
  assert.deepEqual(box.sources("b.ipynb"), ["Title", "x = 1"]);
});

const PICTURE = markdown("![a.png](attachment:a.png)", { attachments: { "a.png": { "image/png": PNG } } });
const SECTION = [markdown("# Plots"), ran("plot()", PLOT_DATA), PICTURE];
const REPORT = notebook(["a", ...SECTION], { minor: 4 });

job("copy a section with its plots and attachments", notebook(["a"], { minor: 4 }), async (call, box) => {
  box.write(REPORT, "b.ipynb");
  await call("apply_edits", { edits: [{ op: "copy_cells", from_path: "b.ipynb", section: "Plots" }] });
  assert.equal(box.read(), REPORT);
});

job("split a notebook at a heading", REPORT, async (call, box) => {
  await call("create_notebook", { path: "b.ipynb", from_path: NAME, section: "Plots" });
  await call("apply_edits", { edits: [{ op: "delete_cell", section: "Plots" }] });
  assert.deepEqual([box.sources(), box.data("b.ipynb").cells.map(({ id: _, ...cell }: any) => cell)], [["a"], SECTION]);
});

job("attach an image", notebook([markdown("")]), async (call, box) => {
  box.write(Buffer.from(PNG, "base64"), "a.png");
  await call("apply_edits", { edits: [{ op: "attach_file", index: 0, file: "a.png" }] });
  assert.equal(box.read(), notebook([PICTURE]));
});

job("save plots", REPORT, async (call, box) => {
  await call("export_notebook", { to: "plots", select: "output" });
  assert.equal(Buffer.from(Deno.readFileSync(box.path("plots/a-2-1.png"))).toString("base64"), PNG);
});

job("delete all empty cells", notebook(["a", "", markdown(" "), "b"]), async (call, box) => {
  await call("apply_edits", { edits: [{ op: "delete_cell", select: "empty" }] });
  assert.deepEqual(box.sources(), ["a", "b"]);
});

job("clear the outputs from cell 40 down", notebook(Array(60).fill(ran("a"))), async (call, box) => {
  await call("apply_edits", { edits: [{ op: "delete_outputs", select: "40-" }] });
  assert.equal(box.read(), notebook([...Array(40).fill(ran("a")), ...Array(20).fill(code("a"))]));
});

job("replace an import in a folder, and undo that", notebook(["import utils"]), async (call, box) => {
  box.write(box.read(), "sub/b.ipynb");
  const both = () => [...box.sources(), ...box.sources("sub/b.ipynb")];
  await call("apply_edits", { path: ".", edits: [{ op: "replace_text", old: "import utils", new: "import helpers" }] });
  assert.deepEqual(both(), ["import helpers", "import helpers"]);
  await call("undo_edit", { path: "." });
  assert.deepEqual(both(), ["import utils", "import utils"]);
});

job("review a change", notebook([ran("n = 2", stream("2\n"))]), async (call, box) => {
  box.write(notebook([ran("n = 1", stream("1\n"))]), "old.ipynb");
  const { text } = await call("diff_notebook", { other: "old.ipynb", ignore: ["outputs", "counts"] });
  assert.match(text, /^1 change.*\n-n = 1\n\+n = 2$/s);
});

const PAIRED = { metadata: { ...PYTHON.metadata, jupytext: { formats: "ipynb,py:percent" } } };

job("edit a pair", notebook(["n = 1", "print(n)"], PAIRED), async (call, box) => {
  box.write("# %%\nn = 1\n\n# %%\nprint(n)\n", "a.py");
  await call("apply_edits", { edits: [{ op: "patch_cell", index: 0, old: "1", new: "2" }] });
  assert.deepEqual([box.sources()[0], box.read("a.py")], ["n = 2", "# %%\nn = 2\n\n# %%\nprint(n)\n"]);
});

job("recover from an overwrite", notebook(["ours = 1", "theirs = 1"]), async (call, box) => {
  box.cliJson("edit-cell", NAME, "ours = 2", "--index", "0");
  box.write(notebook(["ours = 1", "theirs = 2"]));
  assert.match((await call("list_cells")).text, /recover/);
  await call("undo_edit", { recover: true });
  assert.deepEqual(box.sources(), ["ours = 2", "theirs = 2"]);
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

const [LOAD, FIT, PLOT] = ["Load", "Fit", "Plot"].map((
  title,
) => [markdown(`## ${title}`), ran("go()"), "show()"]) as any;

job(
  "move a section in a notebook without ids",
  notebook([...LOAD, ...PLOT, ...FIT], { minor: 4 }),
  async (call, box) => {
    const before = /(\S+) md .*## Plot/.exec((await call("list_cells", { headings_only: true })).text)![1];
    await call("apply_edits", { edits: [{ op: "move_cell", section: "Fit", before }] });
    assert.equal(box.read(), notebook([...LOAD, ...FIT, ...PLOT], { minor: 4 }));
  },
);

job(
  "split one cell, merge two and retype a third",
  notebook(["a\nb", "c", "d", "e"], { minor: 4 }),
  async (call, box) => {
    await call("apply_edits", {
      edits: [
        { op: "split_cell", index: 0, line: 2 },
        { op: "merge_cells", indices: [1, 2] },
        { op: "edit_cell", index: 3, cell_type: "markdown" },
      ],
    });
    assert.equal(box.read(), notebook(["a", "b", "c\nd", markdown("e")], { minor: 4 }));
  },
);

job(
  "tag a cell for papermill, and change the kernel",
  notebook(["n = 1"], { metadata: { title: "T" } }),
  async (call, box) => {
    const kernelspec = { name: "ml", display_name: "ML" };
    await call("apply_edits", {
      edits: [
        { op: "tag_cells", indices: [0], add: ["parameters"] },
        { op: "edit_notebook_metadata", metadata: { kernelspec }, merge: true },
      ],
    });
    assert.deepEqual([box.data().cells[0].metadata, box.data().metadata], [{ tags: ["parameters"] }, {
      kernelspec,
      title: "T",
    }]);
  },
);

job("find which of 90 notebooks defines a function", notebook([]), async (call, box) => {
  for (let at = 1; at < 90; at++) {
    box.write(notebook(["clean(df)", at === 57 ? "def clean(df):\n  pass" : ""]), `n/${at}.ipynb`);
  }
  const { text } = await call("search_cells", { path: ".", query: "def clean" });
  assert.match(text, /^1 matching line\n--- n.57\.ipynb, cell 1, id c1, code\n1:def clean/);
});

const RESULTS = notebook([ran("a"), ran("b", display({ "image/png": PNG }))]);

job("undo three edits from another process", RESULTS, async (call, box) => {
  box.cliJson("edit-cell", NAME, "x", "--index", "0");
  box.cliJson("delete-outputs", NAME);
  box.cliJson("delete-cell", NAME, "--index", "1");
  await call("undo_edit", { steps: 3 });
  assert.equal(box.read(), RESULTS);
});
