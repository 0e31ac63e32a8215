/** The MCP bundle, as a desktop app unpacks and starts it. */
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { MCPB_TOOL } from "../../lib/release/project.ts";
import { connect } from "../support/mcp_client.ts";
import { ROOT } from "../support/places.ts";
import { Sandbox } from "../support/sandbox.ts";
import { NOTEBOOK, succeeds } from "./main_job.ts";

/** NB_EDIT_MCPB names a release's bundle, to try in place of one that is built for this machine alone. */
Deno.test("the bundle is valid, and started as its manifest says it edits notebooks in the picked folder", async () => {
  using box = new Sandbox();
  const given = Deno.env.get("NB_EDIT_MCPB");
  const platform = `${process.platform}-${process.arch}`;
  if (!given) succeeds(box, [Deno.execPath()], "run", "-A", join(ROOT, "lib", "release", "mcpb.ts"), platform);
  const tool = [Deno.execPath(), ...MCPB_TOOL];
  const unpacked = join(box.home, "Claude Extensions", "nb-edit");
  succeeds(box, tool, "unpack", given ?? join(ROOT, "dist", "nb-edit.mcpb"), unpacked);
  assert.match(succeeds(box, tool, "validate", join(unpacked, "manifest.json")), /passes/);
  // Claude Desktop leaves the files so.
  for (const file of readdirSync(unpacked, { recursive: true, withFileTypes: true })) {
    if (file.isFile()) Deno.chmodSync(join(file.parentPath, file.name), 0o600);
  }

  const manifest = JSON.parse(Deno.readTextFileSync(join(unpacked, "manifest.json")));
  const values: Record<string, string> = {
    "__dirname": unpacked,
    "user_config.root": box.path("my 笔记"),
    "user_config.shares": "false",
  };
  const fill = (text: string) => text.replace(/\$\{(.*?)\}/g, (_, name) => values[name]!);
  const { command, args, env } = manifest.server.mcp_config;
  for (const [name, value] of Object.entries<string>(env)) box.env[name] = fill(value);
  for (const name of ["my 笔记/a.ipynb", "outside.ipynb"]) box.write(NOTEBOOK, name);

  await using mcp = await connect(box, [], [command, ...args.map(fill)]);
  const names = (tools: { name: string }[]) => tools.map(({ name }) => name);
  assert.deepEqual(names((await mcp.client.listTools()).tools), names(manifest.tools));
  assert.match(await mcp.text("edit_cell", { index: 0, source: "from the bundle" }), /Saved/);
  assert.equal(box.sources("my 笔记/a.ipynb")[0], "from the bundle");
  await mcp.call("undo_edit");
  assert(box.read("my 笔记/a.ipynb") === NOTEBOOK);
  await assert.rejects(mcp.call("list_cells", { path: box.path("outside.ipynb") }), /outside_root/);
});
