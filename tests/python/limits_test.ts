/** No code, however odd or large, fails a write or crashes a call. */
import assert from "node:assert/strict";
import { loadParser } from "../../lib/python/parser.ts";
import { readPython } from "../../lib/python/reading.ts";
import { bindableWordsOf, placesOf } from "../../lib/python/words.ts";
import { type Random, rounds, seeded } from "../support/random.ts";
import { Sandbox } from "../support/sandbox.ts";
import { pythonNotebook, randomCell } from "./support.ts";

const PIECES = [
  ...`( ) [ ] { } : , ; . = := == * ** @ % %% ! ? $ \\ ' " """ f" f' rf" b' {{ }} # 0 1.5 1e n0 n1 n2 é 😀 µ 𝑥 >>>
    def class lambda if else for in while try except as with import from global del match case type async await yield
    not %time %timeit %%time %%capture %%bash --out %store -r ls cd pip`.split(/\s+/),
  ..."\n\n\n   \t\r\f\0\u2028\ufeff",
  "\n    ",
];

/** Sound code with a few pieces put in or cut out. */
function mangled(random: Random): string {
  let source = random.below(5) === 0 ? "" : `${randomCell(random, 3)}\n${randomCell(random, 3)}`;
  for (let left = random.below(source ? 4 : 12); left > 0; left--) {
    const at = random.below(source.length + 1);
    source = source.slice(0, at) + random.pick(PIECES) + random.pick(["", " "]) + source.slice(at + random.below(3));
  }
  return source.toWellFormed();
}

Deno.test("any source is read, refused at one of its lines, or skipped; and names stand where they are said to", async () => {
  const [random, parser] = [seeded(5), await loadParser()];
  const kinds = { understood: 0, invalid: 0, skipped: 0 };
  for (let round = 0; round < rounds(6000); round++) {
    const source = mangled(random);
    const reading = readPython(source, parser);
    kinds[reading.kind]++;
    if (reading.kind === "invalid") assert(reading.line >= 1 && reading.line <= source.split("\n").length, source);
    for (const { name, offset } of reading.kind === "understood" ? reading.occurrences : []) {
      assert.equal(placesOf(name, source, offset).next().value?.start, offset, JSON.stringify(source));
    }
  }
  assert(kinds.understood > 1000 && kinds.invalid > 1000 && kinds.skipped < kinds.invalid / 50, JSON.stringify(kinds));
});

Deno.test("no source fails a call, and only a rename refuses", async () => {
  const random = seeded(6);
  using box = new Sandbox(undefined, { backup: false, history: false });
  for (let round = 0; round < rounds(40); round++) {
    box.write(pythonNotebook(Array.from({ length: 6 }, () => mangled(random))));
    const replies = [
      await box.call("edit_cell", { index: random.below(6), source: mangled(random) + "\npass" }),
      await box.call("check_notebook"),
      await box.text("list_cells", { names: true, select: "upstream:5,downstream:0,stale" }),
      await box.call("rename_symbol", { old: "n0", new: "renamed" }).catch(({ code }) => {
        assert.match(code, /^(unsafe_rename|name_not_found)$/);
      }),
    ];
    assert.doesNotMatch(JSON.stringify(replies), /unexpectedly/);
  }
});

Deno.test("a cell past a limit is written, skipped and named, and the others are still analysed", async () => {
  for (
    const source of [
      `x = ${"[".repeat(100_000)}${"]".repeat(100_000)}`,
      `x = ${"1 + ".repeat(5000)}1`,
      `x = ${"-".repeat(100_000)}1`,
      `x = ${'f"{'.repeat(1000)}`,
      "%time ".repeat(100) + "x",
      "x = 1\n".repeat(100_000),
    ]
  ) {
    using box = new Sandbox(pythonNotebook(["x = 1", "x"]));
    const { stale, warnings } = await box.call("edit_cell", { index: 0, source });
    assert.deepEqual([box.sources()[0] === source, stale], [true, [1]]);
    assert.match(warnings.join(), /analysis skipped cell 0, which (nests|is past the limit)/);
    assert.match((await box.call("check_notebook")).warnings.join(), /skipped cell 0/);
  }
});

Deno.test("a notebook past a limit is written, and the reply says that analysis was skipped", async () => {
  const calls = Array.from({ length: 2000 }, (_, at) => `def f${at + 1}(): f${at}()\nf${at + 1}()`);
  for (const cells of [Array(5).fill("x = 1\n".repeat(70_000)), Array(15_000).fill("pass"), calls]) {
    using box = new Sandbox(pythonNotebook(["f0 = 1", ...cells]));
    const { changed, warnings } = await box.call("edit_cell", { index: 0, source: "f0 = 2" });
    assert(changed);
    assert.match(warnings.join(), /analysis skipped the notebook: .* past the limit/);
    await box.refuses("rename_symbol", { old: "f0", new: "y" }, "no_analysis", /limit/);
  }
});

Deno.test("a loop's target that spans lines may be bound, with LF and with CRLF", () => {
  for (const end of ["\n", "\r\n"]) assert(bindableWordsOf(`for (a, b.c,${end}  d) in e: pass`).has("a"));
});
