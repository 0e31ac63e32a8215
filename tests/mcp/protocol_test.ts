// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import config from "../../deno.json" with { type: "json" };
import { withLock } from "../../lib/store/lock.ts";
import { notebook } from "../support/fixtures.ts";
import { callLine } from "../support/line_process.ts";
import { connect } from "../support/mcp_client.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

const LIST = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}';

function listed(...flags: string[]): any[] {
  using box = new Sandbox();
  const { status, stdout, stderr } = box.cli(flags, LIST);
  assert.deepEqual([status, stderr, box.files()], [0, "", []]);
  return JSON.parse(stdout).result.tools;
}

const sizeOf = (tools: any[]) =>
  JSON.stringify(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }))).length;

Deno.test("one piped line lists the standard tools, within their budget and with the older tools first", () => {
  const tools = listed();
  assert.equal(tools.length, 23);
  assert(sizeOf(tools) <= 12_000);
  assert(tools.map((tool) => tool.description).join("").length < 4000);
  assert(sizeOf(tools.slice(0, tools.findIndex((tool) => tool.name === "notebook_rev") + 1)) <= 8000);
  const core = listed("--tools", "core");
  assert(core.length === 11 && sizeOf(core) <= 6500);
});

Deno.test("schemas are portable, and annotations are honest", () => {
  const visit = (schema: any) => {
    assert.equal(typeof schema.type, "string");
    for (const key of Object.keys(schema)) assert.match(key, /^(type|properties|required|items|enum|description)$/);
    for (const name of schema.required ?? []) assert(name in schema.properties);
    assert.equal(schema.type === "array", "items" in schema);
    [...Object.values(schema.properties ?? {}), ...schema.items ? [schema.items] : []].forEach(visit);
  };
  const tools = listed("mcp", "--tools", "all");
  assert.equal(tools.length, 33);
  for (const { inputSchema, annotations, outputSchema, description } of tools) {
    visit(inputSchema);
    assert(JSON.stringify(inputSchema).length < 4000 && description.length < 2000 && !outputSchema);
    assert.equal(annotations.readOnlyHint, !("dry_run" in inputSchema.properties));
    assert.equal(annotations.openWorldHint, false);
  }
  assert.deepEqual(listed("--tools", "all", "--read-only"), tools.filter((tool) => tool.annotations.readOnlyHint));
});

Deno.test("replies have the agreed form, and a tool that is not listed can still be called", async () => {
  using box = new Sandbox(notebook(["a", "b"]));
  await using mcp = await connect(box, ["--tools", "list_cells"]);
  assert.deepEqual(mcp.client.getServerVersion(), { name: "notebook-edit", version: config.version });
  assert.match(mcp.client.getInstructions(), /list_cells/);
  const { content, structuredContent } = await mcp.call("list_cells");
  assert.deepEqual(content.map((block: any) => JSON.parse(block.text)), structuredContent.result);
  assert.deepEqual(Object.keys(await mcp.call("notebook_rev")), ["content"]);
  const failed = await mcp.client.callTool({ name: "delete_cell", arguments: { path: NAME, index: 2 } });
  assert(failed.isError && failed.content.length === 1);
  assert.match(failed.content[0].text, /notebook has 2 cell\(s\).*\[bad_index\]$/);
});

