// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { code, markdown, notebook, notebookData, ran, stream } from "../support/fixtures.ts";
import { merge } from "./support.ts";

const of = (base: any[], ours: any[], theirs: any[], minor = 4) =>
  merge(notebook(base, { minor }), notebook(ours, { minor }), notebook(theirs, { minor }));
/** A cell for each letter. */
const letters = (text: string) => [...text];
const rerun = (source: string, text: string, count: number) => ({
  ...ran(source, stream(text)),
  execution_count: count,
});

const ORDERS: [string, string, string, string, string, string[]][] = [
  ["inserts at two places", "abc", "aXbc", "abYc", "a X b Y c", []],
  ["the same insert", "ab", "aXb", "aXb", "a X b", []],
  ["one side inserts more", "ab", "aXb", "aXYb", "a X Y b", []],
  ["different inserts at one place", "ab", "aXb", "aYZb", "a <X >Y >Z b", ["inserted"]],
  ["the same inserts in another order", "a", "aXY", "aYX", "a >Y X <Y", ["moved"]],
  ["an insert beside a delete", "abcd", "abXcd", "acd", "a X c d", []],
  ["the same delete", "abc", "ac", "ac", "a c", []],
  ["a move and an insert", "abcd", "bcda", "abXcd", "b X c d a", []],
  ["an insert goes along with its section", "abcdefg", "cdefgab", "aXbcdefg", "c d e f g a X b", []],
  ["the same move", "abcd", "bcda", "bcda", "b c d a", []],
  ["the same swap", "abc", "bac", "bac", "b a c", []],
  ["moves of two cells", "abcdefgh", "bcdaefgh", "abcdehfg", "b c d a e h f g", []],
  ["two moves of one cell", "abcde", "bcade", "bcdea", "b c <a d e >a", ["moved"]],
  ["two moves of one cell, one by a single step", "abcde", "bacde", "acdeb", "<b a c d e >b", ["moved"]],
  ["a move against a delete", "abcd", "bcda", "bcd", "b c d", []],
  ["both added the file", "", "aXb", "aYbc", "a <X >Y b c", ["inserted"]],
];

for (const [name, base, ours, theirs, shown, reasons] of ORDERS) {
  Deno.test(`merging cells: ${name}`, () => {
    const merged = merge(...[base, ours, theirs].map((s) => s && notebook(letters(s), { minor: 4 })) as ["", "", ""]);
    assert.deepEqual([merged.shown.join(" "), merged.reasons], [shown, reasons]);
  });
}

Deno.test("a source is merged by line, and then has no outputs", () => {
  const merged = of([ran("a\nb\nc")], [ran("A\nb\nc")], [ran("a\nb\nc\nd")]);
  assert.deepEqual(merged.cells, [code("A\nb\nc\nd")]);
  assert.match(merged.notes, /cell 0: it has no outputs/);
  assert.deepEqual(of(["a\nb\nc"], ["A\r\nb\r\nc"], ["a\nb\nC"]).shown, ["A\r\nb\r\nC"]);
});

Deno.test("rewrites of the same or adjacent lines conflict, and each version has the changes that do not", () => {
  assert.deepEqual(of(["a\nb"], ["A\nb"], ["a\nB"]).shown, ["<A\nb", ">a\nB"]);
  const merged = of(["a\nb\nc"], ["1\nb\nc"], ["2\nb\nC"], 5);
  assert.deepEqual(merged.shown, ["<1\nb\nC", ">2\nb\nC"]);
  assert.deepEqual(merged.cells.map((cell) => cell.id), ["c0", "c0-theirs"]);
});

