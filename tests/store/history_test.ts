import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Content } from "../../lib/base/content.ts";
import { History } from "../../lib/store/history/history.ts";
import { Snapshot } from "../../lib/store/snapshot.ts";
import { stateFolder } from "../../lib/store/state_folder.ts";
import { headerIfReadable } from "../../lib/store/history/step_file.ts";
import { display, notebook, ran } from "../support/fixtures.ts";
import { IS_WINDOWS } from "../support/places.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");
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

Deno.test("undo never discards someone else's work", async () => {
  using box = new Sandbox(notebook(["a"]));
  await box.call("edit_cell", { index: 0, source: "b" });
  box.write(notebook(["b", "theirs"]));
  await box.refuses("undo_edit", {}, "changed_on_disk", /someone else/);
  await box.call("edit_cell", { index: 0, source: "c" });
  await box.refuses("undo_edit", { steps: 2 }, "changed_on_disk", /steps: 1/);
  await box.call("undo_edit");
  assert.deepEqual(box.sources(), ["b", "theirs"]);
});

Deno.test("a step is private, and stores the change rather than a copy", () => {
  using box = new Sandbox(notebook(["a", ran("plot()", display({ "image/png": "A".repeat(1e6) }))]));
  box.cliJson("move-cell", NAME, "0", "--from-index", "1");
  const { size, mode } = Deno.statSync(stepsIn(box.env.NB_EDIT_STATE_DIR!)[0]!);
  assert(size < 1000);
  if (!IS_WINDOWS) assert.deepEqual([mode! & 0o77, Deno.statSync(box.env.NB_EDIT_STATE_DIR!).mode! & 0o77], [0, 0]);
});

Deno.test("a history that is damaged or cannot be written never fails an edit", () => {
  using box = new Sandbox(notebook(["a"]));
  box.cliJson("edit-cell", NAME, "b", "--index", "0");
  const [step] = stepsIn(box.env.NB_EDIT_STATE_DIR!);
  Deno.writeTextFileSync(step!, Deno.readTextFileSync(step!).replace('"a"', '"z"'));
  assert.match(box.cli(["undo-edit", NAME]).stderr, /Undo is unavailable.*history_damaged/);
  box.cliJson("edit-cell", NAME, "c", "--index", "0");
  box.cliJson("undo-edit", NAME);
  assert.deepEqual(box.sources(), ["b"]);

  box.env.NB_EDIT_STATE_DIR = box.path(NAME + ".bak");
  assert.match(box.cliJson("edit-cell", NAME, "d", "--index", "0").warnings[0], /undo is unavailable/);
  assert.deepEqual(box.sources(), ["d"]);
});

Deno.test("a step holds its batch and a companion's change, and its cost is known beforehand", () => {
  using box = new Sandbox("old notebook");
  box.write("old script", "a.py");
  const state = join(box.home, "state");
  const history = new History(state, box.path());
  const read = (name: string) => Snapshot.read(box.path(name));
  const contentOf = (text: string) => Content.of(new TextEncoder().encode(text));
  const textOf = (content: Content) => new TextDecoder().decode(content.joined());
  const [next, script] = ["new notebook", "new script".repeat(1000)];
  const extras = { summary: "edit", batch: "b1", companion: { old: read("a.py"), content: contentOf(script) } };
  assert.equal(history.diskCostOf(read(NAME), contentOf(next), extras), 4 * 4096);
  history.begin(read(NAME), contentOf(next), sha256(next), extras).conclude("written");
  box.write(next);
  box.write("by hand", "a.py");
  assert.throws(() => history.plan(read(NAME), 1, false), { code: "pair_changed", message: /a\.py/ });

  box.write(script, "a.py");
  const batches = (which: "done" | "undone") => history.steps()[which].map(({ path }) => headerIfReadable(path)?.batch);
  assert.deepEqual([batches("done"), batches("undone")], [["b1"], []]);
  assert.deepEqual(history.companionPaths(1, { redo: false }), [box.path("a.py")]);
  const { content, companions, begin } = history.plan(read(NAME), 1, false);
  assert.deepEqual([textOf(content), textOf(companions[0]!.content)], ["old notebook", "old script"]);
  begin()("written");
  assert.deepEqual([batches("done"), batches("undone")], [[], ["b1"]]);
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
    const { path } = new History(stateFolder(), box.path()).steps().done[0]!;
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
