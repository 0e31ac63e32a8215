/** Runs the manual's examples through a shell, each block in a fresh project. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { shellCommand } from "../../lib/base/shell.ts";
import { BUNDLE } from "../../lib/release/project.ts";
import { PERMISSIONS, runFlags } from "../../lib/setup/launch.ts";
import { testWith } from "../support/needs.ts";
import { IS_WINDOWS, ROOT } from "../support/places.ts";
import { Sandbox } from "../support/sandbox.ts";
import { prepareFor } from "./example_files.ts";

const PAGES = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)]
  .filter((name) => name.endsWith(".md"));
/** Stands for any rev of the history. */
const SOME_REV = "4d6bf498dbeb";

/** The bundle starts in half the time of the sources, which adds up over a hundred commands. */
const PROGRAM = [Deno.execPath(), ...runFlags(PERMISSIONS), BUNDLE];
Deno.test.beforeAll(() => {
  if (IS_WINDOWS) return;
  const { status, stderr } = spawnSync(Deno.execPath(), ["task", "bundle"], { cwd: ROOT, encoding: "utf8" });
  assert.equal(status, 0, stderr);
});

/** The lines that run nb-edit or git. The others install, test or measure it. */
function commandsIn(block: string): string[] {
  const lines = block.replaceAll("deno task nb-edit", "nb-edit").split("\n");
  return lines.filter((line) => /^(nb-edit|git) |\| nb-edit/.test(line));
}

function run(box: Sandbox, line: string, flags: string[] = []) {
  const script = line.replace(/(?<=^|&& |\| )nb-edit/g, () => shellCommand([...PROGRAM, ...flags]));
  const env = { ...box.env, NO_COLOR: "1" };
  return spawnSync("sh", ["-c", script], { cwd: box.folder, env, encoding: "utf8" });
}

/** A terminal gets text, so these commands ask for it. */
function replayConsole(box: Sandbox, block: string): void {
  for (const [, line, output] of block.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
    const { stdout, stderr } = run(box, line!, ["--format", "text"]);
    assert.equal(stderr + stdout, output);
  }
}

function runCommands(box: Sandbox, block: string): void {
  for (const line of commandsIn(block)) {
    const rev = line.includes(SOME_REV) ? box.cliJson("list-history", "a.ipynb").steps.at(-1).before : "";
    const { status, stdout, stderr } = run(box, line.replace(SOME_REV, rev));
    const isVerdict = status === 1 && / --check\b/.test(line) && !stderr.includes("error:");
    assert(status === 0 || isVerdict, `${line}\n${stderr}${stdout}`);
    assert.doesNotMatch(stderr + stdout, /No cell matches|"changed": false/, `${line} does nothing`);
  }
}

for (const page of PAGES) {
  const text = Deno.readTextFileSync(join(ROOT, page));
  const blocks = [...text.matchAll(/^```(sh|console)\n(.*?)^```/gms)]
    .filter(([, kind, block]) => kind === "console" || commandsIn(block!).length > 0);
  if (blocks.length === 0) continue;
  testWith(["posix", "git"], `the examples of ${page} do what it says`, async (t) => {
    for (const [, kind, block] of blocks) {
      await t.step(commandsIn(block!.replaceAll("$ ", ""))[0]!, async () => {
        using box = new Sandbox();
        await prepareFor(block!, box);
        (kind === "console" ? replayConsole : runCommands)(box, block!);
      });
    }
  });
}

testWith(["posix", "git"], "git sees the README's first edit as the README shows it", async () => {
  const [, line, diff] = /^\$ (.*?)$.*?^```diff\n(.*?)^```/ms.exec(Deno.readTextFileSync(join(ROOT, "README.md")))!;
  using box = new Sandbox();
  await prepareFor("git", box);
  run(box, line!);
  assert.equal(box.git("diff", "--shortstat").trim(), "1 file changed, 1 insertion(+), 1 deletion(-)");
  assert(box.git("diff").includes(diff!));
});
