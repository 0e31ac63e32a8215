/** Real git, with the drivers that `setup git` configures, in folders with spaces in their names. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join, resolve } from "node:path";
import { notebook, ran, stream } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { PROGRAM, Sandbox } from "../support/sandbox.ts";
import { shownCell } from "./support.ts";

export const FILE = "my notes/an analysis.ipynb";
export const NEEDS = ["git", "posix"] as ["git", "posix"];

export const version = (first: string, second: string, output = "old") =>
  notebook([ran(first, stream(output)), ran(second, stream(output))]);

export class Repository {
  constructor(readonly box: Sandbox, readonly name = "my repo") {}

  static create(box: Sandbox, name?: string, ...flags: string[]) {
    const repository = new Repository(box, name);
    Deno.mkdirSync(repository.path(""));
    repository.git("init", "-b", "main", ...flags);
    return repository;
  }

  path = (file: string) => this.box.path(join(this.name, file));
  read = (file = FILE) => this.box.read(join(this.name, file));
  write = (text: string, file = FILE) => this.box.write(text, join(this.name, file));
  shown = () => JSON.parse(this.read()).cells.map(shownCell);
  /** A file of git's own, wherever this kind of repository has it. */
  gitPath = (name: string) => resolve(this.path(""), this.git("rev-parse", "--git-path", name).trim());
  staged = (file = FILE) => this.git("cat-file", "blob", `:${file}`);

  run(...words: string[]) {
    const env = { ...this.box.env, GIT_CONFIG_GLOBAL: join(this.box.home, "gitconfig"), GIT_EDITOR: "true" };
    return spawnSync(words[0]!, words.slice(1), { cwd: this.path(""), env, encoding: "utf8", maxBuffer: Infinity });
  }

  tryGit(...args: string[]) {
    const config = ["user.name=test", "user.email=test@example.invalid", "protocol.file.allow=always"];
    return this.run("git", ...config.flatMap((setting) => ["-c", setting]), ...args);
  }

  git(...args: string[]): string {
    const { status, stdout, stderr } = this.tryGit(...args);
    assert.equal(status, 0, stdout + stderr);
    return stdout;
  }

  tryCli = (...args: string[]) => this.run(...PROGRAM, ...args);

  /** All that a command printed. */
  cli(...args: string[]): string {
    const { status, stdout, stderr } = this.tryCli(...args);
    assert.equal(status, 0, stdout + stderr);
    return stdout + stderr;
  }

  setup = (...flags: string[]) => this.cli("setup", "git", ...flags);

  commit(text: string, file = FILE) {
    this.write(text, file);
    this.git("add", ".");
    this.git("commit", "-m", "change");
  }

  /** Ends on `main`, with theirs on the branch `other`. Without a base, both add the file. */
  diverge(base: string | undefined, ours: string, theirs: string) {
    this.commit(base ?? "", base === undefined ? "README" : FILE);
    this.git("checkout", "-b", "other");
    this.commit(theirs);
    this.git("checkout", "main");
    this.commit(ours);
  }
}

/** Each gives a work tree that is on `main`. */
const PLACES: Record<string, (box: Sandbox) => Repository> = {
  "a repository": (box) => Repository.create(box),
  "a linked worktree"(box) {
    const first = Repository.create(box, "first", "-b", "first");
    first.commit("", "LICENSE");
    first.git("worktree", "add", "-b", "main", "../a worktree");
    return new Repository(box, "a worktree");
  },
  "a submodule"(box) {
    const origin = Repository.create(box, "origin");
    origin.commit("", "LICENSE");
    Repository.create(box, "outer").git("submodule", "add", origin.path(""), "a module");
    return new Repository(box, "outer/a module");
  },
};

/** One test for each kind of work tree. */
export function testEverywhere(name: string, test: (repository: Repository) => unknown): void {
  for (const [place, make] of Object.entries(PLACES)) {
    testWith(NEEDS, `in ${place}, ${name}`, async () => {
      using box = new Sandbox();
      await test(make(box));
    });
  }
}
