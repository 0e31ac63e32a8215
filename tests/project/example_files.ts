/** The project in which the manual's examples run: the files that they name, in the state that they speak of. */
import { Buffer } from "node:buffer";
import { code, display, failure, markdown, notebook, PNG, ran, stream } from "../support/fixtures.ts";
import { type Sandbox, useStateFolder } from "../support/sandbox.ts";

const PYTHON = { kernelspec: { display_name: "Python 3", language: "python", name: "python3" } };

/** A notebook that was run from top to bottom. */
function python(cells: object[]): string {
  const counted = cells.map((cell, at) => "outputs" in cell ? { ...cell, execution_count: at + 1 } : cell);
  return notebook(counted, { metadata: PYTHON });
}

const TRAIN = python([
  code("from lab import fit, load"),
  code("df = load()\nepochs = 5"),
  ran("model = fit(df, epochs)\nmodel"),
  ran("model.score(df)", stream("0.91\n")),
]);

const SALES = python([
  markdown("# Sales"),
  code("import pandas as pd\nsales = pd.read_csv('sales.csv')", { metadata: { tags: ["parameters"] } }),
  ran("# Plot the data\nsales.plot()", display({ "image/png": PNG })),
  ran("sales['total']", failure("KeyError", "'total'")),
]);

const ANALYSIS = python([
  markdown("# Introduction"),
  code("import pandas as pd\nimport utils\nrate = 0.2", { metadata: { tags: ["export"] } }),
  code("df = pd.read_csv('sales.csv')"),
  code(Array.from({ length: 14 }, (_, at) => `weight_${at} = ${at}`).join("\n")),
  ran("utils.Model().fit(df, epochs=5)", stream("key sk-abc123\nloss 0.4\n")),
  markdown("# Appendix"),
  markdown("# Results"),
  ran("df.head(n=5).plot()", display({ "image/png": PNG })),
  markdown("# Next steps"),
  code(""),
  ...Array.from({ length: 32 }, (_, at) => ran(`print(${at})`, stream(`${at}\n`))),
]);

const HELPER = python([
  code("import utils"),
  ran("def load_data(): pass\nutils.login('sk-a1b2')", stream("Using sk-a1b2")),
]);

const FILES = {
  "a.ipynb": ANALYSIS,
  "analysis.ipynb": ANALYSIS,
  "base.ipynb": TRAIN,
  "ours.ipynb": TRAIN.replace("epochs = 5", "epochs = 9"),
  "theirs.ipynb": TRAIN.replace("model.score", "model.test"),
  "report.ipynb": python([markdown("# Introduction"), markdown("# Method")]),
  "sales.ipynb": SALES,
  "broken.ipynb": SALES.replace('"id": "c1",', '$& "collapsed": true,').replace('"outputs": [],', ""),
  "train.ipynb": TRAIN,
  "rerun.ipynb": TRAIN.replace("0.91", "0.92").replaceAll('"execution_count": ', "$&1"),
  "notebooks/a.ipynb": HELPER,
  "notebooks/b.ipynb": HELPER.replace("load_data", "load_more"),
  "cell.py": "df = load()\n",
  "train.py": "# %%\nepochs = 5\n",
  "diagram.png": Buffer.from(PNG, "base64"),
};

/** The notebook that an example's first command names. */
const subjectOf = (example: string) => /\S+\.ipynb/.exec(example)?.[0] ?? "a.ipynb";

function commit(box: Sandbox, message: string): void {
  box.git("add", "--all");
  box.git("commit", "--message", message);
}

/** Three commits on main, the last of which deletes a cell. */
function makeRepository(box: Sandbox): void {
  box.git("init", "--initial-branch", "main");
  commit(box, "Begin");
  box.write("epochs = 5\n", "notes.txt");
  commit(box, "Take a note");
  box.write(notebook(box.data().cells.slice(0, -1), { metadata: PYTHON }));
  commit(box, "Drop a cell");
}

function makeConflict(box: Sandbox, example: string): void {
  const [name, before] = [subjectOf(example), box.read(subjectOf(example))];
  // Only the driver leaves tagged cells. Without it, git leaves its markers.
  if (example.includes("--select conflict")) box.cli(["setup", "git"]);
  for (const [branch, epochs] of [["theirs", 7], ["ours", 9]]) {
    box.git("checkout", "-b", `${branch}`, "main");
    box.write(before.replace("epochs=5", `epochs=${epochs}`).replace("0.2", `0.${epochs}`), name);
    commit(box, "Train for longer");
  }
  box.git("merge", "theirs");
}

async function makeHistory(box: Sandbox, example: string): Promise<void> {
  for (const tag of ["one", "two", "three"]) {
    await box.call("tag_cells", { path: subjectOf(example), index: 0, add: [tag] });
  }
}

/** An editor that had not reloaded the notebook saves over an edit. */
async function overwrite(box: Sandbox, example: string): Promise<void> {
  const [path, before] = [subjectOf(example), box.read(subjectOf(example))];
  await box.call("replace_text", { path, old: "(epochs ?= ?)5", new: "$120", regex: true, keep_outputs: true });
  box.write(before, path);
}

async function disagreeWithScript(box: Sandbox, example: string): Promise<void> {
  const path = subjectOf(example);
  await box.call("edit_notebook_metadata", {
    path,
    metadata: { jupytext: { formats: "ipynb,py:percent" } },
    merge: true,
  });
  const script = path.replace(".ipynb", ".py");
  await box.call("export_notebook", { path, to: script });
  box.write(box.read(script).replace("epochs=5", "epochs=9"), script);
}

/** What has happened before an example that has these words. */
const SITUATIONS: [RegExp, (box: Sandbox, example: string) => unknown][] = [
  [/\bgit\b|main|HEAD|conflict/, makeRepository],
  [/conflict|checkout --merge|then git add/, makeConflict],
  [/undo-edit(?!.*--recover)|list-history|last write/, makeHistory],
  [/--recover/, overwrite],
  [/--pair/, disagreeWithScript],
];

export async function prepareFor(example: string, box: Sandbox): Promise<void> {
  useStateFolder(box.env.NB_EDIT_STATE_DIR!);
  for (const [name, content] of Object.entries(FILES)) box.write(content, name);
  for (const [words, prepare] of SITUATIONS) if (words.test(example)) await prepare(box, example);
}
