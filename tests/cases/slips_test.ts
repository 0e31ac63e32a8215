// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { forEach, realNotebooks } from "../support/corpus.ts";
import { code, markdown, notebook, PNG, sourceOf } from "../support/fixtures.ts";
import { connect } from "../support/mcp_client.ts";
import { testWith } from "../support/needs.ts";
import { Sandbox } from "../support/sandbox.ts";

const raw = String.raw;
const PYTHON = {
  kernelspec: { name: "python3", display_name: "Python 3", language: "python" },
  language_info: { name: "python" },
};
const FORTY = Array.from({ length: 40 }, (_, at) => `v${at} = ${at}`).join("\n");

/** Such a sandbox does not take a new file at the same path for an editor that overwrote our edits. */
const withoutHistory = (content?: string) => new Sandbox(content, { history: false, backup: false });

async function warningsOf(box: Sandbox, tool: string, args: object): Promise<string> {
  return ((await box.call(tool, args)).warnings ?? []).join("\n");
}

const SLIPS: [string, string, RegExp][] = [
  ["code", raw`import os\nprint(os.sep)`, /literal \\n/],
  ["code", raw`print(\"a\")\r\nx = 1`, /literal \\n/],
  ["code", raw`# load\nimport os`, /literal \\n/],
  ["code", raw`%%time\ntotal = 1`, /literal \\n/],
  ["code", raw`!pip install x\nimport x`, /literal \\n/],
  ["code", "a = 1\n" + raw`def f():\n    return 'x'`, /literal \\n/],
  ["markdown", raw`# Title\n\nSome text`, /literal \\n/],
  ["markdown", raw`Steps:\n- one\n- two`, /literal \\n/],
  ["code", "```python\nx = 1\n```", /fence/],
  ["code", "\n~~~\nx = 1\n~~~\n", /fence/],
  ["code", "Here is the code:\n```\nx = 1\n```", /fence/],
  ["code", JSON.stringify(["import os\n", "os.sep"]), /list of lines/],
  ["code", JSON.stringify(["import os", "print(os.sep)"], null, 1), /list of lines/],
  ["markdown", raw`['# Title\n', 'text']`, /list of lines/],
  ["code", JSON.stringify("import os\nx = 1"), /JSON string/],
  ["code", notebook(["x"]), /whole notebook/],
  ["raw", JSON.stringify(code("x")), /notebook cell/],
  ["markdown", "$\frac{1}{2}$", /control character.*\\frac/],
  ["markdown", "$$\begin{align}x$$", /control character.*\\begin/],
  ["markdown", "$\theta$", /control character.*\\theta/],
  ["markdown", "$a \neq b$", /control character.*\\neq/],
  ["markdown", "$(a\right)$", /control character.*\\right/],
  ["code", "plt.title(r'$\beta$')", /control character.*\\beta/],
  ["markdown", "![plot](attachment:plot.png)", /attachment "plot.png"/],
  ["markdown", '<img src="attachment:plot.png">', /attachment "plot.png"/],
];

const ORDINARY: [string, string][] = [
  ["code", raw`print("a\nb = 1")`],
  ["code", raw`text = 'it\'s\nimport x'; re.split(r"\n+", text)`],
  ["code", raw`x = 1  # split on \n or \t`],
  ["code", raw`print(f"{"\n".join(rows)}")`],
  ["code", raw`!printf "a\nb = 1" | tr -d \\n`],
  ["code", 'doc = """\n```python\nx\\n\n```\n"""'],
  ["code", "%%markdown\n```python\nx\n```"],
  ["code", "%%latex\n" + raw`\nabla f \neq 0`],
  ["code", "if x:\n\tau = '$'\n\timeseries = 1\n\f\ny = 1"],
  ["code", '["alpha", "beta"]'],
  ["code", '["for sale", "Hello!", "count(*)", "a=1", "import duty rates"]'],
  ["code", raw`x = 1  # uses \n for lines`],
  ["markdown", raw`Use \n\n to part paragraphs.`],
  ["code", '{"cells": [1, 2]}'],
  ["code", '"""A docstring."""'],
  ["markdown", "```python\nx = 1\n```"],
  ["markdown", raw`$\nu \neq \nabla\n$ and ` + "`\\n\\n`"],
  ["markdown", "It costs $5\nnot $6.\r\nright"],
  ["markdown", "Write `![](attachment:a.png)`."],
];

