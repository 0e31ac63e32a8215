import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { realNotebook } from "../support/corpus.ts";
import { code, notebook } from "../support/fixtures.ts";
import { CORPUS, ROOT } from "../support/places.ts";
import { Sandbox } from "../support/sandbox.ts";

const PATIENCE_MS = 180_000;
const PACKAGES = join(ROOT, ".cache", "clients", "node_modules");

/** A user's git repository with a notebook in it, nb-edit installed, and an empty home for the client. */
export class Project extends Sandbox {
  readonly original = CORPUS ? realNotebook("jupyter-ansi-traceback-1.ipynb") : notebook([code("a")]);
  readonly userHome = join(this.home, "user");

  constructor() {
    const names = new Set(Deno.networkInterfaces().map(({ name }) => name));
    assert.deepEqual([...names], ["lo"], "The clients must have no network. Use deno task test:clients.");
    super();
    this.write(this.original);
    this.git("init");
    Deno.mkdirSync(this.userHome);
    this.env.DENO_INSTALL_ROOT = join(this.userHome, ".deno");
    const { status, stderr } = this.cli(["run", "-A", join(ROOT, "lib", "release", "install.ts")], "", [
      Deno.execPath(),
    ]);
    assert.equal(status, 0, stderr);
  }

  setup(...args: string[]) {
    const result = this.cli(["setup", ...args], "", [join(this.userHome, ".deno", "bin", "nb-edit")]);
    assert.equal(result.status, 0, result.stderr);
    return result;
  }

  /** A plugin starts the npm package through npx, which then finds it above the project and needs no registry. */
  providePackage(): void {
    Deno.symlinkSync(PACKAGES, join(this.home, "node_modules"));
  }

  writeAtHome(name: string, text: string): void {
    Deno.mkdirSync(dirname(join(this.userHome, name)), { recursive: true });
    Deno.writeTextFileSync(join(this.userHome, name), text);
  }

  /** Runs a client with nothing of this process's environment but the place of Node. Returns all that it printed. */
  async runClient(name: string, args: string[], variables: Record<string, string> = {}): Promise<string> {
    const node = this.cli(["-p", "process.execPath"], "", ["node"]).stdout.trim();
    const env = { HOME: this.userHome, PATH: `${dirname(node)}:/usr/bin:/bin`, ...variables };
    const client = join(PACKAGES, ".bin", name);
    const { stdout, stderr } = await new Deno.Command("env", {
      args: ["-i", ...Object.entries(env).map((pair) => pair.join("=")), client, ...args],
      cwd: this.folder,
      stdin: "null",
      signal: AbortSignal.timeout(PATIENCE_MS),
    }).output();
    return new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr);
  }
}
