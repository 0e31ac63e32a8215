/** The first promise: no byte changes that was not asked for, and new text looks like the file's own. */
import assert from "node:assert/strict";
import { code, markdown, notebook, notebookData, ran, sortKeys } from "../support/fixtures.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

const reversed = (_key: string, value: unknown) =>
  value && typeof value === "object" && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).reverse())
    : value;
const escapeAll = (text: string, pattern: RegExp) =>
  text.replace(pattern, (unit) => "\\u" + unit.charCodeAt(0).toString(16).padStart(4, "0"));
const jupyter = (data: unknown) => JSON.stringify(data, null, 1) + "\n";

/** Each names who writes it. */
const STYLES: Record<string, (data: unknown) => string> = {
  "Jupyter": jupyter,
  "Colab: two spaces, no final newline": (data) => JSON.stringify(data, null, 2),
  "Synapse: tabs": (data) => JSON.stringify(data, null, "\t"),
  "git on Windows: CRLF": (data) => jupyter(data).replaceAll("\n", "\r\n"),
  "PowerShell: a byte order mark": (data) => "\ufeff" + jupyter(data),
  "Kaggle: minified": (data) => JSON.stringify(data),
  "Python's json.dump: one line with spaces": (data) =>
    JSON.stringify(data, null, 1).replace(/,\n */g, ", ").replace(/\n */g, ""),
  "Python 2: a space at the end of lines": (data) => jupyter(data).replaceAll(",\n", ", \n"),
  "Azure Data Studio: another key order": (data) => JSON.stringify(data, reversed, 4),
  "Snowflake: only ASCII": (data) => escapeAll(jupyter(data), /[^ -~\n]/g),
  "Go: escaped angle brackets": (data) => escapeAll(jupyter(data), /[<>&]/g),
  "PHP: escaped slashes": (data) => jupyter(data).replaceAll("/", "\\/"),
  "Deepnote: source as one string": (data) =>
    JSON.stringify(data, (key, value) => key === "source" ? value.join("") : value, 2),
};

for (const [writer, spell] of Object.entries(STYLES)) {
  Deno.test(`edits keep the style of ${writer}`, async () => {
    const file = (...cells: unknown[]) => spell(sortKeys(notebookData(cells, { minor: 4 })));
    const title = markdown("# é <b>&</b>\ntext");
    using box = new Sandbox(file(title, ran("a = 1\nb = 2\nc = 3")));

    await box.call("patch_cell", { index: 1, old: "2", new: "'ü' < 1/2\nd = 4" });
    const patched = code("a = 1\nb = 'ü' < 1/2\nd = 4\nc = 3");
    assert.equal(box.read(), file(title, patched));
    await box.call("insert_cell", { index: 0, cell_type: "code", source: "x = '😀 </p>'\ny" });
    const added = code("x = '😀 </p>'\ny");
    assert.equal(box.read(), file(added, title, patched));
    await box.call("move_cell", { from_index: 2, to_index: 0 });
    await box.call("tag_cells", { indices: [2], add: ["intro"] });
    assert.equal(box.read(), file(patched, added, { ...title, metadata: { tags: ["intro"] } }));
    await box.call("delete_cell", { index: 2 });
    assert.equal(box.read(), file(patched, added));
  });
}

const QUIRKS = {
  "numbers that JavaScript would respell": '{"a": 1.0, "b": 1e-05, "c": 12345678901234567890, "d": -0.0, "e": 1E3}',
  "integer-like keys": '{"10": 1, "9": 2, "a": 3}',
  "NaN and Infinity": '{"a": [NaN, Infinity, -Infinity]}',
  "a repeated key": '{"a": 1, "a": 2}',
  "a lone surrogate": '{"a": "\\ud83d", "k\\udc00": ["x\\ud83d", {"\\ud83d": 1}]}',
  "needless escapes": '{"a": "\\/ \\u003c \\u00E9"}',
  "a key named __proto__": '{"__proto__": {"polluted": true}, "constructor": 1}',
};

for (const [quirk, json] of Object.entries(QUIRKS)) {
  Deno.test(`kept through a read and an edit: ${quirk}`, async () => {
    const text = notebook([code("x = 1", { metadata: { q: "QUIRK" } })]).replace('"QUIRK"', () => json);
    using box = new Sandbox(text);
    const [{ metadata }] = await box.call("read_cells", { indices: [0] });
    for (const merge of [false, true]) {
      assert.equal((await box.call("edit_cell_metadata", { index: 0, metadata, merge })).changed, false);
    }
    await box.call("edit_cell", { index: 0, source: "x = 2" });
    assert.equal(box.read(), text.replace("x = 1", "x = 2"));
    assert(!("polluted" in {}));
  });
}

Deno.test("of a repeated key the last is read and edited", async () => {
  const text = notebook(["shown"]).replace('"source"', '"source": "hidden",\n   "source"');
  using box = new Sandbox(text);
  assert.equal((await box.call("read_cells", { indices: [0] }))[0].source, "shown");
  await box.call("edit_cell", { index: 0, source: "new" });
  assert.equal(box.read(), text.replace("shown", "new"));
});

Deno.test("replacing a source changes only the lines that differ", async () => {
  const text = notebook(["a = 'A'\nb = 2\nc = 'A'"]).replaceAll("'A'", "'\\u0041'");
  using box = new Sandbox(text);
  await box.call("edit_cell", { index: 0, source: "a = 'A'\nb = 20\nc = 'A'" });
  assert.equal(box.read(), text.replace("b = 2", "b = 20"));
});

Deno.test("a patch with \\n matches a stored CRLF, and keeps it", async () => {
  using box = new Sandbox(notebook(["a\r\nb\r\nc"]));
  await box.call("patch_cell", { index: 0, old: "a\nb", new: "a\nx\ny" });
  assert.deepEqual(box.sources(), ["a\r\nx\r\ny\r\nc"]);
});

Deno.test("lines that lack their newline are never changed unasked", async () => {
  using box = new Sandbox(notebook([code("", { source: ["# note", "x = 1"] })]));
  await box.call("patch_cell", { index: 0, old: "1", new: "2" });
  await box.call("repair_notebook");
  assert.deepEqual(box.data().cells[0].source, ["# note", "x = 2"]);
  const { ok, problems } = await box.call("check_notebook");
  assert.deepEqual([ok, problems[0].code, problems[0].fixable], [true, "missing_newline", false]);
  await box.call("edit_cell", { index: 0, source: "# note\nx = 2" });
  assert.deepEqual(box.data().cells[0].source, ["# note\n", "x = 2"]);
});

Deno.test("a write that changes nothing leaves the file alone", async () => {
  using box = new Sandbox(notebook([ran("x")]));
  const { ino } = Deno.statSync(box.path());
  assert.equal((await box.call("edit_cell", { index: 0, source: "x" })).changed, false);
  assert.equal((await box.call("move_cell", { from_index: 0, to_index: 0 })).changed, false);
  assert.deepEqual([box.files(), Deno.statSync(box.path()).ino], [[NAME], ino]);
});
