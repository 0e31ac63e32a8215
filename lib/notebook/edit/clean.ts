/** Takes the records of a run and of a person out of a notebook. Cleaning twice changes nothing more. */
import { Buffer } from "node:buffer";
import { Content } from "../../base/content.ts";
import { badArgument } from "../../base/error.ts";
import { argument, say } from "../../base/words.ts";
import { print } from "../../json/print.ts";
import type { Json } from "../../json/value.ts";
import { quote } from "../../text/excerpts.ts";
import { type Emptied, withoutPaths } from "../model/dotted_paths.ts";
import { Notebook } from "../model/notebook.ts";
import { OUTPUT_RECORDS, PAPERMILL_TAGS, RUN_RECORDS, VIEW_RECORDS } from "../model/run_records.ts";
import { shownModels, withNeededWidgets } from "../outputs/widgets.ts";
import type { Draft, Slot } from "./draft.ts";

const CELL_RECORDS = [...RUN_RECORDS, ...VIEW_RECORDS, "papermill"];
/** papermill notes the parameters of its run there, with its paths and environment. */
const NOTEBOOK_RECORDS = ["signature", "papermill"];
/** The metadata keys under which a repair shelters what a cell must not have. It numbers a key that is taken. */
const SHELTERED_OUTPUTS = /^(outputs|invalid_outputs?)(_\d+)?$/;
const SHELTERED_COUNT = /^(invalid_)?execution_count(_\d+)?$/;
/** Version 3 calls a cell's count `prompt_number`. */
const COUNTS = ["execution_count", "prompt_number"];

export interface CleanOptions {
  readonly keepOutputs?: boolean | undefined;
  /** In bytes. Outputs up to this size stay, and larger ones go. */
  readonly maxOutputSize?: number | undefined;
  /** More keys, as `cell.metadata.KEY` or `metadata.KEY`. */
  readonly drop?: readonly string[] | undefined;
}

export interface Cleaned {
  readonly isChanged: boolean;
  readonly cellsChanged: number;
  readonly outputsDropped: number;
  readonly outputsKept: number;
}

export function cleanDraft(draft: Draft, options: CleanOptions): Cleaned {
  const cleaner = new Cleaner(draft.root, options);
  let cellsChanged = 0;
  const dropped: Slot[] = [];
  for (const slot of draft.order) {
    const cell = draft.cell(slot);
    const cleaned = cleaner.cell(cell.json);
    if (cleaned === cell.json) continue;
    if (cleaned) draft.replace(slot, cell.become(cleaned));
    else dropped.push(slot);
    cellsChanged++;
  }
  if (dropped.length > 0) draft.remove(dropped);
  const root = cleaner.root();
  const isChanged = cellsChanged > 0 || root !== draft.root;
  draft.replaceRoot(root);
  return { isChanged, cellsChanged, outputsDropped: cleaner.outputsDropped, outputsKept: cleaner.outputsKept };
}

/**
 * A file's content, cleaned. Version 3 stays version 3: a conversion would give it random ids, and git takes a file
 * for modified unless its filter gives the same result each time.
 */
export function cleanFile(bytes: Uint8Array, options: CleanOptions): Content {
  const notebook = Notebook.open(bytes, "");
  const { root: stored, isBlank, isVersion3 } = notebook.storage;
  const cleaner = new Cleaner(stored, options);
  if (isBlank) return Content.of(bytes);
  const withCleanCells = (holder: Json): Json => mapList(holder, "cells", (cell) => cleaner.cell(cell));
  const withCells = isVersion3 ? mapList(stored, "worksheets", withCleanCells) : withCleanCells(stored);
  const metadata = cleaner.root().get("metadata");
  return print(stored, metadata ? withCells.with("metadata", metadata) : withCells, { sortKeys: notebook.sortsKeys });
}

/** Cleans one notebook: first each cell, and then the root, which keeps what their outputs need. */
class Cleaner {
  outputsDropped = 0;
  readonly #root: Json;
  readonly #cellKeys: readonly string[];
  /** The size of the largest output that stays, in a cell that has no mark of its own. */
  readonly #largestKept: number;
  readonly #keptOutputs: Json[] = [];

