import assert from "node:assert/strict";
import { pause } from "../../lib/store/busy.ts";
import { withLock, withLocks } from "../../lib/store/lock.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("a wait for a lock that is cancelled runs nothing, and gives back the locks that it had", async () => {
  using box = new Sandbox();
  await withLock(box.path("b"), async () => {
    const work = () => assert.fail("ran");
    const waiting = withLocks([box.path("b"), box.path("a")], work, { signal: AbortSignal.timeout(20) });
    await assert.rejects(waiting, { code: "cancelled" });
    assert.deepEqual(box.files(), [".b.lock"]);
  });
  assert.deepEqual(box.files(), []);
});

Deno.test("writers that name the same paths in different orders take turns", async () => {
  using box = new Sandbox();
  let [inside, done] = [0, 0];
  await Promise.all(
    ["abc", "cba", "bcab", "ca"].map((names) =>
      withLocks([...names].map((name) => box.path(name)), async () => {
        assert.equal(inside++, 0);
        await pause(5);
        inside--;
        done++;
      })
    ),
  );
  assert.deepEqual([done, box.files()], [4, []]);
});
