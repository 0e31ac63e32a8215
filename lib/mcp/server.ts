/**
 * The MCP server on stdio. This is the only file that knows the SDK.
 * @module
 */
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { NbEditError } from "../base/error.ts";
import { spell } from "../base/words.ts";
import type { Options } from "../tools/options.ts";
import { Runner } from "../tools/runner.ts";
import { dialectOf, INSTRUCTIONS, listingOf, TOOLS, unknownTool } from "../tools/table.ts";
import { SERVER_NAME, VERSION } from "../tools/version.ts";
import { failureOf, MODEL_MEDIUM, replyOf } from "./content.ts";
import { IdleWork } from "./idle.ts";
import { stdinLines } from "./lines.ts";
import { invalidRequest, readLine } from "./messages.ts";
import { ReviewView } from "./review_view.ts";

/** Returns at the end of input. The process then lives on until the last request has its answer. */
export async function serve(options: Options): Promise<void> {
  const runner = new Runner({ ...options, isServer: true });
  // A command never loads the SDK. The lazy import is here and not in main.ts because the bundler wraps every module
  // that one reaches, and wrapped code starts more slowly.
  const { Server } = await import("@modelcontextprotocol/sdk/server/index.js");
  const { CallToolRequestSchema, ErrorCode, JSONRPCMessageSchema, ListToolsRequestSchema, McpError, RequestSchema } =
    await import("@modelcontextprotocol/sdk/types.js");
  const idle = new IdleWork(runner);
  const listed = options.tools.filter((tool) => runner.allows(tool));
  const medium = { ...MODEL_MEDIUM, budget: options.pageSize ?? MODEL_MEDIUM.budget };
  const request = { isBounded: true, medium: options.format === "text" ? medium : undefined };
  const server = new Server({ name: SERVER_NAME, version: VERSION }, {
    capabilities: { tools: {} },
    instructions: spell(INSTRUCTIONS, dialectOf(listed)),
  });
  const view = new ReviewView(runner, () => server.getClientCapabilities());
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: view.addedTo(listed.map(listingOf)) }));
  // A handler of its own would make the SDK announce resources to every client.
  server.fallbackRequestHandler = ({ method, params }: { method: string; params?: Record<string, unknown> }) => {
    const answer = view.answer(method, params?.uri);
    if ("result" in answer) return Promise.resolve(answer.result);
    return Promise.reject(Object.assign(new Error(answer.message), { code: answer.code }));
  };
  // With the loose schema, a malformed call gets the SDK's -32602 and not its -32603.
  const anyCall = RequestSchema.extend({ method: CallToolRequestSchema.shape.method });
  server.setRequestHandler(anyCall, ({ params }: { params?: unknown }, { signal }: { signal: AbortSignal }) => {
    const { name, arguments: args } = params as { name: string; arguments: { given: unknown } };
    if (view.isOwnTool(name)) return view.callOwnTool(args.given, signal);
    const tool = TOOLS.find((each) => each.name === name);
    if (!tool) throw new McpError(ErrorCode.InvalidParams, unknownTool(name).message);
    idle.stop();
    // Whoever calls a tool knows it, listed or not.
    const dialect = dialectOf([...listed, tool]);
    return runner.call(tool, args.given, { ...request, dialect, signal }).then(
      (result) => ({ ...replyOf(result), ...view.metaOf(result) }),
      (error: NbEditError) => failureOf(error, dialect, medium),
    ).finally(() => idle.resume());
  });

  const send = lineWriter();
  const transport: Transport = {
    start: () => Promise.resolve(),
    close: () => Promise.resolve(),
    send: (message: Record<string, unknown>) => send(view.announcedIn(message)),
  };
  await server.connect(transport);
  for await (const line of stdinLines()) {
    const read = readLine(line);
    if (!read) continue;
    if ("refusal" in read) {
      send(read.refusal);
      continue;
    }
    const { data } = JSONRPCMessageSchema.safeParse(read.message);
    // We send no requests, so a response can be dropped.
    if (!data) send(invalidRequest(read.message));
    else if ("method" in data) transport.onmessage?.(data);
  }
}

/**
 * Writes whole lines, in order, and without blocking: a client may send all its requests before it reads one answer.
 * If the client has gone, the edits that it asked for are still finished.
 */
function lineWriter(): (message: object) => Promise<void> {
  const encoder = new TextEncoder();
  let written = Promise.resolve();
  return (message) => {
    const bytes = encoder.encode(JSON.stringify(message) + "\n");
    return written = written.then(async () => {
      for (let done = 0; done < bytes.length;) done += await Deno.stdout.write(bytes.subarray(done));
    }).catch(() => {});
  };
}
