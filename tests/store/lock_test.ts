import assert from "node:assert/strict";
import { pause } from "../../lib/store/busy.ts";
import { Locks, withLock } from "../../lib/store/lock.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("a wait for a lock that is cancelled runs nothing", async () => {
  using box = new Sandbox();
  await withLock(box.path("b"), async () => {
    const waiting = withLock(box.path("b"), () => assert.fail("ran"), { signal: AbortSignal.timeout(20) });
    await assert.rejects(waiting, { code: "cancelled" });
    assert.deepEqual(box.files(), [".b.lock"]);
  });
  assert.deepEqual(box.files(), []);
});

Deno.test("writers that each hold several locks take turns wherever they share one", async () => {
  using box = new Sandbox();
  let [inside, done] = [0, 0];
  await Promise.all(["abc", "bc", "acd", "c"].map(async (names) => {
    const locks = new Locks();
    for (const name of names) await locks.take(box.path(name));
    assert.equal(inside++, 0);
    await pause(5);
    inside--;
    done++;
    locks.release();
  }));
  assert.deepEqual([done, box.files()], [4, []]);
});

Deno.test("the lock files of a killed folder write hold nobody up, although they are one file", async () => {
  using box = new Sandbox();
  box.write("", ".a.lock");
  Deno.linkSync(box.path(".a.lock"), box.path(".b.lock"));
  await withLock(box.path("a"), () => withLock(box.path("b"), () => Promise.resolve(), { waitMs: 2000 }));
  assert.deepEqual(box.files(), []);
});
