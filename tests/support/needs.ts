import { spawnSync } from "node:child_process";
import { CHROMIUM, CORPUS, IS_WINDOWS, MERGES, PYTHON, STALE } from "./places.ts";

const runs = (command: string, ...args: string[]) => spawnSync(command, args).status === 0;

const NEEDS = {
  corpus: ["real notebooks, in NB_EDIT_CORPUS", () => CORPUS !== undefined],
  nbformat: ["a Python with nbformat, in NB_EDIT_PYTHON", () => PYTHON !== undefined],
  merges: ["real merges, in NB_EDIT_MERGES", () => MERGES !== undefined],
  stale: ["judged edits, in NB_EDIT_STALE", () => STALE !== undefined],
  nbstripout: ["nbstripout in that Python", () => PYTHON !== undefined && runs(PYTHON, "-c", "import nbstripout")],
  chromium: ["Chromium, on the PATH", () => CHROMIUM !== undefined],
  git: ["git", () => runs("git", "--version")],
  posix: ["Linux or macOS", () => !IS_WINDOWS],
  root: ["root", () => Deno.uid() === 0],
  acl: ["setfacl and setpriv", () => runs("setfacl", "--version") && runs("setpriv", "--version")],
  terminal: ["util-linux's script", () => Deno.build.os === "linux" && runs("script", "--version")],
  mount: ["a mount namespace of its own", () => runs("unshare", "--map-root-user", "--mount", "true")],
} as const;

/** A test that is skipped, with the reason in its name, on a machine that lacks something. */
export function testWith(needs: (keyof typeof NEEDS)[], name: string, fn: (t: Deno.TestContext) => unknown): void {
  const missing = needs.filter((need) => !NEEDS[need][1]()).map((need) => NEEDS[need][0]);
  Deno.test({
    name: missing.length > 0 ? `${name} (skipped: needs ${missing.join(" and ")})` : name,
    ignore: missing.length > 0,
    fn: async (t) => void await fn(t),
  });
}
