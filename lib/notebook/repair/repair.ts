/** Repair by the smallest changes. It never changes a source, and discards only the side of a conflict that it is told to. */
import { NbEditError, unlessRefused } from "../../base/error.ts";
import { argument, say, type Words } from "../../base/words.ts";
import { LF } from "../../json/bytes.ts";
import { applySplices, findSlips, type Slip, type Splice } from "../../json/mend.ts";
import { quote } from "../../text/excerpts.ts";
import { REPAIR_FIRST } from "../edit/cell_edits.ts";
import type { Notebook } from "../model/notebook.ts";
import { IDS_MINOR, storesIds } from "../model/version.ts";
import { CONFLICT } from "../checks/conflicts.ts";
import { checkRoot } from "../schema/root.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import { Site } from "../schema/site.ts";
import { checkStored } from "../checks/stored.ts";
import { openRelabelled } from "./relabel.ts";
import { CONFLICT_CHOICES, type ConflictChoice, type DroppedCell, settleConflicts } from "./settle.ts";
import { unmark } from "./unmark.ts";

export interface RepairOptions {
  readonly upgrade?: boolean | undefined;
  readonly conflicts?: ConflictChoice | undefined;
  /** Finds the cells whose conflicts are to be settled. Without it, all are. */
  readonly pick?: ((notebook: Notebook) => readonly number[]) | undefined;
  /** What a file with git's markers comes to if git's three versions of it are merged by cell. */
  readonly merged?: Repaired | undefined;
}

export interface Repaired {
  /** The notebook as soon as it could be read; of git's markers, the side to show the change against. */
  readonly before: Notebook;
  /** The same object as `before` if the file is to stay as it is. */
  readonly after: Notebook;
  readonly fixed: readonly Diagnostic[];
  /** What settling conflicts took out. */
  readonly dropped: readonly DroppedCell[];
  readonly notes: readonly Words[];
}

const SLIPS: Record<Slip, readonly [string, string]> = {
  trailing_comma: ["A comma stood before a closing bracket.", "removed it"],
  missing_comma: ["A comma was missing.", "added it"],
  control_character: ["A string held a raw control character.", "escaped it"],
  lone_backslash: ["A string held a backslash that starts no escape of JSON's.", "doubled it"],
  stray_bracket: ["A closing bracket stood after the end.", "removed it"],
  trailing_nul: ["NUL bytes stood after the end.", "removed them"],
  repeated_document: ["The same notebook stood a second time after the end.", "removed the copy"],
};

export function repair(bytes: Uint8Array, rev: string, options: RepairOptions): Repaired {
  const { before, after: readable, fixed, dropped, notes } = openSettled(bytes, rev, options);
  let { problems, root } = checkStored(readable);
  problems = problems.filter(({ fix }) => fix !== undefined);

  const { minor, storage } = readable;
  // Version 3 is no fault, so it is converted only on request or along with a real fix.
  const isLeftAlone = storage.isVersion3 && !options.upgrade && fixed.length + problems.length === 1;
  if (isLeftAlone) problems = [];
  if (minor < IDS_MINOR && (options.upgrade || storesIds(readable.root))) {
    const site = new Site(IDS_MINOR);
    root = checkRoot(root.with("nbformat_minor", IDS_MINOR), site);
    const reason = problems.find(({ code }) => code === "id_not_allowed");
    const fix = "raised the version to 4.5, in which every cell has an id";
    problems = [
      reason ? { ...reason, fix } : fixOf("old_version", `The notebook had version 4.${minor}.`, fix),
      ...[...problems, ...site.problems].filter(({ code }) => code !== "id_not_allowed" && code !== "missing_id"),
    ];
  }
  const all = fixed.concat(problems);
  return { before, after: all.length > 0 ? readable.withRepairedRoot(root) : before, fixed: all, dropped, notes };
}

/** A notebook from version 3 as it is written: valid, and with ids. Its cells keep their positions. */
export function completeConversion(notebook: Notebook): Notebook {
  if (notebook.root.get("cells")!.items.some(({ kind }) => kind !== "object")) {
    throw new NbEditError("needs_repair", "A cell of this version 3 notebook is no object.", { remedy: REPAIR_FIRST });
  }
  return notebook.withRepairedRoot(checkRoot(notebook.root, new Site(IDS_MINOR)));
}

