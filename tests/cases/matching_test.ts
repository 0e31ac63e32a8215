// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { asJupyter, code, notebook, notebookData, ran } from "../support/fixtures.ts";
import { rounds, seeded } from "../support/random.ts";
import { Sandbox } from "../support/sandbox.ts";

const raw = String.raw;

/** The text in the cell, the text sent, and the difference. */
const NEAR_MISSES: [string, string, RegExp][] = [
  ["if x:\n\treturn 1", "if x:\n    return 1", /only by tabs against spaces\./],
  ["    go(1)\n    go(2)", "\tgo(1)\n\tgo(2)", /only by tabs against spaces\./],
  ["say(“it’s”)", 'say("it\'s")', /only by curly/],
  ["a\u00a0= 1", "a = 1", /only by no-break/],
  ["a = 1  \nb = 2", "a = 1\nb = 2", /only by trailing spaces\./],
  ["a = 1\nb = 2", "a = 1 \nb = 2", /only by trailing spaces\./],
  ["cafe\u0301 = 1", "café = 1", /only by Unicode form[^,]*\./],
  ["한 = 1".normalize("NFD"), "한 = 1", /Unicode form/],
  ["a\u200b = x – 1", "a = x - 1", /dashes.*invisible/],
  ["def f():\n    pass", "2: def f():\n3:     pass", /only by pasted line numbers\./],
  ["def f():\n\tpass", "     2\tdef f():\n     3\t    pass", /line numbers, and tabs/],
  ["def f():\n    pass", "2→def f():\n3→    pass", /line numbers/],
  ["def f():\n    pass", "def f():\n  pass", /indentation/],
  ["a = 1\nb = 2", raw`a = 1\nb = 2`, /escapes/],
];

Deno.test("a near miss is refused, with its difference and a text that then works", async () => {
  using box = new Sandbox();
  for (const [exact, old, difference] of NEAR_MISSES) {
    for (const eol of ["\n", "\r\n"]) {
      box.write(notebook(["other", `top\n${exact}\nend`.replaceAll("\n", eol)]));
      for (const [tool, cell] of [["patch_cell", { index: 1 }], ["replace_text", {}]] as const) {
        const error = await box.call(tool, { ...cell, old, new: "X" }).catch((error) => error);
        assert.equal(error.code, "text_not_found");
        assert.match(error.message, difference);
        assert.match(error.message, /cell 1/);
        assert(error.message.includes(`line 2 of`) && error.message.includes(`:\n${exact}\n`), error.message);
        assert((await box.call(tool, { ...cell, old: exact, new: "X", dry_run: true })).changed);
      }
    }
  }
  await box.refuses("patch_cell", { index: 1, old: "b = 3", new: "" }, "text_not_found", /Nearest lines/);
});

Deno.test("a regex means what it says, or is refused", async () => {
  using box = new Sandbox(notebook(["é_x\np{L}_x\na-b {c} #"]));
  const found = async (query: string) =>
    (await box.call("search_cells", { query, regex: true })).matches.map(({ line }: any) => line);
  assert.deepEqual(await found(raw`^\p{L}\_x`), [1]);
  assert.deepEqual(await found(raw`\p{L}\-[b\-c]\ \{c\}\ \#`), [3]);
  assert.deepEqual(await found(raw`[\w-.]+ {c}`), [3]);
  for (const query of [raw`\p{L} {c}`, raw`\u{e9}]`, raw`\p{Nope}`, raw`\Aa`, raw`x\Z`, "[[:alpha:]]", "a{,2}"]) {
    await box.refuses("search_cells", { query, regex: true }, "bad_pattern");
  }
});

Deno.test("a regex that runs out of time in a folder names its notebook, and the rest are searched", async () => {
  using box = new Sandbox(notebook(["aa", "a".repeat(50) + "!"]));
  box.write(notebook(["aaa"]), "b.ipynb");
  const { matches, total, unreadable } = await box.call("search_cells", { path: ".", query: "(a+)+$", regex: true });
  assert.deepEqual([matches.map(({ path }: any) => path), total], [["b.ipynb"], 1]);
  assert.deepEqual(unreadable, [{ path: "a.ipynb", code: "pattern_timeout" }]);
});

Deno.test("plain text may be longer than any regex", async () => {
  const text = "abc ".repeat(50_000);
  using box = new Sandbox(notebook([`<${text}>`]));
  await box.call("replace_text", { old: text, new: "" });
  assert.deepEqual(box.sources(), ["<>"]);
});

Deno.test("many patches to one cell give what a plain string gives", async () => {
  const { below, pick } = seeded(3);
  for (let round = 0; round < rounds(8); round++) {
    const eol = round % 2 ? "\r\n" : "\n";
    let text = Array.from({ length: 300 }, (_, at) => `v${at} = "😀 ${at}"`).join("\n");
    using box = new Sandbox(notebook([ran(text.replaceAll("\n", eol))]));
    const edits: object[] = [];
    while (edits.length < 300 && text.length > 500) {
      const start = below(text.length);
      const old = text.slice(start, start + pick([2, 9, 30, 30, 700]));
      if (!old.isWellFormed() || text.indexOf(old) !== text.lastIndexOf(old)) continue;
      const put = pick([`n${edits.length}`, `${old}\nw${edits.length}\n`, old.toUpperCase(), old + old, ""]);
      text = text.replace(old, () => put);
      edits.push({ op: "patch_cell", index: 0, old, new: put, keep_outputs: true });
    }
    const ending = (old: string) => ({ edits: [...edits, { op: "patch_cell", index: 0, old, new: "" }] });
    await box.refuses("apply_edits", ending("nowhere"), "text_not_found", new RegExp(`edits\\[${edits.length}\\]`));
    if (text.split("\n").length > 2) await box.refuses("apply_edits", ending("\n"), "not_unique");
    await box.call("apply_edits", { edits });
    assert.equal(box.read(), notebook([ran(text.replaceAll("\n", eol))]));
  }
});

