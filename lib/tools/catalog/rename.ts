import { NbEditError } from "../../base/error.ts";
import { say, toolCall } from "../../base/words.ts";
import { withReplacements } from "../../notebook/edit/cell_edits.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import { mayBePython } from "../../notebook/model/language.ts";
import { mentionsIn } from "../../notebook/flow/mentions.ts";
import { TooMuchCode } from "../../notebook/flow/program.ts";
import { planRename, type Renaming, renamingOf } from "../../notebook/flow/rename.ts";
import { counted } from "../../text/excerpts.ts";
import type { Replacement } from "../../text/replacement.ts";
import { type Analysis, NOT_PYTHON } from "../../workspace/analysis.ts";
import { defineEdit, type EditTool } from "../edit_tool.ts";
import { text } from "../schema.ts";
import { type CellPlaces, cellsReport } from "../view/cell_reports.ts";
import { mentionLines } from "../view/mentions.ts";
import { type Paged, someOf } from "../view/paging.ts";

const MOST_MENTIONS = 50;

interface Renamed extends Pick<CellPlaces, "ids"> {
  replacements: number;
  /** The lines of strings, comments and Markdown that still have the old name. */
  mentions: Paged<{ index: number; line: number; text: string }>;
}

export const renameSymbol: EditTool<{ readonly old: string; readonly new: string }, Renamed> = defineEdit({
  name: "rename_symbol",
  description: "Rename a global Python variable, function, class or import in all cells, keeping outputs.",
  signature: "old,new: a Python global; keeps outputs",
  details: "Attributes, keyword names, locals, strings and comments stay; mentions lists the strings, comments and " +
    "Markdown that have the old name. It refuses where the code could come to mean something else.",
  returns: "{replacements, ids, mentions: [{index, line, text}], rev}",
  positionals: ["old", "new"],
  example: "analysis.ipynb df sales",
  effect: "changes",
  args: { old: { ...text("The global's name"), readsCode: true }, new: text("Its new name") },
  suitsFolders: true,
  apply(draft, args, { workspace: { analysis }, isInFolder }) {
    const renaming = renamingOf(args.old, args.new);
    const notebook = draft.finish();
    const plan = planOf(notebook, renaming, analysis);
    if (plan.size === 0 && !isInFolder) {
      throw mayBePython(notebook) ? notFound(renaming.from) : noAnalysis(NOT_PYTHON);
    }

    let replacements = 0;
    const slots = [...plan].map(([index, inCell]) => {
      const slot = draft.order[index]!;
      draft.replace(slot, withReplacements(draft.cell(slot), inCell, { keepOutputs: true }));
      replacements += inCell.length;
      return slot;
    });
    draft.count("replacements", replacements);
    if (replacements > 0) analysis.noteRename(draft, renaming);
    const left = draft.order.flatMap((slot) => mentionsIn(draft.cell(slot), args.old).map((at) => ({ slot, ...at })));

    return (outcome) => {
      const { ids, names } = cellsReport(outcome, slots);
      const placed = left.flatMap(({ slot, ...mention }) => {
        const { index } = outcome.placeOf(slot);
        return index === null ? [] : { index, ...mention };
      });
      const mentions = someOf(
        placed.map(({ index, line, text }) => ({ index, line, text })),
        outcome.most(MOST_MENTIONS),
      );
      const headline = `Renamed ${args.old} to ${args.new}: ${counted(replacements, "replacement")} in ${names}.`;
      return { fields: { replacements, ids, mentions }, text: [headline, ...mentionLines(placed)].join("\n") };
    };
  },
});

/** Empty if the notebook is not Python, or has no such global. */
function planOf(notebook: Notebook, renaming: Renaming, { analyzer }: Analysis): Map<number, Replacement[]> {
  if (!mayBePython(notebook)) return new Map();
  try {
    return planRename(analyzer.programOf(notebook), renaming);
  } catch (error) {
    throw error instanceof TooMuchCode ? noAnalysis(`The notebook cannot be analysed: ${error.message}.`) : error;
  }
}

function notFound(name: string): NbEditError {
  return new NbEditError("name_not_found", `No cell defines a global ${name}.`, {
    remedy: say`${
      toolCall("list_cells", { names: true })
    } shows the globals; for a local, an attribute or a column, use ${toolCall("replace_text")}.`,
  });
}

function noAnalysis(finding: string): NbEditError {
  return new NbEditError("no_analysis", finding, {
    remedy: say`${toolCall("replace_text", { whole_word: true })} changes the word wherever it stands.`,
  });
}
