// deno-lint-ignore-file no-explicit-any
/** Naming cells by what they hold. Each way is tried with one match, with none and with several. */
import assert from "node:assert/strict";
import { code, markdown, notebook } from "../support/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";

const CELLS = [
  markdown("# 1. Load 🚀"),
  code('df = read_csv("a.csv", sep)\r\nn = 1', { metadata: { nbgrader: { grade: true, points: 2.0, id: "q 1" } } }),
  code("print(df['a'], 1)", {
    metadata: { nbgrader: { grade: false }, "vnd.x.v1+cell": { title: "T" }, tags: ["raw"] },
  }),
  markdown("# Fit, then plot"),
  code("fit(df)  # TODO", { metadata: { nbgrader: { grade: null }, tags: ["a"] } }),
  markdown("## Notes"),
  markdown("# End"),
  markdown("## Notes\nTODO"),
];
const SOURCES = CELLS.map((cell) => cell.source.join(""));
const picked = async (box: Sandbox, select: string) =>
  (await box.call("list_cells", { select })).map(({ index }: any) => index);

Deno.test("has, meta, section and not pick what they say", async () => {
  using box = new Sandbox(notebook(CELLS));
  const cases: [string, number[]][] = [
    ["has:read_csv", [1]],
    ["has:READ_CSV", []],
    ["has:TODO", [4, 7]],
    ["code has:TODO", [4]],
    ['has:"], 1"', [2]],
    ["has:df['a']", [2]],
    [`has:'("a.csv", sep)'`, [1]],
    [String.raw`has:"(\"a.csv\", sep)"`, [1]],
    ['has:"sep)\nn ="', [1]],
    ["has:fit(,has:print(", [2, 4]],
    ["has:fit( , markdown 4-5", [4, 5]],
    ["meta:nbgrader", [1, 2, 4]],
    ["meta:nbgrader.grade", [1]],
    ["meta:nbgrader.grade=false", [2]],
    ["meta:nbgrader.points=2.0", [1]],
    ['meta:nbgrader.id="q 1"', [1]],
    ["meta:vnd.x.v1+cell.title=T", [2]],
    ["meta:nbgrader.points=3", []],
    ["meta:absent.key", []],
    ["meta:constructor", []],
    ["section:Load", [0, 1, 2]],
    ['section:"Fit, then plot" code', [4]],
    ["section:Load,section:End markdown", [0, 6, 7]],
    ["not markdown", [1, 2, 4]],
    ["not code,markdown", []],
    ["not not last", [7]],
    ["code not has:TODO not section:End", [1, 2]],
    ["not has:absent 6-", [6, 7]],
  ];
  for (const [select, indices] of cases) assert.deepEqual(await picked(box, select), indices, select);
});

Deno.test("a select that could mean two things deletes nothing", async () => {
  using box = new Sandbox(notebook(CELLS));
  const refuses = (select: string, code: string, message: RegExp) =>
    box.refuses("delete_cell", { select }, code, message);
  await refuses("tag:a,raw", "bad_argument", /ambiguous.*tag:"raw"/);
  await refuses("has:df['a'], 1", "bad_argument", /ambiguous/);
  await refuses("has:f(a,b)", "bad_argument", /Quote a text/);
  await refuses("section:Fit then", "bad_argument", /Quote a text/);
  await refuses('has:"read_csv("a.csv", sep)"', "bad_argument", /quote that does not end/);
  await refuses('has:""', "bad_argument", /without a value/);
  await refuses("code not", "bad_argument", /ends in not/);
  await refuses("section:Notes", "ambiguous_section", /c5.*c7/);
  await refuses("not section:Absent", "section_not_found", /"End"/);
  await refuses("section:Fit", "section_not_found", /those words: "Fit, then plot"/);
  assert.deepEqual([await picked(box, "tag:a,tag:raw"), await picked(box, "raw,tag:a")], [[2, 4], [4]]);
  assert.deepEqual(await picked(box, "tag:a,last"), [4, 7]);
  // The notebook does not say that it is Python, so nobody knows what uses df.
  assert.equal((await box.call("delete_cell", { select: "not uses:df" })).changed, false);
});

