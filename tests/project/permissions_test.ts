import assert from "node:assert/strict";
import { PERMISSIONS } from "../../lib/setup/launch.ts";
import { Sandbox } from "../support/sandbox.ts";

// Every subprocess test runs the program with these flags, which shows that they are enough.
Deno.test("the shipped permissions grant files and named variables: no network, no subprocess, no prompt", () => {
  using box = new Sandbox();
  box.write(
    `const names = ["read", "write", "env", "net", "run", "ffi", "sys"];
     console.log(names.filter((name) => Deno.permissions.requestSync({ name }).state === "granted").join());`,
    "probe.js",
  );
  assert.equal(box.cli(["run", ...PERMISSIONS, "probe.js"], "", [Deno.execPath()]).stdout, "read,write\n");
  assert(PERMISSIONS.includes("--no-prompt"));
});
