/** A script that has been opened: its lines, its header, and the style that it is written in. */
import { NbEditError } from "../../base/error.ts";
import type { Json } from "../../json/value.ts";
import type { Surroundings, TextSource } from "../format.ts";
import { findHeader, type Header, parseSection } from "./header.ts";
import { languageOfExtension } from "../languages.ts";
import type { TextFile } from "../lines.ts";
import { QuoteTracker } from "./quotes.ts";
import { Style } from "./style.ts";

export interface Script {
  readonly file: TextFile;
  readonly header: Header;
  /** The header's `jupyter` section. */
  readonly metadata: Json | undefined;
  /** `percent`, `light` and so on; `undefined` if nothing names one and there is no marker. */
  readonly format: string | undefined;
  readonly style: Style;
}

export function isPercent(format: string | undefined): boolean {
  return format === "percent" || format === "hydrogen";
}

/** The style of a script that is yet to be written. */
export function styleFor({ extension, format, config, metadata }: Surroundings): Style {
  const signs = languageOfExtension(extension);
  if (!signs) throw new NbEditError("bad_path", `${extension} is not a script's extension, such as .py, .R or .jl.`);
  const options = [config, metadata?.get("jupytext")];
  return new Style({ extension, signs, metadata: [metadata], options, isHydrogen: format === "hydrogen" });
}

/** What the header states for this extension, or else what the pair declares, or else what the markers show. */
export function formatNameOf({ file, around }: TextSource): string | undefined {
  const plain = styleFor(around);
  const section = findHeader(file.texts, plain).jupyter.map((at) => file.texts[at]).join("\n");
  // Telling a file's format must not wait for the YAML parser.
  const stated = (key: string): string | undefined => new RegExp(`\\b${key}: *["']?([\\w.]+)`).exec(section)?.[1];
  const named = (stated("extension") === around.extension ? stated("format_name") : undefined) ?? around.format;
  if (named !== undefined || !file.texts.some((line) => plain.isMarker(line))) return named;
  return hasLiveMagic(file.texts, plain) ? "hydrogen" : "percent";
}

export async function openScript(source: TextSource): Promise<Script> {
  const { file, around } = source;
  const plain = styleFor(around);
  const header = findHeader(file.texts, plain);
  const metadata = await parseSection(header.jupyter.map((at) => plain.uncommented(file.texts[at]!)));

  const marker = file.texts.find((line) => plain.isMarker(line));
  const format = formatNameOf(source);
  // The header tells how the script was written, even if that was under a config that is out of reach.
  const style = plain.with({
    metadata: [metadata, around.metadata],
    options: [metadata?.get("jupytext"), around.config, around.metadata?.get("jupytext")],
    isHydrogen: format === "hydrogen",
    isTight: marker?.trimStart().startsWith(plain.comment + "%%"),
  });
  return { file, header, metadata, format, style };
}

function hasLiveMagic(lines: readonly string[], style: Style): boolean {
  const [quotes, magics] = [new QuoteTracker(style.language), style.magicsOf(style.language)];
  return lines.some((line) =>
    quotes.startsInCode(line) && !line.trimStart().startsWith(style.comment) && magics.isMagic(line)
  );
}
