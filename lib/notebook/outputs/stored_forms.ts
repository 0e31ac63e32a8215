/** The forms of a result as they are stored, of which a reader is shown only one. */
import { NbEditError } from "../../base/error.ts";
import { argument, say } from "../../base/words.ts";
import { compactJson } from "../../json/compact.ts";
import type { Json } from "../../json/value.ts";
import { clip, listSome, quote } from "../../text/excerpts.ts";
import type { Cell } from "../model/cell.ts";
import { isMultiline, readMultiline } from "../model/multiline.ts";
import { isJsonMime } from "./bundle_text.ts";
import { bundlesOf } from "./images.ts";

const MOST_TYPES_NAMED = 20;

/** The types that a cell's outputs and attachments are stored in, each once. */
export function mimeTypesOf(cell: Cell): string[] {
  const types = new Set(bundlesOf(cell).flatMap(({ bundle }) => [...bundle.members.keys()]));
  return [...types].slice(0, MOST_TYPES_NAMED).map((mime) => clip(mime, 80));
}

/** All that the cell stores under this type, one output after the other. */
export function textOfType(cell: Cell, mime: string): string {
  const forms = bundlesOf(cell).flatMap(({ bundle }) => bundle.get(mime) ?? []);
  if (forms.length > 0) return forms.map((form) => formText(mime, form)).join("\n");
  const types = mimeTypesOf(cell);
  const offer = types.length > 0 ? `Pass one of ${listSome(types, MOST_TYPES_NAMED)}, or leave` : "Leave";
  throw new NbEditError("mime_not_found", `The cell stores nothing as ${quote(mime)}.`, {
    remedy: say`${offer} ${argument("mime")} out.`,
  });
}

/** JSON comes without the file's indentation, and with its numbers as they are spelt. */
export function formText(mime: string, form: Json, { isSorted = false } = {}): string {
  if (!isJsonMime(mime) && isMultiline(form)) return readMultiline(form);
  return compactJson(form, isSorted);
}
