/**
 * `deno task test:upstream`: the cells that `upstream:` picks run alone in a new IPython, and give the same output.
 * It runs the notebooks beside this file and those of NB_EDIT_STALE, without a network. Needs Linux.
 * @module
 */
import assert from "node:assert/strict";
import { join } from "node:path";
import { sourceOf } from "../support/fixtures.ts";
import { LineProcess } from "../support/line_process.ts";
import { ROOT, STALE } from "../support/places.ts";
import { Sandbox } from "../support/sandbox.ts";
import { pythonNotebook } from "./support.ts";

const SCIENCE = Deno.env.get("NB_EDIT_SCIENCE") || join(ROOT, ".cache", "science", "bin", "python");
/** Of each notebook. Finding what a cell really needs takes a run for each cell that is picked. */
const MOST_TARGETS = 8;

const textsIn = (folder: string, ending: string): [string, string][] =>
  [...Deno.readDirSync(folder)].map(({ name }) => name).filter((name) => name.endsWith(ending)).sort()
    .map((name) => [name, Deno.readTextFileSync(join(folder, name))]);

const NOTEBOOKS = [
  ...textsIn(join(ROOT, "tests", "python", "notebooks"), ".py")
    .map(([name, script]) => [name, pythonNotebook(script.split("# %%\n").slice(1))] as const),
  ...STALE ? textsIn(STALE, ".ipynb") : [],
];

Deno.test("the cells that upstream picks give the same output alone, and few of them are spare", async (t) => {
  await using python = new LineProcess(
    ["unshare", "--map-root-user", "--net", SCIENCE, join(ROOT, "tests", "python", "run_alone.py")],
  );
  const total = { targets: 0, picked: 0, needed: 0 };
  for (const [name, text] of NOTEBOOKS) {
    await t.step(name, async () => {
      using box = new Sandbox(text);
      const { cells } = box.data();
      const run = async (indices: number[]): Promise<(string | null)[]> =>
        await python.ask(JSON.stringify(indices.map((at) => sourceOf(cells[at])))) ?? assert.fail(python.stderr);
      const all = [...cells.keys()].filter((at) => cells[at].cell_type === "code");
      const [first, second] = [await run(all), await run(all)];
      const steady = all.filter((index, at) =>
        first[at] && first[at] === second[at] && cells[index].outputs.length > 0
      );
      assert(steady.length > 0);

      for (
        const target of steady.filter((_, at) =>
          (steady.length - 1 - at) % Math.ceil(steady.length / MOST_TARGETS) === 0
        )
      ) {
        const givesSame = async (indices: number[]) => {
          const [digests, whole] = [await run(indices), indices.map((index) => first[all.indexOf(index)])];
          return digests.at(-1) === whole.at(-1) && digests.every((digest, at) => digest || !whole[at]);
        };
        const picked: number[] = (await box.call("list_cells", { select: `upstream:${target}` }))
          .map(({ index }: { index: number }) => index);
        assert(await givesSame(picked), `Cell ${target} needs more than ${picked}.`);
        let needed = picked;
        for (const spare of picked.slice(0, -1).reverse()) {
          const fewer = needed.filter((index) => index !== spare);
          if (await givesSame(fewer)) needed = fewer;
        }
        console.log(`cell ${target}: ${picked.length} picked, spare: ${picked.filter((at) => !needed.includes(at))}`);
        total.targets++;
        total.picked += picked.length;
        total.needed += needed.length;
      }
    });
  }
  console.log(total);
  assert(total.picked <= total.needed * 4 / 3);
});
