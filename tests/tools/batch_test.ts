// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { code, markdown, notebook, PNG, ran } from "../support/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";

const insert = (source: string, place = {}) => ({ op: "insert_cell", cell_type: "code", source, ...place });
const remove = (index: number) => ({ op: "delete_cell", index });

const BATCHES: [string, object[], string][] = [
  ["inserts after one cell stay in order", [insert("X", { after: "c0" }), insert("Y", { after: "c0" })], "AXYBCD"],
  ["inserts at one index stay in order", [insert("X", { index: 1 }), insert("Y", { before: "c1" })], "AXYBCD"],
  ["indices mean the notebook at the start", [remove(1), remove(2)], "AD"],
  [
    "a place follows its cell",
    [{ op: "move_cell", from_index: 0, to_index: 3 }, insert("X", { after: "c0" })],
    "BCDAX",
  ],
  ["to_index counts at that moment", [remove(0), { op: "move_cell", from_index: 3, to_index: 1 }], "BDC"],
  [
    "edits to one cell add up",
    ["AE", "EF"].map(([old, text]) => ({ op: "patch_cell", index: 0, old, new: text })),
    "FBCD",
  ],
];

for (const [rule, edits, result] of BATCHES) {
  Deno.test(`in a batch, ${rule}`, async () => {
    const text = notebook([..."ABCD"]);
    using box = new Sandbox(text);
    assert.equal((await box.call("apply_edits", { edits })).results.length, edits.length);
    assert.equal(box.sources().join(""), result);
    assert.equal(box.read("a.ipynb.bak"), text);
  });
}

Deno.test("a batch is all or nothing, and names the edit that failed", async () => {
  using box = new Sandbox(notebook([..."AB"]));
  const refuses = (edit: object, code: string, message: RegExp) =>
    box.refuses("apply_edits", { edits: [remove(0), edit] }, code, message);
  await refuses({ op: "edit_cell", cell_id: "c0", source: "x" }, "cell_deleted", /^edits\[1\] \(edit_cell\)/);
  await refuses(insert("X", { after: "c0" }), "cell_deleted", /edits\[1\]/);
  await refuses({ op: "delete" }, "bad_item", /Did you mean delete_cell/);
  await refuses({ ...remove(1), dry_run: true }, "bad_item", /whole batch/);
});

Deno.test("replace_text takes plain text, whole words or a regex", async () => {
  using box = new Sandbox(notebook([ran("df = pdf_path + df.x + dfé"), markdown("df"), ran("other")]));
  const reply = await box.call("replace_text", { old: "df", new: "$&", whole_word: true, cell_type: "code" });
  assert.deepEqual([reply.replacements, reply.ids, reply.outputs_cleared], [2, ["c0"], 1]);
  await box.call("replace_text", { old: "(\\w+)_(\\w+)", new: "$2_$1", regex: true, ids: ["c0"] });
  assert.deepEqual(box.sources(), ["$& = path_pdf + $&.x + dfé", "df", "other"]);
  await box.refuses("replace_text", { old: "absent", new: "" }, "text_not_found");
  await box.refuses("replace_text", { old: "(", new: "", regex: true }, "bad_pattern");
});

Deno.test("a group in Python's spelling is refused, where it would overwrite what it names", async () => {
  using box = new Sandbox(notebook(["x=1"]));
  await box.refuses("replace_text", { old: "(\\w)=", new: "\\1 =", regex: true }, "bad_pattern", /Write \$1/);
  await box.refuses("replace_text", { old: "(?<n>x)", new: "\\g<n>", regex: true }, "bad_pattern", /Write \$<n>/);
  await box.call("replace_text", { old: "(?:1)", new: "r'\\1'", regex: true });
  await box.call("replace_text", { old: "(x)", new: "$1\\1", regex: true });
  assert.deepEqual(box.sources(), ["x\\1=r'\\1'"]);
});

const picture = { "image/png": PNG };
const otherPicture = { "image/png": Buffer.from("other").toString("base64") };

Deno.test("in a split, attachments follow the text that refers to them", async () => {
  const source = "![](attachment:a.png)\n![](attachment:b%20c.png)";
  using box = new Sandbox(notebook([markdown(source, { attachments: { "a.png": picture, "b c.png": otherPicture } })]));
  await box.refuses("split_cell", { index: 0, line: 3 }, "bad_line");
  assert.deepEqual((await box.call("split_cell", { index: 0, line: 2 })).indices, [0, 1]);
  assert.deepEqual(box.sources(), source.split("\n"));
  assert.deepEqual(box.data().cells.map((cell: any) => cell.attachments), [{ "a.png": picture }, {
    "b c.png": otherPicture,
  }]);
});