Deno.test("other edits of a cell see the patches before them", async () => {
  using box = new Sandbox(notebook([ran("n0\nend")]));
  const patches = (from: number, more = {}) =>
    Array.from(
      { length: 20 },
      (_, at) => ({ op: "patch_cell", index: 0, old: `n${from + at}`, new: `n${from + at + 1}`, ...more }),
    );
  const edits = [
    ...patches(0, { keep_outputs: true }),
    ...patches(20),
    { op: "replace_text", old: "n40", new: "n50" },
    ...patches(50),
  ];
  const reply = await box.call("apply_edits", { edits: [...edits, { op: "split_cell", index: 0, line: 2 }] });
  assert.deepEqual([box.sources(), reply.outputs_cleared], [["n70", "end"], 1]);
});

Deno.test("replacing in a long source gives the bytes that Jupyter would write, and undo takes them back", async () => {
  const start = Array.from({ length: 14_000 }, (_, at) => `é${at} = "😀\\${at % 7}"`).join("\n");
  const steps: [string, string, boolean?][] = [
    ["é1", "ü\t"],
    ['3"\n', ""],
    ["😀", "\n\n"],
    ["\n\n\\5", '"'],
    ["^", "# ", true],
    ['(\\d)"\\n', "$1\n$1\n", true],
    ["$(?![^])", "\n", true],
    ["[^]+", "", true],
  ];
  for (const asString of [false, true]) {
    const fileOf = (text: string) => asJupyter(notebookData([code(text, asString ? { source: text } : {}), "last"]));
    using box = new Sandbox(fileOf(start));
    let text = start;
    const edits = steps.map(([old, put, regex]) => ({ op: "replace_text", old, new: put, regex, ids: ["c0"] }));
    for (const [at, [old, put, regex]] of steps.entries()) {
      text = text.replaceAll(regex ? new RegExp(old, "gmu") : old, put);
      await box.call("apply_edits", { edits: edits.slice(0, at + 1) });
      assert(box.read() === fileOf(text), old);
      await box.call("undo_edit");
      assert(box.read() === fileOf(start));
    }
  }
});

Deno.test("a line that is added to a source stored as one item stays in that item, at any size", async () => {
  for (const count of [2, 60_000]) {
    const body = "x = 1\n".repeat(count);
    using box = new Sandbox(notebook([code("", { source: [body + "end"] })]));
    await box.call("patch_cell", { index: 0, old: "end", new: "y = 2\nend" });
    await box.call("replace_text", { old: "y = 2", new: "y = 2\nz = 3" });
    assert(box.read() === notebook([code("", { source: [body + "y = 2\nz = 3\nend"] })]));
  }
});

Deno.test("a batch may change one cell, or the notebook's metadata, 1,000 times", async () => {
  using box = new Sandbox(notebook(["n0;"]));
  const patch = (at: number) => ({ op: "patch_cell", index: 0, old: `n${at};`, new: `n${at + 1};` });
  const merge = (at: number) => ({ op: "edit_notebook_metadata", metadata: { at }, merge: true });
  for (const editAt of [patch, merge]) {
    const edits = Array.from({ length: 1001 }, (_, at) => editAt(at));
    await box.refuses("apply_edits", { edits }, "too_many_edits", /edits\[1000\].*1,000 times/);
    await box.call("apply_edits", { edits: edits.slice(0, 1000) });
  }
  assert.deepEqual([box.sources(), box.data().metadata], [["n1000;"], { at: 999 }]);
});

Deno.test("a source of 16 MiB can be edited, and one of over 20 MiB read, moved and deleted", async () => {
  const rawCell = (mebibytes: number) => ({
    cell_type: "raw",
    metadata: {},
    source: ["end\n", "x".repeat(mebibytes << 20)],
  });
  using box = new Sandbox(notebook([rawCell(16), rawCell(21)]), { backup: false, history: false });
  await box.call("patch_cell", { index: 0, old: "end", new: "start" });
  await assert.rejects(box.call("patch_cell", { index: 1, old: "end", new: "start" }), { code: "too_large" });
  await assert.rejects(box.call("edit_cell", { index: 1, source: "x" }), { code: "too_large", message: /delete it/ });
  assert.match(await box.text("read_cells", { indices: [1] }), /end\nxxx/);
  await box.call("move_cell", { from_index: 1, to_index: 0 });
  await box.call("delete_cell", { index: 0 });
  assert.deepEqual(box.sources().map((source) => source.slice(0, 7)), ["start\nx"]);
});

Deno.test("a long source keeps the spelling and the cuts of all that is not replaced", async () => {
  const text = notebook([code("", { source: Array(9000).fill(["cafe x", " = old\n"]).flat() })]).replaceAll(
    "cafe",
    raw`caf\u00E9`,
  );
  using box = new Sandbox(text);
  await box.call("apply_edits", {
    edits: [{ op: "replace_text", old: " x", new: " é" }, { op: "replace_text", old: "old", new: "new" }],
  });
  assert(box.read() === text.replaceAll(" x", raw` \u00E9`).replaceAll("old", "new"));
});
