import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { NotebookEditor } from "../../lib/mod.ts";
import { display, notebook, ran } from "../support/fixtures.ts";
import { rounds, seeded } from "../support/random.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

const PLOT = ran("plot()", display({ "image/png": "A".repeat(2e6) }));
const version = (number: number) => notebook([`n = ${number}`, PLOT]);

Deno.test("a writer that is killed at any moment leaves whole files, its acknowledged edits, and no obstacle", async () => {
  using box = new Sandbox(version(0));
  const random = seeded(7);
  const wholeVersion = (name: string) => {
    const number = Number(/n = (\d+)/.exec(box.read(name))![1]);
    assert(box.read(name) === version(number));
    return number;
  };
  let [sent, killedInWrite] = [0, 0];
  const kills = rounds(10, 200);
  for (let kill = 0; kill < kills; kill++) {
    await using server = box.start();
    const edit = () => server.callTool("edit_cell", { path: NAME, index: 0, source: `n = ${++sent}` });
    if (kill > 0) {
      const now = wholeVersion(NAME);
      const { isError, content } = await server.callTool("undo_edit", { path: NAME });
      assert(!isError, content[0].text);
      assert.equal(wholeVersion(NAME), now - 1);
    }
    await edit();
    assert(!(await edit()).isError);
    assert.deepEqual(box.files(), [NAME, NAME + ".bak"]);

    let acknowledged = sent;
    const writing = (async () => {
      for (let result; (result = await edit()); acknowledged = sent) assert(!result.isError);
    })();
    await sleep(random.below(80));
    server.child.kill("SIGKILL");
    await Promise.all([writing, server.exited]);

    const [now, backup] = [wholeVersion(NAME), wholeVersion(NAME + ".bak")];
    assert(now === acknowledged || now === acknowledged + 1);
    assert(backup === now - 1 || (now > acknowledged && backup === now - 2));
    if (box.files().length > 2) killedInWrite++;
  }
  await new NotebookEditor({ history: false }).call("delete_outputs", { path: box.path() });
  assert.deepEqual(box.files(), [NAME, NAME + ".bak"]);
  console.log(`${killedInWrite} of ${kills} kills fell inside a write`);
  assert(killedInWrite > 0);
});
