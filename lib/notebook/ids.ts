import type { Cell } from "./cell.ts";
import { NotebookError } from "./error.ts";
import { listSome, quote } from "./text.ts";

const SHARED = -1;
const HANDLE = /^h[0-9a-f]{8}$/;
const TWIN_HANDLE = /^t(\d+)-[0-9a-f]{8}$/;

/** A random id of 8 hex digits that is not `taken`. */
export function newId(taken: (id: string) => boolean): string {
  for (;;) {
    const id = crypto.randomUUID().slice(0, 8);
    if (!taken(id)) return id;
  }
}

/**
 * Gives every cell a usable id: the stored one, else Colab's, else a handle from its content. Identical twins get
 * a handle from their position and the file's rev instead. An id names one cell or fails; it never slips to another.
 */
export class CellIds {
  #stored: Map<string, number> | undefined;
  #colab: Map<string, number> | undefined;
  #handles: Map<string, number> | undefined;

  constructor(readonly cells: readonly Cell[], readonly rev: string) {}

  idOf(index: number): string {
    const cell = this.cells[index]!;
    if (cell.storedId && this.#byId(cell.storedId) === index) return cell.storedId;
    if (cell.colabId && this.#byId(cell.colabId) === index) return cell.colabId;
    return this.#byId(cell.handle) === index ? cell.handle : `t${index}-${this.rev.slice(0, 8)}`;
  }

  indexOf(id: string): number {
    const index = this.#byId(id);
    if (index === SHARED) {
      const owners = this.cells.flatMap((cell, at) =>
        cell.storedId === id || cell.colabId === id || cell.handle === id ? `${this.idOf(at)} (index ${at})` : []
      );
      throw new NotebookError("ambiguous_id", `Cell id ${quote(id)} is not unique. Use one of: ${listSome(owners)}.`);
    }
    if (index !== undefined) return index;
    const cause = HANDLE.test(id)
      ? "This kind of id goes stale when the cell's source changes. "
      : TWIN_HANDLE.test(id)
      ? "This kind of id, for identical cells, goes stale at any change to the file. "
      : /^\d{1,6}$/.test(id)
      ? "A position is passed as an index. "
      : "";
    throw new NotebookError(
      "cell_not_found",
      `Cell id ${quote(id)} not found: notebook has ${this.cells.length} cell(s). ${cause}` +
        "list_cells gives the current ids.",
    );
  }

  isTaken(id: string): boolean {
    return (this.#stored ??= this.#index("storedId")).has(id);
  }

  /** Each table takes a pass over all cells, so each is built only when the ones before it have no answer. */
  #byId(id: string): number | undefined {
    const owner = (this.#stored ??= this.#index("storedId")).get(id) ??
      (this.#colab ??= this.#index("colabId")).get(id);
    if (owner !== undefined) return owner;
    // A cell with a stored id answers to its handle too, so handles outlive an upgrade that gives every cell an id.
    if (HANDLE.test(id)) return (this.#handles ??= this.#index("handle")).get(id);
    const position = Number(TWIN_HANDLE.exec(id)?.[1]);
    return position < this.cells.length && id.endsWith(this.rev.slice(0, 8)) ? position : undefined;
  }

  #index(kind: "storedId" | "colabId" | "handle"): Map<string, number> {
    const owners = new Map<string, number>();
    this.cells.forEach((cell, index) => {
      const id = cell[kind];
      if (id) owners.set(id, owners.has(id) ? SHARED : index);
    });
    return owners;
  }
}