/** Whether a file that does not open can be made to. */
export function canRepair(bytes: Uint8Array): boolean {
  return unlessRefused(() => openDamaged(bytes, "", "both")) !== undefined;
}

function openSettled(bytes: Uint8Array, rev: string, { conflicts: choice, pick, merged }: RepairOptions): Repaired {
  // To pick among git's markers, each of them must first become cells.
  const opened = merged ?? openDamaged(bytes, rev, choice && pick ? "both" : choice);
  const hadMarkers = merged !== undefined || opened.fixed.some(({ code }) => code === "conflict_markers");
  const wasJustTagged = hadMarkers && choice === "both" && !pick;
  if (!choice || wasJustTagged) return opened;

  const { notebook, conflicts, dropped, keys } = settleConflicts(opened.after, choice, pick?.(opened.after));
  const fix = choice === "both" ? "kept both, without their tags" : `took ${choice}`;
  const fixed = [
    ...opened.fixed,
    ...conflicts.map(([index]) => ({ ...fixOf(CONFLICT, "A merge had left a conflict.", fix), index })),
    ...keys.map((key) => fixOf(CONFLICT, `The sides differed in the notebook's ${quote(key)}.`, fix)),
  ];
  return { ...opened, after: notebook, fixed, dropped: [...opened.dropped, ...dropped] };
}

function openDamaged(bytes: Uint8Array, rev: string, choice: ConflictChoice | undefined): Repaired {
  try {
    const fixed: Diagnostic[] = [];
    const before = openMended(bytes, rev, fixed);
    return { before, after: before, fixed, dropped: [], notes: [] };
  } catch (error) {
    if (!(error instanceof NbEditError && error.code === "conflict_markers")) throw error;
    if (!choice) throw choiceNeeded(error);
    const { notebook, fixed, ...rest } = unmark(bytes, choice, (side, found) => openMended(side, rev, found));
    const fix = choice === "both"
      ? "kept both versions of each differing cell, tagged conflict-ours and conflict-theirs"
      : `took ${choice}`;
    const markers = { ...fixOf("conflict_markers", "The file had git conflict markers.", fix), ...error.place };
    return { ...rest, after: notebook, fixed: [markers, ...fixed] };
  }
}

function choiceNeeded({ code, finding, place }: NbEditError): NbEditError {
  const [ours, theirs, both] = CONFLICT_CHOICES.map((choice) => argument("conflicts", choice));
  const reason = " It cannot be merged from git's own versions: it has been edited since, or git no longer has them.";
  return new NbEditError(code, [finding, reason], { remedy: say`Pass ${ours!}, ${theirs!} or ${both!}.`, place });
}

function openMended(bytes: Uint8Array, rev: string, fixed: Diagnostic[]): Notebook {
  try {
    return openRelabelled(bytes, rev, fixed);
  } catch (error) {
    if (!isSyntaxFault(error)) throw error;
    const splices = findSlips(bytes);
    try {
      const notebook = openRelabelled(applySplices(bytes, splices), rev, fixed);
      for (const problem of slipProblems(bytes, splices)) fixed.push(problem);
      return notebook;
    } catch (remaining) {
      if (!isSyntaxFault(remaining)) throw remaining;
      const lead = "Cannot repair: the damage has more than one reading, and a guess could change the content. ";
      const remedy = error.code === "cut_off" ? error.remedy : "Mend it in a text editor.";
      throw new NbEditError(error.code, [lead, error.finding], { remedy, place: error.place });
    }
  }
}

function isSyntaxFault(error: unknown): error is NbEditError {
  return error instanceof NbEditError && ["syntax_error", "extra_data", "cut_off"].includes(error.code);
}

function slipProblems(bytes: Uint8Array, splices: readonly Splice[]): Diagnostic[] {
  let [line, at] = [1, 0];
  return splices.map(({ slip, offset }) => {
    for (; at < offset; at++) if (bytes[at] === LF) line++;
    return { ...fixOf(slip, ...SLIPS[slip]), line };
  });
}

function fixOf(code: string, message: string, fix: string): Diagnostic {
  return { code, severity: "error", message, fix };
}
