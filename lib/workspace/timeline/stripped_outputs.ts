/** The outputs that git's filter strips, which a checkout or a stash then wipes from the file. */
import { Content } from "../../base/content.ts";
import { unlessRefused } from "../../base/error.ts";
import { countOutputs, withOutputsOf } from "../../notebook/compare/lost_outputs.ts";
import { Notebook } from "../../notebook/model/notebook.ts";
import { sha256 } from "../../store/digest.ts";
import { readSlot, writeSlot } from "../../store/stripped_copies.ts";
import { printed } from "../notebook_file.ts";

export interface StrippedOutputs {
  readonly notebook: Notebook;
  /** The cells that got their outputs back. */
  readonly indices: readonly number[];
  /** Of the version that they come from. */
  readonly digest: string;
}

/**
 * Keeps the notebook at this real path as it was `given` to the filter, if that stripped an output. Returns whether it
 * wrote anything. Outputs that were wiped earlier stay, or running one cell after a checkout would lose all the others.
 */
export function keepStripped(path: string, given: Uint8Array, cleaned: Uint8Array): boolean {
  const notebook = Notebook.open(given, "");
  if (countOutputs(notebook) === countOutputs(Notebook.open(cleaned, ""))) return false;
  const slot = readSlot(path);
  const older = slot && unlessRefused(() => Notebook.open(slot, ""));
  const fuller = older ? withOutputsOf(older, notebook).notebook : notebook;
  const content = fuller === notebook ? Content.of(given) : printed(fuller);
  if (slot && content.equals(slot)) return false;
  writeSlot(path, content.pieces());
  return true;
}

/** `undefined` if the filter has kept nothing that fits this notebook. */
export function withStrippedOutputs(path: string, notebook: Notebook): StrippedOutputs | undefined {
  const slot = readSlot(path);
  const older = slot && unlessRefused(() => Notebook.open(slot, ""));
  const putBack = older && withOutputsOf(older, notebook);
  return slot && putBack?.indices.length ? { ...putBack, digest: sha256(slot) } : undefined;
}
