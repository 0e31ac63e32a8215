// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { Judge } from "../support/corpus.ts";
import { code, notebook, stream } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { Sandbox } from "../support/sandbox.ts";

const TEXT = "a = '😀'\n\nb = 2";
const GOOD = notebook(["first", TEXT]);
const labelled = (text: string, label: string) => text.replace('"nbformat": 4', `"nbformat": ${label}`);
const withItems = (source: string[]) => notebook(["first", code("", { source })]);

const MENDABLE: [string, string][] = [
  ["future_version", labelled(GOOD, "5")],
  ["future_version", labelled(GOOD, '"5"').replace('"nbformat_minor": 5', '"nbformat_minor": 10')],
  ["unsupported_version", labelled(GOOD, "2")],
  ["repeated_document", GOOD + GOOD],
  ["repeated_document", GOOD + GOOD + "\ufeff" + GOOD],
  ["repeated_document", GOOD + JSON.stringify(JSON.parse(GOOD))],
  ["repeated_document", GOOD + GOOD + "\0\0"],
  ["trailing_nul", GOOD + "\0".repeat(4096)],
  ["trailing_nul", GOOD + "\0\n\0\x1a"],
  ["split_characters", withItems([...TEXT])],
  ["split_characters", withItems(["a = ", ...TEXT.slice(4)])],
];

Deno.test("damage with one reading is named, and repair gives the sound file", async () => {
  for (const [fault, damaged] of MENDABLE) {
    using box = new Sandbox(damaged);
    const { problems } = await box.call("check_notebook");
    assert.deepEqual(problems.map(({ fixable }: any) => fixable), [true], fault);
    if (fault === "split_characters") assert.match(problems[0].message, /one character/);
    else await assert.rejects(box.call("list_cells"), /repair_notebook/);
    const { fixed, remaining } = await box.call("repair_notebook");
    assert.deepEqual([fixed[0].code, remaining, box.read()], [fault, [], GOOD]);
    await box.call("undo_edit");
    assert.equal(box.read(), damaged);
  }
});

Deno.test("repair leaves alone what may hold other content", async () => {
  const cases: [string, string][] = [
    ["extra_data", GOOD + GOOD.replace("first", "newer")],
    ["extra_data", GOOD + "\0\0more"],
    ["future_version", labelled(notebook([code("x", { kernel: "k" })]), "5")],
    ["future_version", labelled(notebook([{ cell_type: "sql", metadata: {} }], { minor: 9 }), "5")],
    ["future_version", '{"nbformat": 5, "blocks": []}'],
  ];
  for (const [cause, damaged] of cases) {
    using box = new Sandbox(damaged);
    await box.refuses("repair_notebook", {}, cause);
    assert.equal((await box.call("check_notebook")).problems[0].fixable, false);
  }
});

Deno.test("blank lines are not taken for split characters", async () => {
  using box = new Sandbox(notebook(["\n".repeat(12) + "x", "\n\n\n"]));
  assert.deepEqual((await box.call("check_notebook")).problems, []);
});

/** Outputs that are not where, or not what, the format says. */
const MISPLACED: unknown[] = [stream("sk-12345"), "sk-12345", ["sk-12345"], [{ output_type: "x", value: "sk-12345" }]];

Deno.test("a secret in a faulty output is found, replaced and cleaned away, before a repair and after", async () => {
  const removals = [["replace_text", { old: "sk-12345", new: "", outputs: true }], ["clean_notebook", {}]] as const;
  for (const outputs of MISPLACED) {
    for (const isRepaired of [false, true]) {
      for (const [tool, args] of isRepaired ? removals : [...removals, ["delete_outputs", {}] as const]) {
        using box = new Sandbox(notebook([code("x", { outputs })]));
        if (isRepaired) await box.call("repair_notebook");
        assert.equal((await box.call("search_cells", { query: "sk-12345", outputs: true })).total, 1);
        await box.call(tool, args);
        assert(!box.read().includes("sk-12345"), `${tool} left ${JSON.stringify(outputs)}`);
      }
    }
  }
});

testWith(["nbformat"], "a later version's output may have any type that Jupyter can read", async () => {
  await using judge = new Judge();
  for (const type of ["hologram", 1, {}, ["stream"]]) {
    using box = new Sandbox(notebook([code("x", { outputs: [{ output_type: type }] })], { minor: 99 }));
    assert.equal((await box.call("check_notebook")).ok, await judge.tell("fault", box.path()) === null);
    await box.call("repair_notebook");
    assert.equal(await judge.tell("fault", box.path()), null);
  }
});

Deno.test("a file that ends within a character is cut off, and not in another encoding", async () => {
  const whole = Buffer.from(notebook(["数据 😀"]));
  for (const end of [whole.indexOf("据") + 1, whole.indexOf("据") + 2, whole.indexOf("😀") + 3]) {
    using box = new Sandbox(whole.subarray(0, end));
    await box.refuses("list_cells", {}, "cut_off");
  }
});
