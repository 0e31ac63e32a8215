/** A write keeps who may read and write a notebook, and what is made from it is no more open. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { programWith } from "../support/disk_fault.ts";
import { display, markdown, notebook, PNG, ran } from "../support/fixtures.ts";
import { LineProcess } from "../support/line_process.ts";
import { testWith } from "../support/needs.ts";
import { accessOf, nbEditAs } from "../support/other_users.ts";
import { rounds, seeded } from "../support/random.ts";
import { NAME, PROGRAM, Sandbox } from "../support/sandbox.ts";

const TEAM = 5000;
const OWNER = { uid: 5001, groups: [5001, TEAM] };
const MATE = { uid: 5002, groups: [5002, TEAM] };
const GUEST = { uid: 5003, groups: [5003] };
/** Shares only the mate's own group. */
const NEIGHBOUR = { uid: 5004, groups: [5002] };
const EVERYONE = [OWNER, MATE, GUEST, NEIGHBOUR];
const [OLD, NEW] = [notebook(["old"]), notebook(["new"])];
const EDIT = ["edit-cell", NAME, "new", "--index", "0"];
const BAK = NAME + ".bak";

const setAcl = (...args: string[]) => execFileSync("setfacl", args);
/** The entries that name someone, and grant them anything. */
const aclOf = (path: string) => execFileSync("getfacl", ["-np", path], { encoding: "utf8" }).match(/^user:\d+:...$/gm);

function shared(mode: number, text = OLD): Sandbox {
  const box = new Sandbox(text);
  Deno.chmodSync(box.folder, 0o777);
  Deno.chownSync(box.path(), OWNER.uid, TEAM);
  Deno.chmodSync(box.path(), mode);
  return box;
}

testWith(["root", "acl"], "whoever writes, everyone has the access that they had, and no more to the backup", () => {
  const cases: [typeof OWNER, number, (box: Sandbox) => unknown][] = [
    [MATE, 0o660, () => {}],
    [OWNER, 0o600, (box) => setAcl("-m", `u:${GUEST.uid}:rw`, box.path())],
    [GUEST, 0o600, (box) => setAcl("-m", `u:${GUEST.uid}:rw`, box.path())],
    [OWNER, 0o640, (box) => setAcl("-d", "-m", `u:${GUEST.uid}:rw`, box.folder)],
    [OWNER, 0o600, (box) => setAcl("-d", "-m", `u:${GUEST.uid}:rw`, box.folder)],
    [OWNER, 0o604, (box) => Deno.chownSync(box.path(), OWNER.uid, GUEST.groups[0]!)],
  ];
  for (const [writer, mode, prepare] of cases) {
    using box = shared(mode);
    prepare(box);
    const access = (name: string) => EVERYONE.map((user) => accessOf(box, user, name));
    const [before, acl] = [access(NAME), aclOf(box.path())];
    const { status, stderr } = nbEditAs(box, writer, ...EDIT);
    assert.equal(status, 0, stderr);
    assert.deepEqual([box.read(), box.read(BAK), box.files()], [NEW, OLD, [NAME, BAK]]);
    assert.deepEqual([access(NAME), aclOf(box.path())], [before, acl], `${prepare}`);
    assert(access(BAK).every((rights, at) => !rights.includes("r") || before[at]!.includes("r")), `${prepare}`);
  }
});

testWith(["root", "acl"], "in a sticky folder, another's notebook is refused and nothing is left behind", () => {
  using box = shared(0o666);
  Deno.chmodSync(box.folder, 0o1777);
  assert.match(nbEditAs(box, MATE, ...EDIT).stderr, /permission_denied/);
  assert.deepEqual([box.read(), box.files()], [OLD, [NAME]]);
});

Deno.test("a notebook's other names get the new content, through an undo too", async () => {
  using box = new Sandbox(OLD);
  Deno.linkSync(box.path(), box.path("twin.ipynb"));
  await box.call("edit_cell", { index: 0, source: "new" });
  assert.deepEqual([box.read("twin.ipynb"), box.files()], [NEW, [NAME, BAK, "twin.ipynb"]]);
  await box.call("undo_edit");
  assert.equal(box.read("twin.ipynb"), OLD);
});

testWith(
  ["root", "acl"],
  "a script, an image, a copy and a recovered notebook are no more open than the notebook",
  () => {
    const metadata = { jupytext: { formats: "ipynb,py:percent" } };
    using box = shared(0o640, notebook([ran("plot()", display({ "image/png": PNG }))], { metadata }));
    setAcl("-d", "-m", `u:${GUEST.uid}:r`, box.folder);
    const run = (...args: string[]) => assert.equal(nbEditAs(box, MATE, ...args).status, 0);
    run("export-notebook", NAME, "out.py");
    run("export-notebook", NAME, "plots");
    run("read-output", NAME, "--index", "0", "--save", "plots");
    run("create-notebook", "copy.ipynb", "--from-path", NAME);
    Deno.chmodSync(box.path(), 0o660);
    run("repair-notebook", NAME, "--pair", "notebook");
    run("delete-outputs", NAME);
    Deno.removeSync(box.path());
    run("undo-edit", NAME, "--recover");
    const made = (readdirSync(box.folder, { recursive: true }) as string[]).filter((name) => name !== "plots");
    assert.equal(made.length, 6);
    for (const name of made) {
      assert.deepEqual([GUEST, NEIGHBOUR].map((user) => accessOf(box, user, name)), [
        "--",
        "--",
      ], name);
    }
  },
);

