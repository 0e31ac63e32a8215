/** The languages that jupytext writes scripts for, under the names that it gives them. */
import { extname } from "node:path";
import type { Json } from "../json/value.ts";

export interface ScriptLanguage {
  readonly name: string;
  readonly comment: string;
  /** "" unless the language has only block comments. */
  readonly commentEnd: string;
}

/** By comment sign. Of a language's extensions, the usual one is first. */
const FAMILIES: Record<string, Record<string, string>> = {
  "#": {
    ".py": "python",
    ".R": "R",
    ".r": "R",
    ".jl": "julia",
    ".sh": "bash",
    ".ps1": "powershell",
    ".coco": "coconut",
    ".gp": "gnuplot",
    ".robot": "robotframework",
    ".resource": "robotframework",
    ".sage": "sage",
    ".sos": "sos",
    ".tcl": "tcl",
    ".xsh": "xonsh",
  },
  "//": {
    ".cpp": "c++",
    ".cs": "csharp",
    ".do": "stata",
    ".fsx": "fsharp",
    ".fs": "fsharp",
    ".go": "go",
    ".groovy": "groovy",
    ".java": "java",
    ".js": "javascript",
    ".rs": "rust",
    ".scala": "scala",
    ".ts": "typescript",
  },
  "--": { ".hs": "haskell", ".lua": "lua" },
  "%": { ".m": "matlab", ".lgt": "logtalk", ".logtalk": "logtalk" },
  ";;": { ".clj": "clojure", ".ss": "scheme", ".scm": "scheme" },
  ";": { ".pro": "idl" },
  "/": { ".q": "q" },
  "(* *)": { ".ml": "ocaml", ".wolfram": "wolfram language" },
  "/* */": { ".mac": "maxima", ".sas": "sas" },
};

const BY_EXTENSION = new Map(
  Object.entries(FAMILIES).flatMap(([signs, family]) => {
    const [comment = "", commentEnd = ""] = signs.split(" ");
    return Object.entries(family).map(([extension, name]) => [extension, { name, comment, commentEnd }] as const);
  }),
);
const COMMENTS = new Map([...BY_EXTENSION.values()].map(({ name, comment }) => [name, comment]));

/** Cell magics that name a language which has no script of its own, or has it under another name. */
const OTHER_LANGUAGES = new Set(
  "c# cs cython f# fs html js latex markdown octave perl pypy python2 python3 ruby script sh spark sql svg".split(" "),
);
const ALIASES = new Map(
  Object.entries({ "r": "R", "octave": "matlab", "cs": "csharp", "c#": "csharp", "fs": "fsharp", "f#": "fsharp" }),
);

export function languageOfExtension(extension: string): ScriptLanguage | undefined {
  return BY_EXTENSION.get(extension);
}

/** A file's extension as the formats spell it: `.PY` is `.py`, and `.R` stays as it is. */
export function extensionOf(path: string): string {
  const extension = extname(path);
  return BY_EXTENSION.has(extension) ? extension : extension.toLowerCase();
}

export function commentOf(language: string): string | undefined {
  return COMMENTS.get(language);
}

/** Whether `%%name` makes a cell one of another language. */
export function isLanguageMagic(name: string): boolean {
  return COMMENTS.has(name) || OTHER_LANGUAGES.has(name);
}

export function usualName(language: string): string {
  const name = language.toLowerCase();
  return name.startsWith("c++") ? "c++" : ALIASES.get(name) ?? name;
}

/** The language that a notebook's metadata, or a script's header, names. */
export function declaredLanguage(metadata: Json | undefined): string | undefined {
  const name = metadata?.get("jupytext")?.get("main_language")?.text ||
    metadata?.get("kernelspec")?.get("language")?.text;
  return name ? usualName(name) : undefined;
}

/** The extension that a script of this notebook would have. */
export function usualExtension(metadata: Json | undefined): string | undefined {
  const language = declaredLanguage(metadata);
  const stated = language === "sage" ? ".sage" : metadata?.get("language_info")?.get("file_extension")?.text;
  if (stated && BY_EXTENSION.has(stated) && ![".r", ".fs", ".resource"].includes(stated)) return stated;
  const name = BY_EXTENSION.get(stated ?? "")?.name ?? language;
  return [...BY_EXTENSION].find(([, each]) => each.name === name)?.[0];
}
