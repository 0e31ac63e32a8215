import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { shellCommand } from "../../lib/base/shell.ts";
import { configText, settingsFor } from "../../lib/setup/git_config.ts";
import { notebook, ran } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { PROGRAM, Sandbox } from "../support/sandbox.ts";
import { FILE, NEEDS, Repository, testEverywhere, version } from "./repository.ts";

function append(path: string, text: string | Uint8Array) {
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeFileSync(path, typeof text === "string" ? new TextEncoder().encode(text) : text, { append: true });
}

const stateOf = (repository: Repository) =>
  ["config", "info/attributes"].map(repository.gitPath).map((path) => existsSync(path) && Deno.readFileSync(path));

function refusesSetup(repository: Repository, flags: string[], named: string) {
  const before = stateOf(repository);
  const { status, stderr } = repository.tryCli("setup", "git", ...flags);
  assert.deepEqual([status, stateOf(repository)], [1, before]);
  assert(stderr.includes(named), stderr);
}

const CLAIMS: [string, string, string | undefined][] = [
  [".gitattributes", "*.ipynb filter=lfs diff=lfs merge=lfs -text", "filter=lfs"],
  [".gitattributes", "my[[:space:]]notes/** filter=git-crypt", `filter=git-crypt (as for ${FILE})`],
  ["my notes/.gitattributes", "* filter=git-crypt", "filter=git-crypt"],
  [".git/info/attributes", "*.ipynb\tmerge=jupyternotebook", "merge=jupyternotebook"],
  [".gitattributes", "data/** filter=lfs\n# *.ipynb filter=lfs\n*.ipynb diff=notebook", undefined],
  [".gitattributes", "* filter=git-crypt\n*.ipynb !filter", undefined],
];

for (const [file, text, named] of CLAIMS) {
  testWith(["git"], `set-up is ${named ? "refused" : "made"} where ${file} has ${JSON.stringify(text)}`, () => {
    using box = new Sandbox();
    const repository = Repository.create(box);
    repository.write("{}");
    repository.write(text, file);
    if (!named) return assert.match(repository.setup("--clean"), /also cleans/);
    for (const flags of [[], ["--clean"]]) refusesSetup(repository, flags, named);
  });
}

testEverywhere("set-up is refused where a filter applies through macros or a global file", (repository) => {
  repository.write("{}");
  repository.write("[attr]inner filter=git-crypt\r\n[attr]outer inner\r\n*.ipynb outer\r\n", ".gitattributes");
  refusesSetup(repository, ["--clean"], "filter=git-crypt");
  Deno.removeSync(repository.path(".gitattributes"));
  append(repository.path("../attributes"), "an* filter=vault\n");
  repository.git("config", "--global", "core.attributesFile", repository.path("../attributes"));
  refusesSetup(repository, ["--clean"], "filter=vault");
});

testEverywhere("our diff and merge go in beside a filter that only strips", (repository) => {
  append(repository.gitPath("info/attributes"), "*.ipynb filter=nbstripout\n*.ipynb diff=ipynb\nb.ipynb filter=jq\n");
  repository.write("{}", "b.ipynb");
  repository.git("config", "filter.jq.clean", "jq .");
  refusesSetup(repository, ["--clean"], "filter=nbstripout");
  repository.setup();
  assert.match(repository.git("check-attr", "-a", FILE), /diff: nb-edit.*merge: nb-edit.*filter: nbstripout/s);
});

testEverywhere("git diff works in a folder named ~, and on a file named like a flag", (repository) => {
  repository.setup();
  const files = ["~/a.ipynb", "file:/a.ipynb", "--help.ipynb"];
  for (const file of files) repository.commit(notebook(["n = 1"]), file);
  for (const file of files) repository.write(notebook(["n = 2"]), file);
  assert.equal(repository.git("diff").match(/^-n = 1\n\+n = 2$/gm)?.length, files.length);
});

