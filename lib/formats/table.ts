/** The text formats that notebooks come in. The rest of nb-edit reaches them through this table alone. */
import { isUtf8 } from "node:buffer";
import { NbEditError } from "../base/error.ts";
import { decode } from "../json/bytes.ts";
import { DATABRICKS } from "./databricks.ts";
import type { Surroundings, TextFormat, TextSource } from "./format.ts";
import { languageOfExtension } from "./languages.ts";
import { TextFile } from "./lines.ts";
import { MARIMO, OTHER_JUPYTEXT_SCRIPT, PERCENT, PLAIN_SCRIPT } from "./percent/formats.ts";
import { isPercent } from "./percent/script.ts";

/** Any format shows about as much of an edit as a percent script does. */
export { isShownInText } from "./percent/sides.ts";

const QUARTO: TextFormat = {
  title: "a Quarto document",
  recognise: ({ around }) => around.extension === ".qmd",
  converter: (path, notebookPath) => ["quarto", "convert", path, "--output", notebookPath],
};

const MARKDOWN: TextFormat = {
  title: "a Markdown document",
  recognise: ({ around }) => /^\.(md|markdown|rmd|myst|mystnb|mnb)$/i.test(around.extension),
  converter: (path, notebookPath) => ["jupytext", path, "--output", notebookPath],
};

const FORMATS: readonly TextFormat[] = [
  QUARTO,
  MARKDOWN,
  DATABRICKS,
  PERCENT,
  MARIMO,
  OTHER_JUPYTEXT_SCRIPT,
  PLAIN_SCRIPT,
];

export function formatOf(source: TextSource): TextFormat | undefined {
  return FORMATS.find((format) => format.recognise(source));
}

/** How a file that is yet to be made is written; `undefined` if nb-edit does not write its format. */
export function writerFor({ extension, format = "percent" }: Surroundings): TextFormat["write"] {
  return languageOfExtension(extension) && isPercent(format) ? PERCENT.write : undefined;
}

export function textSourceOf(bytes: Uint8Array, around: Surroundings): TextSource {
  if (!isUtf8(bytes) || bytes.includes(0)) {
    throw new NbEditError("not_utf8", "The script is not UTF-8 text.", { remedy: "Save it as UTF-8." });
  }
  return { file: new TextFile(decode(bytes)), around };
}
