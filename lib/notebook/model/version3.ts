/** Reads a version 3 notebook as version 4, the way nbformat converts it. Ids come when it is first written. */
import { NbEditError } from "../../base/error.ts";
import { encode } from "../../json/bytes.ts";
import { parse } from "../../json/parse.ts";
import { JsonSyntaxError } from "../../json/scan.ts";
import { Json } from "../../json/value.ts";
import { splitLines, withoutLineEnd } from "../../text/lines.ts";
import { isListOfStrings, isMultiline, readMultiline } from "./multiline.ts";
import { IDS_MINOR } from "./version.ts";

const MIME_TYPES = new Map([
  ["text", "text/plain"],
  ["html", "text/html"],
  ["latex", "text/latex"],
  ["svg", "image/svg+xml"],
  ["png", "image/png"],
  ["jpeg", "image/jpeg"],
  ["json", "application/json"],
  ["javascript", "application/javascript"],
]);
const TEXT_PAYLOADS = ["text", "html", "latex", "svg", "javascript"];
const DEEPEST_HEADING = 100;

export function convertVersion3(root: Json): Json {
  const cells = listAt(root, "worksheets").flatMap((sheet) => listAt(sheet, "cells")).map(convertCell);
  const metadata = root.get("metadata");
  return (metadata?.kind === "object" ? root.with("metadata", metadata.without("name", "signature")) : root)
    .without("worksheets", "orig_nbformat", "orig_nbformat_minor")
    .with("cells", cells)
    .with("nbformat", 4)
    .with("nbformat_minor", IDS_MINOR);
}

/** The keys that Jupyter's reader needs and the conversion can do without. */
export function missingInVersion3(root: Json): string[] {
  const sheets = root.get("worksheets")?.items;
  return [
    ...["nbformat", "nbformat_minor", "worksheets"].filter((key) => !root.get(key)),
    ...(sheets ?? []).flatMap((sheet, at) => sheet.get("cells") ? [] : `worksheets[${at}].cells`),
  ];
}

function listAt(holder: Json, key: string): Json[] {
  const list = holder.get(key);
  if ((holder.kind === "object" || holder.isEmpty) && (!list || list.kind === "list" || list.isEmpty)) {
    return list?.items ?? [];
  }
  throw new NbEditError(
    "not_a_notebook",
    `This version 3 notebook has no list where its "${key}" should be. Restore it from git, or mend it by hand.`,
  );
}

function convertCell(stored: Json): Json {
  if (stored.kind !== "object") return stored.reflowed();
  let cell = stored.reflowed().without("trusted");
  let metadata = cell.get("metadata") ?? Json.of({});
  const type = cell.get("cell_type")?.text;
  let source = joinLines(cell.get("source"));
  if (type === "code") {
    source = joinLines(cell.get("input") ?? cell.get("source"));
    const collapsed = cell.get("collapsed");
    if (collapsed && metadata.kind === "object") {
      metadata = metadata.with("collapsed", collapsed);
      cell = cell.without("collapsed");
    }
    cell = renamed(cell.without("language", "input"), "prompt_number", "execution_count", null);
    if (cell.get("outputs")?.kind === "list") cell = cell.with("outputs", cell.get("outputs")!.map(convertOutput));
  } else if (type === "heading") {
    const level = Math.min(Math.max(cell.get("level")?.integer ?? 1, 0), DEEPEST_HEADING);
    source = `${"#".repeat(level)} ${splitLines(source).map(withoutLineEnd).join(" ")}`;
    cell = cell.without("level");
  }
  if (type === "heading" || type === "html") cell = cell.with("cell_type", "markdown");
  if (metadata.kind === "object") metadata = metadata.without("trusted");
  return cell.with("metadata", metadata).with("source", splitLines(source));
}

/** Leaves an output of an unknown type as it is. */
export function convertOutput(output: Json): Json {
  const type = output.get("output_type")?.text;
  if (type === "pyerr") return output.with("output_type", "error");
  if (type === "stream") {
    const named = renamed(output, "stream", "name", output.get("name") ?? "stdout");
    return named.get("text") ? named.with("text", splitLines(joinLines(named.get("text")))) : named;
  }
  if (type !== "pyout" && type !== "display_data") return output;
  if (type === "pyout") {
    output = renamed(output, "prompt_number", "execution_count", null).with("output_type", "execute_result");
  }
  const payloads = [...output.without("output_type", "execution_count", "metadata").members];
  const metadata = output.get("metadata") ?? Json.of({});
  return output.without(...payloads.map(([key]) => key))
    .with("data", withMimeKeys(payloads.map(([key, value]) => [key, convertPayload(key, value)])))
    .with("metadata", metadata.kind === "object" ? withMimeKeys([...metadata.members]) : metadata);
}

function convertPayload(key: string, value: Json): Json {
  if (!isMultiline(value)) return value;
  if (TEXT_PAYLOADS.includes(key)) return Json.of(splitLines(joinLines(value)));
  if (key !== "json" && key !== "application/json") return value;
  try {
    return parse(encode(joinLines(value))).reflowed();
  } catch (error) {
    if (error instanceof JsonSyntaxError) return value;
    throw error;
  }
}

function withMimeKeys(members: readonly (readonly [string, Json])[]): Json {
  return Json.object(new Map(members.map(([key, value]) => [MIME_TYPES.get(key) ?? key, value])));
}

function renamed(object: Json, from: string, to: string, fallback: unknown): Json {
  return object.without(from).with(to, object.get(from) ?? fallback);
}

/** Early writers of version 3 stored lines without their ends. */
function joinLines(value: Json | undefined): string {
  if (!value || !isListOfStrings(value)) return readMultiline(value);
  const lines = value.items.map((line) => line.text!);
  return lines.join(/[\r\n]$/.test(lines[0] ?? "") ? "" : "\n");
}
