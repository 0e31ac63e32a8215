/**
 * The MCP server on stdio. This is the only file that knows the SDK.
 * @module
 */
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { NbEditError } from "../base/error.ts";
import { spell } from "../base/words.ts";
import type { Options } from "../tools/options.ts";
import { type ProgressListener, Runner } from "../tools/runner.ts";
import { dialectOf, INSTRUCTIONS, listingOf, TOOLS, unknownTool } from "../tools/table.ts";
import { SERVER_NAME, VERSION } from "../tools/version.ts";
import { failureOf, MODEL_MEDIUM, replyOf } from "./content.ts";
import { IdleWork } from "./idle.ts";
import { stdinLines } from "./lines.ts";
import { fromSdk, INVALID_PARAMS, invalidParams, readLine, toSdk } from "./messages.ts";
import { ReviewView } from "./review_view.ts";

/** The parameters of `tools/call`, as `messages.ts` passes them on. */
interface CallParams {
  readonly name: string;
  readonly arguments: { readonly given: unknown };
  readonly _meta?: { readonly progressToken?: string | number };
}

/** Returns at the end of input. The process then lives on until the last request has its answer. */
export async function serve(options: Options): Promise<void> {
  const runner = new Runner({ ...options, isServer: true });
  // A command never loads the SDK. The lazy import is here and not in main.ts because the bundler wraps every module
  // that one reaches, and wrapped code starts more slowly.
  const { Server } = await import("@modelcontextprotocol/sdk/server/index.js");
  const {
    CallToolRequestSchema,
    InitializeRequestSchema,
    ListToolsRequestSchema,
    McpError,
    PaginatedRequestSchema,
    RequestSchema,
  } = await import("@modelcontextprotocol/sdk/types.js");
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
  // A handler for `resources/*` would make the SDK announce resources to every client.
  server.fallbackRequestHandler = ({ method, params }: { method: string; params?: Record<string, unknown> }) => {
    const answer = view.answer(method, params?.uri);
    if ("result" in answer) return Promise.resolve(answer.result);
    return Promise.reject(Object.assign(new Error(answer.message), { code: answer.code }));
  };
  const send = lineWriter();
  server.setRequestHandler(
    CallToolRequestSchema,
    ({ params }: { params: unknown }, { signal }: { signal: AbortSignal }) => {
      const { name, arguments: args, _meta } = params as CallParams;
      const listener = { signal, onProgress: progressSender(_meta?.progressToken, signal, send) };
      if (view.isOwnTool(name)) return view.callOwnTool(args.given, listener);
      const tool = TOOLS.find((each) => each.name === name);
      if (!tool) throw new McpError(INVALID_PARAMS, unknownTool(name).message);
      idle.stop();
      // Whoever calls a tool knows it, listed or not.
      const dialect = dialectOf([...listed, tool]);
      return runner.call(tool, args.given, { ...request, ...listener, dialect }).then(
        (result) => ({ ...replyOf(result), ...view.metaOf(result) }),
        (error: NbEditError) => failureOf(error, dialect, medium),
      ).finally(() => idle.resume());
    },
  );

  const transport: Transport = {
    start: () => Promise.resolve(),
    close: () => Promise.resolve(),
    send: (message: Record<string, unknown>) => send(view.announcedIn(fromSdk(message))),
  };
  await server.connect(transport);
  // The SDK would report malformed parameters as an error of its own, or not answer at all.
  const schemas = [InitializeRequestSchema, ListToolsRequestSchema, CallToolRequestSchema];
  for await (const line of stdinLines()) {
    const read = readLine(line);
    if (!read) continue;
    if ("refusal" in read) {
      send(read.refusal);
      continue;
    }
    const { id, method } = read.message;
    const schema = schemas.find(({ shape }) => shape.method.value === method) ??
      (view.isListing(method) ? PaginatedRequestSchema : RequestSchema);
    const issue = schema.safeParse(read.message).error?.issues[0];
    if (!issue) transport.onmessage?.(toSdk(read.message));
    else if (id !== undefined) send(invalidParams(id, issue));
  }
}

function progressSender(
  progressToken: string | number | undefined,
  signal: AbortSignal,
  send: (message: object) => unknown,
): ProgressListener["onProgress"] {
  if (progressToken === undefined) return undefined;
  return (progress, total) => {
    if (signal.aborted) return;
    const params = { progressToken, progress, total, message: `${progress} of ${total} notebooks` };
    send({ jsonrpc: "2.0", method: "notifications/progress", params });
  };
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
