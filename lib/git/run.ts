/** The one file that starts git, which is the only program that nb-edit may start. */
import { Buffer } from "node:buffer";
import { NbEditError } from "../base/error.ts";

/** With these settings, a repository's config can neither start a file monitor nor make git go online. */
const SAFE_OPTIONS = ["-c", "core.fsmonitor=false", "-c", "protocol.allow=never"];

const ENVIRONMENT = {
  GIT_NO_LAZY_FETCH: "1",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_TERMINAL_PROMPT: "0",
  // Callers tell git's failures apart by their English words.
  LC_ALL: "C",
};

export interface GitOptions {
  /** Where git runs. */
  readonly folder: string;
  readonly stdin?: Uint8Array | string;
  /** Variables to set on top of those of this process. */
  readonly env?: Readonly<Record<string, string>>;
}

export interface GitResult {
  readonly code: number;
  readonly stdout: Uint8Array;
  readonly stderr: string;
}

/**
 * Runs git with no shell, and returns whatever its exit code. Callers use plumbing that runs no filter or hook, and put
 * `--end-of-options` or `--` before a user's text.
 *
 * @throws {NbEditError} `no_git`, if git or the permission to start it is missing.
 */
export async function runGit(args: readonly string[], options: GitOptions): Promise<GitResult> {
  const child = startGit(args, options, (command) => command.spawn());
  const [{ code, stdout, stderr }] = await Promise.all([child.output(), feed(child, options.stdin)]);
  return { code, stdout, stderr: new TextDecoder().decode(stderr).trim() };
}

/** The same, for a caller that cannot wait. Deno then gives git no input. */
export function runGitSync(args: readonly string[], folder: string): GitResult {
  const { code, stdout, stderr } = startGit(args, { folder }, (command) => command.outputSync());
  return { code, stdout, stderr: new TextDecoder().decode(stderr).trim() };
}

/** What git printed, without its last line end. Any exit code but 0 is `git_failed`. */
export async function gitText(args: readonly string[], options: GitOptions): Promise<string> {
  const result = await runGit(args, options);
  if (result.code !== 0) throw gitFailure(result, options.folder);
  return new TextDecoder().decode(result.stdout).replace(/\n$/, "");
}

/** A failure in git's own words, which usually say how to go on. */
export function gitFailure({ code, stderr }: Omit<GitResult, "stdout">, folder: string): NbEditError {
  return new NbEditError("git_failed", `Git failed in ${folder}: ${stderr || `exit code ${code}`}`);
}

/** A git that stays, and answers one question after another in fields that end with NUL, as `-z --stdin` has it. */
export class GitDialogue {
  readonly #folder: string;
  readonly #child: Deno.ChildProcess;
  readonly #questions: WritableStreamDefaultWriter<Uint8Array>;
  readonly #answers: ReadableStreamDefaultReader<Uint8Array>;
  /** It is read all along, since git would stop at a full pipe. */
  readonly #stderr: Promise<string>;

  constructor(args: readonly string[], { folder, env }: Omit<GitOptions, "stdin">) {
    this.#folder = folder;
    this.#child = startGit(args, { folder, stdin: "", env: { ...env, GIT_FLUSH: "1" } }, (command) => command.spawn());
    this.#questions = this.#child.stdin.getWriter();
    this.#answers = this.#child.stdout.getReader();
    this.#stderr = textOf(this.#child.stderr);
  }

  /** @throws {NbEditError} `git_failed`, if git ends before it has given that many fields. */
  async ask(question: string, fieldCount: number): Promise<string[]> {
    await unlessEnded(this.#questions.write(new TextEncoder().encode(`${question}\0`)));
    const decoder = new TextDecoder();
    let answer = "";
    while (answer.split("\0").length <= fieldCount) {
      const { value } = await this.#answers.read();
      if (!value) throw gitFailure({ ...await this.#child.status, stderr: await this.#stderr }, this.#folder);
      answer += decoder.decode(value, { stream: true });
    }
    return answer.split("\0", fieldCount);
  }

  async close(): Promise<void> {
    await unlessEnded(this.#questions.abort());
    await Promise.all([this.#answers.cancel(), this.#stderr, this.#child.status]);
  }
}

async function textOf(stream: ReadableStream<Uint8Array>): Promise<string> {
  return Buffer.concat(await Array.fromAsync(stream)).toString().trim();
}

function startGit<Started>(
  args: readonly string[],
  options: GitOptions,
  start: (command: Deno.Command) => Started,
  loaderVariables: readonly string[] = [],
): Started {
  const blanked = Object.fromEntries(loaderVariables.map((name) => [name, ""]));
  try {
    return start(
      new Deno.Command("git", {
        // Git changes the folder itself, so that a program named git in a user's folder is never the one that starts.
        args: ["-C", options.folder, ...SAFE_OPTIONS, ...args],
        env: { ...ENVIRONMENT, ...options.env, ...blanked },
        stdin: options.stdin === undefined ? "null" : "piped",
        stdout: "piped",
        stderr: "piped",
      }),
    );
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) {
      throw new NbEditError("no_git", "This needs git, which is not on the PATH. Install it, and start nb-edit again.");
    }
    if (!(error instanceof Deno.errors.NotCapable)) throw error;
    // Deno refuses to pass on variables such as LD_LIBRARY_PATH. We may not list the environment, but it names them.
    const named = error.message.match(/\b(?:DY)?LD_\w+/g);
    if (named && loaderVariables.length === 0) return startGit(args, options, start, named);
    throw new NbEditError(
      "no_git",
      "This needs git, which nb-edit has no permission to start. Run nb-edit setup again for your client or for git. " +
        "If you start deno yourself, give it --allow-run=git.",
    );
  }
}

async function feed(child: Deno.ChildProcess, stdin: GitOptions["stdin"]): Promise<void> {
  if (stdin === undefined) return;
  const writer = child.stdin.getWriter();
  const bytes = typeof stdin === "string" ? new TextEncoder().encode(stdin) : stdin;
  await unlessEnded(writer.write(bytes).then(() => writer.close()));
}

async function unlessEnded(writing: Promise<void>): Promise<void> {
  try {
    await writing;
  } catch (error) {
    // Git ended before it had read everything, and its exit code says why.
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}
