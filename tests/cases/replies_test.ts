// deno-lint-ignore-file no-explicit-any
/** What holds for every call and every reply, whichever tool it is. */
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { withLock } from "../../lib/store/lock.ts";
import { TOOLS } from "../../lib/tools/table.ts";
import { fitted } from "../../lib/tools/view/limits.ts";
import { code, markdown, notebook, ran, stream } from "../support/fixtures.ts";
import { callLine } from "../support/line_process.ts";
import { connect } from "../support/mcp_client.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

const stringsIn = (data: any): string[] =>
  typeof data === "object" && data ? Object.entries(data).flat().flatMap(stringsIn) : [String(data)];

/** A call of each kind that shows a notebook's content. */
const SHOWING: [string, object][] = [
  ["list_cells", {}],
  ["list_cells", { path: "." }],
  ["read_cells", {}],
  ["read_cells", { section: "Top" }],
  ["read_notebook", {}],
  ["read_output", { index: 1 }],
  ["search_cells", { query: "ab", outputs: true }],
  ["check_notebook", {}],
  ["diff_notebook", { other: "empty.ipynb" }],
  ["delete_cell", { select: "all", dry_run: true }],
  ["edit_cell_metadata", { select: "all", metadata: {}, dry_run: true }],
  ["replace_text", { path: ".", old: "ab", new: "cd", dry_run: true }],
  ["repair_notebook", { dry_run: true }],
];

function filledWith(text: string, count: number): Sandbox {
  const cell = (at: number) => ({
    ...ran(text, stream(text)),
    metadata: { [text + at]: text, tags: [text] },
    [text]: 1,
  });
  const box = new Sandbox(
    notebook([markdown("# Top"), ...Array.from({ length: count }, (_, at) => cell(at))], {
      metadata: { [text]: text },
    }),
  );
  box.write(notebook([]), "empty.ipynb");
  return box;
}

Deno.test("half of a character in a notebook reaches no reply and no error, in either format", async () => {
  using box = filledWith("ab\ud83d \\ud83d 😀", 1);
  for (const format of ["json", "text"]) {
    await using mcp = await connect(box, ["--format", format]);
    for (const [name, args] of [...SHOWING, ["patch_cell", { index: 1, old: "abc", new: "" }] as const]) {
      const reply = await mcp.client.callTool({ name, arguments: { path: NAME, ...args } });
      const inner = format === "json" && !reply.isError ? reply.content.map(({ text }: any) => JSON.parse(text)) : [];
      assert(stringsIn([reply, inner]).every((text) => text.isWellFormed()), name);
    }
    assert.match(await mcp.text("read_output", { index: 1 }), /ab\ufffd \\+ud83d 😀/);
  }
});

Deno.test("no reply to a model passes its limit, whatever fills it", async () => {
  for (const [text, count] of [["ab" + "x".repeat(400), 400], ["ab" + "\x01".repeat(9000), 12]] as const) {
    using box = filledWith(text, count);
    for (const [name, args] of SHOWING) {
      const { content, warnings } = await box.run(name, args);
      if (name !== "list_cells") assert(JSON.stringify({ result: content, warnings }).length <= 50_000, name);
      assert(new TextEncoder().encode(await box.text(name, args)).length <= 8000, name);
    }
  }
});

Deno.test("cells with much metadata come in pages that miss none, and the outline keeps its 500", async () => {
  const metadata = Object.fromEntries(Array.from({ length: 15 }, (_, at) => [`key${at}`, "v".repeat(90)]));
  using box = new Sandbox(
    notebook(Array.from({ length: 520 }, () => code(`# ${"a".repeat(99)}\n`.repeat(3), { metadata }))),
  );
  const indices = Array.from({ length: 400 }, (_, at) => at);
  const seen: number[] = [];
  for (let start = 0; start !== undefined;) {
    const views = await box.call("read_cells", { indices, start });
    assert(JSON.stringify(views).length <= 50_000);
    seen.push(...views.flatMap((view: any) => view.source ? view.index : []));
    start = views.at(-1).next_start;
  }
  assert.deepEqual(seen, indices);
  assert.deepEqual((await box.call("list_cells")).slice(500), [{ omitted: 20, next_start: 500 }]);
});

Deno.test("the net below all tools cuts the largest parts, and keeps a list's continuation right", () => {
  const items = Array.from({ length: 100 }, (_, at) => ({ at, text: "x".repeat(100) }));
  const data = { rev: "abc", text: "\x01".repeat(5000), items: [...items, { omitted: 50, next_start: 100 }] };
  const cut: any = fitted(data, 4000);
  assert(JSON.stringify(cut).length <= 4000 && cut.rev === "abc" && cut.text.endsWith("…"));
  const kept = cut.items.length - 1;
  assert.deepEqual(cut.items, [...items.slice(0, kept), { omitted: 150 - kept, next_start: kept }]);
});

