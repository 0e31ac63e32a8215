/** Git's long-running filter protocol, in which one process cleans every notebook of a git command. */
import { Buffer } from "node:buffer";
import { asRefusal, errorText } from "../../base/error.ts";
import { spell } from "../../base/words.ts";
import { CleanFilter, filterOptionsOf } from "../../tools/git_filter.ts";
import type { CommandLine } from "../argv.ts";
import { lines, notGit, payloads, readLines, readList, send } from "../git_packets.ts";
import { isOn } from "../global_flags.ts";
import { cliDialect } from "../names.ts";
import { printSafely } from "../terminal.ts";
import { CLEAN_FLAGS, cleanArgumentsOf } from "./clean_flags.ts";
import type { Command } from "./command.ts";

export const gitFilterCommand: Command = {
  name: "git-filter",
  usage: "nb-edit git-filter",
  flags: CLEAN_FLAGS,
  run: serveGitFilter,
};

/** Returns when git closes our input. */
async function serveGitFilter(words: CommandLine): Promise<void> {
  const filter = new CleanFilter({
    options: filterOptionsOf(cleanArgumentsOf(words)),
    history: !isOn(words, "no_history"),
    warn: (warning) => printSafely(Deno.stderr, `warning: nb-edit: ${spell(warning, cliDialect)}`),
  });
  const greeting = Deno.stdin.isTerminal() ? undefined : readLines();
  if (greeting?.[0] !== "git-filter-client" || !greeting.includes("version=2")) throw notGit();
  send(lines("git-filter-server", "version=2"));
  readLines();
  // Git refuses to check a file out unless a required filter smudges it too.
  send(lines("capability=clean", "capability=smudge"));
  try {
    for (let request = readLines(); request; request = readLines()) await answer(request, filter);
  } finally {
    await filter.close();
  }
}

async function answer(request: readonly string[], filter: CleanFilter): Promise<void> {
  const content = readList();
  if (!content) throw notGit();
  const path = request.find((line) => line.startsWith("pathname="))?.slice("pathname=".length) ?? "";
  let bytes: Uint8Array = Buffer.concat(content);
  try {
    // A smudge changes nothing. If it put outputs back, `git archive` would publish them.
    if (request.includes("command=clean")) bytes = await filter.clean(path, bytes);
  } catch (error) {
    printSafely(Deno.stderr, `error: nb-edit: ${path}: ${errorText(asRefusal(error), cliDialect)}`);
    return send(lines("status=error"));
  }
  // The empty list at the end leaves the status as it is.
  send(lines("status=success"), payloads(bytes), []);
}
