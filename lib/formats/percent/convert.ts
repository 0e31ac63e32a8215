/** A whole script from cells, and cells from a whole script. */
import { Json } from "../../json/value.ts";
import type { ScriptText, Surroundings } from "../format.ts";
import { joinBlocks, lossIn } from "./blocks.ts";
import { shownInHeader } from "../jupytext/filter.ts";
import { fencedHeader, frontMatterCell, frontMatterOf, printSection } from "./header.ts";
import { isBlank, newLine, textsOf } from "../lines.ts";
import type { PlainCell } from "../plain_cell.ts";
import { readCells, type ScriptCell } from "./read_cell.ts";
import { isPercent, type Script, styleFor } from "./script.ts";
import { linesFrom, usualGap } from "./spacing.ts";
import type { Style } from "./style.ts";
import { writeCell } from "./write_cell.ts";

const FORMAT_VERSION = "1.3";

export async function writeScript(cells: readonly PlainCell[], around: Surroundings): Promise<ScriptText> {
  const style = styleFor(around);
  const frontMatter = frontMatterOf(cells[0], style);
  const skipped = Number(frontMatter !== undefined);
  const blocks = cells.slice(skipped).map((cell) => ({
    cell,
    lines: writeCell(cell, style).map(newLine),
    gap: undefined,
  }));

  const settings = around.metadata?.get("jupytext");
  const [executable, encoding] = [settings?.get("executable")?.text, settings?.get("encoding")?.text];
  const yaml = [...frontMatter ?? [], ...await printSection(newHeaderMetadata(around.metadata, style))];
  const lines = [
    ...executable ? ["#!" + executable] : [],
    ...encoding ? [encoding] : [],
    ...yaml.length > 0 ? fencedHeader(yaml, style) : [],
    ...yaml.length > 0 && blocks.length > 0 ? [""] : [],
    ...textsOf(joinBlocks(blocks, style)),
  ];
  return {
    text: lines.map((line) => line + "\n").join("").toWellFormed(),
    losses: blocks.flatMap((block, at) => lossIn(block, at + skipped, style) ?? []),
  };
}

/** What a header shows of a notebook's metadata, less what describes the script itself. */
export function headerMetadata(metadata: Json | undefined, style: Style): Json {
  const members = new Map(metadata?.members);
  const settings = members.get("jupytext")?.without("text_representation", "executable", "encoding");
  if (settings?.kind === "object" && !settings.isEmpty) members.set("jupytext", settings);
  else members.delete("jupytext");
  return Json.object(shownInHeader(members, style.filter("notebook_metadata_filter")));
}

function newHeaderMetadata(metadata: Json | undefined, style: Style): Json {
  const settings = new Map(metadata?.get("jupytext")?.without("executable", "encoding").members);
  const formats = metadata?.get("jupytext_formats");
  if (formats && !settings.has("formats")) settings.set("formats", formats);
  const format_name = style.isHydrogen ? "hydrogen" : "percent";
  settings.set(
    "text_representation",
    Json.of({ extension: style.extension, format_name, format_version: FORMAT_VERSION }),
  );
  const members = new Map(metadata?.members).set("jupytext", Json.object(settings));
  return Json.object(shownInHeader(members, style.filter("notebook_metadata_filter")));
}

/** The front matter, as lines of the cell that it stands for. */
export function frontMatterIn({ file, header, style }: Script): string[] {
  if (!style.flag("root_level_metadata_as_raw_cell", true)) return [];
  return header.frontMatter.map((at) => style.uncommented(file.texts[at]!));
}

/** The `#!` and encoding lines, as jupytext keeps them in its metadata. A plain script has them in its one cell. */
export function firstLinesOf({ file, header, format, metadata }: Script): Map<string, Json> {
  const kept = new Map<string, Json>();
  if (!isPercent(format) && !metadata) return kept;
  for (const [at, line] of file.texts.slice(0, header.start).entries()) {
    if (at === 0 && line.startsWith("#!")) kept.set("executable", Json.of(line.slice(2)));
    else kept.set("encoding", Json.of(line));
  }
  return kept;
}

/** A script in no format with markers is one cell, in which a comment stays a comment. */
export function cellsOfScript(script: Script): PlainCell[] {
  const { file: { texts }, header, style } = script;
  if (!isPercent(script.format)) {
    const source = texts.slice(script.metadata ? header.bodyStart : 0).join("\n").replace(/^\n+/, "").trimEnd();
    return source === "" ? [] : [{ type: "code", source, metadata: new Map() }];
  }
  const frontMatter = frontMatterIn(script);
  const cells = readCells(texts, style, header.bodyStart).filter((cell) => !isOnlySpace(cell));
  return [
    ...frontMatter.length > 0 ? [frontMatterCell(frontMatter)] : [],
    ...cells.map((cell) => withLayout(cell, script)),
  ];
}

/** Blank lines above the first marker. */
export function isOnlySpace(cell: ScriptCell): boolean {
  return cell.bodyStart === cell.start && isBlank(cell.source);
}

/** The cell gets the metadata that would make jupytext write it just as it stands in the script. */
function withLayout(cell: ScriptCell, { file: { texts }, style }: Script): PlainCell {
  const metadata = new Map(cell.metadata);
  const { open = "", close = "" } = cell.form.quotes ?? {};
  if (open.endsWith("\n") && close.startsWith("\n")) metadata.set("cell_marker", Json.of(open.trimEnd()));
  else if (/^r/i.test(open)) metadata.set("cell_marker", Json.of(`${open},${close}`));
  const isLast = cell.end === texts.length;
  const gap = cell.end - cell.bodyEnd + Number(isLast);
  const usual = isLast
    ? 1
    : usualGap(texts.slice(cell.bodyStart, cell.bodyEnd), () => linesFrom(texts, cell.end), style);
  if (gap !== usual) metadata.set("lines_to_next_cell", Json.of(gap));
  return { type: cell.type, source: cell.source, metadata };
}
