/** The ways in which a twin could go stale in silence. jupytext's next sync is the judge. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { code, notebook, ran } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";
import { makeNewer } from "./pairs.ts";
import { Jupytext } from "./support.ts";

const KERNEL = { kernelspec: { name: "python3", display_name: "Python 3", language: "python" } };
const TREES = "notebooks///ipynb,scripts///py:percent";
const paired = (formats: string, cells = [ran("x = 1"), ran("y = 1")]) =>
  notebook(cells, { metadata: { ...KERNEL, ...formats && { jupytext: { formats } } } });

/** A sync takes the newer file, so the notebook's edit survives this one only if the twin has it. */
async function syncFrom(box: Sandbox, jupytext: Jupytext, twin: string, path = NAME): Promise<void> {
  makeNewer(box, twin, path);
  await jupytext.must("run", "--sync", box.path(path));
}

testWith(["nbformat", "posix"], "a pair is found by the path as given, where notebooks/ is a link", async () => {
  await using jupytext = new Jupytext();
  for (const isInConfig of [false, true]) {
    using box = new Sandbox();
    const path = "notebooks/a.ipynb";
    box.write(paired(isInConfig ? "" : TREES), "disk/kept/a.ipynb");
    if (isInConfig) box.write(`formats = "${TREES}"`, "jupytext.toml");
    Deno.symlinkSync("disk/kept", box.path("notebooks"));
    await jupytext.must("run", "--sync", box.path(path));

    const reply = await box.call("edit_cell", { path, index: 0, source: "x = 2" });
    assert.deepEqual([reply.paired, reply.warnings], ["scripts/a.py", undefined]);
    await box.call("replace_text", { path: "notebooks", old: "y = 1", new: "y = 2" });
    await box.call("edit_cell", { path, index: 0, source: "x = 3" });
    await box.call("undo_edit", { path });
    await syncFrom(box, jupytext, "scripts/a.py", path);
    assert.deepEqual(box.sources(path), ["x = 2", "y = 2"]);

    box.write(box.read("scripts/a.py").replace("x = 2", "x = 4"), "scripts/a.py");
    assert.match((await box.call("notebook_rev", { path })).warnings.join(), /differ, first at cell 0/);
  }
});

testWith(["nbformat", "posix"], "a link to a paired notebook still keeps the script beside the real one", async () => {
  await using jupytext = new Jupytext();
  using box = new Sandbox(paired("ipynb,py:percent"));
  await jupytext.must("run", "--sync", box.path());
  Deno.symlinkSync(NAME, box.path("link.ipynb"));
  assert.equal((await box.call("edit_cell", { path: "link.ipynb", index: 0, source: "x = 2" })).paired, "a.py");
  await syncFrom(box, jupytext, "a.py");
  assert.deepEqual(box.sources(), ["x = 2", "y = 1"]);
});

testWith(["nbformat"], "a config above the root is read, and nothing outside the root is written", async () => {
  await using jupytext = new Jupytext();
  using box = new Sandbox(paired(""));
  const config = join(box.home, "jupytext.toml");
  Deno.writeTextFileSync(config, 'formats = "ipynb,py:percent"');
  await jupytext.must("run", "--sync", box.path());
  assert.equal((await box.call("edit_cell", { index: 0, source: "x = 2" })).paired, "a.py");
  await syncFrom(box, jupytext, "a.py");
  assert.deepEqual(box.sources(), ["x = 2", "y = 1"]);

  Deno.writeTextFileSync(config, 'formats = "work///ipynb,scripts///py:percent"');
  await jupytext.must("run", "--sync", box.path());
  const outside = Deno.readTextFileSync(join(box.home, "scripts", "a.py"));
  assert.match((await box.call("edit_cell", { index: 0, source: "x = 3" })).warnings.join(), /outside the allowed/);
  assert.equal(Deno.readTextFileSync(join(box.home, "scripts", "a.py")), outside);
});

Deno.test("a config that cannot be read is not quoted", async () => {
  for (const name of ["jupytext.toml", "jupytext.json", "jupytext.yml"]) {
    using box = new Sandbox(paired(""));
    Deno.writeTextFileSync(join(box.home, name), "hunter2: [hunter2: *hunter2");
    const { warnings } = await box.call("edit_cell", { index: 0, source: "x = 2" });
    assert.match(warnings.join(), /^(?![^]*hunter2).*cannot be used/);
  }
});

