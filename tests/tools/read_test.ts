// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { basename } from "node:path";
import { code, display, failure, markdown, notebook, PNG, ran, stream } from "../support/fixtures.ts";
import { NAME, revOf, Sandbox } from "../support/sandbox.ts";

const log = (count: number) => Array.from({ length: count }, (_, at) => `line ${at + 1}\n`).join("");

Deno.test("the outline summarises each cell", async () => {
  const text = notebook([
    "\n# one\n# two\nx = 1\n",
    ran("\nx = 1\ny = 2", failure("E", "bad")),
    markdown("# Title\n\na\nb\nc"),
    code("x", { metadata: { summary: "stored" } }),
    "",
    "😀".repeat(150),
  ]);
  using box = new Sandbox(text);
  const outline = await box.call("list_cells");
  assert.deepEqual(outline[1], {
    index: 1,
    id: "c1",
    type: "code",
    summary: "x = 1",
    num_lines: 3,
    has_outputs: true,
    has_error: true,
  });
  assert.deepEqual(outline.map((entry: any) => [entry.summary, entry.num_lines]), [
    ["# one\n# two", 5],
    ["x = 1", 3],
    ["# Title\na\nb", 5],
    ["stored", 1],
    ["", 0],
    ["😀".repeat(99) + "…", 1],
  ]);
  assert.deepEqual(await box.call("notebook_rev"), { path: "a.ipynb", rev: revOf(text) });
});

Deno.test("the outline is cut after 500 cells, and goes on", async () => {
  using box = new Sandbox(notebook(Array.from({ length: 520 }, (_, at) => `x${at}`)));
  assert.deepEqual((await box.call("list_cells")).slice(500), [{ omitted: 20, next_start: 500 }]);
  assert.equal((await box.call("list_cells", { start: 500 })).at(-1).index, 519);
});

Deno.test("the text outline has a header, and shows errors, tags and large outputs", async () => {
  const text = notebook([
    markdown("# Title"),
    code("n = 1", { metadata: { tags: ["parameters"] } }),
    ran("plot()", display({ "image/png": "A".repeat(50_000) })),
    ran("f()", failure("KeyError", "k")),
  ], { metadata: { kernelspec: { name: "ir", display_name: "R" } } });
  using box = new Sandbox(text);
  assert.deepEqual((await box.text("list_cells")).split("\n"), [
    `rev ${revOf(text)}, nbformat 4.5, kernel ir, 4 cells (1 markdown, 3 code), error in cell 3`,
    "0 c0 md 1L # Title",
    "1 c1 code 1L [tags parameters] n = 1",
    "2 c2 code 1L [out 50 KB; image] plot()",
    "3 c3 code 1L [error KeyError] f()",
  ]);
});

Deno.test("read_cells keeps the order asked, and one bad target fails it", async () => {
  using box = new Sandbox(notebook(["a", markdown("b")]));
  const [second, first] = await box.call("read_cells", { ids: ["c1", "c0"] });
  assert.deepEqual(Object.keys(second), ["index", "id", "type", "source", "hash"]);
  assert.deepEqual([first.source, first.execution_count, first.outputs_text, first.output_types], ["a", null, "", []]);
  await box.refuses("read_cells", { indices: [0, 2] }, "bad_index", /notebook has 2 cell\(s\)/);
  await box.refuses("read_cells", { indices: [-1] }, "bad_index");
  await box.refuses("read_cells", { ids: ["c0", "nope"] }, "cell_not_found", /not found/);
});

Deno.test("a long source comes in windows of code points, and a long reply in part", async () => {
  using box = new Sandbox(notebook(["😀".repeat(9000), "b".repeat(8000), "c".repeat(8000), "d"]));
  const views = await box.call("read_cells", { indices: [0, 1, 2, 3] });
  assert.deepEqual([views[0].source, views[0].source_length, views[0].source_truncated], [
    "😀".repeat(8000),
    9000,
    true,
  ]);
  assert.deepEqual(views[2], { index: 2, id: "c2", type: "code", source_length: 8000, content_omitted: true });
  assert(views[3].content_omitted);
  assert.equal((await box.call("read_cells", { indices: [0], offset: 8000 }))[0].source, "😀".repeat(1000));

  const whole = await box.call("read_notebook");
  assert.deepEqual([whole.cell_count, whole.next_start, whole.cells[0].cell_type], [4, 2, "code"]);
  assert.equal((await box.call("read_notebook", { start: 2 })).cells[1].source, "d");
});