const TOUCHING: [string, string, string, string, string | undefined][] = [
  ["edits of neighbouring lines", "x = 1\ny = 2", "x = 10\ny = 2", "x = 1\ny = 20", "x = 10\ny = 20"],
  ["a new line above an edited one", "f(x)", "f(x, 1)", "g()\nf(x)", "g()\nf(x, 1)"],
  ["a new line below an edited one", "f(x)", "f(x, 1)", "f(x)\ng()", "f(x, 1)\ng()"],
  ["the same new line, and one more", "z", "import os\nz", "# setup\nimport os\nz", "# setup\nimport os\nz"],
  ["the same edit, and a rewrite below it", "x = 1\nold", "x = 2\nnew\nnewer", "x = 2\nold", "x = 2\nnew\nnewer"],
  ["different new lines at one place", "z", "z\nf()", "z\ng()", undefined],
  ["a new line in a block that went", "if a:\n  f()\nz", "z", "if a:\n  f()\n  g()\nz", undefined],
  ["a new line beside one that was indented", "  f()", "    f()", "  f()\n  g()", undefined],
  ["a new line among edited ones", "x = 1\ny = 2", "x = (1,\ny + 2)", "x = 1\nf()\ny = 2", undefined],
  ["an edit, and the same as a new line", "x = 1", "x = 2", "x = 1\nx = 2", undefined],
  ["an edit of a line that went", "a\nx = 1\nz", "a\nz", "a\nx = 2\nz", undefined],
  ["an edit beside a line that went", "x = 1\nf(y)", "f(y)", "x = 1\nf(y, x)", undefined],
];

for (const [name, base, one, other, expected] of TOUCHING) {
  Deno.test(`changes that touch ${expected ? "merge" : "conflict"}: ${name}`, () => {
    for (const [ours, theirs] of [[one, other], [other, one]]) {
      assert.deepEqual(of([base], [ours], [theirs]).shown, expected ? [expected] : [`<${ours}`, `>${theirs}`]);
    }
  });
}

const [A, B, C] = ["load(data)\nclean(data)\ncheck(data)", "secret = 1", "plot(more, other, things)"];
const LONG = "fit(model, rows)\nscore(model, rest)\nsave(model, path)\nreport(model, title, width)";
const MOVED_LINES: [string, string[], string[], string[], string[]][] = [
  ["a join against a delete of the second", [A, B], [`${A}\n\n${B}`], [A], [`<${A}\n\n${B}`, `>${A}`]],
  ["the same, where the second is the larger", [B, LONG], [`${B}\n${LONG}`], [B], [`>${B}`, `<${B}\n${LONG}`]],
  ["a join against an edit of the second", [A, B], [`${A}\n${B}`], [A, `${B}0`], [`<${A}\n${B}`, `>${A}`, `>${B}0`]],
  ["a join against a new last line", [A, B], [`${A}\n${B}`], [`${A}\nf()`, B], [`<${A}\n${B}`, `>${A}\nf()`, `>${B}`]],
  ["a split against a delete of its second half", [`${A}\n${B}`], [A, B], [A], [A, `<${B}`]],
  ["a move within a cell against a delete", [`${A}\n${B}`], [`${B}\n${A}`], [A], [`<${B}\n${A}`, `>${A}`]],
  ["two joins of one cell", [A, B, C], [`${A}\n${B}`, C], [A, `${B}\n${C}`], [
    `<${A}\n${B}`,
    `>${A}`,
    `<${C}`,
    `>${B}\n${C}`,
  ]],
  ["a join against a delete of a cell without words", [A, "---"], [`${A}\n---`], [A], [`<${A}\n---`, `>${A}`]],
  ["the same join", [A, B, C], [`${A}\n${B}`, C], [`${A}\n${B}`], [`${A}\n${B}`]],
  ["a join and an edit elsewhere", [A, B, C], [`${A}\n${B}`, C], [A, B, `${C}!`], [`${A}\n${B}`, `${C}!`]],
  ["a common line that went and came", [`${A}\nshow()`, `${C}\nshow()`], [`${C}\nshow()`, "f()\nshow()"], [
    `${C}\nshow()`,
  ], [`${C}\nshow()`, "f()\nshow()"]],
];

for (const [name, base, ours, theirs, shown] of MOVED_LINES) {
  Deno.test(`lines that change cells: ${name}`, () => {
    assert.deepEqual(of(base, ours, theirs).shown, shown);
    const swapped = of(base, theirs, ours).shown.map((cell) =>
      cell.replace(/^[<>]/, (sign) => sign === "<" ? ">" : "<")
    );
    assert.deepEqual(swapped.toSorted(), shown.toSorted());
  });
}

