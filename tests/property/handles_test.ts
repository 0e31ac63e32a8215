// deno-lint-ignore-file no-explicit-any
/** Each cell carries a serial number in its metadata, of which handles know nothing, and which judges where they lead. */
import assert from "node:assert/strict";
import { code, notebook } from "../support/fixtures.ts";
import { rounds, seeded } from "../support/random.ts";
import { Sandbox } from "../support/sandbox.ts";

/** So few that twins, and handles which come back, are common. */
const SOURCES = ["a", "b", "c", "d", "e", "f"];

Deno.test("through any edits, an old handle leads to its own cell or to none", async () => {
  for (let round = 0; round < rounds(3); round++) {
    const { below, pick } = seeded(round);
    let serial = 0;
    const cells = Array.from({ length: 6 }, () => code(pick(SOURCES), { metadata: { serial: serial++ } }));
    using box = new Sandbox(notebook(cells, { minor: 4 }));
    const meanings = new Map<string, Set<number>>();
    for (let write = 0; write < 12; write++) {
      const now = new Map<string, number>(
        (await box.call("read_cells")).map((cell: any) => [cell.id, cell.metadata.serial]),
      );
      for (const [id, meant] of meanings) {
        if (now.has(id)) continue;
        const found = await box.call("read_cells", { cell_id: id }).then(([cell]) => cell.metadata.serial, (error) => {
          assert.match(error.code, /^(cell_not_found|ambiguous_id)$/);
        });
        const only = meant.size === 1 ? [...now.values()].find((number) => meant.has(number)) : undefined;
        assert.equal(found, only, `round ${round}, write ${write}, ${id}`);
      }
      for (const [id, number] of now) meanings.set(id, (meanings.get(id) ?? new Set()).add(number));
      const index = below(now.size);
      const edits = [
        {
          op: "insert_cell",
          cell_type: "code",
          source: pick(SOURCES),
          index: below(now.size),
          metadata: { serial: serial++ },
        },
        { op: "edit_cell", index, source: pick(SOURCES) },
        { op: "move_cell", index, to_index: 0 },
        { op: "delete_cell", index },
      ].filter(({ op }) => below(2) === 0 && (op !== "delete_cell" || now.size > 2));
      if (edits.length > 0) await box.call("apply_edits", { edits });
    }
  }
});
