// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import config from "../../deno.json" with { type: "json" };
import { commandHelp } from "../../lib/cli/help.ts";
import { COMMANDS } from "../../lib/tools/table.ts";
import { code, display, notebook, PNG, ran, stream } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { NAME, PROGRAM, Sandbox } from "../support/sandbox.ts";

const shellWords = (words: string[]) => words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");

Deno.test("the older tool's command lines work", () => {
  using box = new Sandbox();
  box.cliJson("create-notebook", NAME, "--json", '[{"cell_type": "code", "source": "a"}]');
  const { id } = box.cliJson("insert-cell", NAME, "0", "markdown", "- item", "--summary", "list");
  box.cliJson("insert-cells", NAME, "2", "--json", '[{"cell_type": "raw"}]');
  box.cliJson("edit-cell", NAME, "--x = -1", "--index", "1");
  box.cliJson("patch-cell", NAME, "- item", "-1", "--id", id);
  box.cliJson("delete-cell", NAME, "--index", "2");
  const { rev } = box.cliJson("move-cell", NAME, "1", "--from-id", id);
  assert.deepEqual(box.sources(), ["--x = -1", "-1"]);
  assert.equal(box.cli(["notebook-rev", NAME]).stdout, JSON.stringify({ path: NAME, rev }, null, 2) + "\n");
});

Deno.test("ids stay strings, flags stand for positionals, and - reads stdin", () => {
  const ids = ["00123456", "12345e10"];
  using box = new Sandbox(notebook(ids.map((id) => code(id, { id }))));
  const read = (...flags: string[]) => box.cliJson("read-cells", NAME, ...flags).map((view: any) => view.id);
  assert.deepEqual([read("--id", ...ids), read("--id", ids[0]!, "--id", ids[1]!), read("--id", ids[1]!)], [ids, ids, [
    ids[1],
  ]]);
  assert.equal(box.cli(["insert-cell", NAME, "--after", ids[0]!, "code", "-"], "é\n$x\n").status, 0);
  box.cliJson("insert-cell", "--append", "--source", "end", NAME, "raw");
  assert.deepEqual(box.sources(), [ids[0], "é\n$x\n", ids[1], "end"]);
});

Deno.test("a failure exits with 1, bad usage with 2, and neither prints a stack", () => {
  using box = new Sandbox(notebook(["a"]));
  for (
    const [status, message, ...args] of [
      [1, /not found/, "list-cells", "missing.ipynb"],
      [1, /notebook has 1 cell\(s\)/, "read-cells", NAME, "-1"],
      [1, /changed on disk/, "delete-cell", NAME, "--index", "0", "--expected-rev", "0"],
      [1, /--read-only/, "--read-only", "delete-outputs", NAME],
      [2, /Did you mean --dry-run/, "delete-cell", NAME, "--index", "0", "--dryrun"],
      [2, /Did you mean list-cells/, "list-cell", NAME],
      [2, /Usage: nb-edit patch-cell/, "patch-cell", NAME],
    ] as const
  ) {
    const result = box.cli([...args]);
    assert.deepEqual([result.status, result.stdout], [status, ""]);
    assert.match(result.stderr, message);
    assert(result.stderr.startsWith("error: ") && !/\n\s+at /.test(result.stderr));
  }
  assert.deepEqual(box.files(), [NAME]);
});

Deno.test("help names every command, and each command's has an example", () => {
  using box = new Sandbox();
  const help = box.cli(["--help"]).stdout;
  for (const tool of COMMANDS) {
    const command = tool.name.replaceAll("_", "-");
    assert(help.includes(`\n  ${command} `) && commandHelp(tool).includes(`Example:\n  nb-edit ${command} `), command);
    assert(!commandHelp(tool).includes("undefined"), command);
  }
  assert.match(box.cli(["patch-cell", "--help"]).stdout, /^Usage: nb-edit patch-cell PATH OLD NEW/);
  assert.equal(box.cli(["--version"]).stdout, `nb-edit ${config.version}\n`);
});

