import { Runner } from "../../tools/runner.ts";
import { type AnyTool, commandName } from "../../tools/tool.ts";
import type { CommandLine } from "../argv.ts";
import { optionsOf } from "../global_flags.ts";
import { commandHelp, usageOf } from "../help.ts";
import { aliasesOf, cliDialect } from "../names.ts";
import { ProgressLine } from "../progress_line.ts";
import { print, printSafely, readStdin, textMedium, writeBytes } from "../terminal.ts";
import { type Command, EXIT_FAILURE } from "./command.ts";
import { flagKindsOf, toolArguments } from "./tool_arguments.ts";

/** Its parts are getters, since every start makes the whole table and uses one row. */
export function toolCommand(tool: AnyTool): Command {
  return {
    name: commandName(tool.name),
    get usage() {
      return usageOf(tool);
    },
    get summary() {
      return tool.description.split(/(?<=\.) /)[0];
    },
    get flags() {
      return flagKindsOf(tool);
    },
    get aliases() {
      return aliasesOf(tool);
    },
    help: () => commandHelp(tool),
    run: (words) => runTool(tool, words),
  };
}

async function runTool(tool: AnyTool, words: CommandLine): Promise<number> {
  if (tool.htmlPage && words.flags.get("format")?.[0] === "html") {
    return runTool(tool.htmlPage, { ...words, flags: new Map([...words.flags, ["format", ["json"]]]) });
  }
  const options = optionsOf(words);
  const isTerminal = Deno.stdout.isTerminal();
  const isText = tool.isCommandOnly || (options.format ?? (isTerminal ? "text" : "json")) === "text";
  // Git reads the commands that are no tools, and must get all of their text.
  const budget = isText && !tool.isCommandOnly ? options.pageSize ?? Infinity : Infinity;
  const progress = new ProgressLine();
  const interrupt = new AbortController();
  const { content, warnings, isNegative } = await new Runner(options).call(tool, toolArguments(tool, words), {
    isBounded: budget < Infinity,
    readStdin,
    dialect: cliDialect,
    medium: isText ? { ...textMedium(isTerminal, !Deno.noColor), budget } : undefined,
    signal: interrupt.signal,
    onProgress(done, total) {
      // Ctrl-C would end a folder's write at once, and leave its hidden files or half of its swaps behind.
      if (done === 0 && tool.effect !== "reads") Deno.addSignalListener("SIGINT", () => interrupt.abort());
      progress.show(done, total);
    },
  }).finally(() => progress.erase());
  for (const warning of warnings) printSafely(Deno.stderr, `warning: ${warning}`);
  if (typeof content === "string") print(Deno.stdout, content);
  else if (content instanceof Uint8Array) writeBytes(Deno.stdout, content);
  else printSafely(Deno.stdout, JSON.stringify(content, null, 2));
  return isNegative ? EXIT_FAILURE : 0;
}
