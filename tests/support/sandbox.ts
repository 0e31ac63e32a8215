// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { dirname, join } from "node:path";
import { MODEL_MEDIUM } from "../../lib/mcp/content.ts";
import { PERMISSIONS, runFlags } from "../../lib/setup/launch.ts";
import { whileBusy } from "../../lib/store/busy.ts";
import { Runner, type Settings } from "../../lib/tools/runner.ts";
import { TOOLS } from "../../lib/tools/table.ts";
import { sourceOf } from "./fixtures.ts";
import { LineProcess } from "./line_process.ts";
import { ROOT } from "./places.ts";

// No process that a test starts may reach the user's state folder.
Deno.env.set("NB_EDIT_STATE_DIR", join(ROOT, ".cache", "test-state"));

const readVariable = Deno.env.get.bind(Deno.env);

/** For the calls in this process. Test files share one environment, so each answers for the variable by itself. */
export function useStateFolder(folder: string): void {
  Deno.env.get = (name) => name === "NB_EDIT_STATE_DIR" ? folder : readVariable(name);
}

const ownState = Deno.realPathSync(Deno.makeTempDirSync());
useStateFolder(ownState);
addEventListener("unload", () => Deno.removeSync(ownState, { recursive: true }));
// No test reaches the user's Jupyter either.
for (const name of ["JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"]) Deno.env.set(name, join(ROOT, ".cache", "no-jupyter"));

/** The program from its source, with the permissions that it is shipped with. */
export const PROGRAM = [Deno.execPath(), ...runFlags(PERMISSIONS, join(ROOT, "deno.json")), join(ROOT, "main.ts")];

export const NAME = "a.ipynb";

export const revOf = (content: string | Uint8Array) => createHash("sha256").update(content).digest("hex").slice(0, 12);

/** A temporary folder with a notebook in it, and the ways to run nb-edit there. The path defaults to that notebook. */
export class Sandbox {
  readonly home = Deno.realPathSync(Deno.makeTempDirSync());
  readonly folder = join(this.home, "work");
  /** For subprocesses. */
  readonly env: Record<string, string> = {
    ...Deno.env.toObject(),
    NB_EDIT_STATE_DIR: join(this.home, "state"),
    NO_COLOR: "",
  };
  readonly #runner: Runner;

  constructor(content?: string | Uint8Array, settings: Partial<Settings> = {}) {
    Deno.mkdirSync(this.folder);
    if (content !== undefined) this.write(content);
    this.#runner = new Runner({ roots: [this.folder], readOnly: false, history: true, ...settings });
  }

  path(name = NAME): string {
    return join(this.folder, name);
  }

  write(content: string | Uint8Array, name = NAME): void {
    Deno.mkdirSync(dirname(this.path(name)), { recursive: true });
    Deno.writeFileSync(this.path(name), typeof content === "string" ? new TextEncoder().encode(content) : content);
  }

  /** With its byte order mark, if it has one. */
  read(name = NAME): string {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(this.path(name)));
  }

  data(name = NAME): any {
    return JSON.parse(this.read(name).replace(/^\ufeff/, ""));
  }

  sources(name = NAME): string[] {
    return this.data(name).cells.map(sourceOf);
  }

  files(): string[] {
    return Array.from(Deno.readDirSync(this.folder), ({ name }) => name).sort();
  }

  /** A tool's result, within the bounds that a model gets. */
  run(name: string, args: object = {}, medium?: typeof MODEL_MEDIUM) {
    return this.#runner.call(TOOLS.find((tool) => tool.name === name)!, { path: NAME, ...args }, {
      isBounded: true,
      medium,
    });
  }

  async call(name: string, args: object = {}): Promise<any> {
    return JSON.parse(JSON.stringify((await this.run(name, args)).content));
  }

  async text(name: string, args: object = {}): Promise<string> {
    return (await this.run(name, args, MODEL_MEDIUM)).content as string;
  }

  /** Asserts that the call fails in this way, and that it changes no file. */
  async refuses(name: string, args: object, code: string, message = /./): Promise<void> {
    const state = () => this.files().map((file) => [file, Deno.lstatSync(this.path(file)).isFile && this.read(file)]);
    const before = state();
    await assert.rejects(this.call(name, args), { code, message });
    assert.deepEqual(state(), before);
  }

  cli(args: string[], input: string | Uint8Array = "", program = PROGRAM) {
    const { status, stdout, stderr } = spawnSync(program[0]!, [...program.slice(1), ...args], {
      cwd: this.folder,
      env: this.env,
      input,
      encoding: "utf8",
      maxBuffer: Infinity,
    });
    return { status, stdout, stderr };
  }

  /** The reply of a command that must succeed. */
  cliJson(...args: string[]): any {
    const { status, stdout, stderr } = this.cli(args);
    assert.equal(status, 0, stderr);
    return JSON.parse(stdout);
  }

  start(args: string[] = [], program = PROGRAM): LineProcess {
    return new LineProcess([...program, ...args], { cwd: this.folder, env: this.env });
  }

  git(...args: string[]): string {
    const config = ["user.name=test", "user.email=test@example.invalid", "core.autocrlf=false", "commit.gpgsign=false"];
    const words = [...config.flatMap((setting) => ["-c", setting]), ...args];
    return spawnSync("git", words, { cwd: this.folder, env: this.env, encoding: "utf8" }).stdout;
  }

  [Symbol.dispose](): void {
    whileBusy(() => Deno.removeSync(this.home, { recursive: true }));
  }
}