Deno.test("a merge keeps all tags, and renames attachments that clash", async () => {
  const cell = (bundle: object, tag: string) =>
    markdown("![](attachment:image.png)", { attachments: { "image.png": bundle }, metadata: { tags: [tag] } });
  using box = new Sandbox(notebook([cell(picture, "a"), cell(otherPicture, "b"), "code"]));
  await box.refuses("merge_cells", { indices: [0, 2] }, "not_neighbours");
  await box.refuses("merge_cells", { indices: [1, 2] }, "mixed_types");
  await box.call("merge_cells", { ids: ["c1", "c0"] });
  const merged = markdown("![](attachment:image.png)\n\n![](attachment:image-2.png)", {
    attachments: { "image.png": picture, "image-2.png": otherPicture },
    metadata: { tags: ["a", "b"] },
  });
  assert.equal(box.read(), notebook([merged, code("code", { id: "c2" })]));
});

Deno.test("a tag is added once", async () => {
  const text = notebook(["a"]);
  using box = new Sandbox(text);
  const add = { ids: ["c0"], add: ["parameters"] };
  assert.deepEqual([(await box.call("tag_cells", add)).changed, (await box.call("tag_cells", add)).changed], [
    true,
    false,
  ]);
  assert.deepEqual(box.data().cells[0].metadata.tags, ["parameters"]);
  await box.refuses("tag_cells", { ids: ["c0"], add: ["a,b"] }, "bad_tag");
  await box.call("tag_cells", { indices: [0], remove: "parameters" });
  assert.equal(box.read(), text);
});

Deno.test("a section runs to the next heading of its level, and a # in a fence is no heading", async () => {
  const cells = [
    markdown("## Load"),
    ran("a"),
    markdown("### Notes"),
    markdown("```\n# no\n```"),
    markdown("## Fit"),
    ran("b"),
  ];
  using box = new Sandbox(notebook([...cells, markdown("### Notes")]));
  const indices = async (tool: string, args: object) => (await box.call(tool, args)).map((cell: any) => cell.index);
  assert.deepEqual(await indices("list_cells", { headings_only: true }), [0, 2, 4, 6]);
  assert.deepEqual(await indices("read_cells", { section: "Load" }), [0, 1, 2, 3]);
  assert.deepEqual(await indices("read_cells", { section: "c2" }), [2, 3]);
  await box.refuses("delete_cell", { section: "Notes" }, "ambiguous_section", /c2.*c6/);
  await box.refuses("delete_cell", { section: "no" }, "section_not_found", /"Load"/);
  assert.equal((await box.call("delete_outputs", { section: "Fit" })).cleared, 1);
  assert.deepEqual((await box.call("tag_cells", { section: "Fit", add: ["slow"] })).ids, ["c4", "c5", "c6"]);
  await box.call("delete_cell", { section: "Load" });
  assert.deepEqual(box.sources(), ["## Fit", "b", "### Notes"]);
});

Deno.test("a heading is what Jupyter shows as one", async () => {
  const hidden = ["<!--\n# no\n-->", "<PRE>\n# no\n</pre>", "- ```\n  # no\n  ```", "```\n<h1>no</h1>\n```"];
  const shown = ["<!-- x -->\n# a", '<center><h2 id="x">\n<b>b</b> c</h2></center>', "```\n<!--\n```\nd\n==="];
  using box = new Sandbox(notebook([...hidden, ...shown].map((source) => markdown(source))));
  const outline = await box.call("list_cells", { headings_only: true });
  assert.deepEqual(outline.map((cell: any) => cell.summary), ["# a", "## b c", "# d"]);
});

Deno.test("to a pattern a CRLF is one line end, unless the pattern names the CR", async () => {
  for (const [old, text] of [["^", "# "], ["$", ";"], ["^(.+)$", "[$1]"], ["1\\nb", "1\n\nc"], ["\\s+", " "]]) {
    using box = new Sandbox(notebook(["a=1\nb=2\n\nc", "a=1\r\nb=2\r\n\r\nc"]));
    await box.call("replace_text", { old, new: text, regex: true });
    const [withLf, withCrlf] = box.sources();
    assert.equal(withCrlf, withLf!.replaceAll("\n", "\r\n"), old);
  }
  using box = new Sandbox(notebook(["a\r\n\r\nb"]));
  const { matches } = await box.call("search_cells", { query: "^$", regex: true });
  assert.deepEqual(matches.map((match: any) => match.line), [2]);
  await box.call("replace_text", { old: "\\r", new: "", regex: true });
  assert.deepEqual(box.sources(), ["a\n\nb"]);
});
