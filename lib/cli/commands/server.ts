import { badArgument } from "../../base/error.ts";
import { serve } from "../../mcp/server.ts";
import { optionsOf } from "../global_flags.ts";
import { print } from "../terminal.ts";
import type { Command } from "./command.ts";

const GREETING = "nb-edit is serving MCP on stdio, for a client to talk to. Ctrl-C ends it. Try: nb-edit --help";

export const serverCommand: Command = {
  name: "mcp",
  usage: "nb-edit [mcp] [FLAGS]",
  summary: "Serve MCP on stdio. This is the default.",
  async run(words) {
    if (words.positionals.length > 0) throw badArgument("The server takes flags only. To confine it, use --root DIR.");
    if (Deno.stdin.isTerminal()) print(Deno.stderr, GREETING);
    await serve(optionsOf(words));
  },
};
