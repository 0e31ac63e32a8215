/** A write and a later check name the same stale outputs. */
import assert from "node:assert/strict";
import { asJupyter, notebook, stream } from "../support/fixtures.ts";
import { rounds, seeded } from "../support/random.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";
import { KERNEL, pythonNotebook, ranAs, randomCell } from "./support.ts";

const CELLS = ["a = 1\nb = 1", "print(a)", "print(b)", "m = dict()", "m.fit(a)", "m"];

/** The stale outputs, and those that may be. */
async function checked(box: Sandbox): Promise<number[][]> {
  const { code_problems } = await box.call("check_notebook");
  return ["stale_output", "maybe_stale_output"].map((wanted) =>
    code_problems.flatMap(({ code, index }: { code: string; index: number }) => code === wanted ? index : [])
  );
}

async function written(box: Sandbox, tool: string, args: object = {}): Promise<number[][]> {
  const { stale = [], maybe_stale = [] } = await box.call(tool, args);
  return [stale, maybe_stale];
}

/** Saves the notebook as Jupyter would, after it has run these cells and given them these counts. */
function save(box: Sandbox, counts: Record<number, number> = {}): void {
  const data = box.data();
  for (const [index, execution_count] of Object.entries(counts)) {
    Object.assign(data.cells[index], { execution_count, outputs: [stream("done\n")] });
  }
  data.metadata.saves = (data.metadata.saves ?? 0) + 1;
  box.write(asJupyter(data));
}

const changeA = { index: 0, old: "a = 1", new: "a = 2" };

Deno.test("check, select and the outline name what the write named, with or without the cell's outputs", async () => {
  for (const keep_outputs of [true, false]) {
    using box = new Sandbox(pythonNotebook(CELLS));
    assert.deepEqual(await written(box, "patch_cell", { ...changeA, keep_outputs }), [[1, 4], [5]]);
    assert.deepEqual(await checked(box), [[1, 4], [5]]);
    assert.equal((await box.call("list_cells", { select: "stale" })).length, 2);
    assert.deepEqual((await box.text("list_cells")).match(/^\d+(?=.*stale\])/gm), ["1", "4"]);
  }
});

Deno.test("another process knows it too, and without a history the counts tell", () => {
  using box = new Sandbox(pythonNotebook(CELLS));
  const stale = (...flags: string[]) =>
    box.cliJson("list-cells", NAME, "--select", "stale", ...flags).map(({ index }: { index: number }) => index);
  box.cliJson("patch-cell", NAME, "a = 1", "a = 2");
  assert.deepEqual([stale(), stale("--no-history")], [[1, 4], [1, 2, 4]]);
});

Deno.test("edits add up, and one that is taken back counts no more", async () => {
  using box = new Sandbox(pythonNotebook(CELLS));
  await box.call("patch_cell", changeA);
  assert.deepEqual(await written(box, "patch_cell", { index: 0, old: "b = 1", new: "b = 2" }), [[2], []]);
  assert.deepEqual(await checked(box), [[1, 2, 4], [5]]);
  assert.deepEqual(await written(box, "patch_cell", { index: 0, old: "a = 2", new: "a = 1" }), [[], []]);
  assert.deepEqual(await checked(box), [[2], []]);
  assert.deepEqual(await written(box, "undo_edit", { steps: 3 }), [[], []]);
  assert.deepEqual(await checked(box), [[], []]);
  assert.deepEqual(await written(box, "undo_edit", { redo: true }), [[1, 4], [5]]);
  assert.deepEqual(await checked(box), [[1, 4], [5]]);
});

Deno.test("a rename, a split and a harmless new cell leave nothing stale", async () => {
  using box = new Sandbox(pythonNotebook(["a = 1\nb = a", "c = b", "print(c)"]));
  await box.call("rename_symbol", { old: "b", new: "z" });
  await box.call("split_cell", { index: 0, line: 2 });
  await box.call("insert_cell", { index: 1, cell_type: "code", source: "a = 1" });
  assert.deepEqual(await checked(box), [[], []]);
});

Deno.test("an output stays stale through others' saves, until its cell has run", async () => {
  using box = new Sandbox(pythonNotebook(CELLS));
  await box.call("patch_cell", { ...changeA, keep_outputs: true });
  save(box);
  await box.call("insert_cell", { index: 6, cell_type: "markdown", source: "Done." });
  save(box);
  assert.deepEqual(await checked(box), [[1, 4], [5]]);
  save(box, { 0: 7, 1: 8, 2: 9 });
  assert.deepEqual(await checked(box), [[4], [5]]);
});

Deno.test("a run from the top after a restart gives the old counts, and leaves nothing stale", async () => {
  using box = new Sandbox(pythonNotebook(CELLS));
  await box.call("patch_cell", changeA);
  save(box, { 0: 1 });
  assert.deepEqual(await checked(box), [[], []]);
});

Deno.test("a cell that runs before the edited one has is stale", async () => {
  using box = new Sandbox(pythonNotebook(CELLS));
  await box.call("patch_cell", changeA);
  save(box, { 1: 7 });
  assert.deepEqual(await checked(box), [[1, 4], [5]]);
});

Deno.test("a notebook that we made is followed from its first version", async () => {
  using box = new Sandbox(undefined);
  box.write(pythonNotebook(CELLS), "from.ipynb");
  await box.call("create_notebook", { from_path: "from.ipynb" });
  const named = await written(box, "patch_cell", changeA);
  assert.deepEqual(await checked(box), named);
});

Deno.test("they agree on any edit of a notebook that ran from the top", async () => {
  const random = seeded(24);
  let reported = 0;
  for (let round = 0; round < rounds(60); round++) {
    const cells = Array.from({ length: 12 }, () => randomCell(random, 4));
    using box = new Sandbox(pythonNotebook(cells), { backup: false });
    const [index, source] = [random.below(6), randomCell(random, 4)];
    const edit = random.pick([
      { op: "edit_cell", index, source, keep_outputs: random.below(2) === 0 },
      { op: "insert_cell", index, source, cell_type: "code" },
      { op: "delete_cell", index },
      { op: "move_cell", from_index: index, to_index: random.below(12) },
    ]);
    const named = await written(box, "apply_edits", { edits: [edit] });
    assert.deepEqual(await checked(box), named, JSON.stringify({ cells, edit }));
    reported += Number(named[0]!.length > 0);
  }
  assert(reported > 20);
});

Deno.test("a cell that moves below a repeat of what it needs is not stale by its count", async () => {
  using box = new Sandbox(pythonNotebook(["a = load()", "print(a)", "a = load()"]));
  assert.deepEqual(await written(box, "move_cell", { from_index: 1, to_index: 2 }), [[], []]);
  assert.deepEqual(await checked(box), [[], []]);
});

Deno.test("without ids, the counts tell which of two twins was deleted", async () => {
  for (const [index, stale] of [[1, [1]], [2, []]] as const) {
    const cells = ["a = 1", "a += 1\nprint(a)", "a += 1\nprint(a)"].map((source, at) => ranAs(at + 1, source));
    using box = new Sandbox(notebook(cells, { minor: 4, metadata: KERNEL }));
    assert.deepEqual(await written(box, "delete_cell", { index }), [stale, []]);
    assert.deepEqual(await checked(box), [stale, []]);
  }
});
