/** Repair by the smallest changes. It discards no content and never changes a cell's source. */
import { NbEditError } from "../../base/error.ts";
import { LF } from "../../json/bytes.ts";
import { applySplices, findSlips, type Slip, type Splice } from "../../json/mend.ts";
import { REPAIR_FIRST } from "../edit/cell_edits.ts";
import { takeSide } from "../model/conflict_markers.ts";
import { Notebook } from "../model/notebook.ts";
import { IDS_MINOR, storesIds } from "../model/version.ts";
import { checkRoot } from "../rules/root.ts";
import { type Problem, Site } from "../rules/site.ts";
import { checkStored } from "../rules/stored.ts";
import { keepBoth } from "./keep_both.ts";

export const CONFLICT_CHOICES = ["ours", "theirs", "both"] as const;

export interface RepairOptions {
  readonly upgrade?: boolean;
  readonly conflicts?: (typeof CONFLICT_CHOICES)[number];
}

export interface Repaired {
  /** The notebook as soon as it could be read; of a conflict, our side. */
  readonly before: Notebook;
  /** The same object as `before` if the file is to stay as it is. */
  readonly after: Notebook;
  readonly fixed: readonly Problem[];
}

const SLIPS: Record<Slip, readonly [string, string]> = {
  trailing_comma: ["A comma stood before a closing bracket.", "removed it"],
  missing_comma: ["A comma was missing.", "added it"],
  control_character: ["A string held a raw control character.", "escaped it"],
  stray_bracket: ["A closing bracket stood after the end.", "removed it"],
};

export function repair(bytes: Uint8Array, rev: string, options: RepairOptions): Repaired {
  const fixed: Problem[] = [];
  const { before, readable } = openDamaged(bytes, rev, options, fixed);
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
  return { before, after: all.length > 0 ? readable.withRepairedRoot(root) : before, fixed: all };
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
  try {
    openDamaged(bytes, "", { conflicts: "both" }, []);
    return true;
  } catch (error) {
    if (error instanceof NbEditError) return false;
    throw error;
  }
}

function openDamaged(
  bytes: Uint8Array,
  rev: string,
  { conflicts }: RepairOptions,
  fixed: Problem[],
): { before: Notebook; readable: Notebook } {
  try {
    const before = openMended(bytes, rev, fixed);
    return { before, readable: before };
  } catch (error) {
    if (!(error instanceof NbEditError && error.code === "conflict_markers" && conflicts)) throw error;
    const side = (name: "ours" | "theirs"): Notebook => openMended(takeSide(bytes, name), rev, fixed, name);
    const fix = conflicts === "both"
      ? "kept both versions of each differing cell, tagged conflict-ours and conflict-theirs"
      : `took ${conflicts}`;
    fixed.push({ ...fixOf("conflict_markers", "The file had git conflict markers.", fix), ...error.place });
    const before = side(conflicts === "theirs" ? "theirs" : "ours");
    return { before, readable: conflicts === "both" ? keepBoth(before, side("theirs")) : before };
  }
}

function openMended(bytes: Uint8Array, rev: string, fixed: Problem[], side?: string): Notebook {
  try {
    return Notebook.open(bytes, rev);
  } catch (error) {
    if (!isSyntaxFault(error)) throw error;
    const splices = findSlips(bytes);
    try {
      const notebook = Notebook.open(applySplices(bytes, splices), rev);
      for (const problem of slipProblems(bytes, splices)) fixed.push(problem);
      return notebook;
    } catch (remaining) {
      if (!isSyntaxFault(remaining)) throw remaining;
      const lead = `Cannot repair${side ? ` with the side "${side}"` : ""}: the damage has more than one reading, ` +
        "and a guess could change the content. ";
      const remedy = error.code === "cut_off" ? error.remedy : "Mend it in a text editor.";
      throw new NbEditError(error.code, [lead, error.finding], { remedy, place: error.place });
    }
  }
}

function isSyntaxFault(error: unknown): error is NbEditError {
  return error instanceof NbEditError && ["syntax_error", "extra_data", "cut_off"].includes(error.code);
}

function slipProblems(bytes: Uint8Array, splices: readonly Splice[]): Problem[] {
  let [line, at] = [1, 0];
  return splices.map(({ slip, offset }) => {
    for (; at < offset; at++) if (bytes[at] === LF) line++;
    return { ...fixOf(slip, ...SLIPS[slip]), line };
  });
}

function fixOf(code: string, message: string, fix: string): Problem {
  return { code, severity: "error", message, at: "", fix };
}
