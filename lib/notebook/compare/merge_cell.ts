/** A three-way merge of one cell that both sides have. */
import { areEqual, withMember } from "../../json/members.ts";
import { Json } from "../../json/value.ts";
import { type LineDispute, mergeLines } from "../../text/merge_lines.ts";
import { freeAttachmentName, refersTo, renameReferences } from "../model/attachments.ts";
import { Cell } from "../model/cell.ts";
import { type BySide, bySide, otherSide, type Side, SIDES } from "../model/conflicts.ts";
import { withMultiline } from "../model/multiline.ts";
import { UNCHOSEN_KEYS } from "../model/run_records.ts";
import { mergeMembers } from "./merge_metadata.ts";
import { haveSameRun } from "./same_outputs.ts";

/** The members that have rules of their own. */
const CONTENT = ["cell_type", "source", "outputs", "execution_count", "attachments", "id"];

/** A user may choose what is under `jupyter` and `vscode`, but editors rewrite both as they save. */
const INCIDENTAL = new Set([...UNCHOSEN_KEYS.map((path) => path.split(".")[0]), "jupyter", "vscode"]);

/** What a cell is compared with if both sides added it. */
const NO_CELL = new Cell(Json.of({}));

export interface CellVersions extends BySide<Cell> {
  readonly base: Cell | undefined;
}

/** Something that was decided without a conflict, and that the user should hear of. */
export type Decision =
  | { readonly kind: "outputs" | "no_outputs" }
  | { readonly kind: "metadata" | "attachment"; readonly name: string };

export type MergedCell =
  | { readonly kind: "clean"; readonly cell: Cell; readonly decisions: readonly Decision[] }
  | { readonly kind: "source" | "type"; readonly cells: BySide<Cell>; readonly decisions: readonly Decision[] };

/** Each resulting cell is ours, edited. Its id is theirs if only they changed it, and may be taken. */
export function mergeCell({ base = NO_CELL, ours, theirs: given }: CellVersions, isDisputed?: LineDispute): MergedCell {
  const decisions: Decision[] = [];
  const bringsNothing = given.json.equals(ours.json) || (given.json.equals(base.json) && !isDisputed);
  if (bringsNothing) return { kind: "clean", cell: ours, decisions };
  if (ours.json.kind !== "object" || given.json.kind !== "object") {
    if (ours.json.equals(base.json)) return { kind: "clean", cell: ours.become(given.json), decisions };
    return { kind: "type", cells: { ours, theirs: ours.become(given.json) }, decisions };
  }

  const theirs = withoutClashingAttachments(base, ours, given, decisions);
  const sides = { ours, theirs };
  const type = mergeTypes(base, sides);
  const sources = type === undefined
    ? bySide((side) => sides[side].source)
    : mergeLines(base.source, ours.source, theirs.source, isDisputed);
  const build = (side: Side, heard: Decision[]): Cell =>
    buildCell(base, sides, { type: type ?? sides[side].type, source: sources[side] }, heard);
  const cell = build("ours", decisions);
  if (type !== undefined && sources.ours === sources.theirs) return { kind: "clean", cell, decisions };
  return {
    kind: type === undefined ? "type" : "source",
    cells: { ours: cell, theirs: build("theirs", []) },
    decisions,
  };
}

/** Whether someone worked on the cell, and did not merely run it. */
export function isEdited(base: Cell, cell: Cell): boolean {
  if (cell.json.kind !== "object") return !cell.json.equals(base.json);
  const hasNewMetadata = [...cell.metadata?.members ?? []].some(([key, value]) =>
    !INCIDENTAL.has(key) && !value.isEmpty && !value.equals(base.metadata?.get(key))
  );
  return cell.type !== base.type || hasNewContent(base, cell) || hasNewMetadata;
}

function hasNewContent(base: Cell, cell: Cell): boolean {
  const held = base.attachments;
  return cell.source !== base.source || [...cell.attachments].some(([name, bundle]) => !bundle.equals(held.get(name)));
}

/** `undefined` if one side changed the type, and the other edited what it took for the old type. */
function mergeTypes(base: Cell, sides: BySide<Cell>): string | undefined {
  if (sides.ours.type === sides.theirs.type) return sides.ours.type;
  const keeper = SIDES.find((side) => sides[side].type === base.type);
  if (!keeper) return undefined;
  const changed = sides[otherSide(keeper)];
  return hasNewContent(base, sides[keeper]) && hasNewContent(changed, sides[keeper]) ? undefined : changed.type;
}

