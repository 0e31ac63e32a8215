/** Pairs that the real jupytext makes and syncs. */
import assert from "node:assert/strict";
import { forEach } from "../support/corpus.ts";
import { notebook } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { IS_SOAK } from "../support/random.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";
import { KERNEL } from "./awkward.ts";
import { CELLS } from "./pairs.ts";
import { changedLines, Jupytext, scriptableNotebooks } from "./support.ts";

interface Declaration {
  readonly metadata?: object;
  readonly config?: readonly [string, string];
  readonly path?: string;
  readonly script?: string;
}

const PLAIN = "ipynb,py:percent";
const TREES = { path: "notebooks/deep/a.ipynb", script: "scripts/deep/a.py" };
const toml = (formats: string) => ["jupytext.toml", `formats = ${formats}\n`] as const;

const DECLARATIONS: Declaration[] = [
  { metadata: { jupytext: { formats: PLAIN } } },
  { metadata: { jupytext_formats: PLAIN } },
  { metadata: { jupytext: { formats: "ipynb,py" } } },
  { metadata: { jupytext: { formats: "auto:percent,ipynb" } } },
  { metadata: { jupytext: { formats: "ipynb,py:hydrogen" } } },
  { metadata: { jupytext: { formats: "ipynb,md,.pct.py:percent" } }, script: "a.pct.py" },
  {
    metadata: { jupytext: { formats: "nb//ipynb,src/code_/py:percent" } },
    path: "nb/a.ipynb",
    script: "src/code_a.py",
  },
  { metadata: { jupytext: { formats: "ipynb,../src//py:percent" } }, path: "nb/a.ipynb", script: "src/a.py" },
  { metadata: { jupytext: { formats: PLAIN, notebook_metadata_filter: "-all", cell_markers: '"""' } } },
  ...["jupytext", ".jupytext", "jupytext.toml", ".jupytext.toml"].map((name) => ({
    config: [name, `formats = "${PLAIN}"`] as const,
  })),
  ...["jupytext.yml", ".jupytext.yml", "jupytext.yaml", ".jupytext.yaml"].map((name) => ({
    config: [name, `formats: ${PLAIN}`] as const,
  })),
  ...["jupytext.json", ".jupytext.json"].map((name) => ({ config: [name, `{"formats": "${PLAIN}"}`] as const })),
  { config: ["pyproject.toml", `[tool.jupytext]\nformats = "${PLAIN}"`], path: "in/a.ipynb", script: "in/a.py" },
  { config: ["jupytext.toml", `default_jupytext_formats = "${PLAIN}"\nnotebook_metadata_filter = "-all"`] },
  { config: toml(`"docs///ipynb,docs///md;${PLAIN}"`) },
  { config: toml(`["docs///ipynb,docs///md", "${PLAIN}"]`) },
  { config: toml('"notebooks///ipynb,scripts///py:percent"'), ...TREES },
  { config: toml('{ "notebooks/" = "ipynb", "scripts" = "py:percent" }'), ...TREES },
  { config: ["pyproject.toml", '[[tool.jupytext.formats]]\n"notebooks/"="ipynb"\n"scripts/"="py:percent"'], ...TREES },
];

/** `old` is text that one line of the cell holds once. */
async function editAndSync(judge: Jupytext, box: Sandbox, path: string, script: string, index: number, old: string) {
  const files = () => [box.read(path), box.read(script)];
  const before = files();
  const edit = { path, index, old, new: old + "Z" };
  await box.call("patch_cell", edit);
  const { removed, added } = changedLines(before[1]!, box.read(script));
  assert.deepEqual([removed.length, added], [1, [removed[0]!.replace(old, () => old + "Z")]]);
  await box.call("undo_edit", { path });
  assert.deepEqual(files(), before);

  await box.call("patch_cell", edit);
  const sources = box.sources(path);
  await judge.must("run", "--sync", box.path(path));
  assert.deepEqual(box.sources(path), sources);
}

testWith(
  ["nbformat"],
  "however a pair is declared, an edit changes one line, survives a sync and is undone",
  async () => {
    await using judge = new Jupytext();
    const named = DECLARATIONS.map((each) => ({ ...each, name: JSON.stringify(each) }));
    await forEach(named, async ({ metadata, config, path = NAME, script = "a.py" }) => {
      using box = new Sandbox();
      box.write(notebook(CELLS, { metadata: { kernelspec: KERNEL, ...metadata } }), path);
      if (config) box.write(config[1], config[0]);
      await judge.must("run", "--sync", box.path(path));
      await editAndSync(judge, box, path, script, 1, "y = 2");
    });
  },
);

testWith(["nbformat"], "after cells and metadata are rearranged, a sync finds nothing to change", async () => {
  await using judge = new Jupytext();
  using box = new Sandbox(notebook(CELLS, { metadata: { kernelspec: KERNEL, jupytext: { formats: PLAIN } } }));
  await judge.must("run", "--sync", box.path());
  for (
    const [name, args] of [
      ["insert_cell", { index: 1, cell_type: "code", source: "class A:\n    pass" }],
      ["move_cell", { from_index: 3, to_index: 0 }],
      ["tag_cells", { index: 2, add: ["é"] }],
      ["edit_cell", { index: 2, source: "%%bash\nls" }],
      ["edit_cell", { index: 1, cell_type: "raw" }],
      ["edit_notebook_metadata", { metadata: { kernelspec: { display_name: "3.10" } }, merge: true }],
      ["delete_cell", { index: 0 }],
      ["delete_cell", { select: "all" }],
      ["insert_cell", { cell_type: "markdown", source: "a\n\nb" }],
    ] as const
  ) {
    await box.call(name, args);
    const files = [box.data(), box.read("a.py")];
    await judge.must("run", "--sync", box.path());
    assert.deepEqual([box.data(), box.read("a.py")], files, name);
  }
});

testWith(["nbformat", "corpus"], "real notebooks: a synced pair is taken, and stays in step", async () => {
  await using judge = new Jupytext();
  const sample = scriptableNotebooks().filter((_, at) => IS_SOAK || at % 5 === 0);
  let [paired, edited] = [0, 0];
  await forEach(sample, async ({ text, extension }) => {
    using box = new Sandbox(text.replace(/^\ufeff/, ""));
    const formats = `ipynb,${extension.slice(1)}:percent`;
    if ((await judge.tell("run", "--set-formats", formats, box.path())).error) return;
    paired++;
    assert.doesNotMatch(await box.text("list_cells"), /jupytext/);
    // The second sync goes from the script to the notebook, and takes what the format loses.
    if ((await judge.tell("run", "--sync", box.path())).error) return;
    assert.doesNotMatch(await box.text("list_cells"), /jupytext/);

    const lineOf = (source: string) =>
      source.split("\n").find((line) => /^\w+ = .*\w$/.test(line) && source.split(line).length === 2);
    const index = box.sources().findIndex(lineOf);
    if (index < 0) return;
    await editAndSync(judge, box, NAME, "a" + extension, index, lineOf(box.sources()[index]!)!);
    edited++;
  });
  assert(paired >= sample.length * 0.7 && edited >= 3, `${paired} paired and ${edited} edited of ${sample.length}`);
  if (IS_SOAK) console.log(`${paired} paired and ${edited} edited of ${sample.length}`);
});
