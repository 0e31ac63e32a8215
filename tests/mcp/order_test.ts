/** Calls that are sent at once act in the order in which they were sent, wherever one could see another. */
import assert from "node:assert/strict";
import { withLock } from "../../lib/store/lock.ts";
import { notebook } from "../support/fixtures.ts";
import { callLine } from "../support/line_process.ts";
import { Sandbox } from "../support/sandbox.ts";

/** Each call's reply, as text. */
function pipe(box: Sandbox, calls: [string, object][]): string[] {
  const { stdout } = box.cli([], calls.map(([name, args], id) => callLine(id, name, args)).join("\n"));
  const answers = stdout.trimEnd().split("\n").map((line) => JSON.parse(line)).sort((a, b) => a.id - b.id);
  return answers.map(({ result }) => result.content[0].text);
}

const slowStart = (path: string) =>
  ["1", "2", "3"].map((source): [string, object] => ["edit_cell", { path, index: 0, source }]);

Deno.test("a folder's search sees the edits before it, and not those after it", () => {
  using box = new Sandbox();
  box.write(notebook(["a"]), "d/a.ipynb");
  box.write(notebook(["word"]), "d/b.ipynb");
  const replies = pipe(box, [
    ...slowStart("d/a.ipynb"),
    ["search_cells", { path: "d", query: "word|3", regex: true }],
    ["edit_cell", { path: "d/b.ipynb", index: 0, source: "gone" }],
  ]);
  assert.equal(JSON.parse(replies[3]!).total, 2);
});

Deno.test("a copy in a batch waits for the edits of its source, and later edits of that wait for it", () => {
  using box = new Sandbox(notebook([]));
  for (const name of ["b.ipynb", "c.ipynb"]) box.write(notebook(["first"]), name);
  pipe(box, [
    ...slowStart("b.ipynb"),
    ["apply_edits", {
      path: "a.ipynb",
      edits: ["b", "c"].map((name) => ({ op: "copy_cells", from_path: `${name}.ipynb` })),
    }],
    ["edit_cell", { path: "c.ipynb", index: 0, source: "later" }],
    ["replace_text", { path: ".", old: "later", new: "last" }],
    ["insert_cell", { path: "c.ipynb", cell_type: "code", source: "later" }],
  ]);
  assert.deepEqual([box.sources(), box.sources("c.ipynb")], [["3", "first"], ["last", "later"]]);
});

Deno.test("a call that waits for one notebook's lock does not hold up another notebook", async () => {
  using box = new Sandbox(notebook(["a"]));
  box.write(notebook(["b"]), "b.ipynb");
  await using server = box.start();
  await withLock(box.path(), async () => {
    server.send(callLine(100, "edit_cell", { path: "a.ipynb", index: 0, source: "A" }));
    await server.callTool("edit_cell", { path: "b.ipynb", index: 0, source: "B" });
    assert.deepEqual([box.sources(), box.sources("b.ipynb")], [["a"], ["B"]]);
  });
  assert.equal(JSON.parse((await server.nextLine())!).id, 100);
});
