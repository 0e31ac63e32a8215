/** Random calls of ours, with what happens to files in between. */
import assert from "node:assert/strict";
import { NbEditError } from "../../lib/base/error.ts";
import { withLock } from "../../lib/store/lock.ts";
import { Runner } from "../../lib/tools/runner.ts";
import { TOOLS } from "../../lib/tools/table.ts";
import { notebook } from "../support/fixtures.ts";
import { type Random, rounds, seeded } from "../support/random.ts";
import { NAME, revOf, Sandbox } from "../support/sandbox.ts";

const REFUSALS = /^(changed_on_disk|cut_off|bad_index|no_history|nothing_to_\w+|rev_not_found)$/;
const USUAL = { backup: undefined as boolean | undefined, history: true };
const isGood = (text: string) => text.endsWith("}\n") && !text.endsWith(" }\n");

class World extends Sandbox {
  readonly log: string[] = [];
  /** What our last write left. */
  lastLeft: string | undefined;
  /** For each wreck that we wrote over, what must never be lost again. */
  readonly owed = new Set<string>();
  readonly seen = [this.read()];
  #count = 0;

  constructor(readonly random: Random, readonly flags: readonly typeof USUAL[]) {
    super(notebook(["start = 0", "other = 0"]));
  }

  fresh(): string {
    return `v${++this.#count} = ${this.#count}`;
  }

  /** Each call is another process's, with flags of its own. Returns whether it went through. */
  async ask(name: string, args: object, flags = this.random.pick(this.flags), signal?: AbortSignal): Promise<boolean> {
    this.log.push(`${name} ${JSON.stringify({ ...args, ...flags })}`);
    const runner = new Runner({ ...SETTINGS, roots: [this.folder], ...flags });
    const [before, files] = [this.read(), this.contents()];
    try {
      await runner.call(TOOLS.find((tool) => tool.name === name)!, { path: NAME, ...args }, {
        isBounded: true,
        signal,
      });
    } catch (error) {
      assert(error instanceof NbEditError);
      assert.match(error.code, signal ? /^cancelled$/ : REFUSALS, error.message);
      assert.deepEqual(this.contents(), files);
      return false;
    }
    if (this.read() === before) {
      // An undo or a redo that finds its work done is a step all the same.
      if ("steps" in args || "redo" in args) this.lastLeft = before;
      return true;
    }
    this.seen.push(before, this.read());
    // A wreck that our own undo brought back has had its rescue.
    if (!isGood(before) && before !== this.lastLeft) this.#checkRescue(files.get(NAME + ".bak"));
    this.lastLeft = this.read();
    return true;
  }

  /** After a write over a wreck, the backup's version or a later one is the notebook, or has a copy of its own. */
  #checkRescue(backup: string | undefined): void {
    if (backup === undefined) return;
    assert.equal(this.read(NAME + ".bak"), backup);
    const copies = [...this.contents()].flatMap(([name, text]) => name.includes(".good-") ? text : []);
    const asNew = this.seen.slice(this.seen.indexOf(backup), -1).filter(isGood);
    // After an undo that led back to a wreck, the backup is what that undo took back.
    const isTakenBack = this.lastLeft !== undefined && !isGood(this.lastLeft);
    assert(isTakenBack || [...copies, this.read()].some((text) => asNew.includes(text)));
    for (const copy of copies) this.owed.add(copy);
  }

  contents(): Map<string, string> {
    return new Map(this.files().filter((name) => !name.endsWith(".lock")).map((name) => [name, this.read(name)]));
  }
}

const SETTINGS = { readOnly: false, analysis: false };

const EVENTS: Record<string, (world: World) => unknown> = {
  insert: (world) => world.ask("insert_cell", { cell_type: "code", source: world.fresh() }),
  edit: (world) => world.ask("edit_cell", { index: 0, source: world.fresh() }),
  delete: (world) => world.ask("delete_cell", { index: 1 }),
  undo: (world) => world.ask("undo_edit", { steps: 1 + world.random.below(2) }),
  redo: (world) => world.ask("undo_edit", { redo: true }),
  recover: (world) => world.ask("undo_edit", { recover: true }),
  goTo: (world) => world.ask("undo_edit", { to_rev: revOf(world.random.pick(world.seen)) }),
  emptied: (world) => world.write(""),
  cutOff: (world) => world.write(world.read().slice(0, world.random.below(Math.max(0, world.read().length - 2)))),
  replaced: (world) => world.write(notebook([world.fresh()])),
  reverted: (world) => world.write(world.random.pick(world.seen)),
  cancelled: (world) =>
    withLock(world.path(), async () => {
      const args = { cell_type: "code", source: world.fresh() };
      assert(!await world.ask("insert_cell", args, USUAL, AbortSignal.timeout(2)));
    }),
};

async function live(seed: number, flags: (typeof USUAL)[], check: (world: World) => Promise<void>): Promise<void> {
  using world = new World(seeded(seed), flags);
  try {
    for (let step = 0; step < 25; step++) {
      const event = world.random.pick(["insert", "edit", ...Object.keys(EVENTS)]);
      world.log.push(event);
      await EVENTS[event]!(world);
      const held = new Set(world.contents().values());
      for (const copy of world.owed) assert(isGood(copy) && held.has(copy));
      await check(world);
    }
  } catch (error) {
    throw new Error(`seed ${seed}:\n${world.log.join("\n")}`, { cause: error });
  }
}

Deno.test("whatever happens between our calls, our last good version and every listed rev can be had back", async () => {
  for (let seed = 0; seed < rounds(12); seed++) {
    await live(seed, [USUAL], async (world) => {
      if (!isGood(world.read()) && isGood(world.lastLeft ?? "")) {
        const { recovered } = await world.call("undo_edit", { recover: true, dry_run: true });
        assert.deepEqual(recovered, [revOf(world.lastLeft!)]);
      }
      const { steps } = await world.call("list_history");
      const revs = new Set<string>(steps.flatMap(({ rev, before }: Record<string, string>) => [rev, before]));
      for (const rev of revs) await world.call("undo_edit", { to_rev: rev, dry_run: true });
    });
  }
});

Deno.test("with backup and history switched off at random, an emptied file's last good copy is never discarded", async () => {
  const flags = [USUAL, { ...USUAL, backup: false }, { ...USUAL, history: false }, { backup: false, history: false }];
  for (let seed = 100; seed < 100 + rounds(20); seed++) await live(seed, flags, () => Promise.resolve());
});
