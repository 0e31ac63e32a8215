/** What differs between two notebooks, cell by cell. Outputs and attachments are only summarised here. */
import type { Json } from "../../json/value.ts";
import { clip, counted, listSome } from "../../text/excerpts.ts";
import { signedLines, unifiedDiff } from "../../text/line_diff.ts";
import type { Cell } from "../model/cell.ts";
import type { Notebook } from "../model/notebook.ts";
import { errorName, outputType } from "../outputs/outputs.ts";
import { matchCells, newPositionsOf } from "./match_cells.ts";
import { memberChanges } from "./member_changes.ts";
import { haveSameResults } from "./results.ts";
import { CELL_NOISE, NOTEBOOK_NOISE } from "./run_noise.ts";
import { haveSameOutputs } from "./same_outputs.ts";

const CONTEXT_LINES = 2;
const MOST_KEYS_NAMED = 8;
const NO_OUTPUTS = "none";
/** The summary of outputs that differ only in the noise of a run. */
export const SAME_RESULTS = "only in times, addresses or ids";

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
  /** The change in the source or in the outputs' text, as the hunks of a unified diff. */
  readonly diff?: string;
  /** It is the noise of a rerun: a count, a timing, or outputs that differ only in times, addresses or random ids. */
  readonly incidental?: true;
}

/** What a diff can be told to leave out. */
export const ASPECTS = ["outputs", "counts", "metadata"] as const;
export type Aspect = (typeof ASPECTS)[number];

/** One cell in both notebooks. It has no position in the one that lacks it. */
export interface CellPair {
  readonly oldIndex: number | undefined;
  readonly newIndex: number | undefined;
  readonly changes: readonly Change[];
}

export interface Comparison {
  readonly older: Notebook;
  readonly newer: Notebook;
  /** The changes in the format version and in the notebook's metadata. */
  readonly ownChanges: readonly Change[];
  /** Every cell, in the newer notebook's order, with each removed one where it stood. */
  readonly pairs: readonly CellPair[];
}

export function diffNotebooks(older: Notebook, newer: Notebook): Change[] {
  const { ownChanges, pairs } = compareNotebooks(older, newer);
  return [...ownChanges, ...pairs.flatMap(({ changes }) => changes)];
}

export function compareNotebooks(older: Notebook, newer: Notebook, ignore: readonly Aspect[] = []): Comparison {
  const ownChanges: Change[] = [];
  const [oldVersion, newVersion] = [older.version, newer.version];
  if (oldVersion !== newVersion) ownChanges.push({ kind: "format", summary: `${oldVersion} → ${newVersion}` });
  if (!ignore.includes("metadata")) {
    ownChanges.push(...keyChanges("notebook_metadata", older.metadata, newer.metadata, NOTEBOOK_NOISE));
  }

  const matching = matchCells(older.cells, newer.cells);
  const { oldOf, moved, idsFollowCells } = matching;
  // A change of version or a renumbering gives every cell another id, which would bury all else.
  const ignored = new Set([...ignore, ...idsFollowCells && oldVersion === newVersion ? [] : ["ids" as const]]);
  const newOf = newPositionsOf(older.cells, matching);
  const pairs: CellPair[] = [];
  let nextOld = 0;
  const addRemovals = (upTo: number): void => {
    for (; nextOld < older.cells.length && (nextOld < upTo || newOf[nextOld]! < 0); nextOld++) {
      if (newOf[nextOld]! >= 0) continue;
      pairs.push({ oldIndex: nextOld, newIndex: undefined, changes: [wholeCell("removed", older, nextOld)] });
    }
  };
  for (let index = 0; index < newer.cells.length; index++) {
    const old = oldOf[index]!;
    addRemovals(moved.has(index) ? -1 : old + 1);
    if (old < 0) {
      pairs.push({ oldIndex: undefined, newIndex: index, changes: [wholeCell("added", newer, index)] });
      continue;
    }
    const found = cellChanges(older.cells.at(old), newer.cells.at(index), ignored);
    if (moved.has(index)) found.unshift({ kind: "moved", old_index: old, summary: `from index ${old}` });
    const changes = found.map(({ kind, ...details }) => (
      { kind, index, id: newer.ids.idOf(index), ...(old !== index && { old_index: old }), ...details }
    ));
    pairs.push({ oldIndex: old, newIndex: index, changes });
  }
  addRemovals(older.cells.length);
  return { older, newer, ownChanges, pairs };
}

