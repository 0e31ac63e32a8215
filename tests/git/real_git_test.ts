/** Real git, with the drivers that `setup git` configures, in folders with spaces in their names. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { notebook, ran, stream } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { PROGRAM, Sandbox } from "../support/sandbox.ts";
import { shownCell } from "./support.ts";

const FILE = "my notes/an analysis.ipynb";
const version = (first: string, second: string, output = "old") =>
  notebook([ran(first, stream(output)), ran(second, stream(output))]);

class Repository {
  constructor(readonly box: Sandbox, readonly name = "my repo") {}

  static create(box: Sandbox, name?: string) {
    const repository = new Repository(box, name);
    Deno.mkdirSync(repository.path(""));
    repository.git("init", "-b", "main");
    return repository;
  }

  path = (file: string) => this.box.path(join(this.name, file));
  read = (file = FILE) => this.box.read(join(this.name, file));
  write = (text: string, file = FILE) => this.box.write(text, join(this.name, file));
  shown = () => JSON.parse(this.read()).cells.map(shownCell);

  run(...words: string[]) {
    const env = { ...this.box.env, GIT_CONFIG_GLOBAL: "/dev/null", GIT_EDITOR: "true" };
    return spawnSync(words[0]!, words.slice(1), { cwd: this.path(""), env, encoding: "utf8" });
  }

  tryGit(...args: string[]) {
    const config = ["user.name=test", "user.email=test@example.invalid", "protocol.file.allow=always"];
    return this.run("git", ...config.flatMap((setting) => ["-c", setting]), ...args);
  }

  git(...args: string[]): string {
    const { status, stdout, stderr } = this.tryGit(...args);
    assert.equal(status, 0, stdout + stderr);
    return stdout;
  }

  setup(...flags: string[]) {
    const { status, stderr } = this.run(...PROGRAM, "setup", "git", ...flags);
    assert.equal(status, 0, stderr);
  }

  commit(text: string, file = FILE) {
    this.write(text, file);
    this.git("add", ".");
    this.git("commit", "-m", "change");
  }

  /** Ends on `main`, with theirs on the branch `other`. Without a base, both add the file. */
  diverge(base: string | undefined, ours: string, theirs: string) {
    this.commit(base ?? "", base === undefined ? "README" : FILE);
    this.git("checkout", "-b", "other");
    this.commit(theirs);
    this.git("checkout", "main");
    this.commit(ours);
  }
}

const NEEDS = ["git", "posix"] as ["git", "posix"];

for (const command of [["merge", "other"], ["rebase", "other"], ["cherry-pick", "other"]]) {
  testWith(NEEDS, `git ${command[0]} merges two reruns with edits, and leaves nothing behind`, () => {
    using box = new Sandbox();
    const repository = Repository.create(box);
    repository.setup();
    repository.diverge(version("a", "b"), version("a = 1", "b", "ours"), version("a", "b = 2", "theirs"));
    repository.git(...command);
    assert.equal(repository.read(), notebook([ran("a = 1", stream("ours")), ran("b = 2", stream("theirs"))]));
    assert.equal(repository.git("status", "--porcelain", "--ignored"), "");
    assert(!existsSync(box.env.NB_EDIT_STATE_DIR!));
    assert.match(repository.git("diff", "main~1"), /^\+[ab] = \d$/m);
  });
}

testWith(NEEDS, "both sides add the file, and the conflict is settled through the core tools", async () => {
  using box = new Sandbox();
  const repository = Repository.create(box);
  repository.setup();
  repository.diverge(undefined, version("same", "n = 1"), version("same", "n = 2"));
  const { status, stderr } = repository.tryGit("merge", "other");
  assert.equal(status, 1);
  assert.match(stderr, /conflict-1 in cell 1, 2: .*nb-edit repair-notebook/s);
  assert.deepEqual(repository.shown(), ["same", "<n = 1", ">n = 2"]);

  const server = box.start(["--tools", "core", "--no-backup"]);
  const call = async (name: string, args: object) =>
    (await server.callTool(name, { path: repository.path(FILE), ...args })).content.map(({ text }: { text: string }) =>
      text
    ).join();
  assert.match(await call("read_cells", { select: "conflict" }), /n = 1.*n = 2/s);
  assert.match(await call("repair_notebook", { conflicts: "theirs" }), /"dropped":.*n = 1/);
  await server[Symbol.asyncDispose]();
  assert.equal(repository.read(), version("same", "n = 2"));
  repository.git("commit", "-am", "merged");
});

