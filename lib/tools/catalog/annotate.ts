/** The edits of what a cell or a notebook holds besides its text: outputs, metadata and tags. */
import { NbEditError } from "../../base/error.ts";
import type { Json } from "../../json/value.ts";
import {
  keepsOutput,
  withMetadata,
  withMetadataMember,
  withoutOutputs,
  withTags,
} from "../../notebook/edit/cell_edits.ts";
import { oneOf } from "../../notebook/model/address.ts";
import { clip, counted, listSome, quote } from "../../text/excerpts.ts";
import { defineEdit } from "../edit_tool.ts";
import { anyObject, flag, texts } from "../schema.ts";
import type { Outcome } from "../tool.ts";
import { someOf } from "../view/bounds.ts";
import { CELL, cellReport, CELLS, cellsReport, SECTION } from "./shared.ts";

const METADATA = {
  metadata: anyObject("The new metadata, a JSON object"),
  merge: flag("Apply it as a JSON merge patch: other keys stay, and null removes one"),
};
const METADATA_DETAILS = "Values that come out equal keep their bytes, and so does one written back as the marker " +
  "that elided it in a view.";

export const deleteOutputs = defineEdit({
  name: "delete_outputs",
  description: "Clear the outputs of a cell or a section; default: all cells.",
  details: "It also resets execution_count. Unless it is named alone, a cell with the tag or metadata key " +
    "keep_output is spared. The outputs remain in the .bak and the undo history.",
  returns: "{cleared, spared?, rev}",
  positionals: ["index"],
  example: "analysis.ipynb",
  effect: "changes",
  allCellsUnless: ["index", "cell_id", "section"],
  args: { ...CELL, section: SECTION },
  apply(draft, args) {
    const given = oneOf(args, ["index", "cell_id", "section"], true);
    const spared: number[] = [];
    let cleared = 0;
    for (const slot of given ? draft.find(args) : draft.order) {
      const cell = draft.cell(slot);
      const bare = withoutOutputs(cell);
      if (bare === cell) continue;
      if ((given ?? "section") === "section" && keepsOutput(cell)) spared.push(slot);
      else {
        draft.replace(slot, bare);
        cleared++;
      }
    }
    return (outcome) => {
      const { ids, names } = cellsReport(outcome, spared);
      const text = `Cleared the outputs of ${counted(cleared, "cell")}.`;
      if (spared.length === 0) return { fields: { cleared }, text };
      return { fields: { cleared, spared: ids }, text, note: `Spared ${names}, marked keep_output.` };
    };
  },
});

export const editCellMetadata = defineEdit({
  name: "edit_cell_metadata",
  description: "Replace a cell's metadata, or patch it with merge (null removes a key).",
  details: METADATA_DETAILS,
  returns: "{index, id, removed_keys, rev}",
  positionals: ["metadata"],
  example: `analysis.ipynb '{"scrolled": true}' --index 2 --merge`,
  effect: "changes",
  args: { ...CELL, ...METADATA },
  apply(draft, args) {
    const slot = draft.findOne(args);
    const before = draft.cell(slot);
    const after = withMetadata(before, args.metadata, { merge: args.merge ?? false });
    draft.replace(slot, after);
    return (outcome) => {
      const { place, name } = cellReport(outcome, slot);
      const { removed_keys, words } = removedKeys(before.metadata, after.metadata, outcome);
      return { fields: { ...place, removed_keys }, text: `Set the metadata of ${name}${words}.` };
    };
  },
});

export const editNotebookMetadata = defineEdit({
  name: "edit_notebook_metadata",
  description: "Replace the notebook's metadata (kernelspec etc.), or patch it with merge.",
  details: METADATA_DETAILS,
  returns: "{removed_keys, rev}",
  positionals: ["metadata"],
  example: `analysis.ipynb '{"kernelspec": {"name": "ir", "display_name": "R", "language": "R"}}' --merge`,
  effect: "changes",
  args: METADATA,
  apply(draft, args) {
    const before = draft.root;
    const after = withMetadataMember(before, args.metadata, { merge: args.merge ?? false });
    draft.replaceRoot(after);
    return (outcome) => {
      const { removed_keys, words } = removedKeys(before.get("metadata"), after.get("metadata"), outcome);
      return { fields: { removed_keys }, text: `Set the notebook's metadata${words}.` };
    };
  },
});

export const tagCells = defineEdit({
  name: "tag_cells",
  description: "Add or remove tags on cells or a section.",
  returns: "{ids, rev}",
  positionals: ["indices"],
  example: "analysis.ipynb 1 --add parameters",
  effect: "changes",
  args: {
    ...CELLS,
    section: SECTION,
    add: texts("The tags to add"),
    remove: texts("The tags to remove"),
  },
  apply(draft, args) {
    const { add = [], remove = [] } = args;
    oneOf(args, ["indices", "ids", "section"]);
    if (add.length + remove.length === 0) throw new NbEditError("bad_argument", "No tags given. Pass add or remove.");
    const bad = add.find((tag) => tag === "" || tag.includes(",") || remove.includes(tag));
    if (bad !== undefined) {
      throw new NbEditError(
        "bad_tag",
        `Cannot add the tag ${quote(bad)}: a tag is not empty, has no comma, and is not in remove too. ` +
          "Give several tags as a list.",
      );
    }
    const slots = draft.find(args);
    for (const slot of slots) draft.replace(slot, withTags(draft.cell(slot), add, remove));
    return (outcome) => {
      const { ids, names } = cellsReport(outcome, slots);
      return { fields: { ids }, text: `Set the tags of ${names}.` };
    };
  },
});

function removedKeys(
  before: Json | undefined,
  after: Json | undefined,
  { most }: Outcome,
): { removed_keys: unknown[]; words: string } {
  const kept = after?.members;
  const keys = [...before?.members.keys() ?? []].filter((key) => !kept?.has(key)).map((key) => clip(key, 200));
  return { removed_keys: someOf(keys, most(200)), words: keys.length > 0 ? `, removing ${listSome(keys, 20)}` : "" };
}
