/** Scripts and pairs through the real command line and the real MCP client. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { code, display, notebook, PNG, ran } from "../support/fixtures.ts";
import { connect } from "../support/mcp_client.ts";
import { testWith } from "../support/needs.ts";
import { ROOT } from "../support/places.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";
import { both, BY_HAND, CELLS, EDIT, EDITED, pairedBox, SCRIPT } from "./pairs.ts";

const DYING = [Deno.execPath(), "run", "-A", "--config", join(ROOT, "deno.json")]
  .concat("--preload", join(ROOT, "tests", "script", "die_at_rename.ts"), join(ROOT, "main.ts"));

function killedAt(box: Sandbox, name: string, args: string[]): void {
  box.env.DIE_AT = name;
  assert.equal(box.cli(args, "", DYING).status, null);
}

Deno.test("from the core listing, each job takes one call", async () => {
  const helper = code("def helper():\n    return 1", { metadata: { tags: ["export"] } });
  using box = new Sandbox(notebook([helper, ran("plot()", display({ "image/png": PNG }))]));
  await using mcp = await connect(box, ["--tools", "core"]);
  const { tools } = await mcp.client.listTools();
  const listed = (name: string) => tools.find((tool: { name: string }) => tool.name === name).inputSchema.properties;
  assert(listed("export_notebook").select && listed("create_notebook").from_path && listed("repair_notebook").pair);

  await mcp.call("export_notebook", { to: "helpers.py", select: "tag:export" });
  await mcp.call("create_notebook", { path: "b.ipynb", from_path: "helpers.py" });
  assert.deepEqual(box.sources("b.ipynb"), ["def helper():\n    return 1"]);
  await mcp.call("export_notebook", { to: "plots" });
  assert(Deno.statSync(box.path("plots/a-1-1.png")).size > 0);
});

Deno.test("a terminal is told how to settle a pair in its own words", () => {
  using box = pairedBox(BY_HAND);
  const edit = ["edit-cell", NAME, "--index", "1", "--source", EDIT.source];
  const refused = box.cli(edit);
  assert.equal(refused.status, 1);
  assert.match(refused.stderr, /nb-edit repair-notebook.* --pair script.*\[pair_changed\]/);
  box.cliJson("repair-notebook", NAME, "--pair", "script");
  assert.equal(box.cliJson(...edit).paired, "a.py");
  assert.deepEqual(box.cliJson("export-notebook", NAME, "b.py").saved, [box.path("b.py")]);
});

Deno.test("each kind of config is read with the permissions that the program is shipped with", () => {
  for (const [name, text] of [["jupytext.toml", 'formats = "ipynb,py"'], ["jupytext.yml", "formats: ipynb,py"]]) {
    using box = new Sandbox(notebook(CELLS));
    box.write(text!, name);
    box.write(SCRIPT, "a.py");
    box.env.LOG_TOKENS = "1";
    assert.equal(box.cliJson("edit-cell", NAME, "--index", "1", "--source", EDIT.source).paired, "a.py");
  }
});

for (const wayOn of [["undo-edit", NAME], ["repair-notebook", NAME, "--pair", "notebook"]]) {
  testWith(["posix"], `a kill between the two writes loses nothing, and ${wayOn[0]} goes on`, () => {
    using box = pairedBox();
    const before = both(box);
    const edit = ["edit-cell", NAME, "--index", "1", "--source", EDIT.source];
    killedAt(box, "a.py", edit);
    assert.deepEqual([box.sources()[1], box.read("a.py")], [EDIT.source, SCRIPT]);
    assert.match(box.cliJson(...edit).warnings[0], /differ.*cut short.*--pair notebook/);

    assert.equal(box.cliJson(...wayOn).warnings, undefined);
    if (wayOn[0] === "undo-edit") assert.deepEqual(both(box), before);
    else assert.deepEqual([box.sources()[1], box.read("a.py")], [EDIT.source, EDITED]);
  });
}

testWith(["posix"], "a kill before the winning notebook replaces the script leaves both whole", () => {
  using box = pairedBox(BY_HAND);
  const before = both(box);
  killedAt(box, "a.py", ["repair-notebook", NAME, "--pair", "notebook"]);
  assert.deepEqual(both(box), before);
});
