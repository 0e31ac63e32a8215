/** Finds every text in outputs and in metadata, wherever it is stored, for a search or a replacement. */
import type { Json } from "../../json/value.ts";
import { CodedText } from "../../text/coded_text.ts";
import { isMultiline, readMultiline } from "../model/multiline.ts";
import { isJsonMime } from "./bundle_text.ts";

/** An SVG is not among these: it is text, unless `looksBinary` finds that it is stored as base64. */
const BINARY_TYPE = /^(image\/(?!svg)|audio\/|video\/|application\/(pdf|octet-stream|zip))/;
const MARKUP_TYPE = /^(text\/html|image\/svg|.*[/+]xml$)/;
const OUTPUT_TYPE = /^(stream|error|display_data|execute_result)$/;
/** In a widget these values say what it is, point to another, or hold base64. Elsewhere they may be a user's text. */
const WIDGET_PLUMBING = /^(model_id|_?(model|view)_(name|module|module_version)|buffers)$/;
const CONTENT_KEY = /^(cells|nbformat|nbformat_minor|cell_type|id|source|outputs|attachments|execution_count)$/;
const WIDGET_REFERENCE = "IPY_MODEL_";

export interface StoredText {
  /** The strings or lists of lines that make up the text. A kernel cuts a stream into outputs at any place. */
  readonly pieces: readonly Json[];
  readonly text: CodedText;
  /** The keys and positions that lead to it. */
  readonly path: readonly string[];
}

/** A form of an unknown type counts as binary if it is nothing but base64. */
export function looksBinary(mime: string, text: string): boolean {
  return !mime.startsWith("text/") && text.length >= 60 && /^[A-Za-z0-9+/\r\n]*=*\s*$/.test(text);
}

export function isBinaryType(mime: string): boolean {
  return BINARY_TYPE.test(mime);
}

/** All in a cell's or a notebook's object under this key. */
export function textsUnder(holder: Json, key: string): StoredText[] {
  const value = holder.get(key);
  return value ? [...textsIn(value, [key])] : [];
}

/** All in a cell's or a notebook's metadata, and under keys that the format does not have. */
export function textsBesideContent(holder: Json): StoredText[] {
  if (holder.kind !== "object") return [];
  return [...holder.members.keys()].flatMap((key) => CONTENT_KEY.test(key) ? [] : textsUnder(holder, key));
}

/** Outputs are known by their shape, since an Output widget's state and a repaired cell's metadata hold some too. */
export function* textsIn(value: Json, path: readonly string[]): Generator<StoredText> {
  if (value.kind === "string") {
    if (!value.text!.startsWith(WIDGET_REFERENCE)) yield storedText([value], path);
  } else if (value.kind === "list") yield* textsInList(value, path);
  else if (OUTPUT_TYPE.test(value.get("output_type")?.text ?? "")) {
    yield* textsInOutput(value, path);
    if (streamName(value) !== undefined) yield storedText([value.get("text")!], [...path, "text"]);
  } else {
    for (const { key, value: member } of value.entries) {
      if (!isPlumbing(key, path)) yield* textsIn(member, [...path, key]);
    }
  }
}

function isPlumbing(key: string, path: readonly string[]): boolean {
  const isBase64 = key === "bdata" || (key === "data" && path.at(-2) === "resources" && path.at(-3) === "colab");
  return isBase64 || (WIDGET_PLUMBING.test(key) && (path[1] === "widgets" || path.at(-1)!.includes("widget-view")));
}

function* textsInList(list: Json, path: readonly string[]): Generator<StoredText> {
  const { items } = list;
  let pieces: Json[] = [];
  for (const [at, item] of items.entries()) {
    const here = [...path, String(at)];
    const stream = streamName(item);
    if (stream === undefined) {
      yield* textsIn(item, here);
      continue;
    }
    yield* textsInOutput(item, here);
    pieces.push(item.get("text")!);
    if (stream === streamName(items[at + 1])) continue;
    yield storedText(pieces, [...here, "text"]);
    pieces = [];
  }
}

/** All but a stream's text, which a list joins with its neighbours'. */
function* textsInOutput(output: Json, path: readonly string[]): Generator<StoredText> {
  const skipped = streamName(output) === undefined ? ["output_type"] : ["output_type", "name", "text"];
  for (const { key, value } of output.entries) {
    if (key === "data" && value.kind === "object") yield* textsInBundle(value, [...path, key]);
    else if (!skipped.includes(key)) yield* textsIn(value, [...path, key]);
  }
}

function* textsInBundle(bundle: Json, path: readonly string[]): Generator<StoredText> {
  for (const { key: mime, value: form } of bundle.entries) {
    if (isBinaryType(mime)) continue;
    if (isJsonMime(mime) || !isMultiline(form)) yield* textsIn(form, [...path, mime]);
    else if (!looksBinary(mime, readMultiline(form))) yield storedText([form], [...path, mime], MARKUP_TYPE.test(mime));
  }
}

function streamName(output: Json | undefined): string | undefined {
  const text = output?.get("output_type")?.text === "stream" ? output.get("text") : undefined;
  return text && isMultiline(text) ? output!.get("name")?.text ?? "" : undefined;
}

function storedText(pieces: readonly Json[], path: readonly string[], isMarkup = false): StoredText {
  return { pieces, path, text: new CodedText(pieces.map(readMultiline).join(""), isMarkup) };
}
