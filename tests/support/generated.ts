// deno-lint-ignore-file no-explicit-any
/** Notebooks of random content and style, for property tests. */
import * as fc from "fast-check";
import { code, display, markdown, notebookData, PNG, ran, sortKeys } from "./fixtures.ts";

const plotted = (source: string) => ran(source, display({ "image/png": PNG, "application/json": { é: [1.5, {}] } }));
const pictured = (source: string) => markdown(source, { attachments: { "ü.png": { "image/png": PNG } } });

export const text = fc.array(fc.constantFrom("a", "b ", "\n", "\n", '"', "\\", "é", "😀", "</", "\t", "\u2028", "$&"), {
  maxLength: 8,
})
  .map((parts) => parts.join(""));
export const type = fc.constantFrom("code", "markdown", "raw");

export const files = fc.record({
  cells: fc.array(fc.tuple(fc.constantFrom(code, markdown, ran, plotted, pictured), text), { maxLength: 5 }),
  minor: fc.constantFrom(0, 4, 5),
  indent: fc.constantFrom("", " ", "    ", "\t"),
  eol: fc.constantFrom("\n", "\r\n"),
  bom: fc.constantFrom("", "", "\ufeff"),
  sorted: fc.boolean(),
  ascii: fc.boolean(),
  joined: fc.boolean(),
}).map(({ cells, minor, indent, eol, bom, sorted, ascii, joined }) => {
  const data = notebookData(cells.map(([make, source]) => make(source)), { minor });
  const replacer = (key: string, value: any) => joined && key === "source" ? value.join("") : value;
  const spelt = JSON.stringify(sorted ? sortKeys(data) : data, replacer, indent).replaceAll("\n", eol);
  return bom +
    (ascii
      ? spelt.replace(/[^ -~\s]|\u2028/g, (unit) => "\\u" + unit.charCodeAt(0).toString(16).padStart(4, "0"))
      : spelt);
});
