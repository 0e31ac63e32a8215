import { NbEditError } from "../../base/error.ts";
import { withReplacements, withSource, withSummary, withType } from "../../notebook/edit/cell_edits.ts";
import type { Draft, Slot } from "../../notebook/edit/draft.ts";
import type { Cell } from "../../notebook/model/cell.ts";
import { counted, quote } from "../../text/excerpts.ts";
import { patchReplacement } from "../../text/patch.ts";
import { compilePattern, expandTemplate, namesCr, replacementsIn } from "../../text/pattern.ts";
import { defineEdit } from "../edit_tool.ts";
import { optional, optionalText, text } from "../schema.ts";
import type { Tool } from "../tool.ts";
import {
  CELL,
  CELL_TYPE,
  cellReport,
  CELLS,
  cellsReport,
  EXPECTED_HASH,
  KEEP_OUTPUTS,
  MATCHING,
  SUMMARY,
} from "./shared.ts";

const OLD_AND_NEW = {
  old: text("The text to replace"),
  new: text("The text to put in its place"),
};

/** The guard is about what the caller read, so it looks at the cell as it was before the batch. */
export function checkHash(draft: Draft, slot: Slot, expected: string | undefined): void {
  if (expected === undefined) return;
  const { hash } = draft.base.cells.at(slot);
  if (expected === hash) return;
  throw new NbEditError(
    "changed_on_disk",
    `Cell ${slot} changed on disk since you read it: its hash is ${hash}, not ${quote(expected)}. ` +
      "Nothing was written. Read the cell again, then repeat the edit.",
  );
}

function defineEditCell(name: string, description: string, keepsOutputs: boolean): Tool {
  return defineEdit({
    name,
    description,
    details: "A change of type keeps the id and the metadata, and is refused if it would drop attachments.",
    returns: "{index, id, rev, outputs_cleared?}",
    positionals: ["source"],
    example: 'analysis.ipynb "df = load()" --index 2',
    effect: "changes",
    args: {
      ...CELL,
      source: optionalText("The cell's new text"),
      cell_type: optional(CELL_TYPE),
      summary: SUMMARY,
      keep_outputs: KEEP_OUTPUTS,
      expected_hash: EXPECTED_HASH,
    },
    apply(draft, args) {
      const { source, cell_type, summary, keep_outputs } = args;
      if ((source ?? cell_type ?? summary) === undefined) {
        throw new NbEditError("bad_argument", "Nothing to change was given. Pass source, cell_type or summary.");
      }
      const slot = draft.findOne(args);
      checkHash(draft, slot, args.expected_hash);
      let cell = draft.cell(slot);
      if (keep_outputs && cell.type === "code" && (cell_type ?? "code") !== "code" && cell.outputs.length > 0) {
        throw new NbEditError("has_outputs", `A ${cell_type} cell cannot keep outputs. Leave keep_outputs out.`);
      }
      if (cell_type !== undefined) cell = withType(cell, cell_type);
      if (source !== undefined) cell = withSource(cell, source, { keepOutputs: keep_outputs ?? keepsOutputs });
      if (summary !== undefined) cell = withSummary(cell, summary);
      draft.rewrite(slot, cell);
      return (outcome) => {
        const { place, name } = cellReport(outcome, slot);
        return { fields: place, text: `Edited ${name}.` };
      };
    },
  });
}

export const editCell = defineEditCell(
  "edit_cell",
  "Replace the source or type of the cell at index or cell_id. New code clears outputs.",
  false,
);

export const editCellContent = defineEditCell("edit_cell_content", "edit_cell, but keeping outputs by default.", true);

export const patchCell = defineEdit({
  name: "patch_cell",
  description: "Replace old, which must occur exactly once in the cell, with new.",
  details: "A newline in old also matches a stored CRLF, and the cell's line ends stay as they were.",
  returns: "{index, id, replacements, rev, outputs_cleared?}",
  positionals: ["old", "new"],
  example: 'analysis.ipynb "epochs=5" "epochs=20" --index 4',
  effect: "changes",
  args: { ...CELL, ...OLD_AND_NEW, keep_outputs: KEEP_OUTPUTS },
  apply(draft, args) {
    const slot = draft.findOne(args);
    const cell = draft.cell(slot);
    const replacement = patchReplacement(cell.source, args.old, args.new, `cell ${slot}`);
    draft.rewrite(slot, withReplacements(cell, [replacement], { keepOutputs: args.keep_outputs ?? false }));
    return (outcome) => {
      const { place, name } = cellReport(outcome, slot);
      return { fields: { ...place, replacements: 1 }, text: `Patched ${name}.` };
    };
  },
});

export const replaceText = defineEdit({
  name: "replace_text",
  description: "Replace every occurrence of old with new, in all cells or in ids.",
  details: "new is plain text. With regex, $1, $<name>, $& and $$ in it stand for a group, the match and a dollar " +
    "sign. It is an error if nothing matches.",
  returns: "{replacements, ids, rev, outputs_cleared?}",
  positionals: ["old", "new"],
  example: "analysis.ipynb df sales --whole-word --cell-type code",
  effect: "changes",
  allCellsUnless: ["ids"],
  args: { ...OLD_AND_NEW, ...MATCHING, ids: CELLS.ids, keep_outputs: KEEP_OUTPUTS },
  apply(draft, args) {
    const pattern = compilePattern(args.old, args);
    const targets = (args.ids ? draft.find(args) : draft.order)
      .map((slot): [Slot, Cell] => [slot, draft.cell(slot)])
      .filter(([, cell]) => !args.cell_type || cell.type === args.cell_type);
    const sources = targets.map(([, cell]) => cell.source);
    const isExact = namesCr(args.old, args);
    const textFor = (match: RegExpExecArray): string => args.regex ? expandTemplate(args.new, match) : args.new;
    const found = draft.clock.run(
      args.old,
      () => sources.map((source) => replacementsIn(source, pattern, isExact, textFor)),
    );
    const replacements = found.reduce((count, inCell) => count + inCell.length, 0);
    if (replacements === 0) {
      throw new NbEditError(
        "text_not_found",
        `${quote(args.old)} was not found in the ${counted(targets.length, "cell")} searched. ` +
          "search_cells with ignore_case may show how it is spelt.",
      );
    }
    const slots = targets.flatMap(([slot, cell], at) => {
      if (found[at]!.length === 0) return [];
      draft.rewrite(slot, withReplacements(cell, found[at]!, { keepOutputs: args.keep_outputs ?? false }));
      return slot;
    });
    return (outcome) => {
      const { ids, names } = cellsReport(outcome, slots);
      return { fields: { replacements, ids }, text: `Made ${counted(replacements, "replacement")} in ${names}.` };
    };
  },
});
