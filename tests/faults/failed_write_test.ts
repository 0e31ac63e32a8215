import assert from "node:assert/strict";
import { join } from "node:path";
import { notebook } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { NAME, PROGRAM, Sandbox } from "../support/sandbox.ts";

const BAK = NAME + ".bak";
const TEXT = notebook(["a"]);
const GROW = ["insert-cell", NAME, "code", "-"];
const LARGE = "x".repeat(3e6);

function withBackup(): Sandbox {
  const box = new Sandbox(TEXT);
  box.write("earlier", BAK);
  return box;
}

function assertUntouched(box: Sandbox, { status, stderr }: { status: number | null; stderr: string }, code: string) {
  assert(status === 1 && stderr.endsWith(`[${code}]\n`), stderr);
  assert.deepEqual([box.files(), box.read(), box.read(BAK)], [[NAME, BAK], TEXT, "earlier"]);
}

testWith(["posix"], "a file size limit changes no file", () => {
  using box = withBackup();
  // The limit holds for Deno's own cache too, so that one must be full already.
  box.cliJson("list-cells", NAME);
  const limited = ["sh", "-c", 'ulimit -f 1000; exec "$@"', "sh", ...PROGRAM];
  assertUntouched(box, box.cli(GROW, LARGE, limited), "disk_full");
});

testWith(["mount"], "a full disk changes no file", () => {
  using box = withBackup();
  const disk = join(box.home, "disk");
  Deno.mkdirSync(disk);
  // The small disk ends with the process, so what it holds is copied back first.
  const script = `mount -t tmpfs -o size=1m none ../disk && cp * ../disk && cd ../disk || exit 9
    "$@"; status=$?; rm ../work/*; cp -a . ../work; exit $status`;
  const onSmallDisk = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", ...PROGRAM];
  assertUntouched(box, box.cli(GROW, LARGE, onSmallDisk), "disk_full");
});

testWith(["posix"], "a folder that the user may not write to changes no file", () => {
  using box = withBackup();
  // Root passes every permission check by its capabilities, so it gives those up.
  const program = Deno.uid() === 0 ? ["setpriv", "--bounding-set=-all", "--inh-caps=-all", ...PROGRAM] : PROGRAM;
  Deno.chmodSync(box.folder, 0o555);
  try {
    assertUntouched(box, box.cli(GROW, "x", program), "permission_denied");
    assert.equal(box.cli([...GROW, "--dry-run"], "x", program).status, 0);
  } finally {
    Deno.chmodSync(box.folder, 0o755);
  }
});
