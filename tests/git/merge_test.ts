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

Deno.test("the same or adjacent lines conflict, and each version has the changes that do not", () => {
  assert.deepEqual(of(["a\nb"], ["A\nb"], ["a\nB"]).shown, ["<A\nb", ">a\nB"]);
  const merged = of(["a\nb\nc"], ["1\nb\nc"], ["2\nb\nC"], 5);
  assert.deepEqual(merged.shown, ["<1\nb\nC", ">2\nb\nC"]);
  assert.deepEqual(merged.cells.map((cell) => cell.id), ["c0", "c0-theirs"]);
});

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
  const merged = of([tagged("n = 1", "ours"), tagged("n = 2", "theirs")], ["n = 1"], ["n = 2"]);
  assert.deepEqual(merged.shown, ["<n = 1", ">n = 2"]);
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
