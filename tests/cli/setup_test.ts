import assert from "node:assert/strict";
import { parse } from "jsonc-parser";
import { CLIENTS } from "../../lib/setup/clients.ts";
import { isPassing } from "../../lib/setup/lasting.ts";
import { testWith } from "../support/needs.ts";
import { PROGRAM, Sandbox } from "../support/sandbox.ts";
import { startEachEntry } from "../support/setup_entries.ts";

const FILE = ".vscode/mcp.json";

Deno.test("the entry of each client starts a server", async () => {
  using box = new Sandbox();
  await startEachEntry(box, PROGRAM);
});

const CONFIGS = {
  "comments, tabs and CRLF":
    '\ufeff{\r\n\t// mine\r\n\t"servers": {\r\n\t\t"other": { "command": "x" }, // why\r\n\t},\r\n}\r\n',
  "one line": '{"inputs":[],"servers":{"other": {"command":"x"}}}',
  "an older entry of ours": '{"servers": {"notebook-edit": {"command": "old", "env": {"A": "1"}}}}',
  "only a comment": "// nothing yet",
  "nothing": "",
};

for (const [name, before] of Object.entries(CONFIGS)) {
  Deno.test(`setup keeps what a config with ${name} holds, and a second run changes nothing`, () => {
    using box = new Sandbox();
    box.write(before, FILE);
    assert.equal(box.cli(["setup", "vscode"]).status, 0);
    const after = box.read(FILE);
    const [old, now] = [before, after].map((text) => parse(text.replace("\ufeff", "")));
    assert.match(now.servers["notebook-edit"].command, /deno[^\\/]*$/);
    assert.deepEqual(now.servers["notebook-edit"].env, old?.servers["notebook-edit"]?.env);
    assert.deepEqual([now.inputs, now.servers.other], [old?.inputs, old?.servers.other]);
    for (const kept of before.match(/\ufeff|\/\/.*|"other": \{.*?\}/g) ?? []) assert(after.includes(kept), after);
    assert.equal(/[^\r]\n/.test(after), !before.includes("\r"));
    assert.match(box.cli(["setup", "vscode"]).stdout, /Nothing was changed/);
    assert.equal(box.read(FILE), after);
  });
}

Deno.test("running setup again lifts no restriction", () => {
  using box = new Sandbox();
  box.cli(["setup", "vscode", "--read-only", "--root", ".", "--root", box.home, "--tools", "core"]);
  assert.match(box.cli(["setup", "vscode", "--tools", "all"]).stdout, /keeps the flags/);
  assert.deepEqual(
    box.data(FILE).servers["notebook-edit"].args.slice(-7),
    ["--root", box.home, "--format", "text", "--read-only", "--tools", "all"],
  );
});

const RESTRICTIONS = [
  [["--read_only"], ["--read-only"]],
  [["--read-only=true", "--no_backup"], ["--read-only", "--no-backup"]],
  [["mcp", "--tools=list_cells"], ["--tools", "list_cells"]],
  [["--root", "${workspaceFolder}/notebooks"], ["--root", "${workspaceFolder}/notebooks", "--format"]],
  [["--root=notebooks", "--root", "data"], ["--root", "notebooks", "--root", "data", "--format"]],
];

for (const [client, { file, key }] of CLIENTS) {
  if (!file) continue;
  Deno.test(`setup ${client} keeps each restriction of an entry, however it is spelt`, () => {
    using box = new Sandbox();
    const gone = [["--root", box.path("gone")], ["--root", box.path("gone"), "--format"]];
    for (const [before, after] of [...RESTRICTIONS, gone]) {
      const entry = { command: "npx", args: ["-y", "nb-edit", ...before!] };
      box.write(JSON.stringify({ [key]: { "notebook-edit": entry } }), file);
      assert.equal(box.cli(["setup", client, "--root", box.folder]).status, 0);
      const args: string[] = box.data(file)[key]["notebook-edit"].args;
      assert(args.join(" ").includes(after!.join(" ")), args.join(" "));
      assert.equal(args.filter((word) => word === "--root").length, before!.includes("data") ? 2 : 1);
    }
  });
}

Deno.test("setup leaves an entry alone if it cannot keep what that forbids", () => {
  using box = new Sandbox();
  for (const args of [["-c", "nb-edit --read-only"], ["--root", ".", "--future"], ["run", "--deny-write", "x.js"]]) {
    const before = JSON.stringify({ servers: { "notebook-edit": { command: "x", args } } });
    box.write(before, FILE);
    const { status, stderr } = box.cli(["setup", "vscode"]);
    assert.deepEqual([status, box.read(FILE)], [1, before]);
    assert.match(stderr, /left alone.*--print/);
  }
});

Deno.test("setup follows a project that has moved, and a skill stays read-only", () => {
  using box = new Sandbox();
  const entry = { command: "x", args: ["--root", box.path("../old_place")] };
  box.write(JSON.stringify({ mcpServers: { "notebook-edit": entry } }), ".mcp.json");
  box.cli(["setup", "claude-code"]);
  assert(box.data(".mcp.json").mcpServers["notebook-edit"].args.includes(box.folder));
  box.cli(["setup", "skill", "--read-only"]);
  assert.match(box.cli(["setup", "skill"]).stdout, /Nothing was changed/);
});

