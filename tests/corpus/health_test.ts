// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { join } from "node:path";
import { forEach, Judge, realNotebooks } from "../support/corpus.ts";
import { sourceOf } from "../support/fixtures.ts";
import { corrupt } from "../support/mutate.ts";
import { testWith } from "../support/needs.ts";
import { CORPUS } from "../support/places.ts";
import { rounds, seeded } from "../support/random.ts";
import { Sandbox } from "../support/sandbox.ts";

/** Asserts that check agrees with nbformat, and that repair satisfies both. Returns whether the file was valid. */
async function checkAndRepair(box: Sandbox, judge: Judge): Promise<boolean> {
  const fault = await judge.tell("fault", box.path());
  const { ok, problems } = await box.call("check_notebook");
  assert.equal(ok, fault === null, `nbformat: ${fault}; check: ${JSON.stringify(problems)}`);
  if (ok || problems.some((problem: any) => problem.severity === "error" && !problem.fixable)) return ok;

  const sources = async () =>
    (await box.call("search_cells", { query: "^.+$", regex: true })).matches.map((match: any) => match.text);
  // With a wrong version number, only repair opens the file.
  const isMislabelled = problems.some(({ code }: any) => /^(unsupported|future)_version$/.test(code));
  const before = isMislabelled ? undefined : await sources();
  await box.call("repair_notebook");
  assert.equal(await judge.tell("fault", box.path()), null, `after repairing ${JSON.stringify(problems)}`);
  if (before) assert.deepEqual(await sources(), before);
  assert.equal((await box.call("repair_notebook")).changed, false);
  return false;
}

testWith(
  ["corpus", "nbformat"],
  "check agrees with nbformat on real notebooks, and repair makes them valid",
  async () => {
    await using judge = new Judge();
    let invalid = 0;
    await forEach(realNotebooks(4), async ({ text }) => {
      using box = new Sandbox(text);
      const sources = box.sources();
      if (!await checkAndRepair(box, judge)) invalid++;
      assert.equal(await judge.tell("fault", box.path()), null);
      assert.deepEqual(box.sources(), sources);
    });
    assert(invalid > 0);
  },
);

testWith(["corpus", "nbformat"], "check agrees with nbformat on seeded corruptions", async () => {
  await using judge = new Judge();
  const random = seeded(4);
  const verdicts = new Set();
  await forEach(realNotebooks(4), async ({ text }) => {
    using box = new Sandbox(text, { history: false, backup: false });
    await box.call("repair_notebook");
    const sound = box.data();
    for (let round = 0; round < rounds(12, 150); round++) {
      // A few cells, so that the damage often lands outside them too.
      const start = random.below(sound.cells.length);
      const data = structuredClone({ ...sound, cells: sound.cells.slice(start, start + 3) });
      corrupt(data, random);
      box.write(JSON.stringify(data, null, 1));
      verdicts.add(await checkAndRepair(box, judge));
    }
  });
  assert.equal(verdicts.size, 2);
});

const BROKEN = [
  { name: "conflict-markers", code: "conflict_markers", mends: true },
  { name: "control-char", code: "syntax_error", mends: false },
  { name: "extra-data", code: "extra_data", mends: true },
  { name: "html", code: "html_page", mends: false },
  { name: "lfs-pointer", code: "lfs_pointer", mends: false },
  { name: "syntax-error", code: "syntax_error", mends: true },
  { name: "trailing-comma", code: "syntax_error", mends: true },
  { name: "unclosed", code: "cut_off", mends: false },
  { name: "utf16", code: "not_utf8", mends: false },
  { name: "zero-byte", code: "empty_file", mends: true },
];

testWith(
  ["corpus", "nbformat"],
  "each broken file has its cause named, and is repaired if that takes no guess",
  async () => {
    await using judge = new Judge();
    await forEach(BROKEN, async ({ name, code, mends }) => {
      using box = new Sandbox(Deno.readFileSync(join(CORPUS!, "broken", `unknown-${name}-1.ipynb`)));
      const { ok, problems: [problem] } = await box.call("check_notebook");
      assert.deepEqual([ok, problem.code, problem.fixable], [false, code, mends]);
      if (code !== "empty_file") await box.refuses("insert_cell", { cell_type: "raw", source: "" }, code);
      if (!mends) return await box.refuses("repair_notebook", {}, code);
      await box.call("repair_notebook", { conflicts: "both" });
      assert.equal(await judge.tell("fault", box.path()), null);
    });
  },
);

testWith(["corpus", "nbformat"], "version 3 converts to the cells and outputs that nbformat gives", async () => {
  await using judge = new Judge();
  let compared = 0;
  // New ids are random, and nbformat passes on an empty list for metadata, which its own validator rejects.
  const withoutIds = (cells: any[]) => cells.map(({ id: _, ...cell }) => ({ ...cell, metadata: { ...cell.metadata } }));
  await forEach(realNotebooks(3), async ({ text }) => {
    using box = new Sandbox(text);
    const expected = await judge.tell("converted", box.path());
    const { cells } = await box.call("read_notebook");
    assert(box.read() === text);
    await box.call("repair_notebook", { upgrade: true });
    assert.equal(await judge.tell("fault", box.path()), null);
    if (!expected) return;
    assert.deepEqual(cells.map((cell: any) => cell.type), expected.map((cell: any) => cell.cell_type));
    assert.deepEqual(box.sources(), expected.map(sourceOf));
    assert.deepEqual(withoutIds(await judge.tell("converted", box.path())), withoutIds(expected));
    compared++;
  });
  assert(compared > 0);
});
