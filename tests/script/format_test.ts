// deno-lint-ignore-file no-explicit-any
/** The percent format in both directions, with the real jupytext as the judge. */
import assert from "node:assert/strict";
import { writeScript } from "../../lib/formats/percent/convert.ts";
import { plainCells } from "../../lib/formats/plain_cell.ts";
import { openScript } from "../../lib/formats/percent/script.ts";
import { textSourceOf } from "../../lib/formats/table.ts";
import { firstDifference } from "../../lib/formats/percent/sides.ts";
import { forEach } from "../support/corpus.ts";
import { notebook } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { rounds, seeded } from "../support/random.ts";
import { awkwardCell, KERNEL } from "./awkward.ts";
import { bytesOf, Jupytext, opened, ourReading, scriptableNotebooks } from "./support.ts";

/** Returns whether jupytext can write the notebook at all. */
async function compareWith(judge: Jupytext, text: string, extension: string, view = (all: any) => all) {
  const format = `${extension.slice(1)}:percent`;
  const { value: theirs } = await judge.tell("write", text, format);
  const { value: wanted } = theirs === undefined ? { value: undefined } : await judge.tell("read", theirs, format);
  if (!wanted) return false;
  const ours = opened(text);
  const around = { extension, format: "percent", metadata: ours.metadata };
  const written = await writeScript(plainCells(ours), around);
  const read = await judge.must("read", written.text, format);
  const movesBorders = written.losses.some((loss) => loss.movesBorders);
  const viewOfOurs = (all: any) => view(movesBorders ? withoutSwallowedGaps(all) : all);
  assert.deepEqual(viewOfOurs(read), viewOfOurs(wanted), theirs);
  assert.deepEqual(view(await ourReading(theirs, extension)), view(wanted), theirs);
  assert.equal(firstDifference(await openScript(textSourceOf(bytesOf(theirs), around)), ours), undefined, theirs);
  return true;
}

/** Beside front matter and strings that are left open, jupytext counts blank lines in ways of its own. */
function withoutGaps({ cells }: any) {
  return cells.map((cell: any) => ({ ...cell, metadata: { ...cell.metadata, lines_to_next_cell: 1 } }));
}

/** A cell that swallows those below it has their gaps in its source. */
function withoutSwallowedGaps(all: any) {
  const cells = all.cells.map((cell: any) => ({ ...cell, source: cell.source.replace(/\n+(?=\n# %%)/g, "") }));
  return { ...all, cells };
}

testWith(["corpus", "nbformat"], "real notebooks: each reads the other's script as its own", async () => {
  await using judge = new Jupytext();
  let judged = 0;
  await forEach(scriptableNotebooks(), async ({ text, extension }) => {
    judged += Number(await compareWith(judge, text, extension));
  });
  assert(judged >= 50);
});

testWith(["nbformat"], "awkward notebooks: each reads the other's script as its own", async () => {
  await using judge = new Jupytext();
  const random = seeded(14);
  const settings = [{}, {}, { cell_markers: '"""' }, { comment_magics: false }, { cell_metadata_filter: "tags,-all" }];
  let judged = 0;
  for (let round = 0; round < rounds(100, 1000); round++) {
    const cells = Array.from({ length: 2 + random.below(3) }, () => awkwardCell(random));
    const [extension, language] = random.pick([[".py", "python"], [".py", "python"], [".R", "R"], [".jl", "julia"]]);
    const metadata = { kernelspec: { ...KERNEL, language }, jupytext: random.pick(settings) };
    judged += Number(await compareWith(judge, notebook(cells, { metadata }), extension!, withoutGaps));
  }
  assert(judged >= 90);
});

testWith(["nbformat"], "the comment sign follows the language", async () => {
  await using judge = new Jupytext();
  const cells = [":dep serde\n#!time\n!*ls\n%%\n%time x", "#!fsharp\nlet a = 1", awkwardCell(seeded(3))];
  const languages = { ".rs": "rust", ".cs": "C#", ".go": "go", ".ml": "ocaml", ".m": "matlab", ".ts": "typescript" };
  for (const [extension, language] of Object.entries(languages)) {
    assert(await compareWith(judge, notebook(cells, { metadata: { kernelspec: { ...KERNEL, language } } }), extension));
  }
});

testWith(["nbformat"], "scripts written by hand read as jupytext reads them", async () => {
  await using judge = new Jupytext();
  for (
    const text of [
      "#%%\na = 1\n#%% Second part\nb = 2\n\n\n\n#%% [md]\n#no space\n#\n# text\n",
      "#!/usr/bin/env python\n# coding: utf-8\nimport os\n\n# In[1]:\n\n\nx = 1\n\n\n# <codecell>\ny = 2\n",
      "# %% tags=['a', 'b',] hide=True .wide\n1\n\n# %%% Sub [markdown] a={'b': None}\n# text\n",
      '# %% {"tags": ["a"]}\n1\n\n# %% Load x=what\n2\n\n# %% cell_type="raw"\n# 3\n',
      '# %% [markdown]\n"""\n# Title\n# %% not a marker\n"""\n\n# %% [markdown]\nr"""a \\b"""\n',
      "# ---\n# title: Mine\n# ---\n\n# %%\nif a:\n    # %% Inside\n    # %time b\r\n",
    ]
  ) assert.deepEqual((await ourReading(text)).cells, (await judge.must("read", text, "py:percent")).cells, text);
});
