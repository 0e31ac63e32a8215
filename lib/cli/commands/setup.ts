import { badArgument } from "../../base/error.ts";
import type { Choices } from "../../setup/entry.ts";
import { GIT_HELP, setupGit } from "../../setup/git.ts";
import { setup, SETUP_HELP, type SetupResult } from "../../setup/setup.ts";
import { filterOptionsOf } from "../../tools/git_filter.ts";
import { type CommandLine, isKnownFlag, parseWords } from "../argv.ts";
import { GLOBAL_KINDS, isOn, optionsOf } from "../global_flags.ts";
import { flagName } from "../names.ts";
import { printSafely } from "../terminal.ts";
import { CLEAN_FLAGS, cleanArgumentsOf, cleanFlagsIn } from "./clean_flags.ts";
import type { Command } from "./command.ts";

const NOT_PASSED_ON = ["root", "help", "version"];

export const setupCommand: Command = {
  name: "setup",
  usage: "nb-edit setup CLIENT|skill|git [FLAGS]",
  summary: "Connect an editor or agent, write a SKILL.md, or have git diff and merge by cell.",
  flags: new Map([["print", "switch"], ["clean", "switch"], ["remove", "switch"], ...CLEAN_FLAGS]),
  help: ({ positionals }) => positionals[0] === "git" ? GIT_HELP : SETUP_HELP,
  async run(words) {
    const { entry, message } = await runSetup(words);
    // An entry stands alone on stdout, so that it can be piped.
    if (entry !== undefined) printSafely(Deno.stdout, entry);
    printSafely(entry === undefined ? Deno.stdout : Deno.stderr, message);
  },
};

function runSetup(words: CommandLine): Promise<SetupResult> {
  if (words.positionals.length > 1) throw badArgument("setup takes one client at a time.");
  const [client] = words.positionals;
  const { roots, readOnly } = optionsOf(words);
  const [print, clean, remove] = [isOn(words, "print"), isOn(words, "clean"), isOn(words, "remove")];
  const cleanFlags = cleanFlagsIn(words);
  if (cleanFlags.length > 0 && !clean) throw badArgument(`${cleanFlags[0]} belongs to: nb-edit setup git --clean`);
  // A wrong option must fail now, and not at the next git add.
  filterOptionsOf(cleanArgumentsOf(words));
  if (isOn(words, "no_history")) cleanFlags.push(flagName("no_history"));
  if (client === "git") return setupGit({ print, clean, cleanFlags, remove, roots, readOnly });
  if (clean || remove) throw badArgument("--clean and --remove belong to: nb-edit setup git");
  return setup({ client, print, ...choicesOf(words), choicesIn });
}

function choicesOf(words: CommandLine): Choices {
  const flags = new Map<string, string | undefined>();
  for (const [name, kind] of GLOBAL_KINDS) {
    if (NOT_PASSED_ON.includes(name) || !words.flags.has(name)) continue;
    if (kind !== "switch") flags.set(flagName(name), words.flags.get(name)![0]);
    else if (isOn(words, name)) flags.set(flagName(name), undefined);
  }
  return { roots: words.flags.get("root") ?? [], flags };
}

/** Reads a stored command line as a start of the program would. What precedes our first flag is the launcher's. */
function choicesIn(commandLine: readonly string[]): Choices {
  const isOurs = (word: string): boolean => isKnownFlag(word, GLOBAL_KINDS);
  const start = commandLine.findIndex(isOurs);
  const launcher = start < 0 ? commandLine : commandLine.slice(0, start);
  const script = launcher.find((word) => word.split(/\s+/).some(isOurs));
  if (script !== undefined) throw badArgument(`${JSON.stringify(script)} has flags within one word.`);
  return choicesOf(parseWords(commandLine.slice(launcher.length), GLOBAL_KINDS, new Map()));
}
