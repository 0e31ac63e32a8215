import { NbEditError } from "../../base/error.ts";
import { argument, say, toolCall } from "../../base/words.ts";
import { listSome, quote } from "../../text/excerpts.ts";
import type { IdKind } from "./cell.ts";
import type { CellList } from "./cell_list.ts";

const SHARED = -1;
const NOBODY = -2;
const HANDLE = /^h[0-9a-f]{8}$/;
const TWIN_HANDLE = /^t(\d+)-[0-9a-f]{8}$/;
const UUID = /^([0-9a-f]{8})(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const ID_KINDS: readonly IdKind[] = ["storedId", "colabId", "handle"];
/** A call that needs more passes over the cells than this gets a table of all ids. */
const MOST_PASSES = 3;
/** Asked for one cell's id, a pass also settles those of so many cells after it, since replies list neighbours. */
const NEIGHBOURS = 512;

/** As Jupyter's validator has it, whose `$` also matches before a final newline. */
export function isValidId(id: string): boolean {
  return /^(?=.{1,64}$)[\w-]+\n?$/s.test(id);
}

/** A random id of 8 hex digits that is not `taken`. */
export function newId(taken: (id: string) => boolean): string {
  for (;;) {
    const id = crypto.randomUUID().slice(0, 8);
    if (!taken(id)) return id;
  }
}

export function isHandle(id: string): boolean {
  return HANDLE.test(id) || TWIN_HANDLE.test(id);
}

/** The position in the handle of an identical twin, if it is one that was made for this rev. */
export function twinPosition(id: string, rev: string): number | undefined {
  const position = TWIN_HANDLE.exec(id)?.[1];
  return position !== undefined && id.endsWith("-" + rev.slice(0, 8)) ? Number(position) : undefined;
}

/**
 * Gives every cell a usable id: the stored one, else Colab's, else a handle from its content. Identical twins get
 * a handle from their position and the file's rev instead. An id names one cell or fails; it never slips to another.
 */
export class CellIds {
  readonly #owners: Record<IdKind, Owners>;
  /** By the first 8 digits of a stored UUID. */
  #uuidOwners: Map<string, number> | undefined;

  #followHandle: ((handle: string) => number | undefined) | undefined;

  constructor(readonly cells: CellList, readonly rev: string) {
    const owners = (kind: IdKind): Owners => new Owners(cells, kind);
    this.#owners = { storedId: owners("storedId"), colabId: owners("colabId"), handle: owners("handle") };
  }

  /** For whoever knows the file's past: `follow` is asked about each handle that no single cell has now. */
  followOldHandles(follow: (handle: string) => number | undefined): void {
    this.#followHandle = follow;
  }

  idOf(index: number): string {
    for (const kind of ID_KINDS) {
      const id = this.cells.idAt(index, kind);
      if (id && this.#ownerOf(id, index) === index) return id;
    }
    return `t${index}-${this.rev.slice(0, 8)}`;
  }

  /** For text, where JupyterLab's UUIDs would take a third of an outline. It works wherever the whole id does. */
  shortIdOf(index: number): string {
    const id = this.idOf(index);
    const start = UUID.exec(id)?.[1];
    return start && this.#ownerOf(start) === index ? start : id;
  }

  /** Of those ids that name one cell now. */
  positionsOf(ids: Iterable<string>): Record<string, number> {
    return Object.fromEntries(
      Array.from(ids, (id) => [id, this.#ownerOf(id)] as const).filter(([, index]) => index >= 0),
    );
  }

  find(id: string): number | undefined {
    const index = this.#ownerOf(id);
    if (index >= 0) return index;
    const followed = isHandle(id) ? this.#followHandle?.(id) : undefined;
    return followed !== undefined && followed < this.cells.length ? followed : undefined;
  }

  indexOf(id: string): number {
    const index = this.find(id);
    if (index !== undefined) return index;
    if (this.#ownerOf(id) === SHARED) {
      const sharing = this.cells.indices().filter((at) => ID_KINDS.some((kind) => this.cells.idAt(at, kind) === id));
      const names = listSome(sharing.map((at) => `${this.idOf(at)} (index ${at})`));
      throw new NbEditError("ambiguous_id", `Cell id ${quote(id)} is not unique. Use one of: ${names}.`);
    }
    const cause = HANDLE.test(id)
      ? "This kind of id goes stale when its cell is deleted, or changed by another program. "
      : TWIN_HANDLE.test(id)
      ? "This kind of id, for identical cells, goes stale when its cell is deleted, or another program saves the file. "
      : /^\d{1,6}$/.test(id)
      ? say`To give a position, use the ${argument("index")} argument, not an id. `
      : "";
    throw new NbEditError(
      "cell_not_found",
      `Cell id ${quote(id)} not found: notebook has ${this.cells.length} cell(s).`,
      { remedy: say`${cause}${toolCall("list_cells")} gives the current ids.` },
    );
  }

  isTaken(id: string, kind: IdKind): boolean {
    return this.#owners[kind].of(id) !== NOBODY;
  }

  #ownerOf(id: string, near?: number): number {
    for (const kind of ID_KINDS) {
      // A cell with a stored id answers to its handle too, so handles outlive an upgrade that gives each cell an id.
      const owner = kind === "handle" && !HANDLE.test(id) ? NOBODY : this.#owners[kind].of(id, near);
      if (owner !== NOBODY) return owner;
    }
    if (/^[0-9a-f]{8}$/.test(id)) return this.#ownersOfUuids().get(id) ?? NOBODY;
    const position = twinPosition(id, this.rev);
    return position !== undefined && position < this.cells.length ? position : NOBODY;
  }

  #ownersOfUuids(): Map<string, number> {
    if (this.#uuidOwners) return this.#uuidOwners;
    const owners = new Map<string, number>();
    for (const index of this.cells.indices()) {
      const start = UUID.exec(this.cells.idAt(index, "storedId"))?.[1];
      if (start) owners.set(start, owners.has(start) ? NOBODY : index);
    }
    return this.#uuidOwners = owners;
  }
}

/**
 * Which cell has an id of one kind. Most calls ask about few ids, so a pass over the cells notes only those: a table
 * of all ids for each call would cost a server much memory.
 */
class Owners {
  #table = new Map<string, number>();
  #passes = 0;
  #isComplete = false;

  constructor(readonly cells: CellList, readonly kind: IdKind) {}

  /** A position, or `SHARED` or `NOBODY`. */
  of(id: string, near?: number): number {
    if (!this.#isComplete && !this.#table.has(id)) this.#makePass(id, near ?? this.cells.length);
    return this.#table.get(id) ?? NOBODY;
  }

  #makePass(wanted: string, near: number): void {
    const { cells, kind } = this;
    const table = this.#table = new Map([[wanted, NOBODY]]);
    const takesAll = ++this.#passes > MOST_PASSES;
    for (let at = near; at < Math.min(near + NEIGHBOURS, cells.length); at++) table.set(cells.idAt(at, kind), NOBODY);
    let hasAny = false;
    for (let at = 0; at < cells.length; at++) {
      const id = cells.idAt(at, kind);
      if (id === "") continue;
      hasAny = true;
      const owner = table.get(id);
      if (takesAll || owner !== undefined) table.set(id, (owner ?? NOBODY) === NOBODY ? at : SHARED);
    }
    this.#isComplete = takesAll || !hasAny;
  }
}
