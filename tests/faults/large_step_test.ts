import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { MAX_WRITE_BYTES } from "../../lib/store/history/budget.ts";
import { display, notebook, ran } from "../support/fixtures.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

Deno.test("a change too large for the history is kept whole, evicts nothing, and is undone beneath a later edit", () => {
  using box = new Sandbox(notebook(["small"]));
  box.cliJson("edit-cell", NAME, "edited", "--index", "0");
  const [head, tail] = notebook([ran("plot()", display({ "image/png": "PLOT" }))]).split("PLOT");
  box.write(Buffer.concat([Buffer.from(head!), Buffer.alloc(MAX_WRITE_BYTES, "A"), Buffer.from(tail!)]), "large.ipynb");
  const sizeNow = () => Deno.statSync(box.path("large.ipynb")).size;
  const size = sizeNow();

  assert.equal(box.cliJson("delete-outputs", "large.ipynb").warnings, undefined);
  box.cliJson("edit-cell", "large.ipynb", "draw()", "--index", "0");
  assert(sizeNow() < 1000);
  box.cliJson("undo-edit", NAME);
  for (let step = 0; step < 2; step++) box.cliJson("undo-edit", "large.ipynb");
  assert.deepEqual([box.sources(), sizeNow()], [["small"], size]);
});
