/** Holds every tool's replies to those in `replies/`. `deno task snapshots` records them anew. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { errorText, NbEditError } from "../../lib/base/error.ts";
import { TOOLS } from "../../lib/tools/table.ts";
import { testWith } from "../support/needs.ts";
import { Sandbox } from "../support/sandbox.ts";
import { type Act, FILES, SCENARIOS } from "./scenarios.ts";

const IS_RECORDING = Deno.args.includes("--record");
const LONG_AGO = new Date("2020-01-01");

/** New ids are random, and so are the revs of the files that hold them. Each gets a number in order of appearance. */
function withoutChance(text: string): string {
  const numbers = new Map<string, number>();
  return text.replace(/\d{4}-\d\d-\d\d[T ][\d:.]+Z?/g, "TIME").replace(/\b([0-9a-f]{12}|[0-9a-f]{8})\b/g, (hex) => {
    if (!numbers.has(hex)) numbers.set(hex, numbers.size + 1);
    return `${hex.length === 12 ? "REV" : "ID"}${numbers.get(hex)}`;
  });
}

async function repliesTo(acts: Act[], form: "text" | "json"): Promise<string> {
  using box = new Sandbox();
  for (const [name, content] of Object.entries(FILES)) {
    box.write(content, name);
    Deno.utimeSync(box.path(name), LONG_AGO, LONG_AGO);
  }
  const lines: string[] = [];
  for (const act of acts) {
    if (typeof act === "function") {
      act(box);
      lines.push("(another program writes)");
      continue;
    }
    const [tool, args = {}] = act;
    lines.push(`$ ${tool} ${JSON.stringify(args)}`);
    try {
      lines.push(form === "text" ? await box.text(tool, args) : JSON.stringify(await box.call(tool, args)));
    } catch (error) {
      assert(error instanceof NbEditError);
      lines.push(`Error: ${errorText(error)}`);
    }
  }
  return withoutChance(`=== ${form}\n${lines.join("\n").replaceAll(box.folder, "FOLDER")}\n`);
}

Deno.test("every tool has recorded replies", () => {
  assert.deepEqual(Object.keys(SCENARIOS).sort(), TOOLS.map(({ name }) => name).sort());
});

for (const [tool, scenarios] of Object.entries(SCENARIOS)) {
  testWith(["posix"], `${tool} replies as recorded`, async () => {
    const parts: string[] = [];
    for (const acts of scenarios) parts.push(await repliesTo(acts, "text"), await repliesTo(acts, "json"));
    const path = join(import.meta.dirname!, "replies", `${tool}.txt`);
    if (IS_RECORDING) Deno.writeTextFileSync(path, parts.join("\n"));
    assert.equal(parts.join("\n"), Deno.readTextFileSync(path));
  });
}
