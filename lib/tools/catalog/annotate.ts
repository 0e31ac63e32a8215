/** The edits of what a cell or a notebook holds besides its text: outputs, metadata and tags. */
import { badArgument, NbEditError } from "../../base/error.ts";
import { argument, say } from "../../base/words.ts";
import { Json } from "../../json/value.ts";
import {
  keepsOutput,
  withMetadata,
  withMetadataMember,
  withoutOutputs,
  withTags,
} from "../../notebook/edit/cell_edits.ts";
import type { Slot } from "../../notebook/edit/draft.ts";
import { describesCells, type Picking, picksByOneName, picksCells } from "../../notebook/pick/picker.ts";
import { clip, listSome, quote } from "../../text/excerpts.ts";
import {
  type CellPlace,
  defineEdit,
  defineFolderEdit,
  type EditTool,
  type FolderEditTool,
  type Outcome,
} from "../edit_tool.ts";
import { anyObject, type Arguments, flag, type ShapeOf, texts } from "../schema.ts";
import { type CellPlaces, cellsReport } from "../view/cell_reports.ts";
import { firstLineOf } from "../view/edit_text.ts";
import { type Paged, someOf } from "../view/paging.ts";
import { AS_LISTS, picking } from "./shared.ts";

interface MetadataEdit {
  readonly metadata: Arguments;
  readonly merge?: boolean;
}

const METADATA: ShapeOf<MetadataEdit> = {
  metadata: anyObject("The new metadata, a JSON object"),
  merge: flag("Apply it as a JSON merge patch: other keys stay, and null removes one"),
};
const METADATA_DETAILS = "Values that come out equal keep their bytes, and so does one written back as the marker " +
  "that elided it in a view.";

export const deleteOutputs: FolderEditTool<Picking, { cleared: number; spared?: Paged<string | null> }> =
  defineFolderEdit({
    name: "delete_outputs",
    description: "Clear the outputs of cells (default: all), or of a folder.",
    signature: "CELLS|none",
    details: "It also resets execution_count. Unless it is named alone, a cell with the tag or metadata key " +
      "keep_output is spared. The outputs remain in the undo history, but in no .bak.",
    isRemoval: () => true,
    returns: "{cleared, spared?, rev}",
    positionals: ["index"],
    example: "analysis.ipynb --select 40-",
    effect: "changes",
    meansAllCells: () => true,
    args: picking("index", "cell_id", "section", "select"),
    apply(draft, args) {
      const slots = draft.findOrAll(args);
      const isNamedAlone = picksCells(args) && !describesCells(args) && slots.length === 1;
      const spared: Slot[] = [];
      const emptied: Slot[] = [];
      for (const slot of slots) {
        const cell = draft.cell(slot);
        const bare = withoutOutputs(cell);
        if (bare === cell) continue;
        if (!isNamedAlone && keepsOutput(cell)) spared.push(slot);
        else {
          draft.replace(slot, bare);
          emptied.push(slot);
        }
      }
      const cleared = emptied.length;
      if (!picksCells(args)) draft.dropUnneededWidgets();
      draft.count("cleared", cleared);
      draft.count("spared", spared.length);
      return (outcome) => {
        const { ids, names } = cellsReport(outcome, spared);
        const text = `Cleared the outputs of ${cellsReport(outcome, emptied).names}.`;
        if (spared.length === 0) return { fields: { cleared }, text };
        return { fields: { cleared, spared: ids }, text, note: `Spared ${names}, marked keep_output.` };
      };
    },
  });

export const editCellMetadata: EditTool<
  Picking & MetadataEdit,
  CellPlace & Partial<CellPlaces> & { removed_keys: Paged<string> }
