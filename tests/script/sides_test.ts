// deno-lint-ignore-file no-explicit-any
/** Keeping a script in step with a notebook, without files. */
import assert from "node:assert/strict";
import { Draft } from "../../lib/notebook/edit/draft.ts";
import { writeScript } from "../../lib/formats/percent/convert.ts";
import { plainCells } from "../../lib/formats/plain_cell.ts";
import { openScript } from "../../lib/formats/percent/script.ts";
import { textSourceOf } from "../../lib/formats/table.ts";
import { firstDifference, followEdit, scriptTakingNotebook, takeScript } from "../../lib/formats/percent/sides.ts";
import { code, markdown, notebook, ran, sourceOf } from "../support/fixtures.ts";
import { rounds, seeded } from "../support/random.ts";
import { awkwardCell, awkwardSource, KERNEL } from "./awkward.ts";
import { bytesOf, opened } from "./support.ts";

const AROUND = { extension: ".py", format: "percent" };
const script = (text: string) => openScript(textSourceOf(bytesOf(text), AROUND));
const of = (cells: any[], metadata = {}) => opened(notebook(cells, { metadata }));

async function edited(text: string, before: any[], after: any[], ...metadata: object[]): Promise<any> {
  return followEdit(await script(text), of(before, metadata[0]), of(after, metadata[1]));
}

async function taking(text: string, cells: any[], metadata = {}) {
  const draft = new Draft(of(cells, metadata));
  takeScript(draft, await script(text));
  return new TextDecoder().decode(draft.finish().print().joined());
}

Deno.test("an edit keeps the spelling of every other line", async () => {
  const text = "\ufeffimport a\r\n#%% Mine\r\n#%time b\r\nc = 1\n\r\n\r\n\r\n#%% [md]\r\n#one\r\n#two";
  const cells = (line: string, word: string) => [
    "import a",
    code(`%time b\n${line}`, { metadata: { title: "Mine" } }),
    markdown(`one\n${word}`, { metadata: { region_name: "md" } }),
  ];
  const old = cells("c = 1", "two");
  assert.equal((await edited(text, old, old)).text, text);
  assert.equal((await edited(text, old, cells("c = 2", "two"))).text, text.replace("c = 1\n", "c = 2\r\n"));
  assert.equal((await edited(text, old, cells("c = 1", "2"))).text, text.replace("#two", "# 2"));
  assert.equal((await edited(text, old, [...old, "d"])).text, text + "\r\n\r\n#%%\r\nd");
  assert.equal((await edited(text, old, ["d", ...old])).text, text.replace("import", "#%%\r\nd\r\n\r\n#%%\r\nimport"));
});

Deno.test("Markdown that is a string stays one, unless it comes to hold the quotes", async () => {
  const text = '# %% [markdown]\n"""\none\ntwo\n"""\n';
  const after = async (source: string) => (await edited(text, [markdown("one\ntwo")], [markdown(source)])).text;
  assert.equal(await after("one\n2"), text.replace("two", "2"));
  assert.equal(await after('one\n"""'), '# %% [markdown]\n# one\n# """\n');
});

Deno.test("a change by hand is a difference, and mere spacing is none", async () => {
  const cells = [code("a", { metadata: { tags: ["x"], collapsed: true } }), "b\n", markdown("c")];
  const text = '# %% tags=["x"]\na\n\n# %%\nb\n\n# %% [markdown]\n# c\n';
  const differs = async (old: string, now: string) => firstDifference(await script(text.replace(old, now)), of(cells));
  assert.equal(await differs("a\n\n", "a\n\n\n\n"), undefined);
  assert.equal(await differs('["x"]', "['x']"), undefined);
  assert.equal(await differs('["x"]', '["y"]'), 0);
  assert.equal(await differs(' tags=["x"]', ""), 0);
  assert.equal(await differs("# %%\nb", "# %% A title\nb"), 1);
  assert.equal(await differs("b\n", "b \n"), 1);
  assert.equal(await differs(" [markdown]", ""), 2);
  assert.equal(await differs("# c\n", "# c\n\n# %%\n"), 3);
  assert.equal(await differs("# %% tags", "# a note\n# %% tags"), 0);
});

Deno.test("the header follows the notebook's metadata, and is never changed unseen", async () => {
  const header = "# ---\n# title: T\n# jupyter:\n#   kernelspec:\n#     name: old # why\n#     x:   'y'\n# ---\n\n";
  const [text, cells] = [header + "# %%\na\n", [markdown("---\ntitle: T\n---", { cell_type: "raw" }), "a"]];
  const named = (name: string) => ({ kernelspec: { name }, language_info: { name } });
  assert.equal((await edited(text, cells, cells, named("old"), named("yes"))).text, text.replace("old", "'yes'"));
  assert.equal((await edited(text, cells, cells, named("other"), named("new"))).kind, "differs");
  assert.equal((await edited(text, cells, cells, named("other"), named("other"))).text, text);
  assert.equal((await edited(text, cells, ["a"])).text, text.replace("# title: T\n", ""));
  const retitled = [markdown("---\ntitle: U\n---", { cell_type: "raw" }), "a"];
  assert.equal((await edited(text, cells, retitled)).text, text.replace(": T", ": U"));
  assert.equal((await edited("# %%\na\n", ["a"], ["a"], named("old"), named("new"))).text, "# %%\na\n");
  assert.equal(JSON.parse(await taking(text, cells, named("other"))).metadata.kernelspec.name, "old");
});

