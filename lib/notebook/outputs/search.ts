/** Searching all the text that outputs store, without counting one line again in each of its forms. */
import { stripVTControlCharacters } from "node:util";
import type { Json } from "../../json/value.ts";
import { EMBEDDED_BASE64 } from "../../text/coded_text.ts";
import { htmlToText } from "../../text/html_text.ts";
import { countLines } from "../../text/lines.ts";
import { type MatchingLine, matchingLines } from "../../text/matching_lines.ts";
import type { Pattern } from "../../text/pattern.ts";
import type { Cell } from "../model/cell.ts";
import { isJsonMime } from "./bundle_text.ts";
import { allPartsOf, isShown, type OutputPart, showsText } from "./outputs.ts";
import { formText } from "./stored_forms.ts";
import { isBinaryType, looksBinary, type StoredText, textsBesideContent, textsIn, textsUnder } from "./stored_texts.ts";

interface SearchedForm {
  readonly mime: string;
  readonly text: string;
}

/** A cell's outputs, decoded. That is done beforehand, so that it does not count against a regex's time. */
export interface OutputTexts {
  readonly shown: string;
  readonly parts: readonly {
    readonly shown: string;
    readonly linesBefore: number;
    /** The same lines with what a terminal hides: overwritten text, then also colour codes and their links. */
    readonly unsettled: readonly string[];
    readonly forms: readonly SearchedForm[];
  }[];
}

export interface OutputMatch extends MatchingLine {
  /** Given if the line is one of that stored form, and not of the text that is shown. */
  readonly mime?: string;
}

export function outputTexts(cell: Cell): OutputTexts {
  const all = allPartsOf(cell);
  let lines = 0;
  const parts = all.map((part) => {
    const linesBefore = lines;
    if (isShown(part)) lines += countLines(part.text);
    return { shown: part.text, linesBefore, unsettled: unsettledTexts(part), forms: formsOf(part.bundle) };
  });
  return { shown: all.filter(isShown).map(({ text }) => text).join("\n"), parts };
}

export function* matchesInOutputs({ shown, parts }: OutputTexts, pattern: Pattern): Generator<OutputMatch> {
  yield* matchingLines(shown, pattern);
  for (const part of parts) {
    if (part.unsettled.length > 0) {
      const told = new Set(matchingLines(part.shown, pattern).map(({ line }) => line));
      for (const { line, excerpt } of part.unsettled.values().flatMap((text) => matchingLines(text, pattern))) {
        if (!told.has(line)) yield { line: part.linesBefore + line, excerpt };
        told.add(line);
      }
    }
    // The forms of one result mostly say the same, so a form is reported only if it has more matches than those before.
    let most = part.forms.length > 0 ? pattern.countIn(pattern.view(part.shown)) : 0;
    for (const { mime, text } of part.forms) {
      const count = pattern.countIn(pattern.view(text));
      if (count > most) yield* matchingLines(text, pattern).map((match) => ({ ...match, mime }));
      most = Math.max(most, count);
    }
  }
}

/** The values in the metadata of a cell and its outputs, or of the root, and in faulty outputs that show no text. */
export function metadataTexts(holder: Json): StoredText[] {
  const outputs = holder.get("outputs");
  const inOutputs = outputs?.kind !== "list" ? textsUnder(holder, "outputs") : outputs.items.flatMap((output, at) => {
    const path = ["outputs", String(at)];
    if (!showsText(output)) return [...textsIn(output, path)];
    return textsUnder(output, "metadata").map((found) => ({ ...found, path: [...path, ...found.path] }));
  });
  return [...inOutputs, ...textsBesideContent(holder)];
}

export function* matchesInMetadata(
  texts: readonly StoredText[],
  pattern: Pattern,
): Generator<MatchingLine & { readonly key: string }> {
  for (const { text, path } of texts) {
    yield* matchingLines(text.readable, pattern).map((match) => ({ ...match, key: path.join(".") }));
  }
}

function unsettledTexts({ text, raw, bundle }: OutputPart): string[] {
  if (bundle || (raw.startsWith(text) && raw.slice(text.length).trim() === "")) return [];
  return [...new Set([stripVTControlCharacters(raw), raw])];
}

function formsOf(bundle: Json | undefined): SearchedForm[] {
  return [...bundle?.members ?? []].flatMap(([mime, form]) => {
    if (isBinaryType(mime)) return [];
    const stored = formText(mime, form);
    if (looksBinary(mime, stored)) return [];
    const text = stored.replace(EMBEDDED_BASE64, "…");
    return [...new Set([text, asRead(mime, text)])].map((text) => ({ mime, text }));
  });
}

/** The text without the tags, entities and escapes that may stand in the middle of a phrase. */
function asRead(mime: string, text: string): string {
  if (mime === "text/html") return htmlToText(text);
  if (isJsonMime(mime)) return text.replace(/\\(["\\])/g, "$1");
  return stripVTControlCharacters(text);
}
