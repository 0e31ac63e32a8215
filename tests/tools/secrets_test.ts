/** A secret that a cell has printed can be found and replaced, and what is cleared leaves no copy in the notebook. */
import assert from "node:assert/strict";
import { code, display, markdown, notebook, PNG, ran, stream } from "../support/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";

const KEY = "sk-12345";
const STATE = "application/vnd.jupyter.widget-state+json";
const view = (model_id: string) => display({ "application/vnd.jupyter.widget-view+json": { model_id } });
const widgets = (state: object) => ({ [STATE]: { state, version_major: 2 } });
const printing = (text: string, layout = "layout") => ({
  model_name: "OutputModel",
  state: { layout: `IPY_MODEL_${layout}`, outputs: [stream(text)] },
});

/** A notebook with `text` in every place that stores some. */
function leaking(text: string): string {
  const error = { output_type: "error", ename: "E", evalue: `bad ${text}`, traceback: ["a", `\x1b[31m${text}\x1b[0m`] };
  const rich = display({
    "text/plain": ["one\n", `'${text}'`],
    "text/html": `<a href="/?key=${text}">${text}</a>`,
    "image/svg+xml": [`<svg><text>${text}</text></svg>`],
    "application/json": { auth: [{ model_name: text }], output_type: text },
    "application/javascript": `go("${text}")`,
    "image/png": PNG,
  });
  return notebook([
    ran(`login("${text}")`, stream(`a\nkey=${text}\n`), error, { ...rich, metadata: { filenames: [text] } }),
    markdown("notes", { metadata: { outputs: [stream(text)], note: { deep: text } } }),
    ran("out", view("w")),
  ], { metadata: { papermill: { parameters: { key: text } }, widgets: widgets({ w: printing(text) }) } });
}

Deno.test("with outputs, text is replaced wherever it is stored, and nothing else changes", async () => {
  using box = new Sandbox(leaking(KEY));
  const found = await box.call("search_cells", { query: KEY, outputs: true });
  assert.deepEqual(
    found.matches.filter((match: { key?: string }) => match.key).map((match: never) => [match["index"], match["key"]]),
    [
      [0, "outputs.2.metadata.filenames.0"],
      [1, "metadata.note.deep"],
      [1, "metadata.outputs.0.text"],
      [null, "metadata.papermill.parameters.key"],
      [null, `metadata.widgets.${STATE}.state.w.state.outputs.0.text`],
    ],
  );
  const reply = await box.call("replace_text", { old: KEY, new: "gone", outputs: true });
  assert.equal(box.read(), leaking("gone"));
  assert.deepEqual([reply.replacements, reply.outputs_cleared], [leaking(KEY).split(KEY).length - 1, undefined]);
  assert.equal((await box.call("search_cells", { query: KEY, outputs: true })).total, 0);
});

Deno.test("taking a secret out leaves it in no file beside the notebook, and can be undone", async () => {
  using box = new Sandbox(leaking(KEY), { backup: undefined });
  await box.call("edit_cell", { index: 1, source: "other notes" });
  assert(box.read("a.ipynb.bak").includes(KEY));
  await box.call("replace_text", { old: KEY, new: "gone", outputs: true });
  assert.deepEqual(box.files(), ["a.ipynb"]);
  await box.call("undo_edit", { steps: 2 });
  assert.equal(box.read(), leaking(KEY));
});

Deno.test("without outputs, the error says where the text is", async () => {
  using box = new Sandbox(notebook([ran("f()", stream(KEY))]));
  await box.refuses("replace_text", { old: KEY, new: "" }, "text_not_found", /outputs or metadata.*outputs: true/);
});

