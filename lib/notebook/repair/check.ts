import type { NbEditError } from "../../base/error.ts";
import type { Notebook } from "../model/notebook.ts";
import { checkConflicts } from "../checks/conflicts.ts";
import { checkHazards } from "../checks/hazards.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import { Site } from "../schema/site.ts";
import { checkStored } from "../checks/stored.ts";
import { canRepair } from "./repair.ts";

/** Everything that is wrong with a notebook, errors first. */
export function checkNotebook(notebook: Notebook): Diagnostic[] {
  const site = new Site(notebook.minor, checkStored(notebook).problems);
  checkConflicts(notebook, site);
  checkHazards(notebook, site);
  const rank = ({ severity }: Diagnostic): number => severity === "error" ? 0 : 1;
  return site.problems.sort((a, b) => rank(a) - rank(b) || (a.index ?? -1) - (b.index ?? -1));
}

/** The problem of a file that does not open. */
export function problemOf(error: NbEditError, bytes: Uint8Array): Diagnostic {
  const fix = canRepair(bytes) ? "mended the JSON" : undefined;
  return { code: error.code, severity: "error", message: error.message, ...error.place, fix };
}
