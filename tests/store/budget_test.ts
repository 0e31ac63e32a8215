import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Content } from "../../lib/base/content.ts";
import { hashedName, sha256 } from "../../lib/store/digest.ts";
import { History } from "../../lib/store/history/history.ts";
import { Snapshot } from "../../lib/store/snapshot.ts";
import { Sandbox } from "../support/sandbox.ts";

const KIB = 1024;
const DAY_S = 24 * 3600;

/** A history with a small limit, whose steps each empty a file of a given size. */
class SmallHistory extends Sandbox {
  readonly root = join(this.home, "state", "history-v1");
  /** File times are too coarse to order steps that are made this quickly. */
  #clock = Date.now() / 1000 - 3600;

  constructor(readonly limit: number, readonly sliceMs = Infinity) {
    super();
  }

  of(name: string): History {
    const { limit, sliceMs } = this;
    return new History(join(this.home, "state"), this.path(name), { limit, mostPerWrite: limit * 0.75, sliceMs });
  }

  step(name: string, size = 10, batch?: string): boolean {
    this.write("x".repeat(size), name);
    const empty = new Uint8Array();
    const step = this.of(name).begin(Snapshot.read(this.path(name)), Content.of(empty), sha256(empty), { batch });
    this.write(empty, name);
    step.conclude("written");
    Deno.utimeSync(this.of(name).steps().done[0]!.path, 0, this.#clock++);
    return !step.isTooLarge;
  }

  having(names: string[]): string[] {
    return names.filter((name) => this.of(name).steps().done.length > 0);
  }

  /** Of the notebooks' folders and their steps, in blocks of 4 KiB. */
  diskSpace(): number {
    return (readdirSync(this.root, { recursive: true }) as string[]).filter((name) => /^[\da-f]{32}/.test(name))
      .map((name) => Deno.statSync(join(this.root, name)))
      .reduce((sum, { isFile, size }) => sum + (isFile ? Math.ceil(size / 4096) : 1) * 4096, 0);
  }
}

const names = (count: number, prefix = "n") => Array.from({ length: count }, (_, at) => prefix + at);

Deno.test("the limit counts disk space, and the oldest steps go with their folders", () => {
  using box = new SmallHistory(200 * KIB);
  for (const name of names(60)) {
    box.step(name);
    assert(box.diskSpace() <= box.limit);
  }
  const kept = box.having(names(60));
  assert(kept.length >= 22);
  assert.deepEqual(kept, names(60).slice(-kept.length));
});

Deno.test("large steps make room for each other, and one that is too large evicts nothing", () => {
  using box = new SmallHistory(1000 * KIB);
  for (const name of names(10)) box.step(name);
  for (const name of names(5, "large")) assert(box.step(name, 400 * KIB));
  assert(box.step("larger", 700 * KIB));
  assert(!box.step("too large", 800 * KIB));
  assert.deepEqual(box.having([...names(10), ...names(5, "large"), "larger"]), [...names(10), "larger"]);
  assert(box.diskSpace() <= box.limit);
  assert.throws(() => box.of("too large").plan(Snapshot.read(box.path("too large")), 1, false), {
    code: "cannot_keep",
  });
});

Deno.test("a write to many notebooks does not evict its own steps", () => {
  using box = new SmallHistory(1000 * KIB);
  for (const name of names(70)) box.step(name);
  for (const name of names(7, "batch")) box.step(name, 95 * KIB, "b1");
  assert.deepEqual(box.having(names(7, "batch")), names(7, "batch"));
  assert(box.diskSpace() <= box.limit);
});

Deno.test("a deleted notebook's steps go first, and after a month in any case", () => {
  using box = new SmallHistory(100 * KIB);
  for (const name of names(12)) box.step(name);
  for (const name of ["n10", "n11"]) Deno.removeSync(box.path(name));
  box.step("last");
  assert.deepEqual(box.having(names(12)), names(10));

  Deno.removeSync(box.path("n5"));
  for (const name of ["n4", "n5"]) {
    Deno.utimeSync(box.of(name).steps().done[0]!.path, 0, Date.now() / 1000 - 31 * DAY_S);
  }
  const roomy = new History(join(box.home, "state"), box.path("last"));
  Deno.removeSync(join(box.root, "usage"));
  roomy.begin(Snapshot.read(box.path("last")), Content.of(new Uint8Array(1)), "").conclude("written");
  assert.deepEqual(box.having(["n4", "n5"]), ["n4"]);
});

Deno.test("a history that was counted in bytes comes under the limit a slice at a time", () => {
  using box = new SmallHistory(400 * KIB, 0);
  for (const name of names(12)) {
    const folder = join(box.root, hashedName(name));
    Deno.mkdirSync(folder, { recursive: true });
    for (let number = 1; number <= 10; number++) {
      const step = join(folder, `${String(number).padStart(10, "0")}.done`);
      Deno.writeTextFileSync(step, "{}\n");
      Deno.utimeSync(step, 0, 1000 + number);
    }
  }
  Deno.writeTextFileSync(join(box.root, "ledger"), "360\n");
  let writes = 0;
  for (let before = box.diskSpace(); before > box.limit; before = box.diskSpace()) {
    box.step("new");
    assert(++writes < 400 && box.diskSpace() >= before - 8 * KIB);
  }
  assert(writes > 12);
  assert.deepEqual(box.having(["new"]), ["new"]);
});