Deno.test("a delete conflicts with an edit, and beats a rerun", () => {
  const base = ["keep", ran("x = 1")];
  assert.deepEqual(of(base, ["keep"], ["keep", "x = 2"]).shown, ["keep", ">x = 2"]);
  assert.deepEqual(of(base, ["keep", code("x = 1", { metadata: { tags: ["t"] } })], ["keep"]).reasons, ["deleted"]);
  const again = { ...rerun("x = 1", "new", 9), metadata: { ExecuteTime: { end_time: "now" }, scrolled: true } };
  assert.deepEqual(of(base, ["keep", again], ["keep"]).shown, ["keep"]);
});

Deno.test("outputs follow the source that won, and ours win a double rerun", () => {
  const base = [rerun("x", "old", 1)];
  assert.deepEqual(of(base, [rerun("x", "ours", 2)], [rerun("y", "theirs", 3)]).cells, [rerun("y", "theirs", 3)]);
  assert.deepEqual(of(base, [rerun("y", "ours", 2)], [rerun("x", "theirs", 3)]).cells, [rerun("y", "ours", 2)]);
  assert.deepEqual(of(base, base, [rerun("x", "theirs", 3)]).cells, [rerun("x", "theirs", 3)]);
  const twice = of(base, [rerun("x", "ours", 2)], [rerun("x", "theirs", 3)]);
  assert.deepEqual([twice.cells, twice.notes], [[rerun("x", "ours", 2)], "Both sides reran cell 0: kept our outputs."]);
});

Deno.test("a merge names the sides whose own outputs or metadata it leaves out", () => {
  const losers = (ours: any[], theirs: any[]) => of([rerun("x\n\ny", "old", 1)], ours, theirs).losers;
  const [again, edited] = [rerun("x\n\ny", "again", 2), rerun("x\n\ny = 1", "edited", 3)];
  assert.deepEqual(losers([rerun("x\n\ny", "old", 1)], [again]), []);
  assert.deepEqual(losers([rerun("x\n\ny", "old", 5)], [edited]), []);
  assert.deepEqual(losers([rerun("x\n\ny", "mine", 2)], [again]), ["theirs"]);
  assert.deepEqual(losers([again], [edited]), ["ours"]);
  assert.deepEqual(losers([], [again]), ["theirs"]);
  assert.deepEqual(losers([edited], [rerun("x = 1\n\ny", "other", 2)]), ["ours", "theirs"]);
  assert.deepEqual(losers([{ ...again, metadata: { k: 1 } }], [{ ...again, metadata: { k: 2 } }]), ["theirs"]);
});

Deno.test("a change of type conflicts with an edit, and not with a rerun", () => {
  const merged = of([ran("some text")], [markdown("some text")], [ran("some more text")]);
  assert.deepEqual([merged.shown, merged.reasons], [["<some text", ">some more text"], ["type"]]);
  assert.deepEqual(merged.cells.map((cell) => cell.outputs?.length), [undefined, 1]);
  assert.deepEqual(of([ran("x")], [rerun("x", "new", 2)], [markdown("x")]).cells, [markdown("x")]);
});

Deno.test("metadata is merged by key and tags as sets; a clash goes to ours, with a note", () => {
  const version = (cell: object, metadata: object) => notebook([code("x", { metadata: cell })], { metadata });
  const merged = merge(
    version({ tags: ["a", "b"], k: 0 }, { deep: { x: 0, y: 0 }, gone: 1, kernelspec: { name: "p", language: "p" } }),
    version({ tags: ["b", "o"], k: 1 }, { deep: { x: 1, y: 0 }, gone: 1, kernelspec: { name: "q", language: "p" } }),
    version({ tags: ["t", "a", "b"], k: 2 }, { deep: { x: 0, y: null }, kernelspec: { name: "r", language: "r" } }),
  );
  const metadata = { deep: { x: 1, y: null }, kernelspec: { name: "q", language: "p" } };
  assert.equal(merged.text, version({ tags: ["b", "o", "t"], k: 1 }, metadata));
  assert.match(merged.notes, /"metadata.k" of cell 0: kept ours.*\n.*"metadata.kernelspec" of the notebook/);
});