Deno.test("a list's warnings are in the text and in structuredContent", async () => {
  using box = new Sandbox(notebook(["a"]));
  await using mcp = await connect(box);
  await mcp.call("edit_cell", { index: 0, source: "b" });
  box.write("");
  const { content, structuredContent } = await mcp.call("list_cells");
  assert.match(structuredContent.warnings[0], /empt/);
  assert.deepEqual(JSON.parse(content.at(-1).text), { warnings: structuredContent.warnings });
});

Deno.test("a dry run's diff has the source changes first, and all of it can be read", async () => {
  const cells = Array.from({ length: 64 }, (_, at) => ran(`df_${at} = df.copy()\n`.repeat(at === 9 ? 2000 : 8)));
  using box = new Sandbox(notebook(cells));
  const args = { old: "copy", new: "clone", dry_run: true };
  const whole: string = box.cliJson("replace-text", NAME, "copy", "clone", "--dry-run").diff;
  assert(whole.lastIndexOf("source changed") < whole.indexOf("outputs changed"));

  const inJson: string[] = [];
  for (let start = 0; start !== undefined;) {
    const { diff, next_start } = await box.call("replace_text", { ...args, start });
    inJson.push(diff.replace(/\n\[… \d+ more lines.*$/, ""));
    start = next_start;
  }
  const inText: string[] = [];
  for (let next: object | null = args; next;) {
    const lines: string[] = (await box.text("replace_text", next)).split("\n");
    next = JSON.parse(/Continue: replace_text (.*)$/.exec(lines.at(-1)!)?.[1] ?? "null");
    inText.push(...lines.slice(1, next ? -1 : undefined));
  }
  assert.equal(inJson.join("\n"), whole);
  const summary =
    "Made 2504 replacements in 64 cells (0-63), which is every match.\nCleared the outputs of 64 cells: 0-63.\n";
  assert.equal(inText.join("\n"), summary + whole.replace(/\n(@@| ).*/g, ""));
  await box.refuses("replace_text", { ...args, dry_run: false, start: 5 }, "bad_argument", /dry run/);
});

Deno.test("a write that is cancelled while it waits for the lock is not made", async () => {
  using box = new Sandbox(notebook(["a", "b"]));
  await using server = box.start();
  await server.callTool("list_cells", { path: NAME });
  await withLock(box.path(), async () => {
    server.send(callLine(9, "delete_cell", { path: NAME, index: 1 }));
    await sleep(100);
    server.send('{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":9}}');
    await server.ask('{"jsonrpc":"2.0","id":10,"method":"ping"}');
  });
  await server.callTool("notebook_rev", { path: NAME });
  assert.deepEqual([box.sources(), box.files()], [["a", "b"], [NAME]]);
});

Deno.test("without a history, a notebook that is gone is told with its backup", async () => {
  using box = new Sandbox(notebook(["a"]), { history: false });
  await box.call("edit_cell", { index: 0, source: "b" });
  Deno.removeSync(box.path());
  await box.refuses("undo_edit", { recover: true }, "not_found", /a\.ipynb\.bak back/);
});

Deno.test("an empty guard is a usage error on the command line, and means not given to a model", async () => {
  using box = new Sandbox(notebook(["a", "b"]));
  for (const guard of [["--expected-rev", ""], ["--expected-hash="]]) {
    const { status, stderr } = box.cli(["delete-cell", NAME, "0", ...guard]);
    assert.deepEqual([status, box.sources()], [2, ["a", "b"]]);
    assert.match(stderr, /--expected-\w+ is empty/);
  }
  assert((await box.call("delete_cell", { index: 0, expected_rev: "", expected_hash: "" })).changed);
});

Deno.test("on a terminal, advice names commands and flags, never tools", () => {
  using box = new Sandbox(notebook(["a a", ran("b", stream("x".repeat(3000)))]));
  box.write("<<<<<<< a\n{}\n=======\n{}\n>>>>>>> b\n", "conflict.ipynb");
  box.write('{"cells": [],}', "comma.ipynb");
  const said = [
    ["list-cells", "conflict.ipynb"],
    ["check-notebook", ".", "--format", "text"],
    ["list-cells", "missing.ipynb"],
    ["read-cells", NAME, "--id", "nope"],
    ["read-cells", NAME, "--format", "text"],
    ["patch-cell", NAME, "a", "b", "--index", "0"],
    ["replace-text", NAME, "zzz", "b"],
    ["delete-cell", NAME],
    ["undo-edit", NAME, "--no-history"],
  ].map((words) => box.cli(words)).map(({ stdout, stderr }) => stdout + stderr).join("\n");
  assert.match(said, /nb-edit repair-notebook .* --conflicts/);
  assert.match(said, /--cell-id/);
  assert.deepEqual(TOOLS.map(({ name }) => name).filter((name) => said.includes(name)), []);
});