Deno.test("a select is a place if it picks one cell or one run", async () => {
  for (
    const [place, index] of [
      [{ after: 'code has:"read_csv("' }, 2],
      [{ before: "has:fit(" }, 4],
      [{ after: "section:Load" }, 3],
      [{ before: 'section:"Fit, then plot"' }, 3],
      [{ after: "meta:nbgrader.grade" }, 2],
    ] as const
  ) {
    using box = new Sandbox(notebook(CELLS, { minor: 4 }));
    await box.call("insert_cell", { cell_type: "code", source: "new", ...place });
    assert.deepEqual(box.sources(), SOURCES.toSpliced(index, 0, "new"));
  }
  using box = new Sandbox(notebook(CELLS));
  for (
    const [tool, args] of [["insert_cell", { cell_type: "code", source: "x" }], ["move_cell", {
      from_index: 0,
    }]] as const
  ) {
    await box.refuses(tool, { ...args, after: "has:absent" }, "not_one_cell", /after .* picks 0 cells/);
    await box.refuses(tool, { ...args, before: "has:TODO" }, "not_one_cell", /4, 7\.\n {2}4 \(c4\): fit\(df\)/);
    await box.refuses(tool, { ...args, before: "section:Notes" }, "ambiguous_section");
    await box.refuses(tool, { ...args, before: "Fit, then plot" }, "cell_not_found", /section:"Fit, then plot"/);
  }
  await box.refuses("move_cell", { section: "Load", after: "has:read_csv" }, "bad_place");
  await box.call("move_cell", { select: "has:read_csv", after: "section:Load" });
  await box.call("move_cell", { select: "section:End", before: "section:Load" });
  assert.deepEqual(box.sources(), [6, 7, 0, 2, 1, 3, 4, 5].map((at) => SOURCES[at]));
});

Deno.test("a place means the notebook before the batch, and an id may have a colon", async () => {
  using box = new Sandbox(notebook(["a", code("b", { id: "has:a" }), "c", "c"]));
  const insert = (source: string, after: string) => ({ op: "insert_cell", cell_type: "code", source, after });
  const edits = [{ op: "delete_cell", index: 3 }, insert("c1", "has:c"), insert("c2", "has:c"), insert("x", "has:a")];
  await box.call("apply_edits", { edits });
  assert.deepEqual(box.sources(), ["a", "b", "x", "c", "c1", "c2"]);
  await box.refuses(
    "apply_edits",
    { edits: [{ op: "delete_cell", select: "has:x" }, insert("y", "has:x")] },
    "cell_deleted",
  );
});

Deno.test("in a folder, a notebook without the place is left alone, and one with two stops the write", async () => {
  using box = new Sandbox(notebook(["import a", "go()"]));
  box.write(notebook(["go()"]), "b.ipynb");
  const args = { path: ".", edits: [{ op: "insert_cell", cell_type: "code", source: "seed()", after: "has:import" }] };
  await box.call("apply_edits", args);
  assert.deepEqual([box.sources(), box.sources("b.ipynb")], [["import a", "seed()", "go()"], ["go()"]]);
  box.write(notebook(["import a", "go()", "import b"]), "b.ipynb");
  await box.refuses("apply_edits", args, "not_one_cell", /b\.ipynb/);
});

Deno.test("a patch without a cell needs its text to be in one place", async () => {
  using box = new Sandbox(notebook(CELLS));
  const patch = (old: string, more = {}) => ({ old, new: "X", ...more });
  await box.refuses("patch_cell", patch("absent"), "text_not_found", /in the 8 cells/);
  await box.refuses("patch_cell", patch("TODO"), "not_unique", /cell 4, line 1: fit.*\n {2}cell 7, line 2: TODO/);
  await box.refuses("patch_cell", patch("csv"), "not_unique", /cell 1: 2 matches, on line\(s\) 1/);
  await box.refuses("patch_cell", patch("df", { select: "code" }), "not_unique", /in 3 cells/);
  await box.refuses("patch_cell", patch("TODO", { select: "has:absent" }), "not_one_cell");
  await box.refuses("patch_cell", patch("TODO", { section: "Load" }), "text_not_found");
  await box.refuses("edit_cell", { select: "has:TODO", source: "x" }, "not_one_cell", /picks 2 cells/);
  await box.refuses("edit_cell", { select: "meta:absent", source: "x" }, "not_one_cell", /picks 0 cells/);
  assert.equal((await box.call("patch_cell", patch("sep)\nn"))).index, 1);
  assert.equal((await box.call("patch_cell", patch("TODO", { select: "code" }))).index, 4);
  assert.deepEqual(box.sources(), SOURCES.with(1, 'df = read_csv("a.csv", X = 1').with(4, "fit(df)  # X"));
});
