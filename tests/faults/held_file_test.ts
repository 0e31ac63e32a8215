/** Files that another program holds, which stops others from using them on Windows alone. */
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { notebook } from "../support/fixtures.ts";
import { LineProcess } from "../support/line_process.ts";
import { IS_WINDOWS } from "../support/places.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

const BAK = NAME + ".bak";
const HOLDER = fileURLToPath(new URL("../support/hold_file.ts", import.meta.url));
/** What the holder still lets others do, as the flags of `CreateFile`. */
const SHARING = { nothing: 0, reading: 1, readingAndWriting: 3 };

function onWindows(name: string, fn: () => Promise<void>): void {
  Deno.test({ name: IS_WINDOWS ? name : `${name} (skipped: needs Windows)`, ignore: !IS_WINDOWS, fn });
}

async function hold(path: string, sharing: number): Promise<LineProcess> {
  const holder = new LineProcess([Deno.execPath(), "run", "-A", "--no-config", HOLDER, path, String(sharing)]);
  assert.equal(await holder.nextLine(), "held", holder.stderr);
  return holder;
}

onWindows("a notebook or a backup that is held for a moment is waited for", async () => {
  using box = new Sandbox(notebook(["start"]));
  await using server = box.start();
  await server.callTool("edit_cell", { path: NAME, index: 0, source: "warm" });
  const cases = [...Object.values(SHARING).map((sharing) => [NAME, sharing] as const), [BAK, SHARING.nothing] as const];
  for (const [name, sharing] of cases) {
    const [before, source] = [box.read(), `${name} ${sharing}`];
    let editing;
    {
      await using _holder = await hold(box.path(name), sharing);
      editing = server.callTool("edit_cell", { path: NAME, index: 0, source });
      assert.equal(await Promise.race([editing, sleep(400)]), undefined);
    }
    assert.doesNotMatch((await editing).content[0].text, /Cannot/);
    assert.deepEqual([box.sources(), box.read(BAK), box.files()], [[source], before, [NAME, BAK]]);
  }
});

onWindows("a notebook that stays held is refused for that cause, and nothing is left behind", async () => {
  for (const sharing of [SHARING.nothing, SHARING.readingAndWriting]) {
    using box = new Sandbox(notebook(["start"]));
    {
      await using _holder = await hold(box.path(), sharing);
      const { stderr } = box.cli(["edit-cell", NAME, "new", "--index", "0"]);
      assert.match(stderr, /another program has the file open/);
      assert.doesNotMatch(stderr, /\.\.|permission/);
    }
    assert.deepEqual([box.sources(), box.files()], [["start"], [NAME]]);
  }
});
