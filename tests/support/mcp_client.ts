// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { NAME, PROGRAM, type Sandbox } from "./sandbox.ts";

/** The SDK's own client, talking to a real server process. */
export async function connect(box: Sandbox, flags: string[] = [], [command, ...args] = PROGRAM) {
  const client = new Client({ name: "test", version: "1" });
  const server = { command: command!, args: [...args, ...flags], cwd: box.folder, env: box.env };
  await client.connect(new StdioClientTransport(server));
  return session(client);
}

export function session(client: any) {
  const call = async (name: string, args: object = {}) => {
    const result = await client.callTool({ name, arguments: { path: NAME, ...args } });
    assert(!result.isError, result.content[0]?.text);
    return result;
  };
  return {
    client,
    call,
    text: async (name: string, args?: object): Promise<string> => (await call(name, args)).content[0].text,
    async json(name: string, args?: object) {
      const { content, structuredContent } = await call(name, args);
      return structuredContent?.result ?? JSON.parse(content[0].text);
    },
    [Symbol.asyncDispose]: (): Promise<void> => client.close(),
  };
}

/** The main job on the sandbox's notebook, whatever that holds. It ends with the outputs cleared and nothing else. */
export async function editEveryWay(mcp: ReturnType<typeof session>, box: Sandbox): Promise<void> {
  const before = box.sources();
  const outline = await mcp.json("list_cells");
  assert.equal(outline.length, before.length);
  const [view] = await mcp.json("read_cells", { ids: [outline[0].id] });
  assert.equal(view.source, before[0]);

  const inserted = await mcp.json("insert_cell", { cell_type: "code", source: "marker = 1", after: view.id });
  const edited = await mcp.json("edit_cell", { cell_id: inserted.id, source: "marker = 2" });
  await mcp.json("move_cell", { from_id: edited.id, to_index: 0, expected_rev: edited.rev });
  assert.deepEqual(box.sources(), ["marker = 2", ...before]);
  await mcp.json("delete_cell", { cell_id: edited.id });
  assert((await mcp.json("delete_outputs")).cleared > 0);
  assert.deepEqual(box.sources(), before);
  assert(box.data().cells.every((cell: any) => !cell.outputs?.length));
}
