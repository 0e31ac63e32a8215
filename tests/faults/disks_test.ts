/** Network and FUSE volumes, simulated by refusing the calls that they refuse. */
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { withLock } from "../../lib/store/lock.ts";
import { notebook } from "../support/fixtures.ts";
import { IS_WINDOWS } from "../support/places.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

const UNSUPPORTED = IS_WINDOWS
  ? "The request is not supported. (os error 50)"
  : "Operation not supported (os error 45)";
const BROKEN = "Input/output error (os error 5)";
const EDIT = { index: 0, source: "new" };

function refusing(message: string, ...methods: ("sync" | "syncData" | "tryLockSync")[]): Disposable {
  const real = Object.fromEntries(methods.map((name) => [name, Deno.FsFile.prototype[name]]));
  for (const name of methods) {
    Deno.FsFile.prototype[name] = () => {
      throw new Error(message);
    };
  }
  return { [Symbol.dispose]: () => void Object.assign(Deno.FsFile.prototype, real) };
}

Deno.test("a disk that cannot sync or lock is written with a warning, and keeps no lock file", async () => {
  using box = new Sandbox(notebook(["old"]));
  using _disk = refusing(UNSUPPORTED, "sync", "syncData", "tryLockSync");
  for (
    const [tool, args] of [["edit_cell", EDIT], ["undo_edit", {}], ["create_notebook", { path: "b.ipynb" }]] as const
  ) {
    assert.match((await box.call(tool, args)).warnings.join(), /cannot lock.*cannot sync/);
  }
  assert.deepEqual([box.files(), box.sources(), box.sources(NAME + ".bak")], [
    [NAME, NAME + ".bak", "b.ipynb"],
    ["old"],
    ["new"],
  ]);
});

Deno.test("a disk that syncs only data gets that, without a warning", async () => {
  using box = new Sandbox(notebook(["old"]));
  using _disk = refusing(UNSUPPORTED, "sync");
  assert.equal((await box.call("edit_cell", EDIT)).warnings, undefined);
});

Deno.test("a sync or a lock that fails, rather than being unsupported, changes no file", async () => {
  using box = new Sandbox(notebook(["old"]));
  for (const method of ["sync", "tryLockSync"] as const) {
    using _disk = refusing(BROKEN, method);
    await box.refuses("edit_cell", EDIT, "io_error", /Input\/output error/);
  }
  await box.refuses("undo_edit", {}, "nothing_to_undo");
});

Deno.test("writers take turns on a disk without locks", async () => {
  using box = new Sandbox();
  using _disk = refusing(UNSUPPORTED, "tryLockSync");
  let [inside, done] = [0, 0];
  await Promise.all(Array.from({ length: 5 }, () =>
    withLock(box.path(), async () => {
      assert.equal(inside++, 0);
      await sleep(5);
      inside--;
      done++;
    })));
  assert.deepEqual([done, box.files()], [5, []]);
});

Deno.test("on a disk without locks, a dead writer's marker is waited for and then removed", async () => {
  using box = new Sandbox();
  using _disk = refusing(UNSUPPORTED, "tryLockSync");
  box.write("", `.${NAME}.lock`);
  await assert.rejects(withLock(box.path(), () => Promise.resolve(), { signal: AbortSignal.timeout(50) }), {
    code: "cancelled",
  });
  await withLock(box.path(), () => Promise.resolve(), { waitMs: 1000 });
  assert.deepEqual(box.files(), []);
});
