import { NbEditError } from "../../base/error.ts";
import { say, toolCall } from "../../base/words.ts";
import type { Json } from "../../json/value.ts";
import { clip, listSome } from "../../text/excerpts.ts";

/** The minor version that brought cell ids, and the newest whose rules we know. */
export const IDS_MINOR = 5;

/** A version number as its writer meant it: some write `"4"` or `4.0`. */
export function versionNumber(value: Json | undefined): number | undefined {
  const spelling = value?.text ?? value?.literal ?? "";
  return /^\d+(\.0+)?$/.test(spelling) ? Number(spelling) : undefined;
}

/** Which of the two layouts we know the root has. Refuses what is no notebook, or one of another version. */
export function majorVersion(root: Json): 3 | 4 {
  const declared = versionNumber(root.get("nbformat"));
  const cells = root.get("cells");
  const ifMislabelled = cells?.kind === "list"
    ? say`If only the number is wrong, ${toolCall("repair_notebook")} corrects it. `
    : "";
  if (declared !== undefined && declared > 4) {
    throw new NbEditError(
      "future_version",
      `This notebook has format version ${declared}, from the future: only versions 3 and 4 are known.`,
      { remedy: [ifMislabelled, "Look for a newer nb-edit to open a true one."] },
    );
  }
  if (declared !== undefined && declared < 3) {
    throw new NbEditError(
      "unsupported_version",
      `This notebook has format version ${declared}, which is too old.`,
      { remedy: [ifMislabelled, "Convert an old one first: jupyter nbconvert --to notebook FILE."] },
    );
  }
  if (cells?.kind === "list") return 4;
  if (!cells && (root.get("worksheets") || declared === 3)) return 3;
  if (declared === 4 && (!cells || cells.isEmpty)) return 4;
  const keys = [...root.members.keys()].map((key) => clip(key, 30));
  const found = root.kind !== "object"
    ? `it holds a ${root.kind}, not an object`
    : cells
    ? `its "cells" is of type ${cells.kind}, not a list`
    : `it has no "cells" (its keys: ${listSome(keys, 6) || "none"})`;
  throw new NbEditError("not_a_notebook", `This file is JSON but not a notebook: ${found}. Check the path.`);
}

/** The minor version whose rules apply. Where none is given, ids tell. */
export function minorVersion(root: Json): number {
  return versionNumber(root.get("nbformat_minor")) ?? (storesIds(root) ? IDS_MINOR : 0);
}

export function storesIds(root: Json): boolean {
  return root.get("cells")?.items.some((cell) => cell.peek("id")) ?? false;
}
