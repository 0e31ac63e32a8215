// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { Browser } from "playwright-core";
import { display, notebook, PNG, ran } from "../support/fixtures.ts";
import { connect, session } from "../support/mcp_client.ts";
import { testWith } from "../support/needs.ts";
import { ROOT } from "../support/places.ts";
import { NAME, PROGRAM, Sandbox } from "../support/sandbox.ts";
import { activeNotebook, startBrowser, startServer } from "./browser.ts";

const MIME_TYPE = "text/html;profile=mcp-app";

async function connectWithViews(box: Sandbox) {
  const capabilities = { extensions: { "io.modelcontextprotocol/ui": { mimeTypes: [MIME_TYPE] } } };
  const client = new Client({ name: "test", version: "1" }, { capabilities });
  const [command, ...args] = [...PROGRAM, "--tools", "core", "--format", "text"];
  await client.connect(new StdioClientTransport({ command: command!, args, cwd: box.folder, env: box.env }));
  return session(client);
}

/** A browser page that hosts views through the protocol's own `AppBridge`. */
async function startHost(browser: Browser, client: any, url: string) {
  const bundle = ["bundle", "--quiet", "--platform", "browser", "--format", "iife", "tests/review/host.js"];
  const { stdout } = spawnSync(Deno.execPath(), bundle, { cwd: ROOT, encoding: "utf8", maxBuffer: Infinity });
  const page = await browser.newPage();
  await page.goto(url);
  await page.evaluate(stdout);
  await page.exposeFunction("callTool", (params: object) => client.callTool(params));
  const diff = (await client.listTools()).tools.find(({ name }: any) => name === "diff_notebook");
  const [{ text: html, mimeType }] = (await client.readResource({ uri: diff._meta.ui.resourceUri })).contents;
  assert.equal(mimeType, MIME_TYPE);
  const show = async (args: object, result: object) => {
    await page.evaluate((call) => (globalThis as any).showView(call), { html, args, result });
    return page.frameLocator("iframe");
  };
  return { page, show };
}

Deno.test("a client without views sees nothing of the view", async () => {
  using box = new Sandbox(notebook(["a"]));
  await using mcp = await connect(box);
  assert.deepEqual(mcp.client.getServerCapabilities(), { tools: {} });
  assert.doesNotMatch(JSON.stringify(await mcp.client.listTools()), /"_meta"|review_view/);
  await assert.rejects(mcp.call("review_view"), /Unknown tool/);
  await mcp.call("edit_cell", { index: 0, source: "b" });
  assert.equal((await mcp.call("diff_notebook"))._meta, undefined);
});

Deno.test("plots reach the view through a tool of its own, and not the model", async () => {
  using box = new Sandbox(notebook([ran("plot()", display({ "image/png": PNG }))]));
  box.write(notebook(["plot()"]), "old.ipynb");
  await using mcp = await connectWithViews(box);
  const own = (await mcp.client.listTools()).tools.find(({ name }: any) => name === "review_view");
  assert.deepEqual(own._meta.ui.visibility, ["app"]);
  assert(!JSON.stringify(await mcp.call("diff_notebook", { other: "old.ipynb" })).includes(PNG));
  assert((await mcp.call("review_view", { other: "old.ipynb" })).structuredContent.html.includes(PNG));
  assert.equal((await mcp.client.listResources()).resources.length, 1);
  await assert.rejects(mcp.client.readResource({ uri: "ui://nb-edit/other" }), { code: -32002 });
});

testWith(["chromium"], "the view in a chat shows the review, in which nothing runs or loads", async () => {
  await using server = startServer();
  await using chat = startServer("<!doctype html><body>");
  using box = new Sandbox(activeNotebook(server.url, 2));
  box.write(activeNotebook(server.url, 1), "old.ipynb");
  await using mcp = await connectWithViews(box);
  await using browser = await startBrowser();
  const { page, show } = await startHost(browser, mcp.client, chat.url);

  const args = { path: NAME, other: "old.ipynb" };
  const view = await show(args, await mcp.call("diff_notebook", args));
  await view.locator(".cell", { hasText: "last = 2" }).waitFor();
  await view.locator("details").evaluateAll((folds) => folds.forEach((fold: any) => fold.open = true));
  await view.locator("a").evaluateAll((links) => links.forEach((link: any) => link.click()));
  await page.waitForTimeout(1200);
  assert.deepEqual(server.requests, []);
  assert(await view.locator(".plot").first().evaluate((image: any) => image.naturalWidth > 0));
  assert.equal(await page.locator("iframe").getAttribute("height"), "720");

  await view.locator('html[style*="dark"]').waitFor();
  await page.evaluate("bridge.setHostContext({ theme: 'light' })");
  await view.locator('html[style*="light"]').waitFor();

  const missing = { path: "<b>missing</b>.ipynb" };
  const failed = await show(missing, await mcp.client.callTool({ name: "diff_notebook", arguments: missing }));
  await failed.getByText(/<b>missing<.b>.ipynb/).waitFor();
});

testWith(["chromium"], "a view that is opened again shows its own call's diff, or says that it cannot", async () => {
  await using chat = startServer("<!doctype html><body>");
  using box = new Sandbox(notebook(["rate = 1"]));
  await using mcp = await connectWithViews(box);
  await using browser = await startBrowser();
  const { show } = await startHost(browser, mcp.client, chat.url);
  const marksFor = async (result: object) => {
    const view = await show({ path: NAME }, result);
    await view.locator("main").waitFor();
    return view.locator("mark, body > .note").allTextContents();
  };
  const patch = (old: string, text: string) =>
    mcp.call("apply_edits", { edits: [{ op: "patch_cell", old, new: text }] });

  await patch("1", "2");
  const first = await mcp.call("diff_notebook");
  await patch("2", "3");
  assert.deepEqual(await marksFor(first), ["1", "2"]);

  box.write(box.read().replace("rate = 3", "rate = 4"));
  const unkept = await mcp.call("diff_notebook");
  box.write(box.read().replace("rate = 4", "rate = 5"));
  assert.match((await marksFor(unkept)).join(), /has changed since this call.*,2,5$/);
});
