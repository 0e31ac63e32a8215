/** What git is to store for a notebook, where our filter is on. */
import { asRefusal, NbEditError } from "../base/error.ts";
import { shellCommand } from "../base/shell.ts";
import { say, toolCall, type Words } from "../base/words.ts";
import { UsersAttributes } from "../git/attributes.ts";
import { differOnlyInLineEnds } from "../git/line_ends.ts";
import { findRepository } from "../git/repository.ts";
import { runGit } from "../git/run.ts";
import { cleanFile, type CleanOptions } from "../notebook/edit/clean.ts";
import { cleanNotebook } from "./catalog/clean.ts";
import type { Shape } from "./schema.ts";

/** Git starts a filter at the top of the work tree, and gives it paths from there. */
const WORK_TREE = ".";

const { keep_outputs, max_output_size, drop } = cleanNotebook.args;
/** The arguments of `clean_notebook` that say what goes. */
export const FILTER_ARGUMENTS: Shape = { keep_outputs: keep_outputs!, max_output_size: max_output_size!, drop: drop! };

export interface FilterArguments {
  readonly keep_outputs?: boolean;
  readonly max_output_size?: number;
  readonly drop?: readonly string[];
}

/** @throws {NbEditError} `bad_argument`, if a clean would fail on them. */
export function filterOptionsOf(args: FilterArguments): CleanOptions {
  const options = { keepOutputs: args.keep_outputs, maxOutputSize: args.max_output_size, drop: args.drop };
  cleanFile(new Uint8Array(), options);
  return options;
}

export class CleanFilter {
  readonly #options: CleanOptions;
  readonly #warn: (words: Words) => void;
  #attributes: Promise<UsersAttributes | undefined> | undefined;

  constructor(options: CleanOptions, warn: (words: Words) => void) {
    this.#options = options;
    this.#warn = warn;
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
    try {
      return cleanFile(bytes, this.#options).joined();
    } catch (error) {
      const { code, finding } = asRefusal(error);
      // Git also asks about files that it has just checked out, and could do nothing more if those were refused.
      if (attributes && await isInIndex(path, bytes)) return bytes;
      throw new NbEditError(code, ["It cannot be cleaned. ", finding], {
        remedy: [
          say`Mend it with ${toolCall("repair_notebook")} ${shellCommand([path])}, `,
          "or give it -filter in .gitattributes to store it as it is.",
        ],
      });
    }
  }

  async close(): Promise<void> {
    const [opened] = await Promise.allSettled([this.#attributes]);
    if (opened.status === "fulfilled") await opened.value?.close();
  }

  /** A repository's config holds the permissions of the release that set it up, which may not include git. */
  async #openAttributes(): Promise<UsersAttributes | undefined> {
    try {
      return new UsersAttributes(await findRepository(WORK_TREE));
    } catch (error) {
      if (asRefusal(error).code !== "no_git") throw error;
      this.#warn("The filter may not ask git which notebooks are exempt or another filter's. Run: nb-edit setup git");
      return undefined;
    }
  }
}

async function isInIndex(path: string, bytes: Uint8Array): Promise<boolean> {
  const { code, stdout } = await runGit(["cat-file", "blob", `:0:${path}`], { folder: WORK_TREE });
  return code === 0 && differOnlyInLineEnds(stdout, bytes);
}