> = defineEdit({
  name: "edit_cell_metadata",
  description: "Replace cells' metadata, or patch it with merge (null removes a key).",
  signature: "CELLS,metadata,merge",
  details: METADATA_DETAILS,
  returns: "{index, id, removed_keys, rev}; for many cells those of the first, and indices and ids",
  positionals: ["metadata"],
  example: `analysis.ipynb '{"scrolled": true}' --index 2 --merge`,
  effect: "changes",
  suitsFolders: true,
  args: { ...picking("index", "cell_id", "select"), ...METADATA },
  apply(draft, args) {
    const slots = draft.find(args);
    const metadata = Json.of(args.metadata);
    const removed = new Set<string>();
    for (const slot of slots) {
      const before = draft.cell(slot);
      const after = withMetadata(before, metadata, { merge: args.merge ?? false });
      draft.replace(slot, after);
      for (const key of removedKeys(before.metadata, after.metadata)) removed.add(key);
    }
    return (outcome) => {
      const { names, ...places } = cellsReport(outcome, slots);
      const first = slots[0] === undefined ? { index: null, id: null } : outcome.placeOf(slots[0]);
      const { removed_keys, words } = removalReport([...removed], outcome);
      return {
        fields: { ...first, ...(!picksByOneName(args) && places), removed_keys },
        text: `Set the metadata of ${names}${words}.`,
      };
    };
  },
});

export const editNotebookMetadata: EditTool<MetadataEdit, { removed_keys: Paged<string> }> = defineEdit({
  name: "edit_notebook_metadata",
  description: "Replace the notebook's metadata (kernelspec etc.), or patch it with merge.",
  signature: "metadata e.g. {kernelspec:{name,display_name}},merge: true keeps other keys",
  details: METADATA_DETAILS,
  returns: "{removed_keys, rev}",
  positionals: ["metadata"],
  example: `analysis.ipynb '{"kernelspec": {"name": "ir", "display_name": "R", "language": "R"}}' --merge`,
  effect: "changes",
  suitsFolders: true,
  args: METADATA,
  apply(draft, args) {
    const before = draft.root;
    draft.replaceRoot(withMetadataMember(before, args.metadata, { merge: args.merge ?? false }));
    const removed = removedKeys(before.get("metadata"), draft.root.get("metadata"));
    return (outcome) => {
      const { removed_keys, words } = removalReport(removed, outcome);
      return { fields: { removed_keys }, text: `Set the notebook's metadata${words}.` };
    };
  },
});

export const tagCells: EditTool<
  Picking & { readonly add?: readonly string[]; readonly remove?: readonly string[] },
  Pick<CellPlaces, "ids">
> = defineEdit({
  name: "tag_cells",
  description: "Add or remove tags on cells.",
  signature: "CELLS,add,remove",
  returns: "{ids, rev}",
  positionals: ["indices"],
  cliAliases: AS_LISTS,
  example: "analysis.ipynb 1 --add parameters",
  effect: "changes",
  suitsFolders: true,
  args: {
    ...picking("indices", "ids", "section", "select"),
    add: texts("The tags to add"),
    remove: texts("The tags to remove"),
  },
  apply(draft, args) {
    const { add = [], remove = [] } = args;
    if (add.length + remove.length === 0) {
      throw badArgument("No tags given.", say`Pass ${argument("add")} or ${argument("remove")}.`);
    }
    const bad = add.find((tag) => tag === "" || tag.includes(",") || remove.includes(tag));
    if (bad !== undefined) {
      throw new NbEditError(
        "bad_tag",
        `Cannot add the tag ${quote(bad)}: a tag is not empty, has no comma, and is not in remove too.`,
        { remedy: "Give several tags as a list." },
      );
    }
    const slots = draft.find(args);
    for (const slot of slots) draft.replace(slot, withTags(draft.cell(slot), add, remove));
    return (outcome) => {
      const { ids, names } = cellsReport(outcome, slots);
      const only = slots.length === 1 ? draft.cell(slots[0]!) : undefined;
      const text = only ? `Set the tags of ${names}, which starts: ${firstLineOf(only)}` : `Set the tags of ${names}.`;
      return { fields: { ids }, text };
    };
  },
});

function removedKeys(before: Json | undefined, after: Json | undefined): string[] {
  const kept = after?.members;
  return [...before?.members.keys() ?? []].filter((key) => !kept?.has(key));
}

function removalReport(removed: readonly string[], { most }: Outcome): { removed_keys: Paged<string>; words: string } {
  const keys = removed.map((key) => clip(key, 200));
  return { removed_keys: someOf(keys, most(200)), words: keys.length > 0 ? `, removing ${listSome(keys, 20)}` : "" };
}
