import { ChunkedText } from "../../text/chunked_text.ts";
import { patchReplacement } from "../../text/patch.ts";
import { applyReplacements, loneSurrogate, type Replacement } from "../../text/replacement.ts";
import type { Cell } from "../model/cell.ts";
import { isDividedPlainly } from "../model/multiline.ts";
import { type SourceChange, withoutOutputs, withReplacements, withSource } from "./cell_edits.ts";

/** So many patches are applied one by one. Preparing the text for more pays only after that. */
const MOST_SINGLE_PATCHES = 8;

export interface Patch extends SourceChange {
  /** Must occur exactly once. */
  readonly old: string;
  readonly text: string;
}

/** Patches to one cell with no other edit of it between them. Each costs by its own size, not by the cell's. */
export class PatchRun {
  #cell: Cell;
  #count = 0;
  /** The source, once it is ahead of the cell's. */
  #text: ChunkedText | undefined;
  #keepsOutputs = true;

  /** `label` names the cell in errors. */
  constructor(cell: Cell, readonly label: string) {
    this.#cell = cell;
  }

  add(patch: Patch): void {
    // Items that are cut in odd places keep their cuts only if each patch is applied by itself.
    if (this.#count++ === MOST_SINGLE_PATCHES && isDividedPlainly(this.#cell.json.get("source"))) {
      this.#text = new ChunkedText(this.#cell.source);
    }
    if (this.#text) this.#addToText(this.#text, patch);
    else this.#cell = withReplacements(this.#cell, [this.#replacementIn(this.#cell.source, patch)], patch);
  }

  finish(): Cell {
    if (!this.#text) return this.#cell;
    const cell = withSource(this.#cell, this.#text.toString(), { keepOutputs: true });
    return this.#keepsOutputs ? cell : withoutOutputs(cell);
  }

  #addToText(text: ChunkedText, patch: Patch): void {
    const region = text.regionAround(patch.old);
    let replacement: Replacement;
    try {
      replacement = this.#replacementIn(region.text, patch);
    } catch (error) {
      // The refusal is the same for the whole source, where it has the right lines.
      this.#replacementIn(text.toString(), patch);
      throw error;
    }
    const patched = applyReplacements(region.text, [replacement]);
    if (patched === region.text) return;
    if (!patched.isWellFormed() && region.text.isWellFormed()) throw loneSurrogate();
    text.replace(region, patched);
    this.#keepsOutputs &&= patch.keepOutputs;
  }

  #replacementIn(source: string, { old, text }: Patch): Replacement {
    return patchReplacement(source, old, text, this.label);
  }
}
