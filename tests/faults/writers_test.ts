import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Content } from "../../lib/base/content.ts";
import { writeAlone } from "../../lib/store/change_file.ts";
import { FileChange } from "../../lib/store/file_change.ts";
import { Snapshot } from "../../lib/store/snapshot.ts";
import { display, notebook, ran } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { rounds } from "../support/random.ts";
import { NAME, revOf, Sandbox } from "../support/sandbox.ts";

const times = <T>(count: number, make: (at: number) => T) => Array.from({ length: count }, (_, at) => make(at));

async function insertThroughServer(box: Sandbox, path: string, sources: string[]): Promise<void> {
  await using server = box.start();
  for (const source of sources) {
    const { isError, content } = await server.callTool("insert_cell", { path, cell_type: "code", source });
    assert(!isError, content[0].text);
  }
}

Deno.test("eight servers insert 25 cells each at once: 200 acknowledged, 200 in the file", async () => {
  using box = new Sandbox(notebook([]));
  const work = times(8, (server) => times(25, (step) => `${server} ${step}`));
  await Promise.all(work.map((sources) => insertThroughServer(box, NAME, sources)));
  assert.deepEqual(box.sources().sort(), work.flat().sort());
  assert.deepEqual(box.files(), [NAME, NAME + ".bak"]);
  const all = box.sources();
  box.cliJson("undo-edit", NAME, "50");
  assert.deepEqual(box.sources(), all.slice(0, 150));
});

testWith(["posix"], "servers and commands write at once, some through a link", async () => {
  using box = new Sandbox(notebook([]));
  Deno.symlinkSync(box.path(), box.home + "/link.ipynb");
  const writers = [NAME, "../link.ipynb"].flatMap((path) => [
    { path, isServer: true, sources: times(rounds(40, 400), (step) => `server ${path} ${step}`) },
    { path, isServer: false, sources: times(rounds(3, 30), (step) => `command ${path} ${step}`) },
  ]);
  await Promise.all(writers.map(async ({ path, isServer, sources }) => {
    if (isServer) return await insertThroughServer(box, path, sources);
    for (const source of sources) assert.equal(await box.start(["insert-cell", path, "code", source]).exited, 0);
  }));
  assert.deepEqual(box.sources().sort(), writers.flatMap(({ sources }) => sources).sort());
});

Deno.test("of two writers with the same expected_rev, exactly one wins", async () => {
  using box = new Sandbox(notebook(["start"]));
  await using first = box.start();
  await using second = box.start();
  for (let round = 0; round < rounds(20); round++) {
    const args = { path: NAME, index: 0, expected_rev: revOf(box.read()) };
    const results = await Promise.all(
      [first, second].map((server, at) => server.callTool("edit_cell", { ...args, source: `${round} ${at}` })),
    );
    const winner = results.findIndex(({ isError }) => !isError);
    assert.match(results[1 - winner].content[0].text, /changed on disk/);
    assert.deepEqual(box.sources(), [`${round} ${winner}`]);
  }
});

Deno.test("a save without the lock is noticed, even with the same size and time", async () => {
  using box = new Sandbox(notebook(["a"]));
  Deno.utimeSync(box.path(), 1000, 1000);
  const snapshot = Snapshot.read(box.path(), { toWrite: true });
  box.write(notebook(["b"]));
  Deno.utimeSync(box.path(), 1000, 1000);
  await assert.rejects(writeAlone(FileChange.replacing(snapshot, Content.of(new Uint8Array(1)))), {
    code: "changed_on_disk",
  });
  assert.deepEqual([box.sources(), box.files()], [["b"], [NAME]]);
});

testWith(["posix"], "a plain writer that saves while a server edits is not overwritten", async () => {
  using box = new Sandbox(notebook(["a", ran("plot()", display({ "image/png": "A".repeat(3e7) }))]));
  await using server = box.start();
  const editing = server.callTool("edit_cell", { path: NAME, index: 0, source: "ours" });
  // The temporary file shows that the server has read the notebook and has not yet replaced it.
  while (!box.files().some((name) => name.endsWith("-new"))) assert(!await Promise.race([editing, sleep(1)]));
  Deno.kill(server.child.pid!, "SIGSTOP");
  box.write(notebook(["theirs"]));
  Deno.kill(server.child.pid!, "SIGCONT");
  assert.match((await editing).content[0].text, /changed on disk during this edit/);
  assert.deepEqual([box.sources(), box.files()], [["theirs"], [NAME]]);
});