testWith(
  ["posix"],
  "a kill at any step of the write that keeps the inode leaves a whole version, and the next call ends it",
  async () => {
    const random = seeded(4);
    const first = notebook(["old", "x".repeat(600_000)]);
    const lookups = "^(?!l?statSync|realPath|read)";
    const moments = [{ matching: "^renameSync .*nb-edit-old" }, { matching: "^truncateSync" }]
      .concat(Array.from({ length: rounds(5, 100) }, () => ({ matching: lookups, after: random.below(50) })));
    for (const moment of moments) {
      using box = new Sandbox(first);
      Deno.chmodSync(box.path(), 0o660);
      Deno.linkSync(box.path(), box.path("twin.ipynb"));
      box.cli(["edit-cell", NAME, "longer and new", "--index", "0"], "", programWith(moment));
      const left = box.read();
      assert([first, first.replace("old", "longer and new")].includes(left), JSON.stringify(moment));
      assert.equal(Deno.statSync(box.path()).mode! & 0o117, 0);
      await box.call("list_cells");
      assert(box.read() === left && box.read("twin.ipynb") === left, JSON.stringify(moment));
      assert.equal(Deno.statSync(box.path()).mode! & 0o777, 0o660);
    }
  },
);

testWith(["posix"], "after a kill and then a save, the save wins, and has the old inode", async () => {
  const saved = notebook(["saved"]);
  for (const isByRename of [false, true]) {
    using box = new Sandbox(OLD);
    Deno.chmodSync(box.path(), 0o660);
    const { ino } = Deno.statSync(box.path());
    box.cli(EDIT, "", programWith({ matching: "^truncateSync" }));
    box.write(saved, isByRename ? "saving" : NAME);
    if (isByRename) Deno.renameSync(box.path("saving"), box.path());
    await box.call("list_cells");
    assert.deepEqual([box.read(), Deno.statSync(box.path()).ino, box.files()], [saved, ino, [NAME, BAK]]);
  }
});

testWith(["root", "acl"], "hidden files that another user has planted get none of a private notebook", () => {
  using box = shared(0o600);
  box.write("", "theirs");
  Deno.linkSync(box.path("theirs"), box.path(`.${NAME}.nb-edit-old`));
  box.write(String(Deno.statSync(box.path("theirs")).ino), `.${NAME}.nb-edit-inode`);
  for (const name of ["theirs", `.${NAME}.nb-edit-inode`]) Deno.chownSync(box.path(name), GUEST.uid, null);
  Deno.chmodSync(box.path("theirs"), 0o666);
  assert.equal(nbEditAs(box, OWNER, ...EDIT).status, 0);
  assert.deepEqual([box.read("theirs"), accessOf(box, GUEST, NAME)], ["", "--"]);
});

Deno.test("a server without roots reaches notebooks and their pairs anywhere, and other files only below its folder", async () => {
  using box = new Sandbox();
  const metadata = { jupytext: { formats: "ipynb,py:percent" } };
  const [far, farImage, farScript] = [NAME, "dot.svg", "out.py"].map((name) => join(box.home, "far", name)) as [
    string,
    string,
    string,
  ];
  Deno.mkdirSync(dirname(far));
  Deno.writeTextFileSync(far, notebook([markdown("old")], { metadata }));
  for (const path of [farImage, box.path("dot.svg")]) {
    Deno.writeTextFileSync(path, '<svg xmlns="http://www.w3.org/2000/svg"/>');
  }
  for (const isHome of [false, true]) {
    const env = { ...box.env, ...isHome && { HOME: box.folder, USERPROFILE: box.folder, DENO_DIR: denoFolder() } };
    await using server = new LineProcess(PROGRAM, { cwd: box.folder, env });
    const codeOf = async (tool: string, args: object) => {
      const { isError, content } = await server.callTool(tool, { path: far, ...args });
      return isError ? /\[(\w+)\]/.exec(content[0].text)![1] : "done";
    };
    assert.deepEqual([
      await codeOf("repair_notebook", { pair: "notebook" }),
      await codeOf("attach_file", { index: 0, file: farImage }),
      await codeOf("export_notebook", { to: farScript }),
      await codeOf("create_notebook", { path: "b.ipynb", from_path: far.replace(".ipynb", ".py") }),
    ], ["done", "outside_root", "outside_root", "outside_root"]);
    assert.deepEqual([
      await codeOf("attach_file", { index: 0, file: "dot.svg" }),
      await codeOf("export_notebook", { to: `out-${isHome}.py` }),
    ], Array(2).fill(isHome ? "outside_root" : "done"));
  }
  assert.equal(box.cli(["export-notebook", far, farScript]).status, 0);
});

function denoFolder(): string {
  return JSON.parse(execFileSync(Deno.execPath(), ["info", "--json"], { encoding: "utf8" })).denoDir;
}
