/** jupytext's config files. A parser is loaded only for a file that is one. */
import { NbEditError } from "../../base/error.ts";
import { Json } from "../../json/value.ts";
import { withYaml } from "./yaml.ts";

const STEMS = ["jupytext", "jupytext.toml", "jupytext.yml", "jupytext.yaml", "jupytext.json"];
const PROJECT_FILE = "pyproject.toml";

/** In the order in which jupytext tries them in each folder. */
export const CONFIG_NAMES: readonly string[] = [
  ...STEMS,
  ...STEMS.map((name) => "." + name),
  ".jupytext.py",
  PROJECT_FILE,
];

/** Most projects have a `pyproject.toml`, and many name jupytext there as a mere dependency. */
const MAY_HAVE_SECTION = /tool["']?\s*\.\s*["']?jupytext|^[ \t]*(\[\s*tool\s*\]|tool\s*=)/m;

export interface Config {
  /** Groups of formats. The first that covers a notebook pairs it. */
  readonly groups: readonly string[];
  readonly options: Json;
}

/** `undefined` for a `pyproject.toml` without a section for jupytext. */
export async function parseConfig(name: string, text: string): Promise<Config | undefined> {
  if (name.endsWith(".py")) throw new NbEditError("bad_config", "It is Python, which nb-edit never runs.");
  if (name === PROJECT_FILE && !MAY_HAVE_SECTION.test(text)) return undefined;
  const document = await parseDocument(name, text);
  const stated = name === PROJECT_FILE ? document.get("tool")?.get("jupytext") : document;
  if (!stated) return undefined;
  if (stated.kind !== "object" && !stated.isEmpty) throw new NbEditError("bad_config", "It is no table of options.");

  // Options had `default_` before their names once, and jupytext still takes those.
  const options = new Map(stated.members);
  for (const [key, value] of stated.members) {
    const newName = key.replace(/^default_(jupytext_)?/, "");
    if (!options.has(newName)) options.set(newName, value);
  }
  return { groups: groupsOf(options.get("formats")), options: Json.object(options) };
}

async function parseDocument(name: string, text: string): Promise<Json> {
  if (text.trim() === "") return Json.of({});
  try {
    if (name.endsWith(".json")) return Json.of(JSON.parse(text));
    if (!/\.ya?ml$/.test(name)) return Json.of((await import("smol-toml")).parse(text));
    return Json.of(await withYaml(({ parse }) => parse(text, { logLevel: "error", uniqueKeys: false })));
  } catch (error) {
    // A parser's own message quotes the text, which is no notebook's and may be outside the roots.
    const { line, linePos } = error as { line?: number; linePos?: { line: number }[] };
    const at = line ?? linePos?.[0]?.line;
    throw new NbEditError("bad_config", `It has a syntax error${at === undefined ? "" : ` on line ${at}`}.`);
  }
}

function groupsOf(formats: Json | undefined): string[] {
  if (!formats || formats.isEmpty) return [];
  if (formats.text !== undefined) return formats.text.split(";");
  return (formats.kind === "list" ? formats.items : [formats]).map((group) => {
    if (group.text !== undefined) return group.text;
    const byFolder = [...group.members];
    if (group.kind !== "object" || byFolder.some(([, format]) => format.text === undefined)) {
      throw new NbEditError("bad_config", "Its formats must be a string, a list, or a table of folders.");
    }
    return byFolder.map(([folder, { text }]) => folder ? `${folder.replace(/\/$/, "")}///${text}` : text).join();
  });
}
