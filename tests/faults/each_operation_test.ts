/** Each file operation of a write fails in turn. */
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { NbEditError } from "../../lib/base/error.ts";
import { beforeEachOperation, SYSTEM_ERRORS } from "../support/disk_events.ts";
import { programWith } from "../support/disk_fault.ts";
import { display, notebook, PNG, ran } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { rounds, seeded } from "../support/random.ts";
import { NAME, Sandbox, useStateFolder } from "../support/sandbox.ts";

// A history that cannot be written moves to the temporary folder, which here must not be the user's.
const TEMPORARY = Deno.makeTempDirSync();
const { makeTempFileSync } = Deno;
Deno.makeTempFileSync = () => makeTempFileSync({ dir: TEMPORARY });
addEventListener("unload", () => Deno.removeSync(TEMPORARY, { recursive: true }));

const PLAIN = notebook([ran("n = 'old'"), ran("plot()", ...[1, 2].map(() => display({ "image/png": PNG })))]);
const PAIRED = notebook([ran("n = 'old'")], {
  metadata: { jupytext: { formats: "ipynb,py:percent", notebook_metadata_filter: "-all" } },
});
const SCRIPT = "# %%\nn = 'old'\n";
const FOLDER = { "d/a.ipynb": PLAIN, "d/b.ipynb": PAIRED, "d/b.py": SCRIPT, "d/sub/c.ipynb": PLAIN };
const replace = (path: string) => ["replace_text", { path, old: "old", new: "new" }] as const;

interface Write {
  readonly files: Record<string, string>;
  readonly mode?: number;
  readonly earlier?: readonly [string, object];
  readonly call: readonly [string, Record<string, string>];
}

const WRITES: Record<string, Write> = {
  "one notebook": { files: { [NAME]: PLAIN }, call: replace(NAME) },
  "one that keeps its inode": { files: { [NAME]: PLAIN }, mode: 0o664, call: replace(NAME) },
  "a pair": { files: { [NAME]: PAIRED, "a.py": SCRIPT }, call: replace(NAME) },
  "a folder": { files: FOLDER, call: replace("d") },
  "a folder's undo": { files: FOLDER, earlier: replace("d"), call: ["undo_edit", { path: "d" }] },
  "an export of images": { files: { [NAME]: PLAIN }, call: ["export_notebook", { path: NAME, to: "plots/new" }] },
};

async function prepared({ files, mode, earlier }: Write): Promise<Sandbox> {
  const box = new Sandbox();
  box.env.TMPDIR = TEMPORARY;
  Deno.removeSync(TEMPORARY, { recursive: true });
  Deno.mkdirSync(TEMPORARY);
  useStateFolder(box.env.NB_EDIT_STATE_DIR!);
  for (const [name, text] of Object.entries(files)) box.write(text, name);
  if (mode) Deno.chmodSync(box.path(), mode);
  if (earlier) await box.call(...earlier);
  return box;
}

/** All but backups and hidden files, of which a failure to remove one leaves it to the next write. */
function contents(box: Sandbox): Record<string, string> {
  const names = (readdirSync(box.folder, { recursive: true }) as string[]).filter((name) =>
    !/(^|\/)\.|\.bak$/.test(name)
  );
  return Object.fromEntries(
    names.filter((name) => Deno.statSync(box.path(name)).isFile).map((name) => [name, box.read(name)]),
  );
}

async function outcomesOf(write: Write) {
  using box = await prepared(write);
  const before = contents(box);
  await box.call(...write.call);
  assert.notDeepEqual(contents(box), before);
  return { before, after: contents(box) };
}

for (const [name, write] of Object.entries(WRITES)) {
  testWith(["posix"], `${name} is all old or all new whichever operation fails, and the reply says which`, async () => {
    const random = seeded(19);
    const { before, after } = await outcomesOf(write);
    const seen = { refused: 0, written: 0 };
    for (let failing = 0;; failing++) {
      using box = await prepared(write);
      const message = random.pick(Object.values(SYSTEM_ERRORS));
      let count = 0;
      let failed = "";
      let reply;
      {
        using _fault = beforeEachOperation((operation) => {
          if (count++ !== failing) return;
          failed = operation;
          throw new Error(message);
        });
        reply = await box.call(...write.call).catch((error) => error);
      }
      if (!failed) break;
      const context = `${failed}: ${message}: ${reply.message ?? JSON.stringify(reply)}`;
      const isRefused = reply instanceof NbEditError;
      seen[isRefused ? "refused" : "written"]++;
      assert.deepEqual(contents(box), isRefused ? before : after, context);
      if (isRefused) {
        assert.match(reply.message, /Nothing was written|Cannot /, context);
        assert.notEqual(reply.code, "internal_error", context);
        await box.call(...write.call);
        assert.deepEqual(contents(box), after, context);
      }
      if (write.call[0] === "export_notebook") continue;
      await box.call("undo_edit", { path: write.call[1].path, redo: write.earlier !== undefined });
      assert.deepEqual(contents(box), before, context);
      if (write.mode) assert.equal(Deno.statSync(box.path()).mode! & 0o777, write.mode, context);
    }
    assert(seen.refused > 10 && seen.written > 2, JSON.stringify(seen));
  });
}

testWith(["posix"], "a command's exit code says whether the files are old or new", async () => {
  const random = seeded(20);
  const statuses = new Set();
  for (const write of [WRITES["one notebook"]!, WRITES["a pair"]!, WRITES["a folder"]!]) {
    const { before, after } = await outcomesOf(write);
    const faults = Array.from(
      { length: rounds(2, 40) },
      () => ({ matching: "^(?!removeSync)", after: random.below(200) }),
    );
    for (const fault of [{ matching: "^renameSync .*nb-edit-new" }, { matching: "^renameSync .*doing" }, ...faults]) {
      using box = await prepared(write);
      const program = programWith({ ...fault, message: SYSTEM_ERRORS.broken });
      const { status, stderr } = box.cli(["replace-text", write.call[1].path!, "old", "new"], "", program);
      assert.deepEqual([status, contents(box)], status === 0 ? [0, after] : [1, before], stderr);
      statuses.add(status);
    }
  }
  assert.equal(statuses.size, 2);
});
