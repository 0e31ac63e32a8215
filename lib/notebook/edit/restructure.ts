/** Splitting a cell and merging cells, with their attachments and metadata. */
import { NbEditError } from "../../base/error.ts";
import { argument, say, toolCall } from "../../base/words.ts";
import { Json } from "../../json/value.ts";
import { listSome } from "../../text/excerpts.ts";
import { countLines } from "../../text/lines.ts";
import { freeAttachmentName, refersTo, renameReferences } from "../model/attachments.ts";
import { type Cell, isCellType } from "../model/cell.ts";
import { withoutPaths } from "../model/dotted_paths.ts";
import { RUN_RECORDS } from "../model/run_records.ts";
import {
  attachmentsToExtend,
  keepsItsRun,
  metadataToExtend,
  type SourceChange,
  tagsToExtend,
  withRunOf,
  withSource,
  withTags,
} from "./cell_edits.ts";
import type { CellMaker } from "./new_cell.ts";

/** Metadata that names one cell or records one run, and so is not passed on to another cell, as dotted paths. */
const OWN_METADATA = [
  ...["id", "cell_id", "cellId", "_uuid", "_cell_guid", "azdata_cell_guid", "name", "summary", "nbgrader"],
  ...RUN_RECORDS,
  "papermill",
];

/** The two cells that `cell` falls into when the second starts at `line`, counted from 1. */
export function splitCell(cell: Cell, line: number, change: SourceChange, maker: CellMaker): [Cell, Cell] {
  const { type, source } = cell;
  const lineCount = countLines(source);
  if (!isCellType(type)) throw unknownType(type);
  if (line < 2 || line > lineCount) {
    throw new NbEditError(
      "bad_line",
      `Cannot split at line ${line}: the cell has ${lineCount} line(s). line is the second cell's first line` +
        (lineCount < 2 ? ", so a cell needs two lines to be split." : `: use 2 to ${lineCount}.`),
    );
  }
  const lines = source.split("\n");
  const [head, tail] = [lines.slice(0, line - 1).join("\n").replace(/\r$/, ""), lines.slice(line - 1).join("\n")];
  let first = withSource(cell, head, change);
  let second = maker.make({ cell_type: type, source: tail });
  // Where only comments are split off the top, the outputs go with the code.
  if (!change.keepOutputs && !keepsItsRun(cell, head, change) && keepsItsRun(cell, tail, change)) {
    second = withRunOf(cell, second);
  }
  if (cell.metadata?.kind === "object") {
    second = second.become(second.json.with("metadata", sharedMetadataOf(cell).reflowed()));
  }

  const followers = [...cell.attachments].filter(([name]) => refersTo(tail, name));
  if (followers.length === 0) return [first, second];
  second = second.become(second.json.with("attachments", Json.object(followers).reflowed()));
  const leaving = followers.map(([name]) => name).filter((name) => !refersTo(head, name));
  const staying = cell.json.get("attachments")!.without(...leaving);
  first = first.become(staying.isEmpty ? first.json.without("attachments") : first.json.with("attachments", staying));
  return [first, second];
}

/** The first cell, grown by the others: their text, tags and attachments, and the metadata keys that it lacks. */
export function mergeCells(cells: readonly Cell[], change: SourceChange): Cell {
  const types = [...new Set(cells.map((cell) => cell.type))];
  if (types.length > 1) {
    throw new NbEditError(
      "mixed_types",
      `Cannot merge cells of different types (${listSome(types)}).`,
      { remedy: say`Give them one ${argument("cell_type")} with ${toolCall("edit_cell")} first.` },
    );
  }
  if (!isCellType(types[0])) throw unknownType(types[0]!);
  let merged = cells[0]!;
  const sources = [merged.source];
  const attachments = merged.attachments;
  for (const cell of cells.slice(1)) {
    sources.push(adoptAttachments(cell, attachments));
    const lacking = [...sharedMetadataOf(cell).members].filter(([key]) => key !== "tags" && !merged.metadata?.get(key));
    // A merge patch does not serve here, since it takes a null at any depth to mean "remove".
    if (lacking.length > 0) {
      merged = merged.become(merged.json.with("metadata", metadataToExtend(merged.json).withNewMembers(lacking)));
    }
    merged = withTags(merged, tagsToExtend(cell).items.flatMap((tag) => tag.text ?? []), []);
  }
  const adopted = [...attachments].filter(([name]) => !merged.attachments.has(name));
  if (adopted.length > 0) {
    merged = merged.become(merged.json.with("attachments", attachmentsToExtend(merged).withNewMembers(adopted)));
  }
  if (change.keepOutputs && cells.slice(1).some((cell) => cell.outputs.length > 0)) {
    merged = merged.become(merged.json.with("outputs", cells.flatMap((cell) => cell.outputs)));
  }
  const source = joinSources(sources, types[0] === "markdown");
  merged = withSource(merged, source, change);
  // Where the other cells hold only comments, the outputs of the one with the code still hold.
  const donor = change.keepOutputs ? undefined : cells.slice(1).find((cell) => keepsItsRun(cell, source, change));
  return donor && merged.outputs.length === 0 ? withRunOf(donor, merged) : merged;
}

function sharedMetadataOf(cell: Cell): Json {
  return withoutPaths(metadataToExtend(cell.json), OWN_METADATA, "drop");
}

/** Adds the cell's attachments to `all`, renaming those that clash, and returns its source with the new names. */
function adoptAttachments(cell: Cell, all: Map<string, Json>): string {
  let source = cell.source;
  const own = attachmentsToExtend(cell).members;
  for (const [name, bundle] of own) {
    if (bundle.equals(all.get(name))) continue;
    const free = freeAttachmentName(name, (each) => all.has(each) || (each !== name && own.has(each)));
    all.set(free, bundle);
    if (free !== name) source = renameReferences(source, name, free);
  }
  return source;
}

/** Markdown needs a blank line at each seam, or two paragraphs would fuse. */
function joinSources(sources: readonly string[], isMarkdown: boolean): string {
  const eol = sources.some((source) => source.includes("\r\n")) ? "\r\n" : "\n";
  return sources.map((source, at) => {
    if (at === 0) return source;
    const before = sources[at - 1]!;
    const needsBlank = isMarkdown && before !== "" && source !== "" && !before.endsWith("\n") && !/^\r?\n/.test(source);
    return (needsBlank ? eol + eol : eol) + source;
  }).join("");
}

function unknownType(type: string): NbEditError {
  return new NbEditError(
    "unknown_cell_type",
    `Cannot split or merge a cell of type ${JSON.stringify(type)}.`,
    { remedy: say`Give it a known ${argument("cell_type")} with ${toolCall("edit_cell")} first.` },
  );
}
