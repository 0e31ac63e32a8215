/** Tells the edits after which a cell's outputs still hold: those of comments and layout. */
import type { Cell } from "../model/cell.ts";
import { languageOf, markedLanguage } from "../model/language.ts";
import type { Notebook } from "../model/notebook.ts";
import { allPartsOf } from "../outputs/outputs.ts";
import type { Analyzer } from "./analyzer.ts";
import { refusalIn } from "./faults.ts";
import { isForColab } from "./program.ts";

/** The analyzer must have been loaded. */
export function outputsSurvive(cell: Cell, source: string, notebook: Notebook, analyzer: Analyzer): boolean {
  if ((markedLanguage(cell.metadata) ?? languageOf(notebook.metadata)) !== "python") return false;
  // Most edits change a word, which spares the parser.
  if (lettersOf(cell.source) !== lettersOf(source)) return false;
  const sources = [analyzer.sourceOf(cell.source), analyzer.sourceOf(source)] as const;
  if (sources.some((one) => refusalIn(one, isForColab(notebook)))) return false;
  return sources[0].isSameCodeAs(sources[1]) && !quotesLostText(cell, source);
}

function lettersOf(source: string): string {
  return source.replace(/#.*|\W/g, "");
}

/** A traceback or a warning shows lines of the source, and a comment that was taken out may have held a key. */
function quotesLostText(cell: Cell, source: string): boolean {
  const kept = new Set(source.split("\n").map((line) => line.trim()));
  const lost = cell.source.split("\n").map((line) => line.trim()).filter((line) => /\w/.test(line) && !kept.has(line));
  if (lost.length === 0) return false;
  const comments = lost.flatMap((line) => /#.*\w.*/.exec(line) ?? []).filter((comment) => !source.includes(comment));
  return allPartsOf(cell).some(({ text, isError }) => {
    const quoted = isError || /Warning\b|Traceback\b/.test(text) ? [...lost, ...comments] : comments;
    return quoted.some((piece) => text.includes(piece));
  });
}
