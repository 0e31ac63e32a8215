/** Cells as a caller sends them. */
import { asRefusal, NbEditError } from "../../base/error.ts";
import { joinWords, say, toolCall } from "../../base/words.ts";
import type { Draft } from "../../notebook/edit/draft.ts";
import type { CellContent } from "../../notebook/edit/new_cell.ts";
import { refuseNewCellFaults } from "../../notebook/edit/validate.ts";
import type { Cell } from "../../notebook/model/cell.ts";
import {
  anyObject,
  type Arguments,
  integer,
  list,
  optional,
  optionalText,
  record,
  type Schema,
  unlisted,
} from "../schema.ts";
import { CELL_TYPE, sourceText, SUMMARY } from "./shared.ts";

/** A cell to make. A whole cell of a notebook will do, if it has not been run. */
export interface NewCell extends CellContent {
  readonly metadata?: Arguments;
  readonly attachments?: Arguments;
  /** Only `[]`, since outputs are never made up. */
  readonly outputs?: readonly Arguments[];
  /** Only null is taken, since a new cell has not run. */
  readonly execution_count?: number | null;
}

export const NEW_CELLS: Schema<readonly NewCell[]> = list(
  record<NewCell>({
    cell_type: CELL_TYPE,
    source: optional(sourceText()),
    summary: unlisted(SUMMARY),
    metadata: optional(anyObject()),
    id: unlisted(optionalText()),
    attachments: unlisted(optional(anyObject())),
    outputs: unlisted(optional(list(anyObject(), ""))),
    execution_count: unlisted(optional(integer())),
  }),
  "A list of {cell_type, source?, summary?, metadata?, id?, attachments?}",
);

/** Checks all before any goes in, so that one error names every bad one. */
export function makeCells(draft: Draft, contents: readonly NewCell[]): Cell[] {
  const cells: Cell[] = [];
  const faults: NbEditError[] = [];
  for (const [at, content] of contents.entries()) {
    try {
      cells.push(makeCell(draft, content));
    } catch (error) {
      faults.push(asRefusal(error).within(`cells[${at}]: `));
    }
  }
  if (!faults[0]) return cells;
  throw new NbEditError(faults[0].code, joinWords(faults.slice(0, 25).map(({ words }) => words), "\n"));
}

function makeCell(draft: Draft, { outputs, execution_count, attachments, ...content }: NewCell): Cell {
  if (outputs !== undefined || execution_count !== undefined) {
    throw new NbEditError("bad_item", "A new cell has no outputs and no execution_count: they are never made up.", {
      remedy: say`Leave them out or, for cells that have been run, use ${toolCall("copy_cells")}.`,
    });
  }
  const hasAttachments = Object.keys(attachments ?? {}).length > 0;
  const cell = draft.maker.make({ ...content, ...(hasAttachments && { attachments }) });
  if (content.metadata || hasAttachments) refuseNewCellFaults(cell, [], draft.base.minor);
  return cell;
}
