/** jupytext's `formats`, such as `notebooks///ipynb,scripts///py:percent`, and the files that they pair. */
import { NbEditError } from "../../base/error.ts";
import type { Json } from "../../json/value.ts";
import { quote } from "../../text/excerpts.ts";
import { languageOfExtension, usualExtension } from "../languages.ts";

const DOCUMENT_EXTENSIONS = [".ipynb", ".md", ".markdown", ".Rmd", ".qmd", ".myst", ".mystnb", ".mnb"];
const NICKNAMES = new Map(Object.entries({
  "notebook": "ipynb",
  "script": "auto",
  "markdown": "md",
  "rmarkdown": "Rmd",
  "quarto": "qmd",
  "myst": "md:myst",
  "pandoc": "md:pandoc",
  "marimo": "py:marimo",
  "c++": "cpp",
}));

/** `TREE//FOLDER/PREFIX/SUFFIX.EXTENSION:NAME`, of which only the extension is needed. */
interface DeclaredFormat {
  /** Folders, anywhere above the file, that hold a tree of such files. */
  readonly tree: readonly string[];
  /** Folders right above the file. */
  readonly folder: readonly string[];
  readonly prefix: string;
  readonly suffix: string;
  readonly extension: string;
  readonly name: string | undefined;
}

/** A file's path as names. The first `fixed` folders lead to the config file, and no format may claim them. */
export interface Location {
  readonly folders: readonly string[];
  readonly fixed: number;
  readonly name: string;
}

export interface PairedFile {
  /** The names along the file's path, starting where the notebook's location starts. */
  readonly path: readonly string[];
  readonly extension: string;
  /** `percent`, `light` and so on, if the declaration says. */
  readonly format: string | undefined;
}

/** What the files of a pair have in common. Without a tree, all folders are `above`. */
interface Stem {
  readonly above: readonly string[];
  readonly below: readonly string[];
  readonly name: string;
}

/** The formats that a notebook's metadata, or a script's header, declares. */
export function declaredFormats(metadata: Json | undefined): string | undefined {
  return metadata?.get("jupytext")?.get("formats")?.text || metadata?.get("jupytext_formats")?.text || undefined;
}

/** The text files that `formats` pair with the notebook; `undefined` if they don't cover a notebook at that place. */
export function pairedFiles(formats: string, notebook: Location, metadata: Json | undefined): PairedFile[] | undefined {
  const all = formats.split(",").map((text) => text.trim()).filter(Boolean).flatMap((text) =>
    parseFormat(text, metadata) ?? []
  );
  for (const own of all) {
    const stem = own.extension === ".ipynb" ? stemOf(notebook, own) : undefined;
    if (!stem) continue;
    return all.filter(({ extension }) => extension !== ".ipynb").map((format) => {
      if ((format.tree.length > 0) !== (own.tree.length > 0)) {
        throw new NbEditError("bad_config", `In the formats ${quote(formats)}, only some have a folder before "//".`);
      }
      const name = format.prefix + stem.name + format.suffix + format.extension;
      const path = [...stem.above, ...format.tree, ...stem.below, ...format.folder, name];
      return { path, extension: format.extension, format: format.name };
    });
  }
  return undefined;
}

/** `undefined` for `auto` in a notebook that names no language. */
function parseFormat(text: string, metadata: Json | undefined): DeclaredFormat | undefined {
  const spelt = NICKNAMES.get(text.toLowerCase()) ?? text;
  const slash = spelt.lastIndexOf("/");
  const [ending = "", name] = spelt.slice(slash + 1).split(":");
  const dot = ending.lastIndexOf(".");
  const stated = "." + ending.slice(dot + 1);
  const extension = stated === ".auto" ? usualExtension(metadata) : stated;
  if (extension === undefined) return undefined;
  if (!DOCUMENT_EXTENSIONS.includes(extension) && !languageOfExtension(extension)) {
    throw new NbEditError("bad_config", `${quote(text)} is none of jupytext's formats.`);
  }

  const start = spelt.slice(0, Math.max(slash, 0));
  const treeEnd = start.lastIndexOf("//");
  const folder = start.slice(treeEnd < 0 ? 0 : treeEnd + 2).split("/");
  const prefix = folder.pop()!;
  const tree = start.slice(0, Math.max(treeEnd, 0)).split("/").filter(Boolean);
  return { tree, folder: folder.filter(Boolean), prefix, suffix: ending.slice(0, Math.max(dot, 0)), extension, name };
}

function stemOf(
  { folders, fixed, name }: Location,
  { tree, folder, prefix, suffix, extension }: DeclaredFormat,
): Stem | undefined {
  if (!name.startsWith(prefix) || !name.slice(prefix.length).endsWith(suffix + extension)) return undefined;
  const stem = name.slice(prefix.length, -(suffix + extension).length);

  // `../notebooks` leads out of a folder and into that one again, so its name is given back.
  const [rest, taken] = [[...folders], [] as string[]];
  for (const step of folder.toReversed()) {
    if (step === ".." && taken.length > 0) rest.push(taken.pop()!);
    else if (rest.length > fixed && rest.at(-1) === step) taken.push(rest.pop()!);
    else return undefined;
  }
  if (tree.length === 0) return { above: rest, below: [], name: stem };
  const at = rest.findLastIndex((_, at) => at >= fixed && tree.every((step, depth) => rest[at + depth] === step));
  return at < 0 ? undefined : { above: rest.slice(0, at), below: rest.slice(at + tree.length), name: stem };
}