Deno.test("picked cells limit the replacement, and a regex and a folder work too", async () => {
  using box = new Sandbox(leaking(KEY));
  await box.call("replace_text", { old: "(sk)-\\d+", new: "$1-x", regex: true, outputs: true, ids: ["c1"] });
  assert.deepEqual(box.data().cells[1], JSON.parse(leaking("sk-x")).cells[1]);
  assert.equal(box.read().split("sk-x").length - 1, 2);
  await box.call("replace_text", { path: ".", old: KEY, new: "sk-x", outputs: true });
  assert.equal(box.read(), leaking("sk-x"));
});

const PIECES: Record<string, [object[], string, string, object[]]> = {
  "cut between outputs": [[stream("a sk-"), stream("123"), stream("45 b")], KEY, "x", [
    stream("a x"),
    stream(""),
    stream(" b"),
  ]],
  "cut by colour codes": [[stream("\x1b[1msk\x1b[0m-12345\x1b[31m!")], KEY, "x", [stream("\x1b[1mx\x1b[0m\x1b[31m!")]],
  "also in a colour code": [[stream("\x1b[31m31")], "31", "x", [stream("\x1b[31mx")]],
  "with its colour code": [[stream("\x1b[31mred")], "\x1b[31m", "", [stream("red")]],
  "overwritten on the screen": [[stream(`${KEY}\rdone`)], KEY, "x", [stream("x\rdone")]],
  "spelt with entities": [
    [display({ "text/html": "<b>a&amp;b&#39;</b>", "text/plain": "a&b'" })],
    "a&b'",
    "<gone>",
    [display({ "text/html": "<b>&lt;gone&gt;</b>", "text/plain": "<gone>" })],
  ],
  "that is markup": [[display({ "text/html": "<hr>" })], "<hr>", "<br>", [display({ "text/html": "<br>" })]],
  "also in base64": [
    [display({ "text/html": `<img src="data:image/png;base64,${PNG}">AAAA`, "image/png": PNG })],
    "AAAA",
    "x",
    [display({ "text/html": `<img src="data:image/png;base64,${PNG}">x`, "image/png": PNG })],
  ],
  "also a word of the format": [[stream("stream stdout")], "st", "x", [stream("xream xdout")]],
};

for (const [name, [before, old, text, after]] of Object.entries(PIECES)) {
  Deno.test(`text ${name} is replaced as a reader would expect`, async () => {
    using box = new Sandbox(notebook([ran("f()", ...before)]));
    await box.call("replace_text", { old, new: text, outputs: true });
    assert.deepEqual(box.data().cells[0].outputs, after);
  });
}

Deno.test("what a search would still find is told", async () => {
  const hidden = ran("g()", display({ "text/html": "<i>sk-</i>12345" }), display({ "application/json": { [KEY]: 1 } }));
  using box = new Sandbox(notebook([ran("f()", stream(KEY)), hidden]));
  const args = { old: KEY, new: "x", outputs: true };
  assert.match((await box.call("replace_text", args)).warnings.join(), /cell 1 still.*delete_outputs/);
  await box.refuses("replace_text", args, "text_not_found", /cell 1 still.*delete_outputs/);
});

const STATES = { a: printing(KEY), b: printing("kept"), layout: { state: {} }, leftover: { state: {} } };
const withWidgets = () =>
  notebook([ran("a", view("a")), ran("b", view("b")), "c"], { metadata: { title: "T", widgets: widgets(STATES) } });

for (const [tool, args] of [["delete_outputs", {}], ["delete_cell", {}], ["edit_cell", { source: "new" }]] as const) {
  Deno.test(`${tool} drops the widget state that only the lost output needed`, async () => {
    using box = new Sandbox(withWidgets());
    await box.call(tool, { ...args, cell_id: "c2" });
    assert.deepEqual(box.data().metadata.widgets, widgets(STATES));
    await box.call(tool, { ...args, cell_id: "c0" });
    assert.deepEqual(Object.keys(box.data().metadata.widgets[STATE].state), ["b", "layout", "leftover"]);
    await box.call(tool, { ...args, cell_id: "c1" });
    assert.deepEqual(box.data().metadata, { title: "T" });
    await box.call("undo_edit", { steps: 2 });
    assert.deepEqual(box.data().metadata.widgets, widgets(STATES));
  });
}

