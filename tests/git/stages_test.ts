/** Repair finishes a merge that git made by line, from the three versions in its index. */
import assert from "node:assert/strict";
import { notebook, ran, stream } from "../support/fixtures.ts";
import { forEach } from "../support/corpus.ts";
import { testWith } from "../support/needs.ts";
import { Sandbox } from "../support/sandbox.ts";
import { FILE, NEEDS, Repository, testEverywhere, version } from "./repository.ts";
import { merge, realMerges } from "./support.ts";

const RERUNS = [version("a", "b"), version("a = 1", "b", "ours"), version("a", "b = 2", "theirs")] as const;
const MERGED = notebook([ran("a = 1", stream("ours")), ran("b = 2", stream("theirs"))]);
const CLASH = [version("a", "n = 0"), version("a", "n = 1"), version("a = 2", "n = 2")] as const;

function conflict(repository: Repository, [base, ours, theirs]: readonly [string | undefined, string, string]) {
  repository.diverge(base, ours, theirs);
  assert.equal(repository.tryGit("merge", "other").status, 1);
  assert.match(repository.read(), /^<{7} /m);
}

function testHere(name: string, test: (repository: Repository) => void) {
  testWith(NEEDS, name, () => {
    using box = new Sandbox();
    test(Repository.create(box));
  });
}

testEverywhere("one repair finishes a merge, and says nothing of conflicts", (repository) => {
  conflict(repository, RERUNS);
  const marked = repository.read();
  assert.match(repository.cli("repair-notebook", FILE, "--dry-run"), /b = 2/);
  assert.equal(repository.read(), marked);
  const said = repository.cli("repair-notebook", FILE, "--format", "text");
  assert.match(said, /three versions.*git add/);
  assert.match(said, /of theirs, so that side is kept/);
  assert.doesNotMatch(said, /conflict/i);
  assert.equal(repository.read(), MERGED);
  repository.cli("undo-edit", FILE);
  assert.equal(repository.read(), marked);
});

for (
  const [flags, shown] of [
    [[], ["a = 2", "<n = 1", ">n = 2"]],
    [["--conflicts", "both"], ["a = 2", "<n = 1", ">n = 2"]],
    [["--conflicts", "ours"], ["a = 2", "n = 1"]],
  ] as const
) {
  testHere(`with [${flags}], only what both sides changed is a conflict`, (repository) => {
    conflict(repository, CLASH);
    const { remaining } = JSON.parse(repository.tryCli("repair-notebook", FILE, ...flags).stdout);
    assert.deepEqual([repository.shown(), remaining.length], [shown, shown.length === 3 ? 2 : 0]);
  });
}

testEverywhere("a file that was edited since is not merged from the stages", (repository) => {
  conflict(repository, CLASH);
  const edited = repository.read().replace("n = 1", "n = 100");
  repository.write(edited);
  assert.match(repository.tryCli("repair-notebook", FILE).stderr, /edited since.*--conflicts ours/);
  assert.equal(repository.read(), edited);
  repository.cli("repair-notebook", FILE, "--conflicts", "ours");
  assert.deepEqual(repository.shown(), ["a = 2", "n = 100"]);
});

testHere("markers that git did not record, in another style and with CRLF, are merged too", (repository) => {
  repository.git("config", "core.autocrlf", "true");
  conflict(repository, RERUNS);
  repository.git("update-ref", "-d", "AUTO_MERGE");
  repository.git("checkout", "--conflict=diff3", FILE);
  repository.cli("repair-notebook", FILE);
  assert.equal(repository.read(), MERGED.replaceAll("\n", "\r\n"));
});

testHere("a folder's repair merges a notebook that both sides added, and counts what is left", (repository) => {
  conflict(repository, [undefined, version("same", "n = 1"), version("same", "n = 2")]);
  assert.match(repository.cli("repair-notebook", "."), /"conflicts_left": 1/);
  assert.deepEqual(repository.shown(), ["same", "<n = 1", ">n = 2"]);
});

testHere("a folder's repair says in which notebook a side lost outputs, and where that side is kept", (repository) => {
  conflict(repository, RERUNS);
  const { warnings = [] } = JSON.parse(repository.cli("repair-notebook", "."));
  assert.match(warnings.join("\n"), /\.ipynb: The merge leaves out .* of theirs, so that side is kept .* rev \w{12}/);
});

testWith(
  ["merges", ...NEEDS],
  "each real merge that git leaves between markers ends as the driver's does",
  async () => {
    let finished = 0;
    await forEach(realMerges(), async ({ base, ours, theirs }) => {
      using box = new Sandbox(undefined, { history: false, backup: false });
      const repository = Repository.create(box);
      repository.diverge(base, ours, theirs);
      if (repository.tryGit("merge", "other").status === 0) return;
      await box.call("repair_notebook", { path: repository.path(FILE) });
      assert.deepEqual(repository.shown(), merge(base, ours, theirs).shown);
      finished++;
    });
    assert(finished > 0);
  },
);
