import { badArgument, errorText, NbEditError } from "../base/error.ts";
import type { Options } from "../tools/options.ts";
import { Runner } from "../tools/runner.ts";
import { didYouMean } from "../tools/suggest.ts";
import { COMMANDS } from "../tools/table.ts";
import type { AnyTool } from "../tools/tool.ts";
import { VERSION } from "../tools/version.ts";
import { type CommandLine, firstPositional, type FlagKinds, parseWords } from "./argv.ts";
import { serveGitFilter } from "./git_filter.ts";
import { GLOBAL_KINDS, isOn, optionsOf } from "./global_flags.ts";
import { commandHelp, generalHelp, usageOf } from "./help.ts";
import { aliasesOf, cliDialect, commandName, flagName } from "./names.ts";
import { print, printSafely, readStdin, textMedium, writeBytes } from "./terminal.ts";
import { flagKindsOf, toolArguments } from "./tool_arguments.ts";

const EXIT_FAILURE = 1;
const EXIT_USAGE = 2;

/** The commands that are not tools. */
export interface OtherCommands {
  readonly serve: (options: Options) => Promise<void>;
  /** Returns what to tell the user. */
  readonly setupGit: (
    request: Readonly<Record<"help" | "print" | "clean" | "remove" | "readOnly", boolean>> & Pick<Options, "roots">,
  ) => Promise<{ readonly entry?: string; readonly message: string }>;
  readonly setup: (request: {
    readonly client: string | undefined;
    readonly help: boolean;
    readonly print: boolean;
    readonly roots: readonly string[];
    /** The other global flags that were given, for the entry to pass on. */
    readonly flags: ReadonlyMap<string, string | undefined>;
  }) => Promise<{ readonly entry?: string; readonly message: string }>;
}

/** Returns the exit code. */
export async function runCommandLine(argv: readonly string[], others: OtherCommands): Promise<number> {
  const at = firstPositional(argv, GLOBAL_KINDS);
  const command = at < 0 ? "mcp" : commandName(argv[at]!);
  const rest = at < 0 ? argv : argv.toSpliced(at, 1);
  const tool = COMMANDS.find(({ name }) => commandName(name) === command);
  try {
    if (command === "help") return await runCommandLine([...rest, "--help"], others);
    if (tool) return await runTool(tool, rest);
    if (command === "mcp") await runServer(rest, others);
    else if (command === "setup") await runSetup(rest, others);
    else if (command === "git-filter") serveGitFilter();
    else {
      const names = [...COMMANDS.map(({ name }) => commandName(name)), "mcp", "setup"];
      throw badArgument(`Unknown command ${JSON.stringify(argv[at]!.slice(0, 60))}.${didYouMean(command, names)}`);
    }
    return 0;
  } catch (error) {
    if (!(error instanceof NbEditError)) throw error;
    printSafely(Deno.stderr, `error: ${errorText(error, cliDialect)}`);
    if (error.code !== "bad_argument") return EXIT_FAILURE;
    print(Deno.stderr, tool ? `Usage: ${usageOf(tool)}\nMore: nb-edit ${command} --help` : "See: nb-edit --help");
    return EXIT_USAGE;
  }
}

function wordsOf(
  argv: readonly string[],
  kinds: FlagKinds = new Map(),
  aliases = new Map<string, string>(),
): CommandLine {
  return parseWords(argv, new Map([...GLOBAL_KINDS, ...kinds]), aliases);
}

/** Whether the words ask for the help or the version, which is then all that happens. */
function answersAboutItself(words: CommandLine, help: () => string): boolean {
  if (isOn(words, "help")) print(Deno.stdout, help());
  else if (isOn(words, "version")) print(Deno.stdout, `nb-edit ${VERSION}`);
  else return false;
  return true;
}

async function runTool(tool: AnyTool, argv: readonly string[]): Promise<number> {
  const words = wordsOf(argv, flagKindsOf(tool), aliasesOf(tool));
  if (answersAboutItself(words, () => commandHelp(tool))) return 0;
  const options = optionsOf(words);
  const isTerminal = Deno.stdout.isTerminal();
  const isText = tool.isCommandOnly || (options.format ?? (isTerminal ? "text" : "json")) === "text";
  const { content, warnings, isNegative } = await new Runner(options).call(tool, toolArguments(tool, words), {
    isBounded: false,
    readStdin,
    dialect: cliDialect,
    medium: isText ? textMedium(isTerminal, !Deno.noColor) : undefined,
  });
  for (const warning of warnings) printSafely(Deno.stderr, `warning: ${warning}`);
  if (typeof content === "string") print(Deno.stdout, content);
  else if (content instanceof Uint8Array) writeBytes(Deno.stdout, content);
  else printSafely(Deno.stdout, JSON.stringify(content, null, 2));
  return isNegative ? EXIT_FAILURE : 0;
}

async function runServer(argv: readonly string[], { serve }: OtherCommands): Promise<void> {
  const words = wordsOf(argv);
  if (answersAboutItself(words, generalHelp)) return;
  if (words.positionals.length > 0) throw badArgument("The server takes flags only. To confine it, use --root DIR.");
  if (Deno.stdin.isTerminal()) {
    print(Deno.stderr, "nb-edit is serving MCP on stdio, for a client to talk to. Ctrl-C ends it. Try: nb-edit --help");
  }
  await serve(optionsOf(words));
}

async function runSetup(argv: readonly string[], { setup, setupGit }: OtherCommands): Promise<void> {
  const words = wordsOf(argv, new Map([["print", "switch"], ["clean", "switch"], ["remove", "switch"]]));
  if (words.positionals.length > 1) throw badArgument("setup takes one client at a time.");
  const flags = new Map<string, string | undefined>();
  for (const name of ["read_only", "no_backup", "no_history", "no_analysis"]) {
    if (isOn(words, name)) flags.set(flagName(name), undefined);
  }
  for (const name of ["format", "tools"]) {
    if (words.flags.has(name)) flags.set(flagName(name), words.flags.get(name)![0]);
  }
  const [client] = words.positionals;
  const { roots, readOnly } = optionsOf(words);
  const common = { help: isOn(words, "help"), print: isOn(words, "print"), roots };
  const [clean, remove] = [isOn(words, "clean"), isOn(words, "remove")];
  if (client !== "git" && (clean || remove)) throw badArgument("--clean and --remove belong to: nb-edit setup git");
  const { entry, message } =
    await (client === "git" ? setupGit({ ...common, clean, remove, readOnly }) : setup({ ...common, client, flags }));
  // An entry stands alone on stdout, so that it can be piped.
  if (entry !== undefined) printSafely(Deno.stdout, entry);
  printSafely(entry === undefined ? Deno.stdout : Deno.stderr, message);
}
