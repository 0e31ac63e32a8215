// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { TOOLS } from "../../lib/tools/table.ts";
import { asJupyter, display, failure, markdown, notebookData, PNG, ran, stream } from "../support/fixtures.ts";
import { callLine } from "../support/line_process.ts";
import { corrupt, mangle } from "../support/mutate.ts";
import { type Random, rounds, seeded } from "../support/random.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

const CELLS = [
  markdown("# A\n![](attachment:p.png)", { attachments: { "p.png": { "image/png": PNG } } }),
  { ...ran("a\nb", stream("x\n"), display({ "text/html": "<b>1</b>" }), failure("E", "v")), metadata: { tags: ["t"] } },
  "a\nc",
];
const VERSION_3 = {
  metadata: {},
  nbformat: 3,
  nbformat_minor: 0,
  worksheets: [{
    cells: [markdown("# A"), { cell_type: "code", input: ["a", "b"], outputs: [{ output_type: "pyout", json: "{}" }] }],
  }],
};
const SEEDS = [
  notebookData(CELLS, { metadata: { kernelspec: { name: "p", display_name: "P" } } }),
  notebookData(CELLS, { minor: 2 }),
  VERSION_3,
];

const VALUES: Record<string, unknown[]> = {
  index: [0, 1, 2],
  indices: [[0], [1, 2]],
  from_index: [0, 2],
  to_index: [0, 1],
  source: ["", "a\nz"],
  cell_type: ["code", "markdown", "raw"],
  cells: [[{ cell_type: "code" }]],
  old: ["a", "b"],
  new: ["", "\n"],
  query: ["a"],
  line: [2],
  add: [["t"], ["u"]],
  summary: ["s"],
  merge: [true, false],
  keep_outputs: [true, false, false],
  outputs: [true],
  metadata: [{}, { tags: ["x"] }, { tags: 1 }, { collapsed: "no" }, { kernelspec: { name: null } }, { name: "" }],
  conflicts: ["both"],
  edits: [[{ op: "delete_cell", section: "A" }], [{ op: "split_cell", index: 1, line: 2 }, { op: "delete_outputs" }]],
};

function randomCall({ pick }: Random): [string, any] {
  const { name, args } = pick(TOOLS.filter(({ name }) => name !== "undo_edit"));
  const given = Object.keys(args).filter((key) => key in VALUES).map((
    key,
  ) => [key, structuredClone(pick(VALUES[key]!))]);
  return [name, { path: NAME, ...Object.fromEntries(given) }];
}

/** The kinds of error that the file has; cells move, so their places are left out. */
async function faultsIn(box: Sandbox): Promise<Set<string>> {
  const { problems } = await box.call("check_notebook");
  return new Set(problems.filter((problem: any) => problem.severity === "error").map((problem: any) => problem.code));
}

Deno.test("on damaged files every tool gives a reply or one of our errors, and no write adds a fault", async () => {
  using box = new Sandbox("", { history: false });
  const random = seeded(5);
  let [writes, repairs] = [0, 0];
  for (let round = 0; round < rounds(600, 20_000); round++) {
    const data = structuredClone(random.pick(SEEDS));
    for (let count = random.below(4); count > 0; count--) corrupt(data, random);
    box.write(round % 3 === 0 ? mangle(asJupyter(data), random) : asJupyter(data));
    for (
      const [name, args] of [
        randomCall(random),
        randomCall(random),
        ["repair_notebook", { conflicts: "both" }] as const,
      ]
    ) {
      const [text, faults] = [box.read(), await faultsIn(box)];
      const context = `round ${round}: ${name} ${JSON.stringify(args)} on ${text}`;
      const error = await box[round % 2 ? "call" : "text"](name, args).then(() => undefined, (error) => error);
      assert.notEqual(error?.code, "internal_error", `${error?.message} in ${context}`);
      if (error) assert.equal(box.read(), text, context);
      else if (name === "repair_notebook") assert.deepEqual([...await faultsIn(box)], [], context);
      else assert.deepEqual([...(await faultsIn(box)).difference(faults)], [], context);
      if (box.read() !== text) name === "repair_notebook" ? repairs++ : writes++;
    }
  }
  assert(writes > 50 && repairs > 50);
});

Deno.test("mutated requests never end the server, nor damage the notebook", async () => {
  using box = new Sandbox(asJupyter(SEEDS[0]));
  await using server = box.start(["--root", box.folder]);
  const random = seeded(6);
  for (let round = 0; round < rounds(400); round++) {
    if (round % 10 === 0) box.write(asJupyter(SEEDS[0]));
    const request = JSON.parse(callLine(round, ...randomCall(random)));
    if (round % 2) corrupt(random.pick([request, request.params.arguments]), random);
    server.send(round % 2 ? JSON.stringify(request) : mangle(JSON.stringify(request), random));
    // It waits its turn behind the mutated call, if that one is on the notebook.
    server.send(callLine(-1, "check_notebook", { path: NAME }).replace("-1", '"check"'));
    let answer;
    do {
      answer = JSON.parse((await server.nextLine())!);
      assert(!/internal_error|-32603/.test(JSON.stringify(answer)), JSON.stringify([request, answer]));
    } while (answer.id !== "check");
    assert(JSON.parse(answer.result.content[0].text).ok, JSON.stringify(request));
  }
  assert.equal(server.stderr, "");
});