function buildCell(
  base: Cell,
  sides: BySide<Cell>,
  { type, source }: { readonly type: string; readonly source: string },
  decisions: Decision[],
): Cell {
  const { ours, theirs } = sides;
  const ran = sideOfOutputs(base, sides, SIDES.filter((side) => sides[side].type === type), source, decisions);
  let json = mergeMembers({ base: base.json, ours: ours.json, theirs: theirs.json }, (path) => {
    if (INCIDENTAL.has(path[1])) return path[1] === "id" ? "ours" : ran ?? "ours";
    decisions.push({ kind: "metadata", name: path.join(".") });
    return "ours";
  }, { except: CONTENT });

  if (type !== ours.type) json = withMember(json, "cell_type", theirs.json.get("cell_type"));
  if (source !== ours.source || (!json.get("source") && theirs.json.get("source"))) {
    json = json.with("source", withMultiline(json.get("source"), source));
  }
  if (ours.storedId !== "" && ours.storedId === base.storedId && theirs.storedId !== "") {
    if (theirs.storedId !== ours.storedId) json = json.with("id", theirs.storedId);
  }
  for (const [key, none] of [["outputs", Json.of([])], ["execution_count", Json.of(null)]] as const) {
    const value = ran ? sides[ran].json.get(key) : type === "code" ? none : undefined;
    if (!areEqual(value, json.get(key))) json = withMember(json, key, value);
  }
  const holdsNone = type === "code" && ours.type !== theirs.type;
  return ours.become(withMember(json, "attachments", holdsNone ? undefined : mergeAttachments(base, sides, source)));
}

/** Outputs are one unit, and follow the source. `undefined` if neither side ran this source. */
function sideOfOutputs(
  base: Cell,
  sides: BySide<Cell>,
  ofThisType: readonly Side[],
  source: string,
  decisions: Decision[],
): Side | undefined {
  const fitting = ofThisType.filter((side) => sides[side].source === source);
  if (fitting.length === 0 && ofThisType.some((side) => sides[side].outputs.length > 0)) {
    decisions.push({ kind: "no_outputs" });
  }
  if (fitting.length < 2) return fitting[0];

  if (haveSameRun(sides.theirs, base) || haveSameRun(sides.theirs, sides.ours)) return "ours";
  if (haveSameRun(sides.ours, base)) return "theirs";
  decisions.push({ kind: "outputs" });
  return "ours";
}

/** By name. An attachment that one side removed stays if the other changed it, or wrote a new link to it. */
function mergeAttachments(base: Cell, sides: BySide<Cell>, source: string): Json | undefined {
  const stored = bySide((side) => sides[side].json.get("attachments"));
  const old = base.json.get("attachments");
  if (SIDES.some((side) => stored[side] && stored[side].kind !== "object")) {
    return areEqual(stored.ours, old) ? stored.theirs : stored.ours;
  }
  let merged = stored.ours ?? Json.of({});
  for (const name of new Set(SIDES.flatMap((side) => [...sides[side].attachments.keys()]))) {
    const held = bySide((side) => stored[side]?.get(name));
    const changer = areEqual(held.ours, old?.get(name)) ? "theirs" : "ours";
    const other = otherSide(changer);
    const isWanted = !areEqual(held[other], old?.get(name)) ||
      (refersTo(source, name) && !refersTo(sides[changer].source, name));
    const bundle = held[changer] ?? (isWanted ? held[other] : undefined);
    if (!areEqual(bundle, held.ours)) merged = withMember(merged, name, bundle);
  }
  if (!merged.isEmpty) return merged;
  return areEqual(stored.ours, old) && !areEqual(stored.theirs, old) ? stored.theirs && merged : stored.ours && merged;
}

/** Their cell, with another name for each attachment that we changed too, also in the lines that they wrote. */
function withoutClashingAttachments(base: Cell, ours: Cell, theirs: Cell, decisions: Decision[]): Cell {
  const [old, held, given] = [base.attachments, ours.attachments, theirs.attachments];
  let source = theirs.source;
  let hasClash = false;
  for (const [name, bundle] of theirs.attachments) {
    const mine = held.get(name);
    if (!mine || mine.equals(bundle) || mine.equals(old.get(name)) || bundle.equals(old.get(name))) continue;
    const free = freeAttachmentName(name, (each) => held.has(each) || given.has(each));
    given.set(free, bundle).set(name, mine);
    const oldLines = new Set(base.source.split("\n"));
    if (theirs.source !== ours.source) {
      source = source.split("\n").map((line) => oldLines.has(line) ? line : renameReferences(line, name, free))
        .join("\n");
    }
    decisions.push({ kind: "attachment", name: free });
    hasClash = true;
  }
  return hasClash ? theirs.become(theirs.json.with("attachments", Json.object(given)).with("source", source)) : theirs;
}
