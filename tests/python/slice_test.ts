/** Leaving cells unparsed is only for speed, and must never show. */
import assert from "node:assert/strict";
import { staleIn, staleOutputs } from "../../lib/notebook/flow/staleness.ts";
import { fullImpactOf, type Impact, impactOf } from "../../lib/notebook/flow/impact.ts";
import { cellsAround } from "../../lib/notebook/flow/slice.ts";
import { Trace } from "../../lib/notebook/flow/trace.ts";
import { rounds, seeded } from "../support/random.ts";
import { programOf, ranAs, randomCell } from "./support.ts";

const told = ({ outdated, faults }: Impact) => ({
  outdated: [...outdated],
  faults: faults.map(({ cell, code, line }) => [cell.index, code, line]),
});

Deno.test("a write's impact is the same as if every cell were parsed", () => {
  const random = seeded(12);
  let reported = 0;
  for (let round = 0; round < rounds(800); round++) {
    const names = 4 + random.below(12);
    const defined = Array.from({ length: names }, (_, at) => `n${at} = 0`).filter(() => random.below(4) > 0);
    const old = [...defined, ...Array.from({ length: 3 + random.below(10) }, () => randomCell(random, names))];
    const cells: { source: string; origin?: number }[] = old.map((source, origin) => ({ source, origin }));
    for (let edits = 1 + random.below(2); edits > 0; edits--) {
      const [at, source] = [random.below(cells.length), `${randomCell(random, names)}\nround_${edits} = 1`];
      cells.splice(at, 1, ...random.pick([[], [{ source }, cells[at]!], [{ ...cells[at]!, source }]]));
    }
    const [before, after] = [programOf(old), programOf(cells.map(({ source }) => source))];
    const origins = new Map(
      cells.flatMap(({ origin }, at) =>
        origin === undefined ? [] : [[after.cells[at]!, before.cells[origin]!] as const]
      ),
    );
    const whole = told(fullImpactOf({ before, after, origins, relabelled: new Set() }));
    const narrow = told(impactOf({ before, after, origins, relabelled: new Set() }));
    assert.deepEqual(narrow, whole, JSON.stringify({ old, cells, narrow, whole }));
    reported += Number(whole.outdated.length > 0);
  }
  assert(reported > 150);
});

Deno.test("the stale outputs of a file are the same as if every cell were parsed", () => {
  const random = seeded(13);
  let reported = 0;
  for (let round = 0; round < rounds(1000); round++) {
    const names = 4 + random.below(12);
    const count = (at: number) => random.below(8) > 0 ? at + 1 : random.pick([null, 50]);
    const cells = Array.from({ length: 5 + random.below(15) }, (_, at) => ranAs(count(at), randomCell(random, names)));
    const program = programOf(cells);
    const whole = staleIn(new Trace(program.cells), program).map(({ index }) => index);
    assert.deepEqual(staleOutputs(program).map(({ index }) => index), whole, JSON.stringify(cells));
    reported += Number(whole.length > 0);
  }
  assert(reported > 200);
});

Deno.test("cells that only share a module or a helper with a change are left out", () => {
  const { cells, words } = programOf([
    "import numpy as np",
    "def scale(v):\n    return v * 2",
    "a = np.ones(3)",
    "b = scale(np.zeros(3))",
    "c = scale(np.sum(b))",
    "d = scale(np.sum(a))",
    "print(c)",
  ]);
  assert.deepEqual([...cellsAround([cells[3]!], { cells, words }, 3)].map(({ index }) => index).sort(), [
    0,
    1,
    3,
    4,
    6,
  ]);
});
