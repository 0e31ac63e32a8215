/** A mime bundle, which holds one result in several forms, as text for a reader. */
import { compactJson } from "../../json/compact.ts";
import type { Json } from "../../json/value.ts";
import { withoutLongData } from "../../text/data_uri.ts";
import { htmlToText } from "../../text/html_text.ts";
import { readMultiline } from "../model/multiline.ts";
import { clip, counted, listSome, quote } from "../../text/excerpts.ts";

/** `<IPython.core.display.HTML object>` and its kin say nothing; the content is in another form. */
const BARE_REPR = /^<[\w.]+( object| at 0x\w+| object at 0x\w+)>$|^alt\.\w+\(\.\.\.\)$/;

export function isJsonMime(mime: string): boolean {
  return /^application\/(.*\+)?json$/.test(mime);
}

export function bundleText(bundle: Json | undefined): string {
  const forms = bundle?.members ?? new Map<string, Json>();
  const images = [...forms.keys()].filter((mime) => mime.startsWith("image/"));
  const plain = readMultiline(forms.get("text/plain"));
  const isTelling = plain.trim() !== "" && !BARE_REPR.test(plain.trim());
  const text = describeFigure(forms) ?? (isTelling ? plain : richText(forms) || plain);
  const named = text === "" && images.length === 0 ? [...forms.keys()].filter((mime) => mime !== "text/plain") : images;
  return [text.replace(/\n$/, ""), ...named.map((mime) => `[${clip(mime, 80)}]`)].filter(Boolean).join("\n");
}

function richText(forms: ReadonlyMap<string, Json>): string {
  const markup = readMultiline(forms.get("text/markdown") ?? forms.get("text/latex"));
  if (markup.trim()) return withoutLongData(markup);
  const html = readMultiline(forms.get("text/html"));
  if (html.includes("Plotly.newPlot(")) return "[plotly figure, as HTML]";
  if (html.includes("vegaEmbed(")) return "[Vega figure, as HTML]";
  const shown = htmlToText(html);
  if (shown) return shown;
  for (const [mime, value] of forms) {
    if (mime.includes("widget-view")) return "[interactive widget]";
    if (isJsonMime(mime)) return compactJson(value, true);
    if (mime.startsWith("text/") && mime !== "text/html" && mime !== "text/plain") return readMultiline(value);
  }
  return "";
}

function describeFigure(forms: ReadonlyMap<string, Json>): string | undefined {
  for (const [mime, figure] of forms) {
    if (mime.startsWith("application/vnd.plotly.")) {
      const traces = figure.get("data")?.items ?? [];
      const kinds = new Set(traces.map((trace) => clip(trace.get("type")?.text ?? "scatter", 30)));
      const content = `${counted(traces.length, "trace")}${kinds.size > 0 ? ` (${listSome([...kinds], 5)})` : ""}`;
      return `[plotly figure${titleOf(figure.get("layout"))}: ${content}]`;
    }
    if (mime.startsWith("application/vnd.vega")) {
      const mark = figure.get("mark")?.text ?? figure.get("mark")?.get("type")?.text;
      const name = mime.includes("vegalite") ? "Vega-Lite" : "Vega";
      return `[${name} figure${titleOf(figure)}${mark ? `: ${clip(mark, 30)}` : ""}]`;
    }
  }
  return undefined;
}

function titleOf(holder: Json | undefined): string {
  const title = holder?.get("title")?.text ?? holder?.get("title")?.get("text")?.text;
  return title ? ` ${quote(title)}` : "";
}
