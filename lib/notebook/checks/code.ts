/** The rules for a notebook's code, and what they cannot look at. */
import { stripVTControlCharacters } from "node:util";
import type { Json } from "../../json/value.ts";
import { clip } from "../../text/excerpts.ts";
import { blindSpotIn, codeProblemsIn } from "../flow/problems.ts";
import type { Program } from "../flow/program.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import { isPython, languageOf } from "../model/language.ts";
import { readMultiline } from "../model/multiline.ts";
import type { Notebook } from "../model/notebook.ts";
import { firstError } from "../outputs/outputs.ts";
import type { CheckedNotebook } from "./rule.ts";

/** The tag by which nbclient and JupyterLab know that a cell is meant to fail. */
const MEANT_TO_FAIL = "raises-exception";

/** Code that check did not look at, so that its silence there means nothing. */
export interface AnalysisGap {
  /** The cell at which the gap starts; absent if no cell was analysed. */
  readonly index?: number;
  /** Why, as a sentence. */
  readonly reason: string;
}

export function codeFaults(program: Program): Diagnostic[] {
  return codeProblemsIn(program).map((problem) => ({ ...problem, severity: "warning" }));
}

export function savedErrors({ notebook }: CheckedNotebook): Diagnostic[] {
  const found: Diagnostic[] = [];
  notebook.cells.forEach((cell, index) => {
    const error = firstError(cell);
    if (!error || cell.tags.includes(MEANT_TO_FAIL)) return;
    const message = `Its last run failed with ${clip(headlineOf(error), 200)}`;
    found.push({ code: "saved_error", severity: "warning", index, message });
  });
  return found;
}

/** Why none of a notebook's code was analysed; `undefined` if it has none. */
export function wholeGap(notebook: Notebook): AnalysisGap | undefined {
  if (!notebook.cells.hasMoreCodeThan(0)) return undefined;
  if (isPython(notebook)) return { reason: "Its code is past a limit of the analysis." };
  const finding = languageOf(notebook.metadata) ? "It is in another language" : "Its metadata names no language";
  return { reason: `${finding}, and only Python is analysed.` };
}

/** The first cell below which any name may be defined. */
export function partialGap(program: Program): AnalysisGap | undefined {
  const spot = blindSpotIn(program);
  return spot &&
    { index: spot.index, reason: `Cell ${spot.index} ${spot.reason}, so missing names are not found below it.` };
}

/** Some kernels leave the name and the value empty, and tell all in the traceback. */
function headlineOf(error: Json): string {
  const [name, value] = [firstLine(error.get("ename")), firstLine(error.get("evalue"))];
  return [name, value].filter(Boolean).join(": ") || firstLine(error.get("traceback")) || "an error";
}

function firstLine(text: Json | undefined): string {
  return stripVTControlCharacters(readMultiline(text).slice(0, 2000)).trim().split("\n")[0]!.trim();
}
