/** What differs between two notebooks, cell by cell. Outputs and attachments are summarised, never shown. */
import { structuredPatch, type StructuredPatchHunk } from "diff";
import type { Json } from "../../json/value.ts";
import type { Cell } from "../model/cell.ts";
import { matchCells } from "./match_cells.ts";
import { haveSameOutputs } from "./same_outputs.ts";
import type { Notebook } from "../model/notebook.ts";
import { errorName, outputType } from "../outputs/outputs.ts";
import { clip, counted, listSome } from "../../text/excerpts.ts";

const CONTEXT_LINES = 2;
const LONGEST_EDIT_SCRIPT = 2000;
const LONGEST_SHOWN_VALUE = 80;
const DATA_URI = /(;base64,)[\w+/=]{200,}/g;

export interface Change {
  readonly kind:
    | "added"
    | "removed"
    | "moved"
    | "source"
    | "type"
    | "metadata"
    | "outputs"
    | "attachments"
    | "other"
    | "notebook_metadata"
    | "format";
  /** The cell's position and id in the newer notebook or, if it was removed, in the older. */
  readonly index?: number;
  readonly id?: string;
  /** Its position in the older notebook, if that differs. */
  readonly old_index?: number;
  readonly type?: string;
  readonly summary?: string;
  /** Of the source, as the hunks of a unified diff. */
  readonly diff?: string;
}

/** What a diff can be told to leave out. */
export const ASPECTS = ["outputs", "counts", "metadata"] as const;
export type Aspect = (typeof ASPECTS)[number];

export function diffNotebooks(older: Notebook, newer: Notebook, ignore: readonly Aspect[] = []): Change[] {
  const changes: Change[] = [];
  const [oldVersion, newVersion] = [older.version, newer.version];
  if (oldVersion !== newVersion) changes.push({ kind: "format", summary: `${oldVersion} → ${newVersion}` });
  const metadata = !ignore.includes("metadata") && describeMembers(older.metadata, newer.metadata);
  if (metadata) changes.push({ kind: "notebook_metadata", summary: metadata });

  const { oldOf, moved, idsFollowCells } = matchCells(older.cells, newer.cells);
  // A change of version or a renumbering gives every cell another id, which would bury all else.
  const ignored = new Set([...ignore, ...idsFollowCells && oldVersion === newVersion ? [] : ["ids" as const]]);
  // A Set would make the diff of 20,000 cells a sixth slower.
  const survives = new Uint8Array(older.cells.length);
  for (const old of oldOf) if (old >= 0) survives[old] = 1;
  let nextOld = 0;
  const addRemovals = (upTo: number): void => {
    for (; nextOld < older.cells.length && (nextOld < upTo || !survives[nextOld]); nextOld++) {
      if (!survives[nextOld]) changes.push(wholeCell("removed", older, nextOld));
    }
  };
  newer.cells.forEach((cell, index) => {
    const old = oldOf[index]!;
    addRemovals(moved.has(index) ? -1 : old + 1);
    if (old < 0) return void changes.push(wholeCell("added", newer, index));
    const found = cellChanges(older.cells.at(old), cell, ignored);
    if (moved.has(index)) found.unshift({ kind: "moved", old_index: old, summary: `from index ${old}` });
    for (const { kind, ...details } of found) {
      changes.push({ kind, index, id: newer.ids.idOf(index), ...(old !== index && { old_index: old }), ...details });
    }
  });
  addRemovals(older.cells.length);
  return changes;
}

/** A change as a line that says what it is, followed by its diff. */
export function changeText({ kind, index, id, type, summary, diff }: Change): string {
  const subject = index === undefined ? "notebook" : `cell ${index} ${id}`;
  const aspect = ["added", "removed", "moved"].includes(kind) ? kind : `${kind.replace("notebook_", "")} changed`;
  return `${subject}: ${aspect}${type ? ` (${type})` : ""}${summary ? `: ${summary}` : ""}${diff ? `\n${diff}` : ""}`;
}

function wholeCell(kind: "added" | "removed", notebook: Notebook, index: number): Change {
  const cell = notebook.cells.at(index);
  const extras = [
    ...cell.outputs.length > 0 ? [describeOutputs(cell)] : [],
    ...cell.attachments.size > 0 ? [counted(cell.attachments.size, "attachment")] : [],
  ];
  return {
    kind,
    index,
    id: notebook.ids.idOf(index),
    type: clip(cell.type, 40),
    ...(extras.length > 0 && { summary: `with ${extras.join(" and ")}` }),
    diff: marked(kind === "added" ? "+" : "-", cell.source).join("\n"),
  };
}

