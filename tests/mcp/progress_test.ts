// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { shellCommand } from "../../lib/base/shell.ts";
import { pause } from "../../lib/store/busy.ts";
import { withLock } from "../../lib/store/lock.ts";
import { notebook } from "../support/fixtures.ts";
import type { LineProcess } from "../support/line_process.ts";
import { testWith } from "../support/needs.ts";
import { PROGRAM, Sandbox } from "../support/sandbox.ts";

const REPLACE = { path: ".", old: "a = 1", new: "a = 2" };

function folderOf(count: number, content = notebook(["a = 1"])): Sandbox {
  const box = new Sandbox();
  for (let at = 0; at < count; at++) box.write(content, `${at}.ipynb`);
  return box;
}

function startCall(server: LineProcess, name: string, args: object, progressToken?: string | number): void {
  const params = { name, arguments: args, _meta: { progressToken } };
  server.send(JSON.stringify({ jsonrpc: "2.0", id: 0, method: "tools/call", params }));
}

const nextMessage = async (server: LineProcess) => JSON.parse((await server.nextLine())!);

/** Waits for the answer, and returns the notifications that came before it. */
async function progressUntilAnswer(server: LineProcess): Promise<any[]> {
  const reports = [];
  let message;
  while ((message = await nextMessage(server)).method === "notifications/progress") reports.push(message.params);
  assert(!message.result.isError, message.result.content[0]?.text);
  return reports;
}

testWith(
  ["git"],
  "each kind of work on a folder reports its total first, and only to a call with a token",
  async () => {
    using box = folderOf(3);
    for (const words of [["init"], ["add", "."], ["commit", "-m", "first"]]) box.git(...words);
    await using server = box.start();
    for (
      const [name, args] of [
        ["replace_text", REPLACE],
        ["diff_notebook", { rev: "HEAD" }],
        ["undo_edit", {}],
        ["list_cells", {}],
        ["search_cells", { query: "a" }],
        ["search_cells", { query: "a", rev: "HEAD" }],
        ["check_notebook", {}],
        ["repair_notebook", {}],
      ] as const
    ) {
      startCall(server, name, { path: ".", ...args }, 0);
      const [first] = await progressUntilAnswer(server);
      assert.deepEqual(first, { progressToken: 0, progress: 0, total: 3, message: "0 of 3 notebooks" }, name);
    }
    startCall(server, "check_notebook", { path: "." });
    assert.deepEqual(await progressUntilAnswer(server), []);
  },
);

Deno.test("progress arrives while the work goes on, only rises, and comes a few times a second at most", async () => {
  using box = folderOf(90);
  await using server = box.start();
  const started = performance.now();
  const reports: any[] = [];
  await withLock(box.path("8.ipynb"), async () => {
    await withLock(box.path("3.ipynb"), async () => {
      startCall(server, "replace_text", REPLACE, "token");
      reports.push((await nextMessage(server)).params);
      await pause(300);
    });
    reports.push((await nextMessage(server)).params);
    assert.deepEqual(box.sources("0.ipynb"), ["a = 1"]);
  });
  reports.push(...await progressUntilAnswer(server));
  assert(reports.every(({ progressToken, total }) => progressToken === "token" && total === 90));
  assert(reports.every(({ progress }, at) => at === 0 || progress > reports[at - 1].progress));
  assert(reports.length <= 1 + (performance.now() - started) / 250);
});

Deno.test("a folder's read that is cancelled stops, and gets no answer", async () => {
  // The pattern takes each notebook to its time limit of 2 s, so that the whole search would take minutes.
  using box = folderOf(100, notebook(["a".repeat(40) + "!"]));
  await using server = box.start();
  startCall(server, "search_cells", { path: ".", query: "^(a+)+$", regex: true }, 1);
  assert.equal((await nextMessage(server)).params.progress, 0);
  server.send('{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":0}}');
  server.child.stdin!.end();
  for (let line; (line = await server.nextLine());) assert(JSON.parse(line).params.progress < 10, line);
});

testWith(["terminal"], "a command shows progress on a terminal, erases it, and shows none elsewhere", () => {
  using box = folderOf(1, notebook(["a".repeat(40) + "!"]));
  const words = ["search-cells", ".", "^(a+)+$", "--regex"];
  const { stdout } = box.cli(["-qec", `${shellCommand([...PROGRAM, ...words])} >out.json`, "/dev/null"], "", [
    "script",
  ]);
  assert.match(stdout, /\r1 of 1 notebooks\r {16}\r$/);
  assert.equal(box.data("out.json").total, 0);
  assert.equal(box.cli(words).stderr, "");
});

testWith(
  ["posix"],
  "Ctrl-C during a command's write to a folder writes nothing, and leaves nothing behind",
  async () => {
    using box = folderOf(3);
    const before = box.files();
    await withLock(box.path("2.ipynb"), async () => {
      const [command, ...args] = [...PROGRAM, "replace-text", ".", "a = 1", "a = 2"];
      const child = new Deno.Command(command!, { args, cwd: box.folder, env: box.env, stderr: "piped" }).spawn();
      while (!box.files().includes(".1.ipynb.nb-edit-new")) await pause(20);
      child.kill("SIGINT");
      const { code, stderr } = await child.output();
      assert.equal(code, 1);
      assert.match(new TextDecoder().decode(stderr), /nothing was written.*\[cancelled\]/);
    });
    assert.deepEqual(box.files(), before);
    assert.equal(box.read("0.ipynb"), notebook(["a = 1"]));
  },
);
