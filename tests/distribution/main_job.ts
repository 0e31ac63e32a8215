import assert from "node:assert/strict";
import { basename, join } from "node:path";
import config from "../../deno.json" with { type: "json" };
import { realNotebook } from "../support/corpus.ts";
import { markdown, notebook, ran } from "../support/fixtures.ts";
import { connect, editEveryWay } from "../support/mcp_client.ts";
import { CORPUS } from "../support/places.ts";
import { NAME, type Sandbox } from "../support/sandbox.ts";

export const NOTEBOOK = CORPUS ? realNotebook("jupyter-ansi-traceback-1.ipynb") : notebook([markdown("# T"), ran("a")]);

export function succeeds(box: Sandbox, program: string[], ...args: string[]): string {
  const { status, stdout, stderr } = box.cli(args, "", program);
  assert.equal(status, 0, stderr);
  return stdout;
}

/** Handshake, reads and edits over MCP; then their undo and a search on the command line. */
export async function doMainJob(box: Sandbox, program: string[], server = program): Promise<void> {
  box.write(NOTEBOOK);
  {
    await using mcp = await connect(box, [], server);
    await editEveryWay(mcp, box);
    await mcp.call("undo_edit");
  }
  succeeds(box, program, "undo-edit", NAME, "4");
  assert(box.read() === NOTEBOOK);
  assert(JSON.parse(succeeds(box, program, "search-cells", ".", "a")).total > 0);
  assert.equal(succeeds(box, program, "--version"), `nb-edit ${config.version}\n`);
  useEachParser(box, program);
}

/** The parsers of Python, YAML and TOML are loaded on demand, so a build can lack one and still start. */
function useEachParser(box: Sandbox, program: string[]): void {
  box.write(notebook([ran("df = 1"), ran("print(df)")]), "pair/b.ipynb");
  succeeds(box, program, "export-notebook", "pair/b.ipynb", "--to", "pair/b.py");
  box.write('formats = "ipynb,py:percent"', "pair/jupytext.toml");
  succeeds(box, program, "rename-symbol", "pair/b.ipynb", "df", "sales");
  assert.match(box.read("pair/b.py"), /^# ---\n.*print\(sales\)/s);
  Deno.removeSync(box.path("pair"), { recursive: true });
}

/** The program may start git. With only `others` on the PATH it still works, and says nothing until git is needed. */
export function workWithAndWithoutGit(box: Sandbox, program: string[], others: string[] = []): void {
  assert.match(box.cli(["setup", "git"], "", program).stderr, /is in no git repository/);
  const name = Object.keys(box.env).find((key) => key.toUpperCase() === "PATH")!;
  const [path, bin] = [box.env[name]!, Deno.makeTempDirSync({ dir: box.home })];
  for (const other of others) Deno.symlinkSync(other, join(bin, basename(other)));
  box.env[name] = bin;
  const { status, stderr } = box.cli(["list-cells", NAME], "", program);
  assert.deepEqual([status, stderr], [0, ""]);
  assert.match(box.cli(["setup", "git"], "", program).stderr, /^error: This needs git, which is not on the PATH/);
  box.env[name] = path;
}

export function setUpGit(box: Sandbox, program: string[]): void {
  box.git("init");
  succeeds(box, program, "setup", "git", "--clean");
}

/** Has git start the commands that {@link setUpGit} gave it. Line by line, these two edits would conflict. */
export function mergeWithGit(box: Sandbox): void {
  const commit = (...sources: string[]) => {
    box.write(notebook(sources.map((source) => ({ ...ran(source), id: source }))), "merged.ipynb");
    box.git("add", "merged.ipynb");
    box.git("commit", "-m", "edit");
  };
  commit("a");
  assert.deepEqual(JSON.parse(box.git("show", "HEAD:merged.ipynb")).cells[0].outputs, []);
  box.git("branch", "other");
  commit("a", "ours");
  box.git("checkout", "other");
  commit("a", "theirs");
  box.git("merge", "-", "-m", "merge");
  assert.deepEqual(box.sources("merged.ipynb").sort(), ["a", "ours", "theirs"]);
}
