/** A script that has been opened: its lines, its header, and the style that it is written in. */
import { isUtf8 } from "node:buffer";
import { NbEditError } from "../../base/error.ts";
import type { Json } from "../../json/value.ts";
import { findHeader, type Header, parseSection } from "./header.ts";
import { languageOfExtension } from "./languages.ts";
import { TextFile } from "./lines.ts";
import { QuoteTracker } from "./quotes.ts";
import { Style } from "./style.ts";

export const LARGEST_SCRIPT: number = 64 * 2 ** 20;

/** What is known of a script from outside it. */
export interface Surroundings {
  readonly extension: string;
  /** The format that the pair's declaration names. */
  readonly format?: string;
  /** The options in jupytext's config file. */
  readonly config?: Json;
  /** The notebook's. */
  readonly metadata?: Json;
}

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

export async function openScript(bytes: Uint8Array, around: Surroundings): Promise<Script> {
  if (!isUtf8(bytes) || bytes.includes(0)) {
    throw new NbEditError("not_utf8", "The script is not UTF-8 text.", { remedy: "Save it as UTF-8." });
  }
  const file = new TextFile(new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes));
  const plain = styleFor(around);
  const header = findHeader(file.texts, plain);
  const metadata = await parseSection(header.jupyter.map((at) => plain.uncommented(file.texts[at]!)));

  const marker = file.texts.find((line) => plain.isMarker(line));
  const stated = metadata?.get("jupytext")?.get("text_representation");
  const format = (stated?.get("extension")?.text === around.extension ? stated.get("format_name")?.text : undefined) ??
    around.format ?? (marker === undefined ? undefined : hasLiveMagic(file.texts, plain) ? "hydrogen" : "percent");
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