Deno.test("attachments are merged by name, and a clash keeps both, each with its link", () => {
  const link = "![](attachment:i.png)";
  const cell = (source: string, data: string) => markdown(source, { attachments: { "i.png": { "image/png": data } } });
  const merged = of([markdown("a\nb\nc")], [cell(`${link}\na\nb\nc`, "AAAA")], [cell(`a\nb\nc\n${link}`, "BBBB")]);
  assert.deepEqual(merged.shown, [`${link}\na\nb\nc\n![](attachment:i-2.png)`]);
  const attachments = { "i.png": { "image/png": "AAAA" }, "i-2.png": { "image/png": "BBBB" } };
  assert.deepEqual(merged.cells[0].attachments, attachments);
  const removed = of([cell("a\nb\nc", "AAAA")], [markdown("A\nb\nc")], [cell(`a\nb\nc\n${link}`, "AAAA")]);
  assert.deepEqual(Object.keys(removed.cells[0].attachments), ["i.png"]);
});

Deno.test("renumbered ids neither conflict nor repeat", () => {
  const merged = of(letters("abc"), letters("Xabc"), letters("abYc"), 5);
  assert.deepEqual(merged.shown, letters("XabYc"));
  assert.equal(new Set(merged.cells.map((cell) => cell.id)).size, 5);
  assert.equal(of(letters("abc"), letters("Xabc"), letters("abYc"), 5).text, merged.text);
});

Deno.test("the result has our layout, version and bytes", () => {
  const ours = (cells: any[]) =>
    "\ufeff" + JSON.stringify(notebookData(cells, { minor: 2 }), null, "\t").replaceAll("\n", "\r\n");
  const merged = merge(notebook(["a", "b"]), ours(["a", "b"]), notebook(["a", ran("new"), "b\nmore"]));
  assert.equal(merged.text, ours(["a", ran("new"), "b\nmore"]));
});

Deno.test("two sides that settled an old conflict differently keep both versions", () => {
  const tagged = (source: string, side: string) => code(source, { metadata: { tags: [`conflict-${side}`] } });
  const base = [tagged("n = 1", "ours"), tagged("n = 2", "theirs")];
  for (const [ours, theirs] of [["n = 1", "n = 2"], base]) {
    const merged = of(base, [ours], [theirs]);
    assert.deepEqual([merged.shown, merged.reasons], [["<n = 1", ">n = 2"], ["settled"]]);
  }
  assert.deepEqual(of(base, ["n = 1"], ["n = 1 + 2"]).shown, ["<n = 1", ">n = 1 + 2"]);
  assert.deepEqual(of(base, ["n = 1"], ["more", "n = 1"]).shown, ["more", "n = 1"]);
  assert.deepEqual(of(base, ["n = 1"], [...base, "more"]).shown, ["n = 1", "more"]);
});

Deno.test("faulty cells merge too", () => {
  const faulty = (source: string) => [7, code(source, { metadata: { tags: "a" } })];
  const [base, ours, theirs] = ["x = 0", "x = 1", "x = 2"].map((source) =>
    JSON.stringify({ cells: faulty(source), metadata: {}, nbformat: 4, nbformat_minor: 4 })
  );
  const merged = merge(base!, ours!, theirs!);
  assert.deepEqual(merged.shown, ["", "<x = 1", ">x = 2"]);
  assert.deepEqual(merged.cells[1].metadata.tags, ["a", "conflict-ours", "conflict-1"]);
});

Deno.test("code that both sides got, and that one has joined to another cell, does not come twice", () => {
  const base = ["df = load()", "print(df)"];
  for (const picked of ["df.price *= 1.2", "df.price *= 1.2\ndf = df[1:]"]) {
    const merged = of(base, [base[0], picked, base[1]], [`${base[0]}\n${picked}`, base[1]]);
    assert.deepEqual(merged.shown, [`<${base[0]}`, `>${base[0]}\n${picked}`, `<${picked}`, base[1]]);
    assert.deepEqual(merged.reasons, ["moved_lines"]);
  }
});

Deno.test("an idiom that both sides wrote in different places is no conflict", () => {
  for (const [ours, theirs] of [["df.head()", "df.head()"], ["plt.plot(a)\nplt.show()", "plt.hist(b)\nplt.show()"]]) {
    const merged = of(letters("abc"), ["a", ours, "b", "c"], ["a", "b", "c", theirs]);
    assert.deepEqual(merged.shown, ["a", ours, "b", "c", theirs]);
  }
});
