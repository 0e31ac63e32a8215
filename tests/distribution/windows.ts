/** The git install on Windows, for a user with a Chinese name and a space. Run `deno task bundle` first. */
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { PERMISSIONS } from "../../lib/setup/launch.ts";
import { LineProcess } from "../support/line_process.ts";
import { IS_WINDOWS, ROOT } from "../support/places.ts";
import { NAME, Sandbox } from "../support/sandbox.ts";
import { NOTEBOOK, succeeds } from "./main_job.ts";

/** The same place, through the share that Windows gives each drive. */
const asShare = (path: string) => path.replace(/^(\w):/, (_, drive) => `\\\\localhost\\${drive}$`);

Deno.test({ name: "installed for the user 张 三", ignore: !IS_WINDOWS }, async (t) => {
  using box = new Sandbox(NOTEBOOK);
  const user = join(box.home, "张 三 (R&D)");
  const deno = join(user, "deno.exe");
  Deno.mkdirSync(user);
  Deno.copyFileSync(Deno.execPath(), deno);
  box.env.DENO_INSTALL_ROOT = join(user, ".deno");
  succeeds(box, [deno], "run", "-A", join(ROOT, "lib", "release", "install.ts"));
  for (const name of Object.keys(box.env)) if (/^path$/i.test(name)) delete box.env[name];
  box.env.PATH = join(user, ".deno", "bin");

  /** A line as it is typed into cmd.exe. */
  const type = (line: string, variables = {}) =>
    spawnSync(Deno.env.get("COMSPEC")!, ["/d", "/c", line], {
      cwd: box.folder,
      env: { ...box.env, ...variables },
      encoding: "utf8",
      windowsVerbatimArguments: true,
    });
  const edit = (path: string, source: string, variables = {}) => {
    const { status, stderr } = type(`nb-edit edit-cell "${path}" "${source}" --index 0`, variables);
    assert.equal(status, 0, stderr);
    assert.equal(box.sources()[0], source);
  };

  await t.step("the command edits a notebook, and its exit codes pass through", () => {
    edit(NAME, "标题 & more!");
    assert.equal(type("nb-edit list-cells missing.ipynb").status, 1);
    assert.equal(type("nb-edit no-such-command").status, 2);
    assert.match(type("nb-edit-mcp --version").stdout, /^nb-edit \d/);
  });

  await t.step("it waits for a notebook that another program holds for a moment", async () => {
    // cmd.exe lets nobody else write the file that it redirects to.
    box.write('console.error("held"); setTimeout(() => {}, 2500);', "hold.js");
    const holder = spawn(Deno.env.get("COMSPEC")!, ["/d", "/c", `""${deno}" run hold.js >> ${NAME}"`], {
      cwd: box.folder,
      windowsVerbatimArguments: true,
    });
    const released = once(holder, "close");
    await once(holder.stderr, "data");
    try {
      assert.throws(() => Deno.openSync(box.path(), { write: true }), /os error 32/);
      edit(NAME, "held");
    } finally {
      await released;
    }
  });

  const share = asShare(box.folder);
  const chosen = { NB_EDIT_ALLOW_SHARES: "1" };
  const onShare = (name: string, fn: () => void | Promise<void>) => t.step({ name, ignore: !existsSync(share), fn });

  await onShare("a share is refused with the choice that opens it", () => {
    const before = box.read();
    for (
      const line of [
        `edit-cell "${share}\\${NAME}" x --index 0`,
        `list-cells "${share}\\${NAME}"`,
        `create-notebook "${share}\\new.ipynb"`,
        `search-cells "${share}" x`,
        `undo-edit "${share}\\${NAME}"`,
        `list-cells ${NAME} --root "${share}"`,
        `setup cursor --root "${share}"`,
      ]
    ) {
      const { status, stderr } = type(`nb-edit ${line}`);
      assert.equal(status, 1, line);
      assert.match(stderr, /network share.*NB_EDIT_ALLOW_SHARES=1.*\[share_not_allowed\]/, `${line}: ${stderr}`);
    }
    assert(box.read() === before);
  });

  await onShare("with that choice, the command edits there", () => edit(`${share}\\${NAME}`, "on a share", chosen));

  await onShare("setup writes the choice into the entry, and without it narrows the entry again", async () => {
    const entry = () => box.data(".mcp.json").mcpServers["notebook-edit"];
    assert.match(type(`nb-edit setup claude-code --root "${share}"`, chosen).stdout, /all of Deno's permissions/);
    {
      await using server = new LineProcess([entry().command, ...entry().args], { env: box.env });
      await server.callTool("edit_cell", { path: `${share}\\${NAME}`, index: 0, source: "by a server" });
      assert.equal(box.sources()[0], "by a server", server.stderr);
    }
    assert.equal(type("nb-edit setup claude-code").status, 0);
    assert.deepEqual(entry().args.filter((word: string) => /^--(allow|no-prompt)/.test(word)), PERMISSIONS);
  });
});
