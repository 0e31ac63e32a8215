/** Merges under real git. */
import assert from "node:assert/strict";
import { notebook, ran, stream } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { PROGRAM, Sandbox } from "../support/sandbox.ts";
import { FILE, NEEDS, Repository, testEverywhere, version } from "./repository.ts";

for (const command of [["merge", "other"], ["rebase", "other"], ["cherry-pick", "other"]]) {
  testWith(NEEDS, `git ${command[0]} merges two reruns with edits, and leaves nothing in the work tree`, () => {
    using box = new Sandbox();
    const repository = Repository.create(box);
    repository.setup();
    repository.diverge(version("a", "b"), version("a = 1", "b", "ours"), version("a", "b = 2", "theirs"));
    repository.git(...command);
    assert.equal(repository.read(), notebook([ran("a = 1", stream("ours")), ran("b = 2", stream("theirs"))]));
    assert.equal(repository.git("status", "--porcelain", "--ignored"), "");
    assert.equal(JSON.parse(repository.cli("list-history", FILE)).kept.length, 2);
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
  assert.match(stderr, /conflict-1 in cell 1, 2: .*nb-edit repair-notebook /s);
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

testEverywhere("two people who settled a conflict in opposite ways get a conflict", (repository) => {
  repository.setup();
  repository.diverge(notebook(["a", "n = 0"]), notebook(["a", "n = 1"]), notebook(["a", "n = 2"]));
  repository.git("tag", "before");
  for (const [branch, other] of [["main", "other"], ["other", "before"]]) {
    repository.git("checkout", branch!);
    assert.equal(repository.tryGit("merge", other!).status, 1);
    // Each deletes the other's version, and leaves the tags on their own.
    const data = JSON.parse(repository.read());
    repository.commit(JSON.stringify({ ...data, cells: data.cells.slice(0, 2) }));
  }
  const { status, stderr } = repository.tryGit("merge", "main");
  assert.deepEqual([status, repository.shown().sort()], [1, ["<n = 2", ">n = 1", "a"]]);
  assert.deepEqual(stderr.match(/conflict-\d+ in .*: .*/g)?.map((line) => line.split(": ")[1]), [
    "the sides settled an earlier conflict in different ways.",
  ]);
});

testEverywhere("a cell that one side joined to another and the other deleted is a conflict", (repository) => {
  repository.setup();
  const first = "data = load(path)\nclean(data)";
  repository.diverge(notebook([first, "key = 1"]), notebook([`${first}\nkey = 1`]), notebook([first]));
  assert.equal(repository.tryGit("merge", "other").status, 1);
  assert.deepEqual(repository.shown(), [`<${first}\nkey = 1`, `>${first}`]);
});

testEverywhere("after git merge -X theirs, the message has the command that settles all", (repository) => {
  repository.setup();
  repository.diverge(version("a = 0", "b = 0"), version("a = 1", "b = 1"), version("a = 2", "b = 2"));
  const { stderr } = repository.tryGit("merge", "-X", "theirs", "other");
  const [, command] = /-X theirs.*\n *nb-edit (repair-notebook .* --conflicts theirs)$/m.exec(stderr) ?? [];
  assert.equal(repository.run("sh", "-c", `cd / && "$@" ${command}`, "sh", ...PROGRAM).status, 0, stderr);
  assert.equal(repository.read(), version("a = 2", "b = 2"));
});

for (const command of [["checkout", "."], ["restore", "."], ["stash"]]) {
  testEverywhere(`after our edit, git ${command[0]} is told of once, neutrally`, (repository) => {
    repository.commit(notebook(["x = 1"]));
    repository.cli("patch-cell", FILE, "x = 1", "x = 2");
    repository.git(...command);
    const [first, second] = [1, 2].map(() => repository.tryCli("list-cells", FILE).stderr);
    assert.match(
      first!,
      /^warning: .* is back at git's version, without the last edits.*--recover brings them back.\n$/,
    );
    assert.equal(second, "");
    assert.match(repository.tryCli("undo-edit", FILE).stderr, /Cannot undo.*--recover/);
    repository.cli("undo-edit", FILE, "--recover");
    assert.equal(repository.read(), notebook(["x = 2"]));
  });
}

testWith(NEEDS, "an editor's save of a version that git does not have is told of as an overwrite", () => {
  using box = new Sandbox();
  const repository = Repository.create(box);
  repository.commit(notebook(["x = 0"]));
  repository.write(notebook(["x = 1"]));
  repository.cli("patch-cell", FILE, "x = 1", "x = 2");
  repository.write(notebook(["x = 1"]));
  for (let read = 0; read < 2; read++) assert.match(repository.cli("list-cells", FILE), /were overwritten/);
});

function stashAgainstRerun(repository: Repository) {
  repository.setup();
  repository.commit(version("a", "b"));
  repository.write(version("a", "b", "mine"));
  repository.git("stash");
  repository.commit(version("a", "b", "pulled"));
}

testEverywhere("the outputs that git stash pop drops are kept in the history", (repository) => {
  stashAgainstRerun(repository);
  const { status, stderr } = repository.tryGit("stash", "pop");
  const [, rev] = /theirs, so that side is kept in the history as rev (\w+)/.exec(stderr) ?? [];
  assert.deepEqual([status, repository.git("stash", "list"), repository.read()], [0, "", version("a", "b", "pulled")]);
  assert.equal(repository.git("status", "--porcelain", "--ignored"), "");
  assert.equal(JSON.parse(repository.cli("list-history", FILE)).kept[0].rev, rev);
  repository.cli("undo-edit", FILE, "--to-rev", rev!);
  assert.equal(repository.read(), version("a", "b", "mine"));
});

testWith(NEEDS, "where those outputs cannot be kept, the stash stays", () => {
  using box = new Sandbox();
  const repository = Repository.create(box);
  stashAgainstRerun(repository);
  box.env.TMPDIR = box.env.NB_EDIT_STATE_DIR = "/dev/null/nowhere";
  const { status, stderr } = repository.tryGit("stash", "pop");
  assert.match(stderr, /could not be kept/);
  assert.equal(status, 1);
  assert.match(repository.git("stash", "list"), /stash@\{0\}/);
});
