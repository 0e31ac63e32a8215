/** `format1/` holds a notebook and its steps as release 0.1.0 left them: a patch, an insert, a move, an undone delete. */
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/places.ts";
import { NAME, revOf, Sandbox } from "../support/sandbox.ts";

const FIXTURE = join(ROOT, "tests", "store", "format1");
const REVS = ["02108e38fc15", "4d6bf498dbeb", "ef016aba1065", "94b1d251b4c4", "a33514cd8091"];

function inherited(): Sandbox {
  const box = new Sandbox(Deno.readFileSync(join(FIXTURE, NAME)));
  const key = createHash("sha256").update(box.path()).digest("hex").slice(0, 32);
  cpSync(FIXTURE, join(box.env.NB_EDIT_STATE_DIR!, "history-v1", key), {
    recursive: true,
    filter: (path) => !path.endsWith(NAME),
  });
  return box;
}

Deno.test("a stored history of format 1 redoes and undoes, also beneath a new step", () => {
  using box = inherited();
  box.cliJson("undo-edit", NAME, "--redo");
  assert.equal(revOf(box.read()), REVS[4]);
  box.cliJson("delete-cell", NAME, "--index", "0");
  assert.equal(box.cliJson("undo-edit", NAME, "5").steps, 5);
  assert.equal(revOf(box.read()), REVS[0]);
});

Deno.test("steps of format 1 are listed, and their revs can be gone to", () => {
  using box = inherited();
  const { steps, undone } = box.cliJson("list-history", NAME);
  assert.deepEqual([...undone, ...steps].map(({ rev }) => rev), REVS.slice(1).reverse());
  assert(steps.every(({ time, summary }: Record<string, string>) => Date.parse(time!) > 0 && summary));
  box.cliJson("undo-edit", NAME, "--to-rev", REVS[0]!);
  assert.equal(revOf(box.read()), REVS[0]);
});
