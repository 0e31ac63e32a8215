/** Reads a file that has git's conflict markers as a notebook. */
import { asRefusal, NbEditError, unlessRefused } from "../../base/error.ts";
import { argument, say, type Words } from "../../base/words.ts";
import { takeSide } from "../model/conflict_markers.ts";
import { otherSide, type Side } from "../model/conflicts.ts";
import type { Notebook } from "../model/notebook.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import { keepBoth } from "./keep_both.ts";
import { type ConflictChoice, type DroppedCell, droppedCells } from "./settle.ts";

const USE_THE_DRIVER = "To merge the file again by cell, run: nb-edit setup git; then: git checkout --merge FILE";

/** Opens the bytes of one side, and adds what it had to mend to `fixed`. */
export type SideOpener = (bytes: Uint8Array, fixed: Diagnostic[]) => Notebook;

export interface Unmarked {
  readonly notebook: Notebook;
  /** What to show the change against: the side that was not taken, or ours if both were. */
  readonly before: Notebook;
  readonly fixed: readonly Diagnostic[];
  readonly dropped: readonly DroppedCell[];
  readonly notes: readonly Words[];
}

export function unmark(bytes: Uint8Array, choice: ConflictChoice, open: SideOpener): Unmarked {
  const fixed: Diagnostic[] = [];
  const kept = choice === "theirs" ? "theirs" : "ours";
  const notebook = openSide(takeSide(bytes, kept), kept, open, fixed);
  if (choice === "both") {
    const both = keepBoth({ ours: notebook, theirs: openSide(takeSide(bytes, "theirs"), "theirs", open, fixed) });
    return { ...both, before: notebook, fixed: [...fixed, ...both.fixed], dropped: [] };
  }

  const lost = otherSide(kept);
  const other = unlessRefused(() => openSide(takeSide(bytes, lost), lost, open, []));
  if (!other) {
    const note = say`The side "${lost}" is no notebook by itself, so what ${argument("conflicts", kept)} drops `;
    return { notebook, before: notebook, fixed, dropped: [], notes: [[note, `cannot be listed. ${USE_THE_DRIVER}`]] };
  }
  const dropped = droppedCells(other.cells.toArray(), notebook.cells.toArray(), lost);
  return { notebook, before: other, fixed, dropped, notes: [] };
}

function openSide(bytes: Uint8Array, side: Side, open: SideOpener, fixed: Diagnostic[]): Notebook {
  const lead = `The side "${side}" of the conflict is no whole notebook. `;
  let notebook: Notebook;
  try {
    notebook = open(bytes, fixed);
  } catch (error) {
    const { code, finding, place } = asRefusal(error);
    throw new NbEditError(code, [lead, finding], { remedy: USE_THE_DRIVER, place });
  }
  // It is still JSON when the braces between two cells are lost, but a reader sees only the second source.
  const index = notebook.cells.map(({ json }) => json.entries.filter(({ key }) => key === "source").length)
    .findIndex((sources) => sources > 1);
  if (index < 0) return notebook;
  throw new NbEditError("conflict_markers", `${lead}Two cells have run together as cell ${index}.`, {
    remedy: USE_THE_DRIVER,
  });
}
