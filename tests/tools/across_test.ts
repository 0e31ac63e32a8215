// deno-lint-ignore-file no-explicit-any
/** Cells and images from other files. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { code, display, markdown, notebook, PNG, ran } from "../support/fixtures.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

const KERNEL = { kernelspec: { display_name: "R", name: "ir" }, language_info: { name: "R" } };
const PICTURE = markdown("![a](attachment:a.png)", { attachments: { "a.png": { "image/png": PNG } } });
const PLOTS = [markdown("# Plots"), ran("plot()", display({ "image/png": PNG })), PICTURE];
const SOURCE = notebook([markdown("# Load"), ran("load()"), ...PLOTS], {
  minor: 4,
  metadata: { ...KERNEL, title: "T" },
});

Deno.test("a section is copied with its outputs and attachments, and the source stays as it is", async () => {
  using box = new Sandbox(notebook(["a", "b"], { minor: 4 }));
  box.write(SOURCE, "b.ipynb");
  const { indices } = await box.call("copy_cells", { from_path: "b.ipynb", section: "Plots", index: 1 });
  assert.deepEqual(indices, [1, 2, 3]);
  assert.equal(box.read(), notebook(["a", ...PLOTS, "b"], { minor: 4 }));
  assert.equal(box.read("b.ipynb"), SOURCE);
});

Deno.test("cells of format 3 are copied as an edit would convert them", async () => {
  using box = new Sandbox(notebook([], { minor: 4 }));
  const cells = [{ cell_type: "heading", level: 2, metadata: [], source: "Old" }];
  box.write(JSON.stringify({ metadata: {}, nbformat: 3, nbformat_minor: 0, worksheets: [{ cells }] }), "b.ipynb");
  await box.call("copy_cells", { from_path: "b.ipynb" });
  assert.equal(box.read(), notebook([markdown("## Old")], { minor: 4 }));
});

Deno.test("a copy within one notebook gets ids of its own, Colab's too", async () => {
  using box = new Sandbox(notebook([code("a", { metadata: { id: "colab" } })]));
  await box.call("apply_edits", {
    edits: [{ op: "copy_cells", from_path: NAME }, { op: "copy_cells", from_path: NAME }],
  });
  const { cells } = box.data();
  assert.equal(new Set(cells.flatMap((cell: any) => [cell.id, cell.metadata.id])).size, 6);
  assert.equal((await box.call("read_cells", { cell_id: "colab" }))[0].index, 0);
});

Deno.test("a fault in the other file is named with that file, and nothing is written", async () => {
  using box = new Sandbox(notebook(["a"]));
  box.write(notebook(["fine", ran("x", { output_type: "stream" })]), "b.ipynb");
  box.write("{", "cut.ipynb");
  await box.refuses(
    "copy_cells",
    { from_path: "b.ipynb" },
    "invalid_result",
    /b\.ipynb: cell 1 .*outputs\[0\].*repair_notebook/,
  );
  await box.refuses("copy_cells", { from_path: "b.ipynb", ids: ["x"] }, "cell_not_found", /^In b\.ipynb/);
  await box.refuses("copy_cells", { from_path: "cut.ipynb" }, "cut_off", /^In cut\.ipynb/);
  await box.refuses("copy_cells", { from_path: "none.ipynb" }, "not_found", /none\.ipynb/);
});

Deno.test("every second path obeys --root, also inside a batch", async () => {
  using box = new Sandbox(notebook([markdown("m")]));
  const outside = join(box.home, "b.ipynb");
  Deno.writeTextFileSync(outside, SOURCE);
  await box.refuses("copy_cells", { from_path: outside }, "outside_root");
  await box.refuses("create_notebook", { path: "c.ipynb", from_path: "../b.ipynb" }, "outside_root");
  await box.refuses("attach_file", { index: 0, file: outside }, "outside_root");
  await box.refuses("apply_edits", { edits: [{ op: "copy_cells", from_path: outside }] }, "outside_root");
});

Deno.test("a new notebook starts from another's cells, kernel and language", async () => {
  using box = new Sandbox(SOURCE);
  const cells = [{ cell_type: "code", source: "more" }];
  await box.call("create_notebook", { path: "b.ipynb", from_path: NAME, select: "2-", cells });
  const { metadata, cells: made } = box.data("b.ipynb");
  assert.deepEqual(metadata, KERNEL);
  assert.deepEqual(made.map(({ id: _, ...cell }: any) => cell), [...PLOTS, code("more")]);
  assert.equal((await box.call("check_notebook", { path: "b.ipynb" })).ok, true);
  await box.refuses("create_notebook", { path: "c.ipynb", select: "code" }, "bad_argument", /from_path/);
});

Deno.test("whole cells can be inserted, but outputs are never made up", async () => {
  using box = new Sandbox(notebook(["a"]));
  const { ids } = await box.call("insert_cells", { cells: [{ ...PICTURE, id: "mine" }, code("b", { id: "c0" })] });
  assert.deepEqual(box.data().cells[1], { ...PICTURE, id: "mine" });
  assert.match(ids[1], /^[0-9a-f]{8}$/);
  await box.call("insert_cell", { cell_type: "code", source: "n = 1", metadata: { tags: ["parameters"] } });
  assert.deepEqual(box.data().cells[3].metadata, { tags: ["parameters"] });
  await box.refuses("insert_cells", { cells: [code("a"), ran("b")] }, "bad_item", /^cells\[1\].*never made up/);
  await box.refuses("insert_cells", { cells: [code("a", { attachments: PICTURE.attachments })] }, "invalid_result");
});

Deno.test("an image is attached by its content and linked once, and another of its name is kept", async () => {
  using box = new Sandbox(notebook([markdown("Text"), "code"]));
  const attach = (file: string) => box.call("attach_file", { index: 0, file });
  box.write(Buffer.from(PNG, "base64"), "img/my plot (1).jpg");
  await attach("img/my plot (1).jpg");
  assert.equal((await attach("img/my plot (1).jpg")).changed, false);
  assert.deepEqual(box.data().cells[0].attachments, { "my plot (1).jpg": { "image/png": PNG } });
  assert.equal(box.sources()[0], "Text\n\n![my plot (1).jpg](<attachment:my%20plot%20(1).jpg>)");

  box.write('<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg"/>', "my plot (1).jpg");
  assert.equal((await attach("my plot (1).jpg")).name, "my plot (1)-2.jpg");
  assert.deepEqual(Object.values(box.data().cells[0].attachments).flatMap(Object.keys as any).sort(), [
    "image/png",
    "image/svg+xml",
  ]);
  assert.deepEqual((await box.call("check_notebook")).problems, []);

  box.write("no image", "fake.png");
  await box.refuses("attach_file", { index: 0, file: "fake.png" }, "not_an_image", /fake\.png/);
  await box.refuses("attach_file", { index: 0, file: "img" }, "not_a_file");
  await box.refuses("attach_file", { index: 1, file: "my plot (1).jpg" }, "not_markdown", /Cell 1/);
});

Deno.test("a whole copy keeps the metadata, but for the pair, the signature, the run and unused widgets", async () => {
  const [VIEW, STATE] = ["view", "state"].map((part) => `application/vnd.jupyter.widget-${part}+json`) as [
    string,
    string,
  ];
  const kept = { kernelspec: { name: "ml", display_name: "ML" }, title: "T", accelerator: "GPU" };
  const widgets = (...ids: string[]) => ({
    [STATE]: { state: Object.fromEntries(ids.map((id) => [id, { state: {} }])) },
  });
  const metadata = {
    ...kept,
    jupytext: { formats: "ipynb,md", cell_metadata_filter: "-all" },
    signature: "sha256:0",
    papermill: { duration: 3 },
    widgets: widgets("shown", "gone"),
  };
  using box = new Sandbox(notebook([ran("w", display({ [VIEW]: { model_id: "shown" } })), "x"], { metadata }));
  await box.call("create_notebook", { path: "whole.ipynb", from_path: "a.ipynb" });
  assert.deepEqual(box.data("whole.ipynb").metadata, {
    ...kept,
    jupytext: { cell_metadata_filter: "-all" },
    widgets: widgets("shown"),
  });
  await box.call("create_notebook", { path: "part.ipynb", from_path: "a.ipynb", select: "1" });
  assert.deepEqual(box.data("part.ipynb").metadata, { kernelspec: kept.kernelspec });
});
