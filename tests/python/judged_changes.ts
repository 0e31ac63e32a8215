/** Compares the outputs that an edit is said to make stale with those that changed when the notebook was run again. */
import { join } from "node:path";
import { sourceOf } from "../support/fixtures.ts";
import { Sandbox } from "../support/sandbox.ts";

/** `folder` has notebooks and a changes.tsv: notebook, cell, offset, old, new, changed cells, cells not judged. */
export async function judgeChanges(folder: string) {
  const tally = { changes: 0, changed: 0, named: 0, rightly: 0, harmless: 0, alarms: 0 };
  const [missed, wrong]: string[][] = [[], []];
  const indicesIn = (list = "") => list.split(",").filter(Boolean).map(Number);
  for (const row of Deno.readTextFileSync(join(folder, "changes.tsv")).split("\n").slice(1).filter(Boolean)) {
    const [name, cell, offset, old, text, changedList, unjudgedList] = row.split("\t") as string[];
    using box = new Sandbox(Deno.readTextFileSync(join(folder, name!)), { backup: false, history: false });
    const [index, { cells }] = [Number(cell), box.data()];
    const characters = [...sourceOf(cells[index])];
    characters.splice(Number(offset), old!.length, text!);
    const reply = await box.call("edit_cell", { index, source: characters.join("") });

    const counts = (at: number) => at > index && cells[at].outputs.length > 0 && !indicesIn(unjudgedList).includes(at);
    const changed = indicesIn(changedList).filter(counts);
    const named: number[] = [...reply.stale ?? [], ...reply.maybe_stale ?? []].filter(counts);
    tally.changes++;
    tally.changed += changed.length;
    tally.named += named.length;
    tally.rightly += named.filter((at) => changed.includes(at)).length;
    tally.harmless += Number(changed.length === 0);
    tally.alarms += Number(changed.length === 0 && named.length > 0);
    const tell = (at: number) => `${name} ${index}@${offset} -> ${at}`;
    missed!.push(...changed.filter((at) => !named.includes(at)).map(tell));
    wrong!.push(...named.filter((at) => !changed.includes(at)).map(tell));
  }
  return { ...tally, missed: missed!, wrong: wrong! };
}
