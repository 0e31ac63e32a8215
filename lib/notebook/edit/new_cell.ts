import { Json } from "../../json/value.ts";
import { splitLines } from "../../text/lines.ts";
import { Cell, type CellType, type IdKind } from "../model/cell.ts";
import { isValidId, newId } from "../model/ids.ts";
import { markedLanguage, usualMark } from "../model/language.ts";
import { isMultiline } from "../model/multiline.ts";
import type { Notebook } from "../model/notebook.ts";
import { IDS_MINOR } from "../model/version.ts";
import { withMetadata, withSummary } from "./cell_edits.ts";

/** How many cells are looked at to learn a file's habits. */
const SAMPLE_SIZE = 30;

export interface CellContent {
  readonly cell_type: CellType;
  readonly source?: string;
  readonly summary?: string;
  readonly metadata?: unknown;
  /** Used if the notebook has ids, and this one is valid and free. */
  readonly id?: string;
  readonly attachments?: unknown;
}

/** Makes cells that look like a notebook's own: the same order of keys, the same form of source, ids if it has ids. */
export class CellMaker {
  readonly #sample: readonly Cell[];
  readonly #sourceIsString: boolean;
  readonly #given = new Set<string>();
  /** `null` if the notebook has none, and `undefined` until a code cell is made. */
  #mark: Json | null | undefined;

  constructor(readonly notebook: Notebook) {
    this.#sample = notebook.cells.toArray(SAMPLE_SIZE);
    const strings = this.#sample.filter((cell) => cell.json.get("source")?.kind === "string");
    this.#sourceIsString = strings.length > this.#sample.length / 2;
  }

  make({ cell_type, source = "", summary, metadata, id, attachments }: CellContent): Cell {
    const members = new Map<string, unknown>([["cell_type", cell_type]]);
    if (cell_type === "code") members.set("execution_count", null);
    if (this.notebook.minor >= IDS_MINOR) members.set("id", this.#freeId(id));
    members.set("metadata", {});
    if (cell_type === "code") members.set("outputs", []);
    members.set("source", this.#sourceIsString ? source : splitLines(source));
    if (attachments !== undefined) members.set("attachments", attachments);

    let cell = this.#inUsualOrder(cell_type, members);
    if (metadata !== undefined) cell = withMetadata(cell, metadata, { merge: false });
    if (cell_type === "code" && !markedLanguage(cell.metadata)) cell = this.#withUsualMark(cell);
    return summary === undefined ? cell : withSummary(cell, summary);
  }

  /** A cell of any notebook as one of this notebook. It keeps its id if that is valid and free, and is not checked. */
  restyle(cell: Cell): Cell {
    if (cell.json.kind !== "object") return new Cell(cell.json);
    const members = cell.json.members;
    if (this.notebook.minor >= IDS_MINOR) members.set("id", Json.of(this.#freeId(cell.storedId)));
    else members.delete("id");
    const source = members.get("source");
    if (source && isMultiline(source)) {
      members.set("source", Json.of(this.#sourceIsString ? cell.source : splitLines(cell.source)));
    }
    // A copy gets another Colab id, since an id that two cells have names neither.
    if (cell.metadata && cell.colabId && !this.#claim(cell.colabId, "colabId")) {
      members.set("metadata", cell.metadata.with("id", newId((id) => !this.#claim(id, "colabId"))));
    }
    return this.#inUsualOrder(cell.type, members);
  }

  #withUsualMark(cell: Cell): Cell {
    if (this.#mark === undefined) this.#mark = usualMark(this.notebook) ?? null;
    return this.#mark ? withMetadata(cell, this.#mark, { merge: true }) : cell;
  }

  #inUsualOrder(type: string, members: ReadonlyMap<string, unknown>): Cell {
    const model = this.#sample.find((cell) => cell.type === type) ?? this.#sample[0];
    const keys = new Set([...model?.json.members.keys() ?? [], ...members.keys()].filter((key) => members.has(key)));
    return new Cell(Json.object([...keys].map((key) => [key, members.get(key)])));
  }

  #freeId(preferred = ""): string {
    if (isValidId(preferred) && this.#claim(preferred, "storedId")) return preferred;
    return newId((id) => !this.#claim(id, "storedId"));
  }

  /** Whether the id was free. It no longer is. */
  #claim(id: string, kind: IdKind): boolean {
    const key = `${kind} ${id}`;
    if (this.#given.has(key) || this.notebook.ids.isTaken(id, kind)) return false;
    this.#given.add(key);
    return true;
  }
}
