/** The gate of every edit: it may not add a fault, and a fault that was already there blocks nothing. */
import { NbEditError } from "../../base/error.ts";
import type { Json } from "../../json/value.ts";
import type { Cell } from "../model/cell.ts";
import { checkCell, IdRegister } from "../schema/cells.ts";
import { checkNotebookMetadata } from "../schema/metadata.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import { checkMember, Site } from "../schema/site.ts";

/** `sources` are the cells that `cell` was made from; none for a new one. */
export function refuseNewCellFaults(cell: Cell, sources: readonly Cell[], minor: number): void {
  // No edit makes an output or changes its shape, so outputs need no second look.
  const errorsOf = ({ json }: Cell): Diagnostic[] =>
    errorsFrom(minor, (site) => {
      const hasOutputs = json.get("outputs")?.kind === "list" && json.get("cell_type")?.text === "code";
      checkCell(hasOutputs ? json.with("outputs", []) : json, site.inCell(0), new IdRegister());
    });
  refuseAdded(errorsOf(cell), () => sources.flatMap(errorsOf));
}

/**
 * A cell from a notebook of version 4.`fromMinor`, valid in one of 4.`minor`. Its faults are refused, also in its
 * outputs. What only the other version allows is moved into the metadata, as repair does.
 */
export function admitCell(cell: Cell, fromMinor: number, minor: number): Cell {
  const site = new Site(minor);
  const mended = checkCell(cell.json, site.inCell(0), new IdRegister());
  if (mended && site.errors.length === 0) return cell;
  const atHome = errorsFrom(fromMinor, (home) => checkCell(cell.json, home.inCell(0), new IdRegister()));
  refuseAdded(atHome.filter(({ at }) => at !== "id"), () => []);
  return cell.become(mended ?? cell.json);
}

export function refuseNewMetadataFaults(root: Json, before: Json, minor: number): void {
  const errorsOf = (holder: Json): Diagnostic[] =>
    errorsFrom(minor, (site) => checkMember(holder, "metadata", site, checkNotebookMetadata));
  refuseAdded(errorsOf(root), () => errorsOf(before));
}

function errorsFrom(minor: number, check: (site: Site) => void): Diagnostic[] {
  const site = new Site(minor);
  check(site);
  return site.errors;
}

function refuseAdded(errors: readonly Diagnostic[], earlierErrors: () => readonly Diagnostic[]): void {
  if (errors.length === 0) return;
  const identity = ({ code, at }: Diagnostic): string => `${code} ${at}`;
  const earlier = new Set(earlierErrors().map(identity));
  const added = errors.filter((error) => !earlier.has(identity(error)));
  if (added.length === 0) return;
  throw new NbEditError(
    "invalid_result",
    `The edit would make the notebook invalid: ${added.slice(0, 5).map(({ message }) => message).join(" ")} ` +
      "Correct that and try again.",
  );
}
