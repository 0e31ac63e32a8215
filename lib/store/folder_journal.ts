/**
 * Which notebooks each write to a folder reached. The changes themselves are steps in those notebooks' histories, so
 * that each can also be undone alone. An entry is written before its first notebook, and so outlasts a kill.
 * @module
 */
import { join } from "node:path";
import { hashedName } from "./digest.ts";
import { attempt } from "./files.ts";
import { explain } from "./system_errors.ts";

/** Over all folders. */
const MOST_ENTRIES = 100;
const ENTRY_NAME = /^\d{15}-[0-9a-f]{32}-[0-9a-f-]{36}$/;

export interface FolderWrite {
  /** The steps that belong to it carry this. */
  readonly batch: string;
  readonly notebooks: readonly Reached[];
}

export interface Reached {
  /** The way to its real path from the folder. */
  readonly path: string;
  /** The rev that the write is to give it. */
  readonly rev: string;
}

export class FolderJournal {
  readonly #root: string;
  readonly #key: string;

  /** `folder` is a real path. */
  constructor(stateFolder: string, folder: string) {
    this.#root = join(stateFolder, "folders-v1");
    this.#key = hashedName(folder);
  }

  /** Notes a write that is about to begin, and returns its batch. */
  begin(notebooks: readonly Reached[]): string {
    try {
      Deno.mkdirSync(this.#root, { recursive: true, mode: 0o700 });
      const names = this.#names();
      const number = parseInt(names.at(-1) ?? "0") + 1;
      const batch = `${String(number).padStart(15, "0")}-${this.#key}-${crypto.randomUUID()}`;
      Deno.writeTextFileSync(join(this.#root, batch), JSON.stringify(notebooks), { createNew: true, mode: 0o600 });
      for (const name of names.slice(0, 1 - MOST_ENTRIES)) attempt(() => Deno.removeSync(join(this.#root, name)));
      return batch;
    } catch (error) {
      throw explain(error, "write the undo history");
    }
  }

  /** Oldest first. An entry that a kill cut short has reached no notebook. */
  writes(): FolderWrite[] {
    const writes: FolderWrite[] = [];
    for (const batch of this.#names().filter((name) => name.includes(this.#key))) {
      attempt(() => writes.push({ batch, notebooks: JSON.parse(Deno.readTextFileSync(join(this.#root, batch))) }));
    }
    return writes;
  }

  #names(): string[] {
    let names: string[] = [];
    attempt(() => names = Array.from(Deno.readDirSync(this.#root), ({ name }) => name));
    return names.filter((name) => ENTRY_NAME.test(name)).sort();
  }
}