testWith(
  ["nbformat"],
  "an edit of sources waits for a sync while a twin that is not kept in step is newer",
  async () => {
    await using jupytext = new Jupytext();
    const cases = [["md", "a.md"], ["md:myst", "a.md"], ["py:light", "a.py"], ["py:percent,md", "a.md"]] as const;
    for (const [formats, twin] of cases) {
      using box = new Sandbox(paired(`ipynb,${formats}`));
      // Without the flag, a slow sync would itself leave the twin over a second newer.
      const sync = () => jupytext.must("run", "--sync", "--use-source-timestamp", box.path());
      await sync();
      await box.call("edit_cell", { index: 0, source: "x = 2" });
      await sync();

      box.write(box.read(twin).replace("y = 1", "y = 2"), twin);
      if (formats.includes(",")) makeNewer(box, twin, "a.py");
      makeNewer(box, twin, NAME);
      await box.refuses("edit_cell", { index: 0, source: "x = 3" }, "pair_changed", /newer.*jupytext --sync/);
      await box.refuses("move_cell", { from_index: 0, to_index: 1 }, "pair_changed");
      assert.deepEqual((await box.call("replace_text", { path: ".", old: "x", new: "z" })).skipped.length, 1);
      // These change no source, and leave the twin the newer file.
      await box.call("delete_outputs", { index: 1 });
      await box.call("tag_cells", { index: 0, add: ["t"] });

      await sync();
      assert.deepEqual(box.sources(), ["x = 2", "y = 2"], formats);
      await box.call("edit_cell", { index: 0, source: "x = 3" });
      await sync();
      assert.deepEqual(box.sources(), ["x = 3", "y = 2"], formats);
    }
  },
);

testWith(["nbformat"], "the sync that is advised lifts the refusal, even where the twin was only touched", async () => {
  await using jupytext = new Jupytext();
  using box = new Sandbox(paired("ipynb,md"));
  await jupytext.must("run", "--sync", box.path());
  makeNewer(box, "a.md", NAME);
  const { message } = await box.call("edit_cell", { index: 0, source: "x = 2" }).catch((error) => error);
  await jupytext.must("run", ...message.split("Sync first: jupytext ")[1].replaceAll("'", "").split(" "));
  assert.equal((await box.call("edit_cell", { index: 0, source: "x = 2" })).changed, true);
});

testWith(["nbformat"], "custom_language_magics in the config is honoured", async () => {
  await using jupytext = new Jupytext();
  using box = new Sandbox(paired("", [code("%%jsx\n<b>Hi</b>"), code("y = 1")]));
  // In a script jupytext treats the two options alike, and only the older is known to every version of the judge.
  box.write('formats = "ipynb,py:percent"\ncustom_cell_magics = "tsx,jsx"', "jupytext.toml");
  await jupytext.must("run", "--sync", box.path());
  assert.match(box.read("a.py"), /# %% language="jsx"\n# <b>Hi/);
  const config = box.read("jupytext.toml");
  box.write(config.replace("custom_cell", "custom_language"), "jupytext.toml");
  box.write(box.read("a.py").replace(/.*custom_cell_magics.*\n/, ""), "a.py");
  box.write(paired("", [code("%%jsx\n<b>Hi</b>"), code("y = 1")]));

  const { paired: script, warnings } = await box.call("patch_cell", { index: 0, old: "Hi", new: "Ho" });
  assert.deepEqual([script, warnings], ["a.py", undefined]);
  box.write(config, "jupytext.toml");
  await syncFrom(box, jupytext, "a.py");
  assert.deepEqual(box.sources(), ["%%jsx\n<b>Ho</b>", "y = 1"]);
});

Deno.test("a server without roots exports a notebook's own pair anywhere, but no other script", async () => {
  using box = new Sandbox(paired("ipynb,py:percent"), { roots: [], isServer: true });
  await box.refuses("export_notebook", { path: box.path(), to: box.path("b.py") }, "outside_root");
  await box.call("export_notebook", { path: box.path(), to: box.path("a.py") });
  await box.call("edit_cell", { path: box.path(), index: 0, source: "x = 2" });
  assert.match(box.read("a.py"), /x = 2/);
});
