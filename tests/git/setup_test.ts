/** `setup git` starts no program, so a folder that looks like a repository will do, on any system. */
import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.ts";

const CONFIG = "[core]\r\n\tbare = false\r\n";

function repository(): Sandbox {
  const box = new Sandbox();
  box.write("ref: refs/heads/main\n", ".git/HEAD");
  box.write(CONFIG, ".git/config");
  box.write("{}", "my notes/a.ipynb");
  return box;
}

const CLAIMS: [string, string, string | undefined][] = [
  [".gitattributes", "*.ipynb filter=lfs diff=lfs merge=lfs -text", "filter=lfs"],
  [".gitattributes", "my[[:space:]]notes/** filter=git-crypt", "filter=git-crypt"],
  ["secrets/.gitattributes", "* filter=git-crypt", "filter=git-crypt"],
  [".gitattributes", "[attr]big filter=lfs\r\nlarge/*.ipynb big\r\n", "filter=lfs"],
  [".gitattributes", "later/** filter=git-crypt", "filter=git-crypt"],
  [".git/info/attributes", "*.ipynb\tmerge=jupyternotebook", "merge=jupyternotebook"],
  [".gitattributes", "*.csv filter=lfs\n# *.ipynb filter=lfs\n*.ipynb diff=notebook", undefined],
  [".gitattributes", "* filter=git-crypt\n*.ipynb !filter", undefined],
];

for (const [file, text, named] of CLAIMS) {
  Deno.test(`set-up is ${named ? "refused" : "made"} where ${file} has ${JSON.stringify(text)}`, () => {
    using box = repository();
    box.write(text, file);
    const { status, stderr } = box.cli(["setup", "git", "--clean"]);
    assert.deepEqual([status, box.read(".git/config") === CONFIG], named ? [1, true] : [0, false]);
    assert(stderr.includes(named ?? ""), stderr);
  });
}

Deno.test("--remove keeps what was added since", () => {
  using box = repository();
  const later = "# mine\n[user]\n\tname = 名\n";
  assert.equal(box.cli(["setup", "git"]).status, 0);
  box.write(box.read(".git/config") + later, ".git/config");
  box.write(box.read(".git/info/attributes") + "*.txt text\n", ".git/info/attributes");
  assert.equal(box.cli(["setup", "git", "--remove"]).status, 0);
  assert.deepEqual([box.read(".git/config"), box.read(".git/info/attributes")], [CONFIG + later, "*.txt text\n"]);
});

Deno.test("set-up needs a repository, and is a write", () => {
  using box = new Sandbox();
  assert.match(box.cli(["setup", "git"]).stderr, /no git repository/);
  assert.match(box.cli(["setup", "git", "--read-only"]).stderr, /read_only/);
});
