import { Parser } from "htmlparser2";

const HIDDEN = new Set(["script", "style", "head", "template", "svg"]);
const BLOCK = /^(p|div|br|hr|li|ul|ol|tr|table|caption|pre|h[1-6]|dt|dd|section|details|summary|blockquote)$/;

/** What a reader would see of some HTML: a line for each block and table row, with `|` between a row's cells. */
export function htmlToText(html: string): string {
  const lines: string[] = [];
  let line = "";
  let [hidden, preformatted, columns] = [0, 0, 0];
  const endLine = (): void => {
    if (line.trim()) lines.push(preformatted > 0 ? line.trimEnd() : line.replace(/ {2,}/g, " ").trim());
    line = "";
  };
  new Parser({
    onopentag(name, attributes) {
      // Blocks inside a table cell stay on the row's line.
      if (name === "tr") columns = 0;
      if (BLOCK.test(name) && columns === 0) endLine();
      if (HIDDEN.has(name)) hidden++;
      else if (name === "pre") preformatted++;
      else if (name === "td" || name === "th") line += columns++ > 0 ? " | " : "";
      else if (name === "li") line += "- ";
      else if (name === "img" || name === "iframe") line += `[${name}${attributes.alt ? `: ${attributes.alt}` : ""}]`;
    },
    ontext(text) {
      if (hidden === 0) line += preformatted > 0 ? text : text.replace(/\s+/g, " ");
    },
    onclosetag(name) {
      if (name === "tr" || name === "table") columns = 0;
      if (BLOCK.test(name) && columns === 0) endLine();
      else if (BLOCK.test(name)) line += " ";
      if (HIDDEN.has(name)) hidden--;
      else if (name === "pre") preformatted--;
    },
  }).end(html);
  endLine();
  return lines.join("\n");
}
