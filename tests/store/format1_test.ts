/**
 * `format1/` holds a notebook and its steps as commit 2835ba7 left them: a patch, an insert, a move, an undone delete.
 * `format1/later/` is from 6654be0, with a folder's write, a pair, an undone write and two saves by someone else.
 */
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { cpSync, readdirSync } from "node:fs";
import { join, sep } from "node:path";
import { ROOT } from "../support/places.ts";
import { NAME, revOf, Sandbox } from "../support/sandbox.ts";

const FIXTURE = join(ROOT, "tests", "store", "format1");
const REVS = ["02108e38fc15", "4d6bf498dbeb", "ef016aba1065", "94b1d251b4c4", "a33514cd8091"];

const keyOf = (path: string) => createHash("sha256").update(path).digest("hex").slice(0, 32);

function inherited(): Sandbox {
  const box = new Sandbox(Deno.readFileSync(join(FIXTURE, NAME)));
  cpSync(FIXTURE, join(box.env.NB_EDIT_STATE_DIR!, "history-v1", keyOf(box.path())), {
    recursive: true,
    filter: (path) => !path.endsWith(NAME) && !path.endsWith("later"),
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

/** The fixture says FOLDER where the release wrote the notebooks' folder, and KEY for its hash. */
function inheritedLater(): Sandbox {
  const box = new Sandbox();
  const later = join(FIXTURE, "later");
  cpSync(join(later, "work"), box.folder, { recursive: true });
  cpSync(join(later, "saved.backup"), box.path("saved.ipynb.bak"));
  const fill = (text: string) =>
    text.replaceAll("FOLDER/", () => JSON.stringify(box.folder + sep).slice(1, -1)).replaceAll(
      "KEY",
      keyOf(box.folder),
    );
  for (const part of ["paired", "plain", "saved", "journal"]) {
    const place = part === "journal" ? "folders-v1" : join("history-v1", keyOf(box.path(`${part}.ipynb`)));
    for (const name of readdirSync(join(later, part))) {
      box.write(fill(Deno.readTextFileSync(join(later, part, name))), join("..", "state", place, fill(name)));
    }
  }
  return box;
}

Deno.test("a later stored history redoes and undoes, in a folder and a pair, and through a save", () => {
  using box = inheritedLater();
  assert.equal(box.cliJson("undo-edit", "plain.ipynb", "--redo").warnings, undefined);
  assert.deepEqual(box.sources("plain.ipynb"), ["# Harbour, saved", "tide = 2", "depth = 6"]);
  box.cliJson("undo-edit", "plain.ipynb");
  assert.match(box.cli(["undo-edit", "plain.ipynb", "--recover"]).stderr, /nothing_to_recover/);
  for (const [flags, tide] of [[[], "tide = 1"], [["--redo"], "tide = 2"], [[], "tide = 1"]] as const) {
    assert.equal(box.cliJson("undo-edit", ".", ...flags).count, 2);
    assert.deepEqual([box.sources("paired.ipynb"), box.read("paired.py")], [[tide], `# %%\n${tide}\n`]);
  }
  box.cliJson("undo-edit", "plain.ipynb");
  assert.deepEqual(box.sources("plain.ipynb"), ["# Harbour, saved", "tide = 1", "depth = 4"]);
});

Deno.test("a stored history that hangs on its backup stands alone after the next write", () => {
  for (const command of [["insert-cell", "saved.ipynb", "raw", "new"], ["delete-outputs", "saved.ipynb"]]) {
    using box = inheritedLater();
    const [{ before }] = box.cliJson("list-history", "saved.ipynb").steps;
    assert.equal(box.cliJson(...command).warnings, undefined);
    assert.equal(box.files().includes("saved.ipynb.bak"), command[0] === "insert-cell");
    for (const name of box.files()) Deno.removeSync(box.path(name));
    box.cliJson("undo-edit", "saved.ipynb", "--to-rev", before);
    assert.deepEqual(box.sources("saved.ipynb"), ["# Estuary", "depth = 4"]);
  }
});
