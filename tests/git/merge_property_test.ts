// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { encode } from "../../lib/json/bytes.ts";
import { Notebook } from "../../lib/notebook/model/notebook.ts";
import { checkStored } from "../../lib/notebook/checks/stored.ts";
import { asJupyter, code, lines, markdown, ran, sourceOf, stream } from "../support/fixtures.ts";
import { type Random, rounds, seeded } from "../support/random.ts";
import { lostLines, merge } from "./support.ts";

const ID_HABITS = ["none", "stable", "renumbered"] as const;
type IdHabit = (typeof ID_HABITS)[number];

function write(cells: any[], habit: IdHabit): string {
  const withId = ({ id, ...cell }: any, at: number) =>
    habit === "none" ? cell : { ...cell, id: habit === "stable" ? id : String(at) };
  return asJupyter({ cells: cells.map(withId), metadata: {}, nbformat: 4, nbformat_minor: habit === "none" ? 4 : 5 });
}

function author(random: Random, { twins }: { twins: boolean }) {
  const word = () => `w${random.below(2 ** 30).toString(36)}x`;
  const line = () => `${word()} = ${word()}(${word()})`;
  const text = () => twins && random.below(3) === 0 ? random.pick(["", "show()"]) : [line(), line(), line()].join("\n");
  const cell = () => ({ ...random.pick([code, ran, markdown])(text()), id: word() });
  const inPlace: ((cell: any) => any)[] = [
    (old) => ({ ...old, source: lines(sourceOf(old).split("\n").toSpliced(random.below(4), 1, line()).join("\n")) }),
    (old) => ({ ...old, source: lines(`${sourceOf(old)}\n${line()}`) }),
    (old) => ({ ...old, metadata: { ...old.metadata, tags: [word()] } }),
    (old) => ({ ...old, metadata: { ...old.metadata, [random.pick(["k", "l"])]: word() } }),
    (old) => old.outputs ? { ...old, outputs: [stream(word())], execution_count: random.below(99) } : old,
    (old) => old.outputs ? old : { ...old, attachments: { "a.png": { "image/png": word() } } },
    (old) => ({ ...(old.outputs ? markdown : code)(sourceOf(old)), id: old.id, metadata: old.metadata }),
  ];
  const edit = (cells: any[]): any[] => {
    const at = random.below(cells.length);
    const kind = cells.length === 0 ? 0 : random.below(6);
    if (kind === 0) return cells.toSpliced(random.below(cells.length + 1), 0, cell());
    if (kind === 1) return cells.toSpliced(at, 1);
    if (kind === 2) return cells.toSpliced(at, 1).toSpliced(random.below(cells.length), 0, cells[at]);
    return cells.with(at, random.pick(inPlace)(cells[at]));
  };
  return {
    cell,
    cells: () => Array.from({ length: random.below(10) }, cell),
    change: (old: any) => random.pick(inPlace)(old),
    edited: (cells: any[]) => Array.from({ length: 1 + random.below(6) }).reduce(edit, cells),
  };
}

for (const habit of ID_HABITS) {
  Deno.test(`with ids ${habit}: a merge with an unchanged side gives the other side`, () => {
    const { cells, edited } = author(seeded(1), { twins: true });
    for (let round = 0; round < rounds(120); round++) {
      const start = cells();
      const [base, changed] = [write(start, habit), write(edited(start), habit)];
      assert.equal(merge(base, changed, JSON.stringify(JSON.parse(base))).text, changed);
      assert.equal(merge(base, base, changed).text, changed);
      assert.equal(merge(base, changed, changed).text, changed);
    }
  });

  Deno.test(`with ids ${habit}: edits to different cells merge cleanly`, () => {
    const random = seeded(2);
    const { cell, cells, change } = author(random, { twins: false });
    for (let round = 0; round < rounds(120); round++) {
      const start = cells();
      const plans = start.map((old) => ({
        side: random.pick(["ours", "theirs"]),
        becomes: random.pick([[old], [change(old)], [change(old)], [], [old, cell()]]),
      }));
      const version = (...sides: string[]) =>
        write(plans.flatMap(({ side, becomes }, at) => sides.includes(side) ? becomes : [start[at]]), habit);
      const merged = merge(version(), version("ours"), version("theirs"));
      const content = ({ id: _, ...rest }: any) => rest;
      assert.deepEqual(merged.cells.map(content), JSON.parse(version("ours", "theirs")).cells.map(content));
    }
  });

  Deno.test(`with ids ${habit}: any merge is valid, and has every line that a side added`, () => {
    const { cells, edited } = author(seeded(3), { twins: true });
    for (let round = 0; round < rounds(120); round++) {
      const start = cells();
      const [base, ours, theirs] = [write(start, habit), write(edited(start), habit), write(edited(start), habit)];
      const { text } = merge(base, ours, theirs);
      assert.deepEqual(lostLines(base, [ours, theirs], text), []);
      assert.deepEqual(checkStored(Notebook.open(encode(text), "")).problems.filter((p) => p.severity === "error"), []);
    }
  });
}
