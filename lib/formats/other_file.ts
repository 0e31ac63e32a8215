/** What to say of a file that was given as a notebook and is none. Nothing of its content is quoted: it may be a secret. */
import { NbEditError } from "../base/error.ts";
import { shellCommand } from "../base/shell.ts";
import { say, toolCall, type Words } from "../base/words.ts";
import { bomLength, decode } from "../json/bytes.ts";
import { parse } from "../json/parse.ts";
import { JsonSyntaxError } from "../json/scan.ts";
import type { TextFormat } from "./format.ts";
import { extensionOf } from "./languages.ts";
import { TextFile } from "./lines.ts";
import { formatOf } from "./table.ts";

/** Every format shows what it is near its top. */
const BYTES_LOOKED_AT = 65_536;
/** git's markers may stand before the first key. */
const NOTEBOOK_START = /^(\s|\{|<{7}.*\r?\n)+"(cells|metadata|nbformat|nbformat_minor|worksheets)"/;
const NOTEBOOK_SIGN = /"nbformat"\s*:|"cell_type"\s*:\s*"(code|markdown|raw)"/;

/** Whether a file that is not named as a notebook holds one, even a damaged one. */
export function holdsNotebook(bytes: Uint8Array): boolean {
  try {
    const root = parse(bytes);
    const hasCells = root.get("cells") !== undefined || root.get("worksheets") !== undefined;
    return hasCells && root.get("nbformat") !== undefined;
  } catch (error) {
    if (!(error instanceof JsonSyntaxError)) throw error;
    const opening = decode(bytes, bomLength(bytes), BYTES_LOOKED_AT);
    return NOTEBOOK_START.test(opening) && NOTEBOOK_SIGN.test(opening);
  }
}

/** `isTaken` tells whether a path is in use: the converters overwrite without asking. */
export function notANotebook(path: string, bytes: Uint8Array, isTaken: (path: string) => boolean): NbEditError {
  const file = new TextFile(decode(bytes, 0, BYTES_LOOKED_AT));
  const format = formatOf({ file, around: { extension: extensionOf(path) } });
  if (!format) {
    const finding = `${path} is not a notebook: its name does not end in .ipynb, and it holds none.`;
    return new NbEditError("not_a_notebook", finding, { remedy: "Check the path." });
  }
  const stem = path.slice(0, path.length - extensionOf(path).length);
  let notebookPath = `${stem}.ipynb`;
  const twin = isTaken(notebookPath) ? ` ${notebookPath} may be its notebook.` : "";
  for (let number = 2; isTaken(notebookPath); number++) notebookPath = `${stem}_${number}.ipynb`;
  const remedy = howToConvert(format, path, notebookPath) ??
    say`Edit it as text, or import it: ${toolCall("create_notebook", { path: notebookPath, from_path: path })}.`;
  return new NbEditError("not_a_notebook", `${path} is ${format.title}, not a Jupyter notebook.${twin}`, { remedy });
}

/** `undefined` if nb-edit reads the format's cells itself. */
export function howToConvert({ converter }: TextFormat, path: string, notebookPath: string): Words | undefined {
  return converter && `To make a notebook of its cells, run: ${shellCommand(converter(path, notebookPath))}`;
}
