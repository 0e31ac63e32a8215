/** What leans on more of the runtime than a plain edit does. */
import assert from "node:assert/strict";
import { Notary } from "../jupyter/support.ts";
import { connect } from "../support/mcp_client.ts";
import { IS_WINDOWS, PYTHON } from "../support/places.ts";
import type { Sandbox } from "../support/sandbox.ts";
import { NOTEBOOK, succeeds } from "./main_job.ts";

const FOLDER = "project";
const [FIRST, SECOND] = [`${FOLDER}/first.ipynb`, `${FOLDER}/second.ipynb`];

/** Each step starts from a git repository with two notebooks and no history, and removes it again. */
export async function doFurtherJobs(t: Deno.TestContext, box: Sandbox, program: string[]): Promise<void> {
  const run = (...words: string[]) => succeeds(box, program, ...words);
  const step = (name: string, job: () => unknown, ignore = false) =>
    t.step({
      name: ignore ? `${name} (skipped: needs a Python with nbformat, in NB_EDIT_PYTHON)` : name,
      ignore,
      async fn() {
        box.env.NB_EDIT_STATE_DIR = box.env.TMPDIR = Deno.makeTempDirSync({ dir: box.home });
        for (const path of [FIRST, SECOND]) box.write(NOTEBOOK, path);
        for (const words of [["init"], ["add", "."], ["commit", "-m", "first"]]) box.git("-C", FOLDER, ...words);
        try {
          await job();
        } finally {
          Deno.removeSync(box.path(FOLDER), { recursive: true });
        }
      },
    });

  await step("an edit keeps Jupyter's trust, and gives none", async () => {
    await using notary = new Notary(box);
    run("insert-cell", SECOND, "code", "unsigned = 1");
    await notary.tell("sign", FIRST);
    run("insert-cell", FIRST, "code", "by_command = 1");
    assert.equal(await notary.tell("trusted", FIRST), true);
    await using server = box.start([], program);
    for (const path of [FIRST, SECOND]) {
      assert(!(await server.callTool("insert_cell", { path, cell_type: "code", source: "by_server = 1" })).isError);
    }
    server.child.stdin!.end();
    await server.exited;
    assert.deepEqual([await notary.tell("trusted", FIRST), await notary.tell("trusted", SECOND)], [true, false]);
  }, PYTHON === undefined);

  await step("it compares with a commit, as text and as a page", () => {
    run("insert-cell", FIRST, "code", "since_commit = 1");
    run("insert-cell", FIRST, "markdown", "**Bold** and $x^2$");
    for (const path of [FIRST, FOLDER]) {
      assert.match(run("diff-notebook", path, "--rev", "HEAD", "--format", "text"), /since_commit = 1/);
    }
    const page = run("diff-notebook", FOLDER, "--rev", "HEAD", "--format", "html");
    for (const part of ["since_commit", "<strong>Bold</strong>", "<math"]) assert(page.includes(part), part);
  });

  await step("it writes a folder, checks it and takes the write back", async () => {
    await using mcp = await connect(box, [], program);
    const edits = [{ op: "insert_cell", cell_type: "code", source: "everywhere = 1", index: 0 }];
    await mcp.call("apply_edits", { path: FOLDER, edits });
    for (const path of [FIRST, SECOND]) assert.equal(box.sources(path)[0], "everywhere = 1");
    assert.equal((await mcp.json("list_cells", { path: FOLDER })).length, 2);
    assert.equal((await mcp.json("check_notebook", { path: FOLDER })).ok, true);
    await mcp.call("undo_edit", { path: FOLDER });
    for (const path of [FIRST, SECOND]) assert(box.read(path) === NOTEBOOK);
  });

  await step("it keeps the inode of a file that a group may write", () => {
    if (!IS_WINDOWS) Deno.chmodSync(box.path(FIRST), 0o664);
    Deno.linkSync(box.path(SECOND), box.path(`${FOLDER}/link`));
    const before = Deno.statSync(box.path(FIRST));
    for (const path of [FIRST, SECOND]) run("insert-cell", path, "code", "in_place = 1");
    const after = Deno.statSync(box.path(FIRST));
    if (!IS_WINDOWS) assert.deepEqual([after.ino, after.mode], [before.ino, before.mode]);
    for (const path of [FIRST, `${FOLDER}/link`]) assert.equal(box.sources(path).at(-1), "in_place = 1");
  });

  await step("it recovers an edit that was overwritten, and a deleted notebook", () => {
    run("insert-cell", FIRST, "code", "overwritten = 1");
    box.write(NOTEBOOK, FIRST);
    run("undo-edit", FIRST, "--recover");
    assert.equal(box.sources(FIRST).at(-1), "overwritten = 1");
    const recovered = box.read(FIRST);
    Deno.removeSync(box.path(FIRST));
    run("undo-edit", FIRST, "--recover");
    assert(box.read(FIRST) === recovered);
  });
}
