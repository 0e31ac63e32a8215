/** The real notebooks, with IPython and CPython as the judge. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { isPython } from "../../lib/notebook/model/language.ts";
import { Notebook } from "../../lib/notebook/model/notebook.ts";
import { forEach, realNotebooks } from "../support/corpus.ts";
import { LineProcess } from "../support/line_process.ts";
import { testWith } from "../support/needs.ts";
import { PYTHON, ROOT } from "../support/places.ts";
import { Sandbox } from "../support/sandbox.ts";
import { analyzer } from "./support.ts";

const startJudge = () => new LineProcess([PYTHON!, join(ROOT, "tests", "python", "judge.py")]);

function pythonNotebooks() {
  return realNotebooks(4).flatMap(({ name, text }) => {
    const notebook = Notebook.open(new TextEncoder().encode(text), "");
    if (!isPython(notebook)) return [];
    return { name, text, cells: analyzer.programOf(notebook).cells.filter(({ source }) => !source.isForeign) };
  });
}

testWith(
  ["corpus", "nbformat"],
  "names agree with symtable's, and no valid cell is called a syntax error",
  async () => {
    await using judge = startJudge();
    let [valid, agreed] = [0, 0];
    await forEach(pythonNotebooks(), async ({ text, cells }) => {
      using box = new Sandbox(text);
      const outline = await box.call("list_cells", { names: true });
      for (const { index, source } of cells) {
        const judged = await judge.ask(JSON.stringify(["names", source.text]));
        if (judged === null) continue;
        const { defines, uses, unreadable } = outline[index];
        assert.equal(unreadable, undefined, `cell ${index}`);
        valid++;
        agreed += Number(JSON.stringify({ defines, uses }) === JSON.stringify(judged));
      }
    });
    console.log(`${agreed} of ${valid} cells agree`);
    assert(valid > 0, "CPython took no cell for valid");
    assert(agreed >= valid * 0.99);
  },
);

testWith(["corpus", "nbformat"], "renaming the most used variable keeps the tree and the outputs", async () => {
  await using judge = startJudge();
  const refused: string[] = [];
  let renamed = 0;
  await forEach(pythonNotebooks(), async ({ name, text, cells }) => {
    const effects = cells.flatMap(({ source }) => source.allEffects);
    const variables = effects.flatMap((one) => one.kind === "bind" && one.value.kind !== "import" ? one.name : []);
    const uses = (name: string) => effects.filter((one) => one.kind === "read" && one.name === name).length;
    const [old] = [...new Set(variables)].sort((a, b) => uses(b) - uses(a));
    if (old === undefined) return;

    using box = new Sandbox(text, { backup: false, history: false });
    const [sources, data] = [box.sources(), box.data()];
    const reply = await box.call("rename_symbol", { old, new: "renamed_name" }).catch((error) => {
      assert.equal(error.code, "unsafe_rename", error.message);
      refused.push(`${name}: ${error.finding}`);
    });
    if (!reply) return;
    renamed++;
    assert.equal(reply.stale, undefined);
    const withoutSources = ({ cells }: { cells: object[] }) => cells.map((cell) => ({ ...cell, source: null }));
    assert.deepEqual(withoutSources(box.data()), withoutSources(data));
    const after = box.sources();
    for (const { index } of cells) {
      assert(
        await judge.ask(JSON.stringify(["renamed", sources[index], after[index], old, "renamed_name"])),
        `${index}`,
      );
    }
  });
  console.log([`${renamed} renamed, ${refused.length} refused`, ...refused].join("\n"));
  assert(renamed > refused.length * 5);
});
