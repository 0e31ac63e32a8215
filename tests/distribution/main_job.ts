import assert from "node:assert/strict";
import config from "../../deno.json" with { type: "json" };
import { realNotebook } from "../support/corpus.ts";
import { markdown, notebook, ran } from "../support/fixtures.ts";
import { connect, editEveryWay } from "../support/mcp_client.ts";
import { CORPUS } from "../support/places.ts";
import { NAME, type Sandbox } from "../support/sandbox.ts";

export const NOTEBOOK = CORPUS ? realNotebook("jupyter-ansi-traceback-1.ipynb") : notebook([markdown("# T"), ran("a")]);

export function succeeds(box: Sandbox, program: string[], ...args: string[]): string {
  const { status, stdout, stderr } = box.cli(args, "", program);
  assert.equal(status, 0, stderr);
  return stdout;
}

/** Handshake, reads and edits over MCP; then their undo and a search on the command line. */
export async function doMainJob(box: Sandbox, program: string[], server = program): Promise<void> {
  box.write(NOTEBOOK);
  {
    await using mcp = await connect(box, [], server);
    await editEveryWay(mcp, box);
    await mcp.call("undo_edit");
  }
  succeeds(box, program, "undo-edit", NAME, "4");
  assert(box.read() === NOTEBOOK);
  assert(JSON.parse(succeeds(box, program, "search-cells", ".", "a")).total > 0);
  assert.equal(succeeds(box, program, "--version"), `nb-edit ${config.version}\n`);
}
