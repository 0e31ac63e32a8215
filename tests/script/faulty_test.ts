import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { forEach } from "../support/corpus.ts";
import { testWith } from "../support/needs.ts";
import { CORPUS } from "../support/places.ts";
import { Sandbox } from "../support/sandbox.ts";

testWith(["corpus"], "any real notebook that opens, however faulty, can be paired and then edited", async () => {
  const names = (readdirSync(CORPUS!, { recursive: true }) as string[])
    .filter((name) => name.endsWith(".ipynb") && Deno.statSync(join(CORPUS!, name)).size < 30_000);
  let paired = 0;
  await forEach(names.map((name) => ({ name })), async ({ name }) => {
    using box = new Sandbox(Deno.readFileSync(join(CORPUS!, name)), { analysis: false, history: false });
    if (box.read().includes('"formats"') || !await box.call("list_cells").catch(() => false)) return;
    box.write('formats = "ipynb,py:percent"', "jupytext.toml");
    const { paired: script } = await box.call("repair_notebook", { pair: "notebook" });
    assert.equal((await box.call("repair_notebook", { pair: "script" })).changed, false);
    assert.equal((await box.call("insert_cell", { cell_type: "code", source: "added = 1" })).paired, script);
    // A cell that gets the mark of another language is a comment in the script.
    assert.match(box.read(script), /%%.*\n(# )?added = 1\n$/);
    assert.doesNotMatch(await box.text("list_cells"), /jupytext/);
    paired++;
  });
  assert(paired >= 50, `${paired}`);
});
