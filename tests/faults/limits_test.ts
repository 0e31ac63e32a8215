import assert from "node:assert/strict";
import { withLock } from "../../lib/store/lock.ts";
import { notebook } from "../support/fixtures.ts";
import { callLine, type LineProcess } from "../support/line_process.ts";
import { testWith } from "../support/needs.ts";
import { IS_SOAK } from "../support/random.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

const TEXT = notebook(["a".repeat(60) + "!"]);

function limit(name: string, exceed: (server: LineProcess, box: Sandbox) => Promise<void>, needs: "posix"[] = []) {
  testWith(needs, `${name} is refused, and the next call works`, async (t) => {
    using box = new Sandbox(TEXT);
    await using server = box.start();
    await exceed(server, box);
    assert.equal(box.read(), TEXT);
    assert(!(await server.callTool("edit_cell", { path: NAME, index: 0, source: "b" })).isError);
    await t.step({
      name: "in far less memory than the oversized input would take (measured on Linux alone)",
      ignore: Deno.build.os !== "linux",
      fn: () => assert(server.peakMegabytes() <= 400),
    });
  });
}

async function assertRefused(server: LineProcess, tool: string, args: object, message: RegExp) {
  const { isError, content } = await server.callTool(tool, { path: NAME, ...args });
  assert(isError);
  assert.match(content[0].text, message);
}

limit("a notebook over 1 GiB", async (server, box) => {
  box.write("", "huge.ipynb");
  Deno.truncateSync(box.path("huge.ipynb"), 2 ** 30 + 1);
  await assertRefused(server, "list_cells", { path: "huge.ipynb" }, /1 GiB/);
});

limit("a pipe or a device", async (server, box) => {
  box.cli(["pipe.ipynb"], "", ["mkfifo"]);
  for (const path of ["pipe.ipynb", "/dev/zero"]) {
    for (const tool of ["list_cells", "delete_outputs"]) {
      await assertRefused(server, tool, { path }, /not a regular file/);
    }
  }
}, ["posix"]);

limit("nesting past 1,000 levels", async (server, box) => {
  const nested = (levels: number) => "[".repeat(levels) + "]".repeat(levels);
  const withDepth = (levels: number) =>
    notebook(["a"], { metadata: { deep: 0 } }).replace(": 0", ": " + nested(levels - 2));
  box.write(withDepth(1000), "deep.ipynb");
  for (const tool of ["read_notebook", "check_notebook"]) {
    assert(!(await server.callTool(tool, { path: "deep.ipynb" })).isError);
  }
  box.write(withDepth(1001), "deep.ipynb");
  await assertRefused(server, "list_cells", { path: "deep.ipynb" }, /1000 levels/);
  for (const levels of [999, 100_000]) {
    await assertRefused(server, "edit_notebook_metadata", { metadata: `{"a": ${nested(levels)}}` }, /1000 levels/);
  }
});

limit("a request line over 64 MiB", async (server) => {
  const { id, error } = await server.ask(
    callLine(77, "edit_cell", { path: NAME, index: 0, source: "x".repeat(2 ** 26) }),
  );
  assert.equal(id, 77);
  assert.match(error.message, /64 MiB/);
});

limit("a batch of over 10,000 edits", async (server) => {
  await assertRefused(server, "apply_edits", { edits: Array(10_001).fill({ op: "delete_outputs" }) }, /10,000/);
});

limit("a pattern that runs for 2 s", async (server) => {
  await assertRefused(server, "search_cells", { query: "(a+)+$", regex: true }, /2 s/);
  await assertRefused(server, "replace_text", { old: "(a+)+$", new: "", regex: true }, /2 s/);
});

limit("a wait for the lock past its limit", async (server, box) => {
  await withLock(box.path(), async () => {
    await assert.rejects(withLock(box.path(), () => Promise.resolve(), { waitMs: 20 }), { code: "lock_timeout" });
    assert(!(await server.callTool("list_cells", { path: NAME })).isError);
    if (IS_SOAK) await assertRefused(server, "delete_cell", { index: 0 }, /30 s/);
  });
});
