/** Finds the filters and merge drivers that our line would take a repository's notebooks away from. */
import { UsersAttributes } from "../git/attributes.ts";
import type { Repository } from "../git/repository.ts";
import { gitText } from "../git/run.ts";
import { type GitSettings, readFilterSettings } from "./git_config.ts";

/** Git's own ways to merge a file, which nothing depends on. */
const BUILT_IN_MERGES = ["text", "binary"];
/** Stands for the notebooks that are yet to come. */
const ANY_NOTEBOOK = "new.ipynb";

export interface Claims {
  /** Each attribute that stands in the way, such as `filter=lfs`, with one notebook that has it. */
  readonly obstacles: ReadonlyMap<string, string>;
  /** The notebooks for which a rule turns filters off. */
  readonly exempt: readonly string[];
}

export async function claimsOnNotebooks(repository: Repository, hasFilter: boolean): Promise<Claims> {
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", "*.ipynb"];
  const notebooks = new Set((await gitText(list, { folder: repository.workTree })).split("\0").slice(0, -1));
  const filters = await readFilterSettings(repository);
  const obstacles = new Map<string, string>();
  const exempt = [];
  const attributes = new UsersAttributes(repository);
  try {
    for (const path of [ANY_NOTEBOOK, ...notebooks]) {
      const { filter, merge } = await attributes.driversOf(path);
      const example = notebooks.has(path) ? path : "a new notebook";
      if (filter === false && notebooks.has(path)) exempt.push(path);
      if (filter && (hasFilter || !storesNotebooks(filter, filters))) obstacles.set(`filter=${filter}`, example);
      if (merge && !BUILT_IN_MERGES.includes(merge)) obstacles.set(`merge=${merge}`, example);
    }
  } finally {
    await attributes.close();
  }
  return { obstacles, exempt };
}

/**
 * Git hands a merge driver what the filter stored, which must be a notebook and no pointer or cipher. That holds if the
 * filter has nothing to undo at a checkout. nbstripout is known by name, as a clone may not have installed it yet.
 */
function storesNotebooks(filter: string, settings: GitSettings): boolean {
  const command = (name: string): string | undefined => settings.get(`filter.${filter}.${name}`);
  if (filter === "nbstripout") return true;
  return command("clean") !== undefined && command("process") === undefined && (command("smudge") ?? "cat") === "cat";
}