Deno.test("a bad line gets its JSON-RPC error, and the server carries on", async () => {
  using box = new Sandbox(notebook(["a"]));
  await using server = box.start();
  for (
    const [line, id, code] of [
      ["not json", null, -32700],
      [new Uint8Array([0x22, 0xff, 0x22]), null, -32700],
      ["[]", null, -32600],
      ["null", null, -32600],
      ['{"id":7,"method":"tools/list"}', 7, -32600],
      ['{"jsonrpc":"2.0","id":"x","method":"server/discover"}', "x", -32601],
      ['{"jsonrpc":"2.0","id":8,"method":"tools/call"}', 8, -32602],
      [callLine(9, "run_cell", {}), 9, -32602],
      ['{"jsonrpc":"2.0","id":null,"method":"tools/list"}', null, -32600],
      ['{"jsonrpc":"2.0","id":{},"method":"ping"}', null, -32600],
      ['{"jsonrpc":"2.0","id":0,"method":"tools/list","params":{"cursor":5}}', 0, -32602],
      ['{"jsonrpc":"2.0","id":"0","method":"tools/list","params":[]}', "0", -32602],
      ['{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":1}}', 1, -32602],
      ['{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":5}}', 2, -32602],
      ['{"jsonrpc":"2.0","id":3,"method":"ping","params":{"_meta":{"progressToken":{}}}}', 3, -32602],
    ] as const
  ) {
    const answer = await server.ask(line);
    assert.deepEqual([answer.id, answer.error.code], [id, code]);
  }
  server.send("\r");
  server.send('{"jsonrpc":"2.0","method":"notifications/unknown"}');
  server.send('{"jsonrpc":"2.0","method":"notifications/cancelled","params":[]}');
  server.send('{"jsonrpc":"2.0","method":"notifications/cancelled","params":{}}');
  server.send('{"jsonrpc":"2.0","id":5,"result":{}}');
  assert(!(await server.callTool("list_cells", JSON.stringify({ path: NAME }))).isError);
  assert.equal(server.stderr, "");
});

Deno.test("calls piped in at once run in order, and all are answered before the exit", () => {
  using box = new Sandbox(notebook([]));
  const sources = Array.from({ length: 20 }, (_, at) => `step ${at}`);
  const calls = sources.map((source, id) => callLine(id, "insert_cell", { path: NAME, cell_type: "code", source }));
  const { status, stdout } = box.cli([], [...calls, callLine(20, "list_cells", { path: box.path() })].join("\r\n"));
  const answers = stdout.trimEnd().split("\n").map((line) => JSON.parse(line)).sort((a, b) => a.id - b.id);
  assert.deepEqual([status, answers.length, answers[20].result.content.length], [0, 21, 20]);
  assert.deepEqual(box.sources(), sources);
});

Deno.test("numbers in a request's metadata keep their digits", async () => {
  using box = new Sandbox(notebook([]));
  await using server = box.start();
  const line = callLine(1, "edit_notebook_metadata", { path: NAME, metadata: { a: "X" } });
  await server.ask(line.replace('"X"', "[1.0, 12345678901234567890]"));
  assert.match(box.read(), /1\.0,\s+12345678901234567890\s/);
});

for (const id of [9, 0, ""]) {
  Deno.test(`a write with the id ${JSON.stringify(id)} that is cancelled while it waits for its turn is not made`, async () => {
    using box = new Sandbox(notebook(["a", "b"]));
    await using server = box.start();
    await withLock(box.path(), async () => {
      server.send(callLine(8, "edit_cell", { path: NAME, index: 0, source: "A" }));
      const params = { name: "delete_cell", arguments: { path: NAME, index: 1 } };
      server.send(JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params }));
      server.send(JSON.stringify({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: id } }));
      await server.ask(LIST);
    });
    assert.equal(JSON.parse((await server.nextLine())!).id, 8);
    await server.callTool("notebook_rev", { path: NAME });
    assert.deepEqual(box.sources(), ["A", "b"]);
  });
}

Deno.test("a call that asks for a task is an ordinary call", async () => {
  using box = new Sandbox(notebook(["a"]));
  await using server = box.start();
  for (const [id, task] of [{ ttl: 60000 }, {}, "soon"].entries()) {
    const params = { name: "edit_cell", arguments: { path: NAME, index: 0, source: `${id}` }, task };
    const { result } = await server.ask(JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params }));
    assert.deepEqual([Object.keys(result), box.sources()], [["content"], [`${id}`]]);
  }
  assert((await server.ask('{"jsonrpc":"2.0","id":4,"method":"tools/list","params":{"task":{}}}')).result.tools);
});

Deno.test("a malformed cursor is refused in the listings of a client with views too", async () => {
  using box = new Sandbox();
  await using server = box.start([]);
  const ask = async (method: string, params: object) =>
    await server.ask(JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }));
  const extensions = { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } };
  const clientInfo = { name: "test", version: "1" };
  await ask("initialize", { protocolVersion: "2025-11-25", capabilities: { extensions }, clientInfo });
  assert.equal((await ask("resources/list", {})).result.resources.length, 1);
  assert.equal((await ask("resources/list", { cursor: 5 })).error.code, -32602);
});
