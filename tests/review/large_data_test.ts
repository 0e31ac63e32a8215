/** A photo or a video in a data URI is longer than a regex can match with a counted repeat. */
import assert from "node:assert/strict";
import { display, markdown, notebook, ran } from "../support/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("a cell with a photo of 8 MB is compared, as text and as a page", () => {
  const photo = `![](data:image/png;base64,${"A".repeat(8_000_000)})`;
  using box = new Sandbox(notebook([markdown(`New\n${photo}`)]));
  box.write(notebook([markdown(`Old\n${photo}`)]), "old.ipynb");
  for (const format of ["text", "html"]) {
    const { status, stdout, stderr } = box.cli(["diff-notebook", "a.ipynb", "old.ipynb", "--format", format]);
    assert.equal(status, 0, stderr);
    assert(stdout.includes(";base64,…"), format);
  }
});

Deno.test("an output with a video of 8 MB in wrapped lines is searched, all but its data", async () => {
  const video = `<video src="data:video/mp4;base64,${`${"A".repeat(76)}\n`.repeat(100_000)}">Pendulum</video>`;
  using box = new Sandbox(notebook([ran("show()", display({ "text/html": video }))]));
  assert((await box.call("search_cells", { query: "Pendulum", outputs: true })).total > 0);
  assert.equal((await box.call("search_cells", { query: "AAAA", outputs: true })).total, 0);
});

Deno.test("a Markdown output with a photo of 8 MB is read without its data", async () => {
  const markup = `Result ![](data:image/png;base64,${"A".repeat(8_000_000)})`;
  using box = new Sandbox(notebook([ran("show()", display({ "text/markdown": markup }))]));
  assert.equal((await box.call("read_output", { index: 0 })).text, "Result ![](data:image/png;base64,…)");
});
