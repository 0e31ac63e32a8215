import assert from "node:assert/strict";
import { parse } from "yaml";
import { COMMANDS } from "../../lib/tools/table.ts";
import { notebook } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

const FILE = ".agents/skills/nb-edit/SKILL.md";

Deno.test("the skill is short, keeps to the clients' limits and names every command", () => {
  using box = new Sandbox();
  assert.equal(box.cli(["setup", "skill"]).status, 0);
  const text = box.read(FILE);
  const { name, description } = parse(/^---\n(.*?)\n---\n/s.exec(text)![1]!);
  assert.equal(name, "nb-edit");
  assert(description.includes(".ipynb") && description.length <= 1024);
  assert(text.length < 5000, text);
  assert.deepEqual(COMMANDS.filter((tool) => !text.includes(tool.name.replaceAll("_", "-"))), []);
  assert.equal(box.cli(["setup", "skill", "--print"]).stdout, text);
});

testWith(["posix"], "the skill's way to start the program works in a shell", () => {
  using box = new Sandbox(notebook(["a = 1"]));
  const [, start] = /in its place:\s*```sh\n(.*)\n/.exec(box.cli(["setup", "skill", "--print"]).stdout)!;
  assert.deepEqual(box.files(), [NAME]);
  assert.match(box.cli(["-c", `${start} list-cells ${NAME}`], "", ["sh"]).stdout, /a = 1/);
});

Deno.test("setup renews its own skill, also in CRLF, and --read-only leaves the writes out", () => {
  using box = new Sandbox();
  box.cli(["setup", "skill"]);
  box.write(box.read(FILE).replaceAll("\n", "\r\n"), FILE);
  assert.match(box.cli(["setup", "skill"]).stdout, /Nothing was changed/);
  assert.equal(box.cli(["setup", "skill", "--read-only"]).status, 0);
  assert.match(box.read(FILE), /`--format text --read-only` to every command/);
  assert.doesNotMatch(box.read(FILE), /patch-cell|apply-edits|[^\r]\n/);
});

Deno.test("a skill that the user has edited or written is left alone", () => {
  using box = new Sandbox();
  box.cli(["setup", "skill"]);
  for (const text of [box.read(FILE) + "Keep the outputs.\n", "# Mine\n"]) {
    box.write(text, FILE);
    const { status, stderr } = box.cli(["setup", "skill"]);
    assert.deepEqual([status, box.read(FILE)], [1, text]);
    assert.match(stderr, /left alone.*--print/);
  }
});
