import assert from "node:assert/strict";
import { join } from "node:path";
import config from "../../deno.json" with { type: "json" };
import { PERMISSIONS, QUIET } from "../../lib/setup/launch.ts";
import { notebook } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { ROOT } from "../support/places.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

// Every subprocess test runs the program with these flags, which shows that they are enough.
testWith(["git"], "the shipped permissions grant files, named variables and git: no network, no other program", () => {
  using box = new Sandbox();
  box.write(
    `const isGranted = (request) => Deno.permissions.requestSync(request).state === "granted";
     const names = ["read", "write", "env", "net", "run", "ffi", "sys"].filter((name) => isGranted({ name }));
     const programs = ["git", "sh", "cmd", Deno.execPath()].filter((command) => isGranted({ name: "run", command }));
     console.log([...names, ...programs].join());`,
    "probe.js",
  );
  assert.equal(box.cli(["run", ...PERMISSIONS, "probe.js"], "", [Deno.execPath()]).stdout, "read,write,git\n");
  assert(PERMISSIONS.includes("--no-prompt"));
});

Deno.test("the task and the documented commands may start git, quietly, and nothing else", () => {
  const documented = ["main.ts", "docs/clients.md"].map((file) =>
    /deno run .*jsr:.*/.exec(Deno.readTextFileSync(join(ROOT, file)))![0]
  );
  for (const command of [config.tasks["nb-edit"], ...documented]) {
    assert.deepEqual(command.match(/--allow-(run|all|net|ffi|sys)\S*/g), ["--allow-run=git"], command);
    assert(command.includes(QUIET), command);
    assert.equal(/--allow-env\S*/.exec(command)?.[0], PERMISSIONS.find((flag) => flag.startsWith("--allow-env")));
  }
});

Deno.test("where git is missing, a command works and prints nothing of it", () => {
  using box = new Sandbox(notebook(["x = 1"]));
  for (const name of Object.keys(box.env)) if (name.toUpperCase() === "PATH") box.env[name] = box.folder;
  const { status, stderr } = box.cli(["list-cells", NAME]);
  assert.deepEqual([status, stderr], [0, ""]);
});
