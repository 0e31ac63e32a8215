/** The one place that decides the language of a notebook, and of a cell. Languages are named in lower case. */
import { Json } from "../../json/value.ts";
import type { Cell } from "./cell.ts";
import type { Notebook } from "./notebook.ts";

/** Each known language, by its names and those of its kernels. */
const LANGUAGES: Readonly<Record<string, RegExp>> = {
  python: /^[ix]?python[\d. ]*$/,
  r: /^[ix]?r$/,
  julia: /^julia\b/,
  sage: /^sage(math)?([-_ ]?[\d.]+)?$/,
  javascript: /^(javascript|typescript|deno|tslab|jslab)$/,
  dotnet: /^([cf]#|[cf]sharp|powershell|polyglot-notebook|\.net-.*)$/,
  c: /^(c|(c\+\+|x?cpp)\d*)$/,
  shell: /^(ba|z)?sh$/,
  matlab: /^(matlab|octave)$/,
  go: /^(go|gophernotes|gonb)$/,
  sql: /^sql(ite)?$/,
  ...Object.fromEntries(
    "java kotlin scala groovy clojure rust ruby perl php lua haskell ocaml elixir swift fortran sas stata".split(" ")
      .map((name) => [name, new RegExp(`^${name}$`)]),
  ),
};

/** Such a name only hints at Python: one Spark kernel serves several languages, and an environment may hold any. */
const LIKELY_PYTHON_KERNEL = /python|pyspark|^conda-.*-py$/i;

/** Where editors mark a cell's own language: Polyglot Notebooks, Fabric and Synapse, VS Code, and Snowflake. */
const MARKS: readonly (readonly [key: string, inner?: string])[] = [
  ["polyglot_notebook", "kernelName"],
  ["dotnet_interactive", "language"],
  ["microsoft", "language"],
  ["vscode", "languageId"],
  ["language"],
];

/** How many cells are asked for their marks, so that the answer costs the same in any notebook. */
const MOST_CELLS_ASKED = 200;

/** The known language that goes by this name, or whose kernel does. */
export function knownLanguage(name = ""): string | undefined {
  const lowerCase = name.toLowerCase();
  return Object.keys(LANGUAGES).find((language) => LANGUAGES[language]!.test(lowerCase));
}

/** The language that a notebook's metadata names: by a kernel's name, then `language_info`, then the kernel's word. */
export function languageOf(metadata: Json | undefined): string | undefined {
  const kernel = kernelNameIn(metadata);
  return knownLanguage(kernel) ??
    languageNamed(metadata?.get("language_info")?.get("name")) ??
    languageNamed(metadata?.get("kernelspec")?.get("language")) ??
    markedLanguage(metadata) ??
    (LIKELY_PYTHON_KERNEL.test(kernel) ? "python" : undefined);
}

/** The language that a cell's metadata names. It overrides the notebook's. */
export function markedLanguage(metadata: Json | undefined): string | undefined {
  for (const [key, inner] of MARKS) {
    const holder = metadata?.get(key);
    const language = languageNamed(inner ? holder?.get(inner) : holder);
    if (language) return language;
  }
  return undefined;
}

/** Whether the notebook, or one of its cells, says that it is Python. */
export function isPython(notebook: Notebook): boolean {
  if (languageOf(notebook.metadata) === "python") return true;
  return notebook.cells.toArray(MOST_CELLS_ASKED).some((cell) =>
    cell.isCode && markedLanguage(cell.metadata) === "python"
  );
}

/** Whether the notebook is Python, or names neither a language nor a kernel. */
export function mayBePython(notebook: Notebook): boolean {
  return isPython(notebook) || (languageOf(notebook.metadata) === undefined && kernelNameIn(notebook.metadata) === "");
}

export function isPython2(metadata: Json | undefined): boolean {
  const version = metadata?.get("language_info")?.get("version")?.text ?? "";
  return /^2(\.|$)/.test(version) || kernelNameIn(metadata) === "python2";
}

/**
 * The metadata that marks a new code cell, in a notebook whose code cells are all marked: Fabric's pipelines fail on
 * a cell without. It is the mark of the notebook's language if a cell has that, and otherwise the commonest.
 */
export function usualMark(notebook: Notebook): Json | undefined {
  const marked: Cell[] = [];
  for (let index = 0; index < notebook.cells.length; index++) {
    const cell = notebook.cells.at(index);
    if (!cell.isCode) continue;
    if (!markedLanguage(cell.metadata)) return undefined;
    marked.push(cell);
  }
  const byLanguage = Map.groupBy(marked, (cell) => markedLanguage(cell.metadata));
  const own = byLanguage.get(languageOf(notebook.metadata));
  const [model] = own ?? [...byLanguage.values()].sort((a, b) => b.length - a.length)[0] ?? [];
  const mark = [...model?.metadata?.members ?? []].filter(([key]) => MARKS.some(([known]) => known === key));
  // VS Code marks only the cells that differ from the kernel, so its mark alone is no habit of the notebook.
  if (!own && mark.every(([key]) => key === "vscode")) return undefined;
  return Json.object(mark.map(([key, value]) => [key, value.reflowed()]));
}

function kernelNameIn(metadata: Json | undefined): string {
  return metadata?.get("kernelspec")?.get("name")?.text ?? "";
}

function languageNamed(value: Json | undefined): string | undefined {
  const name = value?.text?.trim().toLowerCase();
  // Fabric gives "Jupyter" as the language of its plain kernel.
  if (!name || name === "jupyter") return undefined;
  return /^pyspark\d?$/.test(name) ? "python" : knownLanguage(name) ?? name;
}
