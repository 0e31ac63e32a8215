import { NbEditError } from "../../base/error.ts";
import { argument, say, toolCall, type Words } from "../../base/words.ts";
import { withReplacements } from "../../notebook/edit/cell_edits.ts";
import type { Draft, Slot } from "../../notebook/edit/draft.ts";
import { replaceInHolders } from "../../notebook/edit/replace_stored.ts";
import { matchesInOutputs, outputTexts } from "../../notebook/outputs/search.ts";
import { type Picking, picksCells } from "../../notebook/pick/picker.ts";
import { counted, listSome, quote } from "../../text/excerpts.ts";
import { Pattern } from "../../text/pattern.ts";
import { defineFolderEdit, type FolderEditTool } from "../edit_tool.ts";
import { flag } from "../schema.ts";
import { type CellPlaces, cellsReport } from "../view/cell_reports.ts";
import { OLD_AND_NEW, type OldAndNew } from "./edit_source.ts";
import { textNotFound } from "./patch_place.ts";
import { MATCHING, type Matching, picking } from "./shared.ts";

interface ReplaceArguments extends Picking, OldAndNew, Matching {
  /** Also replace in the text of outputs and in metadata values, and clear no output. */
  readonly outputs?: boolean;
}

/** One replacement in one notebook. */
interface ReplaceJob {
  readonly draft: Draft;
  readonly targets: readonly Slot[];
  readonly pattern: Pattern;
  readonly args: ReplaceArguments;
}

/** The number of replacements in each cell that has any. */
type CountsByCell = Map<Slot, number>;

export const replaceText: FolderEditTool<
  ReplaceArguments,
  Pick<CellPlaces, "ids"> & { replacements: number }
> = defineFolderEdit({
  name: "replace_text",
  description: "Replace every occurrence of old with new, in cells (default: all) or a folder.",
  signature: "old,new,whole_word,regex: $1 in new,outputs,CELLS|none; all matches",
  details: "new is plain text. With regex, $1, $<name>, $& and $$ in it stand for a group, the match and a dollar " +
    "sign. It is an error if nothing matches, except in a folder. outputs is for taking a secret out: it covers the " +
    "notebook's own metadata too, widget state included, unless cells are picked.",
  returns: "{replacements, ids, rev, outputs_cleared?}",
  positionals: ["old", "new"],
  cliAliases: { id: "ids" },
  example: 'notebooks/ "import utils" "import helpers" --select code --dry-run',
  effect: "changes",
  meansAllCells: () => true,
  isRemoval: ({ outputs }) => outputs === true,
  args: {
    ...OLD_AND_NEW,
    ...MATCHING,
    outputs: flag("Also replace in outputs and metadata, and clear no output"),
    ...picking("ids", "select"),
  },
  apply(draft, args, { isInFolder, workspace }) {
    const picked = draft.findOrAll(args);
    const targets = args.cell_type ? picked.filter((slot) => draft.cell(slot).type === args.cell_type) : picked;
    const job = { draft, targets, pattern: new Pattern(args.old, args), args };
    const inSources = replaceInSources(job);
    const inOutputs = args.outputs ? replaceInOutputs(job) : new Map();
    const inRoot = args.outputs ? replaceInRoot(job) : 0;
    const replacements = [...inSources.values(), ...inOutputs.values()].reduce((sum, count) => sum + count, inRoot);
    draft.count("replacements", replacements);

    const remains = args.outputs ? remainsOf(job) : undefined;
    const selectsNothing = picked.length === 0 && args.select !== undefined;
    if (replacements === 0 && !isInFolder && !selectsNothing) throw notFound(job, remains);
    if (remains) workspace.warn(remains);
    return (outcome) => {
      const slots = targets.filter((slot) => inSources.has(slot) || inOutputs.has(slot));
      const { ids, names } = cellsReport(outcome, slots);
      const places = inRoot === 0 ? names : `${slots.length > 0 ? `${names} and ` : ""}the notebook's metadata`;
      return {
        fields: { replacements, ids },
        text: `Made ${counted(replacements, "replacement")} in ${places}, which is every match${
          picksCells(args) || args.cell_type ? " in the picked cells" : ""
        }.`,
        patched: [...inSources.keys()],
      };
    };
  },
});

function replaceInSources({ draft, targets, pattern, args }: ReplaceJob): CountsByCell {
  const found = pattern.replacementsIn(targets.map((slot) => draft.source(slot)), args.new, draft.clock);
  const change = draft.sourceChange(args.keep_outputs || args.outputs);
  const counts: CountsByCell = new Map();
  for (const [at, slot] of targets.entries()) {
    const inCell = found[at]!;
    if (inCell.length === 0) continue;
    draft.rewrite(slot, withReplacements(draft.cell(slot), inCell, change));
    counts.set(slot, inCell.length);
  }
  return counts;
}

/** Replaces in each cell's outputs and in its metadata. */
function replaceInOutputs({ draft, targets, pattern, args }: ReplaceJob): CountsByCell {
  const results = replaceInHolders(targets.map((slot) => draft.cell(slot).json), pattern, args.new, draft.clock);
  const counts: CountsByCell = new Map();
  for (const [at, slot] of targets.entries()) {
    const { holder, count } = results[at]!;
    if (count === 0) continue;
    draft.replace(slot, draft.cell(slot).become(holder));
    counts.set(slot, count);
  }
  return counts;
}

function replaceInRoot({ draft, pattern, args }: ReplaceJob): number {
  if (picksCells(args) || args.cell_type) return 0;
  const { holder, count } = replaceInHolders([draft.root], pattern, args.new, draft.clock)[0]!;
  draft.replaceRoot(holder);
  return count;
}

/** A search reads outputs as they are shown, and so finds some text that is stored in no one string. */
function remainsOf({ draft, targets, pattern, args }: ReplaceJob): Words | undefined {
  const mayMatchAgain = args.new.includes("$") || draft.clock.run(pattern, () => pattern.indexIn(args.new, 0) >= 0);
  if (mayMatchAgain) return undefined;
  const texts = targets.map((slot) => outputTexts(draft.cell(slot)));
  const slots = draft.clock.run(
    pattern,
    () => targets.filter((_, at) => !matchesInOutputs(texts[at]!, pattern).next().done),
  );
  if (slots.length === 0) return undefined;
  const cells = listSome(draft.positionsOf(slots));
  return say`The outputs of cell ${cells} still have the text, in markup or as a JSON key or number. ${
    toolCall("delete_outputs")
  } removes them.`;
}

function notFound({ draft, targets, pattern, args }: ReplaceJob, remains: Words | undefined): NbEditError {
  if (remains) return new NbEditError("text_not_found", "Nothing could be replaced.", { remedy: remains });
  const holders = args.outputs ? [] : [...targets.map((slot) => draft.cell(slot).json), draft.root];
  const isElsewhere = replaceInHolders(holders, pattern, args.new, draft.clock).some(({ count }) => count > 0);
  const error = textNotFound(draft, targets, args);
  if (!isElsewhere) return error;
  const hint = say`${quote(args.old)} is in outputs or metadata; ${argument("outputs", true)} replaces it there. `;
  return new NbEditError(error.code, error.finding, { remedy: [hint, error.remedy ?? ""] });
}
