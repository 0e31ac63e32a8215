import type { Json } from "../../json/value.ts";
import type { Notebook } from "../model/notebook.ts";

export type Language = "python" | "python2" | "other" | "unnamed";

const PYTHON = /^(?:i?python[\d. ]*|pyspark\d?)$/i;
const PYTHON_KERNEL = /python|pyspark|^conda-.*-py$/i;

/** The kernel's word comes first: `language_info` is only what the last kernel to run left behind. */
export function languageOf({ metadata }: Notebook): Language {
  const [kernel, info] = [metadata?.get("kernelspec"), metadata?.get("language_info")];
  const kernelName = kernel?.get("name")?.text ?? "";
  const named = kernel?.get("language")?.text || info?.get("name")?.text || metadata?.get("language")?.text;
  if (!named && !kernelName) return "unnamed";
  if (!(named ? PYTHON.test(named) : PYTHON_KERNEL.test(kernelName))) return "other";
  return /^2(?:\.|$)/.test(info?.get("version")?.text ?? "") || kernelName === "python2" ? "python2" : "python";
}

export function isPython(notebook: Notebook): boolean {
  return languageOf(notebook).startsWith("python");
}

/** VS Code, Snowflake and Azure Data Studio let one cell have a language of its own. */
export function namesOtherLanguage(cellMetadata: Json | undefined): boolean {
  const named = cellMetadata?.get("vscode")?.get("languageId")?.text ?? cellMetadata?.get("language")?.text;
  return !!named && !PYTHON.test(named);
}
