/** A write to a folder or a pair is made whole or not at all, whatever comes in between. */
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeEachOperation } from "../support/disk_events.ts";
import { programWith } from "../support/disk_fault.ts";
import { display, notebook, PNG, ran } from "../support/fixtures.ts";
import { callLine } from "../support/line_process.ts";
import { testWith } from "../support/needs.ts";
import { NAME, PROGRAM, Sandbox } from "../support/sandbox.ts";

const PYTHON = { language_info: { name: "python" } };
const JUPYTEXT = { jupytext: { formats: "ipynb,py:percent", notebook_metadata_filter: "-all" } };
const using = (name: string, metadata = {}) => notebook([`import ${name}`], { metadata });
const [OLD, NEW] = [using("old"), using("new")];
const REPLACE = { path: "d", old: "old", new: "new" };
const namesOf = (count: number) =>
  Array.from({ length: count }, (_, at) => join("d", `${String(at).padStart(3, "0")}.ipynb`));
const THREE = namesOf(3);

function folderOf(names: string[]): Sandbox {
  const box = new Sandbox();
  for (const name of names) box.write(OLD, name);
  return box;
}

const versionsIn = (box: Sandbox, names: string[]) => [...new Set(names.map((name) => box.read(name)))];
const hiddenIn = (box: Sandbox) => readdirSync(box.path("d")).filter((name) => name.startsWith("."));

Deno.test("a folder's write that is cancelled writes nothing before its first swap, and is finished after it", async () => {
  const names = namesOf(200);
  for (const isLate of [false, true]) {
    using box = folderOf(names);
    {
      await using server = box.start();
      server.send(callLine(7, "replace_text", REPLACE));
      while (isLate ? box.read(names[0]) === OLD : hiddenIn(box).length === 0) await sleep(1);
      server.send(JSON.stringify({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 7 } }));
    }
    assert.deepEqual([versionsIn(box, names), hiddenIn(box)], [[isLate ? NEW : OLD], []]);
  }
});

Deno.test("a save during a folder's write stays, the other files are put back, and no step is left", async () => {
  using box = folderOf(THREE);
  const saved = using("abc");
  {
    using _editor = beforeEachOperation((operation) => {
      if (/^renameSync .*001\.ipynb\.nb-edit-new/.test(operation)) box.write(saved, THREE[2]);
    });
    await assert.rejects(box.call("replace_text", REPLACE), { code: "changed_on_disk" });
  }
  assert.deepEqual([THREE.map((name) => box.read(name)), hiddenIn(box)], [[OLD, OLD, saved], []]);
  for (const path of ["d", THREE[0]]) await box.refuses("undo_edit", { path }, "nothing_to_undo");
});

Deno.test("after 51 later writes to one notebook, a folder's undo takes back neither the others nor an older write", async () => {
  using box = folderOf(THREE);
  box.write(using("other"), "d/other.ipynb");
  await box.call("replace_text", { path: "d", old: "other", new: "another" });
  for (const isAlone of [false, true]) {
    await box.call("replace_text", isAlone ? { path: "d", old: "n = 51", new: "n = 0" } : REPLACE);
    for (let n = 1; n <= 51; n++) await box.call("edit_cell", { path: THREE[1], index: 0, source: `n = ${n}` });
    await assert.rejects(box.call("undo_edit", { path: "d" }), { code: "changed_on_disk", message: /001\.ipynb/ });
    assert.deepEqual([box.read(THREE[0]), box.read("d/other.ipynb")], [NEW, using("another")]);
  }
});

Deno.test("after an edit of one notebook, a folder's redo is made in none, and a later write can be redone", async () => {
  using box = folderOf(THREE);
  await box.call("replace_text", REPLACE);
  await box.call("undo_edit", { path: "d" });
  await box.call("edit_cell", { path: THREE[1], index: 0, source: "import mine" });
  await assert.rejects(box.call("undo_edit", { path: "d", redo: true }), { code: "changed_on_disk", message: /001/ });
  assert.deepEqual(THREE.map((name) => box.read(name)), [OLD, using("mine"), OLD]);

  await box.call("replace_text", { path: "d", old: "mine", new: "yours" });
  await box.call("undo_edit", { path: "d" });
  await box.call("undo_edit", { path: "d", redo: true });
  assert.deepEqual(THREE.map((name) => box.read(name)), [OLD, using("yours"), OLD]);
});

function withPairs(): Sandbox {
  const box = new Sandbox();
  for (const name of ["a", "b"]) {
    box.write(using("old", JUPYTEXT), `d/${name}.ipynb`);
    box.write("# %%\nimport old\n", `d/${name}.py`);
  }
  return box;
}

const importsIn = (box: Sandbox) =>
  ["a.ipynb", "a.py", "b.ipynb", "b.py"].map((name) => /import (\w+)/.exec(box.read(`d/${name}`))![1]).join();

testWith(["posix"], "an undo that is killed between a notebook and its script is finished by the next one", () => {
  for (
    const [path, script, halfway, end] of [
      ["d", "a", "old,new,new,new", "old,old,old,old"],
      ["d", "b", "old,old,old,new", "old,old,old,old"],
      ["d/a.ipynb", "a", "old,new,new,new", "old,old,new,new"],
    ]
  ) {
    using box = withPairs();
    box.cliJson("replace-text", "d", "old", "new");
    const dying = programWith({ matching: `^renameSync .*${script}\\.py$` });
    assert.deepEqual([box.cli(["undo-edit", path!], "", dying).status, importsIn(box)], [null, halfway]);
    box.cliJson("undo-edit", path!);
    assert.deepEqual([importsIn(box), hiddenIn(box)], [end, []]);
    box.cliJson("undo-edit", path!, "--redo");
    assert.equal(importsIn(box), "new,new,new,new");
  }
});

