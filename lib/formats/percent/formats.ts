/** The percent format, and the scripts that share its header but have no markers that are read. */
import type { ReadText, TextFormat, TextSource } from "../format.ts";
import { languageOfExtension } from "../languages.ts";
import { cellsOfScript, firstLinesOf, writeScript } from "./convert.ts";
import { formatNameOf, isPercent, openScript } from "./script.ts";
import { firstDifference, followEdit, scriptTakingNotebook, takeScript } from "./sides.ts";

export const PERCENT: TextFormat = {
  title: "a script with # %% cells",
  recognise: (source) => isScript(source) && isPercent(formatNameOf(source)),
  read: readScript,
  write: writeScript,
  async update(source) {
    const script = await openScript(source);
    return {
      firstDifference: (notebook) => firstDifference(script, notebook),
      followEdit: (before, after) => followEdit(script, before, after),
      takeNotebook: (notebook) => scriptTakingNotebook(script, notebook),
      giveTo: (draft) => takeScript(draft, script),
    };
  },
};

export const PLAIN_SCRIPT: TextFormat = { title: "a script", recognise: isScript, read: readScript };

export const OTHER_JUPYTEXT_SCRIPT: TextFormat = {
  ...PLAIN_SCRIPT,
  title: "a script in jupytext's light format, or another that is not read",
  recognise: (source) => isScript(source) && formatNameOf(source) !== undefined,
  converter: (path, notebookPath) => ["jupytext", path, "--output", notebookPath],
};

export const MARIMO: TextFormat = {
  ...PLAIN_SCRIPT,
  title: "a marimo notebook",
  recognise: ({ file, around }) =>
    around.extension === ".py" && file.texts.some((line) => /^app\s*=\s*marimo\.App\(/.test(line)),
  converter: (path, notebookPath) => ["marimo", "export", "ipynb", path, "-o", notebookPath],
};

function isScript({ around }: TextSource): boolean {
  return languageOfExtension(around.extension) !== undefined;
}

async function readScript(source: TextSource): Promise<ReadText> {
  const script = await openScript(source);
  const { style, metadata } = script;
  return { cells: cellsOfScript(script), language: style.language, metadata, firstLines: firstLinesOf(script) };
}
