/** The clean filter, under real git. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { code, notebook, ran, stream } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { Sandbox } from "../support/sandbox.ts";
import { FILE, NEEDS, Repository, testEverywhere } from "./repository.ts";

const RUN = notebook([ran("x = 1", stream("a secret"))]);
const CLEAN = notebook(["x = 1"]);

function refusesToAdd(repository: Repository, file: string, cause: RegExp) {
  const { status, stderr } = repository.tryGit("add", file);
  assert.notEqual(status, 0);
  assert.match(stderr, cause);
  assert.equal(repository.git("ls-files", file), "");
}

testEverywhere("the filter stores notebooks clean, and a checkout leaves nothing modified", (repository) => {
  repository.setup("--clean");
  assert.equal(repository.git("status", "--porcelain", "--ignored"), "");
  const large = notebook([ran("x".repeat(200_000))]);
  repository.write("", "empty.ipynb");
  repository.commit(large);
  assert.equal(repository.read(), large);
  Deno.removeSync(repository.path(FILE));
  repository.git("checkout", ".");
  assert.equal(repository.read(), notebook(["x".repeat(200_000)]));
  Deno.utimeSync(repository.path(FILE), 1, 1);
  assert.equal(repository.git("status", "--porcelain"), "");
});

testEverywhere("git add fails where another filter came later", (repository) => {
  repository.setup("--clean");
  repository.write("[attr]hidden filter=git-crypt\nsecrets/** hidden\n", ".gitattributes");
  Deno.writeTextFileSync(repository.path("../attributes"), "global.ipynb filter=vault\n");
  repository.git("config", "core.attributesFile", repository.path("../attributes"));
  for (const file of ["secrets/密 钥.ipynb", "global.ipynb", FILE]) repository.write(RUN, file);
  refusesToAdd(repository, "secrets/密 钥.ipynb", /密 钥.ipynb: It has filter=git-crypt.*setup git --remove/);
  refusesToAdd(repository, "global.ipynb", /filter=vault/);
  repository.git("add", FILE);
  assert.equal(repository.staged(), CLEAN);
});

testEverywhere("notebooks that the attributes exempt keep their outputs", (repository) => {
  repository.write("docs/*.ipynb -filter\nbook/** filter= diff=\n", ".gitattributes");
  const exempt = ["docs/a.ipynb", "book/part/b.ipynb"];
  for (const file of [...exempt, FILE]) repository.write(RUN, file);
  assert.match(repository.setup("--clean"), /filter off for 2 of them/);
  repository.git("add", ".");
  assert.deepEqual([...exempt, FILE].map(repository.staged), [RUN, RUN, CLEAN]);
});

testEverywhere("git add fails if the filter cannot read a notebook, or does not start", (repository) => {
  repository.commit("not\nJSON\n", "committed before.ipynb");
  repository.setup("--clean");
  repository.write(RUN.slice(0, -20));
  refusesToAdd(repository, FILE, /an analysis.ipynb: It cannot be cleaned.*repair-notebook.*\[cut_off\]/);
  Deno.utimeSync(repository.path("committed before.ipynb"), 1, 1);
  assert.equal(repository.git("status", "--porcelain", "--untracked-files=no"), "");

  repository.write(RUN);
  repository.git("config", "filter.nb-edit.process", "/no/such/program git-filter");
  refusesToAdd(repository, FILE, /\/no\/such\/program/);
});

testEverywhere("the filter takes clean's options, and keeps them through a plain set-up", (repository) => {
  const keys = ["--drop", "metadata.it's mine", "cell.metadata.note"];
  repository.setup("--clean", "--max-output-size", "50", ...keys);
  assert.match(repository.setup(), /already set up/);
  const small = { ...ran("a", stream("small")), execution_count: null };
  const large = ran("b", stream("large".repeat(20)));
  repository.commit(notebook([small, { ...large, metadata: { note: 1 } }], { metadata: { "it's mine": 1 } }));
  assert.equal(repository.staged(), notebook([small, code("b")], { metadata: {} }));

  assert.match(repository.setup("--clean"), /replaces the earlier options: --max-output-size=50/);
  assert.match(repository.setup(), /already set up/);
  repository.commit(RUN);
  assert.equal(repository.staged(), CLEAN);
});

const OUTPUTS = [ran("a", stream("first secret")), ran("b", stream("second")), ran("c", stream("third"))];

testEverywhere("recover puts back the outputs that a checkout wiped, and no archive has them", (repository) => {
  repository.setup("--clean");
  repository.commit(notebook(["a", "b = 2", "c"]));
  repository.git("checkout", "-b", "other");
  repository.commit(notebook(OUTPUTS));
  repository.git("checkout", "main");
  assert.equal(repository.read(), notebook(["a", "b = 2", "c"]));
  assert.doesNotMatch(repository.git("archive", "other"), /secret/);

  // One cell is run again, and git looks at the file before anyone misses the other outputs.
  const rerun = ran("c", stream("new"));
  repository.write(notebook(["a", "b = 2", rerun]));
  repository.git("diff");
  assert.match(repository.cli("undo-edit", FILE, "--recover"), /stripped are back in cell 0\./);
  assert.equal(repository.read(), notebook([OUTPUTS[0], "b = 2", rerun]));
  assert.equal(JSON.parse(repository.cli("list-history", FILE)).steps.length, 1);
});

testEverywhere("recover puts back the outputs that a stash wiped", (repository) => {
  repository.setup("--clean", "--max-output-size", "50");
  repository.commit(notebook(["a"]));
  const run = notebook([code("a = 1", { execution_count: 4, outputs: [stream("small"), stream("large".repeat(20))] })]);
  repository.write(run);
  repository.git("stash");
  repository.git("stash", "pop");
  assert.doesNotMatch(repository.read(), /large/);
  repository.cli("undo-edit", FILE, "--recover");
  assert.equal(repository.read(), run);
});

testEverywhere("our own removals empty what the filter kept, even where they find nothing to remove", (repository) => {
  repository.setup("--clean");
  for (const [removal, path] of [["delete-outputs", FILE], ["clean-notebook", "."]]) {
    repository.write(RUN);
    repository.git("add", ".");
    repository.write(CLEAN);
    repository.cli(removal!, path!);
    assert.match(repository.tryCli("undo-edit", FILE, "--recover").stderr, /nothing_to_recover/);
  }
});

testWith(NEEDS, "the filter keeps nothing where it strips nothing, or with --no-history", () => {
  using box = new Sandbox();
  const repository = Repository.create(box);
  repository.setup("--clean");
  repository.commit(CLEAN);
  repository.setup("--clean", "--no-history");
  repository.commit(RUN, "b.ipynb");
  assert(!existsSync(box.env.NB_EDIT_STATE_DIR!));
});

for (const format of ["sha1", "sha256"]) {
  testWith(NEEDS, `with ${format}, the filter heeds attributes that are only in the index, after a move`, () => {
    using box = new Sandbox();
    const first = Repository.create(box, "first", `--object-format=${format}`);
    first.setup("--clean");
    first.commit("secret.ipynb filter=git-crypt\n", ".gitattributes");
    first.git("update-index", "--split-index");
    Deno.removeSync(first.path(".gitattributes"));
    Deno.renameSync(first.path(""), box.path("moved"));
    const moved = new Repository(box, "moved");
    for (const file of ["secret.ipynb", FILE]) moved.write(RUN, file);
    refusesToAdd(moved, "secret.ipynb", /filter=git-crypt/);
    moved.git("add", FILE);
    assert.equal(moved.staged(), CLEAN);
  });
}

testWith(NEEDS, "the filter leaves no scratch folder, and takes a path outside the work tree", () => {
  using box = new Sandbox(RUN);
  box.env.TMPDIR = Deno.makeTempDirSync({ dir: box.home });
  const repository = Repository.create(box);
  repository.setup("--clean");
  repository.commit(RUN);
  assert.match(repository.tryGit("diff", "--no-index", "../a.ipynb", FILE).stderr, /^$/);
  assert.deepEqual([...Deno.readDirSync(box.env.TMPDIR)], []);
});

testEverywhere(
  "after a change of branch, recover brings the outputs and not the other branch's edits",
  (repository) => {
    repository.setup("--clean");
    repository.commit(notebook(OUTPUTS));
    repository.git("checkout", "-b", "other");
    repository.cli("patch-cell", FILE, "c", "d");
    repository.git("commit", "-am", "other");
    repository.git("checkout", "main");
    repository.cli("undo-edit", FILE, "--recover");
    assert.equal(repository.read(), notebook([OUTPUTS[0], OUTPUTS[1], "c"]));
  },
);

testEverywhere("on the same branch, recover brings back a discarded edit together with the outputs", (repository) => {
  repository.setup("--clean");
  repository.commit(notebook(OUTPUTS));
  repository.cli("patch-cell", FILE, "c", "d");
  repository.git("checkout", FILE);
  repository.cli("undo-edit", FILE, "--recover");
  assert.equal(repository.read(), notebook([OUTPUTS[0], OUTPUTS[1], "d"]));
});

testEverywhere("git diff shows only the outputs that are, or would be, stored", (repository) => {
  repository.write("docs/*.ipynb -filter\n", ".gitattributes");
  repository.commit(notebook([ran("x = 0", stream("committed earlier"))]));
  repository.setup("--clean", "--max-output-size", "30", "--drop", "metadata.mine");
  repository.write(notebook([ran("x = 1", stream("small"), stream("a secret".repeat(9)))]));
  repository.write(notebook([ran("y", stream("exempt".repeat(9)))]), "docs/a.ipynb");
  const unstaged = repository.git("diff");
  repository.git("add", ".");
  const staged = repository.git("diff", "--cached");
  for (const diff of [unstaged, staged]) {
    assert.match(diff, /-committed earlier\n\+small\n/);
    assert.doesNotMatch(diff, /secret/);
  }
  assert.match(staged, /\+exempt/);
});
