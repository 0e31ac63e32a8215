// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { encode } from "../../lib/json/bytes.ts";
import { compareNotebooks } from "../../lib/notebook/compare/diff.ts";
import { Notebook } from "../../lib/notebook/model/notebook.ts";
import { reviewBody } from "../../lib/review/page.ts";
import { code, display, failure, markdown, notebook, PNG, ran, stream } from "../support/fixtures.ts";
import { testWith } from "../support/needs.ts";
import { Sandbox } from "../support/sandbox.ts";
import { activeHtml, activeNotebook, startBrowser, startServer } from "./browser.ts";

/** The page as the command prints it, with the permissions that it is shipped with. */
function pageOf(older: string, newer: string): string {
  using box = new Sandbox(newer);
  box.write(older, "old.ipynb");
  const { status, stdout, stderr } = box.cli(["diff-notebook", "a.ipynb", "old.ipynb", "--format", "html"]);
  assert.equal(status, 0, stderr);
  return stdout;
}

testWith(["chromium"], "nothing in a notebook runs or loads in the page", async (t) => {
  await using server = startServer();
  await using browser = await startBrowser();
  using box = new Sandbox();
  const review = pageOf(activeNotebook(server.url, 1), activeNotebook(server.url, 2));
  const open = async (html: string, bypassCSP = false) => {
    box.write(html, "page.html");
    const page = await browser.newPage({ bypassCSP });
    await page.goto(pathToFileURL(box.path("page.html")).href);
    return page;
  };

  for (const [guard, bypassCSP] of [["with its policy", false], ["through the sanitiser alone", true]] as const) {
    await t.step(guard, async () => {
      const page = await open(review, bypassCSP);
      await page.evaluate(`document.querySelectorAll("details").forEach((fold) => fold.open = true)`);
      await page.evaluate(`document.querySelectorAll("a").forEach((link) => link.click())`);
      await page.waitForTimeout(1200);
      assert.deepEqual(server.requests, []);
      assert.equal(await page.locator("script, iframe, svg, link, object, video, body style, [href]").count(), 0);
      assert(await page.locator(".rich b", { hasText: "visible words" }).count() >= 6);
      // No tag of the notebook's has closed the page's own, or hidden what follows.
      assert(await page.locator("main > .notebook > .cell", { hasText: "last = 2" }).isVisible());
      assert.equal(await page.locator(".rich .cell").count(), 0);
    });
  }

  await t.step("through the policy alone", async () => {
    const unsanitised = activeHtml(server.url).replace(/<meta .*/, "");
    const page = await open(review.replace("<body>", () => `<body>${unsanitised}`));
    await page.waitForTimeout(500);
    assert.deepEqual(server.requests, []);
  });

  await t.step("whereas the same HTML by itself does both", async () => {
    const page = await open(activeHtml(server.url));
    await page.waitForTimeout(500);
    for (const path of ["/script", "/img", "/svg-script"]) assert(server.requests.includes(path), path);
  });
});

testWith(["chromium"], "the page marks what changed, folds the rest, and fits any screen", async () => {
  const version = (rate: string, score: string, size: number) =>
    notebook([
      markdown("# Title\n\n$x^2$ ![dot](attachment:my%20dot.png)", {
        attachments: { "my dot.png": { "image/png": PNG } },
      }),
      ran(`import os\nfit(rate=${rate})`, display({ "image/svg+xml": `<svg width="${size}" height="50"></svg>` })),
      ran("scores", display({ "text/html": `<table><tr><th>a<td>1<td>${score}<tr><th>b<td>2<td>3</table>` })),
      ran("log()", stream(`${"wide ".repeat(200)}\nloss ${score}`)),
    ]);
  await using browser = await startBrowser();
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
  await page.setContent(pageOf(version("0.1", "0.75", 600), version("0.2", "0.95", 700)));
  assert.deepEqual(await page.locator("mark").allTextContents(), ["0.1", "0.2", "0.75", "0.95"]);
  assert.deepEqual(await page.locator("[data-changed]").allTextContents(), ["0.75", "0.95"]);
  assert.equal(await page.locator(".hljs-keyword").first().textContent(), "import");

  const offset = async () => {
    const [before, after] = await Promise.all((await page.locator(".plot").all()).map((plot) => plot.boundingBox()));
    return [Math.sign(after!.x - before!.x), Math.sign(after!.y - before!.y)];
  };
  assert.deepEqual(await offset(), [1, 0]);
  await page.getByLabel("Difference").check();
  assert.deepEqual(await offset(), [0, 0]);
  await page.getByLabel("Side by side").check();
  await page.setViewportSize({ width: 360, height: 800 });
  assert.deepEqual(await offset(), [0, 1]);
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);

  assert(!await page.locator("msup").isVisible());
  await page.getByText("1 unchanged cell").click();
  assert(await page.locator("msup").isVisible());
  assert.equal(await page.locator(".rich img").evaluate((image: any) => image.naturalWidth), 1);

  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
});

Deno.test("the page shows what a rendering would hide", () => {
  const html = (script: string) => ran("chart", display({ "text/html": `<p>same</p><script>${script}</script>` }));
  const page = pageOf(
    notebook([html("one()"), code("safe = True"), ran("load(data)")]),
    notebook([html("two()"), code("safe = True #\u202e\x1b[2J"), ran("load(data)", failure("KeyError", "'a'"))]),
  );
  assert.match(page, /Looks the same here, but differs in text\/html.*<mark>two<\/mark>/);
  assert.match(page, /\\u202e.*\\u001b/);
  assert.match(page, /raises KeyError/);
});

Deno.test("faulty and extreme cells still make a page", () => {
  const cells = [
    markdown(">".repeat(20_000)),
    markdown("$\\frac{$ and " + "${".repeat(3000)),
    ran("deep", display({ "text/html": "<div>x".repeat(20_000) }), display({ "image/png": "no image" })),
    ran("long", stream("line\n".repeat(100_000))),
    { cell_type: "code", source: 7, outputs: [null, { data: 1 }], metadata: [] },
  ];
  const page = pageOf("", notebook(cells));
  assert.match(page, /5 cells added[^]*98000 lines left out/);
});

Deno.test("only a diff takes --format html", () => {
  using box = new Sandbox(notebook(["a"]));
  assert.match(box.cli(["list-cells", "a.ipynb", "--format", "html"]).stderr, /diff-notebook also takes html/);
});

Deno.test("past its room, the page names the cells that it leaves out, and still shows smaller ones", async () => {
  const open = (...cells: string[]) => Notebook.open(encode(notebook(cells)), "");
  const comparison = compareNotebooks(open("kept"), open("kept", "large ".repeat(5000), "small"));
  const notebooks = [{ path: "a", status: "changed" as const, older: undefined, newer: undefined, comparison }];
  const review = { path: "a", isFolder: false, from: "old", to: "new", notebooks };
  const html = await reviewBody(review, { changed: 5000, unchanged: 0 });
  assert.match(html, /Too large to show here: the changes of cells 1\.[^]*1 cell left out[^]*small/);
  assert(html.length < 5000);
});

Deno.test("the page shows an attachment under each spelling of its name that check accepts", () => {
  for (const spelling of ["r&d.png", "r%26d.png"]) {
    const cell = markdown(`![dot](attachment:${spelling})`, { attachments: { "r&d.png": { "image/png": PNG } } });
    assert.match(pageOf(notebook([]), notebook([cell])), /<img [^>]*src="data:image\/png/, spelling);
  }
});
