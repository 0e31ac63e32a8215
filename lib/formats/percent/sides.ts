/** A notebook and its script as two sides: what an edit means for the script, and how either takes the other's content. */
import { areEqual, valueAt } from "../../json/members.ts";
import { Json } from "../../json/value.ts";
import {
  type SourceChange,
  withMetadata,
  withMetadataMember,
  withSource,
  withType,
} from "../../notebook/edit/cell_edits.ts";
import type { Draft, Slot } from "../../notebook/edit/draft.ts";
import { type Cell, isCellType } from "../../notebook/model/cell.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import { Alignment, originsOf, type Stretch } from "./align.ts";
import type { Following, ScriptText, Surroundings } from "../format.ts";
import { headerMetadata } from "./convert.ts";
import { type HeaderChange, metadataChanges } from "./header.ts";
import { areSame } from "../lines.ts";
import { type PlainCell, plainCell, plainCells } from "../plain_cell.ts";
import { type Script, styleFor } from "./script.ts";
import type { Style } from "./style.ts";
import { updateScript } from "./update.ts";
import { writeCell } from "./write_cell.ts";

/** The index of the first cell in which the two differ; `undefined` if they agree. */
export function firstDifference(script: Script, notebook: Notebook): number | undefined {
  return new Alignment(script, plainCells(notebook)).firstDifference;
}

/** Whether a script would show the edit. It shows no outputs, and not all metadata. */
export function isShownInText(before: Notebook, after: Notebook, around: Surroundings): boolean {
  const style = styleFor({ ...around, extension: ".py" });
  return areCellsChanged(plainCells(before), plainCells(after), style) ||
    headerChanges(before, after, style).length > 0;
}

/** The script after the edit from `before` to `after`. */
export async function followEdit(script: Script, before: Notebook, after: Notebook): Promise<Following> {
  const [old, cells] = [plainCells(before), plainCells(after)];
  const alignment = new Alignment(script, old);
  const changes = (script.metadata ? headerChanges(before, after, script.style) : [])
    .filter(({ path, value }) => !areEqual(valueAt(script.metadata, path), value));
  const index = alignment.firstDifference;
  if (index !== undefined) {
    if (changes.length === 0 && firstDifference(script, after) === undefined) return { kind: "caught_up" };
    return { kind: "differs", index, isAffected: changes.length > 0 || areCellsChanged(old, cells, script.style) };
  }
  // Editors rename kernels all the time, so a header that differs is in the way only where the edit would change it.
  const isOverwritten = ({ path, old }: HeaderChange): boolean =>
    metadataChanges(old, valueAt(script.metadata, path)).some(({ value }) => value !== undefined);
  if (changes.some(isOverwritten)) return { kind: "differs", index: undefined, isAffected: true };
  return { kind: "follows", ...await updateScript(alignment, cells, changes) };
}

/** The script with the notebook's content. */
export function scriptTakingNotebook(script: Script, notebook: Notebook): Promise<ScriptText> {
  const cells = plainCells(notebook);
  return updateScript(new Alignment(script, cells), cells, changesToHeader(script, notebook));
}

/** Gives the notebook the script's content. A cell whose text is unchanged keeps its bytes, its id and its outputs. */
export function takeScript(draft: Draft, script: Script): void {
  const cells = plainCells(draft.base);
  const alignment = new Alignment(script, cells);
  const { stretches } = alignment;
  const order = originsOf(stretches.map(({ cell }) => cell), cells).map((origin, at): Slot => {
    const [stretch, old] = [stretches[at]!, cells[origin]];
    // Code cannot hold attachments, so such a cell is replaced.
    if (old && !(stretch.cell.type === "code" && old.type !== "code" && draft.cell(origin).attachments.size > 0)) {
      draft.rewrite(origin, cellTaking(draft.cell(origin), old, stretch, alignment, draft.sourceChange()));
      return origin;
    }
    const { type, source, metadata } = stretch.cell;
    const cell = draft.maker.make({ cell_type: isCellType(type) ? type : "raw", source });
    // The cell has the marker's metadata and no other, or the two sides would still differ.
    return draft.insert([withMetadata(cell, Json.object(metadata), { merge: false })], {})[0]!;
  });
  const staying = new Set(order);
  draft.remove(draft.order.filter((slot) => !staying.has(slot)));
  if (order.length > 0) draft.move(order, 0);

  for (const { path, old } of changesToHeader(script, draft.base)) {
    // What the header merely lacks, the notebook keeps.
    if (!old) continue;
    const patch = path.reduceRight((value, key) => Json.object([[key, value]]), old);
    draft.replaceRoot(withMetadataMember(draft.root, patch, { merge: true }));
  }
}

function cellTaking(cell: Cell, old: PlainCell, stretch: Stretch, alignment: Alignment, change: SourceChange): Cell {
  const { type, source, metadata } = stretch.cell;
  let taken = isCellType(type) && type !== old.type ? withType(cell, type) : cell;
  const isChanged = !alignment.holdsContent(stretch, plainCell(taken));
  if (isChanged) taken = withSource(taken, source, change);
  const keys = stretch.start < stretch.end ? alignment.differingKeys(stretch.start, plainCell(taken)) : [];
  // A marker's `language` is read as part of the source, so the key goes with that.
  if (isChanged && !areEqual(old.metadata.get("language"), metadata.get("language"))) keys.push("language");
  if (keys.length === 0) return taken;
  const members = new Map(old.metadata);
  for (const key of keys) {
    const value = metadata.get(key);
    if (value) members.set(key, value);
    else members.delete(key);
  }
  return withMetadata(taken, Json.object(members), { merge: false });
}

function areCellsChanged(old: readonly PlainCell[], cells: readonly PlainCell[], style: Style): boolean {
  return old.length !== cells.length ||
    cells.some((cell, at) => !areSame(writeCell(cell, style), writeCell(old[at]!, style)));
}

function headerChanges(before: Notebook, after: Notebook, style: Style): HeaderChange[] {
  const [old, wanted] = [before, after].map(({ metadata }) => headerMetadata(metadata, style));
  // The header's `jupytext` also describes the script, and so is never set or removed as a whole.
  const withSettings = (metadata: Json | undefined): Json | undefined =>
    metadata?.with("jupytext", metadata.get("jupytext") ?? {});
  return metadataChanges(withSettings(old), withSettings(wanted));
}

/** Where the header and the notebook differ, jupytext's own settings aside. `old` is the header's value. */
function changesToHeader({ metadata, style }: Script, notebook: Notebook): HeaderChange[] {
  if (!metadata) return [];
  const [stated, wanted] = [metadata, notebook.metadata].map((each) => headerMetadata(each, style).without("jupytext"));
  return metadataChanges(stated, wanted);
}
