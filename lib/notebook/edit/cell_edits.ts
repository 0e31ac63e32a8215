/** Changes to one cell. Each returns the same cell if there is nothing to change. */
import { NbEditError } from "../../base/error.ts";
import { say, toolCall, type Words } from "../../base/words.ts";
import { Json } from "../../json/value.ts";
import { listSome, quote } from "../../text/excerpts.ts";
import { countLines } from "../../text/lines.ts";
import { applyReplacements, refuseHalfCharacter, type Replacement } from "../../text/replacement.ts";
import type { Cell, CellType } from "../model/cell.ts";
import { withMultiline, withReplacementsInItems } from "../model/multiline.ts";
import { assign } from "./metadata.ts";

export const REPAIR_FIRST: Words = say`Run ${toolCall("repair_notebook")} first.`;

/** In UTF-16 units. An edit keeps an object for each line, which takes many times the memory of the text. */
const LONGEST_EDITED_SOURCE = 20 * 2 ** 20;
const MOST_EDITED_LINES = 3_000_000;

export interface SourceChange {
  readonly keepOutputs: boolean;
  /** Tells the new sources for which a cell's outputs still hold, and so stay without being asked for. */
  readonly outputsSurvive?: (cell: Cell, source: string) => boolean;
}

export interface MetadataChange {
  /** Apply it as a merge patch, in place of replacing what is there. */
  readonly merge: boolean;
}

/** Outputs that no longer match the code would mislead, so they go unless the caller wants them. */
export function withSource(cell: Cell, source: string, change: SourceChange): Cell {
  if (source === cell.source) return cell;
  refuseLongSource(cell.source);
  return withStoredSource(cell, withMultiline(cell.json.get("source"), source), change);
}

/** The replacements are in order and do not overlap. */
export function withReplacements(cell: Cell, replacements: readonly Replacement[], change: SourceChange): Cell {
  let growth = 0;
  for (const { start, end, text } of replacements) growth += text.length - (end - start);
  refuseLongSource(cell.source, Math.max(0, growth));
  const inItems = withReplacementsInItems(cell.json.get("source"), replacements);
  if (inItems) return withStoredSource(cell, inItems, change);
  return withSource(cell, applyReplacements(cell.source, replacements), change);
}

/** The stored values are compared first, so that a source which an edit left alone is not decoded. */
export function hasSameSource(one: Cell, other: Cell): boolean {
  const stored = one.json.get("source");
  return (stored !== undefined && other.json.get("source")?.isSameAs(stored)) || one.source === other.source;
}

function refuseLongSource(source: string, growth = 0): void {
  if (source.length + growth <= LONGEST_EDITED_SOURCE && countLines(source) <= MOST_EDITED_LINES) return;
  throw new NbEditError(
    "too_large",
    "This source is, or would be, over the limit for an edit of its text: 20 MiB, in up to 3 million lines.",
    { remedy: "The cell can still be read, moved or deleted. To change it, delete it and insert a new one." },
  );
}

function withStoredSource(cell: Cell, stored: Json, change: SourceChange): Cell {
  const changed = cell.become(objectOf(cell).with("source", stored));
  if (hasSameSource(cell, changed)) return cell;
  refuseHalfCharacter(cell.source, changed.source);
  return change.keepOutputs || keepsItsRun(cell, changed.source, change) ? changed : withoutOutputs(changed);
}

/** Whether the cell has outputs or a count, and they hold for `source` too. */
export function keepsItsRun(cell: Cell, source: string, { outputsSurvive }: SourceChange): boolean {
  return outputsSurvive !== undefined && withoutOutputs(cell) !== cell && outputsSurvive(cell, source);
}

export function withRunOf(donor: Cell, cell: Cell): Cell {
  const count = donor.json.get("execution_count") ?? null;
  return cell.become(cell.json.with("execution_count", count).with("outputs", donor.outputs));
}

export function withoutOutputs(cell: Cell): Cell {
  if (cell.type !== "code") return cell;
  let json = cell.json;
  if (json.get("outputs")?.isEmpty === false) json = json.with("outputs", []);
  if ((json.get("execution_count")?.kind ?? "null") !== "null") json = json.with("execution_count", null);
  return cell.become(json);
}

