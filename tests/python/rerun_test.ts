/** Generated notebooks are edited, and CPython runs both versions. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { upstreamOf } from "../../lib/notebook/flow/relatives.ts";
import { code, stream } from "../support/fixtures.ts";
import { LineProcess } from "../support/line_process.ts";
import { testWith } from "../support/needs.ts";
import { PYTHON, ROOT } from "../support/places.ts";
import { type Random, rounds, seeded } from "../support/random.ts";
import { Sandbox } from "../support/sandbox.ts";
import { programOf, pythonNotebook } from "./support.ts";

/** `N` is a number, `L` a list of them, `M` a list of lists, `D` a dict, `O` an object and `F` a function of a list. */
const SET_UP = [
  "n0 = 1\nn1 = 2\nn2 = 3",
  "l0 = [1]\nl1 = [2]\nl2 = [3]",
  "m0 = [[1], [2]]\nm1 = [[3]]",
  "d0 = {'a': 1, 'b': 2}\nd1 = {'a': 3, 'b': 4}",
  "class Box:\n  total = 0\n  def add(self, v):\n    self.total += v + n0\n  def mean(self):\n    return self.total",
  "o0 = Box()\no1 = Box()\nsteps = iter(range(9999))\ndef same(v):\n  return v",
  "def f0(v):\n  return 0\ndef f1(v):\n  return 1\ndef helper(v):\n  v[0] += 1",
];

const STATEMENTS = [
  ...["N = #", "N = N + #", "N += #", "N, N = N, #", "N = sum(L)", "N = len(M[0])", "N = D['a']", "N = O.mean()"],
  ...["L = [#, N]", "L = L", "l1 = l2 = [#]", "l0, l1 = L, L", "L = L.copy()", "L = L + [#]", "L = L if N > 5 else L"],
  ...["L.append(#)", "L[0] = N", "L += [#]", "L.sort(reverse=True)", "L = [v + # for v in L]", "L = L[:2]"],
  ...["M = [L, L]", "M = M", "M.append(L)", "M[0] = L", "L = M[0]", "L = M[-1]", "M[0].append(#)", "M[-1][0] = #"],
  ...["D = D", "D['a'] = #", "D['b'] = D['a'] + #", "D.update(b=N)", "D['a'] += N", "D = dict(D)"],
  ...["L = same(L)", "L = same(M[0])", "N = next(steps) + N", "steps = (v for v in range(#, 9999))"],
  ...["O = O", "O = Box()", "O.add(#)", "O.total = #"],
  "if N > #:\n  L = L",
  "if N > #:\n  N = #\nelse:\n  L.append(N)",
  "for v in L:\n  N += v",
  "for row in M:\n  row.append(#)",
  "for L in M:\n  pass",
  "for row in (L, L):\n  row[0] = #",
  "for at, row in enumerate(M):\n  row[0] += at + #",
  "for at in range(#):\n  L = L\n  L[0] += 1",
  "while n1 < #:\n  n1 += 2",
  "[row.append(#) for row in M]",
  "def F(v):\n  return v[0] + N + #",
  "def F(v):\n  v.append(#)\n  return len(v)",
  "def F(v):\n  w = v\n  helper(w)\n  return #",
  "def F(v):\n  v = v.copy()\n  v.append(#)\n  return sum(v)",
  "def F(v):\n  global n0\n  n0 += #\n  return 0",
  "def F(v):\n  for row in M:\n    row[0] = #\n  return 0",
  "def F(v):\n  L.append(#)\n  print(N)\n  return 0",
  "F = lambda v: sum(v) + D['b']",
  ...["F = F", "F(L)", "N = F(L)", "N = F(M[0])", "N = F(v=L)"],
];
const PRINTS = ["N", "L", "L", "M", "D", "D['a']", "D['b']", "O.total", "F(L)", "sum(L) + N"].map((one) =>
  `print(${one})`
);