Deno.test("check-notebook exits with 1 on an error in any file or folder", () => {
  using box = new Sandbox(notebook(["a"]));
  box.write("", "sub/empty.ipynb");
  assert.equal(box.cli(["check-notebook", NAME]).status, 0);
  const { status, stdout } = box.cli(["check-notebook", NAME, "sub", "--format", "text"]);
  assert.equal(status, 1);
  assert.match(stdout, /1 error.* 2 notebooks.*empty\.ipynb: error empty_file/s);
});

Deno.test("the outline is whole, a diff reads stdin, and images are saved", () => {
  const cells = [ran("plot()", display({ "image/png": PNG })), ...Array(600).fill("x")];
  using box = new Sandbox(notebook(cells));
  assert.equal(box.cliJson("list-cells", NAME).length, 601);
  const { changes } = JSON.parse(box.cli(["diff-notebook", NAME, "-"], notebook(cells.slice(0, -1))).stdout);
  assert.deepEqual(changes.map((change: any) => [change.kind, change.index]), [["added", 600]]);
  const { saved } = box.cliJson("read-output", NAME, "0", "--save", "plots");
  assert.equal(Buffer.from(Deno.readFileSync(saved[0])).toString("base64"), PNG);
});

testWith(["git", "posix"], "git diff shows a notebook through textconv", () => {
  using box = new Sandbox(notebook([ran("a = 1\nb = 2", display({ "image/png": PNG }))]));
  box.write("*.ipynb diff=notebook\n", ".gitattributes");
  box.git("init");
  box.git("add", ".");
  box.cliJson("patch-cell", NAME, "2", "3", "--index", "0", "--keep-outputs");
  const diff = box.git("-c", `diff.notebook.textconv=${shellWords(PROGRAM)} textconv`, "diff");
  assert.match(diff, /\n a = 1\n-b = 2\n\+b = 3\n --- output\n \[image\/png\]/);
});

testWith(["terminal"], "a terminal gets text in colour, and no control code from a notebook", () => {
  const attack = "\x1b]0;title\x07\x1b[2J\x9b\u202e";
  using box = new Sandbox(notebook([ran(`a${attack}`, stream(attack))]));
  const onTerminal = (...args: string[]) =>
    box.cli(["-qc", shellWords([...PROGRAM, ...args]), "/dev/null"], "", ["script"]).stdout;
  assert(onTerminal("read-cells", NAME, "0").includes("\x1b[1m--- cell 0"));
  box.env.NO_COLOR = "1";
  for (
    const args of [["read-cells", NAME, "0"], ["list-cells", NAME, "--format", "json"], [
      "patch-cell",
      NAME,
      "b",
      "",
      "--index",
      "0",
    ]]
  ) {
    const shown = onTerminal(...args);
    assert(shown.includes("\\u001b") && ![..."\x1b\x07\x9b\u202e"].some((code) => shown.includes(code)), shown);
  }
  assert.match(onTerminal(), /serving MCP/);
});

Deno.test("a switch with an empty value is wrong usage, not a switch that is off", () => {
  using box = new Sandbox(notebook(["a"]));
  assert.equal(box.cli(["delete-cell", NAME, "0", "--dry-run="]).status, 2);
  assert.deepEqual(box.sources(), ["a"]);
});

Deno.test("a number after --tail is the count, unless the cell is named by nothing else", () => {
  using box = new Sandbox(notebook([ran("f()", stream("a\nb\nc\n")), ran("g()", stream("d\ne\nf\n"))]));
  const tail = (...words: string[]) => JSON.parse(box.cli(["read-output", "a.ipynb", ...words]).stdout).text;
  assert.equal(tail("0", "--tail", "1"), "c");
  assert.equal(tail("--tail", "2", "0"), "b\nc");
  assert.equal(tail("--select", "has:f(", "--tail", "1"), "c");
  assert.equal(tail("--tail", "1"), "d\ne\nf");
});

Deno.test("a switch that is set to false is no second choice", () => {
  using box = new Sandbox(notebook(["a"]));
  assert.equal(box.cli(["insert-cell", "a.ipynb", "0", "code", "b", "--append=false"]).status, 0);
  assert.deepEqual(box.sources(), ["b", "a"]);
});