/** Those that are not the noise of a rerun. */
export function meantChanges<Kind extends Change>(changes: readonly Kind[]): Kind[] {
  return changes.filter(({ incidental }) => !incidental);
}

/** Whether it is a change to the cells that someone wrote, and not to what follows from those, such as outputs. */
export function isOfContent({ kind }: Change): boolean {
  return ["source", "added", "removed", "type", "moved"].includes(kind);
}

export function isClearing({ kind, summary }: Change): boolean {
  return kind === "outputs" && summary?.endsWith(`→ ${NO_OUTPUTS}`) === true;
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
    diff: signedLines(kind === "added" ? "+" : "-", cell.source).join("\n"),
  };
}

function cellChanges(older: Cell, newer: Cell, ignored: ReadonlySet<Aspect | "ids">): Change[] {
  if (older.json.equals(newer.json)) return [];
  const changes: Change[] = [];
  if (older.type !== newer.type) {
    changes.push({ kind: "type", summary: `${clip(older.type, 40)} → ${clip(newer.type, 40)}` });
  }
  if (older.source !== newer.source) {
    changes.push({ kind: "source", diff: unifiedDiff(older.source, newer.source, CONTEXT_LINES) });
  }
  if (!ignored.has("metadata")) changes.push(...keyChanges("metadata", older.metadata, newer.metadata, CELL_NOISE));
  changes.push(...keyChanges("attachments", older.json.get("attachments"), newer.json.get("attachments")));
  changes.push(...outputChanges(older, newer, ignored));

  const covered = ["cell_type", "source", "metadata", "attachments", "outputs", "execution_count"];
  const rest = ({ json }: Cell): Json => json.without(...covered, ...ignored.has("ids") ? ["id"] : []);
  changes.push(...keyChanges("other", rest(older), rest(newer)));
  return changes;
}

function outputChanges(older: Cell, newer: Cell, ignored: ReadonlySet<Aspect | "ids">): Change[] {
  const noise: string[] = [];
  if (!ignored.has("outputs") && !haveSameOutputs(older, newer)) {
    const [was, is] = [describeOutputs(older), describeOutputs(newer)];
    const hasBoth = older.outputs.length > 0 && newer.outputs.length > 0;
    if (!hasBoth || !haveSameResults(older, newer)) {
      return [{ kind: "outputs", summary: was === is ? is : `${was} → ${is}` }];
    }
    noise.push(SAME_RESULTS);
  }
  if (!ignored.has("counts") && older.executionCount !== newer.executionCount) {
    noise.push(`execution_count ${older.executionCount} → ${newer.executionCount}`);
  }
  return noise.length > 0 ? [{ kind: "outputs", summary: noise.join("; "), incidental: true }] : [];
}

/** One change for the keys that someone chose, and one for those that a front end wrote. */
function keyChanges(
  kind: Change["kind"],
  older: Json | undefined,
  newer: Json | undefined,
  incidental?: readonly string[],
): Change[] {
  const groups = Map.groupBy(memberChanges(older, newer, incidental), ({ isIncidental }) => isIncidental);
  return Array.from(groups, ([isIncidental, members]) => ({
    kind,
    summary: listSome(members.map(({ text }) => text), MOST_KEYS_NAMED),
    ...(isIncidental && { incidental: true as const }),
  }));
}

function describeOutputs(cell: Cell): string {
  if (cell.outputs.length === 0) return NO_OUTPUTS;
  const kinds = cell.outputs.flatMap((output) => {
    const type = outputType(output);
    return type === "error" ? `error ${errorName(cell)}` : [...output.get("data")?.members.keys() ?? [type]];
  });
  return `${counted(cell.outputs.length, "output")} (${listSome([...new Set(kinds)].map((k) => clip(k, 60)), 5)})`;
}
