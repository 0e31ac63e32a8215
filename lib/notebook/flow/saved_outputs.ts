/** What kinds of output a cell has saved, which tells what its calls must have shown. */
import type { Cell } from "../model/cell.ts";
import { readMultiline } from "../model/multiline.ts";

export interface SavedOutputs {
  hasError: boolean;
  /** On standard output. */
  hasPrint: boolean;
  hasFigure: boolean;
  hasTable: boolean;
  hasArray: boolean;
  /** All that it shows is a number or a tuple, on one line. */
  isPlain: boolean;
}

export function savedOutputsOf({ outputs }: Cell): SavedOutputs {
  const saved = { hasError: false, hasPrint: false, hasFigure: false, hasTable: false, hasArray: false, isPlain: true };
  for (const output of outputs) {
    const data = output.get("data");
    const mimes = data?.kind === "object" ? [...data.members.keys()] : [];
    const text = readMultiline(data?.get("text/plain"));
    saved.hasError ||= output.get("output_type")?.text === "error";
    saved.hasPrint ||= output.get("name")?.text === "stdout";
    saved.hasFigure ||= /^<(?:matplotlib\.figure\.)?Figure\b/.test(text) ||
      (text === "" && mimes.some((mime) => mime.startsWith("image/")));
    saved.hasTable ||= text.includes("\ndtype: ") ||
      /<table[^>]*\bdataframe\b/.test(readMultiline(data?.get("text/html")));
    saved.hasArray ||= text.includes("array([");
    saved.isPlain &&= /^[-\d(][^[\n]*$/.test(text);
  }
  return saved;
}
