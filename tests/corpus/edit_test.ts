// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { NotebookEditor } from "../../lib/mod.ts";
import { textMedium } from "../../lib/cli/terminal.ts";
import { forEach, Judge, realNotebooks } from "../support/corpus.ts";
import { sourceOf } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

/** A word that occurs once in a cell, and that every writer stores as it is. */
function uniqueWord(sources: string[]): { index: number; word: string } | undefined {
  for (const [index, source] of sources.entries()) {
    const word = source.match(/[A-Za-z]{3,}/g)?.find((word) => source.indexOf(word) === source.lastIndexOf(word));
    if (word) return { index, word };
  }
}

testWith(["corpus"], "a patch changes one string of a real notebook, and no other byte", async () => {
  let patched = 0;
  await forEach(realNotebooks(4), async ({ text }) => {
    using box = new Sandbox(text);
    const found = uniqueWord(box.sources());
    if (!found) return;
    await box.call("patch_cell", { index: found.index, old: found.word, new: `${found.word}QZQZ`, keep_outputs: true });
    assert(box.sources()[found.index]!.includes(`${found.word}QZQZ`));
    assert(box.read().replace("QZQZ", "") === text);
    assert(box.read(NAME + ".bak") === text);
    patched++;
  });
  assert(patched > 0);
});

testWith(["corpus"], "insert then delete, and a move then its reverse, give back the same bytes", async () => {
  await forEach(realNotebooks(4), async ({ text }) => {
    using box = new Sandbox(text, { history: false, backup: false });
    const sources = box.sources();
    const last = sources.length - 1;
    for (const index of new Set([0, sources.length >> 1, sources.length])) {
      const { id } = await box.call("insert_cell", { index, cell_type: "code", source: 'a = "é"\nb' });
      assert.deepEqual(box.sources(), sources.toSpliced(index, 0, 'a = "é"\nb'));
      await box.call("delete_cell", { cell_id: id });
      assert(box.read() === text, `insert at ${index}`);
    }
    for (const [from, to] of last > 0 ? [[0, last], [last, 0], [last >> 1, last]] : []) {
      await box.call("move_cell", { from_index: from, to_index: to });
      assert.deepEqual(box.sources(), sources.toSpliced(from!, 1).toSpliced(to!, 0, sources[from!]!));
      await box.call("move_cell", { from_index: to, to_index: from });
      assert(box.read() === text, `move from ${from} to ${to}`);
    }
  });
});

testWith(["corpus"], "every cell of a real notebook can be read by its id", async () => {
  await forEach(realNotebooks(4), async ({ text }) => {
    using box = new Sandbox(text);
    const cells = box.data().cells;
    const outline = await box.call("list_cells");
    assert.equal(outline.length, cells.length);
    for (const { index, id } of outline) {
      const [view] = await box.call("read_cells", { ids: [id] });
      assert.equal(view.index, index);
      assert.equal(view.source, [...sourceOf(cells[index])].slice(0, 8000).join(""));
    }
    assert(box.read() === text);
  });
});

testWith(["corpus", "nbformat"], "no kind of edit makes a valid real notebook invalid", async () => {
  await using judge = new Judge();
  const notebooks = realNotebooks(4);
  let valid = 0;
  await forEach(notebooks, async ({ text }) => {
    using box = new Sandbox(text, { history: false });
    if (await judge.tell("fault", box.path())) return;
    valid++;
    const { nbformat_minor } = box.data();
    const cells = ["code", "markdown", "raw"].map((cell_type) => ({ cell_type, source: "one\ntwo", summary: "s" }));
    await box.call("insert_cells", { index: 0, cells });
    const others = box.data().cells.flatMap((cell: any, index: number) =>
      index < 3 || cell.attachments ? [] : [{ op: "edit_cell", index, cell_type: cells[index % 3]!.cell_type }]
    );
    await box.call("apply_edits", {
      edits: [
        { op: "split_cell", index: 0, line: 2 },
        { op: "edit_cell", index: 2, cell_type: "markdown" },
        { op: "merge_cells", indices: [1, 2] },
        { op: "tag_cells", indices: [0], add: ["parameters"] },
        { op: "replace_text", old: "e", new: "é" },
        { op: "edit_notebook_metadata", metadata: { kernelspec: { name: "ir", display_name: "R" } }, merge: true },
        ...others,
        { op: "delete_outputs" },
      ],
    });
    assert.equal(await judge.tell("fault", box.path()), null);
    assert.equal(box.data().nbformat_minor, nbformat_minor);
  });
  assert(valid > notebooks.length / 2, `only ${valid} of ${notebooks.length} were valid, and so were edited`);
});

testWith(["nbformat"], "a created notebook is byte for byte what nbformat writes", async () => {
  await using judge = new Judge();
  using box = new Sandbox();
  const metadata =
    '{"b": [], "10": 1e-5, "9": 1.0, "😀": {}, "\uff5e": 12345678901234567890, "a": {"z": 1e21, "y": 0.5}}';
  const cells = [
    { cell_type: "markdown", source: "# 标题 😀\r\nb\rc\vd\fe\x1cf\x85g\u2028h\u2029\n", metadata },
    { cell_type: "code", source: 'print("a\\b</c>")\t\x7f\x01', summary: "prints" },
    { cell_type: "raw" },
  ];
  for (const [path, args] of [["empty.ipynb", {}], ["full.ipynb", { cells, kernel: "julia-1.10" }]] as const) {
    await box.call("create_notebook", { path, ...args });
    assert.equal(await judge.tell("fault", box.path(path)), null);
    assert.equal(box.read(path), await judge.tell("rewritten", box.path(path)));
  }
});

testWith(["corpus"], "the text outline is at most 35% of the indented JSON one", async () => {
  let [asText, asJson] = [0, 0];
  await forEach([...realNotebooks(4), ...realNotebooks(3)], async ({ text }) => {
    using box = new Sandbox(text);
    asText += ((await box.run("list_cells", {}, textMedium(false, false))).content as string).length;
    asJson += JSON.stringify(await new NotebookEditor().listCells(box.path()), null, 2).length;
  });
  console.log(`text outline: ${(100 * asText / asJson).toFixed(1)}% of the JSON one`);
  assert(asText <= 0.35 * asJson);
});
