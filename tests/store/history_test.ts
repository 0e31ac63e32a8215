import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { History } from "../../lib/store/history/history.ts";
import { historyRoot, stepFolderOf } from "../../lib/store/history/step_folder.ts";
import { stateFolder } from "../../lib/store/state_folder.ts";
import { display, notebook, ran } from "../support/fixtures.ts";
import { IS_WINDOWS } from "../support/places.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

const stepsIn = (state: string) =>
  (readdirSync(state, { recursive: true }) as string[]).filter((name) => /done$/.test(name)).map((name) =>
    join(state, name)
  );

Deno.test("delete, delete, undo twice gives the original bytes, and redo goes forward again", async () => {
  const text = notebook([ran("A"), ran("B")]);
  using box = new Sandbox(text);
  await box.refuses("undo_edit", {}, "nothing_to_undo");
  for (const cell_id of ["c0", "c1"]) await box.call("delete_cell", { cell_id });
  for (let step = 0; step < 2; step++) await box.call("undo_edit");
  assert.equal(box.read(), text);
  await box.call("undo_edit", { redo: true });
  assert.deepEqual(box.sources(), ["B"]);
  await box.call("edit_cell", { index: 0, source: "new" });
  await box.refuses("undo_edit", { redo: true }, "nothing_to_redo");
});

Deno.test("the history holds 50 steps", async () => {
  using box = new Sandbox(notebook(["0"]));
  for (let step = 1; step <= 52; step++) await box.call("edit_cell", { index: 0, source: `${step}` });
  const { steps, warnings } = await box.call("undo_edit", { steps: 99 });
  assert.deepEqual([steps, box.sources(), warnings.length], [50, ["2"], 1]);
  await box.call("undo_edit", { steps: 50, redo: true });
  assert.deepEqual(box.sources(), ["52"]);
});

Deno.test("a step is private, and stores the change rather than a copy", () => {
  using box = new Sandbox(notebook(["a", ran("plot()", display({ "image/png": "A".repeat(1e6) }))]));
  box.cliJson("move-cell", NAME, "0", "--from-index", "1");
  const { size, mode } = Deno.statSync(stepsIn(box.env.NB_EDIT_STATE_DIR!)[0]!);
  assert(size < 1000);
  if (!IS_WINDOWS) assert.deepEqual([mode! & 0o77, Deno.statSync(box.env.NB_EDIT_STATE_DIR!).mode! & 0o77], [0, 0]);
});

Deno.test("a history that is damaged never fails an edit", () => {
  using box = new Sandbox(notebook(["a"]));
  box.cliJson("edit-cell", NAME, "b", "--index", "0");
  const [step] = stepsIn(box.env.NB_EDIT_STATE_DIR!);
  Deno.writeTextFileSync(step!, Deno.readTextFileSync(step!).replace('"a"', '"z"'));
  Deno.removeSync(box.path(NAME + ".bak"));
  assert.match(box.cli(["undo-edit", NAME]).stderr, /Undo is unavailable.*history_damaged/);
  box.cliJson("edit-cell", NAME, "c", "--index", "0");
  box.cliJson("undo-edit", NAME);
  assert.deepEqual(box.sources(), ["b"]);
});

Deno.test("a step that a crash left under way counts only if the notebook was replaced", async () => {
  for (
    const [state, isReplaced, steps] of [["doing", true, 2], ["doing", false, 1], ["undoing", true, 1], [
      "undoing",
      false,
      2,
    ]] as const
  ) {
    using box = new Sandbox(notebook(["0"]));
    for (const source of ["1", "2"]) await box.call("edit_cell", { index: 0, source });
    const { path } = new History(stepFolderOf(historyRoot(stateFolder()), box.path())).done[0]!;
    Deno.renameSync(path, path.replace(/done$/, state));
    if (isReplaced === (state === "undoing")) box.write(notebook(["1"]));
    assert.doesNotMatch(await box.text("list_cells"), /overwritten/);
    assert.equal((await box.call("undo_edit", { steps: 9 })).steps, steps);
    assert.deepEqual(box.sources(), ["0"]);
  }
});

Deno.test("a running server notices an overwrite that restores the bytes which it last read", async () => {
  using box = new Sandbox(notebook(["a"]));
  await using server = box.start();
  const outline = async () => JSON.stringify(await server.callTool("list_cells", { path: NAME }));
  assert.doesNotMatch(await outline(), /overwritten/);
  box.cliJson("edit-cell", NAME, "b", "--index", "0");
  box.write(notebook(["a"]));
  assert.match(await outline(), /overwritten/);
});
