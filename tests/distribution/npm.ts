/** The npm package, as someone uses it who has Node and no Deno. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { PERMISSIONS } from "../../lib/setup/launch.ts";
import { ROOT } from "../support/places.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";
import { startEntries, writeEntries } from "../support/setup_entries.ts";
import { doFurtherJobs } from "./further_jobs.ts";
import { doMainJob, mergeWithGit, NOTEBOOK, setUpGit, succeeds, workWithAndWithoutGit } from "./main_job.ts";

const PACKAGE = join(ROOT, "dist", "nb-edit.tgz");

/** Gives the sandbox a home and an npm cache of its own. The registry's settings stay this machine's. */
function withOnlyNode(box: Sandbox): void {
  const node = succeeds(box, ["node"], "-p", "process.execPath").trim();
  box.env.npm_config_userconfig = succeeds(box, ["npm"], "config", "get", "userconfig").trim();
  box.env.npm_config_cache = join(box.home, "npm-cache");
  box.env.HOME = join(box.home, "user");
  box.env.PATH = `${dirname(node)}:/usr/bin:/bin`;
  delete box.env.DENO_DIR;
  Deno.mkdirSync(box.env.HOME);
}

Deno.test("through npx it edits a notebook, and what setup wrote outlives npm's cache", async () => {
  using box = new Sandbox();
  withOnlyNode(box);
  box.write('{"type": "commonjs"}', "package.json");
  const npx = ["npx", "--yes", `file:${PACKAGE}`];
  await doMainJob(box, npx);
  assert.deepEqual(box.files(), [NAME, `${NAME}.bak`, "package.json"]);

  writeEntries(box, npx);
  setUpGit(box, npx);
  const printed = JSON.parse(succeeds(box, npx, "setup", "claude-desktop", "--print")).mcpServers["notebook-edit"];
  Deno.removeSync(box.env.npm_config_cache!, { recursive: true });
  await startEntries(box);
  mergeWithGit(box);
  assert.match(succeeds(box, [printed.command, ...printed.args], "--version"), /^nb-edit \d/);
});

Deno.test("installed by npm, with no install scripts", async (t) => {
  using box = new Sandbox(NOTEBOOK);
  withOnlyNode(box);
  const prefix = join(box.home, "张 三");
  succeeds(box, ["npm"], "install", "--global", "--ignore-scripts", "--prefix", prefix, PACKAGE);
  const program = [join(prefix, "bin", "nb-edit")];

  await t.step("both commands work", () => doMainJob(box, program, [join(prefix, "bin", "nb-edit-mcp")]));
  await doFurtherJobs(t, box, program);
  await t.step("it works with git and without", () => {
    workWithAndWithoutGit(box, program, [succeeds(box, ["node"], "-p", "process.execPath").trim()]);
  });

  await t.step("the MCP registry's entry names this package, and its arguments start a server", async () => {
    const read = (...path: string[]) => JSON.parse(Deno.readTextFileSync(join(...path)));
    const entry = read(ROOT, "dist", "server.json");
    const [{ identifier, version, packageArguments }] = entry.packages;
    const installed = read(prefix, "lib", "node_modules", identifier, "package.json");
    assert.deepEqual([entry.name, entry.version, version], [installed.mcpName, installed.version, installed.version]);
    // The limits of the registry's schema.
    assert.match(entry.name, /^[a-zA-Z0-9.-]+\/[\w.-]+$/);
    assert(entry.description.length <= 100);
    const words = packageArguments.map(({ name, value = box.folder }: Record<string, string>) => `${name}=${value}`);
    await using server = box.start(words, program);
    assert(!(await server.callTool("list_cells", { path: NAME })).isError);
  });

  await t.step("stdin and exit codes pass through", () => {
    assert.equal(box.cli(["edit-cell", NAME, "-", "--index", "0"], "from stdin", program).status, 0);
    assert.equal(box.sources()[0], "from stdin");
    assert.equal(box.cli(["list-cells", "missing.ipynb"], "", program).status, 1);
    assert.equal(box.cli(["no-such-command"], "", program).status, 2);
  });

  /** A server that has answered, and the process id of the Deno in which it runs. */
  async function startServer() {
    const server = box.start([], program);
    assert(await server.ask('{"jsonrpc":"2.0","id":0,"method":"tools/list"}'), server.stderr);
    return { server, deno: Number(succeeds(box, ["pgrep"], "-P", String(server.child.pid))) };
  }

  await t.step("Deno has the usual permissions, whatever is chosen for Windows", async () => {
    box.env.NB_EDIT_ALLOW_SHARES = "1";
    const { server, deno } = await startServer();
    await using _ = server;
    const words = Deno.readTextFileSync(`/proc/${deno}/cmdline`).split("\0");
    assert.deepEqual(words.filter((word) => /^--(allow|no-prompt)/.test(word)), PERMISSIONS);
  });

  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) {
    await t.step(`${signal} ends Deno, and then the launcher in the same way`, async () => {
      const { server, deno } = await startServer();
      await using _ = server;
      const exit = once(server.child, "exit");
      Deno.kill(server.child.pid!, signal);
      assert.deepEqual(await exit, [null, signal]);
      assert(!existsSync(`/proc/${deno}`));
    });
  }
});