Deno.test("a config that cannot be parsed is left alone", () => {
  using box = new Sandbox();
  for (const broken of ['{"servers": {', '{"servers": []}', '{"servers": {"notebook-edit": {"url": "x"}}}']) {
    box.write(broken, FILE);
    const { status, stderr } = box.cli(["setup", "vscode"]);
    assert.deepEqual([status, box.read(FILE)], [1, broken]);
    assert.match(stderr, /left alone.*--print/);
  }
});

Deno.test("--print only shows the entry", () => {
  using box = new Sandbox();
  const { args } = box.cliJson("setup", "claude-desktop", "--print").mcpServers["notebook-edit"];
  assert.deepEqual(args.slice(-4), ["--root", box.folder, "--format", "text"]);
  assert.match(
    box.cli(["setup", "codex", "--print"]).stdout,
    /^\[mcp_servers\.notebook-edit\]\ncommand = ".*"\nargs = \[/,
  );
  assert.equal(box.cli(["setup", "codex"]).status, 2);
  assert.deepEqual(box.files(), []);
});

testWith(["posix"], "setup says what to do about a space in the command, which Trae refuses", () => {
  using box = new Sandbox();
  Deno.copyFileSync(Deno.execPath(), box.path("my deno"));
  assert.match(box.cli(["setup", "trae"], "", PROGRAM.with(0, box.path("my deno"))).stdout, /space.*\nMove or copy/);
});

Deno.test("setup tells of trust and approval in Gemini CLI and Codex, and grants neither", () => {
  using box = new Sandbox();
  assert.match(box.cli(["setup", "gemini"]).stdout, /trust the folder.*"trust": true/s);
  assert.deepEqual(Object.keys(box.data(".gemini/settings.json").mcpServers["notebook-edit"]), ["command", "args"]);
  const { stdout, stderr } = box.cli(["setup", "codex", "--print"]);
  assert.match(stderr, /trust the folder.*default_tools_approval_mode/s);
  assert.doesNotMatch(stdout, /approv/);
});

Deno.test("the caches of package runners are told from installs", () => {
  for (
    const [path, expected] of [
      ["/home/u/.npm/_npx/7a40/node_modules/deno/deno", true],
      ["C:\\Users\\u\\AppData\\Local\\npm-cache\\_npx\\7a40\\node_modules\\deno\\deno.exe", true],
      ["/home/u/.cache/pnpm/dlx/abc/19a-1f/node_modules/.pnpm/deno@2.9.6/node_modules/deno/deno", true],
      ["/usr/lib/node_modules/@notebook-edit/nb-edit/nb-edit.mjs", false],
      ["/home/dlx/.deno/bin/deno", false],
    ] as const
  ) assert.equal(isPassing(path), expected, path);
});

Deno.test("setup keeps the comments among an entry's arguments", () => {
  using box = new Sandbox();
  box.write('{"servers": {"notebook-edit": {"command": "x", "args": [\n// safe\n"--read-only" /* asked */\n]}}}', FILE);
  assert.match(box.cli(["setup", "vscode"]).stdout, /in place of x\./);
  const after = box.read(FILE);
  assert.match(after, /\/\/ safe\n[^]*\/\* asked \*\//);
  assert(parse(after).servers["notebook-edit"].args.includes("--read-only"));
  box.cli(["setup", "vscode"]);
  assert.equal(box.read(FILE), after);
});

Deno.test("in a copied project, setup names the root that is elsewhere, and --root replaces it", () => {
  using box = new Sandbox();
  using original = new Sandbox();
  const entry = { command: "x", args: ["--root", original.folder] };
  box.write(JSON.stringify({ mcpServers: { "notebook-edit": entry } }), ".mcp.json");
  const roots = () =>
    box.data(".mcp.json").mcpServers["notebook-edit"].args.filter((_: string, at: number, all: string[]) =>
      all[at - 1] === "--root"
    );
  assert.match(box.cli(["setup", "claude-code"]).stdout, /root is still .*--root \./);
  assert.deepEqual(roots(), [original.folder]);
  box.cli(["setup", "claude-code", "--root", "."]);
  assert.deepEqual(roots(), [box.folder]);
});

Deno.test("what --print shows lifts no restriction, and a new choice about backups replaces the old", () => {
  using box = new Sandbox();
  for (const target of ["vscode", "skill"]) {
    box.cli(["setup", target, "--read-only", "--no-backup"]);
    const { stdout } = box.cli(["setup", target, "--backup", "--print"]);
    assert.match(stdout, /--read-only[^]*--backup/);
    assert.doesNotMatch(stdout, /--no-backup/);
  }
  box.write("{", FILE);
  assert.equal(box.cli(["setup", "vscode", "--print"]).status, 0);
});