Deno.test("a slip is written as sent, with a warning that names it", async () => {
  using box = withoutHistory();
  for (const [cell_type, source, cause] of SLIPS) {
    box.write(notebook([]));
    assert.match(await warningsOf(box, "insert_cell", { cell_type, source }), cause, source);
    assert.deepEqual(box.sources(), [source]);
  }
});

Deno.test("ordinary sources draw no warning", async () => {
  using box = withoutHistory(notebook([]));
  for (const [cell_type, source] of ORDINARY) {
    assert.equal(await warningsOf(box, "insert_cell", { cell_type, source, dry_run: true }), "", source);
  }
  box.write(notebook([], { metadata: { kernelspec: { name: "deno", display_name: "Deno" } } }));
  assert.equal(await warningsOf(box, "insert_cell", { cell_type: "code", source: raw`text.split(/\n/)` }), "");
});

Deno.test("every way of writing a source warns", async () => {
  const source = raw`a = 1\nb = 2`;
  const calls: [string, object][] = [
    ["insert_cells", { cells: [{ cell_type: "code", source }] }],
    ["create_notebook", { path: "new.ipynb", cells: [{ cell_type: "code", source }] }],
    ["edit_cell", { index: 0, source, dry_run: true }],
    ["edit_cell_content", { index: 0, source }],
    ["patch_cell", { index: 0, old: "old()", new: source }],
    ["replace_text", { old: "old()", new: source }],
    ["replace_text", { path: ".", old: "old()", new: source }],
    ["apply_edits", { edits: [{ op: "edit_cell", index: 0, source }] }],
  ];
  for (const [tool, args] of calls) {
    using box = new Sandbox(notebook(["first()\nold()"]));
    assert.match(await warningsOf(box, tool, args), /Cell \d has a literal \\n/, tool);
  }
});

Deno.test("a slip that was already there is not the write's", async () => {
  using box = withoutHistory(
    notebook([markdown("$\frac{1}{2}$\n![](attachment:a.png)\nend"), markdown("```\nx\n```")]),
  );
  assert.equal(await warningsOf(box, "patch_cell", { index: 0, old: "end", new: "fin" }), "");
  assert.equal(await warningsOf(box, "split_cell", { index: 0, line: 2 }), "");
  assert.equal(await warningsOf(box, "merge_cells", { indices: [0, 1] }), "");
  assert.match(await warningsOf(box, "patch_cell", { index: 0, old: "fin", new: "![](attachment:b.png)" }), /"b.png"/);
  assert.match(await warningsOf(box, "edit_cell", { index: 1, cell_type: "code" }), /fence/);

  box.write(notebook([markdown("", { attachments: { "a b.png": { "image/png": PNG } } })]));
  assert.equal(await warningsOf(box, "edit_cell", { index: 0, source: "![](attachment:a%20b.png)" }), "");
});

Deno.test("one warning tells of all cells with the same slip", async () => {
  using box = withoutHistory(notebook([]));
  const cells = Array(500).fill({ cell_type: "code", source: "```\nx\n```" });
  const { warnings } = await box.call("insert_cells", { cells });
  assert.equal(warnings.length, 1);
  assert.match(warnings[0], /^Cell 0 .* Likewise cells 1, 2, .* and 489 more\.$/);

  box.write(notebook([...Array(500).fill("x"), code("y", { metadata: { deletable: false } })]));
  assert.match(await warningsOf(box, "delete_cell", { select: "1-" }), /^Cell 500 was deleted/);
});

Deno.test("a comment that stands for lost lines warns, and a plain shortening does not", async () => {
  using box = new Sandbox(notebook([FORTY, "x = 1"]));
  const edit = (source: string, index = 0) => warningsOf(box, "edit_cell", { index, source, dry_run: true });
  for (
    const comment of [
      "# ... rest of the code unchanged",
      "# ...existing code...",
      "// the rest remains the same",
      "# (other lines omitted for brevity)",
      "# Rest of your function here",
      "...  # same as before",
      "# ...",
    ]
  ) assert.match(await edit(`v0 = 5\n${comment}`), /from 40 lines to 2.*undo_edit/, comment);
  for (
    const line of ["# drop the remaining rows", "# Other imports", "def stub():\n    ...", "# keep existing columns"]
  ) {
    assert.equal(await edit(`v0 = 5\n${line}`), "", line);
  }
  assert.equal(await edit("x = 1\n# rest of the code goes here", 1), "");
  const edits = [
    { op: "insert_cell", index: 0, cell_type: "code", source: "v0 = 5\n# ... rest unchanged" },
    { op: "delete_cell", index: 0 },
  ];
  assert.match(await warningsOf(box, "apply_edits", { edits }), /from 40 lines to 2/);
});