export function withType(cell: Cell, type: CellType): Cell {
  if (type === cell.type) return cell;
  // A cell of a type from the future need not have a source.
  let json = objectOf(cell).with("cell_type", type).with("source", cell.json.get("source") ?? []);
  if (type !== "code") return cell.become(json.without("outputs", "execution_count"));
  if (cell.attachments.size > 0) {
    const names = listSome([...cell.attachments.keys()].map((name) => quote(name)));
    throw new NbEditError(
      "has_attachments",
      `A code cell cannot hold this cell's attachments (${names}), and they are never dropped. ` +
        "Insert a new code cell instead.",
    );
  }
  if (json.get("attachments")?.isEmpty) json = json.without("attachments");
  return cell.become(
    json.with("execution_count", json.get("execution_count") ?? null).with("outputs", json.get("outputs") ?? []),
  );
}

/** The cell with its metadata replaced or merge-patched. */
export function withMetadata(cell: Cell, metadata: unknown, change: MetadataChange): Cell {
  return cell.become(withMetadataMember(objectOf(cell), metadata, change));
}

/** A cell's or the root's object, with its metadata replaced or merge-patched. */
export function withMetadataMember(holder: Json, metadata: unknown, { merge }: MetadataChange): Json {
  const stored = holder.get("metadata");
  const assigned = assign(merge ? metadataToExtend(holder) : stored, Json.of(metadata), merge);
  return merge && assigned.isEmpty && stored?.kind !== "object" ? holder : holder.with("metadata", assigned);
}

/** The metadata of a cell or the root, as an object to add to. */
export function metadataToExtend(holder: Json): Json {
  return storedOr(Json.of({}), holder.get("metadata"), "metadata is");
}

export function attachmentsToExtend(cell: Cell): Json {
  return storedOr(Json.of({}), cell.json.get("attachments"), "attachments are");
}

export function tagsToExtend(cell: Cell): Json {
  return storedOr(Json.of([]), cell.metadata?.get("tags"), "tags are");
}

/** `stored`, or `empty` if that holds nothing. A value of another kind is refused, since an edit would lose it. */
function storedOr(empty: Json, stored: Json | undefined, subject: string): Json {
  if (stored?.kind === empty.kind) return stored;
  if (!stored || stored.isEmpty) return empty;
  const named = (kind: string): string => kind === "object" ? "an object" : `a ${kind}`;
  throw new NbEditError(
    "needs_repair",
    `The stored ${subject} ${named(stored.kind)}, not ${named(empty.kind)}, and this edit would lose it.`,
    { remedy: REPAIR_FIRST },
  );
}

export function withSummary(cell: Cell, summary: string): Cell {
  return withMetadata(cell, { summary: summary.trim() || null }, { merge: true });
}

export function withTags(cell: Cell, add: readonly string[], remove: readonly string[]): Cell {
  const tags = cell.tags;
  const added = [...new Set(add)].filter((tag) => !tags.includes(tag));
  if (added.length === 0 && !tags.some((tag) => remove.includes(tag))) return cell;
  const kept = tagsToExtend(cell).items.filter((tag) => tag.text === undefined || !remove.includes(tag.text));
  const all = [...kept, ...added];
  return withMetadata(cell, { tags: all.length > 0 ? all : null }, { merge: true });
}

/** nbstripout's mark, as a tag or a metadata key, for outputs that a wholesale clearing leaves alone. */
export function keepsOutput(cell: Cell): boolean {
  const mark = cell.metadata?.get("keep_output");
  return cell.tags.includes("keep_output") || (mark !== undefined && mark.literal !== "false");
}

function objectOf(cell: Cell): Json {
  if (cell.json.kind === "object") return cell.json;
  throw new NbEditError(
    "needs_repair",
    `This cell is stored as a ${cell.json.kind}, not an object.`,
    { remedy: say`Delete it, or run ${toolCall("repair_notebook")} first.` },
  );
}
