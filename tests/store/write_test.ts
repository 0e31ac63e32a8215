import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { notebook } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

const [OLD, NEW] = [notebook(["old"]), notebook(["new"])];
const EDIT = { index: 0, source: "new" };
const BAK = NAME + ".bak";

Deno.test("a write leaves one backup with the previous bytes, and nothing else", async () => {
  using box = new Sandbox(OLD);
  await box.call("edit_cell", EDIT);
  await box.call("edit_cell", { index: 0, source: "newest" });
  assert.deepEqual([box.files(), box.read(BAK)], [[NAME, BAK], NEW]);
});

Deno.test("backup, history and writing can each be switched off", async () => {
  using box = new Sandbox(OLD, { backup: false, history: false });
  await box.call("edit_cell", EDIT);
  assert.deepEqual(box.files(), [NAME]);
  await box.refuses("undo_edit", {}, "no_history");
  using guarded = new Sandbox(OLD, { readOnly: true });
  await guarded.refuses("edit_cell", EDIT, "read_only");
});

Deno.test("a blank file is an empty notebook, and never replaces the backup", async () => {
  using box = new Sandbox(" \n");
  box.write(OLD, BAK);
  assert.deepEqual(await box.call("list_cells"), []);
  assert.match((await box.call("insert_cell", { cell_type: "code", source: "x" })).warnings[0], /a\.ipynb\.bak/);
  assert.deepEqual([box.sources(), box.read(BAK)], [["x"], OLD]);
});

Deno.test("a path may be a file URI, and may be long or not ASCII", async () => {
  const name = `数据 %41 ${"n".repeat(225)}.ipynb`;
  using box = new Sandbox();
  box.write(OLD, name);
  await box.call("edit_cell", { ...EDIT, path: pathToFileURL(box.path(name)).href });
  assert.deepEqual([box.read(name), box.files().length], [NEW, 2]);
  await box.refuses("edit_cell", EDIT, "not_found", /not found.*create_notebook/);
  await box.refuses("edit_cell", { ...EDIT, path: "." }, "not_a_file", /folder/);
});

Deno.test("a read-only file is refused", async () => {
  using box = new Sandbox(OLD);
  Deno.chmodSync(box.path(), 0o444);
  await assert.rejects(box.call("edit_cell", EDIT), { code: /read_only_file|permission_denied/ });
  assert.deepEqual([box.files(), box.read()], [[NAME], OLD]);
  Deno.chmodSync(box.path(), 0o644);
});

testWith(["posix"], "the mode is kept, and the backup is no more open", async () => {
  using box = new Sandbox(OLD);
  for (const [mode, ofBackup] of [[0o600, 0o600], [0o755, 0o755], [0o775, 0o644], [0o640, 0o600]] as const) {
    Deno.chmodSync(box.path(), mode);
    await box.call("edit_cell", { index: 0, source: `${mode}` });
    assert.deepEqual([NAME, BAK].map((name) => Deno.statSync(box.path(name)).mode! & 0o777), [mode, ofBackup]);
  }
});

testWith(["root"], "the owner is kept", async () => {
  using box = new Sandbox(OLD);
  Deno.chownSync(box.path(), 1234, 4321);
  await box.call("edit_cell", EDIT);
  const { uid, gid } = Deno.statSync(box.path());
  assert.deepEqual([uid, gid], [1234, 4321]);
});

testWith(["posix"], "a link to the notebook is followed, and a link at one of our own names is not", async () => {
  using box = new Sandbox(OLD);
  box.write("precious", "victim");
  Deno.symlinkSync(NAME, box.path("link.ipynb"));
  for (const name of [BAK, `.${NAME}.lock`, `.${NAME}.nb-edit-new`, `.${NAME}.nb-edit-old`]) {
    Deno.symlinkSync("victim", box.path(name));
  }
  await box.call("edit_cell", { ...EDIT, path: "link.ipynb" });
  assert(Deno.lstatSync(box.path("link.ipynb")).isSymlink);
  assert.deepEqual([box.read(), box.read(BAK), box.read("victim")], [NEW, OLD, "precious"]);
  assert.deepEqual(box.files(), [NAME, BAK, "link.ipynb", "victim"]);
});

testWith(["posix"], "the backup shares no file with a hard link", async () => {
  using box = new Sandbox(OLD);
  Deno.linkSync(box.path(), box.path("twin.ipynb"));
  await box.call("edit_cell", EDIT);
  box.write("overwritten in place", "twin.ipynb");
  assert.equal(box.read(BAK), OLD);
});

testWith(["posix"], "no path leads out of the root", async () => {
  using box = new Sandbox(OLD);
  const outside = box.folder + "-sibling.ipynb";
  Deno.writeTextFileSync(outside, OLD);
  Deno.symlinkSync(outside, box.path("link.ipynb"));
  Deno.symlinkSync(outside, box.path(BAK));
  Deno.symlinkSync(box.home, box.path("up"));
  for (const path of [outside, "../work-sibling.ipynb", "link.ipynb"]) {
    await box.refuses("edit_cell", { ...EDIT, path }, "outside_root");
    await box.refuses("diff_notebook", { other: path }, "outside_root");
  }
  await box.refuses("diff_notebook", {}, "outside_root");
  await box.refuses("create_notebook", { path: join("up", "new.ipynb") }, "outside_root");
});

Deno.test("a name that lacks its extension is told so", async () => {
  using box = new Sandbox(notebook(["a"]));
  await box.refuses("list_cells", { path: "a" }, "not_found", /Add \.ipynb/);
});