Deno.test("a large output keeps replies small, and its error survives the cut", async () => {
  using box = new Sandbox(notebook([
    ran("train()", stream(log(50_000)), failure("ValueError", "diverged"), stream(log(5000))),
    ran("plot()", display({ "image/png": "A".repeat(1e6) })),
  ]));
  const [{ outputs_text }, plot] = await box.call("read_cells", { indices: [0, 1] });
  assert(outputs_text.length <= 2000);
  assert.match(outputs_text, /^line 1\n.*left out; read_output.*line 50000\nValueError: diverged\nTraceback/s);
  assert.equal(plot.outputs_text, "[image/png]");
  const reply = await box.call("edit_cell", { index: 0, source: "x" });
  assert.deepEqual(Object.keys(reply), ["index", "id", "outputs_cleared", "rev", "changed"]);
});

Deno.test("outputs of every kind come as readable text", async () => {
  const cases: [object[], string][] = [
    [[stream("10%\r50%"), stream("\r100%\n\x1b[31mdone\x1b[0m\n")], "100%\ndone"],
    [[display({ "text/html": "<style>p{}</style><table><tr><td>a&amp;b</td><td>1</td></tr></table>" })], "a&b | 1"],
    [[display({ "text/plain": "<IPython.core.display.Markdown object>", "text/markdown": "**hi**" })], "**hi**"],
    [[display({ "text/latex": "$x$" })], "$x$"],
    [[display({ "application/json": { a: [1] } })], '{"a":[1]}'],
    [[display({ "application/vnd.plotly.v1+json": { data: [{ type: "bar" }] } })], "[plotly figure: 1 trace (bar)]"],
    [[display({ "application/vnd.vegalite.v5+json": { mark: "line" } })], "[Vega-Lite figure: line]"],
  ];
  using box = new Sandbox(notebook(cases.map(([outputs]) => ran("x", ...outputs))));
  for (const [index, [, text]] of cases.entries()) assert.equal((await box.call("read_output", { index })).text, text);
});

Deno.test("read_output pages through a whole output from either end", async () => {
  const whole = log(3000).trimEnd();
  using box = new Sandbox(notebook([ran("x", stream(whole))]));
  for (const tail of [false, true]) {
    const pages = [];
    for (let offset = 0; offset !== undefined;) {
      const page = await box.call("read_output", { index: 0, offset, tail });
      pages.push(page.text);
      offset = page.next_offset;
    }
    assert.equal((tail ? pages.reverse() : pages).join(""), whole);
  }
  assert.equal((await box.call("read_output", { index: 0, tail: 2 })).text, "line 2999\nline 3000");
});

Deno.test("images are checked, typed by their content, and capped", async () => {
  const jpeg = Buffer.from([0xff, 0xd8, 0xff, 0xc0, 0, 17, 8, 0, 1, 0, 1]).toString("base64");
  const huge = Buffer.concat([Buffer.from(PNG, "base64"), Buffer.alloc(4 << 20)]).toString("base64");
  const images = (...payloads: unknown[]) => ran("x", ...payloads.map((data) => display({ "image/png": data })));
  using box = new Sandbox(notebook([
    images([PNG.slice(0, 20) + "\n", PNG.slice(20)], "not base64!", jpeg, huge),
    images(...Array(8).fill(PNG)),
    markdown("![](attachment:p.png)", { attachments: { "p.png": { "image/png": PNG } } }),
  ]));
  const types = async (args: object) => (await box.run("read_output", args)).images.map(({ mimeType }) => mimeType);
  assert.deepEqual(await types({ index: 0 }), ["image/png", "image/jpeg"]);
  assert.match(await box.text("read_output", { index: 0 }), /no valid base64.*over the limit/s);
  assert.equal((await types({ index: 1 })).length, 6);
  assert.equal((await types({ index: 1, first_image: 6 })).length, 2);
  assert.deepEqual(await types({ index: 2 }), ["image/png"]);
});

