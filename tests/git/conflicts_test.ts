// deno-lint-ignore-file no-explicit-any
/** The driver as a command, and repair of what it or git leaves. */
import assert from "node:assert/strict";
import { code, markdown, notebook, ran, stream } from "../support/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";
import { merge, shownCell } from "./support.ts";

const shown = (box: Sandbox) => box.data().cells.map(shownCell);
const cells = (...sources: string[]) => notebook(sources.map((source) => code(source, { id: source[0] })));
const CONFLICTED = merge(cells("a = 0", "keep", "b = 0"), cells("a = 1", "keep"), cells("a = 2", "keep", "b = 2")).text;
const marked = (ours: string, theirs: string) => `<<<<<<< ours\n${ours}=======\n${theirs}>>>>>>> theirs\n`;

function drive(box: Sandbox, base: string, theirs: string, ...flags: string[]) {
  box.write(base, "base");
  box.write(theirs, "theirs");
  return box.cli(["merge-notebooks", "base", "a.ipynb", "theirs", ...flags]);
}

Deno.test("the driver writes ours and nothing else, and its exit code tells of conflicts", () => {
  using box = new Sandbox(cells("a = 1", "b = 0"));
  assert.match(drive(box, "", cells("c"), "--read-only").stderr, /read_only/);
  assert.equal(drive(box, cells("a = 0", "b = 0"), cells("a = 0", "b = 2")).status, 0);
  assert.equal(box.read(), cells("a = 1", "b = 2"));
  assert.equal(drive(box, cells("a = 0", "b = 2"), cells("a = 3", "b = 2")).status, 1);
  assert.deepEqual([shown(box), box.files()], [["<a = 1", ">a = 3", "b = 2"], ["a.ipynb", "base", "theirs"]]);
});

for (const theirs of ["no notebook", "", marked("x\n", "y\n")]) {
  Deno.test(`against ${JSON.stringify(theirs.slice(0, 11))}, the driver keeps both sides between markers`, async () => {
    using box = new Sandbox(cells("a = 1"));
    const { status, stdout } = drive(box, cells("a = 0"), theirs);
    assert.equal(status, 1);
    assert.match(stdout, /Cannot read theirs/);
    assert(/^<{7,} ours\n/.test(box.read()) && box.read().includes(cells("a = 1")) && box.read().includes(theirs));
    await box.call("repair_notebook", { conflicts: "ours" });
    assert.equal(box.read(), cells("a = 1"));
  });
}

Deno.test("select finds a merge's conflicts, check reports them, and a plain repair leaves them", async () => {
  using box = new Sandbox(CONFLICTED);
  assert.deepEqual((await box.call("list_cells", { select: "conflict" })).map((cell: any) => cell.index), [0, 1, 3]);
  const { ok, problems } = await box.call("check_notebook");
  assert.deepEqual([ok, problems.map((each: any) => `${each.code} ${each.index}`)], [true, [
    "conflict 0",
    "conflict 1",
    "conflict 3",
  ]]);
  assert.equal((await box.call("check_notebook", { strict: true })).ok, false);
  assert.equal((await box.call("repair_notebook")).changed, false);
  await box.refuses("repair_notebook", { select: "0" }, "bad_argument", /conflicts/);
});

Deno.test("settling for a side gives that side's cells, ids included, and lists what went", async () => {
  for (
    const [conflicts, kept, lost] of [
      ["ours", cells("a = 1", "keep"), ["a = 2", "b = 2"]],
      ["theirs", cells("a = 2", "keep", "b = 2"), ["a = 1"]],
    ]
  ) {
    using box = new Sandbox(CONFLICTED);
    const { dropped, remaining } = await box.call("repair_notebook", { conflicts });
    assert.deepEqual([box.read(), dropped.map((cell: any) => cell.source), remaining], [kept, lost, []]);
  }
});

Deno.test("picking one cell settles its whole conflict and no other", async () => {
  using box = new Sandbox(CONFLICTED);
  assert.match(await box.text("repair_notebook", { conflicts: "theirs", select: "0" }), /dropped: .* ours:\na = 1/);
  assert.deepEqual(shown(box), ["a = 2", "keep", ">b = 2"]);
  assert.equal((await box.call("repair_notebook", { conflicts: "ours", select: "1" })).changed, false);
  await box.call("repair_notebook", { conflicts: "both", select: "tag:conflict-2" });
  assert.equal(box.read(), cells("a = 2", "keep", "b = 2"));
});

Deno.test("on markers, both keeps one copy of a rerun cell, and a side can be taken afterwards", async () => {
  const side = (name: string) =>
    notebook([ran("same", stream(name)), markdown(`by ${name}`)], { metadata: { title: name } });
  using box = new Sandbox(marked(side("ours"), side("theirs")));
  const { warnings } = await box.call("repair_notebook", { conflicts: "both" });
  assert.deepEqual(shown(box), ["same", "<by ours", ">by theirs"]);
  assert.match(warnings[0], /reran cell 0: kept our outputs/);
  await box.call("repair_notebook", { conflicts: "theirs" });
  assert.deepEqual([shown(box), box.data().metadata], [["same", "by theirs"], { title: "theirs" }]);
});

Deno.test("on markers, a dry run of either side shows the change and names what it would drop", async () => {
  using box = new Sandbox(marked(cells("a = 1", "only ours"), cells("a = 2")));
  const theirs = await box.call("repair_notebook", { conflicts: "theirs", dry_run: true });
  assert.match(theirs.diff, /-a = 1\n\+a = 2/);
  assert.deepEqual(theirs.dropped.map((cell: any) => cell.source), ["a = 1", "only ours"]);
  assert.match((await box.call("repair_notebook", { conflicts: "ours", dry_run: true })).diff, /-a = 2\n\+a = 1/);
});

Deno.test("on markers, both mends tags that are no list", async () => {
  const side = (source: string) => notebook([code(source, { metadata: { tags: "a" } })]);
  using box = new Sandbox(marked(side("n = 1"), side("n = 2")));
  const { fixed } = await box.call("repair_notebook", { conflicts: "both" });
  assert.deepEqual(fixed.map((each: any) => each.code), ["conflict_markers", "wrong_type", "wrong_type"]);
  assert.deepEqual(box.data().cells.map((cell: any) => cell.metadata.tags), [
    ["a", "conflict-ours"],
    ["a", "conflict-theirs"],
  ]);
});

Deno.test("where a side of the markers is no notebook, repair points to the driver", async () => {
  using box = new Sandbox(marked(cells("a = 1"), cells("a = 2").replace("]", "")));
  await box.refuses("repair_notebook", { conflicts: "both" }, "syntax_error", /"theirs".*nb-edit setup git/);
  assert.match((await box.call("repair_notebook", { conflicts: "ours" })).warnings[0], /cannot be listed/);
});
