/** What follows `%%` on a cell's marker: `%% Title [markdown] tags=["a"]`. */
import { unicodeEscape } from "../../base/unicode_escape.ts";
import { encode } from "../../json/bytes.ts";
import { parse } from "../../json/parse.ts";
import { JsonSyntaxError } from "../../json/scan.ts";
import { Json } from "../../json/value.ts";
import { splitLines } from "../../text/lines.ts";
import type { Metadata } from "../plain_cell.ts";

/** jupytext's key for text that is no metadata. It goes back onto the marker as it is. */
const UNPARSED = "incorrectly_encoded_metadata";
const TYPE_WORDS = ["markdown", "raw", "md"];
const DEEPEST_SUBCELL = 100;
/** A quote that is never closed takes the rest of the line, as the first group. */
const STRING = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(["'][^]*)`;
const PYTHON_WORDS: Record<string, string> = { "True": "true", "False": "false", "None": "null", "(": "[", ")": "]" };

export interface Marker {
  /** `undefined` on a code cell's marker. */
  readonly type: string | undefined;
  readonly metadata: Metadata;
  /** The metadata is one JSON object, as in jupytext's early versions. */
  readonly isJson: boolean;
}

export const BARE_MARKER: Marker = { type: undefined, metadata: new Map(), isJson: false };

/** The result starts with the space that parts it from `%%`, if it needs one. */
export function printMarker({ type, metadata, isJson }: Marker): string {
  const options = new Map(metadata);
  const take = (key: string): Json | undefined => options.delete(key) ? metadata.get(key) : undefined;
  const words: string[] = [];
  const depth = metadata.get("cell_depth")?.integer ?? 0;
  if (depth > 0 && depth <= DEEPEST_SUBCELL && take("cell_depth")) words.push("%".repeat(depth));
  if (isOneLine(metadata.get("title"))) words.push(take("title")!.text!);
  if (type === "markdown" && metadata.get("region_name")?.text === "md" && take("region_name")) words.push("[md]");
  else if (type) words.push(`[${type}]`);

  if (isJson && options.size > 0) words.push(asPythonPrints(Json.object(options)));
  for (const [key, value] of isJson ? [] : options) {
    if (key === UNPARSED && isOneLine(value)) words.push(value.text!);
    else words.push(value.kind === "null" ? key : `${key}=${asPythonPrints(value)}`);
  }
  const text = words.join(" ");
  return text === "" || text.startsWith("%") ? text : " " + text;
}

export function parseMarker(afterSign: string): Marker {
  const text = afterSign.trim();
  if (text === "") return BARE_MARKER;
  const first = text.search(/[{=]/);
  const isJson = text[first] === "{";
  let title = isJson ? text.slice(0, first) : titleOf(text, first);
  const rest = text.slice(title.length).trim();
  const metadata = isJson ? parseValue(rest)?.members ?? new Map([[UNPARSED, Json.of(rest)]]) : parseOptions(rest);

  const word = TYPE_WORDS.find((word) => title.includes(`[${word}]`));
  if (word) title = title.replaceAll(`[${word}]`, "");
  if (word === "md") metadata.set("region_name", Json.of(word));
  const depth = title.trim().search(/[^%]|$/);
  if (depth > 0) metadata.set("cell_depth", Json.of(depth));
  title = title.trim().slice(depth).trim();
  if (title) metadata.set("title", Json.of(title));

  const type = word === "md" ? "markdown" : word ?? metadata.get("cell_type")?.text;
  metadata.delete("cell_type");
  return { type: type === undefined || type === "code" || type === "markdown" ? type : "raw", metadata, isJson };
}

/** The words before the first key, and before any attribute such as `.class`. */
function titleOf(text: string, firstEquals: number): string {
  const words = firstEquals < 0 ? text.split(" ") : text.slice(0, firstEquals).trimEnd().split(" ").slice(0, -1);
  return words.slice(0, words.findLastIndex((word) => /^[^.\s]/.test(word)) + 1).join(" ");
}

function parseOptions(text: string): Map<string, Json> {
  const options = new Map<string, Json>();
  const keys = /\s*([\w.@/-]+)(\s*=\s*|(?=\s|$))/y;
  for (let at = 0; at < text.length;) {
    keys.lastIndex = at;
    const [, key, equals] = keys.exec(text) ?? [];
    const end = equals ? endOfValue(text, keys.lastIndex) : keys.lastIndex;
    const value = equals ? parseValue(text.slice(keys.lastIndex, end)) : Json.of(null);
    if (key === undefined || !value) return options.set(UNPARSED, Json.of(text.slice(at).trim()));
    options.set(key, value);
    at = end;
  }
  return options;
}

/** The first space outside strings and brackets. */
function endOfValue(text: string, start: number): number {
  const tokens = new RegExp(`${STRING}|[^]`, "y");
  let depth = 0;
  for (tokens.lastIndex = start; tokens.lastIndex < text.length;) {
    const [token] = tokens.exec(text)!;
    if (token === " " && depth <= 0) return tokens.lastIndex - 1;
    if ("[{(".includes(token)) depth++;
    if ("]})".includes(token)) depth--;
  }
  return text.length;
}

/** JSON, or the Python spelling that people write by hand: `['a', True]`. */
function parseValue(text: string): Json | undefined {
  const json = text.replace(new RegExp(`${STRING}|True|False|None|[()]|,(?=\\s*[\\])}])`, "g"), (token, open) => {
    if (open || token.startsWith('"')) return token;
    if (!token.startsWith("'")) return PYTHON_WORDS[token] ?? "";
    return `"${token.slice(1, -1).replace(/\\.|"/g, (part) => part === "\\'" ? "'" : part === '"' ? '\\"' : part)}"`;
  });
  try {
    return withoutSpelling(parse(encode(json)));
  } catch (error) {
    if (error instanceof JsonSyntaxError) return undefined;
    throw error;
  }
}

/** The value loses the marker's layout and escapes, so that a notebook spells it in its own way. */
function withoutSpelling(value: Json): Json {
  if (value.kind === "object") {
    return Json.object([...value.members].map(([key, member]) => [key, withoutSpelling(member)]));
  }
  if (value.kind === "list") return Json.of(value.items.map(withoutSpelling));
  return value.kind === "number" ? Json.number(value.literal!) : Json.of(value.toData());
}

function asPythonPrints(value: Json): string {
  if (value.kind === "list") return `[${value.items.map(asPythonPrints).join(", ")}]`;
  if (value.kind !== "object") return value.literal ?? inAscii(value.text!);
  return `{${[...value.members].map(([key, member]) => `${inAscii(key)}: ${asPythonPrints(member)}`).join(", ")}}`;
}

function inAscii(text: string): string {
  return JSON.stringify(text).replace(/[^ -~]/g, unicodeEscape);
}

/** The added dot makes a line end at the very end count as a second line. */
function isOneLine(value: Json | undefined): boolean {
  return value?.text !== undefined && splitLines(value.text + ".").length === 1;
}
