/** What git is to store for a notebook, where our filter is on. */
import { resolve } from "node:path";
import { asRefusal, NbEditError } from "../base/error.ts";
import { shellCommand } from "../base/shell.ts";
import { say, toolCall, type Words } from "../base/words.ts";
import { UsersAttributes } from "../git/attributes.ts";
import { isInIndex } from "../git/index_file.ts";
import { findRepository } from "../git/repository.ts";
import { cleanFile, type CleanOptions } from "../notebook/edit/clean.ts";
import { attempt, isSystemError } from "../store/files.ts";
import { Reach } from "../store/paths.ts";
import { trimSlots } from "../store/stripped_copies.ts";
import { explain } from "../store/system_errors.ts";
import { keepStripped } from "../workspace/timeline/stripped_outputs.ts";
import { type CleanArguments, cleanOptionsOf } from "./catalog/clean.ts";

/** Git starts a filter at the top of the work tree, and gives it paths from there. */
const WORK_TREE = ".";

/** @throws {NbEditError} `bad_argument`, if a clean would fail on these arguments. */
export function filterOptionsOf(args: CleanArguments): CleanOptions {
  const options = cleanOptionsOf(args);
  // Cleaning an empty file checks the options and does nothing else.
  cleanFile(new Uint8Array(), options);
  return options;
}

export interface FilterSettings {
  readonly options: CleanOptions;
  /** Whether what is stripped is kept, for `recover`. */
  readonly history: boolean;
  readonly warn: (words: Words) => void;
}

export class CleanFilter {
  readonly #settings: FilterSettings;
  #attributes: Promise<UsersAttributes | undefined> | undefined;
  #hasKept = false;

  constructor(settings: FilterSettings) {
    this.#settings = settings;
  }

  /** @throws {NbEditError} If git must not store the file at all. */
  async clean(path: string, bytes: Uint8Array): Promise<Uint8Array> {
    const attributes = await (this.#attributes ??= this.#openAttributes());
    const filter = (await attributes?.driversOf(path))?.filter;
    if (filter === false) return bytes;
    if (filter !== undefined) {
      throw new NbEditError("bad_config", `It has filter=${filter}, which nb-edit's filter would override.`, {
        remedy: `To let ${filter} have it, run: nb-edit setup git --remove`,
      });
    }
    let cleaned: Uint8Array;
    try {
      cleaned = cleanFile(bytes, this.#settings.options).joined();
    } catch (error) {
      const { code, finding } = asRefusal(error);
      // Git also asks about files that it has just checked out, and could do nothing more if those were refused.
      if (attributes && isInIndex(path, bytes)) return bytes;
      throw new NbEditError(code, ["It cannot be cleaned. ", finding], {
        remedy: [
          say`Mend it with ${toolCall("repair_notebook")} ${shellCommand([path])}, `,
          "or give it -filter in .gitattributes to store it as it is.",
        ],
      });
    }
    if (this.#settings.history) this.#keep(path, bytes, cleaned);
    return cleaned;
  }

  async close(): Promise<void> {
    if (this.#hasKept) attempt(trimSlots);
    const [opened] = await Promise.allSettled([this.#attributes]);
    if (opened.status === "fulfilled") await opened.value?.close();
  }

  /** The file still has its outputs, so a failure here must not stop a commit. */
  #keep(path: string, given: Uint8Array, cleaned: Uint8Array): void {
    try {
      if (keepStripped(new Reach([]).resolve(resolve(path)), given, cleaned)) this.#hasKept = true;
    } catch (error) {
      const { finding } = isSystemError(error) ? explain(error, "keep a copy") : asRefusal(error);
      this.#settings.warn([`A checkout would lose the outputs of ${path} for good. `, finding]);
    }
  }

  /** A repository's config holds the permissions of the release that set it up, which may not include git. */
  async #openAttributes(): Promise<UsersAttributes | undefined> {
    try {
      return new UsersAttributes(await findRepository(WORK_TREE));
    } catch (error) {
      if (asRefusal(error).code !== "no_git") throw error;
      this.#settings.warn(
        "The filter may not ask git which notebooks are exempt or another filter's. Run: nb-edit setup git",
      );
      return undefined;
    }
  }
}