function spelt(random: Random, template: string): string {
  return template.replace(/#/g, () => `${1 + random.below(9)}`)
    .replace(/\b[NLMDOF]\b/g, (kind) => kind.toLowerCase() + random.below("NL".includes(kind) ? 3 : 2));
}

function generatedCell(random: Random): string {
  const statements = Array.from({ length: random.below(4) }, () => random.pick(STATEMENTS));
  return spelt(random, [...statements, ...random.below(3) > 0 ? [random.pick(PRINTS)] : ["pass"]].join("\n"));
}

/** An edit, and for each cell after it the index that it had, if its source is the same. */
function generatedEdit(random: Random, cells: string[]): [object, (number | undefined)[]] {
  const indices: (number | undefined)[] = [...cells.keys()];
  const [index, to] = [0, 0].map(() => SET_UP.length + random.below(cells.length - SET_UP.length)) as [number, number];
  const renumbered = cells[index]!.replace(/\b\d\b(?!\])/g, (digit) => random.below(2) ? digit : `${+digit + 10}`);
  return random.pick<[object, (number | undefined)[]]>([
    [{ op: "edit_cell", index, source: renumbered }, indices.with(index, undefined)],
    [{ op: "edit_cell", index, source: generatedCell(random) }, indices.with(index, undefined)],
    [
      { op: "insert_cell", index, cell_type: "code", source: generatedCell(random) },
      indices.toSpliced(index, 0, undefined),
    ],
    [{ op: "delete_cell", index }, indices.toSpliced(index, 1)],
    [{ op: "move_cell", from_index: index, to_index: to }, indices.toSpliced(index, 1).toSpliced(to, 0, index)],
  ]);
}

function startPython() {
  const judge = new LineProcess([PYTHON!, join(ROOT, "tests", "python", "judge.py")]);
  return Object.assign(judge, {
    async printed(cells: string[]): Promise<string[]> {
      return await judge.ask(JSON.stringify(["printed", cells])) ?? assert.fail(judge.stderr + cells.join("\n\n"));
    },
  });
}

const generatedNotebook = (random: Random) => [...SET_UP, ...Array.from({ length: 14 }, () => generatedCell(random))];

const withOutputs = (cells: string[], outputs: string[]) =>
  cells.map((source, at) =>
    code(source, { execution_count: at + 1, outputs: outputs[at] ? [stream(outputs[at])] : [] })
  );

testWith(["nbformat"], "no output that an edit changes goes unnamed", async () => {
  const random = seeded(22);
  await using python = startPython();
  using box = new Sandbox(undefined, { backup: false, history: false });
  const tally = { outputs: 0, changed: 0, named: 0 };
  for (let round = 0; round < rounds(400); round++) {
    const cells = generatedNotebook(random);
    const before = await python.printed(cells);
    box.write(pythonNotebook(withOutputs(cells, before)));
    const [edit, origins] = generatedEdit(random, cells);
    const { stale = [], maybe_stale = [] } = await box.call("apply_edits", { edits: [edit] });
    const after = await python.printed(box.sources());
    for (const [index, origin] of origins.entries()) {
      if (origin === undefined || before[origin] === "") continue;
      const [isChanged, isNamed] = [before[origin] !== after[index], [...stale, ...maybe_stale].includes(index)];
      const listing = cells.map((source, at) => `# ${at}\n${source}`).slice(SET_UP.length, origin + 1).join("\n");
      assert(isNamed || !isChanged, `${JSON.stringify(edit)} changes cell ${origin}:\n${listing}`);
      tally.outputs++;
      tally.changed += Number(isChanged);
      tally.named += Number(isNamed);
    }
  }
  console.log(tally);
  assert(tally.changed > 100 && tally.named < tally.changed * 3);
});

testWith(["nbformat"], "the cells that upstream picks print the same by themselves", async () => {
  const random = seeded(23);
  await using python = startPython();
  for (let round = 0; round < rounds(300); round++) {
    const cells = [...generatedNotebook(random), spelt(random, random.pick(PRINTS))];
    const [outputs, last] = [await python.printed(cells), cells.length - 1];
    const picked = upstreamOf(last, programOf(withOutputs(cells, outputs)));
    const alone = await python.printed(cells.filter((_, at) => picked.has(at) || at === last));
    assert.equal(
      alone.at(-1),
      outputs.at(-1),
      `${[...picked.keys()]} of\n${cells.map((one, at) => `# ${at}\n${one}`).join("\n")}`,
    );
  }
});
