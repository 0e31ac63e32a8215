import assert from "node:assert/strict";
import { gitText, runGit } from "../../lib/git/run.ts";
import { testWith } from "../support/needs.ts";
import { Sandbox } from "../support/sandbox.ts";

/** What a program with these flags gets when it asks git for its version. */
function askVersion(box: Sandbox, ...flags: string[]): string {
  box.write(
    `import { gitText } from ${JSON.stringify(import.meta.resolve("../../lib/git/run.ts"))};
     console.log(await gitText(["--version"], { folder: "." }).catch((error) => error.code + ": " + error.message));`,
    "probe.ts",
  );
  return box.cli(["run", "--quiet", "--no-config", "--no-prompt", ...flags, "probe.ts"], "", [Deno.execPath()]).stdout;
}

testWith(["git"], "git takes and gives bytes, more than a pipe holds", async () => {
  using box = new Sandbox();
  box.git("init");
  const bytes = Uint8Array.from({ length: 300_000 }, (_, at) => at % 256);
  const id = await gitText(["hash-object", "-w", "--stdin"], { folder: box.folder, stdin: bytes });
  assert.deepEqual(await runGit(["cat-file", "blob", id], { folder: box.folder }), {
    code: 0,
    stdout: bytes,
    stderr: "",
  });
});

testWith(["git"], "a git that fails before it reads its input gives its exit code and its reason", async () => {
  using box = new Sandbox();
  const options = { folder: box.folder, stdin: new Uint8Array(1_000_000) };
  assert.equal((await runGit(["cat-file", "--batch"], options)).code, 128);
  await assert.rejects(gitText(["cat-file", "--batch"], options), { code: "git_failed", message: /not a git repo/ });
});

testWith(["git"], "git starts whatever the loader's variables are", () => {
  using box = new Sandbox();
  Object.assign(box.env, { LD_LIBRARY_PATH: box.folder, LD_RUN_PATH: box.folder });
  assert.match(askVersion(box, "--allow-run=git"), /^git version/);
});

testWith(["git"], "the error says whether git or the permission is missing", () => {
  using box = new Sandbox();
  assert.match(askVersion(box, "--allow-read"), /^no_git: .*--allow-run=git/);
  for (const name of Object.keys(box.env)) if (name.toUpperCase() === "PATH") box.env[name] = box.folder;
  assert.match(askVersion(box, "--allow-run=git"), /^no_git: .*not on the PATH/);
});
