// deno-lint-ignore-file no-explicit-any
/** Our writes at random among another program's runs, saves, overwrites, renames and deletions. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { NbEditError } from "../../lib/base/error.ts";
import { forEach, realNotebooks } from "../support/corpus.ts";
import { asJupyter, markdown, notebook, ran, sourceOf, stream } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { type Random, rounds, seeded } from "../support/random.ts";
import { NAME, revOf, Sandbox } from "../support/sandbox.ts";

const REFUSALS = /^(changed_on_disk|nothing_to_\w+|bad_index|not_found)$/;
/** The other program's lines, and the outputs of its runs. */
const THEIRS = /their_\w+/g;

class World extends Sandbox {
  name = NAME;
  readonly log: string[] = [];
  /** By path, every version that we wrote or replaced there. */
  readonly owed = new Map<string, Set<string>>();
  /** What the other program has open. */
  loaded: string;
  #count = 0;

  constructor(readonly random: Random, readonly minor: number) {
    const cells = ["alpha", "beta", "gamma"].map((word) => ran(`${word} = load("${word}")\n\nshow(${word})`));
    super(notebook([markdown(`# World ${crypto.randomUUID()}`), ...cells], { minor }), { backup: false });
    this.loaded = this.read();
  }

  get exists(): boolean {
    return existsSync(this.path(this.name));
  }

  get text(): string {
    return this.exists ? this.read(this.name) : "";
  }

  fresh(prefix: string): string {
    return `${prefix}_${++this.#count}_${this.random.below(1e9).toString(36)}`;
  }

  async ask(tool: string, args: object): Promise<void> {
    const before = this.text;
    this.log.push(`  ${tool} ${JSON.stringify(args)}`);
    try {
      await this.call(tool, { path: this.name, ...args });
    } catch (error) {
      assert(error instanceof NbEditError && REFUSALS.test(error.code), error as Error);
      return assert.equal(this.text, before);
    }
    if (this.text === before) return;
    const owed = this.owed.get(this.name) ?? new Set();
    for (const version of [before, this.text]) if (version) owed.add(version);
    this.owed.set(this.name, owed);
  }

  /** Their lines stay. So do their outputs, but in a cell whose code is no longer what they ran. */
  async goBack(args: object): Promise<void> {
    const before = this.text;
    await this.ask("undo_edit", args);
    if (!before) return;
    const sources = this.sources(this.name);
    for (const cell of JSON.parse(before).cells) {
      const isSame = sources.filter((source) => source === sourceOf(cell)).length === 1;
      const work = sourceOf(cell) + (isSame ? JSON.stringify(cell.outputs ?? []) : "");
      for (const mark of work.match(THEIRS) ?? []) assert(this.text.includes(mark), `${mark} is gone`);
    }
  }

  /** The other program saves what it has open, changed in one way. */
  save(isReloaded: boolean): void {
    if (isReloaded && this.exists) this.loaded = this.text;
    const data = JSON.parse(this.loaded);
    const cell = this.random.pick<any>(data.cells);
    this.random.pick([
      () => cell.source = [sourceOf(cell) + `\n\n${this.fresh("their")}()`],
      () => data.cells.push(markdown(this.fresh("their"), this.minor === 5 ? { id: this.fresh("id") } : {})),
      () => {
        for (const each of data.cells.filter(({ outputs }: any) => outputs)) {
          Object.assign(each, { execution_count: 100 + this.#count, outputs: [stream(this.fresh("their"))] });
        }
      },
    ])();
    this.write(this.loaded = asJupyter(data), this.name);
  }
}

const EVENTS: Record<string, (world: World) => unknown> = {
  insert: (world) => world.ask("insert_cell", { index: 1, cell_type: "code", source: world.fresh("our") }),
  patch: (world) =>
    world.ask("replace_text", {
      select: `${1 + world.random.below(3)}`,
      regex: true,
      old: "^(?<![^])",
      new: `${world.fresh("our")}()\n\n`,
    }),
  undo: (world) => world.goBack({ steps: 1 + world.random.below(2) }),
  redo: (world) => world.goBack({ redo: true }),
  recover: (world) => world.goBack({ recover: true }),
  reload: (world) => world.loaded = world.text || world.loaded,
  save: (world) => world.save(true),
  overwrite: (world) => world.save(false),
  delete: (world) => world.exists && Deno.removeSync(world.path(world.name)),
  rename: (world) =>
    world.exists &&
    Deno.renameSync(world.path(world.name), world.path(world.name = world.random.pick([NAME, "b.ipynb", "c.ipynb"]))),
};

Deno.test("every version that we wrote or replaced can be got back, and no undo or recovery drops the other's work", async () => {
  for (let seed = 0; seed < rounds(30, 1500); seed++) {
    using world = new World(seeded(seed), 4 + seed % 2);
    try {
      for (let step = 0; step < 25; step++) {
        const event = world.random.pick(["insert", "patch", "save", "undo", ...Object.keys(EVENTS)]);
        world.log.push(event);
        await EVENTS[event]!(world);
      }
      for (const [path, versions] of world.owed) {
        for (const version of versions) await world.call("undo_edit", { path, to_rev: revOf(version), dry_run: true });
        const version = world.random.pick([...versions]);
        await world.call("undo_edit", { path, to_rev: revOf(version) });
        assert.equal(world.read(path), version);
      }
    } catch (error) {
      throw new Error(`seed ${seed}: ${(error as Error).message}\n${world.log.join("\n")}`, { cause: error });
    }
  }
});

testWith(
  ["corpus"],
  "on real notebooks, a save that builds on our edit draws no warning, and one that missed it does",
  async () => {
    const random = seeded(3);
    const usable = realNotebooks(4).filter(({ text }) => text.length < 100_000 && !text.includes("NaN")).map((
      { name, text },
    ) => ({ name, data: JSON.parse(text.replace(/^\ufeff/, "")) }))
      .filter(({ data }) =>
        data.cells?.length > 3 && data.cells.every((cell: any) => cell.metadata && sourceOf(cell).trim())
      );
    await forEach(usable, async ({ data }) => {
      const index = 1 + random.below(data.cells.length - 2);
      const edits: [string, object][] = [
        ["edit_cell", { index, source: sourceOf(data.cells[index]) + "\nours = 1" }],
        ["insert_cell", { index, cell_type: "markdown", source: "A remark of ours" }],
        ["delete_cell", { index }],
        ["move_cell", { from_index: index, to_index: index + 1 }],
      ];
      for (const [tool, args] of edits) {
        using box = new Sandbox(asJupyter(data), { backup: false, analysis: false });
        if (!(await box.call(tool, args)).changed) continue;
        for (const [opened, isOverwrite] of [[box.data(), false], [structuredClone(data), true]]) {
          opened.cells[0].source = sourceOf(opened.cells[0]) + "\ntheirs = 2";
          box.write(asJupyter(opened));
          assert.equal(/overwritten/.test(await box.text("notebook_rev")), isOverwrite, `${tool} ${index}`);
        }
      }
    });
  },
);
