/** One cell as lines of a percent script, spelt as jupytext spells it. */
import { Json } from "../../json/value.ts";
import { shownOnMarker } from "../jupytext/filter.ts";
import { isLanguageMagic, usualName } from "../languages.ts";
import { areSame, isBlank, sourceLines } from "../lines.ts";
import { indentOf } from "./magics.ts";
import { printMarker } from "./marker.ts";
import { activeTag, type PlainCell, runsIn } from "../plain_cell.ts";
import type { Style } from "./style.ts";

/** What stands before and after text that is written as a string, in place of comments. */
export interface Quotes {
  readonly open: string;
  readonly close: string;
}

/** How a cell that is in a script already is written there. */
export interface CellForm {
  readonly quotes: Quotes | undefined;
  readonly isJson: boolean;
  /** The metadata on its marker, which stays there whatever the filter says. */
  readonly keys: readonly string[];
}

/** The marker, then the body. */
export function writeCell(cell: PlainCell, style: Style, form: CellForm = usualForm(cell, style)): string[] {
  const metadata = shownOnMarker(cell.metadata, style.filter("cell_metadata_filter"));
  for (const [key, value] of cell.metadata) if (form.keys.includes(key) && !metadata.has(key)) metadata.set(key, value);
  let lines = sourceLines(cell.source);
  const magic = style.isHydrogen ? undefined : languageMagic(lines[0]!, style);
  if (magic) {
    lines = lines.slice(1);
    if (magic.args) metadata.set("magic_args", Json.of(magic.args));
    if (magic.language) metadata.set("language", Json.of(magic.language));
  }
  const language = magic?.language || (cell.metadata.get("language")?.text ?? style.language);
  if (cell.type === "raw" && metadata.get("active")?.text === "") metadata.delete("active");

  const isCode = cell.type === "code" || activeTag(metadata) !== undefined ||
    (cell.type === "raw" && metadata.has("active"));
  const marker = style.markerLine(printMarker({ type: isCode ? undefined : cell.type, metadata, isJson: form.isJson }));
  const runs = isCode && (runsIn(style.extension, metadata) ?? usualName(language) === style.language);
  if (!runs) return [marker, ...form.quotes ? quoted(lines, form.quotes) : lines.map((line) => style.commented(line))];

  // GoNB's `%%` would be taken for a marker once it is commented.
  if (language === "go") lines = lines.map((line) => line.replace(/^(\/\/\s*)?(?=%%(\s*$|\s+-))/, "$1//gonb:"));
  const indent = isBlank(lines[0]) ? "" : indentOf(lines[0] ?? "");
  return [indent + marker, ...areSame(lines, [""]) ? [] : style.magicsOf(language).commented(lines)];
}

export function usualForm(cell: PlainCell, style: Style): CellForm {
  const setting = (cell.metadata.get("cell_marker") ?? style.option("cell_markers"))?.text ?? "";
  const [open = "", close = ""] = setting.includes(",")
    ? setting.split(",")
    : [setting + "\n", "\n" + setting.replace(/^r/i, "")];
  const sign = /^r?("""|''')/i.exec(open)?.[1];
  const quotes = sign && close.endsWith(sign) ? { open, close } : undefined;
  return { quotes, isJson: style.flag("cell_metadata_json", false), keys: [] };
}

/** Whether a cell that starts with `%%name` is written as one of that language. */
export function isForeign(name: string, style: Style): boolean {
  return isLanguageMagic(name) || (name !== "" && customMagics(style).includes(name));
}

/** An option that is not set gives the name "", as it does in jupytext, which splits an empty string. */
function customMagics(style: Style): string[] {
  return ["custom_cell_magics", "custom_language_magics"].flatMap((name) =>
    style.option(name)?.text?.split(",") ?? [""]
  );
}

export function cellMagicSign(style: Style): string {
  return style.language === "csharp" ? "#!" : "%%";
}

function languageMagic(line: string, style: Style): { language: string; args: string } | undefined {
  if (!line.startsWith(cellMagicSign(style))) return undefined;
  const [language = "", ...args] = style.language === "csharp" ? [line.slice(2).trim()] : line.slice(2).split(" ");
  // jupytext takes a bare `%%` for a magic without a name, and drops it.
  const isNameless = language === "" && !["go", "csharp"].includes(style.language) && customMagics(style).includes("");
  return isNameless || isForeign(language, style) ? { language, args: args.join(" ") } : undefined;
}

function quoted(lines: readonly string[], { open, close }: Quotes): string[] {
  const text = lines.join("\n");
  const raw = text.includes("\\") && !/^r/i.test(open) ? "r" : "";
  return sourceLines(raw + open + text + close);
}