Deno.test("a new source that would not come back is named, and an old one is not", async () => {
  const reasons = async (source: string) => {
    const { losses } = await edited("# %%\na\n\n\n# %%\nb\n", ["a\n", "b"], ["a\n", source]);
    return losses.map(({ index, reason }: any) => `${index}: ${reason}`).join();
  };
  assert.equal(await reasons("%time c\n# %time d"), "");
  assert.match(await reasons("c\n# %% more\nd"), /^1: .*new cell$/);
  assert.match(await reasons("c\n"), /^1: .*newline/);
  assert.match(await reasons("c\r\nd"), /^1: .*LF$/);
  assert.match(await reasons('c = """'), /^1: .*triple quote/);
});

Deno.test("when the script wins, cells that it cannot spell keep their bytes", async () => {
  const cells = [ran("a\r\nb\n"), ran("c\n# %%\nd"), ran("same"), ran("x = 1"), ran("same"), ran("gone()")];
  const { text } = await writeScript(plainCells(of(cells)), AROUND);
  assert.equal(await taking(text, cells), notebook(cells));

  const changed = text.replace("# %%\nsame", "# %%\nsame + 1").replace("%%\nx", '%% tags=["t"]\nx')
    .replace("%%\ngone()", "%% [markdown]\n# New");
  const now = JSON.parse(await taking(changed, cells)).cells;
  assert.deepEqual(now.map(sourceOf), ["a\r\nb\n", "c\n# %%\nd", "same + 1", "x = 1", "same", "New"]);
  assert.deepEqual(now.slice(0, 5).map((cell: any) => [cell.id, cell.outputs.length]), [
    ["c0", 1],
    ["c1", 1],
    ["c2", 0],
    ["c3", 1],
    ["c4", 1],
  ]);
  assert.deepEqual(now[3].metadata, { tags: ["t"] });
});

Deno.test("after any edit, and after either side wins, the two agree", async () => {
  const random = seeded(15);
  const metadata = { kernelspec: KERNEL };
  for (let round = 0; round < rounds(300); round++) {
    const before = Array.from({ length: random.below(5) }, () => awkwardCell(random));
    const after = [...before];
    for (let edits = 1 + random.below(2); edits > 0; edits--) {
      const at = random.below(after.length + 1);
      const taken = after.splice(at, random.below(2));
      const rewritten = taken.map((cell) => ({ ...cell, source: [sourceOf(cell), awkwardSource(random)].join("\n") }));
      after.splice(random.pick([at, 0]), 0, ...random.pick([[], taken, rewritten, [awkwardCell(random)]]));
    }
    const { text } = await writeScript(plainCells(of(before)), { ...AROUND, metadata: of([], metadata).metadata });
    const story = JSON.stringify(
      [before, after].map((cells) => cells.map((c) => [c.cell_type, sourceOf(c), c.metadata])),
    );
    const differs = async (text: string, other: string) => firstDifference(await script(text), opened(other));

    assert.equal((await edited(text, before, before)).text, text, story);
    const followed = (await edited(text, before, after)).text;
    assert.equal(await differs(followed, notebook(after)), undefined, story);
    const forced = (await scriptTakingNotebook(await script(text), of(after, metadata))).text;
    assert.equal(await differs(forced, notebook(after)), undefined, story);
    assert.equal(await differs(followed, await taking(followed, before)), undefined, story);
    assert.equal(await taking(followed, after, metadata), notebook(after, { metadata }), story);
  }
});

Deno.test("a raw first cell with a further fence is no header, and comes back whole", async () => {
  const cells = (source: string) => [markdown(source, { cell_type: "raw" }), "a"];
  const [before, after] = [cells("---\ntitle: T\n---"), cells("---\ntitle: T\n---\nmore\n---")];
  const { text } = await edited("# ---\n# title: T\n# ---\n\n# %%\na\n", before, after);
  assert.equal(text, "# %% [raw]\n# ---\n# title: T\n# ---\n# more\n# ---\n\n# %%\na\n");
});

Deno.test("a new empty cell is not taken for half of one that looks like a marker", async () => {
  const text = '# %% tags=["active-ipynb"]\n\n# %%\n# In[3]:\n';
  const { cells } = JSON.parse(await taking(text, ["# In[3]:"]));
  assert.deepEqual(cells.map((cell: any) => [sourceOf(cell), cell.metadata.tags]), [
    ["", ["active-ipynb"]],
    ["# In[3]:", undefined],
  ]);
});
