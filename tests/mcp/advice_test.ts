// deno-lint-ignore-file no-explicit-any
/** What a server says fits its client: it names only tools that are listed, in pages of the size that was set. */
import assert from "node:assert/strict";
import { say, spell, toolCall } from "../../lib/base/words.ts";
import { dialectOf, selectTools } from "../../lib/tools/table.ts";
import { notebook, ran, stream } from "../support/fixtures.ts";
import { connect } from "../support/mcp_client.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

const textOf = async (mcp: any, name: string, args: object): Promise<string> =>
  (await mcp.client.callTool({ name, arguments: { path: NAME, ...args } })).content[0].text;

Deno.test("a sentence that names an unlisted tool is left out, and an op is named as one", () => {
  const words = say`It failed on a.ipynb. See ${toolCall("list_history")} for v1.2 revs. Try ${
    toolCall("replace_text")
  }.`;
  assert.equal(
    spell(words, dialectOf(selectTools("core"))),
    'It failed on a.ipynb. Try apply_edits with op: "replace_text".',
  );
  assert.equal(spell(words, dialectOf(selectTools("read_cells"))), "It failed on a.ipynb.");
  assert.equal(spell(words, dialectOf(selectTools("all"))), spell(words));
});

Deno.test("errors, cuts and instructions name only what the server lists", async () => {
  using box = new Sandbox(notebook([ran("a a", stream("log\n".repeat(5000)))]));
  {
    await using core = await connect(box, ["--tools", "core", "--format", "text"]);
    await core.call("apply_edits", { edits: [{ op: "insert_cell", cell_type: "raw", source: "b" }] });
    const refusal = await textOf(core, "undo_edit", { to_rev: "0123456789ab" });
    assert(refusal.includes("[rev_not_found]") && !refusal.includes("list_history"), refusal);
    const edits = [{ op: "patch_cell", old: "a", new: "c" }];
    assert.match(await textOf(core, "apply_edits", { edits }), /apply_edits with op: "replace_text"/);
  }
  await using reader = await connect(box, ["--tools", "read_cells,apply_edits", "--read-only", "--format", "text"]);
  assert.doesNotMatch(reader.client.getInstructions(), /_(edits?|cells)/);
  assert.match(await reader.text("read_cells"), /characters left out …\]/);
  assert.doesNotMatch(await textOf(reader, "read_cells", { cell_id: "absent" }), /list_cells/);
  assert.match(await textOf(reader, "delete_cell", { index: 0 }), /^delete_cell writes/);
});

Deno.test("--page-size sets the size of a text reply, and its pages hold everything", async () => {
  const sources = Array.from({ length: 30 }, (_, at) => `# é${at}\n`.repeat(150) + `end${at}`);
  using box = new Sandbox(notebook(sources));
  for (const [size, most] of [[4000, 12], [40_000, 1]] as const) {
    await using mcp = await connect(box, ["--format", "text", "--page-size", String(size)]);
    const pages: string[] = [];
    for (let next = {}; next;) {
      pages.push(await mcp.text("read_cells", next));
      next = JSON.parse(/Continue: read_cells (.*)$/.exec(pages.at(-1)!)?.[1] ?? "null");
    }
    assert(pages.length <= most && pages.every((page) => new TextEncoder().encode(page).length <= size));
    assert(sources.every((source) => pages.some((page) => page.includes(source))));
  }
  const { stdout } = box.cli(["read-cells", NAME, "--format", "text", "--page-size", "4000"]);
  assert(stdout.length <= 4000 && stdout.includes("Continue: nb-edit read-cells"));
  for (const size of ["", "10", "8k", "-1"]) {
    assert.equal(box.cli(["read-cells", NAME, `--page-size=${size}`]).status, 2);
  }
});

Deno.test("setup writes the page size that a client takes, unless one is given", () => {
  using box = new Sandbox();
  const entry = (...words: string[]) => box.cli(["setup", ...words, "--print"]).stdout;
  assert.match(entry("claude-code"), /"--page-size",\s+"40000"/);
  assert.match(entry("codex", "--page-size", "9000"), /"--page-size", "9000"\]/);
  assert.match(entry("vscode"), /"text"\s+\]/);
});
