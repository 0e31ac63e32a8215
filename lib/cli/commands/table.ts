/** Every command. To add one that is no tool, write its record beside this file and list it here. */
import { badArgument } from "../../base/error.ts";
import { didYouMean } from "../../tools/suggest.ts";
import { COMMANDS as TOOLS } from "../../tools/table.ts";
import { commandName } from "../../tools/tool.ts";
import { VERSION } from "../../tools/version.ts";
import type { CommandLine } from "../argv.ts";
import { generalHelp } from "../help.ts";
import { print } from "../terminal.ts";
import type { Command } from "./command.ts";
import { gitFilterCommand } from "./git_filter.ts";
import { serverCommand } from "./server.ts";
import { setupCommand } from "./setup.ts";
import { toolCommand } from "./tool.ts";

const helpCommand: Command = {
  name: "help",
  usage: "nb-edit help [COMMAND]",
  summary: "Show this help, or a command's.",
  run({ flags, positionals: [name, ...positionals] }) {
    printHelp(name === undefined ? helpCommand : commandNamed(name), { flags, positionals });
  },
};

export const versionCommand: Command = {
  name: "version",
  usage: "nb-edit version",
  summary: "Show the version.",
  run: () => print(Deno.stdout, `nb-edit ${VERSION}`),
};

const COMMANDS: readonly Command[] = [
  serverCommand,
  setupCommand,
  ...TOOLS.map(toolCommand),
  gitFilterCommand,
  helpCommand,
  versionCommand,
];

/** A name may have underscores, as a tool's has. */
export function commandNamed(given: string): Command {
  const name = commandName(given);
  const command = COMMANDS.find((each) => each.name === name);
  if (command) return command;
  const names = COMMANDS.filter((each) => each.summary).map((each) => each.name);
  throw badArgument(`Unknown command ${JSON.stringify(given.slice(0, 60))}.${didYouMean(name, names)}`);
}

export function printHelp(command: Command, words: CommandLine): void {
  print(Deno.stdout, command.help?.(words) ?? generalHelp(COMMANDS));
}