Deno.test("two servers that write one folder at once take turns, and both writes can be undone", async () => {
  const names = namesOf(40);
  using box = folderOf(names);
  await using first = box.start();
  await using second = box.start();
  await Promise.all([first, second].map((server) => server.callTool("list_cells", { path: "d" })));
  const append = (source: string) => ({ path: "d", edits: [{ op: "insert_cell", cell_type: "raw", source }] });
  const replies = await Promise.all([
    first.callTool("apply_edits", append("1")),
    second.callTool("apply_edits", append("2")),
  ]);
  assert.deepEqual(replies.map(({ content }) => JSON.parse(content[0].text).count), [40, 40]);
  assert.equal(new Set(names.map((name) => box.sources(name).join())).size, 1);
  const undos = await Promise.all([first, second].map((server) => server.callTool("undo_edit", { path: "d" })));
  assert.deepEqual(undos.map(({ content }) => JSON.parse(content[0].text).count), [40, 40]);
  assert.deepEqual(versionsIn(box, names), [OLD]);
});

testWith(["posix"], "a folder's write needs no more open files than one notebook's", () => {
  const names = namesOf(150);
  using box = folderOf(names);
  const limited = ["sh", "-c", 'ulimit -n 100; exec "$@"', "sh", ...PROGRAM];
  assert.equal(box.cli(["replace-text", "d", "old", "new"], "", limited).status, 0);
  assert.deepEqual(versionsIn(box, names), [NEW]);
});

testWith(["mount"], "a disk that fills during an export, a pair's edit or a folder's changes nothing", () => {
  const filler = "x".repeat(150_000);
  const plots = [1, 2, 3].map(() => display({ "image/png": btoa(atob(PNG) + filler) }));
  const writes: [Record<string, string>, string[]][] = [
    [{ [NAME]: notebook([ran("plot()", ...plots)]) }, ["export-notebook", NAME, "plots/new"]],
    [
      {
        [NAME]: notebook([`old = '${filler}${filler.slice(70_000)}'`], { metadata: JUPYTEXT }),
        "a.py": `# %%\nold = '${filler}${filler.slice(70_000)}'\n`,
      },
      ["replace-text", NAME, "old", "new"],
    ],
    [Object.fromEntries(namesOf(4).map((name) => [name, notebook(["old", filler])])), [
      "replace-text",
      "d",
      "old",
      "new",
    ]],
  ];
  for (const [files, command] of writes) {
    using box = new Sandbox();
    for (const [name, text] of Object.entries(files)) box.write(text, name);
    const listing = () => readdirSync(box.folder, { recursive: true }).sort();
    const before = listing();
    Deno.mkdirSync(join(box.home, "disk"));
    // The small disk ends with the process, so what it holds is copied back first.
    const script = `mount -t tmpfs -o size=850k none ../disk && cp -r * ../disk && cd ../disk || exit 9
      "$@"; status=$?; rm -r ../work/*; cp -a . ../work; exit $status`;
    const { status, stderr } = box.cli(command, "", [
      "unshare",
      "--map-root-user",
      "--mount",
      "sh",
      "-c",
      script,
      "sh",
      ...PROGRAM,
    ]);
    assert(status === 1 && /^.*Nothing was written.*\[disk_full\]\n$/.test(stderr), stderr);
    assert.deepEqual(listing(), before);
    for (const [name, text] of Object.entries(files)) assert(box.read(name) === text, name);
  }
});

Deno.test("a dry run shows the script too, in a folder's undo and in a step that changed nothing else", async () => {
  using box = withPairs();
  await box.call("replace_text", REPLACE);
  const { diff, notebooks } = await box.call("undo_edit", { path: "d", dry_run: true });
  assert.equal(notebooks[1].paired, join("d", "b.py"));
  assert.match(diff, /=== d.a\.ipynb\n[^=]*\+import old\n=== d.a\.py\n[^=]*\+import old\n[^]*=== d.b\.py/);

  box.write("# %%\nimport by_hand\n", "d/a.py");
  await box.call("repair_notebook", { path: "d/a.ipynb", pair: "notebook" });
  assert.match(
    (await box.call("undo_edit", { path: "d/a.ipynb", dry_run: true })).diff,
    /^=== d.a\.py\n[^]*\+import by_hand/,
  );
});

Deno.test("a folder's write and an undo say what they break, by notebook, as an edit does", async () => {
  using box = new Sandbox();
  box.write(notebook([ran("import os"), ran("print(os.sep)")], { metadata: PYTHON }), "d/uses.ipynb");
  box.write(notebook([ran("import os"), ran("print(1)")], { metadata: PYTHON }), "d/idle.ipynb");
  const { warnings, notebooks } = await box.call("replace_text", { path: "d", old: "import os", new: "pass" });
  assert.match(warnings.join("\n"), /^d.uses\.ipynb: .*`os`[^\n]*$/);
  assert.deepEqual(notebooks.map(({ stale }: { stale?: number[] }) => stale), [undefined, [1]]);

  await box.call("replace_text", { path: "d", old: "pass", new: "import os" });
  assert.match(
    (await box.call("undo_edit", { path: "d", dry_run: true })).warnings.join("\n"),
    /^d.uses\.ipynb: .*`os`/,
  );
  const undone = await box.call("undo_edit", { path: "d/uses.ipynb" });
  assert.match(undone.warnings.join(), /`os`/);
  assert.equal(undone.stale, undefined);
});
