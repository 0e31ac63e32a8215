// deno-lint-ignore-file no-explicit-any
/** Random edits on notebooks of random style, beside a plain list of cells. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { sourceOf } from "../support/fixtures.ts";
import { files, text, type } from "../support/generated.ts";
import { rounds, seedOf } from "../support/random.ts";
import { Sandbox } from "../support/sandbox.ts";

interface Model {
  type: string;
  source: string;
  outputs: number;
  tags: string[];
  hasAttachments: boolean;
}

const modelOf = (box: Sandbox): Model[] =>
  box.data().cells.map((cell: any) => ({
    type: cell.cell_type,
    source: sourceOf(cell),
    outputs: cell.outputs?.length ?? 0,
    tags: cell.metadata.tags ?? [],
    hasAttachments: "attachments" in cell,
  }));

function setSource(cell: Model, source: string): void {
  if (source !== cell.source) Object.assign(cell, { source, outputs: 0 });
}

/** Each changes the model and returns the arguments that should do the same, or nothing if it does not apply. */
const STEPS: Record<
  string,
  (cells: Model[], index: number, other: number, text: string, type: string) => object | void
> = {
  insert_cell(cells, _, other, source, type) {
    const index = other % (cells.length + 1);
    cells.splice(index, 0, { type, source, outputs: 0, tags: [], hasAttachments: false });
    return { index, cell_type: type, source };
  },
  edit_cell(cells, index, _, source, type) {
    if (type === "code" && cells[index]!.hasAttachments) return;
    if (cells[index]!.type !== type) Object.assign(cells[index]!, { type, outputs: 0 });
    setSource(cells[index]!, source);
    return { index, cell_type: type, source };
  },
  patch_cell(cells, index, other, text) {
    const { source } = cells[index]!;
    const old = [...source].slice(other % 4, other % 4 + 3).join("");
    if (old === "" || source.indexOf(old) !== source.lastIndexOf(old)) return;
    setSource(cells[index]!, source.replace(old, () => text));
    return { index, old, new: text };
  },
  replace_text(cells, _, __, text) {
    if (!cells.some((cell) => cell.source.includes("a"))) return;
    for (const cell of cells) setSource(cell, cell.source.replaceAll("a", () => text));
    return { old: "a", new: text };
  },
  delete_cell: (cells, index) => (cells.splice(index, 1), { index }),
  move_cell(cells, index, other) {
    cells.splice(other % cells.length, 0, ...cells.splice(index, 1));
    return { from_index: index, to_index: other % cells.length };
  },
  split_cell(cells, index) {
    const [head, ...rest] = cells[index]!.source.split("\n");
    if (rest.length === 0) return;
    setSource(cells[index]!, head!);
    cells.splice(index + 1, 0, { ...cells[index]!, source: rest.join("\n"), hasAttachments: false });
    return { index, line: 2 };
  },
  merge_cells(cells, index) {
    const [first, second] = cells.slice(index) as [Model, Model?];
    if (first.type !== second?.type || first.type === "markdown") return;
    setSource(first, `${first.source}\n${second.source}`);
    first.tags = [...new Set([...first.tags, ...second.tags])];
    first.hasAttachments ||= second.hasAttachments;
    cells.splice(index + 1, 1);
    return { indices: [index, index + 1] };
  },
  tag_cells(cells, index, _, __, tag) {
    cells[index]!.tags = [...new Set([...cells[index]!.tags, tag])];
    return { indices: [index], add: [tag] };
  },
  delete_outputs: (cells, index) => (cells[index]!.outputs = 0, { index }),
};

const steps = fc.array(fc.tuple(fc.constantFrom(...Object.keys(STEPS)), fc.nat(), fc.nat(), text, type), {
  maxLength: 12,
  size: "max",
});

Deno.test("random edits agree with a plain model, and undo and redo pass through the same bytes", async () => {
  await fc.assert(
    fc.asyncProperty(files, steps, async (original, steps) => {
      using box = new Sandbox(original);
      const model = modelOf(box);
      const versions = [original];
      for (const [drawn, at, other, text, type] of steps) {
        const name = model.length === 0 ? "insert_cell" : drawn;
        const args: any = STEPS[name]!(model, at % model.length, other, text, type);
        if (!args) continue;
        if (name !== "insert_cell" && "index" in args && other % 2) {
          args.cell_id = (await box.call("list_cells"))[args.index].id;
          delete args.index;
        }
        if ((await box.call(name, args)).changed) versions.push(box.read());
        assert.deepEqual(modelOf(box), model);
        assert.equal(box.read(), versions.at(-1));
      }
      const { problems } = await box.call("check_notebook");
      assert.deepEqual(problems.filter((problem: any) => problem.severity === "error" && problem.code !== "bom"), []);

      for (const version of versions.toReversed().slice(1)) {
        await box.call("undo_edit");
        assert.equal(box.read(), version);
      }
      if (versions.length > 1) await box.call("undo_edit", { steps: versions.length - 1, redo: true });
      assert.equal(box.read(), versions.at(-1));
    }),
    { seed: seedOf(3), numRuns: rounds(80) },
  );
});
