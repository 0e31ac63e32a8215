/** A folder's write among kills and other writers. */
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { notebook } from "../support/fixtures.ts";
import { callLine } from "../support/line_process.ts";
import { rounds, seeded } from "../support/random.ts";
import { Sandbox } from "../support/sandbox.ts";

const NAMES = Array.from({ length: 40 }, (_, at) => `d/${String(at).padStart(2, "0")}.ipynb`);
const OLD = notebook(["import old"]);
const NEW = notebook(["import new"]);
const REPLACE = { path: "d", old: "old", new: "new" };

Deno.test("a folder's write that is killed halfway leaves whole files, and undo takes back those written", async () => {
  const random = seeded(8);
  let halfway = 0;
  for (let kill = 0; kill < rounds(4, 60); kill++) {
    using box = new Sandbox();
    for (const name of NAMES) box.write(OLD, name);
    await using server = box.start();
    server.send(callLine(1, "replace_text", REPLACE));
    const watched = NAMES[random.below(NAMES.length / 2)]!;
    while (box.read(watched) === OLD) await sleep(1);
    await sleep(random.below(5));
    server.child.kill("SIGKILL");
    await server.exited;

    const written = NAMES.filter((name) => box.read(name) !== OLD);
    assert(written.every((name) => box.read(name) === NEW));
    if (written.length < NAMES.length) halfway++;
    assert.equal(box.cliJson("undo-edit", "d").count, written.length);
    assert(NAMES.every((name) => box.read(name) === OLD));
  }
  assert(halfway > 0);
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
