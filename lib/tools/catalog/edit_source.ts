import { badArgument, NbEditError } from "../../base/error.ts";
import { argument, say } from "../../base/words.ts";
import { withReplacements, withSource, withSummary, withType } from "../../notebook/edit/cell_edits.ts";
import type { CellType } from "../../notebook/model/cell.ts";
import type { Picking } from "../../notebook/pick/picker.ts";
import { patchReplacement } from "../../text/patch.ts";
import { type CellPlace, defineEdit, type EditTool } from "../edit_tool.ts";
import { optional, type ShapeOf, text } from "../schema.ts";
import { cellReport } from "../view/cell_reports.ts";
import { cellToPatch } from "./patch_place.ts";
import { CELL_TYPE, checkHash, EXPECTED_HASH, KEEP_OUTPUTS, picking, sourceText, SUMMARY } from "./shared.ts";

export interface OldAndNew {
  readonly old: string;
  readonly new: string;
  readonly keep_outputs?: boolean;
}

export const OLD_AND_NEW: ShapeOf<OldAndNew> = {
  old: { ...text("The text to replace"), isSought: true },
  new: { ...text("The text to put in its place"), emptyIsMeant: true },
  keep_outputs: KEEP_OUTPUTS,
};

interface EditCellArguments extends Picking {
  readonly source?: string;
  readonly cell_type?: CellType;
  readonly summary?: string;
  readonly keep_outputs?: boolean;
  readonly expected_hash?: string;
}

type EditCellTool = EditTool<EditCellArguments, CellPlace>;

function defineEditCell(
  { keepsOutputs, ...naming }: { name: string; description: string; signature?: string; keepsOutputs: boolean },
): EditCellTool {
  return defineEdit({
    ...naming,
    details: "A change of type keeps the id and the metadata, and is refused if it would drop attachments.",
    returns: "{index, id, rev, outputs_cleared?}",
    positionals: ["source"],
    example: 'analysis.ipynb "df = load()" --select defines:df',
    effect: "changes",
    args: {
      ...picking("index", "cell_id"),
      source: optional(sourceText("The cell's new text")),
      cell_type: optional(CELL_TYPE),
      summary: SUMMARY,
      keep_outputs: KEEP_OUTPUTS,
      expected_hash: EXPECTED_HASH,
    },
    apply(draft, args) {
      const { source, cell_type, summary, keep_outputs } = args;
      if ((source ?? cell_type ?? summary) === undefined) {
        throw badArgument(
          "Nothing to change was given.",
          say`Pass ${argument("source")}, ${argument("cell_type")} or ${argument("summary")}.`,
        );
      }
      const slot = draft.findOne(args);
      checkHash(draft, slot, args.expected_hash);
      let cell = draft.cell(slot);
      if (keep_outputs && cell.type === "code" && (cell_type ?? "code") !== "code" && cell.outputs.length > 0) {
        throw new NbEditError("has_outputs", `A ${cell_type} cell cannot keep outputs.`, {
          remedy: say`Leave ${argument("keep_outputs")} out.`,
        });
      }
      if (cell_type !== undefined) cell = withType(cell, cell_type);
      if (source !== undefined) cell = withSource(cell, source, draft.sourceChange(keep_outputs ?? keepsOutputs));
      if (summary !== undefined) cell = withSummary(cell, summary);
      draft.rewrite(slot, cell);
      return (outcome) => {
        const { place, name } = cellReport(outcome, slot);
        return { fields: place, text: `Edited ${name}.` };
      };
    },
  });
}

export const editCell: EditCellTool = defineEditCell({
  name: "edit_cell",
  description: "Replace the source or type of the cell at index or cell_id. New code clears outputs.",
  signature: "CELL,source|cell_type",
  keepsOutputs: false,
});

export const editCellContent: EditCellTool = defineEditCell({
  name: "edit_cell_content",
  description: "edit_cell, but keeping outputs by default.",
  keepsOutputs: true,
});

export const patchCell: EditTool<Picking & OldAndNew, CellPlace & { replacements: number }> = defineEdit({
  name: "patch_cell",
  description: "Replace old with new. It must occur once in the cell or, if none is given, the notebook.",
  signature: "old,new,CELL|none; unique",
  details: "A newline in old also matches a stored CRLF, and the cell's line ends stay as they were.",
  returns: "{index, id, replacements, rev, outputs_cleared?}",
  positionals: ["old", "new"],
  example: 'analysis.ipynb "epochs=5" "epochs=20"',
  effect: "changes",
  args: { ...picking("index", "cell_id"), ...OLD_AND_NEW },
  apply(draft, args) {
    const slot = cellToPatch(draft, args, args.old);
    const cell = draft.cell(slot);
    const replacement = patchReplacement(cell.source, args.old, args.new, `cell ${slot}`);
    draft.rewrite(slot, withReplacements(cell, [replacement], draft.sourceChange(args.keep_outputs)));
    return (outcome) => {
      const { place, name } = cellReport(outcome, slot);
      return { fields: { ...place, replacements: 1 }, text: `Patched ${name}.`, patched: [slot] };
    };
  },
});
