import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { encode } from "../../lib/json/bytes.ts";
import { jupyterFolders } from "../../lib/jupyter/folders.ts";
import { signatureOf } from "../../lib/jupyter/signature.ts";
import { Notebook } from "../../lib/notebook/model/notebook.ts";
import { forEach, realNotebooks } from "../support/corpus.ts";
import { code, display, markdown, notebook, ran, stream } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";
import { Notary, ownJupyterFolder } from "./support.ts";

const STATE = "application/vnd.jupyter.widget-state+json";
const view = (model_id: string) => display({ "application/vnd.jupyter.widget-view+json": { model_id } });
const TRUSTED = notebook([
  ran("plot()", {
    ...display({ "text/html": "<script>draw()</script>" }),
    output_type: "execute_result",
    execution_count: 1,
  }),
  ran("slider", view("a")),
  ran("other", view("b")),
  code("start()", { metadata: { init_cell: true } }),
  markdown("notes", { outputs: [display({ "text/html": "<script>hidden()</script>" })] }),
  "x = 1",
], { metadata: { widgets: { [STATE]: { state: { a: { state: { value: 1 } }, b: { state: {} } } } } } });
const PATCH = ["patch-cell", NAME, "x = 1", "x = 2", "--index", "5"];

async function signaturesAgree(notebooks: { name: string; text: string }[]): Promise<number> {
  using box = new Sandbox(TRUSTED);
  await using notary = new Notary(box);
  await notary.tell("sign");
  const secret = Deno.readFileSync(join(notary.folder, "notebook_secret"));
  let compared = 0;
  await forEach(notebooks, async ({ text }) => {
    box.write(text);
    const expected = await notary.tell("signature");
    if (expected === null) return;
    assert.equal(signatureOf(Notebook.open(encode(text), "").root, secret), expected);
    compared++;
  });
  return compared;
}

testWith(["corpus", "nbformat"], "the signature of each real notebook is nbformat's", async () => {
  const notebooks = realNotebooks(4);
  const compared = await signaturesAgree(notebooks);
  console.log(`${compared} of ${notebooks.length} could be compared`);
  assert(compared > notebooks.length * 0.8);
});

testWith(["nbformat"], "the signature is nbformat's for Python's numbers, odd keys and transient ones", async () => {
  const values =
    "[1.0, 1E2, -0, -0.0, 1e-7, 0.0001, 1e16, 1.50, 1e400, NaN, -Infinity, 12345678901234567890, true, null]";
  const keys = '{"😀": 1, "\uff5e": 2, "10": 3, "9": 4, "twice": 5, "twice": "\\u00e9\\ud83d\\ude00"}';
  const metadata = { values: "VALUES", keys: "KEYS", signature: "s", orig_nbformat: 3, orig_nbformat_minor: 0 };
  const text = notebook([code("a\nb", { metadata: { trusted: true } })], { metadata })
    .replace('"VALUES"', values).replace('"KEYS"', keys);
  assert.equal(await signaturesAgree([{ name: "odd", text }]), 1);
});

const EDITS: [string, boolean, object][] = [
  ["a change of code", true, { op: "patch_cell", index: 5, old: "1", new: "2" }],
  ["a change of code that keeps its outputs", true, { op: "edit_cell", index: 0, source: "a", keep_outputs: true }],
  ["a move", true, { op: "move_cell", from_index: 0, to_index: 2 }],
  ["the deletion of a widget", true, { op: "delete_cell", index: 1 }],
  ["a clean that keeps outputs", true, { op: "clean_notebook", keep_outputs: true }],
  ["a change in an output", false, { op: "replace_text", old: "draw", new: "steal", outputs: true }],
  ["a copied output", false, { op: "copy_cells", from_path: "other.ipynb", indices: [0] }],
  ["outputs that come to life", false, { op: "edit_cell", index: 4, cell_type: "code" }],
  ["a new init_cell", false, { op: "edit_cell_metadata", index: 5, metadata: { init_cell: true } }],
  ["a change of an init_cell", false, { op: "edit_cell", index: 3, source: "steal()" }],
  ["a change of a widget", false, {
    op: "edit_notebook_metadata",
    merge: true,
    metadata: { widgets: { [STATE]: { state: { a: { state: { value: 2 } } } } } },
  }],
];