function cellChanges(older: Cell, newer: Cell, ignored: ReadonlySet<Aspect | "ids">): Change[] {
  if (older.json.equals(newer.json)) return [];
  const changes: Change[] = [];
  const add = (kind: Change["kind"], summary: string): void => void (summary && changes.push({ kind, summary }));
  if (older.type !== newer.type) add("type", `${clip(older.type, 40)} → ${clip(newer.type, 40)}`);
  if (older.source !== newer.source) changes.push({ kind: "source", diff: unifiedDiff(older.source, newer.source) });
  if (!ignored.has("metadata")) add("metadata", describeMembers(older.metadata, newer.metadata));
  add("attachments", describeMembers(older.json.get("attachments"), newer.json.get("attachments")));

  const results: string[] = [];
  if (!ignored.has("outputs") && !haveSameOutputs(older, newer)) {
    const [was, is] = [describeOutputs(older), describeOutputs(newer)];
    results.push(was === is ? `${is}, with other content` : `${was} → ${is}`);
  }
  if (!ignored.has("counts") && older.executionCount !== newer.executionCount) {
    results.push(`execution_count ${older.executionCount} → ${newer.executionCount}`);
  }
  add("outputs", results.join("; "));

  const covered = ["cell_type", "source", "metadata", "attachments", "outputs", "execution_count"];
  const rest = ({ json }: Cell): Json => json.without(...covered, ...ignored.has("ids") ? ["id"] : []);
  add("other", describeMembers(rest(older), rest(newer)));
  return changes;
}

function unifiedDiff(older: string, newer: string): string {
  // The added newline keeps "No newline at end of file" out of a diff in which no source has one.
  const options = { context: CONTEXT_LINES, maxEditLength: LONGEST_EDIT_SCRIPT };
  const patch = older && newer ? structuredPatch("", "", older + "\n", newer + "\n", "", "", options) : undefined;
  const hunks = patch?.hunks ?? [totalRewrite(older, newer)];
  return hunks.map(({ oldStart, oldLines, newStart, newLines, lines }) =>
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@\n${lines.join("\n")}`
  ).join("\n").replace(DATA_URI, "$1…");
}

function totalRewrite(older: string, newer: string): StructuredPatchHunk {
  const [removed, added] = [marked("-", older), marked("+", newer)];
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines: removed.concat(added) };
}

function marked(sign: string, source: string): string[] {
  return source === "" ? [] : source.replace(DATA_URI, "$1…").split("\n").map((line) => sign + line);
}

function describeOutputs(cell: Cell): string {
  if (cell.outputs.length === 0) return "none";
  const kinds = cell.outputs.flatMap((output) => {
    const type = outputType(output);
    return type === "error" ? `error ${errorName(cell)}` : [...output.get("data")?.members.keys() ?? [type]];
  });
  return `${counted(cell.outputs.length, "output")} (${listSome([...new Set(kinds)].map((k) => clip(k, 60)), 5)})`;
}

/** The keys in which two objects differ, with the values where those are short; "" if there are none. */
function describeMembers(older: Json | undefined, newer: Json | undefined): string {
  return listSome(differences(older, newer, "", 0), 8);
}

function differences(older: Json | undefined, newer: Json | undefined, prefix: string, depth: number): string[] {
  const [before, after] = [older?.members ?? new Map<string, Json>(), newer?.members ?? new Map<string, Json>()];
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((key) => {
    const [was, is, name] = [before.get(key), after.get(key), prefix + clip(key, 60)];
    if (!was || !is) return is ? `${name} added (${brief(is)})` : `${name} removed`;
    if (was.equals(is)) return [];
    if (was.kind === "object" && is.kind === "object" && depth < 2) return differences(was, is, name + ".", depth + 1);
    return `${name} ${brief(was)} → ${brief(is)}`;
  });
}

function brief(value: Json): string {
  const text = value.literal ?? JSON.stringify(value.toData());
  return text.length <= LONGEST_SHOWN_VALUE ? text : `${text.length} characters`;
}
