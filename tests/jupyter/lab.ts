/** nb-edit beside a real JupyterLab, through the API that its page uses. `deno task test:jupyterlab` runs this. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { display, notebook, ran } from "../support/fixtures.ts";
import { connect } from "../support/mcp_client.ts";
import { ROOT } from "../support/places.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";

const BIN = join(ROOT, ".cache", "jupyterlab", "bin");

async function startLab(box: Sandbox) {
  // With only a home folder set, both programs must find Jupyter's usual folders by themselves.
  for (const name of Object.keys(box.env)) if (/^(JUPYTER|XDG|IPYTHON)/.test(name)) delete box.env[name];
  box.env.DENO_DIR ??= join(box.env.HOME!, Deno.build.os === "darwin" ? "Library/Caches" : ".cache", "deno");
  box.env.HOME = box.home;
  const token = crypto.randomUUID();
  const flags = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--LabApp.extension_manager=readonly"];
  const env = { ...box.env, JUPYTER_TOKEN: token, PATH: `${BIN}:${box.env.PATH}` };
  const child = spawn(join(BIN, "jupyter-lab"), flags, { cwd: box.folder, env, stdio: ["ignore", "ignore", "pipe"] });
  const ended = once(child, "close");
  let log = "";
  child.stderr.on("data", (chunk) => log += chunk);
  const address = () => /http:\/\/127\.0\.0\.1:[1-9]\d*/.exec(log)?.[0];
  while (!address() && child.exitCode === null) await setTimeout(200);
  assert(address(), log);
  return {
    async api(method: string, path: string, body?: object) {
      const headers = { Authorization: `token ${token}` };
      const response = await fetch(`${address()}/api/${path}`, { method, headers, body: JSON.stringify(body) });
      const text = await response.text();
      assert(response.ok, text);
      return text && JSON.parse(text);
    },
    async [Symbol.asyncDispose]() {
      child.kill();
      await ended;
    },
  };
}

Deno.test("beside JupyterLab, an edit keeps trust and says that the notebook is open", async () => {
  using box = new Sandbox(notebook([ran("plot()", display({ "text/html": "<script>draw()</script>" })), "x = 1"]));
  await using lab = await startLab(box);
  await using mcp = await connect(box, ["--format", "text"]);
  const isTrusted = async () => (await lab.api("GET", `contents/${NAME}`)).content.cells[0].metadata.trusted;
  const edit = async (edit: object) => {
    const reply = await mcp.text("apply_edits", { edits: [edit] });
    await setTimeout(1000);
    return reply;
  };
  const setX = (value: number) => edit({ op: "edit_cell", index: 1, source: `x = ${value}` });

  assert.doesNotMatch(await setX(2), /Jupyter/);
  assert.equal(await isTrusted(), false);
  await lab.api("POST", `contents/${NAME}/trust`);

  const open = { path: NAME, name: NAME, type: "notebook", kernel: { name: "python3" } };
  const session = await lab.api("POST", "sessions", open);
  assert.match(await setX(3), /seems to be open in Jupyter/);
  assert.equal(await isTrusted(), true);
  assert.doesNotMatch(await setX(4), /Jupyter/);
  assert.equal(await isTrusted(), true);

  await edit({ op: "replace_text", old: "draw", new: "steal", outputs: true });
  assert.equal(await isTrusted(), false);

  await lab.api("DELETE", `sessions/${session.id}`);
  Deno.removeSync(join(box.env.NB_EDIT_STATE_DIR!, "open_in_jupyter"), { recursive: true });
  assert.doesNotMatch(await setX(5), /Jupyter/);
});
