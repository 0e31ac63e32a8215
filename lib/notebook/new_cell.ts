import { Json } from "../json/value.ts";
import { Cell, type CellType } from "./cell.ts";
import { withMetadata, withSummary } from "./cell_edits.ts";
import { newId } from "./ids.ts";
import type { Notebook } from "./notebook.ts";
import { splitLines } from "./text.ts";
import { IDS_MINOR } from "./version.ts";

/** How many cells are looked at to learn a file's habits. */
const SAMPLE_SIZE = 30;

export interface CellContent {
  readonly cell_type: CellType;
  readonly source?: string;
  readonly summary?: string;
  readonly metadata?: unknown;
}

/** Makes cells that look like a notebook's own: the same order of keys, the same form of source, ids if it has ids. */
export class CellMaker {
  readonly #sample: readonly Cell[];
  readonly #sourceIsString: boolean;
  readonly #given = new Set<string>();

  constructor(readonly notebook: Notebook) {
    this.#sample = Array.from(
      { length: Math.min(notebook.cells.length, SAMPLE_SIZE) },
      (_, at) => notebook.cells.at(at),
    );
    const strings = this.#sample.filter((cell) => cell.json.get("source")?.kind === "string");
    this.#sourceIsString = strings.length > this.#sample.length / 2;
  }

  make({ cell_type, source = "", summary, metadata }: CellContent): Cell {
    const members = new Map<string, unknown>([["cell_type", cell_type]]);
    if (cell_type === "code") members.set("execution_count", null);
    if (this.notebook.minor >= IDS_MINOR) members.set("id", this.#newId());
    members.set("metadata", {});
    if (cell_type === "code") members.set("outputs", []);
    members.set("source", this.#sourceIsString ? source : splitLines(source));

    const model = this.#sample.find((cell) => cell.type === cell_type) ?? this.#sample[0];
    const keys = new Set([...model?.json.members.keys() ?? [], ...members.keys()].filter((key) => members.has(key)));
    let cell = new Cell(Json.object([...keys].map((key) => [key, members.get(key)])));
    if (metadata !== undefined) cell = withMetadata(cell, metadata, false);
    return summary === undefined ? cell : withSummary(cell, summary);
  }

  #newId(): string {
    const id = newId((id) => this.#given.has(id) || this.notebook.ids.isTaken(id));
    this.#given.add(id);
    return id;
  }
}
