import { asRefusal, errorText } from "../base/error.ts";
import { firstPositional, parseWords } from "./argv.ts";
import { type Command, EXIT_FAILURE, EXIT_USAGE } from "./commands/command.ts";
import { serverCommand } from "./commands/server.ts";
import { commandNamed, printHelp, versionCommand } from "./commands/table.ts";
import { GLOBAL_KINDS, isOn } from "./global_flags.ts";
import { cliDialect } from "./names.ts";
import { print, printSafely } from "./terminal.ts";

/** Returns the exit code. */
export async function runCommandLine(argv: readonly string[]): Promise<number> {
  const at = firstPositional(argv, GLOBAL_KINDS);
  let command: Command | undefined;
  try {
    command = at < 0 ? serverCommand : commandNamed(argv[at]!);
    return await runCommand(command, at < 0 ? argv : argv.toSpliced(at, 1)) ?? 0;
  } catch (thrown) {
    const error = asRefusal(thrown);
    printSafely(Deno.stderr, `error: ${errorText(error, cliDialect)}`);
    if (error.code !== "bad_argument") return EXIT_FAILURE;
    const hint = command?.help
      ? `Usage: ${command.usage}\nMore: nb-edit ${command.name} --help`
      : "See: nb-edit --help";
    print(Deno.stderr, hint);
    return EXIT_USAGE;
  }
}

function runCommand(command: Command, argv: readonly string[]): ReturnType<Command["run"]> {
  const words = parseWords(argv, new Map([...GLOBAL_KINDS, ...command.flags ?? []]), command.aliases ?? new Map());
  if (isOn(words, "help")) return printHelp(command, words);
  return (isOn(words, "version") ? versionCommand : command).run(words);
}