Deno.test("text replies stay within 8,000 bytes, and their last line leads through everything", async () => {
  const sources = [
    log(2500).replaceAll("line", '"行\\"'),
    ...Array.from({ length: 400 }, (_, at) => `value_${at} = 1`),
  ];
  using box = new Sandbox(notebook([ran(sources[0]!, stream(log(3000))), ...sources.slice(1)]));
  const follow = async (tool: string, args: object) => {
    const pages = [];
    for (let call: [string, object] | undefined = [tool, args]; call;) {
      const text: string = await box.text(...call);
      assert(Buffer.byteLength(text) <= 8000);
      pages.push(text);
      const next = /Continue: (\w+) (\{.*\})$/.exec(text);
      call = next ? [next[1]!, JSON.parse(next[2]!)] : undefined;
    }
    assert(pages.length > 1, tool);
    return pages.join("\n");
  };
  const read = await follow("read_notebook", {});
  for (const line of sources.flatMap((source) => source.split("\n"))) assert(read.includes(line), line);
  assert.match(await follow("read_cells", { indices: [0, 1] }), /"行\\" 2500\n.*value_0 = 1/s);
  assert.equal((await follow("list_cells", {})).match(/^\d+ c\d+ /gm)!.length, 401);
  assert.equal((await follow("search_cells", { query: "value_" })).match(/value_\d/g)!.length, 400);
  assert.match(await follow("read_output", { index: 0 }), /line 3000$/);
});

Deno.test("each of six long errors survives the cut", async () => {
  const errors = [0, 1, 2, 3, 4, 5].flatMap((at) => [stream(log(200)), failure(`E${at}`, "x".repeat(900))]);
  using box = new Sandbox(notebook([ran("f()", ...errors, stream(log(200)))]));
  const [{ outputs_text }] = await box.call("read_cells", { indices: [0] });
  assert.equal(new Set(outputs_text.match(/E\d: x/g)).size, 6);
  assert(outputs_text.length <= 2000);
});

Deno.test("a number as tail counts a last line that ends with a newline once", async () => {
  using box = new Sandbox(notebook([ran("x", display({ "text/html": "a\nb\nc\n" }))]));
  const tailOf = async (tail: number) => (await box.call("read_output", { index: 0, mime: "text/html", tail })).text;
  assert.deepEqual([await tailOf(1), await tailOf(2), await tailOf(9)], ["c\n", "b\nc\n", "a\nb\nc\n"]);
});

Deno.test("the notes above an output leave room for it, and the call that continues it saves nothing again", () => {
  using box = new Sandbox(notebook([ran("x", ...Array(150).fill(display({ "image/png": PNG })))]));
  const { stdout } = box.cli(["read-output", NAME, "0", "--save", "out", "--format", "text", "--page-size", "4000"]);
  assert.match(stdout, /\[saved .*\n\[… \d+ more not shown\]\n(\[image\/png\]\n){100}/);
  assert.match(stdout, /Continue: nb-edit read-output /);
  assert.doesNotMatch(stdout, /--save/);
});

Deno.test("read-output --save names images as an export does", () => {
  const text = notebook([ran("x", ...["no image", PNG, PNG].map((data) => display({ "image/png": data })))]);
  using box = new Sandbox(text);
  const long = "n".repeat(60) + ".ipynb";
  box.write(text, long);
  const names = (...args: string[]) =>
    JSON.parse(box.cli(args, text).stdout).saved.map((path: string) => basename(path));
  assert.deepEqual(names("read-output", long, "0", "--save", "one"), names("export-notebook", long, "two/"));
  assert.deepEqual(names("read-output", "-", "0", "--save", "three"), ["cell-0-2.png", "cell-0-3.png"]);
  assert.deepEqual(names("read-output", NAME, "0", "--save", "four", "--first-image", "2"), ["a-0-3.png"]);
});
