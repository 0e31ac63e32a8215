/** The gate of every edit: it may not add a fault, and a fault that was already there blocks nothing. */
import type { Json } from "../json/value.ts";
import type { Cell } from "./cell.ts";
import { NotebookError } from "./error.ts";
import { checkCell, IdRegister } from "./rules/cells.ts";
import { checkNotebookMetadata } from "./rules/metadata.ts";
import { checkMember, type Problem, Site } from "./rules/site.ts";

/** `sources` are the cells that `cell` was made from; none for a new one. */
export function refuseNewCellFaults(cell: Cell, sources: readonly Cell[], minor: number): void {
  // No edit makes or alters an output: it keeps, joins or drops them. So they need no second look.
  const errorsOf = ({ json }: Cell): Problem[] =>
    errorsFrom(minor, (site) => {
      const hasOutputs = json.get("outputs")?.kind === "list" && json.get("cell_type")?.text === "code";
      checkCell(hasOutputs ? json.with("outputs", []) : json, site.inCell(0), new IdRegister());
    });
  refuseAdded(errorsOf(cell), () => sources.flatMap(errorsOf));
}

export function refuseNewMetadataFaults(root: Json, before: Json, minor: number): void {
  const errorsOf = (holder: Json): Problem[] =>
    errorsFrom(minor, (site) => checkMember(holder, "metadata", site, checkNotebookMetadata));
  refuseAdded(errorsOf(root), () => errorsOf(before));
}

function errorsFrom(minor: number, check: (site: Site) => void): Problem[] {
  const site = new Site(minor);
  check(site);
  return site.problems.filter((problem) => problem.severity === "error");
}

function refuseAdded(errors: readonly Problem[], earlierErrors: () => readonly Problem[]): void {
  if (errors.length === 0) return;
  const identity = ({ code, at }: Problem): string => `${code} ${at}`;
  const earlier = new Set(earlierErrors().map(identity));
  const added = errors.filter((error) => !earlier.has(identity(error)));
  if (added.length === 0) return;
  throw new NotebookError(
    "invalid_result",
    `The edit would make the notebook invalid: ${added.slice(0, 5).map(({ message }) => message).join(" ")} ` +
      "Correct that and try again.",
  );
}
