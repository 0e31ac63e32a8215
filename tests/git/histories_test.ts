/** Random histories of branches, merges, rebases and stashes, under real git with the driver. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { decode, encode } from "../../lib/json/bytes.ts";
import { type Side, SIDES } from "../../lib/notebook/model/conflicts.ts";
import { repair } from "../../lib/notebook/repair/repair.ts";
import { code, notebook, sourceOf } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { type Random, rounds, seeded } from "../support/random.ts";
import { Sandbox } from "../support/sandbox.ts";
import { FILE, NEEDS, Repository } from "./repository.ts";
import { linesOf, merge } from "./support.ts";

interface Sketch {
  id?: string;
  lines: string[];
}

const sketchesOf = (text: string): Sketch[] =>
  JSON.parse(text).cells.map((cell: Sketch) => ({ id: cell.id, lines: sourceOf(cell).split("\n").filter(Boolean) }));

/** Every line that it writes is new, so a line's fate can be followed through any history. */
function author(random: Random, hasIds: boolean) {
  const word = () => `w${random.below(2 ** 30).toString(36)}`;
  const line = () => `${word()} = ${word()}(${word()})`;
  const cell = (): Sketch => ({ id: word(), lines: Array.from({ length: 1 + random.below(4) }, line) });
  const write = (cells: Sketch[]) =>
    notebook(cells.map(({ id, lines }) => code(lines.join("\n"), hasIds ? { id } : {})), { minor: hasIds ? 5 : 4 });

  function edit(cells: Sketch[]): Sketch[] {
    if (cells.length < 3) return [...cells, cell()];
    const at = random.below(cells.length - 1);
    const { id, lines } = cells[at]!;
    const row = random.below(lines.length);
    const rewritten = (changed: string[]) => cells.with(at, { id, lines: changed });
    const handedDown = { ...cells[at + 1]!, lines: [...lines.slice(row), ...cells[at + 1]!.lines] };
    return random.pick([
      () => cells.toSpliced(at, 0, cell()),
      () => cells.toSpliced(at + 1, 1),
      () => cells.toSpliced(at, 1).toSpliced(random.below(cells.length), 0, cells[at]!),
      () => cells.toSpliced(at, 2, { id, lines: [...lines, ...cells[at + 1]!.lines] }),
      () => cells.toSpliced(at, 1, { id, lines: lines.slice(0, row) }, { id: word(), lines: lines.slice(row) }),
      () => rewritten(lines.slice(0, row)).with(at + 1, handedDown),
      () => rewritten(lines.toSpliced(row, 0, line())),
      () => rewritten(lines.toSpliced(row, 1)),
      () => rewritten(lines.with(row, `${lines[row] ?? ""} + ${word()}`)),
    ])().filter((each) => each.lines.length > 0);
  }

  return {
    first: () => write(Array.from({ length: 10 }, cell)),
    edited: (text: string) => write(edit(edit(sketchesOf(text)))),
  };
}

/** `bases` are those of the merge. With several, a line that any of them had is one that both sides have seen. */
function assertWhole(bases: string[], sides: [string, string], result: string) {
  const [ours, theirs] = sides.map(linesOf) as [Set<string>, Set<string>];
  const seen = new Set(bases.flatMap((base) => [...linesOf(base)]));
  const expected = ours.intersection(theirs).union(ours.union(theirs).difference(seen));
  const story = JSON.stringify([...bases, ...sides, result].map(sketchesOf));
  const cells = sketchesOf(result).map((cell) => cell.lines);
  const lines = cells.flat();
  // Both sides may write one line by chance, but not a whole cell of several.
  const doubled = new Set(lines.filter((line, at) => lines.indexOf(line) < at && !seen.has(line)));
  for (const line of doubled) assert(ours.has(line) && theirs.has(line), story);
  for (const cell of cells) assert(cell.length < 2 || !cell.every((line) => doubled.has(line)), story);
  assert.deepEqual(lines.sort(), [...expected, ...doubled].sort(), story);
}

function assertSharedOnce(sides: [string, string], result: string) {
  const shared = linesOf(sides[0]).intersection(linesOf(sides[1]));
  const lines = sketchesOf(result).flatMap((cell) => cell.lines).filter((line) => shared.has(line));
  assert.deepEqual(lines.sort(), [...shared].sort(), JSON.stringify([...sides, result].map(sketchesOf)));
}

