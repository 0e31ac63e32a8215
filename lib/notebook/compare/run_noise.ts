/** What differs from one run of the same code to the next, and means nothing to a reader. */
import { asBuffer, decode } from "../../json/bytes.ts";
import { PAPERMILL_TIMINGS, RUN_RECORDS, VIEW_RECORDS } from "../model/run_records.ts";
import type { Image } from "../outputs/images.ts";

/** In a cell's metadata and in the notebook's, as dotted paths. */
export const CELL_NOISE: readonly string[] = [
  ...RUN_RECORDS,
  ...VIEW_RECORDS,
  "id",
  "colab_type",
  "trusted",
  "pycharm",
];
export const NOTEBOOK_NOISE: readonly string[] = [...PAPERMILL_TIMINGS, "widgets"];

/** Each pattern's first group stays, and the rest of its match is masked. */
const PRINTED_NAMES = [
  // As in `<Figure at 0x...>` and `Generator(PCG64) at 0x...`. An address in a sentence may be the result.
  /( at 0x)(?<=<.{0,500}|\) at 0x)[0-9a-fA-F]{6,16}\b/g,
  /(\bipykernel_)\d+[\\/]\d+/g,
  /(<ipython-input-)\d+-[0-9a-f]+/g,
  /(\b(?:Cell|Input) In ?\[)\d+/g,
];

/** The times that `%time`, progress bars and logs print. Those of `%timeit` are what the cell was run for, so they stay. */
const PRINTED_TIMES = [
  /^(CPU times: |Wall time: ).*/gm,
  /( \[)[\d:]+(?:<[\d:?]+)?, +[\d.?]+ ?\w*\/\w+/g,
  /( )\d+s(?: -)? \d+[muµn]?s\/(?:step|epoch|sample)\b/g,
  /^(\[?(?:DEBUG|INFO|WARNING|ERROR|[IWE]) )[\d-]{5,10} \d\d:\d\d:\d\d[.,\d]*/gm,
  /^(\[?)[\d-]{10}[ T]\d\d:\d\d:\d\d[.,\d]*(?=: [IWE] |\W{1,4}(?:DEBUG|INFO|WARNING|ERROR)\b)/gm,
];

/** The ids that libraries draw at random for their HTML, SVG and widgets, and the date in an SVG. */
const MARKUP_IDS = [
  // One that only words part from the next tag is shown, as in a table's cell.
  /(\W|_)[0-9a-f]{8}([-_])[0-9a-f]{4}\2[0-9a-f]{4}\2[0-9a-f]{4}\2[0-9a-f]{12}(?![^<>{};"']{0,200}<)/g,
  /("model_id":"|altair-viz-)[0-9a-f]{32}/g,
  /(\bT_)[0-9a-f]{5}(?![0-9a-z])/g,
  /(\bsk-(?:container|estimator)-id-)\d+/g,
  /((?:id="|#)(?:[hmp]|image|C\d+_\d+_))[0-9a-f]{10}\b/g,
  /(<dc:date>)[^<]*/g,
];

/** The chunks in which a PNG names its program and its date. */
const PNG_NOTES = new Set(["tEXt", "iTXt", "zTXt", "tIME"]);
const PNG_SIGNATURE_LENGTH = 8;
/** A chunk's length, type and checksum. */
const PNG_CHUNK_FRAME = 12;

/** Where a cell's code has changed, its times may be the very result, so `keepsTimes` leaves them. */
export function steadyText(text: string, keepsTimes: boolean): string {
  return masked(text, keepsTimes ? PRINTED_NAMES : [...PRINTED_NAMES, ...PRINTED_TIMES]);
}

export function steadyMarkup(markup: string): string {
  return masked(markup, MARKUP_IDS);
}

/** An image's content as a string to compare. */
export function steadyImage({ mimeType, bytes }: Image): string {
  if (mimeType === "image/svg+xml") return steadyMarkup(decode(bytes));
  const data = asBuffer(bytes);
  if (mimeType !== "image/png") return data.toString("latin1");
  let kept = "";
  let start = PNG_SIGNATURE_LENGTH;
  while (start + PNG_CHUNK_FRAME <= data.length) {
    const end = start + PNG_CHUNK_FRAME + data.readUInt32BE(start);
    if (!PNG_NOTES.has(data.toString("latin1", start + 4, start + 8))) kept += data.toString("latin1", start, end);
    start = end;
  }
  return kept;
}

function masked(text: string, patterns: readonly RegExp[]): string {
  for (const pattern of patterns) text = text.replace(pattern, "$1…");
  return text;
}
