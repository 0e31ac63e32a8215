import { Analyzer } from "../../lib/notebook/flow/analyzer.ts";
import { Notebook } from "../../lib/notebook/model/notebook.ts";
import { code, notebook, ran } from "../support/fixtures.ts";
import type { Random } from "../support/random.ts";

export const KERNEL = { kernelspec: { display_name: "Python 3", language: "python", name: "python3" } };

/** The text of a Python notebook. A string stands for a code cell that ran in its turn and has an output. */
export function pythonNotebook(cells: readonly (string | object)[], metadata: object = KERNEL): string {
  const inTurn = (source: string, at: number) => ({ ...ran(source), execution_count: at + 1 });
  return notebook(cells.map((cell, at) => typeof cell === "string" ? inTurn(cell, at) : cell), { metadata });
}

export const ranAs = (count: number | null, source: string) =>
  count === null ? code(source) : { ...ran(source), execution_count: count };

export const analyzer = new Analyzer();
await analyzer.load();

export function programOf(cells: readonly (string | object)[], metadata?: object) {
  return analyzer.programOf(Notebook.open(new TextEncoder().encode(pythonNotebook(cells, metadata)), ""));
}

const STATEMENTS = [
  "A = 1",
  "A = B + C",
  "A += B",
  "A[0] = B",
  "A.fit(B)",
  "print(A)",
  "A(B)",
  "A = B",
  "A = B()",
  "del A",
  "import A",
  "from m import A",
  "if B:\n    A = C",
  "for A in B:\n    print(A, C)",
  "def A():\n    return B",
  "def A():\n    return B()",
  "def A():\n    global B\n    B = C",
  "def A():\n    B.add(C)",
  "class A:\n    def get(self):\n        return B",
  "class A(B):\n    pass",
  "A = lambda: B",
  "(A,\n B) = C",
  "!echo $A",
  "%time A = B",
  "A = B[0]",
  "A = [B, C]",
  "A.append(B)",
  "A['k'] = B['j']",
  "print(A['k'])",
  "A = B.head()",
  "A = subplots()",
  "A.plot(B)",
  "for A in B:\n    A.sort()",
  "def A(v):\n    v.append(B)",
  "A.to_csv('a.csv')",
  "A = read_csv('a.csv')",
  "A = rand(B)",
  "A = B(C)",
  "A = iter(B)",
  "A.tidy(B)",
  "plt.title(A)",
  "def A(v):\n    return v",
];
const ODD_STATEMENTS = ["from m import *", "A = (", "%R -o A", "%%capture A\nB = C", "set_option(A)", "seed(A)"];

/** A small cell over few names, so that cells depend on each other in every way. */
export function randomCell(random: Random, names: number): string {
  const statement = () => random.pick(random.below(25) === 0 ? ODD_STATEMENTS : STATEMENTS);
  const spelt = (text: string) => {
    const chosen = { A: random.below(names), B: random.below(names), C: random.below(names) };
    return text.replace(/\b[ABC]\b/g, (letter) => `n${chosen[letter as "A"]}`);
  };
  return Array.from({ length: 1 + random.below(2) }, () => spelt(statement())).join("\n");
}