Deno.test("a placeholder needs no dots and no word for unchanged", async () => {
  using box = new Sandbox(notebook([FORTY]));
  for (const comment of ["# keep the rest", "# everything else stays", "# code continues..."]) {
    const args = { index: 0, source: `v0 = 1\n${comment}`, dry_run: true };
    assert.match(await warningsOf(box, "edit_cell", args), /placeholder/, comment);
  }
});

Deno.test("changing or deleting a locked cell warns", async () => {
  using box = new Sandbox(notebook([
    code("a", { metadata: { editable: false } }),
    code("b", { metadata: { deletable: false } }),
  ]));
  const warnings = (tool: string, args: object) => warningsOf(box, tool, { ...args, dry_run: true });
  assert.match(await warnings("edit_cell", { index: 0, source: "x" }), /Cell 0 was changed.*editable: false/);
  assert.match(await warnings("replace_text", { old: "a", new: "x" }), /editable: false/);
  assert.match(await warnings("delete_cell", { index: 1 }), /Cell 1 was deleted.*deletable: false/);
  assert.match(await warnings("merge_cells", { indices: [0, 1] }), /editable: false[^]*deletable: false/);
  assert.equal(await warnings("edit_cell", { index: 1, source: "x" }), "");
  assert.equal(await warnings("tag_cells", { indices: [0], add: ["t"] }), "");
  assert.equal(await warnings("move_cell", { from_index: 1, to_index: 0 }), "");
});

Deno.test("a kernel of another language warns; check says so too, and repair drops the stale entry", async () => {
  using box = new Sandbox(notebook(["x"], { metadata: PYTHON }));
  const merge = (metadata: object) => warningsOf(box, "edit_notebook_metadata", { metadata, merge: true });
  assert.equal(await merge({ kernelspec: { name: "my-env" } }), "");
  assert.match(await merge({ kernelspec: { name: "ir", display_name: "R" } }), /language_info says "python".*"ir"/);
  assert.equal(await merge({ title: "t" }), "");
  const { ok, problems } = await box.call("check_notebook");
  assert.deepEqual([ok, problems.map(({ code, fixable }: any) => [code, fixable])], [true, [[
    "language_mismatch",
    true,
  ]]]);
  assert.deepEqual((await box.call("repair_notebook")).remaining, []);
  assert.deepEqual(Object.keys(box.data().metadata), ["kernelspec", "title"]);

  box.write(
    notebook([], { metadata: { ...PYTHON, kernelspec: { name: "sagemath", display_name: "", language: "sage" } } }),
  );
  assert.deepEqual((await box.call("check_notebook")).problems, []);
});

Deno.test("the warning reaches a terminal and an MCP client, each in its own words", async () => {
  using box = new Sandbox(notebook([FORTY, FORTY]));
  const source = "v0 = 5\n# ... rest unchanged";
  const { status, stdout, stderr } = box.cli(["edit-cell", "a.ipynb", source, "--index", "0"]);
  assert.equal(status, 0);
  assert.match(stdout + stderr, /placeholder.*nb-edit undo-edit/);
  await using mcp = await connect(box);
  assert.match(JSON.stringify(await mcp.call("edit_cell", { index: 1, source })), /placeholder.*undo_edit/);
});

testWith(["corpus"], "writing every real source anew warns on at most 1 notebook in 40", async () => {
  using box = new Sandbox();
  const notebooks = realNotebooks(4);
  const warned: string[] = [];
  await forEach(notebooks, async ({ name, text }) => {
    const { cells: stored, metadata } = JSON.parse(text.replace(/^\ufeff/, ""));
    const cells = stored.filter((cell: any) => ["code", "markdown", "raw"].includes(cell.cell_type))
      .map((cell: any) => ({ cell_type: cell.cell_type, source: sourceOf(cell).toWellFormed() }));
    box.write(notebook([], { metadata: { kernelspec: metadata?.kernelspec } }));
    const { warnings = [] } = await box.call("insert_cells", { cells, dry_run: true });
    if (warnings.some((warning: string) => /^Cell \d+ (has a (literal|control)|is code|holds)/.test(warning))) {
      warned.push(name);
    }
  });
  assert(warned.length * 40 <= notebooks.length, warned.join(", "));
});
