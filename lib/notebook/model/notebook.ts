import { isUtf8 } from "node:buffer";
import type { Content } from "../../base/content.ts";
import { NbEditError } from "../../base/error.ts";
import { bomLength, encode, skipSpace } from "../../json/bytes.ts";
import type { Jumps } from "../../json/jumps.ts";
import { parse } from "../../json/parse.ts";
import { print } from "../../json/print.ts";
import { JsonSyntaxError, MAX_DEPTH } from "../../json/scan.ts";
import { Json, type Stored } from "../../json/value.ts";
import type { CellFacts } from "./cell.ts";
import { CellList, type CellRef } from "./cell_list.ts";
import { CellIds } from "./ids.ts";
import { isCutInCharacter, notJson, notUtf8 } from "./unreadable.ts";
import { majorVersion, minorVersion } from "./version.ts";
import { convertVersion3 } from "./version3.ts";

const EMPTY_NOTEBOOK = '{\n "cells": [],\n "metadata": {},\n "nbformat": 4,\n "nbformat_minor": 5\n}\n';

/** What opening some bytes has cost, to be spent only once. It is right for exactly those bytes. */
export interface Memo {
  readonly jumps: Jumps;
  readonly facts: readonly CellFacts[];
}

/** How a notebook is stored, which stays the same in its edited versions. */
export interface Storage {
  /** The root as it is in the file. */
  readonly root: Stored;
  readonly isVersion3: boolean;
  /** The file held nothing but white space. */
  readonly isBlank: boolean;
  readonly hasBom: boolean;
}

/** An immutable notebook in the shape of version 4. */
export class Notebook {
  #ids: CellIds | undefined;
  #minor: number | undefined;

  private constructor(
    readonly storage: Storage,
    /** The root but for its `cells`, which are out of date here once they have been rearranged. */
    readonly shell: Json,
    readonly cells: CellList,
    readonly rev: string,
    readonly isRearranged = false,
  ) {}

  /** Takes any notebook whose cells can be found, however faulty. Otherwise throws an error that names the cause. */
  static open(bytes: Uint8Array, rev: string, memo?: Memo): Notebook {
    const isBlank = isBlankFile(bytes);
    const stored = isBlank ? parse(encode(EMPTY_NOTEBOOK)) : parseFile(bytes, memo?.jumps);
    const isVersion3 = majorVersion(stored) === 3;
    const root = isVersion3 ? convertVersion3(stored) : stored;
    const storage = { root: stored, isVersion3, isBlank, hasBom: !isBlank && bomLength(bytes) > 0 };
    return new Notebook(storage, root, CellList.of(root.get("cells"), memo?.facts), rev);
  }

  /** No cells and no metadata, in Jupyter's spelling. */
  static empty(): Notebook {
    return Notebook.open(new Uint8Array(), "");
  }

  /** The whole notebook as JSON. After an edit, this makes an object for each cell. */
  get root(): Json {
    return this.#rootWithCells(false);
  }

  get minor(): number {
    return this.#minor ??= minorVersion(this.shell);
  }

  /** The format version, as a reader should be told it. */
  get version(): string {
    return this.storage.isVersion3 ? "3" : `4.${this.minor}`;
  }

  get metadata(): Json | undefined {
    return this.shell.get("metadata");
  }

  get ids(): CellIds {
    return this.#ids ??= new CellIds(this.cells, this.rev);
  }

  /** The file's habit, judged by the root and the first cell. */
  get sortsKeys(): boolean {
    const stored = this.storage.root;
    return stored.hasSortedKeys && (stored.get("cells")?.firstEntries(1)[0]?.value.hasSortedKeys ?? true);
  }

  /** This notebook with other cells, or with a `shell` that differs in something else than its cells. */
  with(refs: readonly CellRef[] | undefined, shell: Json): Notebook {
    const cells = refs ? this.cells.rearranged(refs) : this.cells;
    return new Notebook(this.storage, shell, cells, this.rev, this.isRearranged || refs !== undefined);
  }

  /** With a root that has been through the rules. It prints as a sound file of version 4, whatever the old one was. */
  withRepairedRoot(root: Json): Notebook {
    const storage = { root: this.storage.root, isVersion3: false, isBlank: false, hasBom: false };
    return new Notebook(storage, root, CellList.of(root.get("cells")), this.rev);
  }

  /** The same content, known by another rev. */
  withRev(rev: string): Notebook {
    return new Notebook(this.storage, this.shell, this.cells, rev, this.isRearranged);
  }

  /** The file's content. */
  print(): Content {
    try {
      return print(this.storage.root, this.#rootWithCells(true), {
        sortKeys: this.sortsKeys,
        dropBom: !this.storage.hasBom,
      });
    } catch (error) {
      if (!(error instanceof JsonSyntaxError)) throw error;
      throw new NbEditError("too_deep", `The result would nest past the limit of ${MAX_DEPTH} levels. Flatten it.`);
    }
  }

  /** The memo for the bytes that this notebook was opened from or, given `printed`, for those that it printed. */
  memo(printed?: Content): Memo {
    const { jumps } = this.storage.root.document;
    return { jumps: printed ? jumps.carriedTo(printed.parts) : jumps, facts: this.cells.facts };
  }

  #rootWithCells(inRuns: boolean): Json {
    const list = this.shell.get("cells");
    if (!this.isRearranged || (list?.kind !== "list" && this.cells.length === 0)) return this.shell;
    return this.shell.with(
      "cells",
      (list?.kind === "list" ? list : Json.of([])).rebuiltWith(this.cells.entries(inRuns)),
    );
  }
}

export function isBlankFile(bytes: Uint8Array): boolean {
  return skipSpace(bytes, bomLength(bytes)) === bytes.length;
}

function parseFile(bytes: Uint8Array, known: Jumps | undefined): Stored {
  if (!known && !isUtf8(bytes) && !isCutInCharacter(bytes)) throw notUtf8(bytes);
  try {
    return parse(bytes, known);
  } catch (error) {
    throw error instanceof JsonSyntaxError ? notJson(bytes, error) : error;
  }
}
