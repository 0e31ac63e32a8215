/** Real merges and real notebooks, with nbformat, git and nbstripout as judges. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { decode, encode } from "../../lib/json/bytes.ts";
import { cleanFile } from "../../lib/notebook/edit/clean.ts";
import { forEach, Judge, realNotebooks } from "../support/corpus.ts";
import { testWith } from "../support/needs.ts";
import { PYTHON } from "../support/places.ts";
import { Sandbox } from "../support/sandbox.ts";
import { lostLines, merge, realMerges } from "./support.ts";

/** nbstripout stops at the first notebook that it cannot read. */
const NBSTRIPOUT_EACH = `
import gc, os, sys
from nbstripout import _nbstripout
for name in sys.argv[1:]:
    sys.argv = ["nbstripout", "--keep-id", "--dry-run", name]
    sys.stdin, sys.stdout = open(os.devnull), open(os.dup(1), "w")
    try:
        _nbstripout.main()
    except BaseException as error:
        if getattr(error, "code", 1):
            os.write(1, b"failed\\n")
    gc.collect()
`;

testWith(["merges", "nbformat"], "39 in 45 real merges are clean, and all are valid and whole", async () => {
  using box = new Sandbox();
  await using judge = new Judge();
  const merges = realMerges();
  let clean = 0;
  await forEach(merges, async ({ folder, base, ours, theirs }) => {
    const { text, reasons } = merge(base, ours, theirs);
    if (reasons.length === 0) clean++;
    assert.deepEqual(lostLines(base, [ours, theirs], text), []);
    box.write(text);
    const isValid = async (path: string) => await judge.tell("fault", path) === null;
    if (!await isValid(box.path())) {
      assert(!await isValid(`${folder}/ours.ipynb`) || !await isValid(`${folder}/theirs.ipynb`));
    }
  });
  assert(clean / merges.length >= 39 / 45, `${clean} of ${merges.length}`);
});

testWith(["merges", "git"], "both mends git's markers with no line lost, or points to the driver", async () => {
  let mended = 0;
  await forEach(realMerges(), async ({ folder, base, ours, theirs }) => {
    const { status, stdout } = spawnSync("git", ["merge-file", "-p", "ours.ipynb", "base.ipynb", "theirs.ipynb"], {
      cwd: folder,
      maxBuffer: Infinity,
    });
    if (status === 0) return;
    using box = new Sandbox(stdout, { backup: false, history: false });
    const refusal = await box.call("repair_notebook", { conflicts: "both" }).then(() => undefined, (error) => error);
    if (refusal) return assert.match(refusal.message, /nb-edit setup git/);
    assert.deepEqual(lostLines(base, [ours, theirs], box.read()), []);
    mended++;
  });
  assert(mended > 0);
});

testWith(["corpus", "nbstripout"], "after a clean, neither a second one nor nbstripout finds more to drop", () => {
  using box = new Sandbox();
  const names = [...realNotebooks(3), ...realNotebooks(4)].map(({ name, text }, at) => {
    const once = cleanFile(encode(text), {}).joined();
    assert(cleanFile(once, {}).equals(once), name);
    // nbstripout cannot read past a byte order mark.
    box.write(decode(once).replace(/^\ufeff/, ""), `${at}.ipynb`);
    return `${at}.ipynb`;
  });
  box.write(realNotebooks(4).find(({ text }) => text.includes('"output_type"'))!.text, "control.ipynb");
  const args = ["-c", NBSTRIPOUT_EACH, ...names, "control.ipynb"];
  const { stdout, stderr } = spawnSync(PYTHON!, args, { cwd: box.folder, encoding: "utf8" });
  const lines = stdout.trim().split("\n");
  assert.deepEqual(lines.filter((line) => line !== "failed"), ["Dry run: would have stripped control.ipynb"], stderr);
  assert(lines.length < names.length / 10, `nbstripout failed on ${lines.length - 1} of ${names.length}`);
});
