// deno-lint-ignore-file no-explicit-any
/** Everyday jobs, as a model in Trae does them: at most two calls, with only what the core listing offers. */
import assert from "node:assert/strict";
import { display, failure, markdown, notebook, PNG, ran, stream } from "../support/fixtures.ts";
import { connect } from "../support/mcp_client.ts";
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

job("find why a notebook failed", notebook(["a", ran("df['z']", LOG, failure("KeyError", "'z'"))]), async (call) => {
  const index = Number(/error in cell (\d+)/.exec((await call("list_cells")).text)![1]);
  assert.match((await call("read_cells", { indices: [index] })).text, /df\['z'\].*KeyError: 'z'/s);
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
  Array.from({ length: 100 }, (_, at) => `${name} = read(pdf_path, ${at})\n${name}.head()`);

job("rename df in 100 cells without touching pdf_path", notebook(using("df")), async (call, box) => {
  await call("apply_edits", { edits: [{ op: "replace_text", old: "df", new: "sales", whole_word: true }] });
  assert.equal(box.read(), notebook(using("sales")));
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
  "tag a cell parameters and change the kernel",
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
  assert.match(text, /^1 matching line\nn.57\.ipynb\n {2}cell 1 \(c1\) line 1: def clean\(df\):$/);
});

const RESULTS = notebook([ran("a"), ran("b", display({ "image/png": PNG }))]);

job("undo three edits from another process", RESULTS, async (call, box) => {
  box.cliJson("edit-cell", NAME, "x", "--index", "0");
  box.cliJson("delete-outputs", NAME);
  box.cliJson("delete-cell", NAME, "--index", "1");
  await call("undo_edit", { steps: 3 });
  assert.equal(box.read(), RESULTS);
});
