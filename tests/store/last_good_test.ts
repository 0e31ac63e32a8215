/** A save that crashed has left the notebook empty or cut off. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { notebook } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { NAME, revOf, Sandbox } from "../support/sandbox.ts";

const [FIRST, LAST] = [notebook(["first", "größe = 1"]), notebook(["last", "größe = 1"])];
const copyOf = (text: string) => `a.good-${revOf(text)}.ipynb.bak`;
const insert = (source: string) => ["insert-cell", NAME, "code", source];

Deno.test("recover restores the last good version of a file that is cut off anywhere, and can be undone", async () => {
  const bytes = Buffer.from(LAST);
  const cuts = [0, 1, 30, bytes.indexOf("ö") + 1, bytes.indexOf("null") + 2, bytes.length - 2];
  for (
    const wreck of cuts.flatMap((
      cut,
    ) => [bytes.subarray(0, cut), Buffer.concat([bytes.subarray(0, cut)], bytes.length)])
  ) {
    using box = new Sandbox(FIRST);
    await box.call("edit_cell", { index: 0, source: "last" });
    box.write(wreck);
    assert.match(await box.text("list_cells").catch(String), /undo_edit with recover/);
    await box.refuses("undo_edit", {}, "changed_on_disk", /recover/);
    await box.call("undo_edit", { recover: true });
    assert.deepEqual([box.read(), box.read(NAME + ".bak"), box.files().length], [LAST, FIRST, 2]);
    await box.call("undo_edit");
    assert(wreck.equals(Deno.readFileSync(box.path())));
    await box.call("undo_edit", { recover: true });
    assert.equal(box.read(), LAST);
  }
});

Deno.test("other damage is left to repair, and without a backup there is nothing to recover", async () => {
  using box = new Sandbox("");
  await box.refuses("undo_edit", { recover: true }, "nothing_to_recover");
  box.write(FIRST);
  await box.call("edit_cell", { index: 0, source: "last" });
  box.write(notebook(["newer"]).replace('"metadata": {},', '"metadata": {},,'));
  await box.refuses("undo_edit", { recover: true }, "syntax_error", /repair/);
});

Deno.test("edit, emptied, insert, undo: the content is still there", async () => {
  using box = new Sandbox(FIRST);
  await box.call("edit_cell", { index: 0, source: "last" });
  box.write("");
  assert.match(
    (await box.call("insert_cell", { cell_type: "code", source: "x" })).warnings.join(),
    /kept as .*a\.good-/,
  );
  await box.call("undo_edit");
  assert.deepEqual([box.read(), box.read(copyOf(LAST))], ["", LAST]);
  await box.call("undo_edit", { recover: true });
  assert.equal(box.read(), LAST);
});

Deno.test("recovery after further writes keeps their cells, even if the copy was deleted", async () => {
  using box = new Sandbox(FIRST);
  await box.call("edit_cell", { index: 0, source: "last" });
  box.write("");
  for (const source of ["x", "y"]) await box.call("insert_cell", { cell_type: "code", source });
  Deno.removeSync(box.path(copyOf(LAST)));
  await box.call("undo_edit", { recover: true });
  assert.deepEqual(box.sources(), ["last", "größe = 1", "x", "y"]);
  await box.refuses("undo_edit", { recover: true }, "nothing_to_recover");
});

Deno.test("the copy is made whatever the flags, and from the backup alone if need be", () => {
  for (
    const [earlier, later, good] of [[[], ["--no-history"], LAST], [[], ["--no-backup"], LAST], [
      ["--no-history"],
      [],
      FIRST,
    ]] as const
  ) {
    using box = new Sandbox(FIRST);
    box.cliJson("edit-cell", NAME, "last", "--index", "0", ...earlier);
    box.write("");
    box.cliJson(...insert("x"), ...later);
    box.cliJson(...insert("y"));
    assert.equal(box.read(copyOf(good)), good);
  }
});

Deno.test("a write is refused if the copy cannot be made", async () => {
  using box = new Sandbox("");
  box.write(FIRST, NAME + ".bak");
  Deno.mkdirSync(box.path(copyOf(FIRST)));
  await box.refuses("insert_cell", { cell_type: "code", source: "x" }, "cannot_keep");
});

testWith(["posix"], "the copy is as private as the notebook, and a backup that is a link is not followed", async () => {
  using box = new Sandbox("");
  box.write(FIRST, "../outside");
  Deno.symlinkSync("../outside", box.path(NAME + ".bak"));
  await box.refuses("undo_edit", { recover: true }, "nothing_to_recover");
  Deno.renameSync(box.path("../outside"), box.path(NAME + ".bak"));
  Deno.chmodSync(box.path(), 0o600);
  await box.call("insert_cell", { cell_type: "code", source: "x" });
  assert.equal(Deno.statSync(box.path(copyOf(FIRST))).mode! & 0o777, 0o600);
});

Deno.test("a backup that is newer than the history is what counts as the last good version", () => {
  using box = new Sandbox("");
  box.cliJson(...insert("known to the history"));
  box.write(LAST, NAME + ".bak");
  box.write("");
  box.cliJson(...insert("x"));
  assert.equal(box.read(copyOf(LAST)), LAST);
});
