/** Warnings of a write that went through, but is unlikely to be what its author meant. They block and alter nothing. */
import { say, toolCall, type Words } from "../../base/words.ts";
import { asBuffer } from "../../json/bytes.ts";
import { type Json, Stored } from "../../json/value.ts";
import { listSome, quote } from "../../text/excerpts.ts";
import { countLines } from "../../text/lines.ts";
import type { Cell } from "../model/cell.ts";
import type { Notebook } from "../model/notebook.ts";
import { languageConflict } from "../checks/language.ts";
import { languageOf } from "../model/language.ts";
import { hasSameSource } from "./cell_edits.ts";
import type { Draft } from "./draft.ts";
import { placeholdersIn } from "./placeholders.ts";
import { type Slip, slipsIn } from "./source_slips.ts";

/** In bytes, or in characters if it is new. No model writes a longer source. */
const LONGEST_EXAMINED = 1_000_000;
/** For so few, a search of the file for locks would cost more than it saves. */
const MOST_CELLS_OPENED_ANYWAY = 100;
/** A comment is taken to stand for lines only if at least so many went away. */
const FEWEST_LINES_LOST = 2;

/** What a write did to one cell. */
interface CellChange {
  /** Its position after the write or, if it was deleted, before. */
  readonly index: number;
  /** `undefined` for a new cell. */
  readonly before: Cell | undefined;
  /** `undefined` for a deleted cell. */
  readonly after: Cell | undefined;
}

interface Found {
  readonly index: number;
  readonly slip: Slip;
}

/** One warning for each kind of slip that a finished draft brings in. Only the cells that it changed are looked at. */
export function slipWarnings(draft: Draft): Words[] {
  const metadata = draft.root.get("metadata");
  const language = languageOf(metadata);
  // In a large write, opening the old cells costs most, and there is seldom a reason to.
  const needsLook = draft.changes.size <= MOST_CELLS_OPENED_ANYWAY || mayHoldLocks(draft.base) ||
    draft.changes.values().some((cell) => isSuspectCell(cell, language));
  const changes = needsLook ? textChangesOf(draft) : [];
  const found = [...newSlips(changes, language), ...lostLines(changes), ...lockedCells(changes)];
  const byKind = Map.groupBy(found.sort((a, b) => a.index - b.index), ({ slip }) => slip.kind);
  return [...Array.from(byKind.values(), warningOf), ...kernelWarnings(draft.base.metadata, metadata)];
}

function isSuspectCell(cell: Cell | undefined, language: string | undefined): boolean {
  return isExamined(cell) && (slipsIn(cell, language).length > 0 || placeholdersIn(cell).length > 0);
}

function mayHoldLocks({ storage }: Notebook): boolean {
  const bytes = asBuffer(storage.root.bytes);
  return bytes.includes('"editable"') || bytes.includes('"deletable"');
}

function textChangesOf(draft: Draft): CellChange[] {
  const { cells } = draft.base;
  const positions = draft.positions();
  const changes: CellChange[] = [];
  for (const [slot, after] of draft.changes) {
    const before = slot < cells.length ? cells.at(slot) : undefined;
    if (!hasSameText(before, after)) changes.push({ index: after ? positions[slot]! : slot, before, after });
  }
  return changes;
}

function hasSameText(before: Cell | undefined, after: Cell | undefined): boolean {
  if (!before || !after) return before === after;
  return before.type === after.type && hasSameSource(before, after);
}

/** Text that a split or a merge moved to another cell brings its slips along, and those are not new. */
function newSlips(changes: readonly CellChange[], language: string | undefined): Found[] {
  const examine = (cell: Cell | undefined): Slip[] => isExamined(cell) ? slipsIn(cell, language) : [];
  const found = changes.flatMap(({ index, after }) => examine(after).map((slip) => ({ index, slip })));
  if (found.length === 0) return [];

  const identity = ({ kind, evidence }: Slip): string => `${kind} ${evidence}`;
  const remaining = new Set(found.map(({ index, slip }) => `${index} ${identity(slip)}`));
  const [stayed, left] = [new Set<string>(), new Set<string>()];
  for (const { index, before, after } of changes) {
    for (const name of examine(before).map(identity)) {
      if (after && remaining.has(`${index} ${name}`)) stayed.add(`${index} ${name}`);
      else left.add(name);
    }
  }
  return found.filter(({ index, slip }) => !stayed.has(`${index} ${identity(slip)}`) && !left.has(identity(slip)));
}

/** A cell may also be replaced by deleting it and inserting another. */
function lostLines(changes: readonly CellChange[]): Found[] {
  const deleted = changes.flatMap(({ before, after }) => before && !after ? before : []);
  const isWritten = changes.some(({ before, after }) => after && !before);
  const longestDeleted = isWritten ? deleted.reduce((most, cell) => Math.max(most, countLines(cell.source)), 0) : 0;
  const suspects = changes.flatMap(({ index, before, after }) => {
    if (!isExamined(after)) return [];
    const [had, has] = [before ? countLines(before.source) : longestDeleted, countLines(after.source)];
    return had - has < FEWEST_LINES_LOST ? [] : placeholdersIn(after).map((line) => ({ index, line, had, has }));
  });
  if (suspects.length === 0) return [];

  const old = new Set(changes.flatMap(({ before }) => isExamined(before) ? placeholdersIn(before) : []));
  return suspects.filter(({ line }) => !old.has(line)).map(({ index, line, had, has }) => {
    const finding = `shrank from ${had} lines to ${has}, and the placeholder comment ${
      quote(line)
    } stands for the rest`;
    const remedy = say`${toolCall("undo_edit")} brings it back; ${toolCall("patch_cell")} changes a part.`;
    return {
      index,
      slip: { kind: "placeholder", evidence: line, complaint: say`${finding}, which is gone. ${remedy}` },
    };
  });
}

function lockedCells(changes: readonly CellChange[]): Found[] {
  return changes.flatMap(({ index, before, after }) => {
    const locks = after ? ["editable"] : ["deletable", "editable"];
    const lock = locks.find((key) => before?.metadata?.get(key)?.literal === "false");
    if (!lock) return [];
    const deed = after ? "changed" : "deleted";
    const complaint = say`was ${deed}, though its author locked it with ${lock}: false in its metadata. ${
      toolCall("undo_edit")
    } takes that back.`;
    return { index, slip: { kind: deed, evidence: lock, complaint } };
  });
}

function isExamined(cell: Cell | undefined): cell is Cell {
  const stored = cell?.json.get("source");
  if (stored instanceof Stored) return stored.end - stored.start <= LONGEST_EXAMINED;
  return cell !== undefined && cell.source.length <= LONGEST_EXAMINED;
}

function warningOf(alike: readonly Found[]): Words {
  const [first, ...others] = [...new Set(alike.map(({ index }) => index))];
  const more = others.length > 0 ? ` Likewise cell${others.length > 1 ? "s" : ""} ${listSome(others)}.` : "";
  return say`Cell ${first!} ${alike[0]!.slip.complaint}${more}`;
}

function kernelWarnings(before: Json | undefined, after: Json | undefined): Words[] {
  const conflict = languageConflict(after);
  if (!conflict || conflict === languageConflict(before)) return [];
  return [say`metadata.language_info ${conflict} ${toolCall("repair_notebook")} drops the stale entry.`];
}