testEverywhere("the set-up of release 0.1.0 keeps working, and is upgraded", (repository) => {
  const program = shellCommand(PROGRAM.filter((word) => !["--quiet", "--allow-run=git"].includes(word)));
  const hash = "$(git hash-object --no-filters %A)";
  repository.git("config", "diff.nb-edit.textconv", `${program} textconv`);
  repository.git("config", "merge.nb-edit.name", "Jupyter notebooks, by cell");
  repository.git(
    "config",
    "merge.nb-edit.driver",
    `ours=${hash}; ${program} merge-notebooks %O %A %B >&2 || ` +
      `{ test "${hash}" = "$ours" && git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B; }`,
  );
  repository.git("config", "filter.nb-edit.process", `${program} git-filter`);
  append(repository.gitPath("info/attributes"), "*.ipynb diff=nb-edit merge=nb-edit filter=nb-edit\n");

  repository.diverge(version("a", "b"), version("a = 1", "b"), version("a", "b = 2"));
  repository.git("merge", "other");
  assert.equal(repository.staged(), notebook(["a = 1", "b = 2"]));
  assert.match(repository.git("diff", "main~1"), /^\+b = 2$/m);
  repository.write(version("c", "d"));
  assert.match(repository.tryGit("add", ".").stderr, /Run: nb-edit setup git/);

  assert.match(repository.setup(), /also cleans/);
  assert.equal(repository.git("config", "filter.nb-edit.required"), "true\n");
  repository.write(version("e", "f"));
  assert.deepEqual([repository.tryGit("add", ".").stderr, repository.staged()], ["", notebook(["e", "f"])]);
  repository.setup("--remove");
  assert.doesNotMatch(Deno.readTextFileSync(repository.gitPath("config")), /nb-edit/);
});

for (const [name, attributes] of [["no attributes", undefined], ["its own, unended", "*.txt  text"]]) {
  testWith(["git"], `--remove gives back the files of a repository with ${name}`, () => {
    using box = new Sandbox();
    const repository = Repository.create(box);
    append(repository.gitPath("config"), Uint8Array.of(0x23, 0xe9, 0x0a));
    if (attributes) append(repository.gitPath("info/attributes"), attributes);
    const before = stateOf(repository);
    repository.setup("--clean");
    const once = stateOf(repository);
    repository.setup();
    assert.deepEqual(stateOf(repository), once);
    assert.match(repository.git("check-attr", "-a", "x.ipynb"), /diff: nb-edit.*merge: nb-edit.*filter: nb-edit/s);
    repository.setup("--remove");
    assert.deepEqual(stateOf(repository), before);
  });
}

testWith(["git"], "--remove keeps what was added since", () => {
  using box = new Sandbox();
  const repository = Repository.create(box);
  const config = repository.read(".git/config");
  const later = "[user]\n\t# mine\n\tname = 名\n";
  repository.setup();
  append(repository.gitPath("config"), later);
  append(repository.gitPath("info/attributes"), "*.txt text\n");
  repository.setup("--remove");
  assert.deepEqual([".git/config", ".git/info/attributes"].map(repository.read), [config + later, "*.txt text\n"]);
});

testWith(NEEDS, "a program whose path has spaces, quotes, a percent sign and Chinese still starts", () => {
  using box = new Sandbox();
  const repository = Repository.create(box);
  const command = box.path(`it's "100%A" $HOME 中文;#`);
  Deno.symlinkSync(PROGRAM[0]!, command);
  append(repository.gitPath("config"), configText(settingsFor({ command, args: PROGRAM.slice(1) }, "")));
  append(repository.gitPath("info/attributes"), "*.ipynb merge=nb-edit filter=nb-edit\n");
  repository.diverge(notebook(["a"]), notebook([ran("a = 1")]), notebook(["a = 2"]));
  repository.tryGit("merge", "other");
  assert.deepEqual(repository.shown(), ["<a = 1", ">a = 2"]);
  assert.doesNotMatch(repository.read(), /done/);
});

testWith(["git"], "set-up needs git, a repository and sound options, and is a write", () => {
  using box = new Sandbox();
  const refusal = (...flags: string[]) => box.cli(["setup", "git", ...flags]).stderr;
  assert.match(refusal(), /no git repository/);
  assert.match(refusal("--read-only"), /read_only/);
  assert.match(refusal("--keep-outputs"), /--keep-outputs belongs to: nb-edit setup git --clean/);
  assert.match(refusal("--clean", "--drop", "colab"), /names no metadata key/);
  assert.match(refusal("--clean", "--max-output-size", "big"), /bad_argument/);
  for (const name of Object.keys(box.env)) if (name.toUpperCase() === "PATH") box.env[name] = box.folder;
  assert.match(refusal(), /^error: This needs git.*\[no_git\]\n$/);
});
