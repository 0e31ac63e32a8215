/** A cell's outputs as a reader sees them, in a form that is the same for each run with the same outcome. */
import type { Json } from "../../json/value.ts";
import type { Cell } from "../model/cell.ts";
import { decodeImage } from "../outputs/images.ts";
import { allPartsOf, isShown, type OutputPart } from "../outputs/outputs.ts";
import { formText } from "../outputs/stored_forms.ts";
import { steadyImage, steadyMarkup, steadyText } from "./run_noise.ts";

export interface CellResult {
  readonly part: OutputPart;
  /** Each stored form by its mime type, without the noise of a run. A stream or an error has only `text/plain`. */
  readonly forms: ReadonlyMap<string, string>;
  /** Two results are the same if this is. */
  readonly key: string;
}

export function resultsOf(cell: Cell | undefined, keepsTimes: boolean): CellResult[] {
  const parts = cell ? allPartsOf(cell).filter((part) => part.bundle || isShown(part)) : [];
  return parts.map((part) => {
    const forms = new Map<string, string>();
    if (!part.bundle) forms.set("text/plain", steadyText(part.text, keepsTimes));
    for (const [mime, form] of part.bundle?.members ?? []) forms.set(mime, steadyForm(mime, form, keepsTimes));
    const key = [...forms.keys()].sort().map((mime) => `${mime}\0${forms.get(mime)}`).join("\0");
    return { part, forms, key };
  });
}

/** Times count as results only where the source has changed. */
export function resultsOfBoth(older: Cell | undefined, newer: Cell | undefined): [CellResult[], CellResult[]] {
  const keepsTimes = older?.source !== newer?.source;
  return [resultsOf(older, keepsTimes), resultsOf(newer, keepsTimes)];
}

export function haveSameResults(older: Cell, newer: Cell): boolean {
  const [before, after] = resultsOfBoth(older, newer);
  return before.length === after.length && before.every(({ key }, at) => key === after[at]!.key);
}

function steadyForm(mime: string, form: Json, keepsTimes: boolean): string {
  const text = formText(mime, form, { isSorted: true });
  if (mime.startsWith("image/")) {
    const image = decodeImage(text);
    return image ? steadyImage(image) : text;
  }
  return steadyText(mime === "text/plain" ? text : steadyMarkup(text), keepsTimes);
}