const settled = (text: string, conflicts: Side) => repair(encode(text), "", { conflicts }).after.print().joined();

function assertMergesWhole({ first, edited }: ReturnType<typeof author>, count: number, { sharesChange = false } = {}) {
  let clean = 0;
  for (let round = 0; round < count; round++) {
    const base = first();
    const start = sharesChange ? edited(base) : base;
    const sides: [string, string] = [edited(start), edited(start)];
    const { text, reasons } = merge(base, ...sides);
    if (reasons.length > 0) {
      for (const choice of SIDES) assertSharedOnce(sides, decode(settled(text, choice)));
      continue;
    }
    assertWhole([base], sides, text);
    clean++;
  }
  assert(clean > count / 3, `${clean} were clean`);
}

for (const hasIds of [false, true]) {
  const ids = hasIds ? "with ids" : "without ids";

  Deno.test(`${ids}, a clean merge has just the kept and added lines, and a settled one all that both kept`, () => {
    assertMergesWhole(author(seeded(4), hasIds), rounds(600));
  });

  Deno.test(`${ids}, the same holds where both sides begin with one change, as after a cherry-pick`, () => {
    assertMergesWhole(author(seeded(6), hasIds), rounds(300), { sharesChange: true });
  });

  testWith(NEEDS, `${ids}, no clean merge, rebase or stash in a random history loses a line or brings one back`, () => {
    const random = seeded(5);
    const { first, edited } = author(random, hasIds);
    using box = new Sandbox();
    const repository = Repository.create(box);
    const at = (rev: string) => repository.git("cat-file", "blob", `${rev}:${FILE}`);
    const branches = ["main", "second", "third"];
    repository.setup();
    repository.commit(first());
    let clean = 0;

    /** Checks a clean result, and settles any other for one side. */
    function conclude(isClean: boolean, bases: string[], sides: [string, string]) {
      if (isClean) {
        clean++;
        return assertWhole(bases, sides, repository.read());
      }
      Deno.writeFileSync(repository.path(FILE), settled(repository.read(), random.pick(SIDES)));
      repository.git("add", ".");
    }

    function mergeFrom(other: string) {
      const bases = repository.git("merge-base", "--all", "HEAD", other).trim().split("\n").map(at);
      const sides: [string, string] = [at("HEAD"), at(other)];
      conclude(repository.tryGit("merge", other).status === 0, bases, sides);
      if (existsSync(repository.gitPath("MERGE_HEAD"))) repository.git("commit", "--no-edit");
    }

    /** Rebases the last commit alone, whose base is then known. */
    function rebaseOnto(other: string) {
      const [base, sides] = [at("HEAD~"), [at(other), at("HEAD")] as [string, string]];
      const isClean = repository.tryGit("rebase", "--onto", other, "HEAD~").status === 0;
      conclude(isClean, [base], sides);
      if (!isClean) repository.git("rebase", "--continue");
    }

    function stashAndPopOn(other: string) {
      const [base, stashed] = [at("HEAD"), edited(at("HEAD"))];
      repository.write(stashed);
      if (stashed === base) return;
      repository.git("stash");
      repository.git("checkout", other);
      conclude(repository.tryGit("stash", "pop").status === 0, [base], [at("HEAD"), stashed]);
      repository.git("commit", "--allow-empty", "-am", "popped");
    }

    /** Each branch merges the other as it was, so their next merge has two bases. */
    function crissCross(other: string, own: string) {
      const before = repository.git("rev-parse", "HEAD").trim();
      mergeFrom(other);
      repository.git("checkout", other);
      mergeFrom(before);
      change();
      mergeFrom(own);
    }

    function change() {
      repository.write(edited(repository.read()));
      repository.git("commit", "--allow-empty", "-am", "change");
    }

    for (let round = 0; round < rounds(12); round++) {
      // Branches that have drifted far apart would conflict every time.
      if (round % 3 === 0) {
        repository.git("checkout", "--detach");
        for (const branch of branches) repository.git("branch", "--force", branch);
      }
      const own = random.pick(branches);
      const other = random.pick(branches.filter((branch) => branch !== own));
      for (const branch of [other, own]) {
        repository.git("checkout", branch);
        change();
      }
      random.pick([mergeFrom, rebaseOnto, stashAndPopOn, crissCross])(other, own);
    }
    assert(clean > 0);
  });
}