testWith(NEEDS, "a linked worktree and a submodule are set up from inside", () => {
  using box = new Sandbox();
  const main = Repository.create(box);
  main.diverge(version("a", "b"), version("a = 1", "b", "ours"), version("a", "b = 2", "theirs"));
  main.git("worktree", "add", "-b", "linked", "../a worktree");
  const linked = new Repository(box, "a worktree");
  new Repository(box, "a worktree/my notes").setup();
  linked.git("merge", "other");
  assert.deepEqual(linked.shown(), ["a = 1", "b = 2"]);

  const outer = Repository.create(box, "outer");
  outer.git("submodule", "add", main.path(""), "a module");
  const module = new Repository(box, "outer/a module");
  module.setup();
  module.git("merge", "origin/other");
  assert.deepEqual(module.shown(), ["a = 1", "b = 2"]);
  assert.doesNotMatch(outer.read(".git/config"), /nb-edit/);
});

testWith(NEEDS, "the filter stores notebooks clean, and a checkout leaves nothing modified", () => {
  using box = new Sandbox();
  const repository = Repository.create(box);
  repository.setup("--clean");
  const large = notebook([ran("x".repeat(200_000))]);
  repository.write("not JSON", "broken.ipynb");
  repository.write("", "empty.ipynb");
  repository.write(large);
  assert.match(repository.tryGit("add", ".").stderr, /^warning: nb-edit: broken.ipynb: Not cleaned/);
  repository.git("commit", "-m", "all");
  assert.equal(repository.read(), large);
  assert.equal(repository.git("cat-file", "blob", "HEAD:broken.ipynb"), "not JSON");
  Deno.removeSync(repository.path(FILE));
  repository.git("checkout", ".");
  assert.equal(repository.read(), notebook(["x".repeat(200_000)]));
  Deno.utimeSync(repository.path(FILE), 1, 1);
  assert.equal(repository.git("status", "--porcelain"), "");
});

for (const [name, attributes] of [["no attributes", undefined], ["its own, unended", "*.txt  text"]]) {
  testWith(NEEDS, `--remove gives back the files of a repository with ${name}`, () => {
    using box = new Sandbox();
    const repository = Repository.create(box);
    const [config, own] = [repository.path(".git/config"), repository.path(".git/info/attributes")];
    Deno.writeFileSync(config, Uint8Array.of(0x23, 0xe9), { append: true });
    if (attributes) Deno.writeTextFileSync(own, attributes);
    const state = () => [Deno.readFileSync(config), existsSync(own) && Deno.readFileSync(own)];
    const before = state();
    repository.setup("--clean");
    const once = state();
    repository.setup();
    assert.deepEqual(state(), once);
    assert.match(repository.git("check-attr", "-a", "x.ipynb"), /diff: nb-edit.*merge: nb-edit.*filter: nb-edit/s);
    repository.setup("--remove");
    assert.deepEqual(state(), before);
  });
}

for (
  const [name, broken] of [["is gone", "/no/such/program"], ["misses its script", `${Deno.execPath()} run gone.ts`]]
) {
  testWith(NEEDS, `a driver that ${name} loses neither side`, () => {
    using box = new Sandbox();
    const repository = Repository.create(box);
    repository.setup();
    repository.diverge(version("a", "n = 0"), version("a", "n = 1"), version("a", "n = 2"));
    const driver = repository.git("config", "merge.nb-edit.driver").trim();
    repository.git("config", "merge.nb-edit.driver", driver.replace(/; .* merge-notebooks/, `; ${broken}`));
    assert.equal(repository.tryGit("merge", "other").status, 1);
    assert.match(repository.read(), /<<<<<<< ours\n.*n = 1.*\n=======\n.*n = 2/);
  });
}

testWith(NEEDS, "a program whose path has spaces, quotes, a percent sign and Chinese still starts", async () => {
  using box = new Sandbox();
  const repository = Repository.create(box);
  const { configWith, attributesWith } = await import("../../lib/setup/git_text.ts");
  const command = box.path(`it's "100%A" $HOME 中文;#`);
  Deno.symlinkSync(PROGRAM[0]!, command);
  const choices = { launch: { command, args: PROGRAM.slice(1) }, hasFilter: true };
  repository.write(configWith(repository.read(".git/config"), choices), ".git/config");
  repository.write(attributesWith(undefined, choices)!, ".git/info/attributes");
  repository.diverge(notebook(["a"]), notebook([ran("a = 1")]), notebook(["a = 2"]));
  repository.tryGit("merge", "other");
  assert.deepEqual(repository.shown(), ["<a = 1", ">a = 2"]);
  assert.doesNotMatch(repository.read(), /done/);
});
