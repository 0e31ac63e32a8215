/** Lines of a percent script as cells, read as jupytext reads them. */
import type { Json } from "../../json/value.ts";
import { usualName } from "../languages.ts";
import { isBlank } from "../lines.ts";
import { withoutSign } from "./magics.ts";
import { BARE_MARKER, type Marker, parseMarker } from "./marker.ts";
import { type Metadata, type PlainCell, runsIn } from "../plain_cell.ts";
import { QuoteTracker } from "./quotes.ts";
import type { Style } from "./style.ts";
import { type CellForm, cellMagicSign, isForeign, type Quotes } from "./write_cell.ts";

export interface ScriptCell extends PlainCell {
  readonly form: CellForm;
  /** Its lines: the marker, which the first cell may lack; the body; the gap; and where the next cell starts. */
  readonly start: number;
  readonly bodyStart: number;
  readonly bodyEnd: number;
  readonly end: number;
}

export function readCells(lines: readonly string[], style: Style, start = 0): ScriptCell[] {
  const cells: ScriptCell[] = [];
  for (let at = start; at < lines.length; at = cells.at(-1)!.end) cells.push(readCell(lines, at, style));
  return cells;
}

export function readCell(lines: readonly string[], start: number, style: Style): ScriptCell {
  const isMarked = style.isMarker(lines[start]!);
  const marker = isMarked ? parseMarker(style.markerText(lines[start]!)) : BARE_MARKER;
  const language = marker.metadata.get("language")?.text || style.language;
  const type = marker.type ?? (runsIn(".ipynb", marker.metadata) === false ? "raw" : "code");

  const bodyStart = start + Number(isMarked);
  const end = nextMarker(lines, start, style, new QuoteTracker(language));
  const hasWideGap = end - start >= 3 && !isBlank(lines[end - 3]) && isBlank(lines[end - 2]);
  const bodyEnd = isBlank(lines[end - 1]) ? end - (hasWideGap ? 2 : 1) : end;
  const body = lines.slice(bodyStart, bodyEnd);

  const runs = runsIn(style.extension, marker.metadata);
  const string = style.extension === ".py" && !(runs ?? type === "code") ? asString(body) : undefined;
  const text = string?.text ?? uncommented(body, { type, language, runs }, style).join("\n");
  const { magic, metadata } = withLanguageAsMagic(marker, style);
  const form = { quotes: string?.quotes, isJson: marker.isJson, keys: [...metadata.keys()] };
  return { type, source: magic + text, metadata, form, start, bodyStart, bodyEnd, end };
}

/** Without `quotes`, a line in a string counts too. */
export function nextMarker(lines: readonly string[], start: number, style: Style, quotes?: QuoteTracker): number {
  for (let at = start; at < lines.length; at++) {
    const isCode = quotes?.startsInCode(lines[at]!) ?? true;
    if (isCode && at > start && style.isMarker(lines[at]!)) return at;
  }
  return lines.length;
}

interface Nature {
  readonly type: string;
  readonly language: string;
  readonly runs: boolean | undefined;
}

function uncommented(body: readonly string[], { type, language, runs }: Nature, style: Style): string[] {
  if (runs === false || (runs === undefined && language !== style.language)) {
    return body.map((line) => withoutSign(line, style.comment));
  }
  const magics = style.magicsOf(language);
  let lines = magics.areCommented ? magics.uncommented(body) : [...body];
  if (language === "go") lines = lines.map((line) => line.replace(/^(\/\/\s*)?\/\/\s*gonb:(?=%%)/, "$1"));
  if (type === "code") return withoutLightEscapes(lines, language, style);
  return type === "raw" && runs ? lines : lines.map((line) => style.uncommented(line));
}

/** jupytext takes `# # +` for an escaped marker of its light format, in any script. */
function withoutLightEscapes(lines: string[], language: string, { comment }: Style): string[] {
  if (!lines.some((line) => line.startsWith(comment) && line.includes("+"))) return lines;
  const escaped = new RegExp(`^(${RegExp.escape(comment)} ?){2,}\\+`);
  const quotes = new QuoteTracker(language);
  return lines.map((line) => quotes.startsInCode(line) && escaped.test(line) ? withoutSign(line, comment) : line);
}

function asString(body: readonly string[]): { text: string; quotes: Quotes } | undefined {
  const whole = body.join("\n").trim();
  const [open, sign] = /^r?("""|''')\n?/i.exec(whole) ?? [];
  if (!open || !sign || !whole.slice(open.length).endsWith(sign)) return undefined;
  const inside = whole.slice(open.length, -sign.length);
  const close = inside.endsWith("\n") ? "\n" + sign : sign;
  return { text: whole.slice(open.length, -close.length).replace(/\n$/, ""), quotes: { open, close } };
}

/** `language="bash"` on a marker stands for `%%bash` in the cell. */
function withLanguageAsMagic(marker: Marker, style: Style): { magic: string; metadata: Metadata } {
  const metadata = new Map<string, Json>(marker.metadata);
  if (metadata.get("active")?.text === "" && !marker.type) metadata.delete("active");
  const language = metadata.get("language")?.text ?? "";
  if (language === style.language) metadata.delete("language");
  if (usualName(language) === style.language || !isForeign(language, style)) return { magic: "", metadata };
  const args = metadata.get("magic_args")?.text;
  metadata.delete("language");
  metadata.delete("magic_args");
  return { magic: `${cellMagicSign(style)}${language}${args === undefined ? "" : " " + args}\n`, metadata };
}