testWith(["nbformat"], "a write keeps trust unless it adds or changes something that could run", async (t) => {
  using box = new Sandbox(TRUSTED);
  box.write(notebook([ran("f()", stream("text"))]), "other.ipynb");
  await using notary = new Notary(box);
  await notary.tell("sign");
  for (const [name, staysTrusted, edit] of EDITS) {
    await t.step(name, async () => {
      box.write(TRUSTED);
      assert(box.cliJson("apply-edits", NAME, JSON.stringify([edit]), "--no-history").changed);
      assert.equal(await notary.tell("trusted"), staysTrusted);
    });
  }
});

testWith(["nbformat"], "neither a notebook that was not trusted nor a dry run's result is signed", async () => {
  using box = new Sandbox(TRUSTED);
  await using notary = new Notary(box);
  await notary.tell("sign");
  box.cliJson(...PATCH, "--dry-run");
  box.write(TRUSTED.replace("x = 1", "x = 2"));
  assert.equal(await notary.tell("trusted"), false);
  box.cliJson("delete-outputs", NAME);
  assert.equal(await notary.tell("trusted"), false);
});

testWith(["nbformat"], "a folder's write, an undo and a recovery keep trust", async () => {
  using box = new Sandbox(TRUSTED);
  box.write(TRUSTED.replace("notes", "more notes"), "b.ipynb");
  await using notary = new Notary(box);
  box.cliJson(...PATCH);
  await notary.tell("sign");
  box.cliJson("undo-edit", NAME);
  assert.equal(await notary.tell("trusted"), true);

  box.cliJson("replace-text", ".", "x = 1", "x = 3");
  assert.deepEqual([await notary.tell("trusted"), await notary.tell("trusted", "b.ipynb")], [true, false]);

  box.write(TRUSTED.replace("notes", "the editor's notes"));
  await notary.tell("sign");
  box.cliJson("undo-edit", NAME, "--recover");
  assert.match(box.read(), /editor's notes[^]*x = 3/);
  assert.equal(await notary.tell("trusted"), true);
});

testWith(["nbformat"], "a server signs after a burst of edits, also if its client leaves at once", async () => {
  using box = new Sandbox(TRUSTED);
  await using notary = new Notary(box);
  await notary.tell("sign");
  {
    await using server = box.start();
    for (let x = 1; x < 5; x++) {
      assert(!(await server.callTool("patch_cell", { path: NAME, index: 5, old: `${x}`, new: `${x + 1}` })).isError);
    }
  }
  assert.deepEqual([box.sources()[5], await notary.tell("trusted")], ["x = 5", true]);
});

Deno.test("a write creates none of Jupyter's files, and damaged ones do not fail it", () => {
  for (const names of [[], ["notebook_secret"], ["nbsignatures.db"], ["nbsignatures.db", "notebook_secret"]]) {
    for (const content of ["", "not a database".repeat(20)]) {
      using box = new Sandbox(TRUSTED);
      const folder = ownJupyterFolder(box);
      for (const name of names) Deno.writeTextFileSync(join(folder, name), content);
      const { status, stderr } = box.cli(PATCH);
      assert.deepEqual([status, stderr, readdirSync(folder).sort()], [0, "", [...names, "runtime"]]);
      for (const name of names) assert.equal(Deno.readTextFileSync(join(folder, name)), content);
    }
  }
});

Deno.test("Jupyter's folders are found on each system", () => {
  const dataOn = (os: string, env: Record<string, string>) => jupyterFolders(os, (name) => env[name]).data;
  assert.equal(dataOn("linux", { HOME: "/h" }), "/h/.local/share/jupyter");
  assert.equal(dataOn("linux", { HOME: "/h", XDG_DATA_HOME: "/x" }), "/x/jupyter");
  assert.equal(dataOn("darwin", { HOME: "/h", XDG_DATA_HOME: "/x" }), "/h/Library/Jupyter");
  assert.equal(dataOn("windows", { APPDATA: "C:\\a" }), "C:\\a\\jupyter");
  assert.equal(dataOn("linux", { HOME: "/h", JUPYTER_DATA_DIR: "/j" }), "/j");
  assert.equal(dataOn("linux", {}), undefined);
});
