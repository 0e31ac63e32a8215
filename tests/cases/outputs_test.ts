// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { display, lines, markdown, notebook, PNG, ran, stream } from "../support/fixtures.ts";
import { connect } from "../support/mcp_client.ts";
import { Sandbox } from "../support/sandbox.ts";

const SVG = '<?xml version="1.0"?>\n<!DOCTYPE svg PUBLIC "a" "b">\n<!-- made -->\n<svg><text>Étiquette</text></svg>\n';
const TABLE = '<table><tr><td><a href="https://example.org/hidden">one</a> <b>t</b>wo</td></tr></table>';

function filled(start: string, fill: (bytes: Buffer) => unknown): string {
  const bytes = Buffer.alloc(64);
  bytes.write(start, "latin1");
  fill(bytes);
  return bytes.toString("base64");
}

/** The header of an image of each kind, with this size. */
const HEADERS: [string, (width: number, height: number) => string][] = [
  ["png", (w, h) => filled("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", (b) => [b.writeUInt32BE(w, 16), b.writeUInt32BE(h, 20)])],
  ["gif", (w, h) => filled("GIF89a", (b) => [b.writeUInt16LE(w, 6), b.writeUInt16LE(h, 8)])],
  // A thumbnail of 1 x 1 and a byte of padding come before the progressive frame.
  ["jpeg", (w, h) =>
    filled(
      "\xff\xd8\xff\xe1\0\x0b\xff\xc0\0\x11\x08\0\x01\0\x01\xff\xff\xc2\0\x11\x08",
      (b) => [b.writeUInt16BE(h, 21), b.writeUInt16BE(w, 23)],
    )],
  ["webp", (w, h) => filled("RIFF\0\0\0\0WEBPVP8 ", (b) => [b.writeUInt16LE(w, 26), b.writeUInt16LE(h, 28)])],
  ["webp", (w, h) => filled("RIFF\0\0\0\0WEBPVP8L", (b) => b.writeUInt32LE(w - 1 | h - 1 << 14, 21))],
  ["webp", (w, h) => filled("RIFF\0\0\0\0WEBPVP8X", (b) => [b.writeUIntLE(w - 1, 24, 3), b.writeUIntLE(h - 1, 27, 3)])],
];

Deno.test("an image over 8,000 pixels a side, or with a damaged header, is described and not sent", async () => {
  for (const [format, header] of HEADERS) {
    const cutOff = header(10, 10).slice(0, format === "gif" ? 8 : 20);
    const images = [header(9000, 600), header(600, 8001), cutOff, header(8000, 8000)];
    using box = new Sandbox(notebook([ran("x", ...images.map((data) => display({ [`image/${format}`]: data })))]));
    assert.equal((await box.run("read_output", { index: 0 })).images.length, 1, format);
    assert.match(await box.text("read_output", { index: 0 }), /9000 x 600.*600 x 8001.*damaged/s);
  }
});

Deno.test("an MCP client gets neither an oversized plot nor an SVG as an image, and --save writes both", async () => {
  const wide = HEADERS[0]![1](9000, 600);
  const attachments = { "a.svg": { "image/svg+xml": Buffer.from(SVG).toString("base64") } };
  using box = new Sandbox(notebook([
    ran("x", display({ "image/png": wide }), display({ "image/svg+xml": lines(SVG) })),
    markdown("![](attachment:a.svg)", { attachments }),
    ran("y"),
  ]));
  await using mcp = await connect(box);
  const { content } = await mcp.call("read_output", { index: 0 });
  assert.deepEqual(content.map(({ type }: any) => type), ["text"]);
  assert.match(content[0].text, /9000 x 600.*SVG; mime: \\"image\/svg\+xml/s);

  const save = (index: number) => box.cliJson("read-output", "a.ipynb", String(index), "--save", "out");
  assert.deepEqual(save(0).saved, [box.path("out/a-0-1.png"), box.path("out/a-0-2.svg")]);
  assert.equal(save(1).saved.length, 1);
  assert.deepEqual([box.read("out/a-0-2.svg"), box.read("out/a-1-1.svg")], [SVG, SVG]);
  const { stdout, stderr } = box.cli(["read-output", "a.ipynb", "2", "--save", "out", "--format", "text"]);
  assert.match(stdout + stderr, /Nothing was saved/);
});

Deno.test("read_output names the stored types, and reads one as it is", async () => {
  const data = { "text/plain": "DataFrame[a: int]", "text/html": TABLE, "image/png": PNG, "image/svg+xml": lines(SVG) };
  const text = notebook([ran("x", display(data), display({ "application/json": { n: "N" } }))]);
  using box = new Sandbox(text.replace('"N"', "1.0"));
  const read = (mime?: string) => box.call("read_output", { index: 0, mime });
  assert.deepEqual((await read()).mime_types.sort(), [...Object.keys(data), "application/json"].sort());
  assert.match(await box.text("read_output", { index: 0 }), /mime.*text\/html/);
  assert.equal((await read("text/html")).text, TABLE);
  assert.equal((await read("image/svg+xml")).text, SVG);
  assert.equal((await read("application/json")).text, '{"n":1.0}');
  assert.equal((await box.call("read_output", { index: 0, mime: "text/html", offset: 7 })).text, TABLE.slice(7));
  assert.equal((await box.run("read_output", { index: 0, mime: "text/html" })).images.length, 0);
  assert.equal((await box.run("read_output", { index: 0, mime: "image/png" })).images.length, 1);
  await box.refuses("read_output", { index: 0, mime: "text/latex" }, "mime_not_found", /text\/html/);
  assert.equal(box.cliJson("read-output", "a.ipynb", "0", "--mime", "text/html").text, TABLE);
});

Deno.test("a search finds all text that outputs store, once, and no base64", async () => {
  using box = new Sandbox(notebook([ran(
    "x",
    stream("first\nloading 10%\rloading \x1b[1mdone\x1b[0m\n\x1b]8;;https://example.org/link\x07here\x1b]8;;\x07\n"),
    display({ "text/plain": "DataFrame[one: int]", "text/html": `${TABLE}\n<img src="data:image/png;base64,${PNG}">` }),
    display({ "text/plain": "<Figure>", "image/png": PNG, "image/svg+xml": SVG, "application/x-thing": PNG }),
    display({ "application/vnd.plotly.v1+json": { data: [{ name: 'the "best" trace' }] } }),
  )]));
  const found = async (query: string) =>
    (await box.call("search_cells", { query, outputs: true })).matches.map(({ line, mime }: any) => mime ?? line);
  assert.deepEqual(await found("10%"), [2]);
  assert.deepEqual(await found("loading"), [2]);
  assert.deepEqual(await found("org/link"), [3]);
  assert.deepEqual(await found("one"), [2, 4]);
  assert.deepEqual(await found("org/hidden"), ["text/html"]);
  assert.deepEqual(await found("one two"), ["text/html"]);
  assert.deepEqual(await found("Étiquette"), ["image/svg+xml"]);
  assert.deepEqual(await found('"best" trace'), ["application/vnd.plotly.v1+json"]);
  assert.deepEqual(await found(PNG.slice(0, 10)), []);
});
