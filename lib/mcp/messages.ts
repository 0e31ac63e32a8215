/** From a line of input to a JSON-RPC message, or to the error that we owe for it. */
import { isPlainObject, parseKeepingNumbers } from "../tools/arguments.ts";
import { type InputLine, MAX_LINE_BYTES } from "./lines.ts";

const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;

const ID = /("[^"\\]*"|-?\d{1,15})/.source;
const VERSION = /"jsonrpc"\s*:\s*"2\.0"/.source;
/** An id is matched only where it is surely the request's own, and not one among its arguments. */
const ID_AT_START = new RegExp(`^[^{]*\\{[^{[]*?"id"\\s*:\\s*${ID}`);
const ID_AT_END = new RegExp(`"id"\\s*:\\s*${ID}\\s*(?:,\\s*${VERSION}\\s*)?\\}\\s*$`);

export interface Refusal {
  readonly jsonrpc: "2.0";
  readonly id: string | number | null;
  readonly error: { readonly code: number; readonly message: string };
}

const decoder = new TextDecoder("utf-8", { fatal: true });

/** `undefined` for a blank line. */
export function readLine(line: InputLine): { message: unknown } | { refusal: Refusal } | undefined {
  if ("head" in line) {
    const [head, tail] = [line.head, line.tail].map((bytes) => new TextDecoder().decode(bytes));
    const id = (ID_AT_START.exec(head!) ?? ID_AT_END.exec(tail!))?.[1];
    const message = `The request is over the limit of ${MAX_LINE_BYTES / 2 ** 20} MiB for one line. Send it in parts.`;
    const known = id?.startsWith('"') ? id.slice(1, -1) : id === undefined ? null : Number(id);
    return { refusal: refusal(known, INVALID_REQUEST, message) };
  }
  try {
    const text = decoder.decode(line.bytes);
    return text.trim() === "" ? undefined : { message: parseMessage(text) };
  } catch (error) {
    const message = `Parse error: ${(error as Error).message.slice(0, 200)}. Send one JSON message a line, in UTF-8.`;
    return { refusal: refusal(null, PARSE_ERROR, message) };
  }
}

export function invalidRequest(message: unknown): Refusal {
  const id = isPlainObject(message) ? message.id : null;
  return refusal(
    typeof id === "string" || typeof id === "number" ? id : null,
    INVALID_REQUEST,
    'Invalid request: send one object a line, such as {"jsonrpc":"2.0","id":1,"method":"tools/list"}.',
  );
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
  if (!isPlainObject(message)) return message;
  if (message.params === null) delete message.params;
  if (message.method !== "tools/call" || !isPlainObject(message.params)) return message;
  let given = message.params.arguments;
  // Only metadata stores numbers, so only then is a second, slower parse worth it to keep their digits.
  if (text.includes('"metadata"')) {
    try {
      given = (parseKeepingNumbers(text) as { params: { arguments: unknown } }).params.arguments;
    } catch {
      // It is nested too deeply for that parse, and the tool will say so.
    }
  }
  return { ...message, params: { ...message.params, arguments: { given } } };
}
