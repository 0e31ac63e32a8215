// deno-lint-ignore-file no-explicit-any
/** Reading all code, and copying between styles, on real notebooks. */
import assert from "node:assert/strict";
import { forEach, Judge, realNotebooks } from "../support/corpus.ts";
import { sourceOf } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { IS_SOAK } from "../support/random.ts";
import { Sandbox } from "../support/sandbox.ts";

testWith(["corpus"], "reading all code costs at most 1.3 times the code", async () => {
  const ratios: number[] = [];
  await forEach(realNotebooks(4), async ({ text }) => {
    using box = new Sandbox(text);
    const size = box.data().cells.filter((cell: any) => cell.cell_type === "code").map(sourceOf).join("").length;
    if (size <= 10_000) return;
    let cost = 0;
    for (let args: object | null = { select: "code", outputs: false }; args;) {
      const page: string = await box.text("read_cells", args);
      cost += page.length;
      args = JSON.parse(/Continue: read_cells (.*)$/.exec(page)?.[1] ?? "null");
    }
    ratios.push(cost / size);
    assert(cost <= 1.3 * size, `${cost} characters for ${size}`);
  });
  assert(ratios.length > 0);
  console.log(`reading all code of ${ratios.length} notebooks: at most ${Math.max(...ratios).toFixed(2)} times`);
});

testWith(
  ["corpus", "nbformat"],
  "copies between real notebooks are valid, and deleting them gives the bytes back",
  async () => {
    await using judge = new Judge();
    using box = new Sandbox(undefined, { history: false, backup: false });
    const valid: { name: string; text: string }[] = [];
    for (const [at, { text }] of realNotebooks(4).entries()) {
      box.write(text, `${at}.ipynb`);
      if (await judge.tell("fault", box.path(`${at}.ipynb`)) === null) valid.push({ name: `${at}.ipynb`, text });
    }
    // Each is a source and a target once; in a soak, with every other.
    for (const shift of IS_SOAK ? valid.keys() : [7]) {
      await forEach(valid, async (target) => {
        const source = valid[(valid.indexOf(target) + shift) % valid.length]!;
        box.write(target.text);
        const [count, index] = [box.data(source.name).cells.length, box.data().cells.length >> 1];
        await box.call("copy_cells", { from_path: source.name, index });
        assert.equal(await judge.tell("fault", box.path()), null, source.name);
        if (count > 0) await box.call("delete_cell", { select: `${index}-${index + count - 1}` });
        assert(box.read() === target.text, source.name);
      });
    }
  },
);
