import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Content } from "../../lib/base/content.ts";
import { FileChange } from "../../lib/store/file_change.ts";
import { charge } from "../../lib/store/history/budget.ts";
import { History } from "../../lib/store/history/history.ts";
import { recordStep } from "../../lib/store/history/record.ts";
import { stepFolderOf } from "../../lib/store/history/step_folder.ts";
import { Versions } from "../../lib/store/history/versions.ts";
import { Snapshot } from "../../lib/store/snapshot.ts";
import { Sandbox } from "../support/sandbox.ts";

const KIB = 1024;
const DAY_S = 24 * 3600;

/** A history with a small limit, whose steps each empty a file of a given size. */
class SmallHistory extends Sandbox {
  readonly root = join(this.home, "state", "history-v1");
  /** File times are too coarse to order steps that are made this quickly. */
  #clock = Date.now() / 1000 - 3600;

  constructor(readonly limit: number, readonly copyLimit = Infinity) {
    super();
  }

  of(name: string): History {
    return new History(stepFolderOf(this.root, this.path(name)));
  }

  /** Returns the digest that the file had. */
  change(name: string, text: string, batch?: string): string {
    const change = FileChange.replacing(Snapshot.read(this.path(name)), Content.of(new TextEncoder().encode(text)));
    const step = recordStep(this.of(name), { change, notes: { batch } }, this.limit * 0.75);
    this.write(text, name);
    step.confirm();
    Deno.utimeSync(this.of(name).done[0]!.path, 0, this.#clock++);
    charge(this.root, [step.use], { steps: this.limit, copies: this.copyLimit });
    return change.old!.digest.hex;
  }

  step(name: string, size = 10, batch?: string): string {
    this.write("x".repeat(size), name);
    return this.change(name, "", batch);
  }

  /** From the history alone. */
  sizeOf(name: string, digest: string): number | undefined {
    return new Versions(this.of(name)).find(digest)?.size;
  }

  having(names: string[]): string[] {
    return names.filter((name) => this.of(name).done.length > 0);
  }

  /** Of the notebooks' folders and their steps, in blocks of 4 KiB. */
  diskSpace(): number {
    return (readdirSync(this.root, { recursive: true }) as string[])
      .filter((name) => /^[\da-f]{32}/.test(name) && !/(base|whole)$/.test(name))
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

Deno.test("large steps make room for each other, and one that is too large is kept whole and evicts nothing", () => {
  using box = new SmallHistory(1000 * KIB);
  for (const name of names(10)) box.step(name);
  for (const name of names(5, "large")) box.step(name, 400 * KIB);
  box.step("larger", 700 * KIB);
  assert.equal(box.sizeOf("too large", box.step("too large", 800 * KIB)), 800 * KIB);
  assert.deepEqual(box.having([...names(10), ...names(5, "large"), "larger"]), [...names(10), "larger"]);
  assert(box.diskSpace() <= box.limit);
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
    Deno.utimeSync(box.of(name).done[0]!.path, 0, Date.now() / 1000 - 31 * DAY_S);
  }
  Deno.removeSync(join(box.root, "usage"));
  charge(box.root, []);
  assert.deepEqual(box.having(["n4", "n5"]), ["n4"]);
});

Deno.test("the steps that a sweep leaves can still be reached without the notebook", () => {
  using box = new SmallHistory(60 * KIB);
  const text = (number: number) => `${number} ${"and the same rest ".repeat(9)}`;
  box.write(text(0), "a");
  for (let number = 1; number <= 30; number++) {
    assert.equal(box.sizeOf("a", box.change("a", text(number))), text(number - 1).length);
  }
  assert(box.of("a").done.length < 15);
  assert.equal(box.of("a").listing.copies.length, 1);
});

Deno.test("whole copies have a limit of their own, and those used longest ago go first", () => {
  using box = new SmallHistory(10_000 * KIB, 350 * KIB);
  const fill = (name: string, end: string) => box.change(name, "x".repeat(100 * KIB) + end);
  for (const name of names(4)) box.write("", name);
  for (const [at, name] of ["n0", "n1", "n2", "n0", "n3"].entries()) fill(name, String(at));
  assert.deepEqual(names(4).filter((name) => box.of(name).listing.copies.length > 0), ["n0", "n2", "n3"]);
  fill("n1", "again");
  assert.equal(box.of("n1").listing.copies.length, 1);
});
