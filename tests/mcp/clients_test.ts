import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { realNotebook } from "../support/corpus.ts";
import { markdown, notebook, ran } from "../support/fixtures.ts";
import { connect, editEveryWay, session } from "../support/mcp_client.ts";
import { testWith } from "../support/needs.ts";
import { PROGRAM, Sandbox } from "../support/sandbox.ts";

async function connectVersion2(box: Sandbox) {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode: "auto" } });
  await client.connect(
    new StdioClientTransport({ command: PROGRAM[0]!, args: PROGRAM.slice(1), cwd: box.folder, env: box.env }),
  );
  return session(client);
}

for (
  const [name, open] of [["the SDK's client", connect], ["the 2.x client, negotiating,", connectVersion2]] as const
) {
  const drive = async (text: string) => {
    using box = new Sandbox(text);
    await using mcp = await open(box);
    await editEveryWay(mcp, box);
  };
  Deno.test(`${name} edits a notebook in every way`, () => drive(notebook([markdown("# T"), ran("a")], { minor: 4 })));
  testWith(["corpus"], `${name} edits a real notebook`, () => drive(realNotebook("jupyter-ansi-traceback-1.ipynb")));
}
