/** The rules for what went through, but is unlikely to be what its writer meant. */
import { say, toolCall } from "../../base/words.ts";
import { Stored } from "../../json/value.ts";
import { quote } from "../../text/excerpts.ts";
import { lostEscapesIn } from "../../text/latex.ts";
import { countLines, lineAt } from "../../text/lines.ts";
import type { Cell } from "../model/cell.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import { languageOf, markedLanguage } from "../model/language.ts";
import { placeholdersIn } from "./placeholders.ts";
import type { CheckedNotebook, CheckedWrite } from "./rule.ts";
import { lostEscapeComplaint, slipsIn } from "./source_slips.ts";

/** In bytes, or in characters if it is new. No model writes a longer source. */
const LONGEST_EXAMINED = 1_000_000;
/** A comment is taken to stand for lines only if at least so many went away. */
const FEWEST_LINES_LOST = 2;

/** Text that a split or a merge moved to another cell brings its slips along, and those are not new. */
export function newSourceSlips(write: CheckedWrite): Diagnostic[] {
  const language = languageOf(write.after.metadata);
  const examine = (cell: Cell | undefined): Diagnostic[] =>
    isExamined(cell) ? slipsIn(cell, markedLanguage(cell.metadata) ?? language) : [];
  if (write.written.every((cell) => examine(cell).length === 0)) return [];

  const identity = ({ code, name }: Diagnostic): string => `${code} ${name}`;
  const found = write.changes().flatMap(({ index, after }) => examine(after).map((slip) => inCell(index, slip)));
  const remaining = new Set(found.map((slip) => `${slip.index} ${identity(slip)}`));
  const stayed = new Set<string>();
  const left = new Set<string>();
  for (const { index, before, after } of write.changes()) {
    for (const old of examine(before).map(identity)) {
      if (after && remaining.has(`${index} ${old}`)) stayed.add(`${index} ${old}`);
      else left.add(old);
    }
  }
  return found.filter((slip) => !stayed.has(`${slip.index} ${identity(slip)}`) && !left.has(identity(slip)));
}

/** The first LaTeX command in each cell that lost its backslash. Any other control character may be meant. */
export function damagedLatex({ notebook }: CheckedNotebook): Diagnostic[] {
  const found: Diagnostic[] = [];
  notebook.cells.forEach((cell, index) => {
    const lost = isExamined(cell) ? lostEscapesIn(cell.source).find(({ isLatex }) => isLatex) : undefined;
    if (!lost) return;
    const line = lineAt(cell.source, lost.offset);
    found.push({
      code: "damaged_latex",
      severity: "warning",
      index,
      line,
      message: `The source ${lostEscapeComplaint(lost)}`,
    });
  });
  return found;
}

/**
 * The cells that shrank, and got a placeholder comment in place of their lines. A new cell is measured against the
 * longest deleted one, since a cell may also be replaced by deleting it and inserting another.
 */
export function lostLines(write: CheckedWrite): Diagnostic[] {
  if (!write.written.some((cell) => isExamined(cell) && placeholdersIn(cell).length > 0)) return [];
  const changes = write.changes();
  const deleted = changes.flatMap(({ before, after }) => before && !after ? before : []);
  const longestDeleted = deleted.reduce((most, cell) => Math.max(most, countLines(cell.source)), 0);
  const old = new Set(changes.flatMap(({ before }) => isExamined(before) ? placeholdersIn(before) : []));
  const remedy = say`${toolCall("undo_edit")} brings it back; ${toolCall("patch_cell")} changes a part.`;
  return changes.flatMap(({ index, before, after }) => {
    if (!isExamined(after)) return [];
    const had = before ? countLines(before.source) : longestDeleted;
    const has = countLines(after.source);
    if (had - has < FEWEST_LINES_LOST) return [];
    return placeholdersIn(after).filter((line) => !old.has(line)).map((line) => {
      const message = `shrank from ${had} lines to ${has}, and the placeholder comment ${quote(line)} stands for ` +
        "the rest, which is gone.";
      return inCell(index, { code: "placeholder", severity: "warning", message, remedy });
    });
  });
}

export function lockedCells(write: CheckedWrite): Diagnostic[] {
  return write.changes(['"editable"', '"deletable"']).flatMap(({ index, before, after }) => {
    const locks = after ? ["editable"] : ["deletable", "editable"];
    const lock = locks.find((key) => before?.metadata?.get(key)?.literal === "false");
    if (!lock) return [];
    const deed = after ? "changed" : "deleted";
    return inCell(index, {
      code: `locked_cell_${deed}`,
      severity: "warning",
      message: `was ${deed}, though its author locked it with ${lock}: false in its metadata.`,
      remedy: say`${toolCall("undo_edit")} takes that back.`,
    });
  });
}

/** The slip's message continues a sentence that starts with the cell. */
function inCell(index: number, slip: Diagnostic): Diagnostic {
  return { ...slip, index, message: `Cell ${index} ${slip.message}` };
}

function isExamined(cell: Cell | undefined): cell is Cell {
  const stored = cell?.json.get("source");
  if (stored instanceof Stored) return stored.end - stored.start <= LONGEST_EXAMINED;
  return cell !== undefined && cell.source.length <= LONGEST_EXAMINED;
}
