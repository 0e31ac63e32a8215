import assert from "node:assert/strict";
import { isAbsolute } from "node:path";
import { selectTools } from "../../lib/tools/table.ts";
import { notebook } from "./fixtures.ts";
import { LineProcess } from "./line_process.ts";
import type { Sandbox } from "./sandbox.ts";

const CONFIGS = [
  ["trae", ".trae/mcp.json", "mcpServers"],
  ["vscode", ".vscode/mcp.json", "servers"],
  ["cursor", ".cursor/mcp.json", "mcpServers"],
  ["claude-code", ".mcp.json", "mcpServers"],
  ["gemini", ".gemini/settings.json", "mcpServers"],
] as const;

export async function startEachEntry(box: Sandbox, program: string[]): Promise<void> {
  writeEntries(box, program);
  await startEntries(box);
}

export function writeEntries(box: Sandbox, program: string[]): void {
  for (const [client] of CONFIGS) {
    const { status, stdout, stderr } = box.cli(["setup", client], "", program);
    assert.equal(status, 0, stderr);
    assert.match(stdout, /\nNext: /);
  }
}

/** Starts each client's entry as that client would: from elsewhere, and with no PATH. */
export async function startEntries(box: Sandbox): Promise<void> {
  for (const [client, file, key] of CONFIGS) {
    const { command, args, type } = box.data(file)[key]["notebook-edit"];
    assert(isAbsolute(command));
    assert.equal(type, client === "vscode" ? "stdio" : undefined);

    const name = `${client}.ipynb`;
    box.write(notebook(["a"]), name);
    const words = args.map((word: string) => word.replace("${workspaceFolder}", () => box.folder));
    await using server = new LineProcess([command, ...words], { cwd: box.home, env: { ...box.env, PATH: "" } });
    const listing = await server.ask('{"jsonrpc":"2.0","id":0,"method":"tools/list"}');
    assert.equal(
      listing?.result.tools.length,
      selectTools(client === "trae" ? "core" : "standard").length,
      server.stderr,
    );
    const edit = async (path: string) =>
      (await server.callTool("edit_cell", { path, index: 0, source: client })).content[0].text;
    assert.match(await edit(name), /^Saved/);
    assert.match(await edit("../b.ipynb"), /outside_root/);
    assert.deepEqual(box.sources(name), [client]);
  }
}