  constructor(root: Json, { keepOutputs = false, maxOutputSize, drop = [] }: CleanOptions) {
    const keys = parseKeys(drop);
    this.#cellKeys = keys.cell;
    // The user's keys go before any mark is read, since a mark that went would not be there the second time.
    this.#root = withoutMetadata(withoutMetadata(root, keys.notebook, "keep"), NOTEBOOK_RECORDS, "drop");
    const isMarked = isTrue(this.#root.get("metadata")?.get("keep_output"));
    this.#largestKept = isMarked ? Infinity : maxOutputSize ?? (keepOutputs ? Infinity : -1);
  }

  get outputsKept(): number {
    return this.#keptOutputs.length;
  }

  /** `undefined` if the whole cell is a record of a run. */
  cell(stored: Json): Json | undefined {
    if (PAPERMILL_TAGS.some((tag) => hasTag(stored.get("metadata"), tag))) return undefined;
    let cell = withoutMetadata(withoutMetadata(stored, this.#cellKeys, "keep"), CELL_RECORDS, "drop");
    const mark = keepMarkOf(cell.get("metadata"));
    const largest = mark === undefined ? this.#largestKept : mark ? Infinity : -1;
    cell = this.#withoutOutputs(withoutCounts(cell, COUNTS), largest);
    cell = this.#withoutSheltered(cell, largest);
    return cell.get("outputs")?.isEmpty ? withoutMetadata(cell, OUTPUT_RECORDS, "drop") : cell;
  }

  root(): Json {
    return withNeededWidgets(this.#root, shownModels(this.#keptOutputs));
  }

  /** In a faulty cell, whatever stands in place of the list counts as one output. */
  #withoutOutputs(cell: Json, largest: number): Json {
    const outputs = cell.get("outputs");
    if (!outputs || outputs.isEmpty) return cell;
    if (outputs.kind !== "list") return cell.with("outputs", this.#output(outputs, largest) ?? []);
    return cell.with("outputs", outputs.map((output) => this.#output(output, largest)));
  }

  #output(output: Json, largest: number): Json | undefined {
    const cleaned = largest < 0 ? undefined : withoutCounts(output, ["execution_count"]);
    if (!cleaned || (largest < Infinity && sizeOf(cleaned) > largest)) return void this.outputsDropped++;
    this.#keptOutputs.push(cleaned);
    return cleaned;
  }

  /** A user's own key may be called `outputs` too, so the value must hold an output. */
  #withoutSheltered(cell: Json, largest: number): Json {
    const metadata = cell.get("metadata");
    if (metadata?.kind !== "object") return cell;
    const cleaned = metadata.map((value, at) => {
      const { key } = metadata.entries[at]!;
      if (SHELTERED_COUNT.test(key)) return undefined;
      if (!SHELTERED_OUTPUTS.test(key)) return value;
      if (key.startsWith("invalid_") || value.get("output_type")) return this.#output(value, largest);
      if (!value.items.some((item) => item.get("output_type"))) return value;
      const kept = value.map((output) => this.#output(output, largest));
      return kept.isEmpty ? undefined : kept;
    });
    return cell.with("metadata", cleaned);
  }
}

function parseKeys(keys: readonly string[]): { cell: string[]; notebook: string[] } {
  const parsed = { cell: [] as string[], notebook: [] as string[] };
  for (const key of keys) {
    const [, ofCell, path] = /^(cell\.)?metadata\.(.+)$/s.exec(key) ?? [];
    if (path === undefined) {
      throw badArgument(
        say`${quote(key)} in ${argument("drop")} names no metadata key.`,
        "Write cell.metadata.KEY for each cell's, or metadata.KEY for the notebook's.",
      );
    }
    parsed[ofCell ? "cell" : "notebook"].push(path);
  }
  return parsed;
}

/** Whether the cell asks to keep its outputs, or to lose them, as nbstripout reads it. */
function keepMarkOf(metadata: Json | undefined): boolean | undefined {
  if (hasTag(metadata, "keep_output") || isTrue(metadata?.get("init_cell"))) return true;
  const mark = metadata?.get("keep_output");
  return mark && isTrue(mark);
}

function hasTag(metadata: Json | undefined, name: string): boolean {
  return metadata?.get("tags")?.items.some((tag) => tag.text === name) ?? false;
}

/** Whether Python would take the value for true, since nbstripout reads the marks in that way. */
function isTrue(value: Json | undefined): boolean {
  return value !== undefined && !value.isEmpty && value.literal !== "false" && Number(value.literal) !== 0;
}

function withoutCounts(holder: Json, keys: readonly string[]): Json {
  const counted = keys.filter((key) => (holder.get(key)?.kind ?? "null") !== "null");
  return counted.reduce((changed, key) => changed.with(key, null), holder);
}

function mapList(holder: Json, key: string, change: (item: Json) => Json | undefined): Json {
  const list = holder.get(key);
  return list?.kind === "list" ? holder.with(key, list.map(change)) : holder;
}

function withoutMetadata(holder: Json, paths: readonly string[], emptied: Emptied): Json {
  const metadata = holder.get("metadata");
  if (metadata?.kind !== "object" || metadata.isEmpty) return holder;
  return holder.with("metadata", withoutPaths(metadata, paths, emptied));
}

/** The bytes of its values, so that the file's layout does not count. */
function sizeOf(value: Json): number {
  if (!value.isContainer) return Buffer.byteLength(value.text ?? value.literal ?? "");
  return value.transient().entries.reduce((sum, entry) => sum + sizeOf(entry.value), 0);
}
