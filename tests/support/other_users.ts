/** Runs programs as users that are not root. They have no account, and cannot read the project or Deno's cache. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { PERMISSIONS } from "../../lib/setup/launch.ts";
import { ROOT } from "./places.ts";
import type { Sandbox } from "./sandbox.ts";

export interface User {
  readonly uid: number;
  /** The first is the user's own. */
  readonly groups: readonly number[];
}

let shared: string | undefined;

/** A copy of Deno and of the program that everyone can read. */
function sharedProgram(): string[] {
  if (!shared) {
    const folder = shared = Deno.makeTempDirSync();
    addEventListener("unload", () => Deno.removeSync(folder, { recursive: true }));
    Deno.chmodSync(folder, 0o755);
    Deno.copyFileSync(Deno.execPath(), join(folder, "deno"));
    const bundle = [
      "bundle",
      "--platform",
      "browser",
      "--external",
      "node:*",
      "--output",
      join(folder, "main.js"),
      "main.ts",
    ];
    const { status, stderr } = spawnSync(Deno.execPath(), bundle, { cwd: ROOT, encoding: "utf8" });
    assert.equal(status, 0, stderr);
  }
  return [join(shared, "deno"), "run", "--quiet", "--no-config", ...PERMISSIONS, join(shared, "main.js")];
}

export function runAs(box: Sandbox, { uid, groups }: User, command: string[]) {
  const home = join(box.home, `home-${uid}`);
  Deno.chmodSync(box.home, 0o755);
  Deno.mkdirSync(home, { recursive: true, mode: 0o700 });
  Deno.chownSync(home, uid, null);
  const identity = [`--reuid=${uid}`, `--regid=${groups[0]}`, `--groups=${groups.join()}`];
  return box.cli(command, "", ["setpriv", ...identity, "env", "-i", `HOME=${home}`, "PATH=/usr/bin:/bin"]);
}

export function nbEditAs(box: Sandbox, user: User, ...args: string[]) {
  return runAs(box, user, [...sharedProgram(), ...args]);
}

/** As the system judges it: "rw", "r-", "-w" or "--". */
export function accessOf(box: Sandbox, user: User, name: string): string {
  return ["r", "w"].map((right) => runAs(box, user, ["test", `-${right}`, name]).status === 0 ? right : "-").join("");
}
