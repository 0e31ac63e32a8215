// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { join } from "node:path";
import { markdown, notebook, ran, stream } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("a search takes its options, and is paged", async () => {
  using box = new Sandbox(notebook([ran("x\nLoad(a.b)", stream("loaded")), markdown("load"), "n\n".repeat(60)]));
  const texts = async (args: object) => (await box.call("search_cells", args)).matches.map((match: any) => match.text);
  assert.deepEqual(await box.call("search_cells", { query: "(a.b" }), {
    matches: [{ path: "a.ipynb", index: 0, id: "c0", line: 2, text: "Load(a.b)" }],
    total: 1,
  });
  assert.deepEqual(await texts({ query: "load", outputs: true }), ["loaded", "load"]);
  assert.deepEqual(await texts({ query: "load", outputs: true, whole_word: true, ignore_case: true }), [
    "Load(a.b)",
    "load",
  ]);
  assert.deepEqual(await texts({ query: "^.oad", regex: true, cell_type: "code" }), ["Load(a.b)"]);
  assert.deepEqual((await box.call("search_cells", { query: "n" })).matches.at(-1), { omitted: 10, next_start: 50 });
  assert.equal((await texts({ query: "n", start: 50 })).length, 10);
  assert.match(
    await box.text("search_cells", { query: "LOAD" }),
    /^0 matching lines as asked\. With ignore_case: true: \d/,
  );
  assert.equal((await box.call("search_cells", { query: "LOAD" })).total, 0);
  assert.match(
    await box.text("search_cells", { query: "x|y" }),
    /^0 matching lines\nNor in .*\nNot tried: regex: true/,
  );
});

Deno.test("a folder search skips tools' folders, and goes on past an unreadable notebook", async () => {
  using box = new Sandbox("{ broken");
  for (const folder of ["sub", ".git", "node_modules", ".ipynb_checkpoints"]) {
    box.write(notebook(["hit"]), `${folder}/b.ipynb`);
  }
  const { matches, unreadable } = await box.call("search_cells", { path: ".", query: "hit" });
  assert.deepEqual(matches.map((match: any) => match.path), [join("sub", "b.ipynb")]);
  assert.deepEqual(unreadable, [{ path: "a.ipynb", code: "syntax_error" }]);
});

testWith(["posix"], "a folder search follows no link out of the root, and none in a circle", async () => {
  using box = new Sandbox(notebook(["hit"]));
  Deno.writeTextFileSync(join(box.home, "secret.ipynb"), notebook(["hit"]));
  Deno.symlinkSync(box.home, box.path("out"));
  Deno.symlinkSync(join(box.home, "secret.ipynb"), box.path("link.ipynb"));
  Deno.symlinkSync(box.folder, box.path("loop"));
  assert.equal((await box.call("search_cells", { path: ".", query: "hit" })).total, 1);
});
