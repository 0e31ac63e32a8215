/** From a line of input to a JSON-RPC message, or to the error that we owe for it. */
import { isPlainObject, parseKeepingNumbers } from "../tools/arguments.ts";
import { type InputLine, MAX_LINE_BYTES } from "./lines.ts";

const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const RESOURCE_NOT_FOUND = -32002;

const ID = /("[^"\\]*"|-?\d{1,15})/.source;
const JSON_RPC_VERSION = /"jsonrpc"\s*:\s*"2\.0"/.source;
/** An id is matched only where it is surely the request's own, and not one among its arguments. */
const ID_AT_START = new RegExp(`^[^{]*\\{[^{[]*?"id"\\s*:\\s*${ID}`);
const ID_AT_END = new RegExp(`"id"\\s*:\\s*${ID}\\s*(?:,\\s*${JSON_RPC_VERSION}\\s*)?\\}\\s*$`);

type RequestId = string | number;

/** A request or, without an id, a notification. */
export interface IncomingMessage {
  readonly id?: RequestId;
  readonly method: string;
  readonly params: unknown;
}

/** `undefined` where there is nothing to do, as for a blank line. */
type LineReading = { message: IncomingMessage } | { refusal: Refusal } | undefined;

export interface Refusal {
  readonly jsonrpc: "2.0";
  readonly id: RequestId | null;
  readonly error: { readonly code: number; readonly message: string };
}

const decoder = new TextDecoder("utf-8", { fatal: true });

export function readLine(line: InputLine): LineReading {
  if ("head" in line) {
    const [head, tail] = [line.head, line.tail].map((bytes) => new TextDecoder().decode(bytes));
    const id = (ID_AT_START.exec(head!) ?? ID_AT_END.exec(tail!))?.[1];
    const message = `The request is over the limit of ${MAX_LINE_BYTES / 2 ** 20} MiB for one line. Send it in parts.`;
    const known = id?.startsWith('"') ? id.slice(1, -1) : id === undefined ? null : Number(id);
    return { refusal: refusal(known, INVALID_REQUEST, message) };
  }
  try {
    const text = decoder.decode(line.bytes);
    return text.trim() === "" ? undefined : readMessage(parseMessage(text));
  } catch (error) {
    const message = `Parse error: ${(error as Error).message.slice(0, 200)}. Send one JSON message a line, in UTF-8.`;
    return { refusal: refusal(null, PARSE_ERROR, message) };
  }
}

/** We send no requests, so a response is dropped. */
function readMessage(message: unknown): LineReading {
  const { jsonrpc, id, method, params, ...rest } = isPlainObject(message) ? message : {} as Record<string, unknown>;
  if (jsonrpc === "2.0" && method === undefined && ("result" in rest || "error" in rest)) return undefined;
  const hasGoodId = typeof id === "string" || typeof id === "number";
  if (jsonrpc === "2.0" && typeof method === "string" && (hasGoodId || id === undefined)) {
    return { message: { ...hasGoodId && { id }, method, params: params ?? undefined } };
  }
  const advice = 'Invalid request: send one object a line, such as {"jsonrpc":"2.0","id":1,"method":"tools/list"}.';
  return { refusal: refusal(hasGoodId ? id : null, INVALID_REQUEST, advice) };
}

export function invalidParams(id: RequestId, { path, message }: { path: PropertyKey[]; message: string }): Refusal {
  return refusal(id, INVALID_PARAMS, `Invalid params, at ${path.join(".").slice(0, 200)}: ${message}`);
}

/** The SDK ignores the cancellation of a request whose id is 0 or "", so it is given each id as JSON text. */
export function toSdk({ id, method, params }: IncomingMessage): object {
  if (method === "notifications/cancelled" && isPlainObject(params)) {
    return { jsonrpc: "2.0", method, params: { requestId: JSON.stringify(params.requestId) } };
  }
  return { jsonrpc: "2.0", ...id !== undefined && { id: JSON.stringify(id) }, method, params };
}

export function fromSdk(message: Record<string, unknown>): Record<string, unknown> {
  return typeof message.id === "string" ? { ...message, id: JSON.parse(message.id) } : message;
}

function refusal(id: Refusal["id"], code: number, message: string): Refusal {
  return { jsonrpc: "2.0", id, error: { code, message } };
}

/**
 * A call's arguments are wrapped as `{ given }`, which takes them past the SDK's schema as they came: it would
 * refuse a JSON string, and drop a key named `__proto__`.
 */
function parseMessage(text: string): unknown {
  const message: unknown = JSON.parse(text);
  if (!isPlainObject(message) || !isPlainObject(message.params)) return message;
  // We offer no tasks, so a request that asks for one is an ordinary request.
  delete message.params.task;
  if (message.method !== "tools/call") return message;
  let given = message.params.arguments;
  // Only metadata stores numbers, so only then is a second, slower parse worth it to keep their digits.
  if (text.includes('"metadata"')) {
    try {
      given = (parseKeepingNumbers(text) as { params: { arguments: unknown } }).params.arguments;
    } catch (error) {
      // It is nested too deeply for that parse, and the tool will say so.
      if (!(error instanceof RangeError)) throw error;
    }
  }
  return { ...message, params: { ...message.params, arguments: { given } } };
}
