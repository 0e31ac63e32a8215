/** `deno task test:distribution`: each way in which people get nb-edit, used as they would use it. */
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import config from "../../deno.json" with { type: "json" };
import { LineProcess } from "../support/line_process.ts";
import { ROOT } from "../support/places.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";
import { startEachEntry } from "../support/setup_entries.ts";
import { doFurtherJobs } from "./further_jobs.ts";
import { doMainJob, mergeWithGit, setUpGit, succeeds, workWithAndWithoutGit } from "./main_job.ts";

const MANUAL = Deno.readTextFileSync(join(ROOT, "docs", "clients.md"));
const DENO = Deno.execPath();

/** NB_EDIT_EXECUTABLE names a release build to try in place of the offline one. */
Deno.test("the standalone executable", async (t) => {
  using box = new Sandbox();
  const built = Deno.env.get("NB_EDIT_EXECUTABLE") ?? join(ROOT, "dist", "nb-edit-offline");
  const executable = join(box.home, Deno.build.os === "windows" ? "nb-edit.exe" : "nb-edit");
  Deno.copyFileSync(built, executable);
  await doMainJob(box, Deno.build.os === "windows" ? [executable] : ["env", "-i", `TMPDIR=${box.home}`, executable]);
  await doFurtherJobs(t, box, [executable]);
  await startEachEntry(box, [executable]);
  assert.equal(box.data(".mcp.json").mcpServers["notebook-edit"].command, executable);
  workWithAndWithoutGit(box, [executable]);
  setUpGit(box, [executable]);
  mergeWithGit(box);
});

Deno.test("compile writes an executable and a checksum that matches", () => {
  using box = new Sandbox();
  // Any binary will do as the runtime here: the result is not run.
  box.env.DENORT_BIN = DENO;
  succeeds(box, [DENO, "task", "--config", join(ROOT, "deno.json")], "compile");
  assert.match(
    succeeds(box, ["sh", "-c", 'cd "$0" && sha256sum --check SHA256SUMS', join(ROOT, "dist")]),
    /^nb-edit-.*: OK/,
  );
});

Deno.test("published to a registry, it runs by its jsr: name with the manual's flags, beside a project's own config", async (t) => {
  using box = new Sandbox();
  const registry = new LineProcess([
    DENO,
    "run",
    "-A",
    join(import.meta.dirname!, "registry.ts"),
    Deno.makeTempDirSync({ dir: box.home }),
  ]);
  try {
    box.env.JSR_URL = (await registry.nextLine())!;
    // Without the variable, the next command would go to the real registry.
    assert.match(box.env.JSR_URL, /^http:\/\/127\.0\.0\.1:\d+/);
    succeeds(
      box,
      [DENO],
      "publish",
      "--config",
      join(ROOT, "deno.json"),
      "--allow-dirty",
      "--no-provenance",
      "--token",
      "x",
    );
    box.env.DENO_DIR = join(box.home, "deno");
    // Or each download is reported in the test's output.
    succeeds(box, [DENO], "cache", "--no-config", `jsr:${config.name}`);
    const program = [DENO, ...MANUAL.match(/^deno (run .*jsr:\S+)/m)![1]!.split(" ")];
    for (const name of ["package.json", "deno.json"]) {
      box.write("{}", name);
      await doMainJob(box, program);
      assert.deepEqual(box.files(), [NAME, `${NAME}.bak`, name]);
      Deno.removeSync(box.path(name));
    }
    await doFurtherJobs(t, box, program);
    workWithAndWithoutGit(box, program);
    box.write("{}", "package.json");
    await startEachEntry(box, program);
    Deno.removeSync(box.path("package.json"));
    assert(box.read(".mcp.json").includes(`"jsr:${config.name}@${config.version}"`));

    box.write(
      `import { NotebookEditor } from "jsr:${config.name}/lib";
      console.log((await new NotebookEditor().listCells("gemini.ipynb"))[0].summary);`,
      "use.ts",
    );
    assert.equal(succeeds(box, [DENO], "run", "--check", "--allow-read", "use.ts"), "gemini\n");
  } finally {
    registry.child.kill();
    await registry.exited;
  }
});

Deno.test("installed from a git URL, it works after the clone is gone", async (t) => {
  using box = new Sandbox();
  const [clone, bin] = [join(box.home, "clone"), join(box.home, "it's here", "bin")];
  box.env.DENO_INSTALL_ROOT = dirname(bin);
  box.git("clone", pathToFileURL(ROOT).href, clone);
  succeeds(box, [DENO], "task", "--config", join(clone, "deno.json"), "install");
  Deno.removeSync(clone, { recursive: true });
  await doMainJob(box, [join(bin, "nb-edit")], [join(bin, "nb-edit-mcp")]);
  await doFurtherJobs(t, box, [join(bin, "nb-edit")]);
  await startEachEntry(box, [join(bin, "nb-edit")]);
  workWithAndWithoutGit(box, [join(bin, "nb-edit")]);
});
