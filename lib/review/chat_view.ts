/**
 * The review inside a chat, as an MCP App: a page that asks the server for the review's HTML once its host has told it
 * of a call. The protocol's own client library is a quarter of a megabyte, and these few messages are all that it needs.
 */
import { note } from "./html.ts";
import { documentOf } from "./page.ts";

export interface ChatViewNames {
  /** The tool that returns `{html}`. */
  readonly tool: string;
  /** The key in a result's `_meta` whose value is the rev that gives the same diff again. */
  readonly revKey: string;
  readonly name: string;
  readonly version: string;
}

const SCRIPT = `
const waiting = new Map();
let lastId = 0;
let callArguments = {};

function send(message) {
  parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

function request(method, params) {
  return new Promise((resolve, reject) => {
    waiting.set(++lastId, { resolve, reject });
    send({ id: lastId, method, params });
  });
}

function textOf(result) {
  return result.content?.find((block) => block.type === "text")?.text ?? "The call failed.";
}

function noteOf(text) {
  return Object.assign(document.createElement("p"), { className: "note", textContent: text });
}

async function showReview(result) {
  if (result.isError) throw new Error(textOf(result));
  const ask = (args) => request("tools/call", { name: NAMES.tool, arguments: args });
  // A chat may be opened again after more edits, so the versions that the call compared are asked for first.
  const rev = result._meta?.[NAMES.revKey];
  const pinned = rev ? await ask({ ...callArguments, rev }) : undefined;
  const page = pinned && !pinned.isError ? pinned : await ask(callArguments);
  if (page.isError) throw new Error(textOf(page));
  document.body.innerHTML = page.structuredContent.html;
  if (pinned?.isError) document.body.prepend(noteOf("The notebook has changed since this call. This is how it is now."));
}

function showFailure(error) {
  document.body.replaceChildren(noteOf(error.message));
}

function applyContext({ theme } = {}) {
  if (theme) document.documentElement.style.colorScheme = theme;
}

const HANDLERS = new Map(Object.entries({
  "ping": () => {},
  "ui/resource-teardown": () => {},
  "ui/notifications/host-context-changed": applyContext,
  "ui/notifications/tool-input": (params) => callArguments = params.arguments ?? {},
  "ui/notifications/tool-result": (result) => showReview(result).catch(showFailure),
  "ui/notifications/tool-cancelled": () => showFailure(new Error("The call was cancelled.")),
}));

addEventListener("message", ({ source, data }) => {
  if (source !== parent || data?.jsonrpc !== "2.0") return;
  const { id, method, params, result, error } = data;
  if (method === undefined) {
    if (error) waiting.get(id)?.reject(error);
    else waiting.get(id)?.resolve(result);
    waiting.delete(id);
    return;
  }
  HANDLERS.get(method)?.(params);
  if (id === undefined) return;
  send(HANDLERS.has(method) ? { id, result: {} } : { id, error: { code: -32601, message: "Method not found" } });
});

async function start() {
  const appInfo = { name: NAMES.name, version: NAMES.version };
  const { hostContext } = await request("ui/initialize", { appInfo, appCapabilities: {}, protocolVersion: "2026-01-26" });
  applyContext(hostContext);
  send({ method: "ui/notifications/initialized", params: {} });
  // A long review scrolls within the view, and does not push the chat away.
  const tellHeight = () => {
    const height = Math.min(Math.ceil(document.body.getBoundingClientRect().height), 720);
    send({ method: "ui/notifications/size-changed", params: { height } });
  };
  new ResizeObserver(tellHeight).observe(document.body);
}

addEventListener("DOMContentLoaded", () => start().catch(showFailure));
`;

export function chatView(names: ChatViewNames): string {
  return documentOf("Changes", note("Comparing…"), `const NAMES = ${JSON.stringify(names)};${SCRIPT}`);
}
