// deno-lint-ignore-file no-explicit-any
/** What the design promises of work on several files: a cache changes no result, and any cell fits any notebook. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { NotebookEditor } from "../../lib/mod.ts";
import { Judge } from "../support/corpus.ts";
import { notebook, sortKeys, sourceOf } from "../support/fixtures.ts";
import { files, text } from "../support/generated.ts";
import { testWith } from "../support/needs.ts";
import { rounds, seedOf } from "../support/random.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

const NAMES = [NAME, "b.ipynb"];
/** New cells get random ids. */
const withoutNewIds = (text: string) => text.replace(/"[0-9a-f]{8}"/g, '"new"');

const edits = fc.oneof(
  fc.record({ op: fc.constant("edit_cell"), index: fc.nat(2), source: text }),
  fc.record({ op: fc.constant("insert_cell"), cell_type: fc.constant("markdown"), source: text }),
  fc.record({ op: fc.constant("replace_text"), old: fc.constantFrom("é", "😀", "a", "</"), new: text }),
  fc.record({ op: fc.constant("delete_cell"), select: fc.constantFrom("0", "1-", "all", "code") }),
  fc.record({ op: fc.constant("copy_cells"), from_path: fc.constantFrom(...NAMES), index: fc.constant(0) }),
  fc.record({ op: fc.constant("edit_notebook_metadata"), metadata: fc.dictionary(text, text, { maxKeys: 2 }) }),
);

Deno.test("a warm editor and fresh ones write the same bytes, for any sequence of edits", async () => {
  const calls = fc.array(fc.tuple(fc.constantFrom(...NAMES), edits), { maxLength: 10, size: "max" });
  await fc.assert(
    fc.asyncProperty(files, files, calls, async (first, second, calls) => {
      using warm = new Sandbox(first, { history: false });
      using cold = new Sandbox(first);
      for (const box of [warm, cold]) box.write(second, NAMES[1]);
      const outcome = (reply: Promise<any>) => reply.then(({ changed }) => changed, ({ code }) => code);
      for (const [path, edit] of calls) {
        const args = { path, edits: [edit] };
        const fresh = new NotebookEditor({ roots: [cold.folder], history: false });
        assert.equal(await outcome(warm.call("apply_edits", args)), await outcome(fresh.call("apply_edits", args)));
        assert.equal(withoutNewIds(warm.read(path)), withoutNewIds(cold.read(path)));
      }
    }),
    { seed: seedOf(4), numRuns: rounds(50) },
  );
});

Deno.test("a running server and the command line agree once a file's only escape is gone", async () => {
  const original = notebook(["café"]).replace("é", "\\u00e9");
  using box = new Sandbox(original);
  box.write(original, "b.ipynb");
  await using server = box.start();
  for (const source of ["x", "über"]) {
    await server.callTool("edit_cell", { path: NAME, index: 0, source });
    box.cliJson("edit-cell", "b.ipynb", source, "--index", "0");
  }
  assert.deepEqual([box.read(), box.read("b.ipynb")], [notebook(["über"]), notebook(["über"])]);
});

/** The text that the writer of `original` would give `data`, but for its escapes and its order of keys. */
function laidOutLike(original: string, data: unknown): string {
  const indent = /^\ufeff?\{\r?\n([ \t]+)/.exec(original)?.[1] ?? "";
  const spelt = JSON.stringify(data, null, indent);
  return (original.startsWith("\ufeff") ? "\ufeff" : "") +
    (original.includes("\r\n") ? spelt.replaceAll("\n", "\r\n") : spelt);
}

testWith(["nbformat"], "cells of any style make a valid file in the target's style", async () => {
  await using judge = new Judge();
  const unescaped = (text: string) => text.replace(/"(\\.|[^"])*"/g, (string) => JSON.stringify(JSON.parse(string)));
  const content = ({ id: _, ...cell }: any) => ({ ...cell, source: sourceOf(cell) });
  await fc.assert(
    fc.asyncProperty(files, files, fc.nat(), async (target, source, place) => {
      using box = new Sandbox(target, { history: false });
      box.write(source, "b.ipynb");
      const [own, copied] = [box.data().cells, box.data("b.ipynb").cells];
      const index = place % (own.length + 1);
      await box.call("copy_cells", { from_path: "b.ipynb", index });

      const [result, { cells }] = [box.read(), box.data()];
      assert.deepEqual(cells.map(content), own.toSpliced(index, 0, ...copied).map(content));
      assert.equal(unescaped(result), laidOutLike(target, box.data()));
      if (target.includes("\\u00e9")) assert.doesNotMatch(result.slice(1), /\P{ASCII}/u);
      if (own.length > 0) {
        assert.equal(new Set(cells.map((cell: any) => typeof cell.source)).size, 1);
        const isSorted = (data: unknown) => JSON.stringify(data) === JSON.stringify(sortKeys(data));
        if (isSorted(JSON.parse(target.replace("\ufeff", "")))) assert(isSorted(box.data()));
      }
      box.write(result.replace("\ufeff", ""), "judged.ipynb");
      assert.equal(await judge.tell("fault", box.path("judged.ipynb")), null);
    }),
    { seed: seedOf(5), numRuns: rounds(60) },
  );
});