Deno.test("deleting a widget whose model was never saved leaves the widget state alone", async () => {
  for (const shown of [[], [ran("other", view("unsaved too"))]]) {
    for (const metadata of [{ widgets: widgets(STATES) }, { widgets: { state: {}, version: "2.0.10" } }]) {
      using box = new Sandbox(notebook([...shown, "a", ran("b", view("unsaved"))], { metadata }));
      await box.call("delete_cell", { select: "last" });
      assert.equal(box.read(), notebook([...shown, "a"], { metadata }));
    }
  }
});

Deno.test("clearing all outputs also drops widget state that was left over before", async () => {
  using box = new Sandbox(notebook(["a"], { metadata: { widgets: widgets(STATES) } }));
  await box.call("delete_outputs");
  assert.equal(box.read(), notebook(["a"]));
});

Deno.test("clean drops the outputs that a repair moved into metadata, and no key of the user's", async () => {
  const own = markdown("mine", { metadata: { outputs: ["model.pkl"] } });
  const faulty = { outputs: [stream(KEY)], execution_count: 3 };
  using box = new Sandbox(notebook([markdown("a", faulty), { ...own, ...faulty }, code("b", { outputs: KEY })]));
  await box.call("repair_notebook");
  await box.call("clean_notebook", { keep_outputs: true });
  assert.equal(box.read().split(KEY).length - 1, 3);
  await box.call("clean_notebook");
  assert.equal(box.read(), notebook([markdown("a"), own, code("b")]));
});

Deno.test("clean drops all that papermill adds, and how headings were folded, also as a pipe", async () => {
  const record = { papermill: { status: "failed", exception: true, duration: 1 } };
  const banner = markdown("<span>An Exception was encountered</span>", {
    metadata: { tags: ["papermill-error-cell-tag"] },
  });
  const run = notebook([
    banner,
    markdown("# Title", { metadata: { ...record, "jp-MarkdownHeadingCollapsed": true } }),
    code("key = None", { metadata: { ...record, tags: ["parameters"] } }),
    code(`# Parameters\nkey = "${KEY}"`, { metadata: { ...record, tags: ["injected-parameters"] } }),
  ], { minor: 4, metadata: { papermill: { parameters: { key: KEY }, input_path: "/home/me/a.ipynb" } } });
  const cleaned = notebook([markdown("# Title"), code("key = None", { metadata: { tags: ["parameters"] } })], {
    minor: 4,
  });
  using box = new Sandbox(run);
  assert.equal(box.cli(["clean-notebook", "-"], run).stdout, cleaned);
  await box.call("clean_notebook");
  assert.equal(box.read(), cleaned);
});

Deno.test("a secret under a key that the format does not have is found and replaced", async () => {
  const data = JSON.parse(notebook([code("x", { input: [KEY] })]));
  using box = new Sandbox(JSON.stringify({ ...data, widgets: { note: KEY } }));
  assert.equal((await box.call("search_cells", { query: KEY, outputs: true })).total, 2);
  assert.equal((await box.call("replace_text", { old: KEY, new: "x", outputs: true })).replacements, 2);
  assert(!box.read().includes(KEY));
});

Deno.test("a command that is to remove something fails if it skips a notebook", () => {
  using box = new Sandbox(notebook([ran(KEY)]));
  box.write(`{"cells": ["${KEY}"`, "cut.ipynb");
  assert.equal(box.cli(["replace-text", ".", "x", "y"]).status, 0);
  assert.equal(box.cli(["replace-text", ".", KEY, "y", "--outputs"]).status, 1);
  assert.equal(box.cli(["delete-outputs", "."]).status, 1);
  assert(!box.read().includes(KEY));
});
