/** A folder's write among kills and other writers. */
import assert from "node:assert/strict";
import { programWith } from "../support/disk_fault.ts";
import { notebook } from "../support/fixtures.ts";
import { rounds, seeded } from "../support/random.ts";
import { Sandbox } from "../support/sandbox.ts";

const NAMES = Array.from({ length: 40 }, (_, at) => `d/${String(at).padStart(2, "0")}.ipynb`);
const OLD = notebook(["import old"]);
const NEW = notebook(["import new"]);
const REPLACE = { path: "d", old: "old", new: "new" };

Deno.test("a folder's write that is killed halfway leaves whole files, and undo takes back those written", () => {
  const random = seeded(8);
  for (let kill = 0; kill < rounds(4, 60); kill++) {
    using box = new Sandbox();
    for (const name of NAMES) box.write(OLD, name);
    const swapped = 1 + random.below(NAMES.length - 1);
    box.cli(
      ["replace-text", "d", "old", "new"],
      "",
      programWith({ matching: "^renameSync .*nb-edit-new", after: swapped }),
    );
    assert.deepEqual(NAMES.map((name) => box.read(name)), NAMES.map((_, at) => at < swapped ? NEW : OLD));
    assert.equal(box.cliJson("undo-edit", "d").count, swapped);
    assert(NAMES.every((name) => box.read(name) === OLD));
    assert.equal([...Deno.readDirSync(box.path("d"))].length, NAMES.length);
  }
});

Deno.test("edits of single notebooks during a folder's write are all kept, and so is that write", async () => {
  using box = new Sandbox();
  for (const name of NAMES) box.write(OLD, name);
  await using folderWriter = box.start();
  await using other = box.start();
  await Promise.all([folderWriter, other].map((server) => server.callTool("list_cells", { path: "d" })));
  const replacing = folderWriter.callTool("replace_text", REPLACE);
  for (const path of NAMES.toReversed()) {
    assert(!(await other.callTool("insert_cell", { path, cell_type: "code", source: "mine" })).isError);
  }
  assert.equal(JSON.parse((await replacing).content[0].text).count, NAMES.length);
  for (const name of NAMES) assert.deepEqual(box.sources(name), ["import new", "mine"]);
});
